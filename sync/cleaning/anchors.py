"""The anchors that a generator gives to headings."""

from collections import Counter
from collections.abc import Callable

from lxml.html import HtmlElement

from retrieval.chunking.sections import github_slug
from sync.cleaning.elements import HEADINGS, words_of
from sync.cleaning.labels import LABEL


def set_anchors(root: HtmlElement, slug: Callable[[str], str], joiner: str) -> None:
    """Written out only where the heading's words, as they will be stored, do not give it."""
    uses: Counter[str] = Counter()
    for heading in root.iter(*HEADINGS):
        if heading.xpath("@id | .//@id | .//a/@name"):
            continue
        words = words_of(heading)
        own = heading.xpath(".//text()[not(ancestor::*[@x-not-in-anchor])]")
        anchor = slug(" ".join("".join(own).replace("\u200b", "").split()))
        uses[anchor] += 1
        if uses[anchor] > 1:
            anchor = f"{anchor}{joiner}{uses[anchor] - 1}"
        if anchor != github_slug(words) or heading.xpath(f"ancestor::*[@{LABEL}]"):
            heading.set("id", anchor)
