"""Plain text as Markdown that shows the same characters."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import regex

from retrieval.escaping import escape_inline, escape_line_start

_LINE_END = re.compile(r"\r\n?|[\n\f\v\x85\u2028\u2029]")
_UNDERLINE = re.compile(r"={3,}|-{3,}")
_ITEM = re.compile(r"([ \t]*)([-*+]|([1-9][0-9]{0,8})[.)])[ \t]+(\S.*)")
# Markdown runs lines together unless they end in two spaces, and typed lines are meant as typed.
_BEFORE_PLAIN_LINE = re.compile(r"\n(?! *(?:[-*+]|[0-9]+[.)]) )")
_CAPITALS = regex.compile(
    r" ?(?:\d+(?:\.\d+)*\.? )?(?=.*\p{Lu}{3})"
    r"\p{Lu}(?:[\p{Lu}\p{M}()/&'’,-]| (?! )|(?<= )\d+\b)*[?:]?"
)
_STATEMENT = re.compile(
    r"(?:SELECT|INSERT|UPDATE|DELETE|CREATE|ALTER|DROP|TRUNCATE|GRANT|REVOKE|MERGE|SHOW)\b.*"
    r"\b(?:FROM|INTO|SET|TABLES?|TABLESPACE|INDEX|VIEW|DATABASES?|SCHEMA|TRIGGER|ON|TO)\b"
    r"|(?:COMMIT|ROLLBACK|BEGIN|END|NULL|TRUE|FALSE)(?: WORK| TRANSACTION)?$|(?:ORDER|GROUP) BY\b"
)
_LOG_LINE = re.compile(r"(?:TRACE|DEBUG|INFO|WARN|ERROR|SEVERE|FATAL)(?: \S+){2}|BUILD \w+$")
_LONGEST_HEADING = 80
_MOST_HEADING_WORDS = 9
_DEEPEST_LIST = 6


@dataclass(frozen=True)
class Heading:
    level: int
    text: str


def clean_text(text: str) -> str:
    """Underlined lines and lone lines in capitals become headings, and lists stay lists."""
    lists = _Lists()
    blocks = []
    for block in text_blocks(text):
        if isinstance(block, Heading):
            lists = _Lists()
            words = escape_inline(block.text, whole_paragraph=True)
            blocks.append("#" * block.level + " " + re.sub(r"(?<=[ \t{])#", r"\\#", words))
        else:
            blocks.append(_BEFORE_PLAIN_LINE.sub("  \n", "\n".join(lists.render(block))))
    return "\n\n".join(blocks)


def text_blocks(text: str) -> Iterator[Heading | list[str]]:
    """Headings, and the runs of lines between blank ones."""
    groups = list(_line_groups(text))
    for position, lines in enumerate(groups):
        following = groups[position + 1] if position + 1 < len(groups) else []
        if len(lines) > 2 and lines[0] == lines[2] and _is_underlined(lines[1:]):
            lines = lines[1:]
        if _is_underlined(lines):
            yield Heading(1 if "=" in lines[1] else 2, lines[0].strip())
            lines = lines[2:]
        elif _opens_with_capitals(lines):
            if len(lines) > 1 or (following and not _opens_with_capitals(following)):
                yield Heading(2, lines[0].strip())
                lines = lines[1:]
            elif position == 0 and following:
                yield Heading(1, lines[0].strip())
                lines = []
        if lines:
            yield lines


def _line_groups(text: str) -> Iterator[list[str]]:
    lines: list[str] = []
    for line in [*_LINE_END.split(text.removeprefix("\ufeff")), ""]:
        if line := line.rstrip():
            lines.append(line)
        elif lines:
            yield lines
            lines = []


def _is_underlined(lines: Sequence[str]) -> bool:
    if len(lines) < 2 or not _UNDERLINE.fullmatch(lines[1].strip()):
        return False
    words = lines[0].strip()
    is_phrase = words[0].isalnum() and words[-1] not in ".,:;" and "  " not in words
    return is_phrase and len(words) <= _LONGEST_HEADING


def _opens_with_capitals(lines: Sequence[str]) -> bool:
    first = lines[0]
    if len(first) > _LONGEST_HEADING or not _CAPITALS.fullmatch(first):
        return False
    first = first.strip()
    below = lines[1] if len(lines) > 1 else " "
    shouts = below[0].isalpha() and below.isupper() and (" " in below or below.isalpha())
    runs_on = shouts or first[-1] in ",(-"
    is_long = len(first.split()) > _MOST_HEADING_WORDS
    return not (runs_on or is_long or _STATEMENT.match(first) or _LOG_LINE.match(first))


@dataclass
class _Level:
    typed_indent: int
    content_indent: int
    number: int | None


class _Lists:
    """Indents list items by their nesting, since four typed spaces would make them code."""

    def __init__(self) -> None:
        self._open: list[_Level] = []

    def render(self, lines: Sequence[str]) -> Iterator[str]:
        items = [_ITEM.fullmatch(line) for line in lines]
        contents = [item[4] if item else line for item, line in zip(items, lines, strict=True)]
        padded = escape_inline("\n{}\n".format("\n".join(contents)), whole_paragraph=True)
        for position, (item, content) in enumerate(
            zip(items, padded.split("\n")[1:], strict=False)
        ):
            if item and (marker := self._marker(item, follows_text=position > 0)):
                yield marker + escape_line_start(content, lists_too=True)
                continue
            if item:
                content = f"{item[1]}{item[2]} {content}"
            words = content.lstrip()
            if position == 0:
                self._open.clear()
            indent = content[: len(content) - len(words)] if position else ""
            stays_text = item and position and not self._open
            yield indent + escape_line_start(words, lists_too=not stays_text)

    def _marker(self, item: re.Match[str], follows_text: bool) -> str | None:
        """None where Markdown would show another number than the one typed, or no list."""
        indent = len(item[1].expandtabs(4))
        number = int(item[3]) if item[3] else None
        parents = [level for level in self._open if level.typed_indent + 1 < indent]
        parents = parents[:_DEEPEST_LIST]
        sibling = self._open[len(parents)] if len(parents) < len(self._open) else None
        if number is not None:
            if sibling and sibling.number is not None:
                if number != sibling.number + 1:
                    return None
            elif number != 1 and (follows_text or parents) and not sibling:
                return None
        marker = " " * (parents[-1].content_indent if parents else 0) + item[2] + " "
        self._open = [*parents, _Level(indent, len(marker), number)]
        return marker
