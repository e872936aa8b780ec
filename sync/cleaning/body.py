"""Tells HTML, Markdown and plain text apart, for a record that does not say which it holds."""

import re

from retrieval.escaping import FENCE
from sync.cleaning.front_matter import has_front_matter
from sync.cleaning.html import clean_html
from sync.cleaning.markdown import clean_markdown
from sync.cleaning.page import clean_page
from sync.cleaning.text import Heading, clean_text, text_blocks

_WHOLE_PAGE = re.compile(r"\s*(?:<\?xml[^<>]*>\s*)?<(?:!doctype html|html)\b", re.IGNORECASE)
_OPENS_WITH_BLOCK = re.compile(
    r"\s*(?:<!--[^>]*>\s*)*+<(?:p|div|h[1-6]|ul|ol|dl|table|section|article|blockquote|pre|body"
    r"|figure|details|span|font|style|meta|img)(?:\s[^<>=]*=[^<>]*)?>",
    re.IGNORECASE,
)
_HTML_BREAK = re.compile(r"<br\s*/?>|</(?:p|div|li|tr|h[1-6])>", re.IGNORECASE)
# A longer row underlines a heading in plain text.
_FENCE = re.compile(rf"^ *(?![`~]{{4}}){FENCE}[\w+-]* *\r?$", re.MULTILINE)
# A lone "# " starts a shell comment as often as a heading, so it counts only on the first line.
_MARKDOWN_HEADING = re.compile(
    r"\A\s*# \S.*\n(?!# )|(?:\A|\n)#{2,6} +[^\s#].*(?<!#)$", re.MULTILINE
)
_MARKDOWN_SIGN = re.compile(
    r"\]\((?:https?:|mailto:|[/#.]|[\w/-]+\.\w+[)#])|(?<![*\w/])\*\*\w[^*\n]{0,200}(?<=\S)\*\*(?!\*)"
    r"|(?<![`\w])`[^`\s][^`\n]{0,200}`|^\|? *:?-{3,}:? *\|[-:| ]*\r?$|^\[[^\]\n]+\]: +https?:"
    r"|</(?:a|b|strong|i|em|code|kbd)>",
    re.MULTILINE,
)


def clean_body(text: str, url: str | None = None) -> str:
    if _WHOLE_PAGE.match(text):
        return clean_page(text, url).markdown
    structure = len(_MARKDOWN_HEADING.findall(text)) + len(_FENCE.findall(text))
    if _is_html(text, structure):
        return clean_html(text, url)
    signs = 2 * structure + len(_MARKDOWN_SIGN.findall(text))
    if has_front_matter(text) or (signs and signs > _plain_signs(text)):
        return clean_markdown(text, url, is_typed=True).markdown
    return clean_text(text)


def _is_html(text: str, markdown_structure: int) -> bool:
    if markdown_structure and "<pre" not in text:
        return False
    if _OPENS_WITH_BLOCK.match(text):
        return "</" in text or "/>" in text or "<br" in text
    if "<" not in text:
        return False
    # HTML ignores line ends, so text that relies on them only quotes or sprinkles some tags.
    breaks = len(_HTML_BREAK.findall(re.sub(r"`[^`\n]*`", "", text)))
    return breaks > text.strip().count("\n") / 2 and not re.search(r"^\|.*<br", text, re.MULTILINE)


def _plain_signs(text: str) -> int:
    """Headings that Markdown would not show as such, and paths whose backslashes it would eat."""
    capitals = sum(isinstance(b, Heading) and b.text.isupper() for b in text_blocks(text))
    return 2 * capitals + len(re.findall(r"\\[*.\\]", re.sub(r"`[^`]*`", "", text))) // 2
