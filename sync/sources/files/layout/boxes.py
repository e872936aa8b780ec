"""Text with its place on a page, in points from the top left. An em is a font's size."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

HEADING_SCALE = 1.15
GUTTER_EMS = 0.8
MARKER = re.compile(
    r"(?:[-–*•◦▪▫●○■‣\uf0b7\uf0a7\uf0d8]|(\d{1,3})[.)]|(\(?[a-z]\)|[a-z]\.))(?: |$)"
)

LEADER = re.compile(r"(?: ?\.){5,}+ ?")
_SECTION_NUMBER = re.compile(r"(?:\d{1,2}\.){2,5}")

Range = tuple[float, float]


@dataclass(slots=True)
class Box:
    left: float
    right: float
    top: float
    bottom: float
    size: float


@dataclass(slots=True)
class Text(Box):
    """A word, a run of words or a line."""

    text: str
    is_code: bool = False
    is_spaced: bool = False
    """A typed space follows, which justified text may stretch."""
    parts: Sequence["Text"] = ()


@dataclass(slots=True)
class Table(Box):
    columns: list[Range]
    rows: list[list[list[Text]]]
    """Each cell is its lines."""


@dataclass
class Page:
    height: float
    boxes: list[Box] = field(default_factory=list)
    turned: list[str] = field(default_factory=list)
    """Lines at an angle to the rest, such as a watermark."""


B = TypeVar("B", bound=Box)


def joined(parts: Sequence[Text]) -> Text:
    main = max(parts, key=lambda part: len(part.text))
    return Text(
        min(part.left for part in parts),
        max(part.right for part in parts),
        main.top,
        main.bottom,
        main.size,
        " ".join(part.text for part in parts),
        all(part.is_code for part in parts),
        parts=parts,
    )


def runs_of(words: Sequence[Text]) -> list[Text]:
    """Words with no more than a space between them, or a list's marker and its words."""
    # Where spaces are typed, even a narrow gap without one parts two cells.
    untyped = 0.25 if sum(word.is_spaced for word in words) > len(words) / 2 else 0.9
    runs: list[list[Text]] = []
    for word in words:
        if runs and _follows(word, runs[-1], untyped):
            runs[-1].append(word)
        else:
            runs.append([word])
    return [joined(run) for run in runs]


def _follows(word: Text, run: Sequence[Text], untyped: float) -> bool:
    last = run[-1]
    size = max(word.size, last.size)
    ems = (1.5 if len(run) > 1 else 0.9) if last.is_spaced else untyped
    if len(run) == 1 and (MARKER.fullmatch(last.text) or _SECTION_NUMBER.fullmatch(last.text)):
        # A dash is also what an empty cell holds.
        ems = 1.8 if last.text in "-–" else 3
    gap = max(word.left - last.right, last.left - word.right)
    return abs(word.bottom - last.bottom) < size / 2 and gap < ems * size


def bands_of(boxes: Iterable[B]) -> list[list[B]]:
    """From the top, the groups that no horizontal cut can part."""
    bands: list[list[B]] = []
    bottom = 0.0
    for box in sorted(boxes, key=lambda box: box.top):
        if not bands or box.top >= bottom:
            bands.append([])
            bottom = box.bottom
        bands[-1].append(box)
        bottom = max(bottom, box.bottom)
    return bands


def lines_of(runs: Iterable[Text]) -> list[Text]:
    lines: list[list[Text]] = []
    for run in sorted(runs, key=lambda run: run.bottom):
        if not lines or run.bottom - lines[-1][0].bottom > run.size / 2:
            lines.append([])
        lines[-1].append(run)
    return [joined(sorted(line, key=lambda run: run.left)) for line in lines]


def gap_between(above: Sequence[Box], below: Sequence[Box]) -> float:
    return min(box.top for box in below) - max(box.bottom for box in above)


def covered(boxes: Iterable[Box], gutter: float, ranges: Iterable[Range] = ()) -> list[Range]:
    """From the left, the stretches that boxes and earlier ranges take up between gutters."""
    merged: list[Range] = []
    for left, right in sorted([*ranges, *((box.left, box.right) for box in boxes)]):
        if merged and left - merged[-1][1] < gutter:
            merged[-1] = merged[-1][0], max(right, merged[-1][1])
        else:
            merged.append((left, right))
    return merged


def overlapped(left: float, right: float, ranges: Sequence[Range]) -> list[int]:
    return [n for n, (start, end) in enumerate(ranges) if start <= right and left <= end]


def is_full(line: Text, following: Text, right: float) -> bool:
    """Whether the next line's first word had no room on this one."""
    word = following
    while word.parts:
        word = word.parts[0]
    return line.right + line.size + word.right - word.left > right


def runs_on(line: Text, following: Text) -> bool:
    """Whether they read as one sentence. Some scripts have no capitals to tell by."""
    first = following.text[0]
    return line.text[-1] not in ".!?:。！？" and first.isalpha() and not first.isupper()
