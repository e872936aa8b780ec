"""Zendesk's solved tickets, followed through the incremental export."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

import httpx
from pydantic import AwareDatetime, Field

from retrieval.documents import DocumentKey
from sync.cleaning import clean_html
from sync.source import Checkpoint, Event, Gone, Reply, Skipped, SourceFailed, Ticket, Upsert
from sync.sources.helpdesk import ApiModel, or_skipped, page_of, record_of
from sync.sources.sandbox import converted
from sync.sources.zendesk.api import ZendeskApi

_EXPORT = "/api/v2/incremental/tickets/cursor.json"
# A kill repeats one page's comments. At the export's ten pages a minute, this size still lists
# tickets faster than an account may fetch their comments.
PAGE_SIZE = 200
_SYSTEM_USER = "-1"


class _Export(ApiModel):
    tickets: list[Any]
    end_of_stream: bool
    after_cursor: str | None = None


class _Ticket(ApiModel):
    id: int
    status: str
    subject: str | None = None
    requester_id: str | None = None
    is_public: bool = True
    updated_at: AwareDatetime | None = None


class _User(ApiModel):
    id: str
    role: str | None = None
    name: str | None = None
    email: str | None = None

    @property
    def is_agent(self) -> bool:
        return self.role in ("agent", "admin")


class _OneUser(ApiModel):
    user: _User


class _Via(ApiModel):
    channel: str | None = None


class _Comment(ApiModel):
    public: bool
    author_id: str | None = None
    body: str | None = None
    html_body: str | None = None
    via: _Via | None = None

    @property
    def is_automatic(self) -> bool:
        return self.author_id == _SYSTEM_USER or bool(self.via and self.via.channel == "rule")

    def markdown(self, url: str) -> str:
        return converted(clean_html, self.html_body, url) if self.html_body else self.body or ""


class _CommentPage(ApiModel):
    comments: list[Any]
    users: list[Any] = Field(default_factory=list)


class _Thread(ApiModel):
    comments: list[_Comment]
    users: list[_User]


class ZendeskTickets:
    lists_everything = False

    def __init__(self, api: ZendeskApi) -> None:
        self._api = api
        self._user = lru_cache(maxsize=1024)(self._fetch_user)

    def read(self, checkpoint: Mapping[str, Any] | None) -> Iterator[Event]:
        self._api.sign_in("Zendesk shows tickets only to an admin.")
        cursor = checkpoint["cursor"] if checkpoint else None
        while True:
            start = {"cursor": cursor} if cursor else {"start_time": 0}
            response = self._api.get(_EXPORT, {**start, "per_page": PAGE_SIZE})
            export = page_of(_Export, response, self._api.if_refused)
            for raw in export.tickets:
                ticket = record_of(_Ticket, raw, "ticket")
                yield ticket if isinstance(ticket, Skipped) else self._event(ticket)
            if export.after_cursor and export.after_cursor != cursor:
                cursor = export.after_cursor
                yield Checkpoint({"cursor": cursor})
            elif not export.end_of_stream:
                raise SourceFailed(
                    f"{self._api.base} promises more tickets but gives no new cursor. "
                    "Try again later."
                )
            if export.end_of_stream:
                return

    def _event(self, ticket: _Ticket) -> Event:
        key = DocumentKey(str(ticket.id))
        if ticket.status not in ("solved", "closed"):
            return Gone(key, "deleted" if ticket.status == "deleted" else "not solved")
        if not ticket.is_public:
            return Gone(key, "it has only private notes")
        raw: dict[str, Any] = {"id": ticket.id, "comments": [], "users": []}
        for response in self._api.pages(f"/api/v2/tickets/{key.id}/comments.json", include="users"):
            if response.status_code == httpx.codes.NOT_FOUND:
                return Gone(key, "deleted")
            page = page_of(_CommentPage, response, self._api.if_refused)
            raw["comments"] += page.comments
            raw["users"] += page.users
        thread = record_of(_Thread, raw, "ticket")
        if isinstance(thread, Skipped):
            return thread
        return or_skipped("ticket", key, self._solved, ticket, thread)

    def _solved(self, ticket: _Ticket, thread: _Thread) -> Event:
        key, url = DocumentKey(str(ticket.id)), f"{self._api.base}/agent/tickets/{ticket.id}"
        users = {user.id: user for user in thread.users}
        description = ""
        replies: list[Reply] = []
        for position, comment in enumerate(thread.comments):
            if not comment.public or comment.is_automatic:
                continue
            author = self._person(comment.author_id, users)
            if author is None:
                # Without the author we know neither who solved it nor which name to redact.
                return Skipped(f"ticket {key.id}", "a comment's author is unknown", key)
            if comment.body is None and comment.html_body is None:
                return Skipped(f"ticket {key.id}", "a comment's body is null", key)
            # The ticket's own description is never used: it may be a private note.
            if position == 0 or not (description or replies or author.is_agent):
                description = comment.markdown(url)
            else:
                replies.append(Reply(comment.markdown(url), by_agent=author.is_agent))
        requester = self._person(ticket.requester_id, users)
        return Upsert(
            Ticket(
                id=key.id,
                subject=ticket.subject or "",
                description=description,
                replies=tuple(replies),
                names=tuple(user.name for user in users.values() if user.name),
                requester=(requester and requester.email) or ticket.requester_id,
                url=url,
                updated_at=ticket.updated_at,
            )
        )

    def _person(self, id: str | None, users: dict[str, _User]) -> _User | None:
        """A user who came with the comments, or else is fetched and joins them."""
        if id and id not in users and id.isdecimal() and (user := self._user(id)):
            users[id] = user
        return users.get(id or "")

    def _fetch_user(self, id: str) -> _User | None:
        response = self._api.get(f"/api/v2/users/{id}.json")
        if response.status_code == httpx.codes.NOT_FOUND:
            return None
        return page_of(_OneUser, response, self._api.if_refused).user
