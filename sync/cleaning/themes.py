"""Writes out as plain HTML what a theme says only through attributes and styles."""

import re

from lxml.html import HtmlElement

from sync.cleaning.elements import caption, put_first, words_of
from sync.cleaning.front_matter import opening_marks
from sync.cleaning.labels import label
from sync.cleaning.stamps import stamp_on

_CALLOUT = re.compile(r"(?:[a-z]++-{1,2}+){0,3}(note|tip|important|caution|warning|danger)")
_COLOUR = re.compile(r"(?:text|btn|bg|border|has)-")
_TITLED = ".//*[contains(@class, 'title') or contains(@class, 'eading')] | h2 | h3 | h4 | h5"
_PART = "@data-component-part"
_CELLS = ".//*[@role='cell' or @role='gridcell' or @role='columnheader' or @role='rowheader']"
_ORNAMENTS = (
    "//a[contains(@class, 'headerlink')][not(@id)]"
    "[string-length(normalize-space()) < 2] | //a[contains(@class, 'footnote-backref')]"
    " | //span[@class='lang'][following-sibling::*[1][self::pre]]"
)


def prepare_theme(root: HtmlElement) -> None:
    _join_streamed(root)
    for ornament in root.xpath(_ORNAMENTS):
        ornament.drop_tree()


def read_theme(root: HtmlElement) -> None:
    """Comes after what is hidden has been dropped, since it moves and copies text."""
    for paragraph in root.xpath("//span[@data-as='p']"):
        paragraph.tag = "p"
    for table in root.xpath("//div[@role='table' or @role='grid'][not(.//table)]")[::-1]:
        _read_table(table)
    for steps in root.xpath(f"//div[{_PART}='steps' or (@role='list' and *[@role='listitem'])]"):
        _read_list(steps)
    for head in root.xpath(f"//div[contains(@class, 'param-head')][.//{_PART}='field-name']"):
        _read_field(head)
    for title in root.xpath("//*[self::h2 or self::h3 or self::h4][ancestor::a[@href]]"):
        _read_card(title)
    for box in root.xpath("//*[@class][self::p or self::blockquote or self::div or self::aside]"):
        _name_callout(box)


def _join_streamed(root: HtmlElement) -> None:
    """React sends what was slow at the page's end, hidden, for a script to put in its place."""
    places = {each.get("id")[2:]: each for each in root.xpath("//template[contains(@id, ':')]")}
    for part in root.xpath("//div[@hidden][starts-with(@id, 'S:')]"):
        place = places.get(part.get("id")[2:])
        if place is not None and part not in place.iterancestors():
            part.attrib.clear()
            place.addprevious(part)


def _read_table(box: HtmlElement) -> None:
    table = box.makeelement("table")
    for row in box.xpath(".//*[@role='row'][not(ancestor::table)]"):
        cells = row.xpath(f"{_CELLS}[not(ancestor::table)]")
        row.text, row.tail, row.tag, row[:] = None, None, "tr", cells
        for cell in cells:
            cell.tag, cell.tail = "td", None
        table.append(row)
    box.append(table)


def _read_list(box: HtmlElement) -> None:
    numbers = box.xpath(f"*/*[{_PART}='step-number']")
    box.tag = "ol" if numbers else "ul"
    for number in numbers:
        number.drop_tree()
    for item in box.xpath("*[@role='listitem']"):
        item.tag = "li"


def _read_field(head: HtmlElement) -> None:
    name = words_of(head.xpath(f".//*[{_PART}='field-name']")[0])
    pills = head.xpath(f".//*[contains({_PART}, '-pill')]")
    facts = ", ".join(" ".join(" ".join(pill.itertext()).split()) for pill in pills)
    field = next(head.iterancestors())
    if field.tag == "div" and head.getprevious() is None:
        label(field, f"{name} ({facts})" if facts else name)
        field.set("x-anchor", head.get("id", ""))
        head.drop_tree()


def _read_card(title: HtmlElement) -> None:
    """Its title names another page, and heads nothing on this one."""
    card = next(title.iterancestors("a"), None)
    if card is not None and words_of(card) != words_of(title):
        link = title.makeelement("a", {"href": card.get("href", "")})
        link.text = words_of(title)
        title.clear(keep_tail=True)
        title.append(link)
        card.tag, title.tag = "div", "p"


def _name_callout(box: HtmlElement) -> None:
    """Its kind may be shown only as a colour, an icon or a word in the style sheet."""
    names = [box.get("data-callout-type", ""), *box.get("class", "").split()]
    kinds = (_CALLOUT.fullmatch(name) for name in names if not _COLOUR.match(name))
    kind = next((found[1] for found in kinds if found), "")
    if not kind or box.xpath(_TITLED) or box.xpath("ancestor::*[@x-callout or self::td]"):
        return
    box.set("x-callout", "")
    words = words_of(box)
    # "Internal only" withholds a page only as its first line.
    lines = "\n".join(map(words_of, box.iter("p"))) or words
    is_mark = stamp_on(lines) or opening_marks(lines)
    if words and kind not in words[:20].lower() and not is_mark:
        heading = caption(box, kind.capitalize())
        heading.tag = "span" if box.tag == "p" else "p"
        put_first(box, heading)
