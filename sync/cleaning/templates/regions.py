"""The part of a file that an include asks for."""

import re
import textwrap

from retrieval.chunking.sections import github_slug
from sync.cleaning.templates.folder import NotIncluded

_MARKER = re.compile(r"-8<-++ \[(start|end):([\w-]++)\]|#(region|endregion)\b *+([\w-]*+)")
_HEADING = re.compile(r"(#{1,6}) (.*)")


def region(text: str, name: str = "") -> str:
    """Between two markers, or under a heading. Without a name, all but the markers."""
    lines = text.split("\n")
    markers = {at: match for at, line in enumerate(lines) if (match := _MARKER.search(line))}
    named = [at for at, match in markers.items() if (match[2] or match[4]) == name]
    if not name:
        span = range(len(lines))
    elif named:
        ends = (at for at, match in markers.items() if at > named[0] and match[3] == "endregion")
        span = range(named[0], named[1] if named[1:] else next(ends, len(lines)))
    else:
        span = _under_heading(lines, name)
    return textwrap.dedent("\n".join(lines[at] for at in span if at not in markers))


def _under_heading(lines: list[str], anchor: str) -> range:
    headings = [(at, match) for at, line in enumerate(lines) if (match := _HEADING.fullmatch(line))]
    for at, heading in headings:
        if github_slug(heading[2].strip()) == anchor or f"{{#{anchor}}}" in heading[2]:
            ends = (end for end, other in headings if end > at and len(other[1]) <= len(heading[1]))
            return range(at + 1, next(ends, len(lines)))
    raise NotIncluded(f"it has no part named {anchor}")


def lines_of(text: str, first: str, last: str) -> str:
    """Counted from 1. Either end may be left open."""
    start, end = (int(each) if re.fullmatch(r"[0-9]{1,7}", each) else 0 for each in (first, last))
    return "\n".join(text.split("\n")[max(0, start - 1) : end or None])


def between(text: str, start: str, end: str) -> str:
    if any(mark not in text for mark in (start, end)):
        raise NotIncluded("it lacks the place where the part starts or ends")
    text = text.partition(start)[2] if start else text
    return text.partition(end)[0] if end else text
