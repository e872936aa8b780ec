"""Ticks and crosses that are drawn, and so would leave a table's cells empty."""

import re

_MARKS = {
    "✗": re.compile(r"\b(?:x|xmark|times|cross|close|cancel|ban)\b"),
    "✓": re.compile(r"\b(?:check|checkmark|tick|done)\b"),
}


def mark_for(names: str) -> str:
    """What an icon of this name stands for, or nothing for one that only decorates."""
    words = re.sub(r"[-_]", " ", names.lower())
    return next((mark for mark, pattern in _MARKS.items() if pattern.search(words)), "")
