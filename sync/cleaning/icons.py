"""Ticks and crosses that are drawn, and so would leave a table's cells empty."""

import re

from lxml.html import HtmlElement

from sync.cleaning.elements import words_of

_MEANINGS = {
    "✗": r"x|xmark|xcircle|times|cross|crossmark|close|cancel|clear|ban|no|not|unavailable|excluded"
    r"|unsupported|unchecked|minus|dash|remove",
    "✓": r"check2?|checkmark|checkcircle|checked|tick|done|yes|ok|included|available|supported",
}
# What stands around the meaning in an icon's name. Any other word makes it another icon.
_AROUND = re.compile(
    r"fa[srl]?|fontawesome|bi|mdi|material|octicons?|lucide|tabler|ti|ph|ri|la|bx|feather|ion|md|pi"
    r"|glyphicon|dashicons|heroicons?|icons?|ico|svg|img|is|feature|plan|status|table|circle|square"
    r"|mark|solid|regular|fill|filled|outline|outlined|line|bold|thick|lg|sm|small|alt|[os]|\d++"
    r"|green|red|gr[ae]y|white|heavy|png|gif|webp|all"
)
_ICONS = ".//svg | .//img | .//*[self::i or self::span or self::td or self::div][@class or @role]"
_NAMES = (
    "@class | @data-icon | @data-lucide | @data-testid | @icon | @src"
    " | *[name()='use']/@*[contains(name(), 'href')]"
)
_FOR_SCREEN_READERS = re.compile(r"sr-only|visually-?hidden|screen-?reader")
_CONTROLS = ("button", "a", "summary", "label", "pre", "nav")
_CELLS = "ancestor-or-self::*[self::td or self::th or self::li or @role='cell']"
_LONGEST_LABEL = 40


def mark_for(name: str) -> str:
    """What an icon of this name stands for, or nothing for one that only decorates."""
    parts = re.findall(r"[A-Z]?[a-z]++\d?|[A-Z]++|\d++", name[-200:].rpartition("/")[2])
    words = [word for word in map(str.lower, parts) if not _AROUND.fullmatch(word)]
    marks = [
        next((mark for mark, names in _MEANINGS.items() if re.fullmatch(names, word)), "")
        for word in words
    ]
    return min(marks, key="✗✓".index) if marks and all(marks) else ""


def read_icons(root: HtmlElement) -> None:
    for element in root.xpath(_ICONS):
        if element.tag == "svg" or not len(element):
            _read(element)


def _read(icon: HtmlElement) -> None:
    classes, text = icon.get("class", ""), (icon.text or "").strip()
    if text and _FOR_SCREEN_READERS.search(classes):
        if icon.xpath(_CELLS) and next(icon.iterancestors(*_CONTROLS), None) is None:
            _replace(icon, f" {text} ")
        return
    # A font may draw the word itself as the icon.
    is_drawn = re.search("material-(?:icons|symbols)", classes) or re.fullmatch(r":[\w-]++:", text)
    if text and not is_drawn:
        return
    names = [text, *(name for each in icon.xpath(_NAMES) for name in each[:500].split())]
    mark = next(filter(None, map(mark_for, names)), "")
    said = icon.get("aria-label") or icon.get("alt") or icon.get("title") or ""
    said = said or " ".join(words_of(title) for title in icon.findall("title"))
    cells = icon.xpath(_CELLS) if said or mark else []
    if (said or mark) and next(icon.iterancestors(*_CONTROLS), None) is not None:
        said = mark = ""
    is_meant = mark or mark_for(said) or (cells and icon.tag != "img" and cells[-1].tag != "li")
    if said and is_meant and len(said) <= _LONGEST_LABEL:
        _replace(icon, f" {said} ")
    elif mark and (cells or icon.tag in ("i", "svg") or "icon" in classes or is_drawn):
        _replace(icon, f" {mark} ")
    elif icon.tag == "i" or is_drawn:
        _replace(icon, "")


def _replace(icon: HtmlElement, words: str) -> None:
    """What hides it from every reader stays."""
    kept = {name: value for name, value in icon.items() if name in ("hidden", "style", "colspan")}
    hiding = (name for name in icon.get("class", "").split() if name in ("hidden", "d-none"))
    icon.clear(keep_tail=True)
    icon.attrib.update(kept | {"class": " ".join(hiding)})
    icon.tag, icon.text = "td" if icon.tag == "td" else "span", words
    before = icon.getprevious()
    owner, side = (icon.getparent(), "text") if before is None else (before, "tail")
    lead = getattr(owner, side) or ""
    # "Click the gear (⚙)" would keep its brackets.
    if not words and lead.endswith("(") and icon.tail and icon.tail.startswith(")"):
        setattr(owner, side, lead[:-1].rstrip())
        icon.tail = icon.tail[1:]
