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
    r"|sd|green|red|gr[ae]y|white|heavy|png|gif|webp|all"
)
_ICONS = ".//svg | .//img | .//*[self::i or self::span or self::td or self::div][@class or @role]"
_NAMES = (
    "@class | @data-icon | @data-lucide | @data-testid | @icon | @src"
    " | self::svg//*[name()='use' or name()='image']/@*[contains(name(), 'href')]"
)
_PICTURE = re.compile(r"url\(['\"]?([^()'\"?]++)")
# Material for MkDocs writes its icons without any name. These numbers occur in their outlines.
_OUTLINES = {
    "✓": (
        "21 7 9 19 5.5",
        "9 20.42 6.21",
        ".41 13.41 6 19",
        "5 5 1.41 1.41 10 14.17",
        "13.78 4.22",
    ),
    "✗": ("19 6.41 17.59 5", "20 6.91 17.09 4", "12 10.59 8.41 7", "3.72 3.72 .75"),
}
_CHECKBOXES = "//*[@type='checkbox' or @role='checkbox'][ancestor::*[self::td or @role='cell']]"
_FOR_SCREEN_READERS = re.compile(r"sr-only|visually-?hidden|screen-?reader")
_CONTROLS = ("button", "a", "summary", "label", "pre", "nav")
_CELLS = "ancestor-or-self::*[self::td or self::th or self::li or @role='cell']"
_LONGEST_LABEL = 40


def mark_for(name: str) -> str:
    """What an icon of this name stands for, or nothing for one that only decorates."""
    parts = re.findall(
        r"[A-Z]?[a-z]++\d?|[A-Z]++|\d++", name[-200:].partition("?")[0].rpartition("/")[2]
    )
    words = [word for word in map(str.lower, parts) if not _AROUND.fullmatch(word)]
    marks = [
        next((mark for mark, names in _MEANINGS.items() if re.fullmatch(names, word)), "")
        for word in words
    ]
    return min(marks, key="✗✓".index) if marks and all(marks) else ""


def read_icons(root: HtmlElement) -> None:
    for box in root.xpath(_CHECKBOXES):
        # A script's checkbox has a hidden one beside it, for forms.
        if not words_of(box) and box.get("aria-hidden") != "true":
            _replace(box, " ✓ " if box.xpath("@checked or @aria-checked='true'") else " ✗ ")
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
    names += _PICTURE.findall(icon.get("style", ""))
    mark = next(filter(None, map(mark_for, names)), "") or _mark_by_outline(icon)
    said = icon.get("aria-label") or icon.get("alt") or icon.get("title") or ""
    # A title that only repeats the name of the picture's file says nothing more.
    titles = (words_of(title) for title in icon.findall("title"))
    said = said or " ".join(each for each in titles if f"/{each}.svg" not in " ".join(names))
    # Confluence calls its cross "(error)".
    said = "" if mark and said.startswith("(") else said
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


def _mark_by_outline(icon: HtmlElement) -> str:
    outline = str(icon.xpath("string(self::svg/path/@d)"))[:300]
    numbers = " ".join(re.findall(r"\d*+\.\d++|\d++", outline))
    found = (mark for mark, parts in _OUTLINES.items() if any(part in numbers for part in parts))
    return next(found, "")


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
