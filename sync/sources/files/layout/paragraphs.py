"""Lines and tables in reading order as HTML, joined across columns and pages."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import pairwise

from sync.sources.files.layout.boxes import (
    HEADING_SCALE,
    LEADER,
    MARKER,
    Table,
    Text,
    is_full,
    runs_on,
)
from sync.sources.files.layout.hyphens import Joiner
from sync.sources.files.layout.unruled import continue_table

_LONGEST_HEADING = 120
_SHORTEST_FULL_LINE = 12
_DEEPEST_LIST = 6

Column = tuple[int, list[Text | Table]]
"""With the number of its page."""


@dataclass
class _Paragraph:
    page: int
    indent: float
    lines: list[Text]
    wraps: list[bool]
    """For each line but the last, whether it ended only for lack of room."""


def html_of(columns: Sequence[Column], em: float, joiner: Joiner) -> str:
    blocks = _blocks(columns, em)
    paragraphs = (block for block in blocks if isinstance(block, _Paragraph))
    sizes = Counter(round(each.lines[0].size) for each in paragraphs if _is_heading(each, em))
    # A size that only a cover uses takes no level.
    levels = [size for size in sizes if sizes[size] > 1 or size == max(sizes)]
    html: list[str] = []
    lists: list[tuple[float, str]] = []
    for block in blocks:
        if isinstance(block, Table):
            html += [*_closed(lists, -math.inf), _table(block, joiner)]
            continue
        first = block.lines[0]
        if _is_heading(block, em):
            level = min(6, 1 + sum(size > round(first.size) for size in levels))
            anchor = f"page={block.page}" if block.page > 1 else ""
            words = _words(block.lines, joiner)
            html += [*_closed(lists, -math.inf), f'<h{level} id="{anchor}">{words}</h{level}>']
            continue
        words = _words(block.lines, joiner, block.wraps)
        marker = None if first.is_code else MARKER.match(words)
        if marker and (rest := words[marker.end() :]):
            tag = "ol" if marker[1] else "ul"
            html += _closed(lists, block.indent + em / 2)
            is_sibling = bool(lists) and (
                lists[-1][0] > block.indent - em or len(lists) > _DEEPEST_LIST
            )
            if is_sibling and lists[-1][1] != tag:
                html.append(f"</li></{lists.pop()[1]}>")
                is_sibling = False
            if not is_sibling:
                lists.append((block.indent, tag))
            html += ["</li>" if is_sibling else f"<{tag}>", f'<li value="{marker[1]}">']
            html.append(words if marker[2] else rest)
        else:
            html += _closed(lists, block.indent - em / 2)
            html.append(_code(block.lines) if _is_code(block) else f"<p>{words}</p>")
    return "".join(html)


def _closed(lists: list[tuple[float, str]], indent: float) -> Iterator[str]:
    while lists and lists[-1][0] > indent:
        yield f"</li></{lists.pop()[1]}>"


def _blocks(columns: Sequence[Column], em: float) -> list[_Paragraph | Table]:
    blocks: list[_Paragraph | Table] = []
    leading = _leading(columns)
    was_left = was_right = shift = 0.0
    for page, boxes in columns:
        left, right = min(box.left for box in boxes), max(box.right for box in boxes)
        # A list keeps its indent in the next column.
        shift = shift + left - was_left if left > was_right > 0 else 0
        for box in boxes:
            last, is_first = blocks[-1] if blocks else None, box is boxes[0]
            if isinstance(last, Table) and is_first and continue_table(last, box):
                continue
            if isinstance(box, Table):
                blocks.append(box)
                continue
            if isinstance(last, _Paragraph):
                above = last.lines[-1]
                wraps = _wraps(above, box, was_right if is_first else right)
                is_close = box.bottom - above.bottom <= leading * box.size
                goes_on = wraps and above.text[-1] not in ".!?:" and above.size < em * HEADING_SCALE
                if (goes_on if is_first else is_close) and _belongs(box, last, wraps, em):
                    last.lines.append(box)
                    last.wraps.append(wraps)
                    continue
            blocks.append(_Paragraph(page, box.left - shift, [box], []))
        was_left, was_right = left, right
    return blocks


def _leading(columns: Sequence[Column]) -> float:
    """The most ems between two lines of one paragraph."""
    usual = Counter(
        round((below.bottom - above.bottom) / below.size, 1)
        for _, boxes in columns
        for above, below in pairwise(boxes)
        if isinstance(above, Text) and isinstance(below, Text) and runs_on(above, below)
    )
    return min(2.6, max(1.5, 1.12 * max(usual, key=usual.__getitem__, default=0)))


def _wraps(line: Text, following: Text, right: float) -> bool:
    if LEADER.search(line.text):
        return False
    if line.text[-1] in "-‐\xad" and line.text[-2:-1].isalpha() and runs_on(line, following):
        return True
    if not is_full(line, following, right - line.size):
        return runs_on(line, following) and line.right - line.left > line.size * _SHORTEST_FULL_LINE
    return runs_on(line, following) or line.right - line.left > line.size * _SHORTEST_FULL_LINE


def _belongs(line: Text, paragraph: _Paragraph, wraps: bool, em: float) -> bool:
    first, above = paragraph.lines[0], paragraph.lines[-1]
    if max(above.size, line.size) >= em * HEADING_SCALE and abs(above.size - line.size) > 0.5:
        return False
    if first.is_code and above.is_code:
        return line.is_code
    is_item = bool(MARKER.match(first.text))
    if marker := MARKER.match(line.text):
        # A sentence may end in a number at the start of a line.
        return (
            bool(marker[1])
            and wraps
            and not is_item
            and above.text[-1].islower()
            and marker[1] != "1"
        )
    if not is_item and line.left > above.left + em * 0.7 and above.text[-1] in ".!?":
        return line.top < above.top and wraps
    return wraps or not (line.is_code or (is_item and line.left < first.left + em / 2))


def _is_heading(block: _Paragraph, em: float) -> bool:
    if block.lines[0].size < em * HEADING_SCALE:
        return False
    words, marker = " ".join(line.text for line in block.lines), MARKER.match(block.lines[0].text)
    return len(words) <= _LONGEST_HEADING and not (marker and marker.lastindex is None)


def _is_code(paragraph: _Paragraph) -> bool:
    return all(line.is_code for line in paragraph.lines)


def _code(lines: Sequence[Text]) -> str:
    left = min(line.left for line in lines)
    rows = (" " * min(80, round((li.left - left) / (li.size * 0.6))) + li.text for li in lines)
    return "<pre>{}</pre>".format(escape("\n".join(rows)))


def _words(lines: Sequence[Text], joiner: Joiner, wraps: Sequence[bool] = ()) -> str:
    pieces = [
        joiner.join(line.text, following.text) if not wraps or wraps[n] else f"{line.text}\n"
        for n, (line, following) in enumerate(pairwise(lines))
    ]
    words = "".join([*pieces, *(line.text for line in lines[-1:])]).replace("\xad", "")
    return escape(LEADER.sub(" … ", words)).replace("\n", "<br>")


def _table(table: Table, joiner: Joiner) -> str:
    rows = [[_words(cell, joiner) for cell in row] for row in table.rows]
    if len(table.columns) == 2:
        # Fields with their values, and steps with their numbers, have no row of headings.
        if all(name.endswith(":") for name, _ in rows):
            return "<p>{}</p>".format("<br>".join(map(" ".join, rows)))
        if all(
            number.isdecimal() and len(number) < 3 and step[:1].isalpha() for number, step in rows
        ):
            return "<ol>{}</ol>".format("".join(f'<li value="{n}">{step}</li>' for n, step in rows))
    cells = ("".join(f"<td>{cell}</td>" for cell in row) for row in rows)
    return "<table>{}</table>".format("".join(f"<tr>{row}</tr>" for row in cells))
