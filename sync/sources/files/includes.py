"""Finds the files that a folder's pages include, and never one out of reach or withheld."""

import os
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from sync.cleaning import Cleaned
from sync.cleaning.front_matter import split_front_matter, with_fields
from sync.cleaning.templates import Fragment, NotIncluded
from sync.sources.files.decoding import read_text
from sync.sources.files.detection import LEVELS_ABOVE
from sync.sources.files.fence import UNFENCED, Fence
from sync.sources.files.generators import Generator, Sphinx
from sync.sources.files.snippets import appended_snippets, snippet_folders
from sync.sources.files.variables import site_variables, sphinx_variables
from sync.sources.limits import PAGE_BYTES, Unreadable, check_size

FRAGMENT_FOLDERS = ("include", "includes", "_includes", "_partials", "_snippets", "_layouts")

_SEARCHED = ("", *FRAGMENT_FOLDERS, "snippets", "content")
# They may hold tickets, or rows that are not public.
_RECORDS = (".csv", ".tsv", ".jsonl", ".ndjson", ".xlsx")
_UNKNOWN = Generator()


class Includes:
    def __init__(
        self,
        root: Path,
        why_withheld: Callable[[Path, Cleaned], str | None],
        generator: Generator = _UNKNOWN,
        fence: Fence = UNFENCED,
    ) -> None:
        self.used: set[str] = set()
        """The names of the files that were included."""
        self.for_this_page: set[Path] = set()
        """Those of them since the caller last emptied it."""
        self._root = root
        self._fence = fence
        self._generator = generator
        self._snippets = snippet_folders(generator)
        self._reach = fence.reach_of(root)
        self._real_reach = self._reach.resolve()
        self._why_withheld = why_withheld
        self._found: dict[tuple[str, Path], Path | None] = {}

    @cached_property
    def variables(self) -> Mapping[str, Any]:
        folder = self._generator.folder
        is_above = folder and folder in self._root.parents and folder.is_relative_to(self._reach)
        found = site_variables(folder if folder and is_above else self._root, self._may_read)
        if isinstance(self._generator, Sphinx) and folder and self._may_read(folder / "conf.py"):
            found |= sphinx_variables(self._generator.settings)
        return found

    @cached_property
    def appended(self) -> str:
        """What ends every Markdown page. One that lies outside is no flaw of each of them."""
        names = (
            name for name in appended_snippets(self._generator) if self._find(name, self._root)
        )
        return "".join(f'\n\n--8<-- "{name}"\n' for name in names)

    def read(self, reference: str, near: str, is_table: bool = False) -> Fragment:
        key = reference, Path(os.path.normpath(self._root / near)).parent
        if key not in self._found:
            self._found[key] = self._find(*key)
        if (path := self._found[key]) is None:
            raise NotIncluded("no such file in the source's folder")
        fragment = self._text_of(path, is_table)
        self.used.add(fragment.name)
        self.for_this_page.add(path)
        return fragment

    def _may_read(self, path: Path) -> bool:
        is_inside = path.resolve().is_relative_to(self._real_reach)
        return is_inside and not self._why_withheld(path, Cleaned(None, ""))

    def _find(self, reference: str, folder: Path) -> Path | None:
        places = (Path(os.path.normpath(path)) for path in self._places(reference, folder))
        inside = (path for path in places if path.is_relative_to(self._reach))
        return next(filter(self._fence.holds, filter(os.path.isfile, inside)), None)

    def _places(self, reference: str, folder: Path) -> Iterator[Path]:
        name = reference.removeprefix("@site").removeprefix("@").lstrip("/")
        depth = len(folder.relative_to(self._reach).parts)
        # Generators count from the project's folder, which may lie above the one that was added.
        bases = [folder, *folder.parents][: depth + 1 + LEVELS_ABOVE]
        if reference.startswith(".."):
            bases = bases[:1]
        elif reference.startswith(("/", "@")):
            bases = [self._root, *bases]
        yield from (base / name for base in self._snippets)
        for base in bases:
            # With a base_path, MkDocs no longer counts from the project's folder.
            is_replaced = bool(self._snippets) and base == self._generator.folder
            for searched in _SEARCHED[is_replaced:]:
                for ending in ("", ".md", ".mdx", ".html", ".liquid", "/index.md"):
                    yield base / searched / f"{name}{ending}"

    def _text_of(self, path: Path, is_table: bool) -> Fragment:
        real = path.resolve()
        if not real.is_relative_to(self._real_reach):
            raise NotIncluded("it lies outside the source's folder")
        is_private = real.name.startswith(".") or ".git" in real.relative_to(self._real_reach).parts
        if is_private or (real.suffix.lower() in _RECORDS and not is_table):
            raise NotIncluded("hidden files and tables of records are never included")
        try:
            check_size(path, PAGE_BYTES)
            text = read_text(path).replace("\r\n", "\n")
        except (Unreadable, OSError, UnicodeError):
            raise NotIncluded("it cannot be read as text, or is too large") from None
        page = (with_fields if path.suffix == ".rst" else split_front_matter)(text)
        linked = self._reach / real.relative_to(self._real_reach)
        if self._why_withheld(path, page) or self._why_withheld(linked, page):
            raise NotIncluded("it is withheld")
        is_data = path.suffix.lower() in (".yml", ".yaml")
        name = Path(os.path.relpath(path, self._root)).as_posix()
        return Fragment(name, text if is_data else page.markdown)
