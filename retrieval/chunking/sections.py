"""Finds a document's sections: the text under each heading, and where a link to it points."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import regex
from markdown_it.token import Token

from retrieval.chunking.plain import inline_text, markdown_parser

TAB = ":tab"
"""In place of an anchor, it says that a heading is the name of a tab."""

_BLOCKS = markdown_parser().disable(["inline", "text_join"])
_LINE_END = regex.compile(r"\r\n?|\n")
_EXPLICIT_ID = regex.compile(r"(?<!\\)\{#([^\s{}]*)\}$")
_NOT_IN_SLUG = regex.compile(r"[^\p{L}\p{M}\p{N}_ -]")
# Past this, it is a paragraph that happens to stand above a rule.
_LONGEST_HEADING = 1000


@dataclass
class Block:
    token: Token
    first_line: int
    end_line: int
    children: list["Block"] = field(default_factory=list)


@dataclass(frozen=True)
class Section:
    headings: tuple[str, ...]
    anchor: str
    heading_source: str
    start: int
    end: int
    blocks: Sequence[Block]
    tabs: tuple[int, ...] = ()


class Outline:
    def __init__(self, title: str, markdown: str) -> None:
        self._markdown = markdown
        self._titles = {" ".join(title.split()).casefold(), inline_text(title).casefold()}
        self._anchor_uses: dict[str, int] = {}
        self.line_starts = line_starts(markdown)

    def sections(self) -> Iterator[Section]:
        """Those with a body, and those whose heading no subsection carries on.

        A heading that ends in `{#}` or `{#:tab}` has the anchor of the one above it. So has one
        without words, which only ends the subsection before it.
        """
        parts = self._parts()
        path: list[tuple[int, str, str, bool]] = []
        for position, (heading, blocks) in enumerate(parts):
            following = parts[position + 1][0] if position + 1 < len(parts) else None
            start = self.line_starts[heading.end_line] if heading else 0
            end = self.line_starts[following.first_line] if following else len(self._markdown)
            source = text = anchor = ""
            if heading:
                source, text, anchor = self._read(heading)
                if _level(heading) == 1 and text.casefold() in self._titles:
                    text = anchor = ""
                path = [step for step in path if step[0] < _level(heading)]
                is_tab = anchor == TAB
                if is_tab or not anchor:
                    anchor = path[-1][2] if path else ""
                path.append((_level(heading), text, anchor, is_tab))
            carried_on = heading and following and _level(following) > _level(heading)
            alone = bool(source) and len(parts) == 2
            if self._markdown[start:end].strip() or (text and not carried_on) or alone:
                named = [(name, is_tab) for _, name, _, is_tab in path if name]
                headings = tuple(name for name, _ in named)
                tabs = tuple(depth for depth, (_, is_tab) in enumerate(named) if is_tab)
                yield Section(headings, anchor, source, start, end, blocks, tabs)

    def _parts(self) -> list[tuple[Block | None, list[Block]]]:
        parts: list[tuple[Block | None, list[Block]]] = [(None, [])]
        for block in blocks_of(self._markdown):
            if _is_heading(block):
                parts.append((block, []))
            else:
                parts[-1][1].append(block)
        return parts

    def _read(self, heading: Block) -> tuple[str, str, str]:
        """A heading's Markdown, its words and its anchor."""
        source = heading.children[0].token.content
        if explicit := _EXPLICIT_ID.search(source):
            source = source[: explicit.start()].rstrip()
            self._anchor_uses.setdefault(explicit[1], 0)
            return source, inline_text(source), explicit[1]
        text = inline_text(source)
        anchor = slug = github_slug(text)
        while anchor and anchor in self._anchor_uses:
            self._anchor_uses[slug] += 1
            anchor = f"{slug}-{self._anchor_uses[slug]}"
        self._anchor_uses[anchor] = 0
        return source, text, anchor


def without_anchor(heading: str) -> str:
    return _EXPLICIT_ID.sub("", heading)


def github_slug(heading: str) -> str:
    return _NOT_IN_SLUG.sub("", heading.lower()).replace(" ", "-")


def blocks_of(markdown: str) -> list[Block]:
    return _tree(_BLOCKS.parse(markdown))


def line_starts(markdown: str) -> list[int]:
    """The last is the end of the text."""
    return [0, *(match.end() for match in _LINE_END.finditer(markdown)), len(markdown)]


def _is_heading(block: Block) -> bool:
    is_marked = block.token.type == "heading_open"
    return is_marked and len(block.children[0].token.content) <= _LONGEST_HEADING


def _level(heading: Block) -> int:
    return int(heading.token.tag[1])


def _tree(tokens: Sequence[Token]) -> list[Block]:
    top: list[Block] = []
    open_lists = [top]
    for token in tokens:
        if token.nesting < 0:
            open_lists.pop()
            continue
        first_line, end_line = token.map or (0, 0)
        block = Block(token, first_line, end_line)
        open_lists[-1].append(block)
        if token.nesting > 0:
            open_lists.append(block.children)
    return top
