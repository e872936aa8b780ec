"""reStructuredText's includes. docutils' own would read any file on the machine."""

import re
import textwrap
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Protocol

from sync.cleaning.cleaned import Cleaned
from sync.cleaning.front_matter import with_fields
from sync.cleaning.templates.expressions import value_of
from sync.cleaning.templates.filling import DEEPEST, MOST_CHARACTERS, MOST_INCLUDES
from sync.cleaning.templates.folder import Folder, Fragment, NotIncluded
from sync.cleaning.templates.including import OPTION, cut_by

_INCLUDE = re.compile(
    r"^( *+)\.\. (literal)?include:: ++(.++)\n((?:\1 ++:[\w-]++:.*+\n){0,20}+)", re.MULTILINE
)
_TABLE = re.compile(r"^( *+)\.\. csv-table::.*+\n((?:\1 ++\S.*+\n){1,20}+)", re.MULTILINE)
_TABLE_FILE = re.compile(r"^( ++):(?:file|url): ++(.++)\n", re.MULTILINE)
_DEFINED = re.compile(r"\.\. \|(\w++)\| ")


class FolderWithTables(Folder, Protocol):
    def read(self, reference: str, near: str, is_table: bool = False) -> Fragment:
        """A file of rows is given only to be shown as a table."""


def with_includes(text: str, name: str, folder: FolderWithTables) -> Cleaned:
    unfilled: dict[str, None] = {}
    count = size = 0

    def filled(text: str, names: tuple[str, ...]) -> str:
        text = _TABLE.sub(lambda match: table(match, names[-1]), f"{text}\n")
        return _INCLUDE.sub(lambda match: one(match, names), text)

    def table(match: re.Match[str], near: str) -> str:
        nonlocal count, size
        if not (option := _TABLE_FILE.search(match[0])):
            return match[0]
        try:
            if count >= MOST_INCLUDES or size > MOST_CHARACTERS:
                raise NotIncluded("the page includes too much")
            rows = folder.read(option[2].strip(), near, is_table=True).text
        except NotIncluded as error:
            unfilled[f".. csv-table:: {option[2][:100]} ({error})"] = None
            return ""
        count, size = count + 1, size + len(rows)
        return f"{match[0].replace(option[0], '')}\n{textwrap.indent(rows, option[1])}\n"

    def one(match: re.Match[str], names: tuple[str, ...]) -> str:
        nonlocal count, size
        margin, literal, reference = match[1], match[2], match[3].strip()
        options = dict(OPTION.findall(match[4]))
        try:
            if count >= MOST_INCLUDES or size > MOST_CHARACTERS or len(names) > DEEPEST:
                raise NotIncluded("the page includes too much")
            fragment = folder.read(reference, names[-1])
            if fragment.name in names:
                raise NotIncluded(f"a loop: {' includes '.join((*names, fragment.name))}")
            part = cut_by(options)(fragment.text)
        except NotIncluded as error:
            # Those in angle brackets are docutils' own lists of characters.
            if not reference.startswith("<"):
                unfilled[f".. include:: {reference[:100]} ({error})"] = None
            return ""
        count, size = count + 1, size + len(part)
        if literal or "code" in options or "literal" in options:
            language = options.get("language") or PurePosixPath(reference).suffix[1:]
            part = f".. code:: {language}\n\n{textwrap.indent(part, '   ')}\n"
        else:
            part = filled(part, (*names, fragment.name))
        return textwrap.indent(part, margin)

    page = with_fields(text.replace("\r\n", "\n"))
    config = value_of("env.config", folder.variables)
    config = config if isinstance(config, dict) else {}
    parts = config.get("rst_prolog"), page.markdown, config.get("rst_epilog")
    whole = filled("\n\n".join(filter(None, parts)), (name,))
    for each in sorted({"project", "version", "release"} - {*_DEFINED.findall(whole)}):
        if each in config and f"|{each}|" in whole:
            whole += f"\n.. |{each}| replace:: {config[each]}\n"
    return replace(page, markdown=whole, unfilled=tuple(unfilled))
