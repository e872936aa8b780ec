"""Ticks and crosses that are drawn, and so would leave a table's cells empty."""

import re

from lxml.html import HtmlElement

_MARKS = {
    "✗": re.compile(r"\b(?:x|xmark|times|cross|close|cancel|ban)\b"),
    "✓": re.compile(r"\b(?:check|checkmark|tick|done)\b"),
}


def mark_for(names: str) -> str:
    """What an icon of this name stands for, or nothing for one that only decorates."""
    words = re.sub(r"[-_]", " ", names.lower())
    return next((mark for mark, pattern in _MARKS.items() if pattern.search(words)), "")


def read_icons(root: HtmlElement) -> None:
    for icon in root.xpath(".//i[@class][not(*)]"):
        if not re.fullmatch(r"\s*+(?::[\w-]++:)?", icon.text or ""):
            continue
        icon.tag, icon.text = "span", mark_for(icon.get("class"))
        before = icon.getprevious()
        owner, side = (icon.getparent(), "text") if before is None else (before, "tail")
        lead = getattr(owner, side) or ""
        if not icon.text and lead.endswith("(") and (icon.tail or "").startswith(")"):
            setattr(owner, side, lead[:-1].rstrip())
            icon.tail = icon.tail[1:]
