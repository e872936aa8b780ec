"""Intercom's closed conversations, followed by the time of their last update."""

import re
from collections.abc import Generator, Iterator, Mapping
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote

import httpx

from retrieval.documents import DocumentKey
from storage.values import now
from sync.cleaning import clean_html
from sync.source import Checkpoint, Event, Gone, Reply, Skipped, SourceFailed, Ticket, Upsert
from sync.sources.helpdesk import ApiModel, or_skipped, page_of, record_of
from sync.sources.intercom.api import IF_REFUSED, REFERENCE, IntercomApi, Paging
from sync.sources.sandbox import converted

PAGE_SIZE = 150
# Search lags behind updates and clocks differ, so the latest minutes are read again next time.
OVERLAP_SECONDS = 300
# A reply that also assigns, opens or closes is named for that. Other types, such as notes, are
# internal or unknown.
_SPOKEN_PARTS = (
    "comment",
    "assignment",
    "assign_and_reopen",
    "assign_and_unsnooze",
    "open",
    "close",
)
_CUSTOMERS = ("user", "lead", "contact")
_AUTOMATIC = ("bot", "team")
_OUR_REFERENCE = re.compile(rf"{REFERENCE} [0-9a-f]{{24}}")


class _Search(ApiModel):
    conversations: list[Any]
    pages: Paging | None = None


class _Listed(ApiModel):
    id: str
    state: str
    updated_at: int


class _Deleted(ApiModel):
    id: str
    deleted_at: int | None = None


class _DeletedPage(ApiModel):
    conversations: list[_Deleted]


class _Author(ApiModel):
    type: str | None = None
    id: str | None = None
    name: str | None = None
    email: str | None = None
    from_ai_agent: bool | None = None
    is_ai_answer: bool | None = None

    @property
    def is_automatic(self) -> bool:
        return bool(self.type in _AUTOMATIC or self.from_ai_agent or self.is_ai_answer)


class _Message(ApiModel):
    part_type: str | None = None
    subject: str | None = None
    body: str | None = None
    author: _Author | None = None
    redacted: bool | None = None


class _Parts(ApiModel):
    conversation_parts: list[_Message]


class _Conversation(_Listed):
    title: str | None = None
    source: _Message
    conversation_parts: _Parts


class _Identified(ApiModel):
    id: str


@dataclass
class _Position:
    settled: int
    """Updates before this time were all searchable when the search began."""
    since: int = 0
    cursor: str | None = None
    reached: int = 0
    """The latest update seen."""
    in_order: bool = True
    """Whether Intercom has sorted as asked, so that everything before `reached` is read."""
    deleted_since: int = 0


class IntercomConversations:
    lists_everything = False

    def __init__(self, api: IntercomApi) -> None:
        self._api = api

    def read(self, checkpoint: Mapping[str, Any] | None) -> Iterator[Event]:
        settled = int(now().timestamp()) - OVERLAP_SECONDS
        at = _Position(**{"settled": settled, **(checkpoint or {})})
        at.deleted_since = min(settled, (yield from self._deleted(at.deleted_since)))
        yield from self._updated(at)
        yield Checkpoint({"since": min(at.reached, at.settled), "deleted_since": at.deleted_since})

    def _deleted(self, since: int) -> Generator[Event, None, int]:
        """Report deletions back to `since`; return the time of the latest."""
        latest = since
        for response in self._api.pages("/conversations/deleted", per_page=60, order="desc"):
            listed = page_of(_DeletedPage, response, IF_REFUSED).conversations
            recent = [each for each in listed if (each.deleted_at or since) >= since]
            for each in recent:
                latest = max(latest, each.deleted_at or since)
                yield Gone(DocumentKey(each.id), "deleted")
            if len(recent) < len(listed):
                break
        return latest

    def _updated(self, at: _Position) -> Iterator[Event]:
        """The cursor gets past any number of equal times; `since` outlives a refused cursor."""
        at.reached = max(at.reached, at.since)
        cursor_may_have_expired = at.cursor is not None
        while True:
            response = self._search(at.since, at.cursor)
            if at.cursor and response.status_code == httpx.codes.BAD_REQUEST:
                since = at.reached if at.in_order else at.since
                if since == at.since and not cursor_may_have_expired:
                    raise SourceFailed(
                        "Intercom refuses the next page of conversations, and the time window "
                        "cannot move past it. Try again later."
                    )
                at.since, at.cursor, cursor_may_have_expired = since, None, False
                continue
            page = page_of(_Search, response, IF_REFUSED)
            for raw in page.conversations:
                listed = record_of(_Listed, raw, "conversation")
                if isinstance(listed, Skipped):
                    yield listed
                elif listed.updated_at >= at.since:
                    at.in_order = at.in_order and listed.updated_at >= at.reached
                    at.reached = max(at.reached, listed.updated_at)
                    yield self._event(listed)
            cursor = page.pages.cursor if page.pages else None
            if cursor is None:
                return
            if cursor == at.cursor:
                raise SourceFailed("Intercom's search repeats one page. Try again later.")
            at.cursor = cursor
            yield Checkpoint(asdict(at))

    def _search(self, since: int, cursor: str | None) -> httpx.Response:
        # Open conversations are asked for too: that is how a reopened one is noticed.
        newer = {"field": "updated_at", "operator": ">", "value": max(since - 1, 0)}
        body = {
            "query": {"operator": "AND", "value": [newer]},
            "sort": {"field": "updated_at", "order": "ascending"},
            "pagination": {"per_page": PAGE_SIZE, **({"starting_after": cursor} if cursor else {})},
        }
        return self._api.send("POST", "/conversations/search", json=body)

    def _event(self, listed: _Listed) -> Event:
        key = DocumentKey(listed.id)
        if listed.state != "closed":
            return Gone(key, "not closed")
        response = self._api.send("GET", f"/conversations/{quote(listed.id, safe='')}")
        if response.status_code == httpx.codes.NOT_FOUND:
            return Gone(key, "deleted")
        page_of(_Identified, response, IF_REFUSED)
        conversation = record_of(_Conversation, response.json(), "conversation")
        if isinstance(conversation, Skipped):
            return conversation
        if conversation.state != "closed":
            return Gone(key, "not closed")
        return or_skipped("conversation", key, _closed, conversation)


def _closed(conversation: _Conversation) -> Event:
    key, where = DocumentKey(conversation.id), f"conversation {conversation.id}"
    opening, parts = conversation.source, conversation.conversation_parts.conversation_parts
    customer, description, replies = None, "", []
    for message in [opening, *(part for part in parts if part.part_type in _SPOKEN_PARTS)]:
        author = message.author or _Author()
        if not message.body or message.redacted or author.is_automatic:
            continue
        if author.type not in (*_CUSTOMERS, "admin"):
            return Skipped(where, "a message's author is unknown", key)
        text = converted(clean_html, message.body, None)
        # What the company wrote before the customer did is a campaign, not an answer.
        if customer is not None:
            replies.append(Reply(text, by_agent=author.type == "admin"))
        elif author.type in _CUSTOMERS:
            customer, description = author, _OUR_REFERENCE.sub("", text).rstrip()
    if customer is None:
        if opening.body is None and not opening.redacted:
            return Skipped(where, "its body is null", key)
        return Gone(key, "no customer wrote in it")
    people = [each.author for each in (opening, *parts) if each.author]
    return Upsert(
        Ticket(
            id=conversation.id,
            subject=conversation.title
            or converted(clean_html, opening.subject or "", None).strip(),
            description=description,
            replies=tuple(replies),
            names=tuple(sorted({p.name for p in people if p.name and not p.is_automatic})),
            requester=customer.email or customer.id,
            aliases=tuple(filter(None, (customer.id, customer.name))),
            updated_at=datetime.fromtimestamp(conversation.updated_at, UTC),
        )
    )
