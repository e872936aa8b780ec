"""Markdown as the things that it says: sentences, table rows, lines of code and headings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import count, groupby, pairwise

from retrieval.chunking.cuts import sentences
from retrieval.chunking.sections import Block, blocks_of
from retrieval.escaping import code_block
from retrieval.links import with_stable_links, without_targets

_TOKEN = re.compile(r"\d++(?:[.,]\d++)*+|[^\W_]++(?:['’][^\W_]++)?|[^\w\s*#`\\|…]")
_IDEOGRAPH = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]")
_PICTURE = re.compile(r"!\[[^\[\]]*+\]\([^()\s]*+\)")
_LABEL = re.compile(r"\*\*[^*]++(?<![.!:])\*\*")
_HEADING_ID = re.compile(r"\{#[^\s{}]++\}$")
_LIST_MARKERS = re.compile(r"\A(?:(?:[-*+]|\d{1,9}[.)]) ++)++(?=\|)")
# Escapes and code come first, so that the marks in them are passed over.
_EMPHASIS = re.compile(r"\\.|`[^`]*+`|(\*\*|~~|(?<!\S)\*(?=\S)|(?<=\S)\*|\b_(?=\S)|(?<=\S)_\b)")
_LINE_END = re.compile(r"\r\n?|\n")


class Shape(Enum):
    HEADING = auto()
    PROSE = auto()
    ITEM = auto()
    STEP = auto()
    ROW = auto()
    CODE = auto()


@dataclass(frozen=True, slots=True)
class Statement:
    text: str
    key: str
    """Equal for the same words and links, whatever their layout."""
    shape: Shape
    heading: str
    section: int
    block: int
    """Counts the paragraphs, lists, tables and blocks of code."""
    line: int
    """Shared by the sentences of one paragraph, and the lines of one block of code."""
    frame: str
    """What it is not shown without: its list marker, table header or code language."""

    @property
    def is_label(self) -> bool:
        """A quote shows a heading as a line in bold."""
        return self.shape is Shape.HEADING or bool(_LABEL.fullmatch(self.text))

    @property
    def words(self) -> str:
        return _key(without_targets(self.text))


def statements_in(markdown: str) -> list[Statement]:
    lines, numbers = _LINE_END.split(markdown), count()
    found, heading, section = [], "", 0
    for at, block in enumerate(blocks_of(markdown)):
        for shape, frame, texts in _leaves(block, lines, Shape.PROSE, ""):
            if shape is Shape.HEADING:
                heading, section = texts[0], section + 1
            place = (shape, heading, section, at, next(numbers), frame)
            keyed = ((text, _key(with_stable_links(text))) for text in texts)
            found += [
                Statement(t, _setting(t, shape, frame) + key, *place) for t, key in keyed if key
            ]
    return found


def rendered(statements: Sequence[Statement]) -> str:
    lines = [list(line) for _, line in groupby(statements, lambda each: each.line)]
    text = _line(lines[0]) if lines else ""
    for before, line in pairwise(lines):
        text += _between(before[0], line[0]) + _line(line)
    return text


def _leaves(
    block: Block, lines: Sequence[str], shape: Shape, marker: str
) -> Iterator[tuple[Shape, str, list[str]]]:
    token, kind = block.token, block.token.type
    if kind == "heading_open":
        yield Shape.HEADING, "", [_HEADING_ID.sub("", block.children[0].token.content).strip()]
    elif kind == "paragraph_open":
        paragraph = " ".join(block.children[0].token.content.replace("\\\n", "\n").split())
        yield shape, marker, [sentence.strip() for sentence in _whole_sentences(paragraph)]
    elif kind in ("fence", "code_block"):
        yield Shape.CODE, token.info.strip(), token.content.splitlines()
    elif kind == "table_open":
        header, rule, *rows = (x.strip(" >") for x in lines[block.first_line : block.end_line])
        if marker:  # the table may begin on its list item's own line
            header = _LIST_MARKERS.sub("", header)
        yield Shape.ROW, f"{header}\n{rule}", [header, *rows]
    else:
        for number, child in enumerate(block.children, int(token.attrs.get("start", 1))):
            if kind == "ordered_list_open":
                shape, marker = Shape.STEP, f"{number}. "
            elif kind == "bullet_list_open":
                shape, marker = Shape.ITEM, "- "
            yield from _leaves(child, lines, shape, marker)


def _whole_sentences(paragraph: str) -> Iterator[str]:
    """Sentences that share emphasis stay together: apart, each would show its marks."""
    held, still_open = list[str](), set[str]()
    for sentence in sentences(paragraph):
        held.append(sentence)
        for mark in filter(None, _EMPHASIS.findall(sentence)):
            still_open ^= {mark}
        if not still_open:
            yield "".join(held)
            held = []
    yield from held


def _setting(text: str, shape: Shape, frame: str) -> str:
    """A row means what its header says, and a line of code what its indentation does."""
    if shape is Shape.ROW:
        return _key(frame.partition("\n")[0]) + " | "
    return text[: len(text) - len(text.lstrip())] if shape is Shape.CODE else ""


def _key(text: str) -> str:
    return " ".join(_TOKEN.findall(_IDEOGRAPH.sub(r" \g<0> ", _PICTURE.sub("", text))))


def _line(statements: Sequence[Statement]) -> str:
    first, texts = statements[0], [each.text for each in statements]
    if first.shape is Shape.HEADING:
        return f"**{first.text.replace('**', '')}**"
    if first.shape is Shape.CODE:
        return code_block("\n".join(texts), first.frame)
    if first.shape is Shape.ROW:
        header = first.frame.partition("\n")[0]
        return "\n".join([first.frame, *(text for text in texts if text != header)])
    return first.frame + " ".join(texts)


def _between(before: Statement, after: Statement) -> str:
    if before.shape is after.shape is Shape.STEP:
        # Markdown would number a later step as the next one.
        follows = int(after.frame[:-2]) == int(before.frame[:-2]) + 1
        return "\n" if follows else "\n\n…\n\n"
    return "\n" if before.shape is after.shape is Shape.ITEM else "\n\n"
