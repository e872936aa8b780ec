"""reStructuredText's includes. docutils' own would read any file on the machine."""

import re
import textwrap
from dataclasses import replace
from pathlib import PurePosixPath

from sync.cleaning.cleaned import Cleaned
from sync.cleaning.front_matter import with_fields
from sync.cleaning.templates.filling import DEEPEST, MOST_CHARACTERS, MOST_INCLUDES
from sync.cleaning.templates.folder import Folder, NotIncluded
from sync.cleaning.templates.including import OPTION, cut_by

_INCLUDE = re.compile(
    r"^( *+)\.\. (literal)?include:: ++(.++)\n((?:\1 ++:[\w-]++:.*+\n){0,20}+)", re.MULTILINE
)


def with_includes(text: str, name: str, folder: Folder) -> Cleaned:
    unfilled: dict[str, None] = {}
    count = size = 0

    def filled(text: str, names: tuple[str, ...]) -> str:
        return _INCLUDE.sub(lambda match: one(match, names), f"{text}\n")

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
    whole = filled(page.markdown, (name,))
    return replace(page, markdown=whole, unfilled=tuple(unfilled))
