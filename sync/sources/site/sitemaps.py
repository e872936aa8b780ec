"""The addresses that a site's sitemaps list."""

import posixpath
import zlib
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from urllib.parse import urljoin

import httpx
from lxml import etree

from sync.source import SourceFailed
from sync.sources.http import answered, same_host
from sync.sources.site.addresses import absolute
from sync.sources.site.fetching import Fetcher, NotFetched

MAX_SITEMAP_BYTES = 52_428_800  # the protocol's own limit
MAX_SITEMAPS = 500
MAX_SITEMAP_TAGS = 2_000_000  # forty for each of the 50,000 addresses that one may list


class NotASitemap(SourceFailed):
    pass


@dataclass
class PageList:
    pages: list[tuple[str, ...]] = field(default_factory=list)
    """For each entry, the addresses on our host where it may be, likeliest first."""
    foreign: list[str] = field(default_factory=list)
    """Entries on other hosts, which are never requested."""
    published_at: str | None = None
    """Set if the sitemap describes another host only: the served site is then a copy of it."""
    titles: dict[str, str] = field(default_factory=dict)
    """What the list calls the page at an address."""


def read_sitemap(fetcher: Fetcher, url: str) -> PageList:
    """Raises `NotASitemap` if there is none at `url`; a broken part of an index fails the sync."""
    listing = PageList()
    waiting, seen = deque[tuple[str, ...]]([(url,)]), {url}
    while waiting:
        try:
            found_at, is_index, entries = _first_sitemap(fetcher, waiting.popleft())
        except NotASitemap as error:
            raise (error if len(seen) == 1 else SourceFailed(str(error))) from None
        places = places_of(entries, found_at, listing)
        if not is_index:
            listing.pages += places
            continue
        waiting += [place for place in places if place[0] not in seen]
        seen.update(place[0] for place in places)
        if len(seen) > MAX_SITEMAPS:
            raise SourceFailed(f"{url} names over {MAX_SITEMAPS} sitemaps. Add one of its parts.")
    return listing


def _first_sitemap(fetcher: Fetcher, places: tuple[str, ...]) -> tuple[str, bool, list[str]]:
    try:
        for url in places:
            response = fetcher.get(url, max_bytes=MAX_SITEMAP_BYTES)
            if response.is_success:
                return url, *_parse(response)
    except NotFetched as error:
        raise NotASitemap(str(error)) from None
    raise NotASitemap(f"{answered(response)}. Check the sitemap's address.")


def _parse(response: httpx.Response) -> tuple[bool, list[str]]:
    invalid = f"{response.url} is not a valid sitemap. Mend it, or add the site's own address."
    content = response.content
    try:
        if content.startswith(b"\x1f\x8b"):
            content = zlib.decompressobj(wbits=31).decompress(content, MAX_SITEMAP_BYTES)
        if content.count(b"<") > MAX_SITEMAP_TAGS:
            raise NotASitemap(
                f"{response.url} has more than {MAX_SITEMAP_TAGS:,} tags. Split it into several."
            )
        root = etree.fromstring(content.lstrip(), etree.XMLParser(resolve_entities=False))
    except (zlib.error, etree.XMLSyntaxError):
        raise NotASitemap(invalid) from None
    tag = etree.QName(root).localname
    if tag not in ("urlset", "sitemapindex"):
        raise NotASitemap(invalid)
    # Images and videos have a <loc> too, one level further down.
    urls = (absolute(loc.text, str(response.url)) for loc in root.iterfind("*/{*}loc") if loc.text)
    return tag == "sitemapindex", [url for url in urls if url]


def places_of(entries: list[str], sitemap: str, listing: PageList) -> list[tuple[str, ...]]:
    ours = [entry for entry in entries if same_host(entry, sitemap)]
    if ours or not entries:
        listing.foreign += [entry for entry in entries if not same_host(entry, sitemap)]
        return [(entry,) for entry in ours]
    # A staging site, or a build served locally, keeps the sitemap of the published one.
    listing.published_at = httpx.URL(entries[0]).netloc.decode()
    paths = [httpx.URL(entry).raw_path.decode() for entry in entries]
    shared = posixpath.commonpath([posixpath.dirname(path) for path in paths]).rstrip("/") + "/"
    return [tuple(dict.fromkeys(_in_copy(path, shared, sitemap))) for path in paths]


def _in_copy(path: str, shared: str, sitemap: str) -> Iterable[str]:
    """The same path, or the same place beside the sitemap; as a file server names it, too."""
    origin = urljoin(sitemap, "/").rstrip("/")
    for url in (origin + path, urljoin(sitemap, ".") + path.removeprefix(shared)):
        yield url
        if not url.endswith(("/", ".html", ".xml", ".gz", ".md", ".txt")) and "?" not in url:
            yield url + ".html"
