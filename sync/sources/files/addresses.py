"""The public address of a file, as help sites usually publish them."""

from pathlib import PurePosixPath
from urllib.parse import quote, unquote, urlsplit

from sync.cleaning import Cleaned
from sync.cleaning.links import absolute_url

MARKDOWN_SUFFIXES = (".md", ".mdx", ".markdown")
HTML_SUFFIXES = (".html", ".htm")
_FRONT_PAGES = ("index", "_index", "readme")


def address_by_path(name: str, base_url: str | None) -> str | None:
    if not base_url:
        return None
    path = PurePosixPath(name)
    suffix = path.suffix.lower()
    if _is_front_page(path):
        name = name.removesuffix(path.name)
    elif suffix in MARKDOWN_SUFFIXES:
        name = name.removesuffix(path.suffix)
    return below(base_url, name)


def address_of(name: str, page: Cleaned, base_url: str | None) -> str | None:
    canonical = absolute_url(page.canonical_url or "", None)
    if not base_url:
        return canonical
    if canonical and f"{canonical}/".startswith(below(base_url, "")):
        return canonical
    if not page.slug:
        return address_by_path(name, base_url)
    slug = unquote(page.slug)
    if slug.startswith("/"):
        # Some generators count from the site's root and some from the docs' own.
        base_path = unquote(urlsplit(below(base_url, "")).path)
        return below(base_url, slug.removeprefix(base_path))
    path = PurePosixPath(name)
    folder = path.parent.parent if _is_front_page(path) else path.parent
    return absolute_url(page.slug, None) or below(base_url, (folder / slug).as_posix())


def below(base_url: str, path: str) -> str:
    return f"{base_url.rstrip('/')}/{quote(path.lstrip('/'))}"


def _is_front_page(path: PurePosixPath) -> bool:
    if path.suffix.lower() in HTML_SUFFIXES:
        return path.stem.lower() == "index"
    return path.suffix.lower() in MARKDOWN_SUFFIXES and path.stem.lower() in _FRONT_PAGES
