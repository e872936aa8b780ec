"""Which addresses belong to a site, each in one spelling."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import urljoin

import httpx

from sync.sources.http import same_host

MAX_URL_LENGTH = 1000
_TRACKING = re.compile(rb"(utm_\w+|gclid|fbclid|msclkid|ref)(=|$)")
_ASSET = re.compile(
    r"\.(png|jpe?g|gif|svg|webp|avif|ico|css|json|xml|rss|atom|zip|gz|dmg|exe|mp[34]|webm|woff2?)$",
    re.IGNORECASE,
)
_LLMS_FILE = re.compile(r"llms(?:-[\w-]+)?\.txt", re.IGNORECASE)
_PAGE_SUFFIXES = (".html", ".htm", ".php", ".asp", ".aspx", ".jsp")


def absolute(link: str, base: str) -> str | None:
    """A link as a web address without fragment or tracking parameters; None if it is not one."""
    try:
        url = httpx.URL(urljoin(base, link.strip()))
        if url.scheme not in ("http", "https") or not url.host or url.userinfo:
            return None
        query = b"&".join(p for p in url.query.split(b"&") if p and not _TRACKING.match(p))
        path = url.raw_path.partition(b"?")[0]
        text = str(url.copy_with(raw_path=path + (b"?" + query if query else b""), fragment=None))
    except (httpx.InvalidURL, ValueError):
        return None
    return text if len(text) <= MAX_URL_LENGTH else None


def is_asset(url: str) -> bool:
    return bool(_ASSET.search(httpx.URL(url).path))


def is_sitemap(url: str) -> bool:
    return httpx.URL(url).path.lower().endswith((".xml", ".xml.gz"))


def is_llms_txt(url: str) -> bool:
    """Also llms-full.txt and its kin, which hold all pages in one."""
    return bool(_LLMS_FILE.fullmatch(httpx.URL(url).path.rpartition("/")[2]))


def is_listing(url: str) -> bool:
    return is_sitemap(url) or is_llms_txt(url)


@dataclass(frozen=True)
class CrawlScope:
    """A host's pages at and below one path."""

    root: str
    """Ends in a slash."""

    @classmethod
    def around(cls, url: str) -> "CrawlScope":
        page = url.partition("?")[0]
        is_file = PurePosixPath(httpx.URL(page).path).suffix.lower() in _PAGE_SUFFIXES
        return cls(urljoin(page, ".") if is_file else page.rstrip("/") + "/")

    def holds(self, url: str) -> bool:
        path = httpx.URL(url).path + "/"
        return same_host(url, self.root) and path.startswith(httpx.URL(self.root).path)

    def respelt(self, url: str) -> str:
        """Old links often say http where the site has moved to https."""
        upgrade = self.root.startswith("https:") and url.startswith("http:")
        return "https" + url.removeprefix("http") if upgrade and same_host(url, self.root) else url


def lies_in_staff_part(url: str, site: str, staff: str) -> bool:
    """Whether one of `site`'s pages is within `staff`, another address on its host.

    Only the page's path counts, since its canonical address may name another host.
    """
    if not same_host(site, staff):
        return False
    whole = "/" if is_listing(site) else _folder(site)
    part, named, path = _folder(staff), httpx.URL(staff).path, httpx.URL(url).path
    if part == whole and PurePosixPath(named).suffix and not named.startswith(f"{part}index."):
        return path == named
    # The innermost source decides, so a public part of a staff site stays public.
    return part.startswith(whole) and f"{path}/".startswith(part)


def _folder(url: str) -> str:
    return httpx.URL(urljoin(url, ".") if is_listing(url) else CrawlScope.around(url).root).path
