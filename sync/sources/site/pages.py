"""What one fetched page holds: its article, and where it links."""

from dataclasses import dataclass
from datetime import datetime

import httpx
import lxml.html
from lxml.etree import ParserError
from w3lib.encoding import html_to_unicode

from storage.text import encoding_of
from sync.cleaning import clean_page
from sync.cleaning.marks import Mark
from sync.sources.limits import Unreadable
from sync.sources.sandbox import converted
from sync.sources.site.addresses import absolute


@dataclass(frozen=True)
class Page:
    url: str
    canonical: str | None
    title: str
    markdown: str
    updated_at: datetime | None
    noindex: bool
    marks: tuple[Mark, ...]
    why_no_article: str | None
    links: tuple[str, ...]


def is_html(response: httpx.Response) -> bool:
    return "html" in response.headers.get("Content-Type", "html").lower()


def text_of(response: httpx.Response) -> str:
    content_type = response.headers.get("Content-Type")
    try:
        return html_to_unicode(content_type, response.content, auto_detect_fun=encoding_of)[1]
    except (LookupError, UnicodeError):
        raise Unreadable("names a charset that is no text encoding. Serve it as UTF-8.") from None


def page_in(response: httpx.Response) -> Page:
    robots = response.headers.get("X-Robots-Tag", "").lower()
    return converted(_page_of, text_of(response), str(response.url), robots)


def _page_of(html: str, url: str, robots: str) -> Page:
    cleaned = clean_page(html, url)
    links = () if "nofollow" in robots else _links(html, url)
    refresh = absolute(cleaned.redirect, url) if cleaned.redirect else None
    return Page(
        url=url,
        canonical=absolute(cleaned.canonical_url, url) if cleaned.canonical_url else None,
        title=cleaned.title or url,
        markdown=cleaned.markdown,
        updated_at=cleaned.updated_at,
        noindex=cleaned.noindex or "noindex" in robots,
        marks=cleaned.marks,
        why_no_article=cleaned.why_no_article,
        links=(*links, refresh) if refresh else links,
    )


def _links(html: str, url: str) -> tuple[str, ...]:
    try:
        root = lxml.html.document_fromstring(html.encode(), lxml.html.HTMLParser(encoding="utf-8"))
    except ParserError:
        return ()
    for meta in root.iter("meta"):
        says = meta.get("content", "").lower()
        if meta.get("name", "").lower() == "robots" and "nofollow" in says:
            return ()
    declared = root.find(".//base[@href]")
    base = url if declared is None else absolute(declared.get("href", ""), url) or url
    anchors = (a for a in root.iter("a") if "nofollow" not in a.get("rel", "").lower())
    hrefs = dict.fromkeys(anchor.get("href", "").partition("#")[0] for anchor in anchors)
    return tuple(link for href in hrefs if href and (link := absolute(href, base)))
