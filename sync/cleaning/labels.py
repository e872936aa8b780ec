"""Makes the name of a tab, a fold or a field a heading of all that it holds.

Such a heading has no anchor of its own, which the id "" or `TAB` says. Where the page goes on
after it, a heading without words ends it.
"""

import copy
from dataclasses import dataclass
from itertools import islice

from lxml.html import HtmlElement

from retrieval.chunking.sections import TAB
from sync.cleaning.elements import HEADINGS, caption, put_first, words_of

LABEL, _VARIANT = "x-label", "x-variant"
_CLOSED = ("table", "blockquote", "pre", "a", *HEADINGS)
_READ_WHOLE = (*_CLOSED, "p", "ol", "ul", "img")
# Up to this length, tabs within a step stay in it, where they are read with the step.
_LONGEST_IN_A_LIST = 600
_LONGEST_LABEL = 300
MOST_TABS = 30


def label(element: HtmlElement, words: str, is_variant: bool = False) -> None:
    """A variant is one of several of which the reader needs just one, as a tab is."""
    if words:
        element.set(LABEL, words)
        element.set(_VARIANT, "yes" * is_variant)


def labels_to_headings(root: HtmlElement) -> None:
    """Comes after list items have their numbers, since a list may be split."""
    labelled = root.xpath(f".//*[@{LABEL}]")
    for element in labelled:
        is_closed_in = next(element.iterancestors(*_CLOSED), None) is not None
        item = next(element.iterancestors("li"), None)
        if item is not None and item.get("x-long") is None:
            item.set("x-long", "yes" * (len(words_of(item)) > _LONGEST_IN_A_LIST))
        is_short = item is not None and not item.get("x-long")
        if is_closed_in or is_short or len(element.get(LABEL)) > _LONGEST_LABEL:
            put_first(element, caption(element, element.attrib.pop(LABEL)))
            if element.get(_VARIANT) and not is_closed_in:
                _as_list_item(element)
        elif not (element.get(_VARIANT) or words_of(element) or element.find(".//img") is not None):
            element.text = element.attrib.pop(LABEL)
        else:
            _lift(element)
            _announce(element)
    for announcement in root.xpath(".//*[@x-repeated]"):
        announcement.drop_tree()
    if labelled:
        _Outline().read(root, _Within())


def _as_list_item(tab: HtmlElement) -> None:
    """So that what follows the tabs is not read as part of the last."""
    tabs = tab.getprevious()
    if tabs is None or tabs.get("x-tabs") is None or (tabs.tail or "").strip():
        tab.addprevious(tabs := tab.makeelement("ul", {"x-tabs": ""}))
    tabs.tail, tab.tail, tab.tag = tab.tail, None, "li"
    tab.set("x-long", "")
    tabs.append(tab)


def _announce(tab: HtmlElement) -> None:
    """A command means little without the "Run this:" above its group of tabs."""
    if not tab.get(_VARIANT) or (tab.text or "").strip() or not len(tab) or tab[0].tag != "pre":
        return
    first = tab
    for other in islice(tab.itersiblings(preceding=True), MOST_TABS):
        if not other.get(_VARIANT):
            break
        first = other
    above = first.getprevious()
    if above is None and (group := first.getparent()) is not None:
        above = group.getprevious()
    if above is None or above.tag != "p":
        return
    words = words_of(above)
    if words.endswith(":") and ". " not in words and len(words) <= _LONGEST_LABEL:
        repeated = copy.deepcopy(above)
        repeated.tail = repeated.attrib.pop("x-repeated", None)
        put_first(tab, repeated)
        above.set("x-repeated", "")


def _lift(element: HtmlElement) -> None:
    """Out of the lists around it, which go on below it."""
    while next(element.iterancestors("li", "ol", "ul", "p"), None) is not None:
        parent = next(element.iterancestors())
        rest = parent.makeelement({"ol": "ol", "ul": "ul"}.get(str(parent.tag), "div"))
        rest.text, element.tail = element.tail, None
        rest.extend(list(element.itersiblings()))
        rest.tail, parent.tail = parent.tail, None
        parent.addnext(rest)
        parent.addnext(element)


def _level_of(heading: HtmlElement) -> int:
    return HEADINGS.index(heading.tag) + 1


@dataclass(frozen=True)
class _Within:
    floor: int = 0
    """The level of the label that all this stands under."""
    shift: int = 0
    variant: str = ""
    name: str = ""


class _Outline:
    def __init__(self) -> None:
        self._level = 1
        self._open = 0
        """The level of a label whose content has ended, until a heading ends it too."""

    def read(self, box: HtmlElement, within: _Within) -> None:
        for child in list(box):
            if child.get(LABEL):
                self._labelled(child, within)
            elif child.tag in HEADINGS:
                self._heading(child, within)
            elif child.tag not in _READ_WHOLE and not (child.text or "").strip():
                self.read(child, within)
            elif words_of(child) or child.tag == "img":
                if self._open:
                    child.addprevious(self._ending(child))
                if child.tag not in _READ_WHOLE:
                    self.read(child, within)
            if self._open and (child.tail or "").strip():
                ending = self._ending(child)
                ending.tail, child.tail = child.tail, None
                child.addnext(ending)

    def _ending(self, near: HtmlElement) -> HtmlElement:
        level, self._open = self._open, 0
        return near.makeelement(f"h{level}", {"x-ends": ""})

    def _heading(self, heading: HtmlElement, within: _Within) -> None:
        level = min(6, _level_of(heading) + within.shift)
        if 0 < self._open < level:
            heading.addprevious(self._ending(heading))
        heading.tag, self._level, self._open = f"h{level}", level, 0
        # A quote and a citation show only the innermost heading.
        if within.variant and within.variant.lower() not in words_of(heading).lower():
            suffix = heading.makeelement("span")
            suffix.text = f" ({within.variant})"
            heading.append(suffix)

    def _labelled(self, element: HtmlElement, within: _Within) -> None:
        outer, words = self._level, element.get(LABEL, "")
        level = min(6, outer + 1)
        anchor = TAB if element.get(_VARIANT) else element.get("x-anchor", "")
        heading = element.makeelement(f"h{level}", {"id": anchor})
        heading.text = f"{within.name}: {words}" if level <= within.floor else words
        inner = min((_level_of(each) for each in element.iter(*HEADINGS)), default=6)
        put_first(element, heading)
        self._heading(heading, _Within(variant=within.variant))
        variants = [within.variant, words if element.get(_VARIANT) else ""]
        variant = ", ".join(filter(None, variants))[:_LONGEST_LABEL]
        heading.tag = "x-heading"
        self.read(element, _Within(level, level + 1 - inner, variant, words))
        heading.tag, self._level, self._open = f"h{level}", outer, level
