"""What every form and page shares, on a small site that needs no model."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, asynccontextmanager
from datetime import timedelta
from types import SimpleNamespace

import httpx
import pytest
from anyio.from_thread import start_blocking_portal
from fastapi import APIRouter, Depends, Request
from sqlmodel import update
from typer.testing import CliRunner

from adapters.web.console.access import Access, Admin, Fields
from adapters.web.console.cookies import Cookies
from adapters.web.console.resends import only_once
from adapters.web.console.sign_in import SignInPage
from adapters.web.pages import go_to, page
from adapters.web.running import announced
from adapters.web.server import WebServer
from adapters.web.sign_ins import SignIns
from adapters.web.site import site
from adapters.web.tables import ConsoleSessionRow, SubmissionRow
from deskhand.cli import app as cli
from deskhand.runtime.web import chat_sign_in_link, sign_in_link
from storage.errors import DeskhandError
from storage.values import now
from tests.adapters.web.served import Served, page_of, path_of, text_of

STAFF, ADMIN = "a-staff-token-for-tests", "an-admin-token-for-tests"
TYPED = 'Two lines,\nwith "</textarea>" in them'


@pytest.fixture
def shared():
    return SimpleNamespace(done=[], admins=set(), refusal="")


@pytest.fixture
def small(make_app, shared):
    """Serves it; call it twice for two replicas."""

    def routes(app):
        pages = APIRouter(dependencies=[Depends(only_once(app.leases))])

        @pages.get("/")
        @pages.get("/other")
        def form(request: Request):
            return page(request, "error", message="", code=200, unsent=None)

        @pages.get("/settings")
        def settings(agent: Admin):
            return agent.name

        @pages.post("/do")
        def do(fields: Fields):
            if shared.refusal:
                raise DeskhandError(shared.refusal)
            shared.done.append(fields.get("text"))
            return go_to(f"/other?n={len(shared.done)}&q={fields.get('q', '')}")

        return pages

    @asynccontextmanager
    async def serving(app):
        sign_ins, cookies = SignIns(app.database, app.settings), Cookies(app.settings, False)
        access = Access(sign_ins, cookies, shared.admins.__contains__)
        sign_in, server = SignInPage(access), WebServer(app.settings)
        routers = [sign_in.routes(), access.guarded(routes(app))]
        server.start(site(routers, False, sign_in.handlers()))
        with announced(app.database, server.url):
            yield server.url
        await server.stop()

    with start_blocking_portal() as portal, ExitStack() as running:

        def start(**settings):
            app = make_app(http_port=0, **settings)
            url = running.enter_context(portal.wrap_async_context_manager(serving(app)))
            http = running.enter_context(httpx.Client(base_url=url, follow_redirects=True))
            return Served(app, url, http)

        yield start


def form_of(response, once="a", **fields):
    csrf = page_of(response).select_one("[name=csrf]")["value"]
    return {"csrf": csrf, "_once": once, "_page": "/other?n=0", **fields}


def change(console, statement):
    with console.app.database.writing() as session:
        session.exec(statement)


def expire(console):
    change(console, update(ConsoleSessionRow).values(expires_at=now() - timedelta(seconds=1)))


def test_sends_at_once_to_two_replicas_are_one_and_store_no_field(small, shared):
    first, second = small(), small()
    form = form_of(first.sign_in(), token="xoxb-not-to-be-stored", q="someones-name")
    second.http.cookies.update(first.http.cookies)
    with ThreadPoolExecutor(6) as pool:
        sent = list(pool.map(lambda each: each.http.post("/do", data=form), [first, second] * 3))
    assert {each.url.query for each in sent} == {b"n=1&q=someones-name"}
    assert len(shared.done) == 1
    stored = b"".join(f.read_bytes() for f in first.app.settings.home.glob("deskhand.db*"))
    assert b"xoxb" not in stored and b"someones" not in stored

    change(first, update(SubmissionRow).values(led_to=None))  # as a crash leaves it
    assert "sent before" in text_of(second.http.post("/do", data=form))
    assert len(shared.done) == 1


def test_a_send_that_is_meant_goes_through(small, shared):
    console = small()
    home = console.sign_in()
    shared.refusal = "Not now."
    refused = console.http.post("/do", data=form_of(home, text=TYPED))
    assert (refused.status_code, page_of(refused).textarea.text) == (409, TYPED)
    assert page_of(refused).main.a["href"] == "/other?n=0"
    shared.refusal = ""
    for once, text in [("a", TYPED), ("a", "down"), ("a", TYPED), ("b", TYPED), ("", 1), ("", 1)]:
        console.http.post("/do", data=form_of(home, once, text=text))
    assert shared.done == [TYPED, "down", TYPED, TYPED, "1", "1"]


def test_an_expired_sessions_form_is_kept_through_either_sign_in(small, shared):
    console = small(console_token=STAFF)
    form = form_of(console.sign_in(), text=TYPED)
    expire(console)
    kept = console.http.post("/do", data=form)
    assert page_of(kept).textarea.text == TYPED
    kept = console.press(kept, "Send it now")
    assert console.sign_in().url.raw_path == b"/other?n=0" and not shared.done
    console.press(kept, "Send it now")
    assert shared.done == [TYPED]

    expire(console)
    kept = console.http.post("/do", data=form | {"text": "More words"})
    kept = console.press(kept, "Sign in", token="wrong")
    console.press(console.press(kept, "Sign in", name="Agent", token=STAFF), "Send it now")
    assert shared.done == [TYPED, "More words"]

    with_token = console.http.post("/do", data=form | {"bot_token": "xoxb-1"})
    assert "xoxb" not in with_token.text and "Send it now" not in with_token.text
    forged = console.http.post("/do", data=form, headers={"Sec-Fetch-Site": "cross-site"})
    assert forged.status_code == 403 and "Two lines" not in forged.text
    assert path_of(httpx.post(f"{console.url}/do", data=form, follow_redirects=True)) == "/sign-in"


def test_a_double_tap_signs_in_one_browser_at_the_page_it_wanted(small):
    console = small()
    console.open("/other?q=a%26b")
    link = console.link()
    invitation = console.open(link)
    with httpx.Client(base_url=console.url, follow_redirects=True) as http:
        elsewhere = Served(console.app, console.url, http)
        also_invited = elsewhere.open(link)
        for _ in range(2):
            console.http.cookies.delete("deskhand")  # the second tap cancels the first reply
            inside = console.press(invitation, "Sign in")
            assert inside.url.raw_path == b"/other?q=a%26b"
        assert elsewhere.press(also_invited, "Sign in").status_code == 403
    for _ in range(2):
        assert "signed out" in text_of(console.press(inside, "Sign out"))
    assert console.press(invitation, "Sign in").status_code == 403
    for to, landing in [("/other", "/other"), ("//example.com", "/")]:
        invitation = console.open(sign_in_link(console.app, "Agent", console.url, to=to))
        assert console.press(invitation, "Sign in").url == console.url + landing


def test_who_is_an_admin(small, shared):
    console = small(console_token=STAFF, admin_token=ADMIN)
    shared.admins.add("U1")

    def is_admin(link=None, **typed):
        console.http.cookies.clear()
        home = console.press(console.open(link or "/"), "Sign in", **typed)
        allowed = console.open("/settings").status_code == 200
        assert allowed == ("Settings" in page_of(home).nav.text)
        return allowed

    assert is_admin(sign_in_link(console.app, "Lead", console.url, admin=True))
    assert is_admin(name="Lead", token=ADMIN)
    assert not is_admin(name="Lead (U1)", token=STAFF)
    assert not is_admin(console.link("Lead (U1)"))
    assert not is_admin(chat_sign_in_link(console.app, "Lead (U1) (U2)", console.url))
    assert is_admin(chat_sign_in_link(console.app, "Lead (U1)", console.url))
    shared.admins.clear()
    assert "deskhand sign-in NAME --admin" in text_of(console.open("/settings"))


def test_the_commands_link_leads_to_a_console_that_takes_it(small, make_app, tmp_path):
    def command(*flags):
        return CliRunner().invoke(cli, ["sign-in", "Ana", *flags])

    demo = small(home=tmp_path / "home" / "demo")
    demo.press(demo.open(command("--admin").stdout.strip()), "Sign in")
    assert demo.open("/settings").json() == "Ana"
    with announced(make_app().database, demo.url):  # left by a killed one, whose port was taken
        assert "Ana" in text_of(demo.open(command().stdout.strip()))
    real = small()
    assert command().stdout.startswith(real.url)


def test_the_command_says_when_nothing_is_running():
    result = CliRunner().invoke(cli, ["sign-in", "Ana"])
    assert "/sign-in?link=" in result.stdout and "No console is running" in result.stderr
