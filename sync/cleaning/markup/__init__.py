"""Parses Markdown, with what site generators add to it, into the tree that HTML is read into.

Every generator's construct becomes an element `<x-name>` with its arguments as attributes. What
such an element means is for `components` to say.
"""

import re

from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin

from retrieval.chunking.plain import has_many_open_brackets, markdown_parser
from sync.cleaning.markup.blocks import block_rules
from sync.cleaning.markup.inlines import inline_rules
from sync.cleaning.markup.rendering import render

# Only there does a per cent sign begin a comment.
_OF_MYST = re.compile(r"(?m)(?:```|:::)\{[a-z]|\{(?:ref|doc|term)\}`|^\([\w-]++\)=$")


def _parser() -> MarkdownIt:
    parser = markdown_parser(deepest=60).use(footnote_plugin, inline=False)
    # Addresses are checked and spelled when they are made absolute.
    vars(parser).update(normalizeLink=str, normalizeLinkText=str, validateLink=lambda _: True)
    return parser.use(block_rules).use(inline_rules)


_PARSER = _parser()
_WITHOUT_LINKS = _parser().disable(["link", "image"])
_BLOCKS = _parser().disable(["inline", "text_join", "footnote_tail"])


def to_html(markdown: str, is_typed: bool = False) -> str:
    """In what was typed into a mail or a form, a quote ends with its last marked line."""
    parser = _WITHOUT_LINKS if has_many_open_brackets(markdown) else _PARSER
    setting = {"is_typed": is_typed, "is_myst": bool(_OF_MYST.search(markdown))}
    return render(parser.parse(markdown, setting))


def code_lines(markdown: str) -> list[range]:
    """The lines of each block of code, counted from 0."""
    kinds = ("fence", "code_block", "verbatim")
    blocks = (each for each in _BLOCKS.parse(markdown) if each.type in kinds)
    return [range(*block.map) for block in blocks if block.map]
