"""What a folder's pages can only know together: where each is published, and which are parts."""

import posixpath
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from retrieval.documents import digest
from sync.cleaning import Cleaned, slugs
from sync.cleaning.front_matter import split_front_matter, with_fields
from sync.cleaning.markdown import Setting, opening_title
from sync.cleaning.targets import labels_in, underlined_title, with_titles, without_opening_labels
from sync.cleaning.templates import fill_in
from sync.cleaning.templates.csv_tables import with_tables
from sync.cleaning.templates.restructured import with_includes
from sync.sources.files.addresses import BUILT_SUFFIXES, MARKDOWN_SUFFIXES, Links, address_of
from sync.sources.files.detection import generator_of
from sync.sources.files.exclusions import Exclusions
from sync.sources.files.fence import Fence
from sync.sources.files.generators import GitBook, Sphinx
from sync.sources.files.includes import FRAGMENT_FOLDERS, Includes
from sync.sources.files.variables import settings_text
from sync.sources.files.walking import File


class Project:
    def __init__(
        self,
        root: Path,
        files: Sequence[File],
        base_url: str | None,
        why_withheld: Callable[[Path, Cleaned], str | None],
        for_staff: bool,
        fence: Fence,
    ) -> None:
        self._generator = generator_of(root, [file.name for file in files], fence)
        paths = [file.path for file in files]
        self.exclusions = Exclusions(self._generator, root, paths, for_staff)
        self.includes = Includes(root, self._why_not_included, self._generator, fence)
        self._files = [file for file in files if file.path.suffix.lower() in BUILT_SUFFIXES]
        self._root = root
        self._base_url = base_url
        self._why_withheld = why_withheld

    def filled(self, file: File, text: str) -> Cleaned:
        """With all that its generator puts into a page before it reads the markup."""
        if file.path.suffix.lower() not in MARKDOWN_SUFFIXES:
            return with_includes(text, file.name, self.includes)
        page = fill_in(text + self.includes.appended, file.name, self.includes)
        if isinstance(self._generator, Sphinx):
            page = with_tables(page, file.name, self.includes)
        if isinstance(self._generator, GitBook):
            markdown = with_titles(page.markdown, partial(self._title_at, file.name))
            page = replace(page, markdown=markdown)
        return replace(page, unfilled=page.unfilled + self._generator.unfilled_in(page.fields))

    def lead_of(self, page: Cleaned) -> str:
        return self._generator.lead_of(page.fields)

    def is_data(self, file: File) -> bool:
        """It looks like records, but only serves to build the pages."""
        is_table = file.path.suffix.lower() in (".csv", ".tsv")
        is_asked_for = self._generator.is_data(self._root / "any")
        is_listed = self._generator.is_data(file.path) and not is_asked_for
        return is_listed or (is_table and file.name in self._included)

    def _why_not_included(self, path: Path, page: Cleaned) -> str | None:
        return self._why_withheld(path, page) or self.exclusions.why_withheld(path, True)

    def _title_at(self, name: str, target: str) -> str | None:
        path = posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(target)))
        return self._titles.get(path) or self._titles.get(posixpath.normpath(f"{path}/README.md"))

    def address_of(self, name: str, page: Cleaned) -> str | None:
        return address_of(name, page, self._base_url, self._generator)

    def setting_of(self, name: str, page: Cleaned) -> Setting:
        generator, resolve = self._generator, partial(self._links.resolve, name)
        url = self.address_of(name, page)
        return Setting(url, resolve, generator.slug, generator.joiner, self._targets)

    @cached_property
    def fingerprint(self) -> str:
        """Changes with anything that may move a link or an anchor."""
        addresses = (part for pair in self._links.addresses.items() for part in pair)
        return digest(type(self._generator).__name__, repr(self._targets), *addresses)

    def is_part(self, file: File) -> bool:
        """By where it lies."""
        folders = PurePosixPath(file.name.lower()).parts[:-1]
        return self._generator.is_template(file.name) or bool({*folders} & {*FRAGMENT_FOLDERS})

    def is_fragment(self, file: File) -> bool:
        """A page with a title is published even if another repeats it, unless its name forbids."""
        path = PurePosixPath(file.name.lower())
        is_partial = path.name.startswith("_") and path.stem != "_index"
        if self._heads[file.name].title:
            return is_partial and file.name in self._included
        is_kept_apart = not {"snippets", "partials"}.isdisjoint(path.parts[:-1])
        return is_partial or is_kept_apart or file.name in self._included

    @cached_property
    def _heads(self) -> dict[str, Cleaned]:
        """What each page says of itself."""
        heads = {}
        for file in self._files:
            is_restructured = file.name.endswith(".rst")
            page = (with_fields if is_restructured else split_front_matter)(_text_of(file))
            title_of = underlined_title if is_restructured else opening_title
            title = page.title or title_of(without_opening_labels(page.markdown))
            heads[file.name] = replace(page, title=title, markdown="")
        return heads

    @cached_property
    def _titles(self) -> dict[str, str]:
        """Of the pages that are published. A withheld page's title is withheld with it."""
        return {
            file.name: self._heads[file.name].title or ""
            for file in self._files
            if not self._why_withheld(file.path, self._heads[file.name])
            and not self.exclusions.why_withheld(file.path)
        }

    @cached_property
    def _targets(self) -> dict[str, tuple[str, str]]:
        targets: dict[str, tuple[str, str]] = {}
        is_sphinx = isinstance(self._generator, Sphinx)
        if not is_sphinx and not any(file.name.endswith(".rst") for file in self._files):
            return targets
        for file in self._files:
            path = PurePosixPath(file.name.lower())
            if own := self._titles.get(file.name):
                for name in (path.stem, path.with_suffix("").as_posix()):
                    targets.setdefault(name, (own, f"/{file.name}"))
                for label, title in labels_in(_text_of(file)):
                    targets[label] = title, f"/{file.name}#{slugs.docutils(label)}"
        return targets

    @cached_property
    def _links(self) -> Links:
        found = ((name, self.address_of(name, head)) for name, head in self._heads.items())
        addresses = {name: address for name, address in found if address}
        return Links(addresses, self._base_url, self._generator.content)

    @cached_property
    def _included(self) -> set[str]:
        for file in self._files:
            self.filled(file, _text_of(file))
        return self.includes.used


def _text_of(file: File) -> str:
    """A file that cannot be read is reported when its own turn comes."""
    return settings_text(file.path)
