"""The titles and labels by which Sphinx's pages refer to each other."""

import re
from collections.abc import Iterator

_UNDERLINED = r"(?:[=\-~^*#+\"']{3,}+\n)? *+(\S.*+)\n[=\-~^*#+\"'`]{3,}+$"
_TITLE = re.compile(f"^{_UNDERLINED}", re.MULTILINE)
_LABELLED = re.compile(
    r"^(?:\.\. _`?([^:`\n]++)`?:|\(([^()\n]++)\)=) *+\n"
    r"(?=\n{0,3}+(?:\.\. _.*+\n{1,3}+){0,5}+"
    rf"(?:#++ (.*+)|{_UNDERLINED}))",
    re.MULTILINE,
)


def underlined_title(text: str) -> str | None:
    return title[1].strip() if (title := _TITLE.search(text[:2000])) else None


def labels_in(text: str) -> Iterator[tuple[str, str]]:
    """Each label, and the heading that it stands above."""
    for match in _LABELLED.finditer(text):
        yield (match[1] or match[2]).lower(), (match[3] or match[4] or "").replace("`", "").strip()
