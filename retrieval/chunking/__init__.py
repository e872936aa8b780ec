"""Cuts a Markdown document into passages along its structure."""

from collections.abc import Callable
from functools import cache

from retrieval.chunking.cuts import Cutter
from retrieval.chunking.packing import Packer
from retrieval.chunking.plain import plain_text
from retrieval.chunking.sections import Outline
from retrieval.documents import Passage

__all__ = ["chunk", "plain_text"]

_SHORTEST_NAME = 8


def chunk(
    title: str, markdown: str, count_tokens: Callable[[str], int], max_tokens: int
) -> list[Passage]:
    """The document's passages in order. Each `match` holds at most `max_tokens`."""
    count = cache(count_tokens)
    outline = Outline(title, markdown)
    cutter = Cutter(markdown, outline.line_starts)
    passages = []
    for number, section in enumerate(outline.sections()):
        label = _label((title, *section.headings), count, max_tokens // 2)
        place = (number, section.headings, section.anchor)
        body = markdown[section.start : section.end]
        if not body.strip():
            lead = section.heading_source + "\n"
            passages.append(Passage(*place, label, body, lead, tabs=section.tabs))
            continue
        for start, end, match in Packer(markdown, cutter, label, count, max_tokens).pack(section):
            text = markdown[start.at : end.at]
            passages.append(Passage(*place, match, text, start.lead, end.tail, section.tabs))
    return passages


def _label(path: tuple[str, ...], count: Callable[[str], int], max_tokens: int) -> str:
    """The first line of a match. Its longest names are shortened first, then the middle ones go."""
    names = [" ".join(name.split()) for name in path if name.strip()]
    width = min(max(map(len, names), default=0), 20 * max_tokens)
    while width:
        label = " > ".join(name[:width].rstrip() for name in names)
        if count(label) <= max_tokens:
            return label
        if width <= _SHORTEST_NAME and len(names) > 1:
            del names[len(names) // 2]
        else:
            width = width * 3 // 4
    return ""
