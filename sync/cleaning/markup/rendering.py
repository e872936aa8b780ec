"""Tokens as HTML, once it is known which tags are elements and which are only text."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from html import escape

from markdown_it.token import Token

from sync.cleaning.hidden import is_hidden
from sync.cleaning.markup.tags import HTML_BLOCKS, Tag, arguments_in, literal

_NEEDS_NO_END = ("br", "hr", "wbr", "li", "td", "th", "tr", "dt", "dd", "p", "thead", "tbody")
_NOT_IN_A_NAME = re.compile(r"[^a-z0-9]")
_ATTRIBUTE_NAME = re.compile(r"[a-z][a-z0-9_-]*+")
_LANGUAGE = re.compile(r"[\w+#-]*+")
_TAB_NAME = re.compile(r"\[([^\[\]]++)\]")
# A reference repeats its address wherever it is used, so a small page could grow without end.
_MOST_REPEATED_CHARACTERS = 500_000


def render(tokens: Sequence[Token]) -> str:
    flat = list(_flattened(tokens))
    _pair([token.meta["tag"] for token in flat if token.type == "tag"])
    return "".join(_Renderer().pieces(flat))


def _flattened(tokens: Sequence[Token]) -> Iterator[Token]:
    for token in tokens:
        yield from (token.children or ()) if token.type == "inline" else (token,)


def _pair(tags: Sequence[Tag]) -> None:
    opened: defaultdict[str, list[Tag]] = defaultdict(list)
    for tag in tags:
        same = opened[tag.name.lower()]
        if tag.closes and same:
            same.pop().is_paired = tag.is_paired = True
        elif not (tag.closes or tag.is_empty):
            same.append(tag)


class _Renderer:
    def __init__(self) -> None:
        self._addresses: set[str] = set()
        self._repeated = 0

    def pieces(self, tokens: Sequence[Token]) -> Iterator[str]:
        is_bare = False
        for at, token in enumerate(tokens):
            if token.type == "paragraph_open":
                # An element that opens here may run on into further paragraphs.
                is_bare = _opens_a_block(tokens[at + 1])
                yield "" if is_bare else "<p>" if not token.hidden else "<p tight>"
            elif token.type == "paragraph_close":
                yield " " if is_bare else "</p>"
            else:
                yield self._html(token)

    def _html(self, token: Token) -> str:
        match token.type:
            case "text":
                return escape(token.content)
            case "softbreak":
                return "<br soft>"
            case "code_inline":
                return f"<code>{escape(token.content)}</code>"
            case "fence" | "code_block":
                return code_block_html(token.content, token.info.strip())
            case "verbatim":
                return _verbatim(token.meta["tag"], token.content)
            case "tag":
                html = _tag(token.meta["tag"])
                return f"<p>{html}</p>" if token.block and not html.startswith("<") else html
            case "id":
                return f'<span id="{escape(token.content)}"></span>' if token.content else ""
            case "image":
                words = "".join(child.content for child in token.children or ())
                return opening_tag("img", {"alt": words, "src": self._address(token, "src")})
            case "link_open":
                bare = {"x-bare": ""} if token.markup == "autolink" else {}
                return opening_tag("a", {"href": self._address(token, "href"), **bare})
            case "footnote_ref":
                return f'<x-footnoteref note="{token.meta["id"]}"></x-footnoteref>'
            case "footnote_open":
                return f'<x-footnote note="{token.meta["id"]}">'
            case "footnote_close":
                return "</x-footnote>"
        if not token.tag:
            return ""
        start = {"start": str(token.attrs["start"])} if "start" in token.attrs else {}
        return f"</{token.tag}>" if token.nesting < 0 else opening_tag(token.tag, start)

    def _address(self, token: Token, name: str) -> str:
        address = str(token.attrs[name])
        self._repeated += len(address) * (address in self._addresses)
        is_refused = address in self._addresses and self._repeated > _MOST_REPEATED_CHARACTERS
        self._addresses.add(address)
        return "" if is_refused else address


def _opens_a_block(token: Token) -> bool:
    tag: Tag | None = token.meta.get("tag")
    if tag is None or not tag.is_html:
        return False
    return tag.name.lower() in HTML_BLOCKS and _tag(tag).startswith("<")


def _tag(tag: Tag) -> str:
    attributes = {
        name.replace("classname", "class"): value
        for name, value in tag.attributes.items()
        if _ATTRIBUTE_NAME.fullmatch(name) and (name, value) != ("hidden", "false")
    }
    is_xml = tag.source[:1] == "<" and tag.name[0].islower() and "-" not in tag.name
    is_text = tag.may_be_text and not tag.is_paired and not tag.closes
    if tag.is_html:
        name = tag.name.lower()
        if is_text and (attributes or name not in _NEEDS_NO_END) and not is_hidden(attributes):
            return escape(tag.source)
        ending = f"</{name}>" if tag.closes or (tag.is_empty and name != "br") else ""
        return ending if tag.closes else opening_tag(name, attributes) + ending
    if is_xml or is_text:
        return escape(tag.source)
    name = "x-" + _NOT_IN_A_NAME.sub("", tag.name.lower())
    if tag.closes:
        return f"</{name}>" if tag.is_paired else "<!---->"
    opening = opening_tag(name, attributes | {"x-source": tag.source[:200]})
    return opening if tag.is_paired else f"{opening}</{name}>"


def opening_tag(name: str, attributes: Mapping[str, str]) -> str:
    said = "".join(f' {key}="{escape(value)}"' for key, value in attributes.items())
    return f"<{name}{said}>"


def code_block_html(code: str, info: str) -> str:
    """Generators name a block in brackets, in a `title`, or in bare words after its language."""
    language = found[0] if (found := _LANGUAGE.match(info)) else ""
    arguments = arguments_in(info[len(language) :])
    bracketed = _TAB_NAME.search(info)
    title = bracketed[1] if bracketed else arguments.get("title") or arguments.get("filename", "")
    words = (word for key, word in arguments.items() if key.startswith("arg") and "{" not in word)
    attributes = {"class": f"language-{language}", "x-title": title, "x-words": " ".join(words)}
    return f"{opening_tag('pre', attributes)}{escape(code)}</pre>"


def _verbatim(tag: Tag, content: str) -> str:
    if tag.is_html:
        return f"{_tag(Tag(tag.name, tag.attributes, '<=', is_paired=True))}{content}</{tag.name}>"
    code = content.strip()
    code = (literal(code[1:-1]) if code.startswith("{") else None) or content
    said = tag.attributes
    if tag.name != "tab":
        return code_block_html(textwrap.dedent(code), said.get("arg0") or said.get("language", ""))
    block = code_block_html(textwrap.dedent(code), said.get("lang", ""))
    return f"{_tag(replace(tag, is_paired=True))}{block}</x-tab>"
