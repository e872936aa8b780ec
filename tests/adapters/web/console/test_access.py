import re
from datetime import timedelta
from pathlib import Path

import httpx
import pytest

from adapters.web import site
from deskhand.settings import load_settings
from storage.errors import DeskhandError
from storage.values import now
from tests.adapters.web.served import page_of, path_of, text_of

TOKEN = "a-staff-token-for-tests"
PAGES = ["/", "/review", "/gaps", "/overview", "/sources", "/answers/0a1b2c"]


def posted_paths():
    """Read from the routes' source, so that a new one cannot be forgotten here."""
    modules = (Path(site.__file__).parent / "console").glob("*.py")
    paths = re.findall(r'\.post\("([^"]+)"', "".join(m.read_text("utf-8") for m in modules))
    assert len(paths) > 6
    return [re.sub(r"{\w+}", "1", path) for path in paths]


def test_nothing_is_shown_or_done_without_signing_in(serve):
    console = serve()
    for path in PAGES:
        assert path_of(console.open(path)) == "/sign-in"
    for path in set(posted_paths()) - {"/sign-in"}:
        assert path_of(console.http.post(path)) == "/sign-in"
    assert console.open("/healthz").json() == {"status": "alive"}


def test_every_post_needs_the_forms_own_token(serve):
    console = serve()
    csrf = page_of(console.sign_in()).select_one("[name=csrf]")["value"]
    for path in posted_paths():
        assert console.http.post(path).status_code == 403
        assert console.http.post(path, data={"csrf": "é" * 64}).status_code == 403
    elsewhere = {"Sec-Fetch-Site": "same-site"}
    assert console.http.post("/sign-out", data={"csrf": csrf}, headers=elsewhere).status_code == 403
    assert path_of(console.open("/")) == "/"


def test_link_survives_previews_and_then_works_once(serve):
    console = serve()
    link = console.link("Agent <One>")
    for _ in range(2):
        assert "Agent <One>" in text_of(httpx.get(link))
    invitation = console.open(link)
    signed_in = console.press(invitation, "Sign in")
    assert page_of(signed_in).select_one("header form span").text == "Agent <One>"
    assert "used or has expired" in text_of(httpx.get(link))


def test_links_and_sessions_expire(serve, monkeypatch):
    console = serve()
    invitation = console.open(console.link())
    console.sign_in()
    monkeypatch.setattr("adapters.web.sign_ins.now", lambda: now() + timedelta(minutes=11))
    assert console.press(invitation, "Sign in").status_code == 403
    assert path_of(console.open("/")) == "/"
    monkeypatch.setattr("adapters.web.sign_ins.now", lambda: now() + timedelta(hours=13))
    assert path_of(console.open("/")) == "/sign-in"


def test_session_holds_on_another_replica_until_signing_out(serve):
    first, second = serve(), serve()
    home = first.sign_in()
    second.http.cookies.update(first.http.cookies)
    assert path_of(second.open("/")) == "/"
    assert "signed out" in text_of(first.press(home, "Sign out"))
    assert path_of(second.open("/")) == "/sign-in"


def test_token_signs_in_until_it_is_changed(serve):
    console = serve(console_token=TOKEN)
    form = console.open("/")
    assert console.press(form, "Sign in", token=TOKEN[:-1]).status_code == 403
    assert path_of(console.press(form, "Sign in", name="Agent", token=TOKEN)) == "/"
    rotated = serve(console_token=TOKEN + "2")
    rotated.http.cookies.update(console.http.cookies)
    assert path_of(rotated.open("/")) == "/sign-in"


def test_empty_token_opens_nothing_when_none_is_set(serve):
    console = serve()
    refused = console.press(console.open(console.link()), "Sign in", link="", token="")
    assert refused.status_code == 403


def test_database_holds_no_secret(serve):
    console = serve(console_token=TOKEN)
    link = console.link()
    console.press(console.open("/"), "Sign in", token=TOKEN)
    stored = b"".join(f.read_bytes() for f in console.app.settings.home.glob("deskhand.db*"))
    for secret in (TOKEN, link.partition("=")[2], console.http.cookies["deskhand"]):
        assert secret.encode() not in stored


def test_public_url_names_links_and_makes_cookies_secure(serve):
    console = serve(public_url="https://deskhand.example.com/")
    assert console.link().startswith("https://deskhand.example.com/sign-in?link=")
    response = console.open("/sign-in")
    cookie = response.headers["set-cookie"]
    assert cookie.startswith("__Host-")
    assert all(flag in cookie for flag in ("Secure", "HttpOnly", "SameSite=lax"))
    assert "default-src 'none'" in response.headers["content-security-policy"]


@pytest.mark.parametrize(
    ("settings", "fix"),
    [
        ({"console_token": "short"}, "DESKHAND_CONSOLE_TOKEN: it needs at least 16"),
        ({"console_token": TOKEN, "api_token": TOKEN}, "DESKHAND_API_TOKEN: it must differ"),
        ({"public_url": "example.com"}, "DESKHAND_PUBLIC_URL: write it as"),
        ({"public_url": "https://example.com/console"}, "without a path"),
    ],
)
def test_unsafe_settings_are_refused(settings, fix):
    with pytest.raises(DeskhandError, match=fix):
        load_settings(**settings)
