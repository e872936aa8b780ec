"""A page that is served as Markdown, and the page that a person would open in its place."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import httpx

from sync.cleaning import Cleaned, clean_markdown
from sync.cleaning.front_matter import opening_marks
from sync.cleaning.markdown import opening_title
from sync.sources.http import TooLarge
from sync.sources.limits import Unreadable
from sync.sources.sandbox import converted
from sync.sources.site.fetching import Fetcher, NotFetched
from sync.sources.site.pages import Page, is_html, page_in, text_of

_SUFFIXES = (".md", ".mdx", ".markdown", ".txt")
_WHOLE_PAGE = re.compile(rb"(?:\xef\xbb\xbf)?\s*+<(?:!doctype|html|head|\?xml)\b", re.IGNORECASE)
# Hosts open each page with a quote that sends language models to the list.
_OPENING_QUOTE = re.compile(r"(?:>.*+\n)++\n*+")


def is_markdown(response: httpx.Response) -> bool:
    """Servers disagree on its type, and an app answers every address with its own page."""
    kind = response.headers.get("Content-Type", "").lower()
    is_named = response.url.path.lower().endswith(_SUFFIXES)
    is_text = is_named or kind.startswith(("text/markdown", "text/x-markdown", "text/plain"))
    return is_text and not _WHOLE_PAGE.match(response.content)


def markdown_page_in(response: httpx.Response, fetcher: Fetcher, titles: Mapping[str, str]) -> Page:
    url = str(response.url)
    cleaned = converted(_cleaned, text_of(response), url)
    page = Page(
        url=url,
        canonical=None,
        title=cleaned.title or titles.get(url) or url,
        markdown=cleaned.markdown,
        updated_at=cleaned.updated_at,
        noindex=cleaned.noindex or "noindex" in response.headers.get("X-Robots-Tag", "").lower(),
        marks=(*cleaned.marks, *opening_marks(cleaned.markdown)),
        why_no_article=cleaned.why_no_article,
        links=(),
    )
    if page.why_no_article or not (built := _built_page(page, fetcher)):
        return page
    # A header on the Markdown only keeps search engines from listing the page twice.
    noindex = cleaned.noindex or built.noindex
    return replace(page, canonical=built.url, noindex=noindex, marks=page.marks + built.marks)


def _cleaned(text: str, url: str) -> Cleaned:
    page = clean_markdown(text, url)
    quote = _OPENING_QUOTE.match(page.markdown)
    if not (quote and "llms.txt" in quote[0]):
        return page
    markdown = page.markdown[quote.end() :]
    return replace(page, title=page.title or opening_title(markdown), markdown=markdown)


def _built_page(page: Page, fetcher: Fetcher) -> Page | None:
    """It must bear the same title, since a site may answer any address with its home page."""
    for url in _addresses_for_people(page.url):
        with suppress(NotFetched, TooLarge, Unreadable):
            response = fetcher.get(url)
            if response.is_success and is_html(response):
                built = page_in(response)
                is_there = str(response.url).rstrip("/") == url.rstrip("/")
                ours, theirs = (re.findall(r"\w+", each.title.casefold()) for each in (page, built))
                if ours == theirs or (is_there and set(ours) <= set(theirs)):
                    return built
    return None


def _addresses_for_people(url: str) -> list[str]:
    """The suffix is either added to the page's address, or takes the place of .html."""
    path = url.partition("?")[0]
    if not path.lower().endswith(_SUFFIXES):
        return []
    stem = path.rpartition(".")[0]
    folder, _, name = stem.rpartition("/")
    if name.lower() in ("index", "index.html", "readme"):
        return [f"{folder}/", stem]
    return [stem] if name.endswith(".html") else [stem, f"{stem}/", f"{stem}.html"]
