"""Markdown and MDX as written for a site generator, reduced to what a reader would see."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from lxml.html import HtmlElement

from retrieval.chunking.plain import inline_text
from retrieval.chunking.sections import github_slug
from sync.cleaning import html_tree
from sync.cleaning.anchors import set_anchors
from sync.cleaning.cleaned import Cleaned
from sync.cleaning.components import read_components
from sync.cleaning.elements import caption, put_first
from sync.cleaning.html import to_markdown
from sync.cleaning.markup import to_html
from sync.cleaning.templates import fill_in
from sync.cleaning.templates.filling import GAP

_OPENING_TITLE = re.compile(r"(?:!\[.*\n+)?(?:# +(.+)|(.+)\n=+[ \t]*(?:\n|$))")
_ALERT = re.compile(r"\[!(\w++)\][+-]?(.*)")
_FEWEST_IN_CONTENTS = 3


@dataclass(frozen=True)
class Setting:
    """Where a page is published, and how its generator spells links and anchors."""

    url: str | None = None
    resolve: Callable[[str], str] = str
    slug: Callable[[str], str] = github_slug
    joiner: str = "-"
    targets: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """The title and the link that each of Sphinx's labels and page names stands for."""


def clean_markdown(text: str, url: str | None = None, is_typed: bool = False) -> Cleaned:
    """For a text that stands alone. One in a folder is filled in from there, then converted."""
    return convert(fill_in(text), Setting(url), is_typed)


def convert(page: Cleaned, setting: Setting, is_typed: bool = False) -> Cleaned:
    """For a page as `fill_in` leaves it."""
    return convert_tree(html_tree.parse(f"<body>{to_html(page.markdown, is_typed)}"), page, setting)


def convert_tree(root: HtmlElement, page: Cleaned, setting: Setting) -> Cleaned:
    """For what a page's markup was parsed into."""
    html_tree.drop_unshown(root)
    unfilled = read_components(root)
    _read_references(root, setting.targets)
    _read_alerts(root)
    _drop_contents(root)
    set_anchors(root, setting.slug, setting.joiner)
    for element in root.iter("a", "img"):
        name = "href" if element.tag == "a" else "src"
        target = element.get(name, "")
        element.set(name, "" if GAP in target else setting.resolve(target))
    markdown = to_markdown(root, setting.url)
    title = page.title or opening_title(markdown)
    return replace(page, title=title, markdown=markdown, unfilled=(*page.unfilled, *unfilled))


def opening_title(markdown: str) -> str | None:
    """The words of the first-level heading that the text begins with."""
    heading = _OPENING_TITLE.match(markdown)
    if heading is None:
        return None
    words = re.sub(r"\{#[^\s{}]*\}$| #+$", "", (heading[1] or heading[2])[:500].strip())
    return inline_text(words) or None


def _read_references(root: HtmlElement, targets: Mapping[str, tuple[str, str]]) -> None:
    for reference in root.xpath(".//*[@x-target]"):
        name = reference.get("x-target").lower()
        if found := targets.get(name) or targets.get(name.rpartition("/")[2]):
            reference.tag = "a"
            reference.set("href", found[1])
            reference.text = found[0] if reference.text.lower() == name else reference.text


def _read_alerts(root: HtmlElement) -> None:
    """A quote that begins with `[!NOTE]`."""
    for first in root.xpath(".//blockquote/*[1][self::p]"):
        if alert := _ALERT.fullmatch(first.text or ""):
            first.text, first.tag = "", "span"
            put_first(first, caption(first, alert[2].strip() or alert[1].capitalize()))
            first.tag = "p"


def _drop_contents(root: HtmlElement) -> None:
    """A list of nothing but links to the page's own headings."""
    for items in root.xpath("body/ul | body/ol"):
        others = items.xpath(
            ".//text()[normalize-space()][not(ancestor::a[starts-with(@href,'#')])]"
        )
        if not others and len(items.findall(".//li")) >= _FEWEST_IN_CONTENTS:
            items.drop_tree()
