"""Finds the tabs and folds of a built page, and gives each panel the name on its handle."""

import re
from collections.abc import Mapping, Sequence
from itertools import islice

from lxml.html import HtmlElement

from sync.cleaning.elements import HEADINGS, words_of
from sync.cleaning.labels import LABEL, MOST_TABS, label

_OF_TABS = re.compile(r"(?<![a-z])tab(?:s|bed|list|set)?(?![a-z])|[a-z]Tabs?(?![a-z])|nav-pills")
_OF_PANELS = re.compile(r"(?i)tab(?:s|bed)?[-_]*+(?:content|pane|block|body)")
_HANDLES = ".//*[@role='tab' or self::label or self::button or self::a]"
_TARGETS = ("aria-controls", "data-bs-target", "data-target", "data-tab", "href")
_LONGEST_NAME = 80

ById = Mapping[str, Sequence[HtmlElement]]


def label_panels(root: HtmlElement) -> None:
    by_id: dict[str, list[HtmlElement]] = {}
    for each in root.xpath("//*[@id]"):
        by_id.setdefault(each.get("id"), []).append(each)
    for strip in root.xpath(
        "//*[@role='tablist' or contains(@class, 'ab') or contains(@class, 'pills')]"
    )[::-1]:
        classes = _OF_PANELS.sub("", strip.get("class", ""))
        if strip.get("role") == "tablist" or _OF_TABS.search(classes):
            _label_tabs(strip, by_id)
    for handle in root.xpath(
        "//*[@aria-expanded or @data-bs-toggle or @data-toggle][name()!='summary']"
    ):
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
        for line in summary.iter("p", "div"):
            line.tail = f" {line.tail or ''}"
        label(fold, words_of(summary))
        fold.set("x-anchor", str(fold.xpath("string(@id | summary[1]/descendant-or-self::*/@id)")))
        summary.drop_tree()


def _label_tabs(strip: HtmlElement, by_id: ById) -> None:
    """The handles point to their panels, stand each before its own, or come in the same order."""
    items = [each for each in strip[: 3 * MOST_TABS] if each.tag != "input"]
    if items and [each.tag == "label" for each in items] == [True, False] * (len(items) // 2):
        return _name(items[::2], items[1::2])
    if not items or any(len(words_of(each)) > _LONGEST_NAME for each in items):
        return None
    handles = [each for each in items if each.tag == "li" or each.xpath("@role='tab'")]
    handles = handles or strip.xpath(".//*[@role='tab']") or strip.xpath(_HANDLES)
    # The strip is dropped, so it must hold nothing but the names.
    if strip.get("role") != "tablist" and _letters([strip]) != _letters(handles):
        return None
    handles = [each for each in handles if not each.xpath("descendant-or-self::*[@disabled]")]
    # Links to other pages are a menu, however they look.
    if not handles or strip.xpath(".//a[@href != ''][not(starts-with(@href, '#'))]"):
        return None
    pointed = [panel for each in handles if (panel := _target(each, by_id)) is not None]
    panels = pointed if len(pointed) == len(handles) else _in_order(strip, len(handles))
    if panels and all(panel.tag not in HEADINGS for panel in panels):
        _name(handles, panels)
        strip.drop_tree()
    elif strip.get("role") == "tablist":
        marked = _marked_near(strip)
        # A script may write the other panels only when they are chosen.
        chosen = [each for each in handles if each.get("aria-selected") == "true"]
        named = handles if len(marked) == len(handles) else chosen
        if marked and len(named) == len(marked):
            for handle in (each for each in handles if each not in named):
                # Its name stays, above nothing, and so it is reported.
                marked[-1].addnext(missing := strip.makeelement("div"))
                label(missing, words_of(handle), is_variant=True)
            _name(named, marked)
            strip.drop_tree()
    return None


def _marked_near(strip: HtmlElement) -> list[HtmlElement]:
    """Later strips and inner ones have taken their panels already."""
    for box in islice((strip, *strip.iterancestors()), 3):
        for after in islice(box.itersiblings(), 3):
            if panels := after.xpath(f"(. | * | */*)[@role='tabpanel'][not(@{LABEL})]"):
                return list(panels)
    return []


def _letters(elements: Sequence[HtmlElement]) -> str:
    return "".join(words_of(each) for each in elements).replace(" ", "")


def _in_order(strip: HtmlElement, count: int) -> Sequence[HtmlElement]:
    for box in islice((strip, *strip.iterancestors()), 3):
        after = list(islice(box.itersiblings(), MOST_TABS + 1))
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


def _nearest(handle: HtmlElement, alike: Sequence[HtmlElement]) -> HtmlElement | None:
    """Generators give the same id to the "macOS" of every group of tabs."""
    if not 1 < len(alike) <= MOST_TABS:
        return alike[0] if len(alike) == 1 else None
    around = set(handle.iterancestors())
    shared = {each: len(around.intersection(each.iterancestors())) for each in alike}
    nearest = [each for each in shared if shared[each] == max(shared.values())]
    return nearest[0] if len(nearest) == 1 else None


def _target(handle: HtmlElement, by_id: ById) -> HtmlElement | None:
    parts = islice(handle.iter(), 5)
    ids = (part.get(name, "").lstrip("#") for part in parts for name in _TARGETS)
    found = _nearest(handle, next((by_id[each] for each in ids if each in by_id), ()))
    return None if found is None or found is handle or found in handle.iterancestors() else found
