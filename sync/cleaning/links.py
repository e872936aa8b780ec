"""Links that still work when a passage is quoted far from its page."""

import re
from urllib.parse import quote, urljoin, urlsplit

_SOURCE_FILE = re.compile(r"(?:(?<![^/])(?:index|readme))?\.(?:mdx?|markdown)(?=$|[#?])", re.I)
_BREAKS_A_LINK = re.compile(r"[\s()<>\\|\"`\x00-\x1f]")


def absolute_url(target: str, page_url: str | None) -> str | None:
    """The target as an http(s) or mailto address, or None if it cannot be one."""
    target = target.strip()
    if not target or any(gap in target for gap in ("{{", "{%", "…")):
        return None
    try:
        if page_url and not urlsplit(target).scheme:
            # Authors link to each other's Markdown files; the site publishes them as pages.
            if not target.startswith("//") and not _SOURCE_FILE.search(page_url):
                target = _SOURCE_FILE.sub("", target, count=1) or "./"
            target = urljoin(page_url, target)
        elif target.startswith("//"):
            target = "https:" + target
        parts = urlsplit(target)
    except ValueError:
        return None
    if parts.scheme == "mailto" or (parts.scheme in ("http", "https") and parts.netloc):
        return _BREAKS_A_LINK.sub(lambda match: quote(match[0]), target)
    return None


def link(text: str, target: str, page_url: str | None) -> str:
    url = absolute_url(target, page_url)
    return f"[{text}]({url})" if url and text.strip() else text


def image(description: str, source: str, page_url: str | None) -> str:
    url = absolute_url(source, page_url)
    return f"![{description}]({url})" if url else description
