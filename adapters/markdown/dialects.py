"""Blocks, written in a platform's own kind of Markdown."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from urllib.parse import quote

from adapters.markdown.blocks import BULLET, Block, Code, Prose, StyledText

ZERO_WIDTH_SPACE = "\u200b"


@dataclass(frozen=True)
class Dialect:
    bold: str
    italic: str
    struck: str
    text: Callable[[str], str]
    code: Callable[[str], str]
    link: Callable[[str, str], str]
    """Takes the label and the URL."""
    fence: Callable[[Code], str]
    line: Callable[[str], str] = str
    """Escapes what has a meaning only at the start of a line."""
    bullet: str = BULLET
    indent: str = "   "
    boundary: str = ""
    """Goes between a word and a style's mark, where marks only work at the edge of a word."""


def write_blocks(blocks: Sequence[Block], dialect: Dialect) -> str:
    written = ""
    for previous, block in zip([None, *blocks], blocks, strict=False):
        if previous is not None:
            written += "\n" if _belong_together(previous, block) else "\n\n"
        written += dialect.fence(block) if isinstance(block, Code) else _prose(block, dialect)
    return written


def write_lines(spans: Sequence[StyledText], dialect: Dialect) -> list[str]:
    marks = (("bold", dialect.bold), ("italic", dialect.italic), ("struck", dialect.struck))
    lines = (line.strip() for line in _styled(spans, marks, dialect).split("\n"))
    return [dialect.line(line) for line in lines if line]


def link_target(url: str) -> str:
    """Without the characters that end a link in any dialect."""
    return quote(url, safe="%/:?#[]@!$&'*+,;=", errors="replace")


def without_fences(code: str) -> str:
    """Neither platform has longer fences, or a way to escape one."""
    return re.sub("`{3,}", lambda run: ZERO_WIDTH_SPACE.join(run[0]), code)


def length(text: str) -> int:
    """In UTF-16 units: the larger of the counts that a platform may use."""
    return len(text.encode("utf-16-le", "replace")) // 2


def clip(text: str, limit: int, write: Callable[[str], str] = str) -> str:
    """Write as much of `text` as fits in `limit` once written."""
    if length(whole := write(text)) <= limit:
        return whole
    kept = text[:limit]
    while kept and (excess := length(write(kept + "…")) - limit) > 0:
        kept = kept[: -max(1, excess // 8)]
    return write(kept + "…")


def _belong_together(previous: Block, block: Block) -> bool:
    if isinstance(previous, Code) or isinstance(block, Code):
        return True
    return block.depth > 0 and previous.depth > 0


def _prose(block: Prose, dialect: Dialect) -> str:
    quote_mark = "> " if block.quoted else ""
    hanging = quote_mark + dialect.indent * block.depth
    first = hanging
    if block.marker:
        marker = dialect.bullet if block.marker == BULLET else block.marker
        first = f"{quote_mark}{dialect.indent * (block.depth - 1)}{marker} "
    return (first + f"\n{hanging}".join(write_lines(block.spans, dialect))).rstrip()


def _styled(spans: Sequence[StyledText], marks: Sequence[tuple[str, str]], dialect: Dialect) -> str:
    if not marks:
        return _touching([_unstyled(span, dialect) for span in spans], dialect)
    (style, mark), *inner = marks
    pieces = []
    for has_style, run in groupby(spans, attrgetter(style)):
        piece = _styled(list(run), inner, dialect)
        if has_style and (core := piece.strip()):
            piece = piece.replace(core, f"{mark}{core}{mark}", 1)
        pieces.append(piece)
    return _touching(pieces, dialect)


def _touching(pieces: Sequence[str], dialect: Dialect) -> str:
    written = ""
    for piece in pieces:
        seam = written[-1:] + piece[:1]
        if re.fullmatch(r"[^\W_][*_~`]|[*_~`][^\W_]", seam):
            written += dialect.boundary
        written += piece
    return written


def _unstyled(span: StyledText, dialect: Dialect) -> str:
    if span.url:
        return dialect.link(span.text, span.url)
    return dialect.code(span.text) if span.code and span.text.strip() else dialect.text(span.text)
