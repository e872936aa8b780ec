"""The files that a generator's settings keep off its site."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any

import regex
from pathspec import GitIgnoreSpec

from sync.cleaning.cleaned import iso_moment
from sync.cleaning.front_matter import split_front_matter
from sync.sources.files import generators
from sync.sources.files.addresses import MARKDOWN_SUFFIXES
from sync.sources.files.generators import Fields, Generator
from sync.sources.files.literals import script_values
from sync.sources.files.variables import list_of, settings_text, table_of, text_in, texts_of

_MINTLIFY_IGNORES = ("README.md", "LICENSE.md", "CHANGELOG.md", "CONTRIBUTING.md")
_READ_ANYWAY = "It is read because it was added on its own."
_NOTHING_READ = "Nothing is stored. To use a part of it, add that as a source of its own."
_NO = ("false", "no", "off")
_YES = ("true", "yes", "on")
_SETTINGS = {
    generators.MkDocs: ("mkdocs.y*ml", "exclude_docs", "draft_docs"),
    generators.Jekyll: ("_config.y*ml", "exclude", "defaults"),
    generators.Sphinx: ("conf.py", "exclude_patterns"),
    generators.VitePress: (".vitepress/config*.*s", "srcExclude"),
}


@dataclass(frozen=True)
class Rule:
    setting: str
    base: Path
    matches: Callable[[PurePosixPath], bool]
    """Given a file's path below `base`."""
    is_draft: bool = False
    """Then it is not for staff either, and no page may include it."""

    def covers(self, path: Path) -> bool:
        return self.base in path.parents and self.matches(
            PurePosixPath(path.relative_to(self.base).as_posix())
        )


class Exclusions:
    def __init__(
        self, generator: Generator, root: Path, paths: Sequence[Path], for_staff: bool
    ) -> None:
        self.notices = list(_unread_settings(generator))
        self._name = type(generator).__name__
        self._rules: list[Rule] = []
        folder, rules_of = generator.folder, _RULES.get(type(generator))
        for rule in rules_of(folder, generator.settings) if folder and rules_of else ():
            if for_staff and not rule.is_draft:
                continue
            # To add a folder that is kept off the site as a whole is to ask for it.
            covers_all = bool(paths) and all(map(rule.covers, paths))
            is_asked_for = covers_all and rule.base in root.parents and rule.covers(root / "any")
            if not is_asked_for:
                self._rules.append(rule)
            if covers_all:
                outcome = _READ_ANYWAY if is_asked_for else _NOTHING_READ
                fact = f"{self._name} keeps all of this source off its site ({rule.setting})."
                self.notices.append(f"{fact} {outcome}")

    def why_withheld(self, path: Path, drafts_only: bool = False) -> str | None:
        for rule in self._rules:
            if (rule.is_draft or not drafts_only) and rule.covers(path):
                return (
                    f"{self._name} keeps it off the site ({rule.setting}). To use it, add it as a "
                    f"source of its own{'' if rule.is_draft else ', or use --audience staff'}"
                )
        return None


def _unread_settings(generator: Generator) -> Iterator[str]:
    pattern, *names = _SETTINGS.get(type(generator), ("",))
    for path in generator.folder.glob(pattern) if generator.folder and pattern else ():
        given = re.findall(r"(?m)(?:^[ \t]*+|[{,] ?)(\w++) ?[:=]", settings_text(path))
        for name in (name for name in names if name in given):
            value = generator.settings.get(name)
            is_broken = path.suffix in (".yml", ".yaml") and not generator.settings
            is_code = path.suffix not in (".yml", ".yaml")
            if is_broken or (is_code and (value is None or None in list_of(value))):
                yield (
                    f"{path.name}: {name} cannot be read in full, so pages that it keeps off the "
                    "site may be stored. Write it as a plain list in a valid file."
                )


def _mintlify(folder: Path, settings: Fields) -> Iterator[Rule]:
    ignored = _ignored(settings_text(folder / ".mintignore").splitlines())
    yield Rule(".mintignore", folder, lambda p: "snippets" not in p.parts and ignored(p), True)
    yield Rule(".mintignore", folder, ignored)
    # Anybody's file may be called docs.json.
    if any('"navigation"' in settings_text(folder / name) for name in generators.Mintlify.markers):
        yield Rule("a file about the project", folder, _ignored(_MINTLIFY_IGNORES))


def _mkdocs(folder: Path, settings: Fields) -> Iterator[Rule]:
    docs = text_in(settings, "docs_dir") or "docs"
    for name in ("draft_docs", "exclude_docs"):
        lines = "\n".join(texts_of(settings.get(name))).splitlines()
        # MkDocs's own examples have comments after patterns.
        ignored = _ignored(line.partition(" #")[0].strip() for line in lines)
        yield Rule(name, _below(folder, docs), ignored, name == "draft_docs")
    # That plugin builds pages from other folders too.
    if "monorepo" not in str(settings.get("plugins")):
        yield from _outside("docs_dir", folder, [docs])


def _sphinx(folder: Path, settings: Fields) -> Iterator[Rule]:
    yield Rule("exclude_patterns", folder, _globs(settings.get("exclude_patterns")))


def _vitepress(folder: Path, settings: Fields) -> Iterator[Rule]:
    source = text_in(settings, "srcDir")
    yield Rule("srcExclude", _below(folder, source), _globs(settings.get("srcExclude")))
    yield from _outside("srcDir", folder, [source])


def _docusaurus(folder: Path, settings: Fields) -> Iterator[Rule]:
    def is_partial(path: PurePosixPath) -> bool:
        return path.suffix in MARKDOWN_SUFFIXES and any(part[0] == "_" for part in path.parts)

    yield Rule("a name that begins with _", folder, is_partial)
    config = "\n".join(map(settings_text, folder.glob("docusaurus.config.*")))
    has_docs = any(folder.glob("*docs/")) or any(folder.parent.glob("docs/"))
    is_content = any(each in (".", "./") for each in script_values(config, "path"))
    if config and has_docs and not is_content and folder.name != "docs":
        yield Rule("a file about the project", folder, _ignored(["/*.md"]))


def _jekyll(folder: Path, settings: Fields) -> Iterator[Rule]:
    folder = _below(folder, text_in(settings, "source"))
    collections = _below(folder, text_in(settings, "collections_dir"))

    def listed(name: str, path: PurePosixPath) -> bool:
        return any(_is_in(path, each) for each in texts_of(settings.get(name)) if each)

    def is_unpublished(path: PurePosixPath) -> bool:
        kind = next((part[1:] for part in path.parts[:-1] if part[0] == "_"), "pages")
        said = {}
        for default in map(table_of, list_of(settings.get("defaults"))):
            scope, values = table_of(default.get("scope")), table_of(default.get("values"))
            place, wanted = text_in(scope, "path"), text_in(scope, "type")
            if "published" in values and wanted in ("", kind) and _is_in(path, place):
                said[len(place), bool(wanted)] = text_in(values, "published").lower()
        is_off = bool(said) and said[max(said)] in _NO
        return is_off and text_in(_fields(folder / path), "published").lower() not in _YES

    yield Rule("published: false in defaults", folder, is_unpublished, is_draft=True)
    yield Rule("exclude", folder, lambda p: listed("exclude", p) and not listed("include", p))
    declared = settings.get("collections")
    own = table_of(declared) or dict.fromkeys(texts_of(declared))
    shown = {"posts", *(name for name in own if _says(table_of(own[name]), "output", _YES))}
    unshown = _ignored(f"/_{name}/" for name in own.keys() - shown)
    yield Rule("a collection without output: true", collections, unshown)


def _hugo(folder: Path, settings: Fields) -> Iterator[Rule]:
    own = text_in(settings, "contentdir") or "content"
    content = _below(folder, own) if (folder / own).is_dir() else folder
    fields_of = cache(_fields)

    @cache
    def fields(path: PurePosixPath) -> Fields:
        """The page's own, over those that the sections above it hand down."""
        sections = (fields_of(content / each / "_index.md") for each in reversed(path.parents))
        found: dict[str, Any] = {}
        for section in (settings, *sections):
            for cascade in map(table_of, reversed(list_of(section.get("cascade")))):
                found |= cascade if _is_target(cascade, path) else {}
        return {name.lower(): value for name, value in (found | fields_of(content / path)).items()}

    def is_draft(path: PurePosixPath) -> bool:
        # A page's own mark has its own reason, and its own way to be overruled.
        return _says(fields(path), "draft", _YES) and "draft" not in fields_of(content / path)

    def is_early(path: PurePosixPath) -> bool:
        date = iso_moment(str(fields(path).get("publishdate") or fields(path).get("date")))
        return date is not None and date > datetime.now(UTC)

    def is_unrendered(path: PurePosixPath) -> bool:
        build = table_of(fields(path).get("build") or fields(path).get("_build"))
        is_headless = _says(fields(path), "headless", _YES)
        return is_headless or _says(build, "render", ("never", "link", "false"))

    def is_ignored(path: PurePosixPath) -> bool:
        return any(_finds(each, f"/{path}") for each in texts_of(settings.get("ignorefiles")))

    yield Rule("draft in a cascade", content, is_draft, is_draft=True)
    if not _says(settings, "buildfuture", _YES):
        yield Rule("a date in the future", content, is_early, is_draft=True)
    yield Rule("build.render or headless", content, is_unrendered)
    yield Rule("ignoreFiles", folder, is_ignored)
    languages = map(table_of, table_of(settings.get("languages")).values())
    mounts = map(table_of, list_of(table_of(settings.get("module")).get("mounts")))
    others = [
        *(text_in(each, "contentDir") or text_in(each, "contentdir") for each in languages),
        *(text_in(each, "source") for each in mounts),
        *(texts_of(settings.get("staticdir")) or ["static"]),
    ]
    yield from _outside("contentDir", folder, [own, *filter(None, others)])


def _is_target(cascade: Fields, path: PurePosixPath) -> bool:
    target = table_of(cascade.get("target") or cascade.get("_target"))
    page = path.parent if path.stem in ("index", "_index") else path.with_suffix("")
    kind = "section" if path.stem == "_index" else "page"
    facts = {"path": f"/{page}".lower(), "kind": kind, "environment": "production"}
    return all(
        any(fnmatchcase(fact, each) for each in _choices(text_in(target, name).lower() or "*"))
        for name, fact in facts.items()
    )


def _outside(setting: str, folder: Path, published: Sequence[str]) -> Iterator[Rule]:
    """A project that lacks its content folder may be no project."""
    kept = [_below(folder, each) for each in published]
    if kept[0].is_dir():
        yield Rule(
            f"outside {setting}", folder, lambda p: not any(map((folder / p).is_relative_to, kept))
        )


def _ignored(lines: Iterable[str]) -> Callable[[PurePosixPath], bool]:
    spec = GitIgnoreSpec([])
    for line in lines:
        # As in git, a line that is no pattern matches nothing.
        with suppress(ValueError, re.error):
            spec += GitIgnoreSpec.from_lines([line])
    return spec.match_file


def _globs(patterns: object) -> Callable[[PurePosixPath], bool]:
    """Unlike git's, they count from the top, and their `**` may begin a name."""
    each = (choice for pattern in texts_of(patterns) for choice in _choices(pattern) if choice)
    return _ignored("/" + re.sub(r"\*\*(?=[^/])", "**/*", one.removeprefix("./")) for one in each)


def _choices(pattern: str) -> list[str]:
    """`a/{b,c}` is `a/b` or `a/c`."""
    before, _, rest = pattern.partition("{")
    choices, _, after = rest.partition("}")
    return [before + choice + after for choice in choices.split(",")]


def _is_in(path: PurePosixPath, place: str) -> bool:
    pattern = place.removeprefix("./").strip("/") or "."
    return any(fnmatchcase(str(each), pattern) for each in (path, *path.parents))


def _finds(pattern: str, text: str) -> bool:
    """One that cannot be checked in time may have matched."""
    try:
        return bool(regex.search(pattern, text, timeout=0.05))
    except regex.error:
        return False
    except TimeoutError:
        return True


def _says(fields: Fields, name: str, values: Sequence[str]) -> bool:
    return str(fields.get(name)).lower() in values


def _fields(path: Path) -> dict[str, Any]:
    is_page = path.suffix.lower() in (*MARKDOWN_SUFFIXES, ".html")
    return dict(split_front_matter(settings_text(path)).fields) if is_page else {}


def _below(folder: Path, name: str) -> Path:
    return Path(os.path.normpath(folder / name))


_RULES: dict[type[Generator], Callable[[Path, Fields], Iterator[Rule]]] = {
    generators.Docusaurus: _docusaurus,
    generators.Hugo: _hugo,
    generators.Jekyll: _jekyll,
    generators.Mintlify: _mintlify,
    generators.MkDocs: _mkdocs,
    generators.Sphinx: _sphinx,
    generators.VitePress: _vitepress,
}
