"""The generators that are known, and at which path each puts a page."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import Any, ClassVar

from retrieval.chunking.sections import github_slug
from sync.cleaning import slugs
from sync.sources.files.permalinks import hugo_permalink, rewritten
from sync.sources.files.variables import table_of, text_in

# Not the start of a date or a version.
NUMBER_PREFIX = re.compile(r"^\d++(?![-_.]\d)\s*+[-_.]++\s*+(?=[^-_.\s])")
_POST = re.compile(r"(\d{4})-(\d\d)-(\d\d)-(.+)")
_BLOG_DATE = re.compile(r"(\d{4})[-/](\d\d?)[-/](\d\d?)[-/]?")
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
    folder: Path | None = None
    """The project's, which may lie above or below the one that was added."""

    markers: ClassVar[tuple[str, ...]] = ()
    front_pages: ClassVar[tuple[str, ...]] = ("index", "_index", "readme")
    templates: ClassVar[tuple[str, ...]] = ()
    """Folders beside the content, whose files make pages and are none."""
    data: ClassVar[tuple[str, ...]] = ()
    """Patterns for its settings and data in the project's folder, which are no records."""
    content_setting: ClassVar[str] = ""
    """The one that names the folder of its pages."""
    joiner = "-"
    """Between a repeated anchor and its number."""
    slug: Callable[[str], str] = github_slug

    def path_of(self, name: str, fields: Fields) -> str:
        """Below the site's root, for a page whose front matter gives no whole address."""
        path = self._inside(name)
        folders = [self._unnumbered(part) for part in path.parts[:-1]]
        stem, own = self._unnumbered(path.stem), text_in(fields, "slug")
        is_front_page = stem.lower() in self.front_pages
        if own:
            return _joined(*folders[: -1 if is_front_page else None], own)
        if is_front_page or (folders and stem.lower() == folders[-1].lower()):
            return _joined(*folders, "")
        is_name = re.fullmatch(r"[a-z][a-z0-9_]*+(?:-[a-z][a-z0-9_]*+)*+", text_in(fields, "id"))
        return _joined(*folders, fields["id"] if is_name else stem)

    def is_template(self, name: str) -> bool:
        is_beside = bool(self.content) or name.startswith("_")
        return is_beside and name.partition("/")[0] in self.templates

    def is_data(self, path: Path) -> bool:
        if self.folder is None or self.folder not in path.parents:
            return False
        name = path.relative_to(self.folder).as_posix()
        return any(fnmatchcase(name, pattern) for pattern in self.data)

    def lead_of(self, fields: Fields) -> str:
        """What it shows of the front matter under a page's title, as Markdown."""
        return ""

    def unfilled_in(self, fields: Fields) -> tuple[str, ...]:
        """The fields from which it writes a part of the page."""
        return ()

    def site_of(self, base_url: str) -> str:
        return base_url

    def root_of(self, name: str) -> str:
        """What a page's own absolute path counts from. It ends in a slash, unless it is empty."""
        return ""

    def _inside(self, name: str) -> PurePosixPath:
        return PurePosixPath(name.removeprefix(f"{self.content}/"))

    def _unnumbered(self, name: str) -> str:
        return NUMBER_PREFIX.sub("", name) if name in self.numbered else name

    def _by_name(self, name: str, ending: str) -> str:
        path = self._inside(name)
        last = "" if path.stem.lower() in self.front_pages else path.stem + ending
        return _joined(*path.parts[:-1], last)


@dataclass(frozen=True)
class Docusaurus(Generator):
    markers = ("docusaurus.config.*", "sidebars.[jt]s*")
    data = ("*versions*.json", "*sidebars*.json", "*_category_.json", "i18n/*.json", "src/*")

    releases: Mapping[str, str] = field(default_factory=dict)
    """For the folder of each release or other part, the path that it is published under."""

    def site_of(self, base_url: str) -> str:
        """The site's address and that of its docs do equally well."""
        has_route = any(path.startswith("docs/") for path in self.releases.values())
        return base_url.rstrip("/").removesuffix("/docs") if has_route else base_url

    def root_of(self, name: str) -> str:
        return self.releases.get(self._release_folder(name), "")

    def path_of(self, name: str, fields: Fields) -> str:
        folder = self._release_folder(name)
        inside, own = name.removeprefix(folder), text_in(fields, "slug")
        if not folder.endswith(("blog/", "pages/")):
            return self.root_of(name) + self._path_in_release(self._inside(inside), fields)
        path = f"/{PurePosixPath(inside).with_suffix('')}".removesuffix("/index")[1:]
        if folder.endswith("blog/") and (date := _BLOG_DATE.search(path)):
            path = _joined(*date.groups(), path[: date.start()] + path[date.end() :])
        return self.root_of(name) + (own or path)

    def _release_folder(self, name: str) -> str:
        return next(filter(name.startswith, self.releases), "")

    def _path_in_release(self, path: PurePosixPath, fields: Fields) -> str:
        keeps = text_in(fields, "parse_number_prefixes") == "false"
        parts = (*path.parts[:-1], path.stem)
        *folders, stem = parts if keeps else (NUMBER_PREFIX.sub("", part) for part in parts)
        if own := text_in(fields, "slug"):
            return _joined(*folders, own)
        if path.stem.lower() in ("index", "readme", path.parent.name.lower()):
            return _joined(*folders, "")
        return _joined(*folders, text_in(fields, "id") or stem)


@dataclass(frozen=True)
class MkDocs(Generator):
    markers = ("mkdocs.y*ml",)
    templates = ("overrides",)
    content_setting = "docs_dir"
    joiner = "_"
    slug: Callable[[str], str] = slugs.python_markdown

    def path_of(self, name: str, fields: Fields) -> str:
        as_files = text_in(self.settings, "use_directory_urls").lower() == "false"
        return self._by_name(name, ".html" if as_files else "/")


@dataclass(frozen=True)
class VitePress(Generator):
    markers = (".vitepress",)
    content_setting = "srcDir"
    front_pages = ("index",)
    slug: Callable[[str], str] = slugs.vitepress

    def path_of(self, name: str, fields: Fields) -> str:
        moved = rewritten(table_of(self.settings.get("rewrites")), str(self._inside(name)))
        ending = "" if self.settings.get("cleanUrls") == "true" else ".html"
        return self._by_name(f"{self.content}/{moved}", ending)


@dataclass(frozen=True)
class Mintlify(Generator):
    markers = ("mint.json", "docs.json")
    front_pages = ("index",)
    slug: Callable[[str], str] = slugs.mintlify
    data = ("*openapi*.json", "*asyncapi*.json", "redirects.json")

    def lead_of(self, fields: Fields) -> str:
        request = text_in(fields, "api")
        return f"{text_in(fields, 'description')}\n\n{request and f'`{request}`'}".strip()

    def unfilled_in(self, fields: Fields) -> tuple[str, ...]:
        names = filter(fields.get, ("openapi", "openapi-schema", "asyncapi"))
        return tuple(f"{name}: {text_in(fields, name)[:100]}" for name in names)

    def path_of(self, name: str, fields: Fields) -> str:
        return self._by_name(name, "").removesuffix("/")


@dataclass(frozen=True)
class GitBook(Generator):
    markers = (".gitbook", ".gitbook.yaml", "SUMMARY.md")
    slug: Callable[[str], str] = slugs.gitbook

    def lead_of(self, fields: Fields) -> str:
        return text_in(fields, "description")

    def path_of(self, name: str, fields: Fields) -> str:
        return self._by_name(name, "").removesuffix("/")


@dataclass(frozen=True)
class Sphinx(Generator):
    markers = ("conf.py",)
    templates = ("_templates", "_themes")
    data = ("_static/*",)
    front_pages = ("index",)
    slug: Callable[[str], str] = slugs.docutils

    def path_of(self, name: str, fields: Fields) -> str:
        return self._by_name(name, ".html")


@dataclass(frozen=True)
class Hugo(Generator):
    markers = ("hugo.toml", "hugo.y*ml", "config.toml", "config/_default/*.*", "archetypes")
    templates = ("layouts", "archetypes", "themes")
    front_pages = ("index", "_index")
    data = ("data/*", "i18n/*", "assets/*", "config/*", "layouts/*", "themes/*")
    content_setting = "contentdir"

    def path_of(self, name: str, fields: Fields) -> str:
        path = self._by_name(name, "/")
        if own := text_in(fields, "slug"):
            path = _joined(*path.split("/")[:-2], own, "")
        permalinks = table_of(self.settings.get("permalinks"))
        path = hugo_permalink(permalinks, self._inside(name), fields) or path
        return path.lower().replace(" ", "-")


@dataclass(frozen=True)
class Jekyll(Generator):
    markers = ("_config.y*ml",)
    data = ("_data/*",)

    def path_of(self, name: str, fields: Fields) -> str:
        path, style = self._inside(name), text_in(self.settings, "permalink") or "date"
        style = _JEKYLL_STYLES.get(style, style)
        ending = "/" if style.endswith("/") else ".html" * style.endswith(("ext", "html"))
        if not path.parts[0].startswith("_") or len(path.parts) == 1:
            return self._by_name(name, ending)
        collection, collections = path.parts[0][1:], self.settings.get("collections")
        own = collections.get(collection) if isinstance(collections, dict) else None
        post = _POST.fullmatch(path.stem)
        pattern = text_in(own if isinstance(own, dict) else {}, "permalink") or (
            style if collection == "posts" else f"/:collection/:path{ending}"
        )
        title = text_in(fields, "slug") or (post[4] if post else path.stem)
        categories = fields.get("categories") or text_in(fields, "category")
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


def _joined(*parts: str) -> str:
    return "/".join(parts)
