"""A passage as short statements that each make sense alone."""

from dataclasses import dataclass

import regex

from bot.llm.literals import prose_of

LONGEST_LINE_WORDS = 60

NEGATION = regex.compile(
    r"(?i)\b(?:not(?! only)|no(?![,.!])|never|cannot|neither|nor|none|unable"
    r"|nicht|kein\w*|nie|pas|jamais|aucune?|nunca|não|niet|geen|не|нет)\b|n't\b"
)

_END = regex.compile(r"(?<=\p{Ll}{2}[.!?]|[\d)*][.!?])\s*(?=\p{Lu})|(?<=[。！？])")
_ITEM = regex.compile(r"\s*(?:[-*+]|\d{1,2}[.)])\s+")


@dataclass(frozen=True)
class Statement:
    text: str
    row: str = ""
    """The first cell of the table row that it comes from."""


def lines_of(passage: str) -> list[Statement]:
    lines: list[Statement] = []
    header: list[str] = []
    negated_lead = ""
    for written in filter(str.strip, passage.splitlines()):
        if written.lstrip().startswith("|"):
            cells = [prose_of(cell) for cell in written.strip().strip("|").split("|")]
            if header and regex.search(r"\w", written):
                named = list(zip(header, cells, strict=False))
                lines += [
                    Statement(f"{cells[0]} {a}: {b}", cells[0]) for a, b in named[1:] or named
                ]
            header = header or cells
            continue
        header = []
        if item := _ITEM.match(written):
            # An item under "What isn't covered" means nothing without it.
            lines += _sentences(f"{negated_lead} {written[item.end() :]}")
            continue
        lines += (sentences := _sentences(written))
        last = sentences[-1].text if sentences else ""
        negated_lead = last.rstrip(":") if NEGATION.search(last) and last[-1] != "." else ""
    return lines or [Statement("")]


def _sentences(text: str) -> list[Statement]:
    return [
        Statement(" ".join(words[start : start + LONGEST_LINE_WORDS]))
        for words in (prose_of(sentence).split() for sentence in _END.split(text))
        for start in range(0, len(words), LONGEST_LINE_WORDS)
    ]
