"""Removes the customer's words from a resolution, which other customers may get to read."""

import re
from collections.abc import Callable, Sequence

_OMITTED = "[…]"
_SHORTEST_QUOTATION = 4  # words; fewer are a button's label or an error code
_SHORTEST_COPY = 8  # words; fewer agree by chance, as both people describe one problem

_CODE = re.compile(r"(```.*?```|`[^`\n]+`)", re.DOTALL)
_QUOTATION = re.compile(r'"[^"\n]{1,1000}"|“[^“”]{1,1000}”|(?<!\w)[\'‘][^\n‘]{1,300}?[\'’](?!\w)')
_WORD = re.compile(r"\w(?:\S*\w)?")
_EMPTIED_LINE = re.compile(
    r"(?im)^(?:you (?:wrote|said|asked|mentioned))?[^\w\n]{0,6}\[…\][^\w\n]{0,6}(?:\n+|\Z)"
)


def customer_quote_remover(customer_texts: Sequence[str]) -> Callable[[str], str]:
    words = _words("\n".join(customer_texts))
    runs = {
        _run(words, at, n)
        for n in (_SHORTEST_QUOTATION, _SHORTEST_COPY)
        for at in _starts(words, n)
    }

    def is_copy(text: str, shortest: int) -> bool:
        own = _words(text)
        starts = _starts(own, shortest)
        return bool(starts) and all(_run(own, at, shortest) in runs for at in starts)

    def cleaned(piece: str, is_code: bool) -> str:
        if is_code:
            # A corrected command shares most of its words with the wrong one, and must stay whole.
            code = piece.partition("\n")[2] or piece
            return _OMITTED if is_copy(code, _SHORTEST_COPY) else piece
        piece = _QUOTATION.sub(
            lambda match: _OMITTED if is_copy(match[0], _SHORTEST_QUOTATION) else match[0], piece
        )
        return _without_runs(piece, runs)

    def without_quotes(resolution: str) -> str:
        pieces = _CODE.split(resolution)
        text = "".join(cleaned(piece, index % 2 == 1) for index, piece in enumerate(pieces))
        return _EMPTIED_LINE.sub("", text).strip()

    return without_quotes


def _without_runs(text: str, runs: set[tuple[str, ...]]) -> str:
    matches = list(_WORD.finditer(text))
    words = _words(text)
    pieces: list[str] = []
    done = 0
    for at in _starts(words, _SHORTEST_COPY):
        if _run(words, at, _SHORTEST_COPY) in runs:
            if matches[at].start() >= done:
                pieces += [text[done : matches[at].start()], _OMITTED]
            done = matches[at + _SHORTEST_COPY - 1].end()
    return "".join(pieces) + text[done:]


def _words(text: str) -> list[str]:
    return [word.lower().replace("’", "'").replace("\\", "") for word in _WORD.findall(text)]


def _starts(words: list[str], length: int) -> range:
    return range(len(words) - length + 1)


def _run(words: list[str], start: int, length: int) -> tuple[str, ...]:
    return tuple(words[start : start + length])
