"""Properties and styles in Word's XML, under either of its namespaces."""

from collections.abc import Mapping

from lxml import etree

Element = etree._Element
Styles = Mapping[str | None, Element]

OFF = ("0", "false", "off")


def attribute(element: Element, name: str) -> str | None:
    return element.get(_qualified(element, name))


def value(element: Element | None, path: str) -> str | None:
    found = None if element is None else element.find(path)
    return None if found is None else attribute(found, "val")


def whole_number(text: str | None) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 9 else 0


def inherited(reference: Element | None, styles: Styles) -> list[Element]:
    """The style referred to, and those that it is based on."""
    found: list[Element] = []
    while reference is not None:
        style = styles.get(attribute(reference, "val"))
        if style is None or style in found:
            break
        found.append(style)
        reference = style.find("{*}basedOn")
    return found


def add(parent: Element, tag: str, val: object = None, at: int = 0) -> Element:
    attributes = {} if val is None else {_qualified(parent, "val"): str(val)}
    parent.insert(at, child := parent.makeelement(_qualified(parent, tag), attributes))
    return child


def _qualified(element: Element, name: str) -> str:
    return f"{{{etree.QName(element).namespace}}}{name}"
