"""Tables whose cells are drawn."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise, product
from typing import Any

from pdfplumber import table as finder

from sync.sources.files.layout.boxes import Box, Table, Text, lines_of, runs_of, runs_on

_SNAP = 3
_MOST_LINES = 12
# Past this, it is a chart or a map.
_MOST_CROSSINGS = 5000

Edge = dict[str, Any]
Cell = tuple[float, float, float, float]


def ruled_tables(rules: Sequence[Box], words: list[Text]) -> tuple[list[Table], list[Text]]:
    """The tables, and the words outside them."""
    tables = []
    for cells in _grids(rules):
        table, outside = _filled(cells, words)
        if _is_table(table):
            tables.append(table)
            words = outside
    return tables, words


def _grids(rules: Sequence[Box]) -> list[list[Cell]]:
    edges = [
        _level(rule.left, rule.right, rule.top)
        if rule.right - rule.left > rule.bottom - rule.top
        else _upright(rule.left, rule.top, rule.bottom)
        for rule in rules
    ]
    edges = finder.merge_edges(edges, _SNAP, _SNAP, _SNAP, _SNAP)
    levels = [edge for edge in edges if edge["width"] > 2 * _SNAP]
    uprights = [edge for edge in edges if edge["height"] > 2 * _SNAP]
    if len(levels) * len(uprights) > _MOST_CROSSINGS:
        return []
    # Many tables leave their outer sides open.
    sides = []
    for edge in uprights:
        crossing = [
            level
            for level in levels
            if level["x0"] + _SNAP < edge["x0"] < level["x1"] - _SNAP
            and edge["top"] - _SNAP <= level["top"] <= edge["bottom"] + _SNAP
        ]
        if len(crossing) > 1:
            left, right = max(c["x0"] for c in crossing), min(c["x1"] for c in crossing)
            sides += [_upright(x, edge["top"], edge["bottom"]) for x in (left, right)]
            sides += [_level(left, right, y) for y in (edge["top"], edge["bottom"])]
    edges = finder.merge_edges([*levels, *uprights, *sides], _SNAP, _SNAP, _SNAP, _SNAP)
    crossings = finder.edges_to_intersections(edges, _SNAP, _SNAP)
    return finder.cells_to_tables(finder.intersections_to_cells(crossings))


def _level(left: float, right: float, y: float) -> Edge:
    place = {"x0": left, "x1": right, "top": y, "bottom": y}
    return {**place, "orientation": "h", "width": right - left, "height": 0}


def _upright(x: float, top: float, bottom: float) -> Edge:
    place = {"x0": x, "x1": x, "top": top, "bottom": bottom}
    return {**place, "orientation": "v", "width": 0, "height": bottom - top}


def _filled(cells: Sequence[Cell], words: Sequence[Text]) -> tuple[Table, list[Text]]:
    """A merged cell is repeated in each row and column that it covers."""
    xs = sorted({x for cell in cells for x in cell[::2]})
    ys = sorted({y for cell in cells for y in cell[1::2]})
    held: dict[Cell, list[Text]] = {cell: [] for cell in cells}
    at = _places(cells, xs, ys)
    outside: list[Text] = []
    for word in words:
        row = bisect_right(ys, (word.top + word.bottom) / 2) - 1
        cell = at.get((row, bisect_right(xs, (word.left + word.right) / 2) - 1))
        (held[cell] if cell else outside).append(word)
    lines = {
        part: lines_of(runs)
        for cell, inside in held.items()
        if inside
        for part, runs in _parted(cell, runs_of(inside), xs).items()
    }
    # Double borders and spacing make rows and columns in which no text begins.
    rows = sorted({bisect_left(ys, cell[1]) for cell in lines})
    columns = sorted({bisect_left(xs, cell[0]) for cell in lines})
    texts = {place: lines[cell] for place, cell in _places(lines, xs, ys).items()}
    grid = [[texts.get((row, column), []) for column in columns] for row in rows]
    grid = [each for row in grid for each in _rows_in(row)]
    ranges = [(left + _SNAP, right - _SNAP) for left, right in pairwise(xs)]
    size = min((line.size for cell in lines.values() for line in cell), default=0)
    return Table(xs[0], xs[-1], ys[0], ys[-1], size, [ranges[n] for n in columns], grid), outside


def _places(cells: Iterable[Cell], xs: list[float], ys: list[float]) -> dict[tuple[int, int], Cell]:
    return {
        place: cell
        for cell in cells
        for place in product(
            range(bisect_left(ys, cell[1]), bisect_left(ys, cell[3])),
            range(bisect_left(xs, cell[0]), bisect_left(xs, cell[2])),
        )
    }


def _parted(cell: Cell, runs: list[Text], xs: list[float]) -> dict[Cell, list[Text]]:
    """A row may keep to the columns without lines between them, as headings often do."""
    parts: dict[Cell, list[Text]] = {}
    for run in runs:
        at = bisect_right(xs, run.left + 1)
        if not 0 < at < len(xs) or run.right > xs[at] + 1:
            return {cell: runs}
        parts.setdefault((xs[at - 1], cell[1], xs[at], cell[3]), []).append(run)
    return parts if len(parts) > 1 else {cell: runs}


def _rows_in(row: list[list[Text]]) -> list[list[list[Text]]]:
    """Figures beside a list of names are rows, though no lines part them."""
    figures = (sum(not any(map(str.isalpha, line.text)) for line in cell) for cell in row[1:])
    if not _holds_rows(row) or max(figures, default=0) < 2:
        return [row]
    starts = [line.top - line.size / 3 for line in row[0][1:]]
    return [
        [[line for line in cell if bisect_right(starts, line.top) == n] for cell in row]
        for n in range(len(row[0]))
    ]


def _is_table(table: Table) -> bool:
    """Not a frame around text, nor columns whose rows have no lines between them."""
    if len(table.columns) < 2 or any(r[0] is r[1] and len(r[0]) > _MOST_LINES for r in table.rows):
        return False
    return len(table.rows) > 3 or not any(map(_holds_rows, table.rows))


def _holds_rows(row: Sequence[Sequence[Text]]) -> bool:
    starts = [below for above, below in pairwise(row[0]) if not runs_on(above, below)]
    return len(starts) > 1 or len(row[0]) > _MOST_LINES
