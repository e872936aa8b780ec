"""Every source behind one interface, for the contract suite."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tests.servers.discourse import Discourse
from tests.servers.git_host import GitHost
from tests.servers.help_site import HelpSite
from tests.servers.helpdesk import CUSTOMER, Entries
from tests.servers.intercom import Intercom
from tests.servers.zendesk import Zendesk


@dataclass(frozen=True)
class Origin:
    server: type | None
    entries: str | None
    """The server's attribute that holds them."""
    type: str
    kind: str
    withdrawals: tuple[str, ...]
    """The ways in which an entry can stop being usable there."""
    is_feed: bool = False
    is_later_page: Callable | None = None
    empty_listing: object = None


ORIGINS = {
    "zendesk-articles": Origin(
        Zendesk,
        "articles",
        "zendesk",
        "articles",
        ("deleted", "archived", "restricted", "drafted"),
        is_later_page=lambda request: "page[after]" in request.query,
        empty_listing={"locales": ["en-us"], "articles": [], "meta": {"has_more": False}},
    ),
    "zendesk-tickets": Origin(
        Zendesk,
        "tickets",
        "zendesk",
        "tickets",
        ("deleted", "restricted", "reopened"),
        is_feed=True,
        is_later_page=lambda request: "cursor" in request.query,
    ),
    "intercom-articles": Origin(
        Intercom,
        "articles",
        "intercom",
        "articles",
        ("deleted", "restricted", "drafted"),
        is_later_page=lambda request: "starting_after" in request.query,
        empty_listing={"data": [], "total_count": 0},
    ),
    "intercom-tickets": Origin(
        Intercom,
        "conversations",
        "intercom",
        "tickets",
        ("deleted", "reopened"),
        is_feed=True,
        is_later_page=lambda request: b"starting_after" in request.body,
    ),
    "discourse": Origin(
        Discourse,
        "topics",
        "discourse",
        "tickets",
        ("deleted", "archived", "restricted", "reopened"),
        is_later_page=lambda request: request.query.get("page", "0") != "0",
        empty_listing={"categories": [], "topic_list": {"topics": []}},
    ),
    "site": Origin(
        HelpSite,
        "articles",
        "site",
        "articles",
        ("deleted", "archived", "restricted", "drafted"),
        is_later_page=lambda request: "page" in request.query,
        empty_listing="<html><body></body></html>",
    ),
    "article-files": Origin(None, None, "files", "articles", ("deleted", "drafted")),
    "ticket-files": Origin(None, None, "files", "tickets", ("deleted", "reopened")),
    "git": Origin(None, None, "git", "articles", ("deleted", "drafted")),
}


class Connected:
    """An origin that is registered as the source "kb"."""

    def __init__(self, origin, kb, serve, folder: Path):
        self.origin, self.kb, self.folder = origin, kb, folder
        self.server = origin.server and serve(origin.server)
        self.entries = getattr(self.server, origin.entries) if self.server else Entries()
        folder.mkdir()
        self.repository = serve(partial(GitHost, folder)) if origin.type == "git" else None
        self.register()

    def register(self, **options):
        host = self.server or self.repository
        location = host.url if host else self.folder
        self.kb.register(location, type=self.origin.type, kind=self.origin.kind, **options)

    def sync(self, **options):
        self.publish()
        return self.kb.sync(**options)

    def publish(self):
        if self.server is None:
            entries = self.entries.by_id("live", "drafted", "reopened")
            lines = (json.dumps(self._record(entry)) + "\n" for entry in entries)
            (self.folder / "export.jsonl").write_text("".join(lines))
        if self.repository:
            self.repository.commit()

    def _record(self, entry):
        if self.origin.kind == "articles":
            status = "draft" if entry.state == "drafted" else "published"
            return {"id": entry.id, "title": entry.title, "body": entry.text, "status": status}
        return {
            "id": entry.id,
            "subject": entry.title,
            "description": entry.question,
            "resolution": entry.text,
            "status": "open" if entry.state == "reopened" else "solved",
            "requester": CUSTOMER,
            "internal_notes": entry.note,
        }
