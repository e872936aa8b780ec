"""The words of a Markdown text, without its markup."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, table
from markdown_it.token import Token

_MAY_BE_MARKUP = re.compile(r"[\\`*_~\[<&|\x00]|(?<![^\r\n])[ \t]*+(?:[-+=#>:]|\d+[.)])")
# Rules and leaders drawn with characters cost tokens and say nothing.
_DRAWN_LINE = re.compile(r"([-=_*#~.])\1{3,}")


def markdown_parser(deepest: int = 30) -> MarkdownIt:
    """Stored Markdown holds no HTML, so `<host>` is text."""
    options = {"html": False, "maxNesting": deepest}
    parser = MarkdownIt("commonmark", options).enable(["table", "strikethrough"])
    parser.block.ruler.at("table", _bounded_table, {"alt": ["paragraph", "reference"]})
    return parser


def _bounded_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Short rows are filled up with cells, so a page of them would grow into gigabytes."""
    return len(state.tokens) <= 3 * len(state.src) and table(state, start, end, silent)


_PARSER = markdown_parser()
_WITHOUT_LINKS = markdown_parser().disable(["link", "image"])
_MOST_UNCLOSED_BRACKETS = 30


def has_many_open_brackets(markdown: str) -> bool:
    """Each starts a slow search for the end of a link."""
    return markdown.count("[") - markdown.count("]") > _MOST_UNCLOSED_BRACKETS


def plain_text(markdown: str) -> str:
    """One line of text: no link targets, image addresses or markers, white space folded."""
    if _MAY_BE_MARKUP.search(markdown):
        parser = _WITHOUT_LINKS if has_many_open_brackets(markdown) else _PARSER
        markdown = " ".join(_block_texts(parser.parse(markdown)))
    return " ".join(_DRAWN_LINE.sub(" ", markdown).split())


def inline_text(markdown: str) -> str:
    """As `plain_text`, for a heading, where a leading "1." is part of the words."""
    [inline] = _PARSER.parseInline(markdown)
    return " ".join("".join(_inline_texts(inline.children or ())).split())


class Prose(NamedTuple):
    text: str
    is_heading: bool = False
    is_caption: bool = False
    """All bold, or only a picture."""


def prose_of(markdown: str, with_code: bool = False) -> Iterator[Prose]:
    """Each paragraph, heading and cell, with its line ends."""
    parser = _WITHOUT_LINKS if has_many_open_brackets(markdown) else _PARSER
    for opening, token in pairwise([Token("", "", 0), *parser.parse(markdown)]):
        if with_code and token.type in ("fence", "code_block"):
            yield Prose(token.content)
        elif parts := [part for part in token.children or () if part.tag or part.content]:
            tags = [part.tag for part in parts]
            is_bold = tags.count("strong") == 2 and tags[0] == tags[-1] == "strong"
            text = "".join(_shown(part, with_code) for part in parts)
            yield Prose(text, opening.type == "heading_open", is_bold or tags == ["img"])


def _shown(token: Token, with_code: bool) -> str:
    if token.type == "code_inline" and not with_code:
        return "…"
    return "\n" if token.tag == "br" else token.content


def _block_texts(tokens: Iterable[Token]) -> Iterator[str]:
    for token in tokens:
        if token.type == "inline":
            yield "".join(_inline_texts(token.children or ()))
        elif token.type in ("fence", "code_block"):
            yield token.content


def _inline_texts(tokens: Iterable[Token]) -> Iterator[str]:
    for token in tokens:
        if token.type == "image":
            yield from _inline_texts(token.children or ())
        elif token.type in ("softbreak", "hardbreak"):
            yield " "
        else:
            yield token.content
