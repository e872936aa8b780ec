"""Turns what the finders found into placeholders, leaving Markdown that still reads well."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

PLACEHOLDERS = {
    "link": "[private link]",
    "secret": "[secret]",
    "email": "[email]",
    "iban": "[bank account]",
    "card": "[card number]",
    "ip": "[IP address]",
    "detail": "[personal detail]",
    "phone": "[phone]",
    "address": "[address]",
    "name": "[name]",
}
_RANK = {kind: rank for rank, kind in enumerate(PLACEHOLDERS)}

_INVISIBLE = re.compile(r"\\(?=[!-/:-@\[\]-`{-~])|[\u00ad\u200b-\u200d\u2060\ufeff]")
_LOOKALIKES = str.maketrans(
    "\u00a0\u2007\u2009\u202f\u2010\u2011\u2012\u2013\u2212＠＋０１２３４５６７８９",
    "    -----@+0123456789",
)
_LINK = re.compile(r"!?\[(?P<label>[^\[\]\n]{0,300})\]\((?P<target>[^()\[\]\n]{1,4000})\)")
_LINE_START = re.compile(r"(?:\A|\n)[ >*-]{0,6}\Z")


@dataclass(frozen=True)
class Redacted:
    text: str
    counts: Counter[str]
    """Placeholders by kind, as `PLACEHOLDERS` names them."""


class Span(NamedTuple):
    start: int
    end: int
    kind: str


class _Edit(NamedTuple):
    start: int
    end: int
    text: str
    kind: str = ""


def before(text: str, position: int, length: int = 40) -> str:
    """The context to the left of a match. Its bounded length keeps every finder linear."""
    return text[max(0, position - length) : position]


def values_found(text: str, find: Callable[[str], Iterable[Span]]) -> dict[str, str]:
    """What `replace_found` would replace, each with its kind."""
    visible = _visible(text)
    return {visible[span.start : span.end]: span.kind for span in _merged(find(visible))}


def replace_found(
    text: str, find: Callable[[str], Iterable[Span]], keep: Collection[str] = ()
) -> Redacted:
    """`find` sees the text as a reader does: without Markdown escapes or invisible characters."""
    hidden = [match.start() - index for index, match in enumerate(_INVISIBLE.finditer(text))]
    visible = _visible(text)
    spans = [span for span in _merged(find(visible)) if visible[span.start : span.end] not in keep]
    if not spans:
        return Redacted(text, Counter())

    edits = [_Edit(s.start, s.end, _placeholder(visible, s), s.kind) for s in spans]
    edits += _unlinking(visible, spans)
    pieces: list[str] = []
    counts: Counter[str] = Counter()
    done = 0
    for edit in sorted(edits, key=lambda edit: (edit.start, -edit.end)):
        start = edit.start + bisect_left(hidden, edit.start)
        end = edit.end + bisect_left(hidden, edit.end)
        if end > done:
            pieces += [text[done:start], edit.text]
            done = end
            if edit.kind:
                counts[edit.kind] += 1
    return Redacted("".join(pieces) + text[done:], counts)


def _visible(text: str) -> str:
    return _INVISIBLE.sub("", text).translate(_LOOKALIKES)


def _merged(spans: Iterable[Span]) -> list[Span]:
    """Overlapping spans become one, so that no end of either is left showing."""
    merged: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end, _RANK[span.kind])):
        if merged and span.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(merged[-1].end, span.end))
        else:
            merged.append(span)
    return merged


def _placeholder(text: str, span: Span) -> str:
    # Markdown would read "[name](home)" as a link, and hide a line that starts with "[name]:".
    following = text[span.end : span.end + 1]
    is_syntax = following == "(" or (following == ":" and _LINE_START.search(before(text, span[0])))
    return PLACEHOLDERS[span.kind] + (" " if is_syntax else "")


def _unlinking(text: str, spans: list[Span]) -> Iterator[_Edit]:
    """A link whose target is redacted leads nowhere, so it becomes plain text."""
    starts = [span.start for span in spans]
    for span in spans:
        if before(text, span.start, 1) == "<" and text.startswith(">", span.end):
            yield _Edit(span.start - 1, span.end + 1, PLACEHOLDERS[span.kind], span.kind)
    for link in _LINK.finditer(text):
        first, in_target, past = (
            bisect_left(starts, at) for at in (link.start(), link.start("target"), link.end())
        )
        if in_target == past:
            continue
        if not link["label"] or spans[first][:2] == link.span("label"):
            kind = spans[in_target].kind
            yield _Edit(link.start(), link.end(), PLACEHOLDERS[kind], kind)
        else:
            yield _Edit(link.start(), link.start("label"), "")
            yield _Edit(link.end("label"), link.start("target"), " (")
