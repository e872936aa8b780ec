"""A handover as a Zendesk ticket."""

import html
import re
from datetime import timedelta
from typing import Any

from adapters.helpdesk.http import Id, Model, SingleTry, read
from adapters.web.markdown import to_html
from bot.helpdesk.protocol import Case, HelpdeskRefused, Note, OpenedTicket
from sync.sources.helpdesk import ApiModel
from sync.sources.zendesk import ZendeskSettings
from sync.sources.zendesk.api import ZendeskApi

SCOPE = "read tickets:write users:write"
TAG = "deskhand"
_RIGHTS = "They must be an admin's, or an agent's who may edit tickets and end users."
_IF_INVALID = "Change the field or rule that it names in Zendesk. A closed ticket takes no note."


class _Record(ApiModel):
    id: Id
    external_id: str | None = None


class _OneTicket(ApiModel):
    ticket: _Record


class _Tickets(ApiModel):
    tickets: list[_Record]


class _User(ApiModel):
    id: int | None = None
    name: str | None = None
    role: str | None = None


class _Me(ApiModel):
    user: _User


class _OneUser(ApiModel):
    user: _Record


class _Comment(ApiModel):
    body: str | None = None
    html_body: str | None = None


class _Comments(ApiModel):
    comments: list[_Comment]


class ZendeskHelpdesk:
    name = "Zendesk"
    # The idempotency key covers the first two hours, and the external id all time after.
    lookup_lag = timedelta(0)

    def __init__(self, http: SingleTry, settings: ZendeskSettings) -> None:
        self._api = ZendeskApi(http, settings, SCOPE)
        self._api.sign_in("Opening Zendesk tickets needs credentials.")
        self._fixes = (f"{self._api.check_credentials} {_RIGHTS}", _IF_INVALID)

    def account(self) -> str:
        return self._api.base

    def requester(self, case: Case) -> str:
        user = {"external_id": f"deskhand:{case.customer_id}", "name": _inert(case.customer_name)}
        return self._ask(_OneUser, "POST", "users/create_or_update", json={"user": user}).user.id

    def find(self, case: Case, requester: str) -> OpenedTicket | None:
        wanted = _external_id(case)
        listed = self._ask(_Tickets, "GET", "tickets", params={"external_id": wanted}).tickets
        return next((self._opened(each) for each in listed if each.external_id == wanted), None)

    def open(self, case: Case, requester: str) -> OpenedTicket:
        words = _inert(html.escape(case.question)).replace("\n", "<br>")
        ticket = {
            "external_id": _external_id(case),
            "subject": _inert(case.subject),
            "requester_id": int(requester),
            # In the customer's name, or a sync would take their words for an agent's.
            "submitter_id": int(requester),
            "comment": {
                "html_body": f"<p>{words}</p>",
                "public": True,
                "author_id": int(requester),
            },
            "tags": [TAG],
        }
        once = {"Idempotency-Key": case.key}
        created = self._ask(_OneTicket, "POST", "tickets", headers=once, json={"ticket": ticket})
        return self._opened(created.ticket)

    def add_note(self, number: str, note: Note) -> None:
        for page in self._api.pages(f"/api/v2/tickets/{number}/comments.json"):
            comments = read(_Comments, page, *self._fixes).comments
            if any(note.key in (each.html_body or each.body or "") for each in comments):
                return
        comment = {"html_body": _inert(str(to_html(note.markdown))), "public": False}
        change = {"comment": comment} | ({"status": "open"} if note.reopens else {})
        self._ask(_OneTicket, "PUT", f"tickets/{number}", json={"ticket": change})

    def check(self) -> str:
        me = self._ask(_Me, "GET", "users/me").user
        if me.role not in ("agent", "admin"):  # without valid credentials, it is an anonymous user
            raise HelpdeskRefused(f"{self._api.base} signs no agent in. {self._fixes[0]}")
        self._ask(_Tickets, "GET", "tickets", params={"external_id": TAG})
        return f"{self._api.base}, as {me.name}"

    def _ask(self, model: type[Model], method: str, path: str, **request: Any) -> Model:
        return read(model, self._api.send(method, f"/api/v2/{path}.json", **request), *self._fixes)

    def _opened(self, ticket: _Record) -> OpenedTicket:
        return OpenedTicket(ticket.id, f"{self._api.base}/agent/tickets/{ticket.id}")


def _external_id(case: Case) -> str:
    return f"deskhand:{case.key}"


def _inert(text: str) -> str:
    """Zendesk fills in {{placeholders}} and runs {% tags %}. A zero-width space prevents both."""
    return re.sub(r"\{(?=[{%])", "{\u200b", text)
