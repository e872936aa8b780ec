"""Builds the source that a spec describes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event

from retrieval.documents import Kind
from sync.settings import SyncSettings
from sync.source import LookUp, Source
from sync.sources.discourse.api import DiscourseApi
from sync.sources.discourse.topics import DiscourseTopics
from sync.sources.http import Http
from sync.sources.intercom.api import IntercomApi
from sync.sources.intercom.articles import IntercomArticles
from sync.sources.intercom.conversations import IntercomConversations
from sync.sources.site.crawl import SiteCrawl
from sync.sources.zendesk.api import ZendeskApi
from sync.sources.zendesk.articles import ZendeskArticles
from sync.sources.zendesk.tickets import ZendeskTickets
from sync.spec import SourceSpec, SourceType


@contextmanager
def open_source(
    spec: SourceSpec, settings: SyncSettings, look_up: LookUp, stop: Event
) -> Iterator[Source]:
    if spec.type is SourceType.FILES:
        # Imported here, as its PDF and Office readers are slow to load.
        from sync.sources.files import FileSource

        yield FileSource(Path(spec.location), spec.kind, spec.base_url, spec.columns, look_up)
        return
    with Http(spec.location, settings, stop) as http:
        match spec.type, spec.kind:
            case SourceType.ZENDESK, Kind.TICKET:
                yield ZendeskTickets(ZendeskApi(http, settings))
            case SourceType.ZENDESK, _:
                yield ZendeskArticles(ZendeskApi(http, settings), spec.audience)
            case SourceType.INTERCOM, Kind.TICKET:
                yield IntercomConversations(IntercomApi(http, settings))
            case SourceType.INTERCOM, _:
                yield IntercomArticles(IntercomApi(http, settings))
            case SourceType.DISCOURSE, _:
                yield DiscourseTopics(DiscourseApi(http, settings), look_up)
            case _:
                yield SiteCrawl(http, settings, look_up)
