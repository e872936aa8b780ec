"""The real service on a loopback port, with a client that fills in forms as a browser would."""

from contextlib import contextmanager
from dataclasses import dataclass
from urllib.parse import urlsplit

import httpx
from anyio.from_thread import start_blocking_portal
from bs4 import BeautifulSoup

from deskhand.application import Application
from deskhand.runtime.service import Service
from deskhand.runtime.web import sign_in_link


@dataclass(frozen=True)
class Served:
    app: Application
    url: str
    http: httpx.Client

    def link(self, name="Agent", admin=False):
        return sign_in_link(self.app, name, self.url, admin=admin)

    def sign_in(self, name="Agent", admin=False):
        return self.press(self.open(self.link(name, admin)), "Sign in")

    def open(self, path):
        return self.http.get(path)

    def press(self, response, label, **typed):
        """Submit the form of the first button with that label."""
        buttons = [b for b in page_of(response).select("button") if b.text.strip() == label]
        assert buttons, f"no button {label!r} in: {text_of(response)}"
        form = buttons[0].find_parent("form")
        fields = {
            field["name"]: field.get("value", "on" if field.has_attr("checked") else field.text)
            for field in [*form.select("input, textarea"), buttons[0]]
            if field.has_attr("name")
            and (field.get("type") not in ("radio", "checkbox") or field.has_attr("checked"))
        }
        return self.http.post(form["action"], data=fields | typed)

    def ask(self, question, audience="public"):
        return self.press(self.open("/"), "Ask", question=question, audience=audience)


@contextmanager
def served(app, env_file=None):
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Service(app, env_file=env_file).running()) as url,
        httpx.Client(base_url=url, follow_redirects=True, timeout=60) as http,
    ):
        yield Served(app, url, http)


def page_of(response):
    return BeautifulSoup(response.text, "lxml")


def text_of(response):
    return " ".join(page_of(response).main.get_text(" ").split())


def path_of(response):
    return urlsplit(str(response.url)).path
