"""Markdown from articles and models, as HTML that can run nothing and load nothing."""

from collections.abc import Callable, Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

Find = Callable[[str], Sequence[tuple[int, int]]]
"""Where a text is to be marked."""


def is_web_address(url: str | None) -> bool:
    return url is not None and url.lower().startswith(("http://", "https://"))


def to_html(markdown: str, find: Find | None = None) -> Markup:
    """What `find` finds in the words is marked."""
    tokens = _PARSER.parse(markdown)
    for token in tokens:
        token.attrs.pop("style", None)  # a table's alignment, which the CSP would refuse
        if token.type in ("heading_open", "heading_close"):
            token.tag = "h4"  # quoted text must not compete with the page's own outline
        _keep_only_web_links(token.children or [])
    return Markup(_PARSER.renderer.render(tokens, _PARSER.options, {"find": find}))


def marked(text: str, find: Find | None) -> Markup:
    pieces, done = [], 0
    for start, end in find(text) if find else ():
        pieces += [escape(text[done:start]), Markup("<mark>{}</mark>").format(text[start:end])]
        done = end
    return Markup().join([*pieces, text[done:]])


def _keep_only_web_links(inline: Sequence[Token]) -> None:
    tag = "a"
    for token in inline:
        if token.type == "link_open":
            address = str(token.attrs["href"])
            tag = "a" if is_web_address(address) else "span"
            token.attrs = {"href": address, "rel": "noopener noreferrer"} if tag == "a" else {}
        if token.type in ("link_open", "link_close"):
            token.tag = tag


def _image_in_words(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    described = tokens[index].content
    return str(escape(f"[image: {described}]" if described else "[image]"))


def _words_in(wrapping: str) -> Callable[..., str]:
    def render(_: Any, tokens: Sequence[Token], index: int, __: Any, env: Any) -> str:
        return wrapping.format(marked(tokens[index].content, env["find"]))

    return render


_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_PARSER.add_render_rule("image", _image_in_words)
_PARSER.add_render_rule("text", _words_in("{}"))
_PARSER.add_render_rule("code_inline", _words_in("<code>{}</code>"))
for _block in ("fence", "code_block"):
    _PARSER.add_render_rule(_block, _words_in("<pre><code>{}</code></pre>\n"))
