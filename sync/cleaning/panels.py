"""Finds the tabs and folds of a built page, and gives each panel the name on its handle."""

import re
from collections.abc import Mapping, Sequence
from itertools import islice

from lxml.html import HtmlElement

from sync.cleaning.elements import HEADINGS, words_of
from sync.cleaning.labels import LABEL, label

_OF_TABS = re.compile(r"(?<![a-z])tab(?:s|bed|list|set)?(?![a-z])|[a-z]Tabs?(?![a-z])|nav-pills")
_HANDLES = ".//*[@role='tab' or self::label or self::button or self::a]"
_TARGETS = ("aria-controls", "data-bs-target", "data-target", "data-tab", "href")
_MOST_TABS = 30
_LONGEST_NAME = 80


def label_panels(root: HtmlElement) -> None:
    by_id = {each.get("id"): each for each in root.xpath("//*[@id]")}
    for strip in root.xpath(
        "//*[@role='tablist' or contains(@class, 'ab') or contains(@class, 'pills')]"
    )[::-1]:
        if strip.get("role") == "tablist" or _OF_TABS.search(strip.get("class", "")):
            _label_tabs(strip, by_id)
    for handle in root.xpath("//*[@aria-expanded or @data-bs-toggle or @data-toggle]"):
        panel = _target(handle, by_id)
        if panel is not None and not handle.xpath("ancestor::nav | ancestor::header[not(h2|h3)]"):
            _label_fold(handle, panel)
    for handle in root.xpath("//dt | //*[contains(@class, 'question')][not(self::details)]"):
        panel = handle.getnext()
        is_answer = panel is not None and (panel.tag == "dd" or "answer" in panel.get("class", ""))
        if is_answer and (handle.get("id") or words_of(handle).endswith("?")):
            _label_fold(handle, panel)
    for summary in root.xpath("//details/summary[1]"):
        fold = next(summary.iterancestors())
        label(fold, words_of(summary))
        fold.set("x-anchor", str(fold.xpath("string(@id | summary[1]/descendant-or-self::*/@id)")))
        summary.drop_tree()


def _label_tabs(strip: HtmlElement, by_id: Mapping[str, HtmlElement]) -> None:
    """The handles point to their panels, stand each before its own, or come in the same order."""
    items = [each for each in strip[: 3 * _MOST_TABS] if each.tag != "input"]
    if items and [each.tag == "label" for each in items] == [True, False] * (len(items) // 2):
        return _name(items[::2], items[1::2])
    if not items or any(len(words_of(each)) > _LONGEST_NAME for each in items):
        return None
    handles = [each for each in items if each.tag == "li" or each.xpath("@role='tab'")]
    handles = handles or strip.xpath(_HANDLES)
    handles = [each for each in handles if not each.xpath("descendant-or-self::*[@disabled]")]
    # Links to other pages are a menu, however they look.
    if not handles or strip.xpath(".//a[@href != ''][not(starts-with(@href, '#'))]"):
        return None
    pointed = [panel for each in handles if (panel := _target(each, by_id)) is not None]
    panels = pointed if len(pointed) == len(handles) else _in_order(strip, len(handles))
    if panels and all(panel.tag not in HEADINGS for panel in panels):
        _name(handles, panels)
        strip.drop_tree()
    return None


def _in_order(strip: HtmlElement, count: int) -> Sequence[HtmlElement]:
    for box in islice((strip, *strip.iterancestors()), 3):
        after = list(islice(box.itersiblings(), _MOST_TABS + 1))
        for found in (after, *map(list, after[:1])):
            marked = [each for each in found if each.get("role") == "tabpanel"]
            panels = marked or found
            is_box = all(each.tag in ("div", "section", "li") for each in panels)
            if len(panels) == count and is_box and (count > 1 or marked or box is strip):
                return panels
        if after:
            break
    return []


def _name(handles: Sequence[HtmlElement], panels: Sequence[HtmlElement]) -> None:
    for handle, panel in zip(handles, panels, strict=True):
        label(panel, words_of(handle), is_variant=True)
        panel.tag = "div"
        if handle.getparent() is not None:
            handle.drop_tree()


def _label_fold(handle: HtmlElement, panel: HtmlElement) -> None:
    """A handle in a heading is one already, and a "More" button names nothing."""
    is_heading = handle.tag in HEADINGS or handle.xpath("ancestor::*[self::h2|self::h3|self::h4]")
    words = words_of(handle).strip(" +¶#")
    is_named = words.endswith("?") or handle.tag == "dt" or _is_accordion(handle)
    if is_named and not is_heading and not panel.get(LABEL) and handle.getparent() is not None:
        label(panel, words)
        panel.tag = "div"
        panel.set("x-anchor", handle.get("id", "") if handle.tag == "dt" else "")
        handle.drop_tree()


def _is_accordion(handle: HtmlElement) -> bool:
    classes = handle.xpath("ancestor-or-self::*[position() < 5]/@class")
    return bool(re.search("accordion|faq|collapsible|disclosure", " ".join(classes).lower()))


def _target(handle: HtmlElement, by_id: Mapping[str, HtmlElement]) -> HtmlElement | None:
    parts = islice(handle.iter(), 5)
    ids = (part.get(name, "").lstrip("#") for part in parts for name in _TARGETS)
    found = next((by_id[each] for each in ids if each in by_id), None)
    return None if found is None or found is handle or found in handle.iterancestors() else found
