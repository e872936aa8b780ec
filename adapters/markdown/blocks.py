"""Markdown, read into the little that chat can show: styled lines and code."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from bot.chat import Post

BULLET = "-"
_DEEPEST = 5
# This preset has tables and strike-through, and leaves raw HTML as text.
_PARSER = MarkdownIt("js-default")
_LINKABLE = re.compile(r"(https?://|mailto:)\S", re.IGNORECASE)
_BARE_URL = re.compile(
    r"(https?://(?:[^\s<>()\"`\u3000-\u303f\uff00-\uffef]|\([^\s<>()]*\))+(?<![.,:;!?'\]*]))"
)
_LANGUAGE = re.compile(r"[\w+#-]{0,20}", re.ASCII)


@dataclass(frozen=True)
class StyledText:
    text: str
    bold: bool = False
    italic: bool = False
    struck: bool = False
    code: bool = False
    url: str | None = None


@dataclass(frozen=True)
class Prose:
    spans: tuple[StyledText, ...]
    depth: int = 0
    """How many lists it is in."""
    marker: str = ""
    """`BULLET` or a number and its dot, if it starts a list item."""
    quoted: bool = False

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)


@dataclass(frozen=True)
class Code:
    text: str
    language: str = ""


Block = Prose | Code
_PLAIN = StyledText("")


def read_markdown(markdown: str) -> list[Block]:
    return list(_blocks(SyntaxTreeNode(_PARSER.parse(markdown)), Prose(())))


def read_footer(post: Post) -> list[Prose]:
    """A line for each reference, and one for the footnote."""
    lines = []
    for reference in post.references:
        title = _one_line(reference.title) or reference.url or ""
        spans = [
            StyledText(f"[{reference.number}] "),
            StyledText(title, url=_linkable(reference.url)),
        ]
        if reference.note:
            spans += read_plain(f"· {reference.note}", lead=" ")
        lines.append(Prose(tuple(spans)))
    if post.footnote.strip():
        lines.append(Prose(tuple(read_plain(post.footnote))))
    return lines


def read_plain(text: str, lead: str = "") -> list[StyledText]:
    """Text that is not Markdown, on one line."""
    return list(_with_bare_links(StyledText(lead + _one_line(text))))


def _blocks(parent: SyntaxTreeNode, context: Prose) -> Iterator[Block]:
    for node in parent.children:
        match node.type:
            case "paragraph" | "heading":
                spans = _joined(_spans(node, StyledText("", bold=node.type == "heading")))
                if any(span.text.strip() for span in spans):
                    yield replace(context, spans=spans)
            case "fence" | "code_block" if node.content.strip():
                language = (node.info.split() or [""])[0]
                known = language if _LANGUAGE.fullmatch(language) else ""
                yield Code(node.content.removesuffix("\n"), known)
            case "blockquote":
                yield from _blocks(node, replace(context, quoted=True))
            case "bullet_list" | "ordered_list":
                yield from _items(node, _deeper(context))
            case "table":
                yield from _rows(node, replace(_deeper(context), marker=BULLET))


def _deeper(context: Prose) -> Prose:
    return replace(context, depth=min(context.depth + 1, _DEEPEST))


def _items(items: SyntaxTreeNode, context: Prose) -> Iterator[Block]:
    number = -1
    for item in items.children:
        marker = BULLET
        if items.type == "ordered_list":
            # "1. 1. 1." counts up, and an excerpt that skips a step keeps its numbers.
            number = max(number + 1, int(item.info))
            marker = f"{number}."
        blocks = list(_blocks(item, context))
        first = blocks[0] if blocks else None
        if isinstance(first, Prose) and not first.marker:
            yield replace(first, marker=marker)
            yield from blocks[1:]
        else:
            yield replace(context, marker=marker)
            yield from blocks


def _rows(table: SyntaxTreeNode, context: Prose) -> Iterator[Prose]:
    """Chat has no tables. A row that names its columns reads well on a phone, and alone."""
    header, *rows = [row.children for section in table.children for row in section.children]
    names = [_text(_spans(cell, _PLAIN)) for cell in header]
    if not rows:
        rows, names = [header], [""] * len(header)
    for row in rows:
        spans: list[StyledText] = []
        for name, cell in zip(names, row, strict=True):
            value = list(_spans(cell, StyledText("", bold=not spans)))
            if _text(value):
                spans += [
                    StyledText((" · " if spans else "") + (f"{name}: " if name else "")),
                    *value,
                ]
        if spans:
            yield replace(context, spans=_joined(spans))


def _spans(parent: SyntaxTreeNode, style: StyledText) -> Iterator[StyledText]:
    for node in parent.children:
        match node.type:
            case "text" | "text_special":
                yield from _with_bare_links(replace(style, text=node.content.replace("\n", " ")))
            case "code_inline":
                yield replace(style, text=node.content, code=True)
            case "softbreak":
                yield replace(style, text=" ")
            case "hardbreak":
                yield StyledText("\n")
            case "strong":
                yield from _spans(node, replace(style, bold=True))
            case "em":
                yield from _spans(node, replace(style, italic=True))
            case "s":
                yield from _spans(node, replace(style, struck=True))
            case "link":
                yield from _link(node, str(node.attrs["href"]), style)
            case "image":
                if shown := list(_link(node, str(node.attrs["src"]), style)):
                    yield from [StyledText("🖼 "), *shown]
            case _:
                yield from _spans(node, style)


def _link(node: SyntaxTreeNode, target: str, style: StyledText) -> Iterator[StyledText]:
    label = [span for span in _spans(node, style) if span.text]
    if url := _linkable(target):
        bold = style.bold or (bool(label) and all(span.bold for span in label))
        yield replace(style, text=_one_line(_text(label)) or url, bold=bold, url=url)
    else:
        yield from label


def _linkable(url: str | None) -> str | None:
    """Other targets lead nowhere from a chat, and on Slack `<!channel|a link>` would ping."""
    return url if url and _LINKABLE.match(url) else None


def _with_bare_links(span: StyledText) -> Iterator[StyledText]:
    for position, piece in enumerate(_BARE_URL.split(span.text)):
        if piece:
            yield replace(span, text=piece, url=piece if position % 2 else None)


def _joined(spans: Iterable[StyledText]) -> tuple[StyledText, ...]:
    runs = groupby((span for span in spans if span.text), lambda span: replace(span, text=""))
    return tuple(replace(style, text="".join(span.text for span in run)) for style, run in runs)


def _text(spans: Iterable[StyledText]) -> str:
    return "".join(span.text for span in spans).strip()


def _one_line(text: str) -> str:
    return " ".join(text.split())
