"""The main content of a whole web page."""

import re
from collections.abc import Iterator

from lxml.html import HtmlElement

from sync.cleaning import html_tree
from sync.cleaning.cleaned import Cleaned, iso_moment
from sync.cleaning.elements import HEADINGS, words_of
from sync.cleaning.html import to_markdown
from sync.cleaning.labels import LABEL
from sync.cleaning.links import absolute_url
from sync.cleaning.marks import marks_in
from sync.cleaning.shells import is_drawn_by_script, is_shell, notices_in
from sync.cleaning.themes import prepare_theme, read_theme
from sync.cleaning.wikis import tidy_export

_FURNITURE_ROLES = {
    *("navigation", "banner", "contentinfo", "search", "dialog", "alertdialog", "menu"),
    *("menubar", "complementary"),
}
_BOXES = ("div", "section", "aside", "header", "footer", "nav", "form", "ul", "ol", "p", "details")
_FURNITURE_NAMES = re.compile(
    r"\b(?:navbar|navigation|sidebar|breadcrumbs?|toc|table of contents|pagination|pager|masthead"
    r"|(?:site|page|global) (?:header|footer)|comments|onetrust|cookiebot"
    r"|(?:cookies?|consent|gdpr|cc) (?:banner|consent|notice|bar|popup|modal|dialog|window))\b"
)
# An article may use these words for its own parts, so the box must also be small or all links.
_SUSPECT_NAMES = re.compile(
    r"\b(?:nav|menu|footer|cookies?|consent|share|sharing|social|feedback|votes?|rating|helpful"
    r"|related|relatives|newsletter|subscribe|announcement|search|article (?:meta|author)|lastmod"
    r"|last updated)\b"
)
_FURNITURE_LINKS = re.compile(
    r"\b(?:skip|edit (?:this )?page|back to top|sr only|visually hidden)\b"
)
_FURNITURE_WORDS = re.compile(
    r"(?:was|is) this (?:\w+ )?(?:helpful|useful)\b|did this (?:\w+ )?(?:answer your|help\b)"
    r"|did you find (?:this|it) (?:\w+ )?(?:helpful|useful)|\d+ out of \d+ found this helpful"
    r"|(?:on this page|in this article|table of contents|edit this page|back to top"
    r"|skip to (?:main )?content)\W*$",
    re.IGNORECASE,
)
_SITE_NAME = re.compile(r" [|–—·•»-] (?!.* [|–—·•»-] ).*")
_SMALL_BOX = 400
_SHORT_NOTICE = 120


def clean_page(html: str, url: str | None = None) -> Cleaned:
    root = html_tree.parse(html)
    said = {
        (meta.get("name") or meta.get("property") or meta.get("http-equiv") or "").lower(): value
        for meta in root.iter("meta")
        if (value := meta.get("content"))
    }
    tidy_export(root)
    canonical = absolute_url(_first(root, "//link[@rel='canonical']/@href"), url)
    base = absolute_url(_first(root, "//base/@href"), url) or url or canonical
    tab_title = " ".join((_first(root, "//head/title/text()") or said.get("og:title", "")).split())
    modified = said.get("article:modified_time") or said.get("last-modified", "")
    refresh = re.match(r"\s*\d\b[^;,]*[;,]\s*url\s*=\s*(.+)", said.get("refresh", ""), re.I)
    marks = marks_in(_fields(root))

    is_drawn = is_drawn_by_script(root)
    for notice in notices_in(root):
        notice.drop_tree()
    prepare_theme(root)
    html_tree.drop_unshown(root)
    read_theme(root)
    main = _main_part(root)
    _drop_furniture(main)
    content = _article_in(main)
    markdown = to_markdown(content, base)
    headings = [words for h1 in content.iter("h1") if (words := words_of(h1))]
    # An <h1> outside the content may be the site's logo; the tab's title tells which it is.
    headings += [w for h1 in root.iter("h1") if (w := words_of(h1)) and tab_title.startswith(w)]
    title = headings[0] if headings else _SITE_NAME.sub("", tab_title[:500]) or None
    return Cleaned(
        title=title,
        markdown=markdown,
        marks=marks,
        updated_at=iso_moment(modified),
        canonical_url=canonical,
        noindex=bool(re.search(r"\b(?:noindex|none)\b", said.get("robots", ""), re.IGNORECASE)),
        redirect=refresh[1].strip("'\" ") if refresh else None,
        needs_javascript=is_shell(title or "", markdown, is_drawn),
    )


def _fields(root: HtmlElement) -> Iterator[tuple[str, str]]:
    for meta in root.iter("meta"):
        name = meta.get("name") or meta.get("property") or meta.get("itemprop")
        if name and (content := meta.get("content")):
            yield name, content
    for element in (root, *root.iterfind("body")):
        for name in ("audience", "visibility", "status", "draft", "internal"):
            if value := element.get(f"data-{name}"):
                yield name, value


def _first(root: HtmlElement, path: str) -> str:
    return str(root.xpath(f"string({path})"))


def _main_part(root: HtmlElement) -> HtmlElement:
    for path in (
        "//main | //*[@role='main']",
        "//div[@id='main-content' or @id='main' or @id='content'][.//h1]",
        "//body",
    ):
        found: list[HtmlElement] = root.xpath(path)
        if found := [element for element in found[:20] if words_of(element)]:
            return max(found, key=lambda element: len(words_of(element)))
    return root


def _article_in(main: HtmlElement) -> HtmlElement:
    """The one article that holds most of the text. A page of many is kept whole."""
    total = len(words_of(main))
    articles: list[HtmlElement] = main.xpath(".//article | .//*[@itemprop='articleBody']")
    for article in articles:
        has_title = article.find(".//h1") is not None
        if len(words_of(article)) > total * (0.4 if has_title else 0.8):
            return article
    return main


def _drop_furniture(main: HtmlElement) -> None:
    anchors = main.xpath("(.//h1[not(ancestor::nav or ancestor::header)])[1] | .//article//h1")
    anchors = anchors or main.xpath("self::main//h1")
    protected = {box for anchor in anchors for box in anchor.iterancestors()}
    total = len(words_of(main))
    waiting = list(main)
    while waiting:
        element = waiting.pop()
        if element not in protected and _is_furniture(element, total):
            element.drop_tree()
        elif element.tag not in ("pre", "code"):
            waiting.extend(element)


def _is_furniture(element: HtmlElement, total: int) -> bool:
    if element.tag in ("nav", "footer") or element.get("role") in _FURNITURE_ROLES:
        return not element.xpath("parent::blockquote")
    if element.tag in ("a", "span"):
        return bool(_FURNITURE_LINKS.search(_names(element)))
    if element.tag not in (*_BOXES, *HEADINGS, "td"):
        return False
    words = words_of(element)
    said = element.get(LABEL, words) if len(words) <= _SMALL_BOX else words
    if len(said) <= _SHORT_NOTICE and _FURNITURE_WORDS.match(said):
        return True
    if element.tag in HEADINGS:
        return "feedback" in element.get("class", "")
    # What docutils calls a sidebar is a box that the author wrote.
    if element.xpath("(self::p | p[1])[@class='sidebar-title']"):
        return False
    names = _names(element)
    is_suspect = _SUSPECT_NAMES.search(names) or element.tag == "form"
    if element.tag == "header" and not element.xpath("ancestor::main | ancestor::article"):
        return element.find(".//h1") is None or element.find(".//a") is not None
    if _FURNITURE_NAMES.search(names):
        # A wrapper is often named for what stands beside the content: "has-sidebar".
        is_wrapper = len(words) > total / 2 and not re.search("cookie|consent", names)
        return not is_wrapper or _is_mostly_links(element, words)
    if is_suspect and len(words) <= min(_SMALL_BOX, total * 0.8):
        return True
    if element.tag in ("ul", "ol"):
        targets = element.xpath(".//a/@href")
        is_suspect = is_suspect or (len(targets) > 1 and all(t.startswith("#") for t in targets))
    return bool(is_suspect or element.tag == "aside") and _is_mostly_links(element, words)


def _names(element: HtmlElement) -> str:
    """Its class and id as words. An id made from its heading or label says nothing of its role."""
    identifier = "" if element.get(LABEL) else element.get("id", "")
    for heading in element.xpath("*[normalize-space()][1]") if identifier else ():
        if heading.tag in HEADINGS and _letters(identifier) == _letters(words_of(heading)):
            identifier = ""
    # A class such as "sidebar-open:hidden" names a condition.
    classes = (name for name in element.get("class", "").split() if not re.search(r"[:\[]", name))
    names = " ".join([*classes, identifier])
    return re.sub(r"[-_]+|(?<=[a-z])(?=[A-Z])", " ", names).lower()


def _letters(text: str) -> str:
    return re.sub(r"[\W\d_]", "", text.lower())


def _is_mostly_links(element: HtmlElement, words: str) -> bool:
    return sum(len(words_of(anchor)) for anchor in element.iter("a")) > 0.7 * len(words)
