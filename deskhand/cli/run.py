"""`run`, and the commands that go with it: `doctor`, `sign-in` and `reindex`."""

import logging
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from deskhand.cli.demo import link_to_running_demo
from deskhand.cli.shell import application, say
from storage.errors import DeskhandError

if TYPE_CHECKING:
    from deskhand.application import Application

log = logging.getLogger(__name__)


def run() -> None:
    """Run the bots, the sync schedule and the web server until stopped."""
    import asyncio

    from deskhand import settings
    from deskhand.runtime.service import Service, share_one_heap

    share_one_heap()
    with application(timestamps=True) as app:
        service = Service(app, env_file=settings.ENV_FILE.absolute())
        asyncio.run(service.run_until_signalled(partial(_invite_to_set_up, app)))


def _invite_to_set_up(app: "Application", url: str) -> None:
    """Not where a token shows that it is set up, since the output may be kept as a log."""
    from adapters.web.sign_ins import LINK_MINUTES
    from deskhand.runtime.web import sign_in_link

    settings = app.settings
    has_a_chat = any(platform.chat for platform in settings.platforms().values())
    if not (has_a_chat or settings.api_token or settings.console_token):
        say(
            f"\nSet Deskhand up in your browser (this link works once, for {LINK_MINUTES} minutes):"
        )
        say(f"\n    {sign_in_link(app, 'Admin', url, admin=True, to='/setup')}\n")
        say("For a new link, run `deskhand sign-in YOUR_NAME --admin`.")


def reindex() -> None:
    """Rebuild the search index from the database, while questions keep being answered."""
    with application() as app:
        say(f"Indexed {app.indexer.rebuild()} passages.")
        app.search.embed_ahead()


def sign_in(
    name: Annotated[str, typer.Argument(help="The name that your actions are recorded under.")],
    admin: Annotated[
        bool, typer.Option("--admin", help="As an admin, who can change settings and sources.")
    ] = False,
) -> None:
    """Print a link that signs you in to the console of `deskhand run` or `deskhand demo`."""
    from adapters.web.sign_ins import LINK_MINUTES
    from deskhand.runtime.web import checked_sign_in_link

    if not (name := name.strip()):
        raise typer.BadParameter("Give your name.")
    with application() as app:
        link, works = checked_sign_in_link(app, name, admin)
        to_demo = None if works else link_to_running_demo(app.settings, name, admin)
        say(to_demo or link)
        log.info("It works once, for %d minutes.", LINK_MINUTES)
        if to_demo:
            log.info("It leads to the demo, since `deskhand run` is not running.")
        elif not works:
            log.warning(
                "No console is running on %s, or none can be reached from here. "
                "Start `deskhand run`, and if it serves at another address, ask for a new link.",
                app.database,
            )


def doctor() -> None:
    """Check every configured part, and name each fix."""
    from deskhand.checks import checks_for

    healthy = True
    with application() as app:
        for part, check in checks_for(app):
            try:
                verdict, lines = "ok", check()
            except DeskhandError as error:
                verdict, lines, healthy = "FAIL", str(error).splitlines(), False
            say(f"{verdict:<5}{part:<10}" + f"\n{'':<15}".join(lines))
    if not healthy:
        raise typer.Exit(1)
