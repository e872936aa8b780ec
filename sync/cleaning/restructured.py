"""reStructuredText as HTML, with Sphinx's directives and roles as the same elements as MyST's."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from docutils import nodes
from docutils.core import publish_parts
from docutils.parsers.rst import Directive, directives, roles
from lxml.html import HtmlElement

from sync.cleaning import html_tree
from sync.cleaning.cleaned import Cleaned
from sync.cleaning.elements import caption, words_of
from sync.cleaning.markdown import Setting, convert_tree
from sync.cleaning.markup.rendering import code_block_html, opening_tag
from sync.cleaning.templates.filling import GAP

_DIRECTIVE = re.compile(r"\.\. ++(?:\|[^|\n]{1,80}+\| ++)?([\w.+-]++(?::[\w.+-]++){0,3}+) ?::")
_ROLE = re.compile(r"(?<![\w:]):([\w.+-]{1,40}+(?::[\w.+-]{1,40}+){0,3}+):`")
# All others are Sphinx's or an extension's, or could read a file or hold a script.
_LEFT_TO_DOCUTILS = (
    *("image", "figure", "table", "list-table", "csv-table", "replace", "unicode", "rubric"),
    *("parsed-literal", "container", "topic", "sidebar", "epigraph", "compound", "class"),
)
_CODE = ("code", "code-block", "sourcecode", "math", "doctest", "code-tab")
# These take no argument, and their text may begin in its place.
_TAKE_TEXT = (
    *("note", "tip", "hint", "warning", "danger", "caution", "important", "attention", "error"),
    "seealso",
)
_SETTINGS = {
    **dict.fromkeys(("file_insertion_enabled", "doctitle_xform", "docinfo_xform"), False),
    "report_level": 3,
    "halt_level": 5,
    "warning_stream": False,
    **dict.fromkeys(("_disable_config", "strip_comments"), True),
    "embed_stylesheet": False,
    "initial_header_level": 1,
    "syntax_highlight": "none",
    "line_length_limit": 100_000,
}


def convert_restructured(page: Cleaned, setting: Setting) -> Cleaned:
    text = page.markdown
    for name in {name.lower() for name in _DIRECTIVE.findall(text)} - {*_LEFT_TO_DOCUTILS}:
        directives.register_directive(name, _AnyDirective)
    for name in {name.lower() for name in _ROLE.findall(text)}:
        roles.register_local_role(name, _any_role)
    html = publish_parts(text, writer="html5", settings_overrides=_SETTINGS)["body"]
    root = html_tree.parse(f"<body>{html}")
    unfilled = _without_errors(root)
    for literal in root.xpath(".//span[contains(@class, 'docutils literal')]"):
        literal.tag = "code"
    for rubric in root.xpath(".//p[@class='rubric']"):
        rubric.addprevious(caption(rubric, words_of(rubric)))
        rubric.drop_tree()
    return convert_tree(root, replace(page, unfilled=(*page.unfilled, *unfilled)), setting)


def _without_errors(root: HtmlElement) -> list[str]:
    """docutils writes into the page what it could not read. Returns what has left a gap."""
    unfilled = []
    for problem in root.xpath(".//span[@class='problematic']"):
        words = problem.text or ""
        if words.startswith("|"):
            unfilled.append(words)
        problem.text = GAP if words.startswith("|") else words.rstrip("`_").removeprefix("`")
        for link in problem.xpath("parent::a"):
            link.tag = "span"
    for message in root.xpath(".//*[@class='system-message'][pre]"):
        unfilled.append(f"{words_of(message.find('pre'))[:80]} (it is not valid)")
    for message in root.xpath(".//*[@class='system-message' or @class='system-messages']"):
        message.drop_tree()
    return unfilled


class _AnyOption(dict[str, Any]):
    def __missing__(self, name: str) -> Any:
        return directives.unchanged


class _AnyDirective(Directive):
    has_content = True
    optional_arguments = 1
    final_argument_whitespace = True
    option_spec = _AnyOption(name=directives.unchanged)

    def run(self) -> list[nodes.Node]:
        name, argument = self.name.lower(), "".join(self.arguments)
        title, _, more = argument.partition("\n")
        if name in ("meta", "raw", "highlight", "index", "role", "default-role"):
            return []
        if name in _CODE:
            language, _, label = argument.partition(" ")
            label = label or self.options.get("caption") or language * (name == "code-tab")
            return [_raw(code_block_html("\n".join(self.content), f'{language} title="{label}"'))]
        body = nodes.container()
        if name in _TAKE_TEXT:
            title, more = "", argument
        if more:
            body += nodes.paragraph("", "", *self.state.inline_text(more, self.lineno)[0])
        self.state.nested_parse(self.content, self.content_offset, body)
        element = "x-" + re.sub(r"[^a-z0-9]", "", name)
        said = {key: value for key, value in self.options.items() if key.isalpha()}
        is_empty = not body.children and not name.startswith("version")
        said |= {"title": "" if is_empty else title, "x-source": f".. {name}:: {argument[:80]}"}
        return [_raw(opening_tag(element, said)), *body.children, _raw(f"</{element}>")]


def _any_role(
    name: str, rawtext: str, text: str, *_: Any, **__: Any
) -> tuple[list[Any], list[Any]]:
    said: Mapping[str, str] = {"type": name.rpartition(":")[2], "text": nodes.unescape(text)}
    return [_raw(f"{opening_tag('x-role', said)}</x-role>")], []


def _raw(html: str) -> nodes.raw:
    return nodes.raw("", html, format="html")
