"""Finds the pages that the docs hold once for each release, from their addresses and titles."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rapidfuzz.fuzz import ratio

from retrieval.releases import currency, may_be_release, release_of

# Of two titles at one path in two folders, in percent.
SAME_TITLE = 80
MOST_COMPARED = 100

_DOCUSAURUS = re.compile(r"((?:[^/]*+/)*?)(?:([^/]+)_)?versioned_docs/version-([^/]++)/(.*)", re.S)
_ENDING = re.compile(r"(?:(?:^|/)(?:_?index|readme))?(?:\.(?:html?|mdx?|rst))?/?$")
_SORTING = re.compile(r"(?<![^/])\d{1,3}[-_](?=[a-z])")
_VERSION = re.compile(r"\b(?:v|version )\d[\d.x]*+|\b\d++\.[\d.x]++")
# What is written about each release is no copy of what is written about the next.
_NOTES = re.compile(
    r"release(?:s\b|.?notes?)|change(?:s\b|.?log)|what.{0,2}s.?new|\bnews\b|\bblog\b|announce"
    r"|upgrad|migrat"
)


class Article(NamedTuple):
    row_id: int
    source: str
    id: str
    locale: str
    title: str
    url: str | None
    suspended: bool


class _Page(NamedTuple):
    article: Article
    release: str
    """Empty for a page that lies beside the releases' folders."""
    path: str
    is_certain: bool


@dataclass
class Tree:
    """Docs that come in several releases."""

    pages: list[dict[str, list[int]]] = field(default_factory=list)
    """For each page, its documents by release."""
    releases: list[str] = field(default_factory=list)
    """The current one first."""


def trees_of(articles: Sequence[Article]) -> list[Tree]:
    projects = _docusaurus_projects(articles)
    taken = {page.article for pages in projects for page in pages}
    trees = [_tree(pages, _published_as_current(pages)) for pages in projects]
    for pages in _beside_each_other([each for each in articles if each not in taken]):
        if releases := _true_releases(pages):
            trees.append(_tree([page for page in pages if page.release in releases], ""))
    return trees


def _docusaurus_projects(articles: Sequence[Article]) -> list[list[_Page]]:
    """There, the folder without a version is the next release."""
    projects: dict[tuple[str, str], list[_Page]] = defaultdict(list)
    for article in articles:
        if "versioned_docs/" in article.id and (found := _DOCUSAURUS.fullmatch(article.id)):
            page = _Page(article, found[3].lower().removeprefix("v"), _path(found[4]), True)
            projects[article.source, f"{found[1]}{found[2] or 'docs'}/"].append(page)
    for (source, folder), pages in projects.items():
        own = [each for each in articles if each.source == source]
        # Many projects keep it beside the folder of their site.
        for place in (folder, "/".join(folder.split("/")[:-3] + folder.split("/")[-2:])):
            if inside := [each for each in own if each.id.startswith(place)]:
                pages += [_Page(a, "next", _path(a.id.removeprefix(place)), True) for a in inside]
                break
    return list(projects.values())


def _published_as_current(pages: Sequence[_Page]) -> str:
    """The one release whose addresses do not name it."""
    unnamed = {page.release for page in pages if page.article.url} - {
        page.release for page in pages if f"{page.release}/" in (page.article.url or "").lower()
    }
    return unnamed.pop() if len(unnamed) == 1 else ""


def _beside_each_other(articles: Sequence[Article]) -> Iterator[list[_Page]]:
    """The pages below each folder that holds one which is named like a release."""
    # A file's path tells more than its link, which may be the canonical one of another release.
    by_path = {each.source for each in articles if any(map(release_of, each.id.split("/")[:-1]))}
    places = []
    for article in articles:
        address = article.id if article.source in by_path else article.url or article.id
        owner = "" if "://" in address else article.source
        places.append((article, (owner, article.locale, *address.split("://")[-1].split("/"))))
    roots: dict[tuple[str, ...], list[_Page]] = {
        parts[:at]: []
        for _, parts in places
        for at in range(2, len(parts) - 1)
        if release_of(parts[at]) and not _holds_notes(parts[2:at])
    }
    for article, parts in places if roots else ():
        for at in range(2, len(parts)):
            if (pages := roots.get(parts[:at])) is not None:
                folder = parts[at].lower() if parts[at + 1 :] else ""
                certain = release_of(folder)
                release = certain or folder * may_be_release(folder)
                path = _path("/".join(parts[at + bool(release) :]))
                pages.append(_Page(article, release, path, bool(certain)))
    yield from roots.values()


def _holds_notes(folders: Sequence[str]) -> bool:
    return any("." not in name and _NOTES.search(name.lower()) for name in folders[-1:])


def _true_releases(pages: Sequence[_Page]) -> set[str]:
    """Numbered folders may be chapters or products. Releases have pages in common."""
    by_path: dict[str, list[tuple[_Page, str]]] = defaultdict(list)
    for page in pages:
        if page.path and not _NOTES.search(page.article.title.lower()):
            by_path[page.path].append((page, page.article.title.lower()))
    found: set[str] = set()
    for same in by_path.values():
        for page, title in (each for each in same if each[0].release not in found):
            if any(
                other.release != page.release
                and (other.is_certain or page.is_certain)
                and ratio(title, other_title) >= SAME_TITLE
                # A title that holds its folder's number is about that number.
                and re.findall(r"\d", title) == re.findall(r"\d", other_title)
                for other, other_title in same[:MOST_COMPARED]
            ):
                found.add(page.release)
    return found and found | {page.release for page in pages if page.is_certain}


def _tree(pages: Sequence[_Page], current: str) -> Tree:
    """A page is the same as one at its path or, if it has moved, as the one with its title."""
    names = {page.release for page in pages}
    releases = sorted(names, key=lambda name: (name == current, currency(name), name), reverse=True)
    order = {name: at for at, name in enumerate(releases)}
    paths = {(page.release, page.path) for page in pages}
    by_path: dict[tuple[str, str], dict[str, list[int]]] = {}
    by_title: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for page in sorted(pages, key=lambda page: order[page.release]):
        title = page.article.title.lower()
        is_notes = bool(_NOTES.search(title))
        key, title = (page.path, title * is_notes), title if is_notes else _title(page)
        if key not in by_path:
            namesakes = by_title[title]
            is_free = len(namesakes) == 1 and page.release not in by_path[namesakes[0]]
            if is_free and (page.release, namesakes[0][0]) not in paths:
                key = namesakes[0]
            else:
                namesakes.append(key)
        by_path.setdefault(key, {}).setdefault(page.release, []).append(page.article.row_id)
    return Tree(list(by_path.values()), releases)


def _path(path: str) -> str:
    return _SORTING.sub("", _ENDING.sub("", path.lower(), count=1))


def _title(page: _Page) -> str:
    return " ".join(_VERSION.sub("", page.article.title.lower()).split())
