"""The numbers that Word shows before paragraphs, which a file states only as rules for counting."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sync.sources.files.word_xml import (
    OFF,
    Element,
    Styles,
    attribute,
    inherited,
    value,
    whole_number,
)


@dataclass(frozen=True)
class Item:
    paragraph: Element
    list_id: str
    depth: int
    number: int | None
    """None for a bullet."""
    pattern: str
    """Such as "Step %1:"."""


def list_items(part: Element, numbering: Element, styles: Styles) -> Iterator[Item]:
    """Lists of one definition share their count, wherever they stand, unless told to restart."""
    lists = {attribute(each, "numId"): each for each in numbering.iterfind("{*}num")}
    definitions = {attribute(d, "abstractNumId"): d for d in numbering.iterfind("{*}abstractNum")}
    counts: dict[Element, dict[int, int]] = {}
    begun: set[tuple[str, int]] = set()
    for paragraph in part.findall(".//{*}p"):
        formats = [paragraph, *inherited(paragraph.find("{*}pPr/{*}pStyle"), styles)]
        list_id = _first(formats, "{*}pPr/{*}numPr/{*}numId")
        if list_id is None or list_id not in lists or _is_unshown(paragraph):
            continue
        definition = definitions.get(value(lists[list_id], "{*}abstractNumId"))
        if link := value(definition, "{*}numStyleLink"):
            linked = lists.get(value(styles.get(link), "{*}pPr/{*}numPr/{*}numId"))
            definition = definitions.get(value(linked, "{*}abstractNumId"))
        if definition is None:
            continue
        depth = whole_number(_first(formats, "{*}pPr/{*}numPr/{*}ilvl"))
        override = _at(depth, lists[list_id], "lvlOverride")
        levels = [_at(depth, override, "lvl"), _at(depth, definition, "lvl")]
        count = counts.setdefault(definition, {})
        restart = value(override, "{*}startOverride")
        if depth not in count or (restart and (list_id, depth) not in begun):
            count[depth] = whole_number(restart or _first(levels, "{*}start") or "1") - 1
        begun.add((list_id, depth))
        count[depth] += 1
        for deeper in [each for each in count if each > depth]:
            if value(_at(deeper, definition, "lvl"), "{*}lvlRestart") != "0":
                del count[deeper]
        number = None if _first(levels, "{*}numFmt") in ("bullet", "none") else count[depth]
        yield Item(paragraph, list_id, depth, number, _first(levels, "{*}lvlText") or "")


def _is_unshown(paragraph: Element) -> bool:
    """Deleted, hidden, or the first of the two copies that a text box is saved in."""
    marks = (
        paragraph.find(f"{{*}}pPr/{{*}}rPr/{{*}}{name}") for name in ("del", "moveFrom", "vanish")
    )
    is_gone = any(m is not None and attribute(m, "val") not in OFF for m in marks)
    return is_gone or next(paragraph.iterancestors("{*}Choice"), None) is not None


def _at(depth: int, parent: Element | None, tag: str) -> Element | None:
    children = () if parent is None else parent.iterfind(f"{{*}}{tag}")
    return next((each for each in children if attribute(each, "ilvl") == str(depth)), None)


def _first(elements: Sequence[Element | None], path: str) -> str | None:
    return next(filter(None, (value(element, path) for element in elements)), None)
