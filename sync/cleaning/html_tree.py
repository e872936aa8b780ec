"""Parses HTML, and rewrites what Markdown has no form for into what it has."""

import copy
import re
from html import escape, unescape

from lxml import etree
from lxml.html import HtmlElement, HTMLParser, document_fromstring

from sync.cleaning import labels
from sync.cleaning.elements import HEADINGS, words_of
from sync.cleaning.hidden import drop_hidden
from sync.cleaning.icons import read_icons
from sync.cleaning.panels import label_panels

DEEPEST_NESTING = 150

_UNSHOWN = (
    *("head", "title", "script", "style", "noscript", "template", "svg", "canvas", "object"),
    *("input", "select", "textarea", "dialog", "audio", "video", "map"),
)
_AS_DIV = (
    *("main", "header", "footer", "aside", "nav", "figure", "details", "address", "center"),
    *("form", "fieldset", "dd", "dl"),
)
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CONTROL_REFERENCE = re.compile(
    r"&#(?:0*(?:[0-8]|1[124-9]|2\d|3[01]|6553[45])(?!\d)"
    r"|x0*(?:[0-8bcef]|1[\da-f]|fff[ef])(?![\da-f]));?",
    re.IGNORECASE,
)
_DOCUMENT_END = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
_TOO_DEEP = etree.XPath(f"boolean({'/*' * DEEPEST_NESTING})")
_CODE_FURNITURE = re.compile(r"\b(?:linenos?|line-numbers?-rows|lnt?|gutter|line-number)\b(?!-)")
_LANGUAGE = re.compile(r"\b(?:language|lang|highlight)-(?!undefined|none|default)([\w+#-]+)")
_CALLOUT_TITLE = re.compile(
    r"(?:admonition|callout|alert|custom-block)[-_]*(?:heading|title)", re.IGNORECASE
)
_UNSELECTABLE = re.compile(r"user-select: ?none")
_WIDEST_SPAN = 50
_MOST_REPEATED_CELLS = 5000


def parse(html: str) -> HtmlElement:
    """The document's root. Markup nested too deeply to convert is read as its text alone."""
    html = _DOCUMENT_END.sub("", _CONTROL_REFERENCE.sub(" ", _NOT_IN_XML.sub(" ", html)))
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    try:
        root = document_fromstring(html.removeprefix("\ufeff").encode(), parser=parser)
    except etree.ParserError:
        return document_fromstring("<p></p>")
    if _TOO_DEEP(root):
        visible = re.sub(r"(?is)<(script|style)\b.*?(?:</\1|$)|<!--.*?(?:-->|$)", "<", html)
        words = _NOT_IN_XML.sub(" ", unescape(re.sub(r"<[^<>]*>?", " ", visible)))
        return document_fromstring(f"<p>{escape(words)}</p>")
    _end_the_head(root)
    return root


def _end_the_head(root: HtmlElement) -> None:
    """HTML may leave <body> out, and lxml then keeps <main> and other newer tags in the head."""
    if content := root.xpath("head/*[self::main or self::article or self::section][1]"):
        body = next(root.iterfind("body"), None)
        body = etree.SubElement(root, "body") if body is None else body
        body[:0] = [content[0], *content[0].itersiblings()]


def drop_unshown(root: HtmlElement) -> None:
    """Also reads icons and tabs, which would later be taken for a page's furniture."""
    read_icons(root)
    drop_hidden(root)
    etree.strip_elements(root, *_UNSHOWN, with_tail=False)
    label_panels(root)


def simplify(root: HtmlElement) -> None:
    for button in list(root.iter("button")):
        if not _is_content(button):
            button.drop_tree()
    for heading in list(root.iter(*HEADINGS)):
        _simplify_heading(heading)
    for element in root.xpath(".//*[@class][self::p or self::div]"):
        if _CALLOUT_TITLE.search(element.get("class")):
            _make_label(element, words_of(element).rstrip(":") + ":")
    for element in list(root.iter("summary", "dt", "caption")):
        _make_label(element, words_of(element), is_name=element.find(".//code") is not None)
    for cell in root.xpath(".//td[.//pre]"):
        if _CODE_FURNITURE.search(cell.get("class", "")) or _is_gutter(cell):
            cell.drop_tree()
    for pre in list(root.iter("pre")):
        _flatten_code(pre)
    for table in reversed(list(root.iter("table"))):
        _square(table)
    for element in list(root.iter("ol", "ul")):
        _number(element)
    labels.labels_to_headings(root)
    for element in root.iter(*_AS_DIV):
        element.tag = "div"
    etree.strip_tags(root, "span", "font", "u", "thead", "tbody", "tfoot")


def _is_content(button: HtmlElement) -> bool:
    """A button named in a sentence, or the question of a folded answer."""
    words = words_of(button).lower()
    if words in ("copy", "copy code", "copied"):
        return False
    parent = button.getparent()
    in_text = parent is not None and parent.tag in (*HEADINGS, "p", "li", "td", "dt", "summary")
    return in_text or button.get("aria-controls") is not None or words.endswith("?")


def _make_label(element: HtmlElement, words: str, is_name: bool = False) -> None:
    if element.xpath(".//h2 | .//h3") and element.tag != "caption":
        element.tag = "div"
        return
    element.clear(keep_tail=True)
    if words.strip(":"):
        is_lower = words.islower() and not is_name
        etree.SubElement(element, "b").text = words.capitalize() if is_lower else words
    if element.tag == "caption":
        for table in element.xpath("parent::table"):
            table.addprevious(element)
    element.tag = "p"


def _simplify_heading(heading: HtmlElement) -> None:
    """Drop its permalink, and move its id to it from wherever the generator put it."""
    ids = heading.xpath(
        "@id | .//a/@id | .//a/@name | .//span/@id"
        " | self::*[not(preceding-sibling::*[normalize-space()][1])]"
        "/parent::*[self::section or @class='section']/@id"
    )
    for anchor in list(heading.iter("a")):
        is_permalink = re.search("headerlink|hash-link|permalink", anchor.get("class", ""))
        is_all = words_of(anchor) == words_of(heading)
        if not re.search(r"\w", words_of(anchor)) or (is_permalink and not is_all):
            anchor.drop_tree()
        elif anchor.get("href", "#").startswith("#"):
            anchor.drop_tag()
    if ids and not heading.get("id"):
        heading.set("id", ids[0])


def _is_gutter(cell: HtmlElement) -> bool:
    numbers = cell.text_content().split()
    is_first = cell.getprevious() is None and bool(cell.xpath("following-sibling::td//pre"))
    return is_first and numbers == [str(number + 1) for number in range(len(numbers))]


def _flatten_code(pre: HtmlElement) -> None:
    """Highlighters mark lines with <br>, with blocks or with newlines, and add line numbers."""
    classes = " ".join(pre.xpath("@class | code/@class | ../@class | ../../@class"))
    for part in pre.xpath(".//*[self::span or self::div][@class or @style]"):
        is_number = _UNSELECTABLE.search(part.get("style", "")) and words_of(part).isdigit()
        if is_number or _CODE_FURNITURE.search(part.get("class", "")):
            part.drop_tree()
    for line_break in pre.iter("br"):
        line_break.text = "\n"
    for line in reversed(list(pre.iter("div", "p"))):
        if not line.text_content().endswith("\n") and not (line.tail or "").startswith("\n"):
            line.tail = "\n" + (line.tail or "")
    code = pre.text_content()
    pre.clear(keep_tail=True)
    pre.text = code.replace("\xa0", " ")
    if language := _LANGUAGE.search(classes):
        pre.set("lang", language[1])


def _square(table: HtmlElement) -> None:
    """Give every row its own copy of merged cells; undo a table that only lays out a page."""
    rows = table.xpath("tr | thead/tr | tbody/tr | tfoot/tr")
    cells = [row.xpath("td | th") for row in rows]
    is_layout = table.get("role") == "presentation" or table.xpath(".//table | .//pre | .//td//h2")
    if is_layout or len(rows) < 2 or max(map(len, cells)) < 2:
        for element in (table, *rows, *(cell for row in cells for cell in row)):
            element.tag = "div"
        return
    reaching_down: dict[int, tuple[HtmlElement, int]] = {}
    repeats = 0
    for row, own in zip(rows, cells, strict=True):
        squared: list[HtmlElement] = []
        while own or len(squared) in reaching_down:
            if len(squared) in reaching_down:
                cell, height = reaching_down.pop(len(squared))
                width = 1
            else:
                cell = own.pop(0)
                height, width = _span(cell, "rowspan"), _span(cell, "colspan")
            if repeats > _MOST_REPEATED_CELLS:
                height = width = 1
            if height * width > 1:
                repeats += width * (1 + len(cell.text_content()) // 100)
            for _ in range(width):
                if height > 1:
                    reaching_down[len(squared)] = (copy.deepcopy(cell), height - 1)
                squared.append(copy.deepcopy(cell) if width > 1 else cell)
        row[:] = squared


def _span(cell: HtmlElement, name: str) -> int:
    return max(1, min(_WIDEST_SPAN, _whole_number(cell.get(name), 1)))


def _number(items: HtmlElement) -> None:
    number = _whole_number(items.get("start"), 1)
    previous = None
    for child in list(items):
        if child.tag == "li":
            number = _whole_number(child.get("value"), number)
            child.set("marker", f"{number}." if items.tag == "ol" else "-")
            number, previous = number + 1, child
        elif previous is not None:
            # Editors put a nested list beside its item instead of inside it.
            previous.append(child)


def _whole_number(text: str | None, default: int) -> int:
    return int(text) if text and re.fullmatch(r"[0-9]{1,8}", text) else default
