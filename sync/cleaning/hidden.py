"""Which HTML a reader never sees. Tabs and folded answers are content: a click shows them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from lxml.html import HtmlElement

_HIDING_STYLE = re.compile(
    r"(?<![\w-])(?:display\s*+:\s*+['\"]?none|visibility\s*+:\s*+['\"]?(?:hidden|collapse))", re.I
)
_HIDING_CLASSES = {"hidden", "hide", "d-none", "is-hidden", "u-hidden", "invisible", "display-none"}
# As in "hidden md:block", which hides only on small screens.
_SHOWN_WHEN_WIDE = re.compile(r"(?:\bd-(?:sm|md|lg|x?xl)-|(?:sm|md|lg|xl):)(?:block|flex|inl|grid)")
_FOR_STAFF = re.compile(r"\b(?:internal|staff|agents?|private) (?:only|notes?|comments?)\b")
_NOT_FOR_READERS = re.compile(r"\b(?:internal|staff|private|draft|secret|confidential)\b")
_UNFOLDS = re.compile(
    r"\btab(?:s|bed|panel?|content|item)?\b|collaps|accordion|panel|answer|toggle|spoiler|faq"
    r"|expand|fold|disclosure|until found"
)
_HOLDS_FOLDS = re.compile(r"\btab(?:s|bed)?\b|collaps|accordion|toggle|expand|\bfaq item")
_OPENERS = (
    "//@aria-controls | //@data-target | //@data-bs-target"
    " | //a[@role or @onclick or @data-toggle or @data-bs-toggle or @aria-expanded]/@href"
)
_SIMPLE_SELECTOR = re.compile(r"[a-z0-9]*+([.#][\w-]++)")
_COMMENTS = re.compile(
    r"(?:(?:page|article|post)[-_])?comments(?:[-_](?:section|area|list|container))?"
    r"|comment[-_]?(?:list|threads?)|disqus_thread"
)


def is_hidden(attributes: Mapping[str, str]) -> bool:
    """As far as an element's own attributes tell."""
    if _FOR_STAFF.search(_words(attributes.get("class", ""))):
        return True
    return (_is_styled_away(attributes) or _has_hiding_class(attributes)) and not _unfolds(
        attributes
    )


def drop_hidden(root: HtmlElement) -> None:
    """Reads the page's own style sheets, so it comes before they are removed."""
    page = _Page(_hiding_selectors(root), _opened_ids(root))
    # GitBook hides a column by its header. That of a card's target is the card's link.
    for header in root.xpath("//th[@data-hidden][not(@data-hidden='false' or @data-card-target)]")[
        ::-1
    ]:
        place = header.xpath("count(preceding-sibling::*) + 1")
        for cell in header.xpath("ancestor::table[1]//tr/*[$place]", place=place):
            cell.drop_tree()
    waiting = [child for part in root for child in part]
    while waiting:
        element = waiting.pop()
        if element.attrib and (page.hides(element) or _is_comments(element)):
            element.drop_tree()
        else:
            waiting.extend(element)


@dataclass(frozen=True)
class _Page:
    hiding_selectors: set[str]
    opened_ids: set[str]

    def hides(self, element: HtmlElement) -> bool:
        attributes = dict(element.items())
        if _FOR_STAFF.search(_words(element.get("class", ""))):
            return True
        if "false" in (attributes.get("v-if"), attributes.get("v-show")):
            return True
        is_styled_away = _is_styled_away(attributes)
        if not is_styled_away and not self._seems_hidden(element, attributes):
            return False
        return bool(_NOT_FOR_READERS.search(_hints(attributes))) or not (
            _unfolds(attributes) or self._has_opener(element)
        )

    def _seems_hidden(self, element: HtmlElement, attributes: Mapping[str, str]) -> bool:
        selectors = {f".{name}" for name in element.get("class", "").split()}
        selectors.add(f"#{element.get('id')}")
        if _has_hiding_class(attributes) or selectors & self.hiding_selectors:
            # Scripts reveal a whole page that was hidden while it loaded.
            return element.tag != "main" and not element.xpath(".//h1 | .//main")
        # Arrows and icons are hidden from screen readers only.
        is_unread = element.get("aria-hidden") == "true" and not element.xpath(".//h1 | .//main")
        return is_unread and re.search(r"\w\w", element.text_content()) is not None

    def _has_opener(self, element: HtmlElement) -> bool:
        above, parent = element.getprevious(), element.getparent()
        if element.get("id") in self.opened_ids:
            return True
        if parent is not None and _HOLDS_FOLDS.search(_hints(dict(parent.attrib))):
            return True
        if above is None or "copy" in f"{above.get('class')} {above.get('aria-label')}".lower():
            return False
        is_button = above.tag in ("button", "dt", "label") or "question" in above.get("class", "")
        return is_button or bool(above.xpath("descendant-or-self::*[@aria-expanded or @onclick]"))


def _is_styled_away(attributes: Mapping[str, str]) -> bool:
    return "hidden" in attributes or bool(_HIDING_STYLE.search(attributes.get("style", "")))


def _has_hiding_class(attributes: Mapping[str, str]) -> bool:
    classes = attributes.get("class", "")
    return not _HIDING_CLASSES.isdisjoint(classes.split()) and not _SHOWN_WHEN_WIDE.search(classes)


def _unfolds(attributes: Mapping[str, str]) -> bool:
    hints = _hints(attributes)
    is_folded = _UNFOLDS.search(hints) or "aria-labelledby" in attributes
    return bool(is_folded) and not _NOT_FOR_READERS.search(hints)


def _hints(attributes: Mapping[str, str]) -> str:
    said = [attributes.get(name, "") for name in ("class", "role", "hidden", "id")]
    return _words(" ".join([*said, *(name for name in attributes if name.startswith("data-"))]))


def _words(names: str) -> str:
    return re.sub(r"[-_]+|(?<=[a-z])(?=[A-Z0-9])", " ", names).lower()


def _opened_ids(root: HtmlElement) -> set[str]:
    return {name.lstrip("#") for names in root.xpath(_OPENERS) for name in names.split()}


def _hiding_selectors(root: HtmlElement) -> set[str]:
    """Classes and ids that are hidden, unless another rule such as `.open .a` shows them again."""
    hiding: set[str] = set()
    showing: set[str] = set()
    for sheet in root.xpath("//style[not(@media) or @media='all' or @media='screen']"):
        depth, selectors = 0, ""
        css = re.sub(r"(?s)/\*.*?(?:\*/|\Z)", "", sheet.text or "")
        for text, brace in re.findall(r"([^{}]*+)([{}]|\Z)", css):
            if brace == "{":
                depth, selectors = depth + 1, text.rpartition(";")[2]
                continue
            if depth == 1 and _HIDING_STYLE.search(text):
                simple = (_SIMPLE_SELECTOR.fullmatch(each.strip()) for each in selectors.split(","))
                hiding.update(match[1] for match in simple if match)
            elif "display" in text and not _HIDING_STYLE.search(text):
                showing.update(re.findall(r"[.#][\w-]++", selectors))
            depth, selectors = max(0, depth - 1), ""
    return hiding - showing


def _is_comments(element: HtmlElement) -> bool:
    """What readers and colleagues wrote under a page, however much of the page that is."""
    classes = element.get("class", "").split()
    if "pageSection" in classes:  # Confluence's export
        return bool(element.xpath("*[@class='pageSectionHeader']/*[@id='comments']"))
    # An id alone may be that of a section about commenting.
    names = [*classes, element.get("id", "").removesuffix("comments")]
    is_named = element.tag in ("div", "section", "ol", "ul") and any(
        map(_COMMENTS.fullmatch, names)
    )
    return is_named and not element.xpath(".//h1")
