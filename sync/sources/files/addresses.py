"""The public address of each file, and of what a page links to."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from urllib.parse import quote, unquote, urlsplit

from retrieval.releases import is_in_another_release
from sync.cleaning import Cleaned
from sync.cleaning.links import absolute_url
from sync.sources.files.generators import Generator

MARKDOWN_SUFFIXES = (".md", ".mdx", ".markdown")
HTML_SUFFIXES = (".html", ".htm")
BUILT_SUFFIXES = (*MARKDOWN_SUFFIXES, ".rst")
"""Of the files that a generator makes pages from."""


def address_of(name: str, page: Cleaned, base_url: str | None, generator: Generator) -> str | None:
    canonical = absolute_url(page.canonical_url or "", None)
    if not base_url:
        return canonical
    base_url = generator.site_of(base_url)
    is_ours = canonical and f"{canonical}/".startswith(below(base_url, ""))
    if canonical and is_ours and not is_in_another_release(name, canonical):
        return canonical
    slug, path = unquote(page.slug or ""), PurePosixPath(name)
    if slug.startswith("/"):
        # Some generators count from the site's root and some from the docs' own.
        base_path = unquote(urlsplit(below(base_url, "")).path)
        return below(base_url, generator.root_of(name) + slug.removeprefix(base_path).lstrip("/"))
    if whole := absolute_url(page.slug or "", None):
        return whole
    if path.suffix.lower() in BUILT_SUFFIXES:
        is_whole_path = slug and "slug" not in page.fields
        return below(base_url, slug if is_whole_path else generator.path_of(name, page.fields))
    is_front_page = path.stem.lower() == "index" and path.suffix.lower() in HTML_SUFFIXES
    return below(base_url, name.removesuffix(path.name) if is_front_page else name)


def below(base_url: str, path: str) -> str:
    return f"{base_url.rstrip('/')}/{quote(path.lstrip('/'))}"


@dataclass(frozen=True)
class Links:
    """Authors link to each other's files, and the site publishes those somewhere else."""

    addresses: Mapping[str, str]
    """Of each page, by the name of its file."""
    base_url: str | None
    content: str

    def resolve(self, page: str, target: str) -> str:
        path, mark, anchor = target.partition("#")
        path, asks, query = unquote(path).partition("?")
        if not path or ":" in path or path.startswith("//") or not self.base_url:
            return target
        if found := next(filter(None, map(self._by_stem.get, self._stems(page, path))), None):
            return found + asks + quote(query, safe="=&+") + mark + anchor
        suffix = PurePosixPath(path).suffix.lower()
        if path.startswith("/") or suffix in ("", *BUILT_SUFFIXES, *HTML_SUFFIXES):
            return target
        # A picture or a download lies where it did, though its page has moved into a folder.
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(page), path))
        is_inside = not beside.startswith("..")
        return (
            below(self.base_url, beside.removeprefix(f"{self.content}/")) if is_inside else target
        )

    def _stems(self, page: str, path: str) -> Iterator[str]:
        stem, is_file = _stem(path), path.lower().endswith(BUILT_SUFFIXES)
        if not path.startswith("/"):
            yield posixpath.normpath(posixpath.join(posixpath.dirname(page), stem))
        if path.startswith("/") or is_file:
            parts = stem.strip("/").split("/")
            if release := re.match(r"(?:[^/]++/)?(?:versioned_docs/[^/]++|docs(?=/))", page):
                yield posixpath.normpath("/".join([release[0], *parts]))
            yield posixpath.normpath("/".join([self.content or ".", *parts]))
            # The link may count from a folder above the one that was added.
            yield from ("/".join(parts[skip:]) for skip in range(3 * is_file))
        if is_file and "/" not in path:
            yield f"*/{stem}"

    @cached_property
    def _by_stem(self) -> dict[str, str]:
        found: dict[str, str] = {}
        for name, address in self.addresses.items():
            found.setdefault(_stem(name), address)
            folder, last = posixpath.split(_stem(name))
            if last.lower() in ("index", "_index", "readme"):
                found.setdefault(folder or ".", address)
                last = posixpath.basename(folder)
            # Hugo finds a page by its name alone, if no other has it.
            found[f"*/{last}"] = "" if f"*/{last}" in found else address
        return found


def _stem(path: str) -> str:
    stem, suffix = posixpath.splitext(path.rstrip("/"))
    return stem if suffix.lower() in (*BUILT_SUFFIXES, ".html") else path.rstrip("/")
