"""Builds what `run` and `demo` serve over HTTP."""

from urllib.parse import urlencode

from fastapi import APIRouter, Depends, FastAPI

from adapters.web.api import api_routes
from adapters.web.console.access import Access
from adapters.web.console.actions import action_routes, notices
from adapters.web.console.answers import answer_routes
from adapters.web.console.articles import article_routes
from adapters.web.console.ask import ask_routes
from adapters.web.console.conversations import conversation_routes
from adapters.web.console.cookies import Cookies
from adapters.web.console.gaps import gap_routes
from adapters.web.console.library import library_routes
from adapters.web.console.overview import overview_routes
from adapters.web.console.rehearsals import rehearsal_routes
from adapters.web.console.resends import only_once
from adapters.web.console.review import review_routes
from adapters.web.console.setup.forms import form_routes
from adapters.web.console.setup.pages import SetupPages
from adapters.web.console.setup.platforms import Platforms
from adapters.web.console.sign_in import SignInPage
from adapters.web.console.source_changes import source_change_routes
from adapters.web.console.sources import source_routes
from adapters.web.console.wordings import wording_routes
from adapters.web.console.write import write_routes
from adapters.web.monitoring import Metrics, Problems, health_routes
from adapters.web.running import console_taking
from adapters.web.server import address_of
from adapters.web.sign_ins import SignIns
from adapters.web.site import site
from bot.answers import Answer, Question
from bot.history.drafts import Resolutions
from bot.insights.clusters import Clusterer
from bot.insights.origins import holds_samples
from bot.staff.approved import ApprovedAnswers
from bot.staff.audit import person_of
from deskhand.application import Application
from deskhand.runtime.connections import Connections
from deskhand.runtime.rehearsing import rehearsals_of
from deskhand.runtime.workflow import Workflow
from sync.changes import Changes


def web_app(
    app: Application,
    workflow: Workflow,
    problems: Problems,
    metrics: Metrics,
    connections: Connections,
) -> FastAPI:
    """Everything that the web server serves: health, metrics, `/api/ask` and the console.

    `problems` is what `/readyz` reports. No model is loaded and nothing is started here.
    """

    def ask_and_count(question: Question, origin: str) -> Answer:
        answer = app.ask(question, origin)
        metrics.count(answer)
        return answer

    sample = holds_samples(app.database)
    sign_ins = SignIns(app.database, app.settings)
    access = Access(sign_ins, Cookies(app.settings, sample), app.settings.is_admin)
    sign_in = SignInPage(access)
    routers = [
        health_routes(problems, metrics),
        api_routes(ask_and_count, app.settings),
        sign_in.routes(),
        access.guarded(_pages(app, workflow, connections), app.settings.largest_upload),
    ]
    return site(routers, sample, sign_in.handlers())


def sign_in_link(
    app: Application, name: str, served_at: str | None = None, *, admin: bool = False, to: str = "/"
) -> str:
    """A URL that signs the staff member `name` in to the console, once, within ten minutes.

    Opening it only shows a button, so link previews and prefetches do not spend it. The caller
    checks that the person is staff; their actions are recorded under `name`. `served_at` is
    `WebServer.url`, needed when the port was chosen at start; the public URL wins over it.
    This writes to the database, so call it off the event loop.
    """
    return _link(app, SignIns(app.database, app.settings).new_link(name, admin), served_at, to)


def chat_sign_in_link(app: Application, actor: str, served_at: str) -> str:
    """For someone whom a chat platform vouches for. They are an admin while listed as one."""
    secret = SignIns(app.database, app.settings).new_link(actor, person_id=person_of(actor).id)
    return _link(app, secret, served_at)


def checked_sign_in_link(app: Application, name: str, admin: bool) -> tuple[str, bool]:
    """For another process than the server's. Also says whether a running console takes it."""
    secret = SignIns(app.database, app.settings).new_link(name, admin)
    served_at = console_taking(app.database, secret, app.settings.public_url)
    return _link(app, secret, served_at), served_at is not None


def _link(app: Application, secret: str, served_at: str | None, to: str = "/") -> str:
    settings = app.settings
    base = settings.public_url or served_at or address_of(settings.http_host, settings.http_port)
    return f"{base}/sign-in?{urlencode({'link': secret} | ({} if to == '/' else {'to': to}))}"


def _pages(app: Application, workflow: Workflow, connections: Connections) -> APIRouter:
    desk, review = workflow.desk, workflow.review
    stored, changes = app.stored_settings, Changes(app.database, app.catalog)
    approved = ApprovedAnswers(app.database, app.embedder)
    resolutions = Resolutions(app.database, lambda: app.search)
    platforms = Platforms(stored, connections, workflow.channel_names)
    setup = SetupPages(
        app.database,
        stored,
        platforms,
        app.catalog,
        app.library,
        app.weights.threshold,
        serves_an_api=app.settings.api_token is not None,
    )
    before_each = (notices(review), setup.remind, only_once(app.leases))
    pages = APIRouter(dependencies=[Depends(each) for each in before_each])
    for router in (
        ask_routes(app.database, app.library, app.ask),
        answer_routes(app.database, app.terms, app.weights),
        article_routes(app.database, app.settings),
        library_routes(
            app.database, app.library, app.catalog, app.settings, app.terms, lambda: app.index
        ),
        review_routes(app.database, review, app.phrases),
        action_routes(desk),
        gap_routes(app.database, workflow.clusterer, resolutions),
        rehearsal_routes(rehearsals_of(app), stored, Clusterer(app.embedder)),
        write_routes(app.database, desk, workflow.proposals, approved, resolutions),
        wording_routes(app.database, desk, lambda: app.search),
        overview_routes(app.database),
        conversation_routes(app.database, app.settings),
        source_routes(app.syncer, app.catalog, changes),
        source_change_routes(app.syncer, app.catalog, changes),
        setup.routes(),
        form_routes(setup),
    ):
        pages.include_router(router)
    return pages
