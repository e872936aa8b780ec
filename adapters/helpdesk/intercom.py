"""A handover as an Intercom conversation."""

import html
from datetime import timedelta
from functools import cached_property
from typing import Any
from urllib.parse import quote

import httpx

from adapters.helpdesk.http import Id, Model, NotFound, SingleTry, read
from adapters.web.markdown import to_html
from bot.helpdesk.protocol import Case, Note, OpenedTicket
from sync.sources.helpdesk import ApiModel
from sync.sources.intercom import Intercom, IntercomSettings
from sync.sources.intercom.api import REFERENCE, IntercomApi
from sync.sources.intercom.conversations import OVERLAP_SECONDS, PAGE_SIZE

_IF_REFUSED = (
    "Check DESKHAND_INTERCOM_TOKEN, that its app may read admins and read and write contacts and "
    "conversations, and that DESKHAND_INTERCOM_URL names the workspace's region."
)
_IF_INVALID = "Change what it names in Intercom."
_CLOCKS_DIFFER = timedelta(hours=1)


class _Record(ApiModel):
    id: Id


class _Workspace(ApiModel):
    id_code: Id
    name: str | None = None


class _Me(_Record):
    name: str | None = None
    app: _Workspace


class _Created(ApiModel):
    conversation_id: Id


class _Message(ApiModel):
    body: str | None = None


class _Listed(_Record):
    source: _Message | None = None


class _Search(ApiModel):
    conversations: list[_Listed]


class _Parts(ApiModel):
    conversation_parts: list[_Message]


class _Conversation(ApiModel):
    state: str
    conversation_parts: _Parts


class IntercomHelpdesk:
    name = "Intercom"
    # There is no idempotency key, and the search lags.
    lookup_lag = timedelta(seconds=OVERLAP_SECONDS)

    def __init__(self, http: SingleTry, settings: IntercomSettings) -> None:
        self._api = IntercomApi(http, settings)
        host = Intercom.hosts.fullmatch(httpx.URL(http.base).host)
        self._region = (host and host[1]) or ""

    def account(self) -> str:
        return f"Intercom workspace {self._me.app.id_code}"

    def requester(self, case: Case) -> str:
        external_id = f"deskhand:{case.customer_id}"
        if known := self._contact(external_id):
            return known
        contact = {"role": "user", "external_id": external_id, "name": case.customer_name}
        return self._ask(_Record, "POST", "/contacts", json=contact).id

    def find(self, case: Case, requester: str) -> OpenedTicket | None:
        # Either would do, but a contact may be merged, and words are split by unstated rules.
        theirs = [_is("contact_ids", "=", requester), _is("source.body", "=", case.key)]
        since = _is("created_at", ">", int((case.since - _CLOCKS_DIFFER).timestamp()))
        # A group holds either filters or groups, never both.
        for each in self._search(_group("AND", since), _group("OR", *theirs)):
            if each.source and case.key in (each.source.body or ""):
                return self._opened(each.id)
        return None

    def open(self, case: Case, requester: str) -> OpenedTicket:
        body = f"{html.escape(case.question, quote=False)}\n\n{REFERENCE} {case.key}"
        message = {"from": {"type": "user", "id": requester}, "body": body}
        created = self._ask(_Created, "POST", "/conversations", json=message)
        return self._opened(created.conversation_id)

    def add_note(self, number: str, note: Note) -> None:
        path = f"/conversations/{number}"
        current = self._ask(_Conversation, "GET", path)
        parts = current.conversation_parts.conversation_parts
        if any(note.key in (part.body or "") for part in parts):
            return
        admin = {"admin_id": self._me.id}
        if note.reopens and current.state != "open":
            self._ask(_Record, "POST", f"{path}/parts", json=admin | {"message_type": "open"})
        reply = {"message_type": "note", "type": "admin", "body": str(to_html(note.markdown))}
        self._ask(_Record, "POST", f"{path}/reply", json=admin | reply)

    def check(self) -> str:
        workspace = self._me.app
        self._contact("deskhand")
        self._search(_is("source.body", "=", "deskhand"), most=1)
        return f"{workspace.name or workspace.id_code}, as {self._me.name}"

    @cached_property
    def _me(self) -> _Me:
        return self._ask(_Me, "GET", "/me")

    def _contact(self, external_id: str) -> str | None:
        try:
            response = self._api.send("GET", f"/contacts/find_by_external_id/{quote(external_id)}")
        except NotFound:
            return None
        if response.status_code == httpx.codes.GONE and "canonical" in response.links:  # merged
            return response.links["canonical"]["url"].rpartition("/")[2]
        return read(_Record, response, _IF_REFUSED, _IF_INVALID).id

    def _search(self, *filters: dict[str, Any], most: int = PAGE_SIZE) -> list[_Listed]:
        search = {"query": _group("AND", *filters), "pagination": {"per_page": most}}
        return self._ask(_Search, "POST", "/conversations/search", json=search).conversations

    def _ask(self, model: type[Model], method: str, path: str, **request: Any) -> Model:
        return read(model, self._api.send(method, path, **request), _IF_REFUSED, _IF_INVALID)

    def _opened(self, number: str) -> OpenedTicket:
        inbox = f"https://app{self._region}.intercom.com/a/inbox/{self._me.app.id_code}/inbox"
        return OpenedTicket(number, f"{inbox}/conversation/{number}")


def _group(operator: str, *filters: dict[str, Any]) -> dict[str, Any]:
    return {"operator": operator, "value": filters}


def _is(field: str, operator: str, value: str | int) -> dict[str, Any]:
    return {"field": field, "operator": operator, "value": value}
