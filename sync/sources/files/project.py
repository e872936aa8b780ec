"""What a folder's pages can only know together: where each is published, and which are parts."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path, PurePosixPath

from retrieval.documents import digest
from sync.cleaning import Cleaned, slugs
from sync.cleaning.front_matter import split_front_matter, with_fields
from sync.cleaning.markdown import Setting, opening_title
from sync.cleaning.targets import labels_in, underlined_title
from sync.cleaning.templates import fill_in
from sync.cleaning.templates.restructured import with_includes
from sync.sources.files.addresses import BUILT_SUFFIXES, MARKDOWN_SUFFIXES, Links, address_of
from sync.sources.files.decoding import read_text
from sync.sources.files.generators import Sphinx, generator_of
from sync.sources.files.includes import FRAGMENT_FOLDERS, Includes
from sync.sources.files.walking import File
from sync.sources.limits import PAGE_BYTES, Unreadable, check_size


class Project:
    def __init__(
        self,
        root: Path,
        files: Sequence[File],
        base_url: str | None,
        why_withheld: Callable[[Path, Cleaned], str | None],
    ) -> None:
        self.includes = Includes(root, why_withheld)
        self._files = [file for file in files if file.path.suffix.lower() in BUILT_SUFFIXES]
        self._base_url = base_url
        self._why_withheld = why_withheld
        self._generator = generator_of(root, [file.name for file in files])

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
            title = page.title or title_of(page.markdown.lstrip())
            heads[file.name] = replace(page, title=title, markdown="")
        return heads

    @cached_property
    def _targets(self) -> dict[str, tuple[str, str]]:
        """A withheld page's title is withheld with it."""
        targets: dict[str, tuple[str, str]] = {}
        is_sphinx = isinstance(self._generator, Sphinx)
        if not is_sphinx and not any(file.name.endswith(".rst") for file in self._files):
            return targets
        for file in self._files:
            head, path = self._heads[file.name], PurePosixPath(file.name.lower())
            if head.title and not self._why_withheld(file.path, head):
                for name in (path.stem, path.with_suffix("").as_posix()):
                    targets.setdefault(name, (head.title, f"/{file.name}"))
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
            if file.path.suffix.lower() in MARKDOWN_SUFFIXES:
                fill_in(_text_of(file), file.name, self.includes)
            else:
                with_includes(_text_of(file), file.name, self.includes)
        return self.includes.used


def _text_of(file: File) -> str:
    """A file that cannot be read is reported when its own turn comes."""
    with suppress(Unreadable, OSError, UnicodeError):
        check_size(file.path, PAGE_BYTES)
        return read_text(file.path).replace("\r\n", "\n")
    return ""
