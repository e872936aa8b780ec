"""Turns templates into responses."""

import secrets
from datetime import UTC, datetime
from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from adapters.web.addresses import with_notice
from adapters.web.forms import address_asked
from adapters.web.markdown import is_web_address, to_html
from bot.staff.audit import NOTHING_CHANGED
from storage.values import counted, now

# A redirect names its notice by key, so that no link can put words of its own on a page.
NOTICES = {
    "syncing": "The sync is starting.",
    "before": NOTHING_CHANGED,
    "signed-out": "You are signed out.",
}


def page(request: Request, template: str, status: int = 200, **values: Any) -> HTMLResponse:
    posted, form = request.method == "POST", getattr(request.state, "form", None)
    # No link can open a page that a POST showed, so it counts as the page that the form was on.
    address = (form.page if form else "/") if posted else address_asked(request)
    shared = {
        "agent": getattr(request.state, "agent", None),
        "did": getattr(request.state, "did", None),
        "held": getattr(request.state, "held", 0),
        "standing_pause": getattr(request.state, "pause", None),
        "unfinished": getattr(request.state, "unfinished", False),
        "sample": request.app.state.sample,
        "here": request.url.path,
        "here_in_full": with_notice(address),
        "shown_by_post": posted,
        "notice": NOTICES.get(request.query_params.get("done", "")),
    }
    html = _TEMPLATES.get_template(f"{template}.html").render(shared | values)
    # Back can return to such a page only if the browser may keep it.
    kept = {"Cache-Control": "private, no-cache"} if posted and shared["agent"] else {}
    return HTMLResponse(html, status, kept)


def compile_templates() -> None:
    """Or each page's first visitor waits for it."""
    for name in _TEMPLATES.list_templates(["html"]):
        _TEMPLATES.get_template(name)


def go_to(path: str, done: str = "") -> RedirectResponse:
    return RedirectResponse(with_notice(path, done=done) if done else path, 303)


def ago(moment: datetime) -> str:
    seconds = (now() - moment).total_seconds()
    for unit, length in (("day", 86400), ("hour", 3600), ("minute", 60)):
        if seconds >= length:
            return f"{counted(int(seconds // length), unit)} ago"
    return "just now"


def in_utc(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


_TEMPLATES = Environment(
    loader=PackageLoader("adapters.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {"markdown": to_html, "counted": counted, "ago": ago, "utc": in_utc}
_TEMPLATES.globals["once"] = lambda: secrets.token_urlsafe(16)
_TEMPLATES.tests |= {"web_address": is_web_address}
