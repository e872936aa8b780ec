"""HTML as Markdown."""

import re
import unicodedata

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString, PageElement
from lxml.html import HtmlElement, tostring
from markdownify import MarkdownConverter

from retrieval.escaping import FENCE, code_block, code_span, escape_inline, escape_line_start
from sync.cleaning import html_tree
from sync.cleaning.elements import HEADINGS
from sync.cleaning.links import absolute_url, image, link

_WHITE_SPACE = re.compile(r"[ \t\r\n\xa0]+")
_BLOCKS = {
    *HEADINGS,
    *("p", "div", "br", "hr", "ul", "ol", "li", "pre", "table", "blockquote", "section"),
    *("article", "figcaption", "body", "html", "td", "th"),
}
_BARE_ADDRESS = re.compile(r"(?i:https?://|mailto:)[^\s<>|]++|[\w.+-]++@[\w.-]++")
_EMPHASES = {"b": "**", "strong": "**", "i": "*", "em": "*"}
_FENCE_OR_GAP = re.compile(
    rf"(?s)((?<!`)(?=`)({FENCE})[\w+#-]*\n.*?(?:\n[ >]*\2(?!`)|\Z))"
    r"|(?<![ \t])[ \t]*\n(?:[ \t]*\n)+|(?<=[^\s>])  +(?=\S)"
)


def clean_html(fragment: str, url: str | None = None) -> str:
    """All of a fragment, such as an article's body from a helpdesk."""
    root = html_tree.parse(fragment)
    html_tree.drop_unshown(root)
    return to_markdown(root, url)


def to_markdown(element: HtmlElement, url: str | None) -> str:
    element.tag = "div"
    html_tree.simplify(element)
    soup = BeautifulSoup(tostring(element, encoding="unicode", with_tail=False), "lxml")
    markdown = _Converter(url).convert_soup(soup)
    return _FENCE_OR_GAP.sub(_fold_gap, markdown).strip()


def _fold_gap(match: re.Match[str]) -> str:
    return match[1] or ("\n\n" if "\n" in match[0] else " ")


class _Converter(MarkdownConverter):
    """The tree has been through `html_tree.simplify`: tables are square and items numbered."""

    def __init__(self, url: str | None) -> None:
        super().__init__()
        self._url = url

    def process_text(self, el: NavigableString, parent_tags: set[str]) -> str:
        if "pre" in parent_tags:
            return str(el)
        text = _WHITE_SPACE.sub(" ", el).replace("\u200b", "")
        if "_noformat" in parent_tags:
            return text
        text = escape_inline(text)
        if "a" in parent_tags:
            text = re.sub(r"(?<!\\)[\[\]]", r"\\\g<0>", text)
        if text.endswith("!") and _name(el.next_sibling) == "a":
            text = text[:-1] + "\\!"
        if _is_edge(el, el.next_sibling):
            text = text.rstrip()
        if _is_edge(el, el.previous_sibling):
            text = text.lstrip()
            if "_inline" not in parent_tags and text != "[":
                text = escape_line_start(text)
        return text

    def convert_hN(self, n: int, el: Tag, text: str, parent_tags: set[str]) -> str:
        text = " ".join(text.split())
        marker = "#" * max(1, min(6, n))
        if el.has_attr("x-ends"):
            return f"\n\n{marker}\n\n"
        if "_inline" in parent_tags or not text:
            return f" {text} "
        anchor = str(el.get("id", " "))
        suffix = f" {{#{anchor}}}" if re.fullmatch(r"[^\s{}]*", anchor) else ""
        return f"\n\n{marker} {text}{suffix}\n\n"

    def convert_br(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        """Where an author only wrapped a line it stays wrapped, since a mail is read by lines."""
        is_soft = el.has_attr("soft")
        if "_inline" in parent_tags or (is_soft and parent_tags & {"a", *_EMPHASES}):
            return " "
        return "\n" if is_soft else "  \n"

    def convert_p(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        words = text.strip(" \t\r\n")
        if "_inline" in parent_tags:
            return f" {words} "
        is_tight = el.has_attr("tight") and _name(el.next_sibling) in ("ul", "ol")
        return words if is_tight else f"\n\n{words}\n\n" * bool(words)

    def convert_a(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if "_noformat" in parent_tags or "a" in parent_tags or "\n\n" in text:
            return text
        if el.has_attr("x-bare") and _BARE_ADDRESS.fullmatch(el.get_text()):
            return f"<{el.get_text()}>"
        return _within_spaces(text, link(text.strip(), str(el.get("href", "")), self._url))

    def convert_img(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        description = escape_inline(re.sub(r"[\s\[\]]+", " ", str(el.get("alt", ""))).strip())
        if parent_tags & {"_inline", "_noformat"}:
            return description
        return image(description, str(el.get("src", "")), self._url)

    def convert_iframe(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        title = escape_inline(re.sub(r"[\s\[\]]+", " ", str(el.get("title", ""))).strip())
        url = absolute_url(str(el.get("src", "")), self._url)
        return f"\n\n[{title}]({url})\n\n" if title and url else ""

    def convert_b(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        """Emphasis is left out wherever its asterisks would be shown."""
        words = text.strip()
        if not words or "\n" in words or parent_tags & {"_noformat", *_EMPHASES}:
            return text
        before = "" if text[0].isspace() else _neighbour(el.previous_sibling)[-1:]
        after = "" if text[-1].isspace() else _neighbour(el.next_sibling)[:1]
        if _blocks_emphasis(words[0], before) or _blocks_emphasis(words[-1], after):
            return text
        if before and _name(el.previous_sibling) in _EMPHASES:
            return text
        return _within_spaces(text, _EMPHASES[el.name] + words + _EMPHASES[el.name])

    convert_strong = convert_i = convert_em = convert_b

    def convert_code(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        code = text.strip()
        if "_noformat" in parent_tags or not code:
            return text
        if "\n" in code and "_inline" not in parent_tags:
            lines = (line.rstrip() for line in code.split("\n"))
            return "\n\n{}\n\n".format(code_block("\n".join(lines)))
        gap = " " if _name(el.previous_sibling) in ("code", "kbd") else ""
        return gap + _within_spaces(text, code_span(code))

    convert_kbd = convert_samp = convert_code

    def convert_sup(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        # Without the mark, 10<sup>3</sup> would read as 103.
        return f"^{text}" if text.lstrip("-").isdigit() else text

    def convert_pre(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        code = text.replace("\r\n", "\n").lstrip("\n").rstrip()
        return f"\n\n{code_block(code, str(el.get('lang', '')))}\n\n" if code else ""

    def convert_ul(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        # Only a list that starts at one may follow a line of text directly.
        if _name(el.parent) == "li" and text.startswith(("- ", "1. ")):
            return f"\n{text.rstrip()}\n\n"
        return f"\n\n{text.rstrip()}\n\n"

    convert_ol = convert_ul

    def convert_li(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        marker = f"{el.get('marker', '-')} "
        if not text.strip():
            return ""
        return marker + re.sub(r"\n(?=.)", "\n" + " " * len(marker), text.strip()) + "\n"

    def convert_td(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return " {} |".format(" ".join(text.split()).replace("|", "\\|"))

    convert_th = convert_td

    def convert_tr(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return f"|{text.strip(chr(10))}\n" if text.strip() else ""

    def convert_table(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        header, *rows = text.strip().split("\n")
        widths = [len(re.findall(r"(?<!\\)\|", row)) - 1 for row in (header, *rows)]
        header += " |" * (max(widths) - widths[0])
        return "\n".join(["\n", header, "|" + " --- |" * max(widths), *rows, "\n"])


def _name(element: PageElement | None) -> str | None:
    return element.name if isinstance(element, Tag) else None


def _is_edge(text: NavigableString, sibling: PageElement | None) -> bool:
    return _name(text.parent if sibling is None else sibling) in _BLOCKS


def _neighbour(element: PageElement | None) -> str:
    return (
        "" if element is None or _name(element) in _BLOCKS else element.get_text().strip("\u200b")
    )


def _blocks_emphasis(inner: str, outer: str) -> bool:
    return outer.isalnum() and unicodedata.category(inner)[0] in "PS"


def _within_spaces(original: str, replacement: str) -> str:
    if not original.strip():
        return original
    return " " * original[0].isspace() + replacement + " " * original[-1].isspace()
