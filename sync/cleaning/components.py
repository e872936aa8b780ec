"""What generators' components, shortcodes and directives mean, as rules over the tree."""

import re
from collections.abc import Callable
from pathlib import PurePosixPath

from lxml.html import HtmlElement

from retrieval.chunking.plain import inline_text
from sync.cleaning import labels
from sync.cleaning.elements import HEADINGS, caption, put_first, words_of
from sync.cleaning.icons import mark_for
from sync.cleaning.markup.inlines import ICON

_TITLES = (
    "title",
    "label",
    "header",
    "heading",
    "headline",
    "summary",
    "question",
    "tabname",
    "name",
    "code",
)
_MARKED_UP = ("title", "caption", "header", "description", "content")
_TEXTS = ("content", "text", "description", "message", "answer", "tip")
_TARGETS = ("href", "url", "link", "to", "page", "ref")
_FIELD_NAMES = ("name", "path", "query", "body", "header", "param", "field")
_TAB_VALUE = re.compile(r"""(label|value)["']? ?: ?(?:"([^"]*+)"|'([^']*+)')""")
_NAME = re.compile(r"[\w-]+")
_POINTS_AT = re.compile(r"(?i)\b(?:click|tap|select|press|choose|the|on) $")
_NAMED_TARGET = re.compile(r"(?<=\S) ?<[^<>]*+>$")
_CALLOUT_NAMES = {
    "warn": "Warning",
    "seealso": "See also",
    "faq": "FAQ",
    "versionadded": "Added in version",
    "versionchanged": "Changed in version",
    "deprecated": "Deprecated",
    **dict.fromkeys(("callout", "admonition", "alert", "aside", "banner", "notice"), ""),
    **dict.fromkeys(("primary", "secondary", "success", "check"), "Note"),
}
_CODE_ROLES = ("kbd", "file", "code", "command", "samp", "envvar", "option", "program")
_LINES = ("p", "a", "b", "strong", "i", "em", "span", "td", "th", "summary", "dt", *HEADINGS)
_LONGEST_STEPS = 1200
_LONGEST_TITLE = 5000

Rule = Callable[[HtmlElement], None]


def read_components(root: HtmlElement) -> list[str]:
    """Rewrites each `<x-name>` as plain HTML. Returns the tags that left nothing to show."""
    _footnotes(root)
    found = [each for each in root.iter() if str(each.tag).startswith("x-")]
    unfilled = []
    # Inner ones first, so that each rule sees what its element really holds.
    for element in reversed(found):
        name = str(element.tag).removeprefix("x-")
        element.set("x-name", name)
        element.tag = "span" if _is_in_a_sentence(element) else "div"
        if mark := _drawn_mark(element):
            element.tag, element.text = "span", mark
            continue
        _RULES.get(name, _unknown)(element)
        is_unknown = _RULES.get(name, _conditional) is _conditional
        if is_unknown and not len(element) and not words_of(element):
            unfilled.append(" ".join(element.get("x-source", "").split()) or f"{{{name}}}")
    for pre in root.xpath(".//pre[@x-title != '']"):
        pre.addprevious(caption(pre, pre.get("x-title")))
    return unfilled[::-1]


def _is_in_a_sentence(element: HtmlElement) -> bool:
    parent, before = next(element.iterancestors()), element.getprevious()
    lead = parent.text if before is None else before.tail
    if (lead or "").strip() or (element.tail or "").strip():
        return True
    # A paragraph of nothing but components is no paragraph.
    is_bare = parent.tag == "p" and not (parent.text or "").strip()
    if is_bare and all(each.tag == "br" or "x-source" in each.attrib for each in parent[:20]):
        parent.tag = "div"
        for line_break in parent.findall("br"):
            line_break.tail = f" {line_break.tail or ''}"
            line_break.drop_tree()
    return parent.tag in _LINES


def _drawn_mark(element: HtmlElement) -> str:
    """Such as `<CheckIcon />` and `<FontAwesomeIcon icon={faTimes} />`."""
    name = _NAME.search(element.get("x-source", ""))
    if not name or len(element) or words_of(element) or _first(element, *_TITLES, *_TEXTS):
        return ""
    return mark_for(name[0]) or (mark_for(element.get("icon", "")) if "Icon" in name[0] else "")


def _first(element: HtmlElement, *names: str) -> str:
    """An expression that was not worked out is no name."""
    for name in names:
        value = " ".join(element.get(name, "").split())
        if value and value[0] != "{":
            return (
                inline_text(ICON.sub("", value[:_LONGEST_TITLE])) if name in _MARKED_UP else value
            )
    return ""


def _unknown(element: HtmlElement) -> None:
    """It keeps its text and what names it."""
    if _first(element, "name") and (_first(element, "type") or "default" in element.attrib):
        return _field(element)
    has_body = bool(words_of(element))
    title = ": ".join(filter(None, [_first(element, "code"), _first(element, *_TITLES[:-1])]))
    is_link = bool(_first(element, *_TARGETS))
    if text := _first(element, *_TEXTS, *["caption"] * (not is_link)):
        _add_text(element, text, is_aside=has_body)
    if is_link:
        _link(element)
    elif title and words_of(element) and element.tag == "div":
        labels.label(element, title)
    elif title:
        element.text = f"{title}: {element.text or ''}" if words_of(element) else title
    return None


def _add_text(element: HtmlElement, text: str, is_aside: bool) -> None:
    added = element.makeelement("span" if element.tag == "span" else "p")
    added.text = f" ({text})" if is_aside and element.tag == "span" else text
    if element.tag == "span" or element.find("img") is not None:
        element.append(added)
    else:
        put_first(element, added)


def _link(element: HtmlElement) -> None:
    """A card, a button or an embedded page."""
    target = _first(element, *_TARGETS, "src", "arg0")
    title = _first(element, *_TITLES, "caption")
    if target == element.get("page") and not PurePosixPath(target).suffix:
        target += ".md"
    if element.find(".//a") is not None and not title:
        return
    anchor = element.makeelement("a", {"href": target})
    page = re.sub("[-_]", " ", PurePosixPath(target).stem).capitalize()
    anchor.text = title or words_of(element) or (target if "://" in target else page)
    if not title:
        element.text, element[:] = "", []
    anchor.tail = ": " if words_of(element) and element.find("p") is None else ""
    if anchor.text:
        put_first(element, anchor)


def _card(element: HtmlElement) -> None:
    if _first(element, *_TARGETS):
        _link(element)
    elif title := _first(element, *_TITLES):
        put_first(element, caption(element, title))


def _callout(element: HtmlElement) -> None:
    name, title = element.get("x-name", ""), _first(element, "title", "header", "heading", "label")
    kind = _first(element, "type", "style", "color", "variant", "kind", "arg0").lower()
    kind = kind if kind.isalpha() else name
    words = _CALLOUT_NAMES.get(kind, kind.capitalize())
    is_version = kind.startswith("version") or (kind == "deprecated" and title[:1].isdigit())
    if text := _first(element, *_TEXTS):
        _add_text(element, text, is_aside=False)
    if title and not is_version and not words_of(element):
        element.text, title = title, ""
    words = f"{words} {title}" if is_version else title or words
    if words and not words_of(element):
        element.text = words
    elif words:
        put_first(element, caption(element, words))


def _tab(element: HtmlElement) -> None:
    is_macro = element.get("x-source", "").startswith("{tab|")
    if is_macro and not words_of(element) and not len(element):
        # It is never closed, so it holds all up to the next.
        while (after := element.getnext()) is not None and after.get("x-name") != "tab":
            element.append(after)
    value = _first(element, "value", "key")
    title = _first(element, *_TITLES, "arg0") or _label_of(value, element)
    element.tag = "div"
    words = re.sub("[-_]", " ", value)
    labels.label(element, title or (words.capitalize() if is_macro else words), is_variant=True)


def _label_of(value: str, tab: HtmlElement) -> str:
    """Docusaurus may list the labels on the group: `values={[{label: "A", value: "a"}]}`.

    Hextra and Nextra list them in order: `items="A,B"`.
    """
    group = next(tab.iterancestors("x-tabs"), None)
    if group is not None and (items := group.get("items", "")[:5000]):
        # Tabs are read from the last to the first.
        rest, _, last = items.rstrip("}], \n").rpartition(",")
        group.set("items", rest)
        return last.strip("{['\" \n")
    for entry in tab.xpath("string(ancestor::*[@values][1]/@values)")[:5000].split("}"):
        said = {match[1]: match[2] or match[3] for match in _TAB_VALUE.finditer(entry)}
        if said.get("value") == value:
            return said.get("label", "")
    return ""


def _fold(element: HtmlElement) -> None:
    title = _first(element, *_TITLES, "arg0", "date")
    element.tag = "div" if title else "details"
    if text := _first(element, *_TEXTS):
        _add_text(element, text, is_aside=False)
    element.set("x-anchor", _first(element, "id"))
    labels.label(element, title)


def _field(element: HtmlElement) -> None:
    default = _first(element, "default", "defaultvalue", "initialvalue")
    flags = (flag for flag in ("required", "deprecated") if element.get(flag, "false") != "false")
    facts = ", ".join(
        filter(None, [_first(element, "type"), *flags, default and f"default {default}"])
    )
    name = _first(element, *_FIELD_NAMES, "code", "title")
    element.tag = "div"
    labels.label(element, f"{name} ({facts})" if name and facts else name)


def _steps(element: HtmlElement) -> None:
    """A list, unless the steps are so long that each needs its title to be found."""
    steps = element.xpath("*[@x-name='step'] | div/*[@x-name='step']")
    if not steps:
        return
    titles = [_title_of_step(step) for step in steps]
    is_long = all(titles) and len(words_of(element)) > _LONGEST_STEPS
    for number, (step, title) in enumerate(zip(steps, titles, strict=True), 1):
        if is_long:
            is_numbered = re.match(r"(?i)step \d|\d++\.", title)
            labels.label(step, title if is_numbered else f"Step {number}: {title}")
            continue
        if title:
            put_first(step, caption(step, title))
        items = step.getprevious()
        if items is None or items.get("x-name") != "steps":
            items = step.makeelement("ol", {"start": str(number), "x-name": "steps"})
            step.addprevious(items)
        step.tag = "li"
        items.append(step)


def _title_of_step(step: HtmlElement) -> str:
    if len(step) and step[0].tag in HEADINGS and not _first(step, "title"):
        title = words_of(step[0])
        step[0].drop_tree()
        return title
    return _first(step, "title")


def _step(element: HtmlElement) -> None:
    element.tag = "div"
    if not element.xpath("ancestor::*[position() < 3][self::x-steps or self::x-stepper]"):
        _card(element)


def _code_group(element: HtmlElement) -> None:
    for pre in element.iterfind(".//pre"):
        pre.set("x-title", pre.get("x-title") or pre.get("x-words") or "")


def _code(element: HtmlElement) -> None:
    for pre in element.findall("pre")[:1]:
        pre.set("x-title", _first(element, "title"))


def _picture(element: HtmlElement) -> None:
    is_directive = element.get("x-source") == ""
    if source := _first(element, "src", "img", *["title"] * is_directive):
        put_first(element, element.makeelement("img", src=source, alt=_first(element, "alt")))
    if text := _first(element, "caption", "hint", *["title"] * (not is_directive)):
        _add_text(element, text, is_aside=False)


def _icon(element: HtmlElement) -> None:
    element.tag = "span"
    name, before = _first(element, "icon", "name", "arg0"), element.getprevious()
    lead = next(element.iterancestors()).text if before is None else before.tail
    # "Click :material-cog: and then" is no sentence without it.
    is_spoken_of = name and _POINTS_AT.search((lead or "")[-20:])
    words = re.sub(r"^(?:material|octicons|lucide|simple|fontawesome-\w++)-|-\d\d$", "", name)
    element.text = (f"({words})" if is_spoken_of else mark_for(name)) + (element.text or "")


def _role(element: HtmlElement) -> None:
    kind, text = element.get("type"), _NAMED_TARGET.sub("", element.get("text", ""))
    element.tag = "code" if kind in _CODE_ROLES else "span"
    element.text = text.replace("-->", ">") if kind == "menuselection" else text.lstrip("~")
    if kind in ("ref", "doc", "any"):
        element.set("x-target", element.get("text", "").rpartition("<")[2].rstrip(">"))
    if kind in ("pep", "rfc"):
        element.text = f"{kind.upper()} {text}"


def _badge(element: HtmlElement) -> None:
    element.tag = "span"
    if not words_of(element):
        name = element.get("x-name", "")
        element.set("x-not-in-anchor", "")
        element.text = _first(element, "text", *_TITLES, "arg0") or name * (name != "badge")


def _meaning(element: HtmlElement) -> None:
    """Joined to its term, so that neither is quoted alone."""
    term, first = element.getprevious(), element.find("*")
    if term is not None and first is not None and term.tag == first.tag == "p":
        first.tag, first.text = "span", f": {first.text or ''}"
        term.append(first)


def _for_some(element: HtmlElement) -> None:
    """Mintlify shows what is `for="agents"` to no reader of the page."""
    if element.get("for", "humans") != "humans":
        element.drop_tree()


def _conditional(element: HtmlElement) -> None:
    """Sphinx shows it in some builds only, and an internal one may be meant."""
    builds = _first(element, "title").split(" or ")
    if {"html", "not latex", "not man", "not epub"}.isdisjoint(builds):
        element.text, element[:] = "", []


def _footnotes(root: HtmlElement) -> None:
    """A note stands where it is first referred to, since the page's end is never quoted with it."""
    notes = {note.get("note"): note for note in root.iter("x-footnote")}
    for reference in list(root.iter("x-footnoteref")):
        reference.tag = "span"
        if (note := notes.pop(reference.get("note"), None)) is not None:
            reference.text = f" ({words_of(note)})"
            note.drop_tree()


def _nothing(element: HtmlElement) -> None:
    """It only arranges what it holds."""


def _named(rule: Rule, names: str) -> dict[str, Rule]:
    return dict.fromkeys(names.split(), rule)


_RULES: dict[str, Rule] = {
    **_named(_tab, "tab tabitem tabpanel tabstab grouptab codetab codegroupitem view"),
    **_named(_fold, "accordion accordionitem details expand expandable collapse collapsible"),
    **_named(_fold, "dropdown toggle disclosure spoiler update"),
    **_named(_field, "paramfield responsefield field property parameter"),
    **_named(_callout, "note tip info warning warn danger caution important hint attention error"),
    **_named(_callout, "check success callout admonition alert aside banner notice seealso"),
    **_named(_callout, "versionadded versionchanged deprecated"),
    **_named(_steps, "steps stepper"),
    **_named(_step, "step"),
    **_named(_card, "card linkcard tile griditemcard"),
    **_named(_link, "embed contentref file button"),
    **_named(_code_group, "codegroup requestexample responseexample"),
    **_named(_code, "code"),
    **_named(_picture, "figure frame image img imgproc"),
    **_named(_icon, "icon"),
    **_named(_role, "role"),
    **_named(_badge, "badge required optional removed beta experimental"),
    **_named(_meaning, "meaning"),
    **_named(_conditional, "only ifconfig"),
    **_named(_for_some, "visibility"),
    **_named(_nothing, "tabs tabpane tabset accordiongroup cardgroup cardpane columns column grid"),
    **_named(_nothing, "div raw vpre updates footnote"),
    **_named(HtmlElement.drop_tree, "toctree toc tocinline doccardlist contents head"),
    **_named(HtmlElement.drop_tree, "comment todo"),
}
