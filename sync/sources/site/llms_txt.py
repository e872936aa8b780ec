"""The pages that an llms.txt lists, as llmstxt.org describes it."""

import re
from collections import deque
from urllib.parse import urljoin

from sync.cleaning import html_tree
from sync.cleaning.elements import words_of
from sync.cleaning.markup import to_html
from sync.source import SourceFailed
from sync.sources.http import answered, same_host
from sync.sources.limits import Unreadable
from sync.sources.sandbox import converted
from sync.sources.site.addresses import absolute, is_llms_txt
from sync.sources.site.fetching import Fetcher
from sync.sources.site.markdown_pages import is_markdown
from sync.sources.site.pages import text_of
from sync.sources.site.sitemaps import MAX_SITEMAPS, PageList, places_of

_BASE = re.compile(r"^Base URL: *+(https?://\S++)", re.MULTILINE)
_INSTEAD = "Add the site's own address, its sitemap or its files instead."


def read_llms_txt(fetcher: Fetcher, url: str) -> PageList:
    """llms-full.txt has no agreed form, so the list beside it stands in for it."""
    start = url if _is_list(url) else urljoin(url, "llms.txt")
    listing, waiting, seen = PageList(), deque([start]), {start}
    while waiting:
        found_at = waiting.popleft()
        links = _links_at(fetcher, found_at, url)
        parts = [link for link in links if _is_list(link) and same_host(link, start)]
        waiting += [part for part in parts if part not in seen]
        seen.update(parts)
        if len(seen) > MAX_SITEMAPS:
            raise SourceFailed(f"{start} names over {MAX_SITEMAPS} lists. Add one of them.")
        pages = [link for link in links if not is_llms_txt(link)]
        # Beside lists of our own, links to other hosts are no sign of a staging site.
        if parts or found_at != start:
            listing.foreign += [page for page in pages if not same_host(page, start)]
            pages = [page for page in pages if same_host(page, start)]
        listing.pages += places_of(pages, found_at, listing)
        listing.titles |= links
    if not listing.pages:
        raise SourceFailed(f"{start} lists no single pages. {_INSTEAD}")
    return listing


def _is_list(url: str) -> bool:
    return url.partition("?")[0].lower().endswith("/llms.txt")


def _links_at(fetcher: Fetcher, url: str, added: str) -> dict[str, str]:
    response = fetcher.get(url)
    if not (response.is_success and is_markdown(response)):
        cause = f"{url} is not a Markdown list" if response.is_success else answered(response)
        why = "" if _is_list(added) else f"{added} is read through the llms.txt beside it, but "
        raise SourceFailed(f"{why}{cause}. {_INSTEAD}")
    try:
        return converted(_links_in, text_of(response), str(response.url))
    except Unreadable as problem:
        raise SourceFailed(f"{url} {problem}") from None


def _links_in(text: str, url: str) -> dict[str, str]:
    """The first link of each item, with its words. Any others belong to the item's note."""
    declared = _BASE.search(text)
    base = declared[1].rstrip("/") + "/" if declared else url
    root = html_tree.parse(f"<body>{to_html(text)}")
    items = root.xpath("//li/descendant::a[@href][1]") or root.xpath("//a[@href]")
    return {link: words_of(a) for a in items if (link := absolute(a.get("href"), base))}
