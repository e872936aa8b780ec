"""The geometry of the overview's chart. Across is in percent, so that text never scales."""

import math
from collections import Counter
from dataclasses import dataclass
from datetime import date

from bot.insights.figures import Figures, Result

TOP, BOTTOM = 10, 230
MOST_BARS = 45
MOST_LABELS = 5
GRID_LINES = 4


@dataclass(frozen=True)
class Segment:
    result: Result
    y: float
    height: float


@dataclass(frozen=True)
class Bar:
    label: str
    first_day: date
    last_day: date
    labelled: bool
    x: float
    width: float
    counts: Counter[Result]
    segments: list[Segment]


@dataclass(frozen=True)
class Chart:
    unit: str
    bars: list[Bar]
    grid: list[tuple[int, float]]
    """Each line's value and height."""


def chart_of(figures: Figures) -> Chart:
    days_per_bar = 1 if len(figures.by_day) <= MOST_BARS else 7
    groups = _grouped(figures, days_per_bar)
    step = _round_step(max(counts.total() for _, counts in groups) / GRID_LINES)
    scale = (BOTTOM - TOP) / (step * GRID_LINES)
    slot, every = 100 / len(groups), math.ceil(len(groups) / MOST_LABELS)
    bars = [
        Bar(
            label=f"{days[0].day} {days[0]:%b}",
            first_day=days[0],
            last_day=days[-1],
            labelled=(len(groups) - 1 - place) % every == 0,
            x=round(slot * (place + 0.15), 3),
            width=round(slot * 0.7, 3),
            counts=counts,
            segments=_stacked(counts, scale),
        )
        for place, (days, counts) in enumerate(groups)
    ]
    grid = [(line * step, round(BOTTOM - line * step * scale)) for line in range(GRID_LINES + 1)]
    return Chart("day" if days_per_bar == 1 else "week", bars, list(grid))


def _grouped(figures: Figures, size: int) -> list[tuple[list[date], Counter[Result]]]:
    """Counted back from today, so that only the oldest group can be short."""
    days = list(figures.by_day)
    spans = [days[max(0, end - size) : end] for end in range(len(days), 0, -size)]
    return [
        (span, sum((figures.by_day[day] for day in span), Counter())) for span in reversed(spans)
    ]


def _stacked(counts: Counter[Result], scale: float) -> list[Segment]:
    segments, y = [], float(BOTTOM)
    for result in Result:
        if height := counts[result] * scale:
            y -= height
            segments.append(Segment(result, round(y, 2), round(height, 2)))
    return segments


def _round_step(least: float) -> int:
    power: int = 10 ** max(0, math.floor(math.log10(max(least, 1))))
    return next(power * factor for factor in (1, 2, 3, 5, 10) if power * factor >= least)
