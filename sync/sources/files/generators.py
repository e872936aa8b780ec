"""Which generator builds a folder, and at which path it puts each page."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any, ClassVar

from retrieval.chunking.sections import github_slug
from sync.cleaning import slugs
from sync.sources.files.variables import settings_in
from sync.sources.files.versioned_docs import release_paths

# The folder that was added may be a part of the project, such as content/en/docs.
_LEVELS_ABOVE = 3
# Not the start of a date or a version.
_NUMBER_PREFIX = re.compile(r"^\d++(?![-_.]\d)\s*+[-_.]++\s*+(?=[^-_.\s])")
_POST = re.compile(r"(\d{4})-(\d\d)-(\d\d)-(.+)")
_JEKYLL_STYLES = {
    "date": "/:categories/:year/:month/:day/:title:output_ext",
    "pretty": "/:categories/:year/:month/:day/:title/",
    "none": "/:categories/:title:output_ext",
}

NOTION_ID = re.compile(r" [\da-f]{32}$")

Fields = Mapping[str, Any]


@dataclass(frozen=True)
class Generator:
    """One that Deskhand does not know, and what the known ones do unless they say otherwise."""

    settings: Fields = field(default_factory=dict)
    content: str = ""
    """The folder, below the one that was added, that is the site's root."""
    numbered: Collection[str] = ()
    """Names whose leading number only sorts them."""

    markers: ClassVar[tuple[str, ...]] = ()
    front_pages: ClassVar[tuple[str, ...]] = ("index", "_index", "readme")
    templates: ClassVar[tuple[str, ...]] = ()
    """Folders beside the content, whose files make pages and are none."""
    joiner = "-"
    """Between a repeated anchor and its number."""
    slug: Callable[[str], str] = github_slug

    def path_of(self, name: str, fields: Fields) -> str:
        """Below the site's root, for a page whose front matter gives no whole address."""
        path = self._inside(name)
        folders = [self._unnumbered(part) for part in path.parts[:-1]]
        stem, own = self._unnumbered(path.stem), _text(fields, "slug")
        is_front_page = stem.lower() in self.front_pages
        if own:
            return _joined(*folders[: -1 if is_front_page else None], own)
        if is_front_page or (folders and stem.lower() == folders[-1].lower()):
            return _joined(*folders, "")
        is_name = re.fullmatch(r"[a-z][a-z0-9_]*+(?:-[a-z][a-z0-9_]*+)*+", _text(fields, "id"))
        return _joined(*folders, fields["id"] if is_name else stem)

    def is_template(self, name: str) -> bool:
        is_beside = bool(self.content) or name.startswith("_")
        return is_beside and name.partition("/")[0] in self.templates

    def root_of(self, name: str) -> str:
        """What a page's own absolute path counts from. It ends in a slash, unless it is empty."""
        return ""

    def _inside(self, name: str) -> PurePosixPath:
        return PurePosixPath(name.removeprefix(f"{self.content}/"))

    def _unnumbered(self, name: str) -> str:
        return _NUMBER_PREFIX.sub("", name) if name in self.numbered else name

    def _by_name(self, name: str, ending: str) -> str:
        path = self._inside(name)
        last = "" if path.stem.lower() in self.front_pages else path.stem + ending
        return _joined(*path.parts[:-1], last)


@dataclass(frozen=True)
class Docusaurus(Generator):
    markers = ("docusaurus.config.*", "sidebars.[jt]s*")

    releases: Mapping[str, str] = field(default_factory=dict)
    """For the folder of each release, the path that it is published under."""

    def root_of(self, name: str) -> str:
        return self.releases.get(self._release_folder(name), "")

    def path_of(self, name: str, fields: Fields) -> str:
        inside = name.removeprefix(self._release_folder(name))
        return self.root_of(name) + self._path_in_release(self._inside(inside), fields)

    def _release_folder(self, name: str) -> str:
        return next(filter(name.startswith, self.releases), "")

    def _path_in_release(self, path: PurePosixPath, fields: Fields) -> str:
        keeps = _text(fields, "parse_number_prefixes") == "false"
        parts = (*path.parts[:-1], path.stem)
        *folders, stem = parts if keeps else (_NUMBER_PREFIX.sub("", part) for part in parts)
        if own := _text(fields, "slug"):
            return _joined(*folders, own)
        if path.stem.lower() in ("index", "readme", path.parent.name.lower()):
            return _joined(*folders, "")
        return _joined(*folders, _text(fields, "id") or stem)


@dataclass(frozen=True)
class MkDocs(Generator):
    markers = ("mkdocs.y*ml",)
    templates = ("overrides",)
    joiner = "_"
    slug: Callable[[str], str] = slugs.python_markdown

    def path_of(self, name: str, fields: Fields) -> str:
        as_files = _text(self.settings, "use_directory_urls").lower() == "false"
        return self._by_name(name, ".html" if as_files else "/")


@dataclass(frozen=True)
class VitePress(Generator):
    markers = (".vitepress",)
    front_pages = ("index",)
    slug: Callable[[str], str] = slugs.vitepress

    def path_of(self, name: str, fields: Fields) -> str:
        return self._by_name(name, "" if self.settings.get("cleanUrls") else ".html")


@dataclass(frozen=True)
class Mintlify(Generator):
    markers = ("mint.json", "docs.json")
    front_pages = ("index",)
    slug: Callable[[str], str] = slugs.mintlify

    def path_of(self, name: str, fields: Fields) -> str:
        return self._by_name(name, "").removesuffix("/")


@dataclass(frozen=True)
class GitBook(Generator):
    markers = (".gitbook", ".gitbook.yaml", "SUMMARY.md")
    slug: Callable[[str], str] = slugs.gitbook

    def path_of(self, name: str, fields: Fields) -> str:
        return self._by_name(name, "").removesuffix("/")


@dataclass(frozen=True)
class Sphinx(Generator):
    markers = ("conf.py",)
    templates = ("_templates", "_themes")
    front_pages = ("index",)
    slug: Callable[[str], str] = slugs.docutils

    def path_of(self, name: str, fields: Fields) -> str:
        return self._by_name(name, ".html")


@dataclass(frozen=True)
class Hugo(Generator):
    markers = ("hugo.toml", "hugo.y*ml", "config.toml", "config/_default/*.*", "archetypes")
    templates = ("layouts", "archetypes", "themes")
    front_pages = ("index", "_index")

    def path_of(self, name: str, fields: Fields) -> str:
        path = self._by_name(name, "/")
        if own := _text(fields, "slug"):
            path = _joined(*path.split("/")[:-2], own, "")
        return path.lower().replace(" ", "-")


@dataclass(frozen=True)
class Jekyll(Generator):
    markers = ("_config.y*ml",)

    def path_of(self, name: str, fields: Fields) -> str:
        path, style = self._inside(name), _text(self.settings, "permalink") or "date"
        style = _JEKYLL_STYLES.get(style, style)
        ending = "/" if style.endswith("/") else ".html" * style.endswith(("ext", "html"))
        if not path.parts[0].startswith("_") or len(path.parts) == 1:
            return self._by_name(name, ending)
        collection, collections = path.parts[0][1:], self.settings.get("collections")
        own = collections.get(collection) if isinstance(collections, dict) else None
        post = _POST.fullmatch(path.stem)
        pattern = _text(own if isinstance(own, dict) else {}, "permalink") or (
            style if collection == "posts" else f"/:collection/:path{ending}"
        )
        title = _text(fields, "slug") or (post[4] if post else path.stem)
        categories = fields.get("categories") or _text(fields, "category")
        words = map(str, categories) if isinstance(categories, list) else str(categories).split()
        values = {
            **dict(zip(("year", "month", "day"), post.groups() if post else (), strict=False)),
            **dict.fromkeys(("title", "slug", "name"), title),
            "categories": "/".join(words).lower(),
            "collection": collection,
            "path": _joined(*path.parts[1:-1], path.stem),
            "output_ext": ".html",
        }
        filled = re.sub(r":([a-z_]++)", lambda match: values.get(match[1], ""), pattern)
        return re.sub(r"/++", "/", filled).lstrip("/").removesuffix("index.html")


@dataclass(frozen=True)
class Notion(Generator):
    def path_of(self, name: str, fields: Fields) -> str:
        """Its id alone finds a page, whatever it is called and wherever it is moved."""
        found = NOTION_ID.search(PurePosixPath(name).stem)
        return found[0].strip() if found else super().path_of(name, fields)


_KNOWN = (Docusaurus, MkDocs, VitePress, Mintlify, Hugo, Jekyll, Sphinx, GitBook)


def generator_of(root: Path, names: Collection[str]) -> Generator:
    """By the settings file that is nearest to the folder."""
    for versioned in (*root.glob("versioned_docs"), *sorted(root.glob("*/versioned_docs"))):
        if releases := release_paths(versioned.parent, root):
            return Docusaurus(releases=releases)
    for folder in (root, root / "docs", *root.parents[:_LEVELS_ABOVE]):
        for kind in _KNOWN:
            marker = next((path for each in kind.markers for path in folder.glob(each)), None)
            if marker and (folder == root or kind is not Mintlify or _has_mdx(names)):
                return _set_up(kind, marker, folder, root)
    basenames = {PurePosixPath(name).stem for name in names}
    if any(map(NOTION_ID.search, basenames)):
        return Notion()
    if "_category_" in basenames:
        return Docusaurus()
    if "_index" in basenames:
        return Hugo()
    parts = {part for name in names for part in PurePosixPath(name).with_suffix("").parts}
    numbered = {part for part in parts if _NUMBER_PREFIX.match(part)}
    # One page called "404-errors" is not a numbered series.
    is_series = any(re.match(r"0\d|1\D", part) for part in numbered)
    return Generator(numbered={part for part in numbered if is_series and not part[:3].isdigit()})


def _set_up(kind: type[Generator], marker: Path, folder: Path, root: Path) -> Generator:
    if kind is Docusaurus:
        return Docusaurus(releases=release_paths(folder, root))
    generator = kind(settings_in(marker) if kind in (MkDocs, Jekyll) else {})
    if kind is VitePress:
        scripts = (path for path in marker.glob("config*.*s") if path.is_file())
        is_clean = any(b"cleanUrls: true" in path.read_bytes() for path in scripts)
        generator = replace(generator, settings={"cleanUrls": is_clean})
    contents = {
        MkDocs: [_text(generator.settings, "docs_dir") or "docs"],
        Hugo: ["content/en", "content"],
    }.get(kind, [""])
    inside = (folder / each for each in contents if (folder / each).is_dir())
    content = next((each for each in inside if root in each.parents), root)
    return replace(generator, content=content.relative_to(root).as_posix())


def _has_mdx(names: Collection[str]) -> bool:
    return any(name.endswith(".mdx") for name in names)


def _text(fields: Fields, name: str) -> str:
    value = fields.get(name)
    return value.strip() if isinstance(value, str) else ""


def _joined(*parts: str) -> str:
    return "/".join(parts)
