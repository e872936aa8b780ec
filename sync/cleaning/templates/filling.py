"""Puts in each template tag's place what it stands for, or notes that it left a gap."""

import re
from collections import ChainMap
from collections.abc import Iterator, Mapping, MutableMapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from html import escape
from typing import Any

from retrieval.escaping import code_block
from sync.cleaning.markup.tags import Tag
from sync.cleaning.templates import modules
from sync.cleaning.templates.expressions import holds, names_in, text_of, value_of
from sync.cleaning.templates.folder import Folder, Fragment, NotIncluded
from sync.cleaning.templates.including import Include, include_in, includes_of
from sync.cleaning.templates.modules import Component
from sync.cleaning.templates.nesting import Node, nested
from sync.cleaning.templates.scanning import Piece, scan
from sync.cleaning.templates.shortcodes import shortcode_text, unshown_shortcodes

GAP = "…"
MOST_INCLUDES = 200
MOST_CHARACTERS = 5_000_000

_MARKUP = (".md", ".mdx", ".markdown", ".html", ".liquid", ".txt")
_OF_A_GENERATOR = re.compile(r"\s*+(?:(?:site|page|include|config|space|props)\.|[$.])")
_AMONG_ATTRIBUTES = re.compile(r'<\w++(?: [^<>" ]*+(?:"[^"]*+")?)*? $')
_TEXTS = ("content", "text", "body", "message", "title")
_MOST_STEPS = 200_000
DEEPEST = 10


@dataclass(frozen=True)
class _Context:
    files: tuple[str, ...]
    """The file being read, after those that led to it."""
    scope: MutableMapping[str, Any]


class Filler:
    def __init__(self, folder: Folder | None, fields: Mapping[str, Any]) -> None:
        self.unfilled: dict[str, None] = {}
        self._folder = folder
        self._includes = self._characters = self._steps = 0
        site = {"site": {"baseurl": "", "url": ""}, **(folder.variables if folder else {})}
        own = dict.fromkeys(("$frontmatter", "frontmatter", "frontMatter"), fields)
        own["page"] = {"meta": fields, **fields}
        substitutions = value_of("myst.substitutions", fields)
        plain = substitutions if isinstance(substitutions, dict) else {}
        self._globals = {**site, **plain, **own}
        self._fields = fields

    def fill(self, page: Fragment, is_code: bool = False) -> str:
        return self._file(page.text, _Context((page.name,), ChainMap({}, self._globals)), is_code)

    def _file(self, text: str, context: _Context, is_code: bool = False) -> str:
        pieces = list(scan(text, is_code))
        for piece in pieces:
            if piece.kind == "module":
                self._declare(piece.parts, context)
        components = {name for name, is_ in context.scope.items() if isinstance(is_, Component)}
        if self._folder:
            components |= unshown_shortcodes(pieces, self._folder, context.files[-1])
        return self._all(nested(pieces, components), context)

    def _all(self, nodes: Sequence[Node], context: _Context) -> str:
        return "".join(self._one(node, context) for node in nodes)

    def _one(self, node: Node, context: _Context) -> str:
        piece = node.piece
        self._steps += 1
        match piece.kind:
            case "comment" | "module":
                return ""
            case "condition":
                return self._gap(piece, "its condition cannot be checked")
            case "heading id":
                return f"{{#{piece.parts['id']}}}"
            case "escaped":
                return _shown(piece, "{{{{{mark}{words}{end}}}}}".format(**piece.parts))
            case "raw":
                return _shown(piece, piece.source)
            case "variable":
                return self._variable(piece, context)
            case "expression":
                return self._expression(piece, context)
            case "tag" if piece.tag:
                return self._tag(node, piece.tag, context)
            case "text":
                return piece.source
        is_example = piece.in_code and not (piece.kind == "snippet" and piece.begins_its_line)
        if self._folder is None and (piece.in_code or piece.kind == "listing"):
            return piece.source
        if is_example and (piece.source.startswith("{!") or not piece.begins_its_line):
            return piece.source
        texts = (self._include(piece, each, context, is_example) for each in includes_of(piece))
        return f"\n{piece.margin}".join(texts)

    def _gap(self, piece: Piece, why: str = "", instead: str | None = None) -> str:
        source = " ".join((piece.tag or piece).source[:120].split())
        if piece.kind == "condition":
            source = source.partition("<")[0] + GAP
        self.unfilled[f"{source} ({why})" if why else source] = None
        if _AMONG_ATTRIBUTES.search(piece.before):
            return ""
        return instead or ("" if piece.begins_its_line and piece.kind != "variable" else GAP)

    def _counted(self, piece: Piece, text: str) -> str:
        self._characters += len(text)
        if self._characters > MOST_CHARACTERS:
            return self._gap(piece, f"the page would grow past {MOST_CHARACTERS:,} characters")
        first, *rest = text.strip("\n").split("\n")
        return "\n".join([first, *(piece.margin + line for line in rest)])

    def _variable(self, piece: Piece, context: _Context) -> str:
        expression = piece.parts["expression"]
        # A bare name in an example is the reader's, whatever the front matter holds.
        scope = context.scope if piece.in_code else ChainMap(context.scope, dict(self._fields))
        is_literal = piece.in_code and not re.match(r"\s*+[A-Za-z$]", expression)
        if not is_literal and (text := text_of(value_of(expression, scope))) is not None:
            return self._counted(piece, text)
        if piece.in_code or piece.before.endswith("="):
            return piece.source
        if expression.strip().startswith("include."):
            return ""
        # Help texts show their product's own placeholders, such as {{ticket.id}}.
        is_template = self._folder is not None and expression[0] == " "
        return (
            self._gap(piece) if is_template or _OF_A_GENERATOR.match(expression) else piece.source
        )

    def _expression(self, piece: Piece, context: _Context) -> str:
        expression = piece.parts["expression"]
        name, is_attribute = expression.partition(".")[0], piece.before.endswith("=")
        is_mdx = context.files[-1].endswith(".mdx")
        is_declared = name in context.scope and name not in self._globals
        if piece.in_code and not (is_declared and piece.before.strip()[-1:] in ("", ">")):
            return piece.source
        if not (is_declared or name == "frontMatter" or (is_mdx and name[0] in "\"'")):
            is_prop = name == "props" or (is_mdx and len(context.files) > 1 and not is_attribute)
            return self._gap(piece) if is_prop else piece.source
        text = text_of(value_of(expression, context.scope))
        if is_attribute:
            return f'"{escape(text or "")}"'
        return self._gap(piece, instead=GAP) if text is None else self._counted(piece, text)

    def _tag(self, node: Node, tag: Tag, context: _Context) -> str:
        piece, scope = node.piece, context.scope
        if isinstance(component := scope.get(tag.name), Component) and piece.source == tag.source:
            props = self._arguments(tag, context) | {"children": self._all(node.body, context)}
            return self._include(piece, Include(component.file, arguments=props), context, False)
        if tag.name in ("param", "_param") and tag.source.startswith("{{"):
            known = ChainMap(dict(self._fields), scope.get("params", {}))
            text = text_of(value_of(tag.attributes.get("arg0", ""), known))
            return text or (piece.source if piece.in_code else self._gap(piece, instead=GAP))
        if piece.in_code:
            return piece.source
        if tag.name in ("ref", "relref", "link", "post_url") and piece.before[-1:] in "(\"' /}":
            return _source_file(tag) or piece.source
        if tag.source.startswith("{%") and (text := self._control(node, tag, context)) is not None:
            return text
        if piece.source == tag.source and (
            wanted := include_in(tag, self._arguments(tag, context))
        ):
            return self._include(piece, wanted, context, is_example=False)
        if node.branches and tag.source.startswith("{{"):
            return ""  # Only an unshown shortcode is given its body.
        if piece.source == tag.source and (text := self._shortcode(tag, context)):
            return self._counted(piece, text)
        if tag.source.startswith("{") and "{{" in tag.source[2:]:
            return piece.source[:2] + self._file(piece.source[2:], context, is_code=True)
        return piece.source

    def _shortcode(self, tag: Tag, context: _Context) -> str | None:
        if self._folder is None or tag.closes or not tag.source.startswith("{{"):
            return None
        return shortcode_text(tag, self._folder, context.files[-1])

    def _arguments(self, tag: Tag, context: _Context) -> dict[str, Any]:
        """In Liquid a value without quotes is a variable, and in JSX one in braces is."""
        arguments: dict[str, Any] = dict(tag.attributes)
        for name, value in tag.attributes.items():
            if value.startswith("{") or (f"={value}" in tag.source and tag.source[:2] == "{%"):
                arguments[name] = value_of(value.strip("{}"), context.scope)
            elif "{{" in value:
                arguments[name] = self._file(value, context, is_code=True)
        return arguments

    def _control(self, node: Node, tag: Tag, context: _Context) -> str | None:
        """Liquid's own statements."""
        words, scope = _words_after_name(tag), context.scope
        match tag.name:
            case "assign" | "set":
                name, _, expression = words.partition("=")
                scope[name.strip()] = value_of(expression, scope)
            case "capture":
                scope[words] = self._all(node.body, context)[:MOST_CHARACTERS].strip()
            case "if" | "unless":
                return self._all(self._branch(node, scope), context)
            case "for":
                return "".join(self._rounds(node, words, context))
            case _:
                return None
        return ""

    def _branch(self, node: Node, scope: Mapping[str, Any]) -> Sequence[Node]:
        """Text under a condition that cannot be checked may be for a few readers only."""
        for piece, body in node.branches:
            assert piece.tag
            if piece.tag.name == "else":
                return body
            condition = _words_after_name(piece.tag)
            unknown = [name for name in names_in(condition) if value_of(name, scope) is None]
            if unknown and self._folder is None:
                return body
            if any(not name.startswith(("include.", "page.")) for name in unknown):
                self._gap(piece, "its condition cannot be checked")
                if piece.tag.name == "unless":
                    continue
            if holds(condition, scope) != (piece.tag.name == "unless"):
                return body
        return ()

    def _rounds(self, node: Node, words: str, context: _Context) -> Iterator[str]:
        name, _, source = words.partition(" in ")
        items = value_of(source.strip().partition(" ")[0], context.scope)
        if not isinstance(items, list | dict):
            yield self._gap(node.piece)
            return
        for item in [list(pair) for pair in items.items()] if isinstance(items, dict) else items:
            if self._steps > _MOST_STEPS or self._characters > MOST_CHARACTERS:
                yield self._gap(node.piece, "it repeats too often")
                return
            context.scope[name.strip()] = item
            self._steps += 1
            self._characters += len(text := self._all(node.body, context))
            yield text

    def _include(self, piece: Piece, wanted: Include, context: _Context, is_example: bool) -> str:
        known = context.scope.get(piece.tag.name) if piece.tag else None
        markup = known.markup if isinstance(known, Component) else None
        try:
            if markup is None:
                fragment = self._read(wanted.file, context)
            else:
                fragment = self._admitted(
                    Fragment(f"{wanted.file} {hash(markup)}", markup), context
                )
            text = wanted.cut(fragment.text)
        except NotIncluded as error:
            said = (text_of(wanted.arguments.get(name)) for name in (*_TEXTS, "children"))
            instead = " ".join(filter(None, said))
            return piece.source if is_example else self._gap(piece, str(error), instead)
        if wanted.fence is not None:
            text = code_block(text.strip("\n"), wanted.fence)
        elif not piece.in_code and (markup or fragment.name.endswith(_MARKUP)):
            if fragment.name.endswith(".html") and "<pre" not in text:
                text = "\n".join(line.strip() for line in text.split("\n"))
            given = {"include": wanted.arguments, "props": wanted.arguments, **wanted.arguments}
            scope = ChainMap(_ByAnyCase(given), context.scope)
            text = self._file(text, _Context((*context.files, fragment.name), scope))
        return self._counted(piece, text)

    def _read(self, reference: str, context: _Context) -> Fragment:
        if self._folder is None:
            raise NotIncluded("only a page in a folder can include another")
        self._admitted(Fragment("", ""), replace(context, files=()))
        return self._admitted(self._folder.read(reference, context.files[-1]), context)

    def _admitted(self, fragment: Fragment, context: _Context) -> Fragment:
        if fragment.name in context.files:
            raise NotIncluded(f"a loop: {' includes '.join((*context.files, fragment.name))}")
        self._includes += bool(fragment.name)
        is_large = self._includes > MOST_INCLUDES or self._characters > MOST_CHARACTERS
        if is_large or len(context.files) > DEEPEST:
            raise NotIncluded("the page includes too much")
        return fragment

    def _declare(self, parts: Mapping[str, str], context: _Context) -> None:
        scope, file = context.scope, parts["file"].rpartition("!")[2]
        if parts["name"]:
            scope[parts["name"]] = modules.exported(parts["value"], context.files[-1])
        for name, theirs in modules.imported(parts["names"]):
            scope[name] = None
            if not theirs and file.endswith((".md", ".mdx")) and "!" not in parts["file"]:
                scope[name] = Component(file)
            elif file.endswith((".md", ".mdx", ".js", ".jsx", ".ts")) or "!" in parts["file"]:
                with suppress(NotIncluded):
                    scope[name] = _export_of(self._read(file, context), theirs, parts["file"])


class _ByAnyCase(dict[str, Any]):
    """Attributes are kept in lower case, and props are used as they were written."""

    def __contains__(self, key: object) -> bool:
        return super().__contains__(key) or super().__contains__(str(key).lower())

    def __missing__(self, key: str) -> Any:
        if key == key.lower() or key[0].isupper():
            raise KeyError(key)
        return self[key.lower()]


def _export_of(file: Fragment, name: str, reference: str) -> Any:
    if "!" in reference:
        return file.text
    exports = (each.parts for each in scan(file.text) if each.kind == "module")
    source = next((each["value"] for each in exports if name and each["name"] == name), "")
    return modules.exported(source, file.name)


def _shown(piece: Piece, text: str) -> str:
    return text if piece.in_code else text.replace("{", "\\{")


def _words_after_name(tag: Tag) -> str:
    return " ".join(tag.source[2:-2].strip("-").split()[1:])


def _source_file(tag: Tag) -> str:
    """As a link to a source file, which is later made a link to its page."""
    path, mark, anchor = tag.attributes.get("arg0", tag.attributes.get("path", "")).partition("#")
    path = {"link": f"/{path.lstrip('/')}", "post_url": f"/_posts/{path}"}.get(tag.name, path)
    is_page = path and not re.search(r"\.[a-z]{2,8}$", path)
    return f"{path.rstrip('/')}.md{mark}{anchor}" if is_page else path + mark + anchor
