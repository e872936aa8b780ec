"""The titles and labels by which pages refer to each other."""

import re
from collections.abc import Callable, Iterator
from html import escape
from pathlib import PurePosixPath

_UNDERLINED = r"(?:[=\-~^*#+\"']{3,}+\n)? *+(\S.*+)\n[=\-~^*#+\"'`]{3,}+$"
_TITLE = re.compile(f"^{_UNDERLINED}", re.MULTILINE)
_LABELLED = re.compile(
    r"^(?:\.\. _`?([^:`\n]++)`?:|\(([^()\n]++)\)=) *+\n"
    r"(?=\n{0,3}+(?:\.\. _.*+\n{1,3}+){0,5}+"
    rf"(?:#++ (.*+)|{_UNDERLINED}))",
    re.MULTILINE,
)
_OPENING_LABELS = re.compile(r"\s*+(?:(?:\([^()\n]++\)=|% .*+)\s++)*+")
_LINK = re.compile(r'\[(?P<words>[^\[\]\n]++)\]\(<?(?P<to>[^\s()<>\[]++)>?(?: "mention")?\)')
_ANCHOR = re.compile(r'<a (?:data-mention )?href="(?P<to>[^"<]++)"[^<>]*+>(?P<words>[^<]++)</a>')


def without_opening_labels(text: str) -> str:
    """MyST's labels and comments may stand above a page's title."""
    return text[found.end() :] if (found := _OPENING_LABELS.match(text)) else text


def with_titles(markdown: str, title_at: Callable[[str], str | None]) -> str:
    """GitBook saves a mention under the file's name, and shows it under the page's title."""

    def titled(link: re.Match[str]) -> str:
        is_named = link["words"].replace("\\", "") in (PurePosixPath(link["to"]).name, link["to"])
        if not is_named or not (title := title_at(link["to"])):
            return link[0]
        words = re.sub(r"[\[\]*_`]", lambda mark: f"&#{ord(mark[0])};", escape(title))
        start, end = (each - link.start() for each in link.span("words"))
        return link[0][:start] + words + link[0][end:]

    return _ANCHOR.sub(titled, _LINK.sub(titled, markdown))


def underlined_title(text: str) -> str | None:
    return title[1].strip() if (title := _TITLE.search(text[:2000])) else None


def labels_in(text: str) -> Iterator[tuple[str, str]]:
    """Each label, and the heading that it stands above."""
    for match in _LABELLED.finditer(text):
        yield (match[1] or match[2]).lower(), (match[3] or match[4] or "").replace("`", "").strip()
