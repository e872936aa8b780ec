"""Blocks, written back as Markdown: the parts of a long post are stored in that form."""

import re
from collections.abc import Sequence

from adapters.markdown.blocks import Block, Code
from adapters.markdown.dialects import Dialect, link_target, write_lines


def write_markdown(blocks: Sequence[Block]) -> str:
    written = []
    # A part may start deep in a list, so only the items that are open in it can indent.
    open_items: list[int] = []
    for block in blocks:
        if isinstance(block, Code):
            open_items = []
            written.append(_fence(block))
            continue
        marker = f"{block.marker} " if block.marker else ""
        open_items = open_items[: block.depth - bool(marker)]
        margin = " " * sum(open_items) + ("> " if block.quoted else "")
        lines = write_lines(block.spans, _COMMONMARK)
        written.append(margin + marker + f"\\\n{margin}{' ' * len(marker)}".join(lines))
        if marker and not block.quoted:
            open_items.append(len(marker))
    return "\n\n".join(written)


def _text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>&~|#!]", r"\\\g<0>", text)


def _line(line: str) -> str:
    return re.sub(r"^(\d+(?=[.)])|(?=[-+=]))", r"\1\\", line)


def _backticks(code: str, at_least: int) -> str:
    return "`" * max([at_least, *(len(run) + 1 for run in re.findall("`+", code))])


def _code(code: str) -> str:
    ticks = _backticks(code, 1)
    return f"{ticks} {code} {ticks}" if "`" in code else f"`{code}`"


def _link(label: str, url: str) -> str:
    target = link_target(url).replace("&", "&amp;")
    return f"[{_text(label)}]({target})"


def _fence(code: Code) -> str:
    ticks = _backticks(code.text, 3)
    return f"{ticks}{code.language}\n{code.text}\n{ticks}"


_COMMONMARK = Dialect("**", "*", "~~", _text, _code, _link, _fence, _line)
