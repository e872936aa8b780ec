"""Gathers what stands between a template's opening and closing tags."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

from sync.cleaning.templates.scanning import Piece

_STATEMENTS = ("if", "unless", "for", "capture")
_BRANCHES = ("else", "elsif", "elif")
_INCLUDES = ("Snippet", "Include")
_DEEPEST = 15


@dataclass
class Node:
    piece: Piece
    branches: list[tuple[Piece, list["Node"]]] = field(default_factory=list)

    @property
    def body(self) -> list["Node"]:
        return self.branches[0][1] if self.branches else []


def nested(pieces: Sequence[Piece], components: Collection[str]) -> list[Node]:
    top: list[Node] = []
    opened: list[Node] = []
    for piece in _whole_tags(_with_raw(pieces), {*components, *_INCLUDES}):
        tag, node = piece.tag, Node(piece)
        siblings = opened[-1].branches[-1][1] if opened else top
        innermost = opened[-1].piece.tag if opened else None
        if tag is None or piece.kind != "tag" or piece.in_code:
            siblings.append(node)
        elif tag.closes and innermost and innermost.name == tag.name:
            opened.pop()
        elif tag.name in _BRANCHES and innermost:
            opened[-1].branches.append((piece, []))
        else:
            siblings.append(node)
            is_statement = tag.name in _STATEMENTS and tag.source.startswith("{%")
            has_body = (is_statement or tag.name in components) and not (tag.closes or tag.is_empty)
            if has_body and len(opened) < _DEEPEST:
                node.branches.append((piece, []))
                opened.append(node)
    return top


def _with_raw(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """Between `raw` and `endraw`, a template tag is shown as it is written."""
    is_raw = False
    for piece in pieces:
        if piece.tag and piece.tag.name == "raw" and piece.source.startswith("{%"):
            is_raw = not piece.tag.closes
        elif is_raw and piece.kind not in ("text", "comment"):
            yield replace(piece, kind="raw")
        else:
            yield piece


def _whole_tags(pieces: Iterator[Piece], names: Collection[str]) -> Iterator[Piece]:
    """The tags of these components are replaced, so their attributes go with them."""
    skip = 0
    for piece in pieces:
        if skip:
            rest, skip = piece.source[skip:], max(0, skip - len(piece.source))
            yield Piece("text", rest, {})
        elif piece.kind == "tag" and piece.tag and piece.tag.name in names and not piece.in_code:
            skip = len(piece.tag.source) - len(piece.source)
            yield replace(piece, source=piece.tag.source)
        else:
            yield piece
