"""Picks the lines of a log or a screenshot that say what went wrong."""

import re
from collections.abc import Callable, Sequence

from bot.markdown import gist

MOST_LINES, LONGEST_LINE = 3, 300
MOST_JUDGED = 40

# How programs mark an error, in any language's interface.
_MARKED = re.compile(
    r"(?i:\b(?:errors?|fatal|panic|critical|exception|failed|failure|denied|refused)\b)"
    r"|\b(?:\w+(?:Error|Exception)|ERR_\w+|E[A-Z]{5,}(?=[:\s]+\d))\b|\bHTTP\W{0,3}[45]\d\d\b"
)
_HARMLESS = re.compile(r"^\W*(?:at |File \"|raise |Traceback)|\b(?:0|no) (?:errors?|fail)", re.I)
_ROUTINE = re.compile(r"^.{0,60}\b(?:INFO|DEBUG|TRACE)\b")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_TIME = re.compile(
    r"\[?(?:\d{4}[-/]\d\d[-/]\d\d[ T])?\d\d:\d\d:\d\d[\d.,]*(?:Z|[+-][\d:]{4,5})?\]?"
)


def error_lines(text: str, sounds_wrong: Callable[[str], bool]) -> str:
    """The last few, each once. `sounds_wrong` judges a line that has no mark of an error."""
    lines = [gist(_TIME.sub("", line[: 4 * LONGEST_LINE]), LONGEST_LINE) for line in _tail(text)]
    lines = [
        line for line in lines if line and not (_HARMLESS.search(line) or _ROUTINE.match(line))
    ]
    found = [_with_its_sequel(lines, at) for at, line in enumerate(lines) if _MARKED.search(line)]
    if not found:
        sentences = [line for line in lines if len(line.split()) >= 3]
        found = [line for line in sentences[-MOST_JUDGED:] if sounds_wrong(line)]
    distinct = {re.sub(r"\d+", "", line): line for line in found}
    return "\n".join(list(distinct.values())[-MOST_LINES:])


def _tail(text: str) -> list[str]:
    return _COLOUR.sub("", text).splitlines()[-50_000:]


def _with_its_sequel(lines: Sequence[str], at: int) -> str:
    """A dialog has "Error" as its title, and the message below."""
    is_a_title = len(lines[at].split()) <= 3 and at + 1 < len(lines)
    return " ".join(lines[at : at + 2]) if is_a_title else lines[at]
