"""Turns templates into responses."""

from datetime import UTC, datetime
from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from adapters.web.markdown import is_web_address, to_html
from bot.staff.audit import counted
from storage.values import now

# A redirect names its notice by key, so that no link can put words of its own on a page.
NOTICES = {
    "voted": "Your vote is recorded.",
    "syncing": "The sync is starting. Reload to see how it went.",
    "signed-out": "You are signed out.",
}


def page(request: Request, template: str, status: int = 200, **values: Any) -> HTMLResponse:
    shared = {
        "agent": getattr(request.state, "agent", None),
        "did": getattr(request.state, "did", None),
        "held": getattr(request.state, "held", 0),
        "sample": request.app.state.sample,
        "here": request.url.path,
        "here_in_full": request.url.path,
        "notice": NOTICES.get(request.query_params.get("done", "")),
    }
    return HTMLResponse(_TEMPLATES.get_template(f"{template}.html").render(shared | values), status)


def go_to(path: str, done: str = "") -> RedirectResponse:
    return RedirectResponse(f"{path}?done={done}" if done else path, 303)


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
_TEMPLATES.tests |= {"web_address": is_web_address}
