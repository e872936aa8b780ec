"""A breadth-first crawl of one section of one host."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from typing import Any
from urllib.parse import urljoin

import httpx

from retrieval.documents import Audience, Document, DocumentKey, digest
from retrieval.releases import is_in_another_release, releases_in
from sync.cleaning.cleaned import NEEDS_JAVASCRIPT
from sync.cleaning.visibility import Visibility
from sync.source import (
    Event,
    Expected,
    Faltered,
    Gone,
    Notice,
    Remember,
    Skipped,
    SourceContext,
    SourceFailed,
    Unchanged,
    Upsert,
)
from sync.sources.helpdesk import REFUSED
from sync.sources.http import Http, TooLarge, Unreachable, answered, same_host
from sync.sources.limits import Unreadable
from sync.sources.site import SiteSettings
from sync.sources.site.addresses import (
    CrawlScope,
    absolute,
    is_asset,
    is_listing,
    is_llms_txt,
    lies_in_staff_part,
)
from sync.sources.site.fetching import Fetcher, NotFetched
from sync.sources.site.llms_txt import read_llms_txt
from sync.sources.site.markdown_pages import is_markdown, markdown_page_in
from sync.sources.site.pages import Page, is_html, page_in
from sync.sources.site.sitemaps import NotASitemap, PageList, read_sitemap

# This many pages in a row that stay broken through their retries are an outage.
MAX_FAILURES_IN_A_ROW = 3
_ABSENT = (httpx.codes.NOT_FOUND, httpx.codes.GONE)


@dataclass(frozen=True)
class Visit:
    """What is remembered of a page, so that a 304 or an error can stand for it."""

    validators: dict[str, str]
    links: list[str]
    id: str | None = None
    title_hash: str = ""
    text_hash: str = ""


class SiteCrawl:
    """Good for one `read`."""

    lists_everything = True

    def __init__(self, http: Http, context: SourceContext) -> None:
        spec = context.spec
        self._http = http
        self._settings: SiteSettings = context.settings
        self._look_up = context.look_up
        self._visibility = Visibility.of(spec.columns, spec.audience is Audience.STAFF)
        self._staff_sources = context.staff_sources
        self._has_withheld = False
        self._start = absolute(http.base, http.base) or http.base
        self._from_listing = is_listing(self._start)
        self._from_llms_txt = is_llms_txt(self._start)
        self._listed_titles: Mapping[str, str] = {}
        self._section = CrawlScope(urljoin(self._start, "/"))
        self._waiting: deque[tuple[str, ...]] = deque()
        self._queued: set[str] = set()
        self._fetched: set[str] = set()
        self._title_hashes: dict[str, str] = {}
        self._text_hashes: set[str] = set()
        self._places_in_all = 0
        self._over_limit = False
        self._links_outside = False
        self._failures_in_a_row = 0

    def read(self, checkpoint: Mapping[str, Any] | None) -> Iterator[Event]:
        fetcher = Fetcher(self._http, self._settings)
        if self._from_llms_txt:
            listing = read_llms_txt(fetcher, self._start)
            self._listed_titles = listing.titles
        elif self._from_listing:
            listing = read_sitemap(fetcher, self._start)
        else:
            self._enter(fetcher)
            listing = self._any_sitemap(fetcher)
        self._queue(listing.pages)
        yield from _remarks_on(listing, self._section)
        while self._waiting:
            yield Expected(self._places_in_all)
            yield from self._visit(fetcher, self._waiting.popleft())
        yield from self._closing_remarks(listing)

    def _enter(self, fetcher: Fetcher) -> None:
        response = fetcher.get(self._start)
        if not response.is_success:
            raise SourceFailed(
                f"{answered(response)}. Check the address, and that it needs no login."
            )
        landed = str(response.url)
        given = CrawlScope.around(CrawlScope.around(landed).respelt(self._start))
        self._section = given if given.holds(landed) else CrawlScope.around(landed)
        self._queue([(landed,)])

    def _any_sitemap(self, fetcher: Fetcher) -> PageList:
        root = self._section.root
        announced = [absolute(url, root) for url in fetcher.announced_sitemaps]
        usual = [root + "sitemap.xml", urljoin(root, "/sitemap.xml")]
        merged = PageList()
        for url in dict.fromkeys(u for u in (*announced, *usual) if u and same_host(u, root)):
            with suppress(NotASitemap):
                listing = read_sitemap(fetcher, url)
                merged.pages += listing.pages
                merged.foreign += listing.foreign
                merged.published_at = merged.published_at or listing.published_at
        return merged

    def _queue(self, entries: Iterable[tuple[str, ...]]) -> None:
        for entry in entries:
            urls = [self._section.respelt(url) for url in entry]
            places = tuple(url for url in urls if self._section.holds(url) and not is_asset(url))
            if not places or self._queued.issuperset(places):
                continue
            if self._places_in_all >= self._settings.crawl_max_pages:
                self._over_limit = True
                return
            self._places_in_all += 1
            self._queued.update(places)
            self._waiting.append(places)

    def _visit(self, fetcher: Fetcher, places: tuple[str, ...]) -> Iterator[Event]:
        """Read the first of an entry's addresses that exists."""
        for url in places:
            if url in self._fetched:
                return
            cached = self._look_up(url)
            before = Visit(**cached.note) if cached else None
            if reason := self._why_for_staff(url):
                yield self._withheld(url, before, reason)
                return
            trusted = before if cached and not cached.stale else None
            try:
                response = fetcher.get(url, trusted.validators if trusted else None)
                if response.status_code not in _ABSENT:
                    # A Markdown page takes further requests, which fail in the same ways.
                    yield from self._events(fetcher, url, response, before)
            except NotFetched as refusal:
                yield Skipped(url, f"it {refusal.reason}")
                return
            except TooLarge:
                yield self._kept(url, before, "it is larger than DESKHAND_CRAWL_MAX_PAGE_BYTES")
                return
            except Unreachable as error:
                self._failures_in_a_row += 1
                if self._failures_in_a_row >= MAX_FAILURES_IN_A_ROW:
                    raise
                yield self._kept(url, before, "the server failed to deliver it")
                if before:
                    yield Faltered(str(error))
                return
            self._failures_in_a_row = 0
            if response.status_code not in _ABSENT:
                return
        # Not `Gone`, which skips the check for an outage: a bad deployment answers 404 everywhere.
        yield Skipped(places[0], "not found")

    def _events(
        self, fetcher: Fetcher, url: str, response: httpx.Response, before: Visit | None
    ) -> Iterator[Event]:
        landed = str(response.url)
        if landed != url:
            if landed in self._fetched:
                return
            before = Visit(**cached.note) if (cached := self._look_up(landed)) else None
        self._fetched.add(landed)
        if reason := self._why_for_staff(landed):
            yield self._withheld(landed, before, reason)
        elif response.status_code == httpx.codes.NOT_MODIFIED and before:
            self._queue((link,) for link in before.links)
            if before.id and self._claim(before):
                yield Unchanged(DocumentKey(before.id))
        elif response.status_code in REFUSED:
            yield Skipped(url, "it needs a login")
        elif not response.is_success:
            yield self._kept(url, before, f"it answered {response.status_code}")
        elif not self._section.holds(landed):
            yield Skipped(url, f"it redirects out of {self._section.root}")
        elif not (is_html(response) or self._is_markdown(response)):
            yield Skipped(url, "it is not a web page")
        elif not response.content.strip():
            yield self._kept(url, before, "it is empty")
        else:
            yield from self._read_page(fetcher, response, before)

    def _is_markdown(self, response: httpx.Response) -> bool:
        """In a crawl, a page's Markdown would only repeat it."""
        return self._from_llms_txt and is_markdown(response)

    def _read_page(
        self, fetcher: Fetcher, response: httpx.Response, before: Visit | None
    ) -> Iterator[Event]:
        try:
            if self._is_markdown(response):
                page = markdown_page_in(response, fetcher, self._listed_titles)
            else:
                page = page_in(response)
        except Unreadable as problem:
            yield self._kept(str(response.url), before, f"it {problem}")
            return
        links = self._links_to_follow(page)
        self._queue((link,) for link in links)
        visit = Visit(_validators(response), links)
        if page.noindex and before and before.id:
            yield Gone(DocumentKey(before.id), "it is marked noindex")
        elif page.noindex:
            yield Skipped(page.url, "it is marked noindex")
        elif reason := self._visibility.why_withheld(page.marks) or self._why_for_staff(
            self._canonical_of(page)
        ):
            yield self._withheld(page.url, before, reason)
            # Never answered by a 304, so that every sync reports it.
            visit = replace(visit, validators={})
        elif page.why_no_article:
            is_fault = page.why_no_article == NEEDS_JAVASCRIPT
            yield Skipped(page.url, f"it is {page.why_no_article}", is_fault=is_fault)
            visit = replace(visit, validators={}) if is_fault else visit
        else:
            article = replace(
                visit,
                id=self._id_of(page),
                title_hash=digest(page.title),
                # Each release keeps its page, since any of them may be the one asked for.
                text_hash=digest(page.title, page.markdown, *releases_in(page.url)),
            )
            if article.id and self._claim(article):
                document = Document(article.id, page.title, page.markdown, url=article.id)
                document = replace(document, updated_at=page.updated_at)
                yield Upsert(document, self._untouched_since(page.url, visit))
                yield Remember(page.url, asdict(article), DocumentKey(article.id))
                return
            yield Skipped(page.url, "it repeats another page")
            # Never answered by a 304: it must be stored if the page that it repeats goes away.
            visit = replace(visit, validators={})
        yield Remember(page.url, asdict(visit))

    def _untouched_since(self, url: str, visit: Visit) -> datetime | None:
        cached = self._look_up(url) if visit.validators else None
        is_same = cached and cached.note["validators"] == visit.validators
        return cached.saved_at if cached and is_same else None

    def _links_to_follow(self, page: Page) -> list[str]:
        if self._from_listing:
            return []
        on_host = [link for link in page.links if same_host(link, self._section.root)]
        inside = [link for link in on_host if self._section.holds(link)]
        self._links_outside |= len(inside) < len(on_host)
        return inside

    def _id_of(self, page: Page) -> str:
        canonical = self._canonical_of(page)
        return page.url if is_in_another_release(page.url, canonical) else canonical

    def _canonical_of(self, page: Page) -> str:
        """The canonical address, unless the site gives the same one to different articles."""
        title = digest(page.title)
        if page.canonical and self._title_hashes.get(page.canonical, title) == title:
            return page.canonical
        return page.url

    def _claim(self, visit: Visit) -> bool:
        """Whether this is the first page with its address and with its text."""
        if (
            visit.id is None
            or visit.id in self._title_hashes
            or visit.text_hash in self._text_hashes
        ):
            return False
        self._title_hashes[visit.id] = visit.title_hash
        self._text_hashes.add(visit.text_hash)
        return True

    def _kept(self, url: str, before: Visit | None, reason: str) -> Skipped:
        """A page that cannot be read now keeps its document, and still leads where it led."""
        if before is None:
            return Skipped(url, reason, is_fault=True)
        self._queue((link,) for link in before.links)
        return Skipped(url, reason, DocumentKey(before.id) if before.id else None)

    def _why_for_staff(self, url: str) -> str | None:
        for staff in self._staff_sources:
            if lies_in_staff_part(url, self._start, staff.location):
                return f"it belongs to the staff source '{staff.name}'"
        return None

    def _withheld(self, url: str, before: Visit | None, reason: str) -> Gone | Skipped:
        """Its links are still followed, since they may lead to more that must leave."""
        self._has_withheld = True
        kept = self._kept(url, before, reason)
        return Gone(kept.key, reason) if kept.key else Skipped(url, reason)

    def _closing_remarks(self, listing: PageList) -> Iterator[Event]:
        if not self._title_hashes and not self._has_withheld:
            cause = (
                f"Its list of pages describes {listing.published_at}; if that is the site, add it."
                if listing.published_at
                else "Check the address. If its pages need JavaScript, add its llms.txt or files."
            )
            raise SourceFailed(f"No article was found at {self._start}. {cause}")
        if self._over_limit:
            limit = f"DESKHAND_CRAWL_MAX_PAGES ({self._settings.crawl_max_pages})"
            yield Skipped("the rest of the site", f"it is past {limit}", hides_documents=True)
            yield Notice(f"The crawl stopped at {limit}. Raise it, or add a part of the site.")
        elif len(self._title_hashes) == 1 and self._links_outside:
            yield Notice(
                f"Only one page was found, as links out of {self._section.root} are not followed. "
                "If there are more, add the address above them all, or the sitemap."
            )


def _remarks_on(listing: PageList, section: CrawlScope) -> Iterator[Event]:
    for url in dict.fromkeys(listing.foreign):
        yield Skipped(url, "it is on another host")
    if listing.published_at:
        yield Notice(
            f"The list of pages describes {listing.published_at}, which was not contacted. "
            f"Its entries were looked for under {section.root} instead."
        )


def _validators(response: httpx.Response) -> dict[str, str]:
    pairs = (("ETag", "If-None-Match"), ("Last-Modified", "If-Modified-Since"))
    found = {asked: response.headers.get(sent, "") for sent, asked in pairs}
    return {name: value for name, value in found.items() if value and value.isascii()}
