"""The block syntax that generators add. Each rule only marks where a construct opens or closes."""

import re
from collections.abc import Callable

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, code, fence, lheading, paragraph

from retrieval.escaping import fence_at_start
from sync.cleaning.markup.tags import HTML_BLOCKS, LONGEST_TAG, Tag, arguments_in, tag_at

_INDENTED = re.compile(r'(?:!!!|\?\?\?\+?) *+([\w-]++)[\w -]*+(?:"(.*)")?|===[!+]{0,2} ++"(.*)"')
_FENCED = re.compile(r"(?::{3,}+|/{3,}+) *+(?:\{([\w:-]++)\}|([\w-]*+))(.*)")
_DIRECTIVE = re.compile(r"\{([a-z][\w:-]*+)\}(.*)|mdx-code-block")
_OPTION = re.compile(r":([\w-]++):(?: ++(.*))?")
_YAML_OPTION = re.compile(r"(type|open|new|select|attrs): ++(.*)")
_MACRO = re.compile(r"\{(?:(start|end)_(\w++)|([a-z]\w*+)((?:\|[^{}|]*+)++)|[a-z]++_\w++)\}")
# Attributes of a block, a place for the contents, an abbreviation and a link's target.
_SAYS_NOTHING = re.compile(
    r"\{:[^{}]*+\}|\{ ?\.[^{}]*+\}|\[\[?_?(?:TOC|toc)_?\]\]?|\*\[[^\]]++\]:.*|\([\w .:-]++\)="
)
_TOC_LIST = re.compile(r"(?:[-*]|1\.) .*+\n *+\{:toc\}")
# Their content is not Markdown.
_VERBATIM = ("pre", "script", "style", "svg", "textarea", "highlight", "CodeBlock", "mermaid")
_CODE_DIRECTIVES = ("code", "code-block", "code-cell", "sourcecode", "math", "mermaid")
_DEEPEST = 40

Rule = Callable[[StateBlock, int, int, bool], bool]


def block_rules(parser: MarkdownIt) -> None:
    ruler = parser.block.ruler
    rules: list[Rule] = [_comment, _tags, _indented, _fenced, _next_tab, _meaning, _one_line]
    for rule in (*rules, _after_quote):
        ruler.before("table", rule.__name__, rule, {"alt": ["paragraph", "blockquote"]})
    ruler.at("code", _code)
    ruler.at("fence", _fence, {"alt": ["paragraph", "reference", "blockquote", "list"]})
    ruler.at("lheading", _underlined)


def _words(state: StateBlock, line: int) -> str:
    return state.src[_start(state, line) : state.eMarks[line]].rstrip()


def _start(state: StateBlock, line: int) -> int:
    return state.bMarks[line] + state.tShift[line]


def _begins(state: StateBlock, line: int, *marks: str) -> bool:
    return state.src.startswith(marks, _start(state, line)) and not state.is_code_block(line)


def _line_at(state: StateBlock, line: int, at: int) -> int:
    while state.eMarks[line] < at and line + 1 < state.lineMax:
        line += 1
    return line


def _push(state: StateBlock, tag: Tag) -> None:
    state.push("tag", "", 0).meta["tag"] = tag
    if tag.name[0].isupper() and not tag.is_empty:
        is_element = tag.closes or not tag.may_be_text or not tag.attributes
        change = is_element * (-1 if tag.closes else 1)
        state.env["components"] = max(0, state.env.get("components", 0) + change)


def _body(state: StateBlock, line: int, end: int, indent: int) -> None:
    """Reads the lines that are indented by at least this much as if they were not."""
    outer, state.blkIndent, state.line = state.blkIndent, indent, line
    if state.level < _DEEPEST:
        state.level += 1
        state.md.block.tokenize(state, line, end)
        state.level -= 1
    state.blkIndent = outer


def _body_below(state: StateBlock, line: int, end: int) -> None:
    state.line, first = line + 1, state.skipEmptyLines(line + 1)
    if first < end and state.sCount[first] > state.sCount[line]:
        _body(state, first, end, min(state.sCount[first], state.sCount[line] + 4))


def _skip_to(state: StateBlock, line: int, at: int) -> None:
    state.bMarks[line], state.tShift[line] = at, 0


def _resume(state: StateBlock, line: int, end: int, at: int) -> None:
    """What follows in the same line begins a paragraph."""
    last, rest = _line_at(state, line, at), state.skipSpaces(at)
    state.line = last + 1
    if rest < state.eMarks[last]:
        _skip_to(state, last, rest)
        paragraph(state, last, end, False)


def _comment(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    if state.env.get("is_myst") and _begins(state, line, "%"):
        state.line = state.line if silent else line + 1
        return True
    if not _begins(state, line, "<!--"):
        return False
    if not silent:
        at = state.src.find("-->", _start(state, line))
        _resume(state, line, end, len(state.src) if at < 0 else at + 3)
    return True


def _tags(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A line of nothing but tags. Any other is a paragraph, though it may end the one before."""
    if not _begins(state, line, "<", "{%", "{{<", "{{%"):
        return False
    tags: list[Tag] = []
    at = _start(state, line)
    while tag := tag_at(state.src, at, at + LONGEST_TAG):
        tags.append(tag)
        at = state.skipSpaces(at + len(tag.source))
    if not tags:
        return False
    first, last = tags[0], _line_at(state, line, at)
    is_block = first.name.lower() in HTML_BLOCKS and first.is_html
    is_alone = at >= state.eMarks[last] and (is_block or not first.is_html)
    if silent:
        is_word = first.is_empty or (first.may_be_text and bool(first.attributes))
        return is_block or (is_alone and not is_word)
    if _holds_code(state, first) and _verbatim(state, line, end, first):
        return True
    if not is_alone:
        return False
    for tag in tags:
        _push(state, tag)
    state.line = last + 1
    if not (tags[-1].closes or tags[-1].is_empty):
        state.sCount[last] = state.sCount[line]
        _body_below(state, last, end)
    return True


def _holds_code(state: StateBlock, tag: Tag) -> bool:
    """Docsy's tabs do where they or their pane name a language."""
    if tag.name == "tabpane":
        state.env["pane"] = tag.attributes
    if tag.name != "tab" or not tag.source.startswith("{{<"):
        return tag.name in _VERBATIM
    said = state.env.get("pane", {}) | tag.attributes
    return said.get("text") != "true" and ("lang" in said or "langequalsheader" in said)


def _verbatim(state: StateBlock, line: int, end: int, tag: Tag) -> bool:
    if tag.closes or tag.is_empty or tag.name in state.env.setdefault("unclosed", set()):
        return False
    start = _start(state, line) + len(tag.source)
    ending = re.compile(rf"(?:</|\{{%-? *end|\{{\{{[<%] */ *){tag.name} *(?:-?%\}}\}}?|>\}}\}}|>)")
    if not (closing := ending.search(state.src, start)):
        state.env["unclosed"].add(tag.name)
        return False
    token = state.push("verbatim", "", 0)
    token.meta["tag"], token.content = tag, state.src[start : closing.start()]
    token.map = [line, _line_at(state, line, closing.end()) + 1]
    _resume(state, line, end, closing.end())
    return True


def _indented(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Python-Markdown's admonitions, folds and tabs."""
    if not _begins(state, line, "!!!", "???", "==="):
        return False
    words = _words(state, line)
    if (match := _INDENTED.fullmatch(words)) and not silent:
        kind, title, tab = match.groups()
        name = "tab" if tab is not None else "details" if words[0] == "?" and title else "callout"
        attributes = {"type": "" if title == "" else kind or "", "title": tab or title or ""}
        _push(state, Tag(name, attributes))
        _body_below(state, line, end)
        _push(state, Tag(name, closes=True))
    return match is not None


def _fenced(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """`:::name Title`, as Docusaurus, VitePress and MyST write it, and `/// name | Title`."""
    match = _begins(state, line, ":::", "///") and _FENCED.fullmatch(_words(state, line))
    if not match:
        return False
    opened: list[str] = state.env.setdefault("fenced", [])
    name, rest = match[1] or match[2], match[3].strip()
    if match[0][0] == "/" and not (rest[:1] in ("", "|") if name else opened and not rest):
        return False
    if silent:
        return True
    state.line = line + 1
    if name or rest:
        title, brace, options = rest.rpartition("{") if rest.endswith("}") else (rest, "", "")
        attributes = arguments_in(options.rstrip("}"), has_flags=True) if brace else {}
        title = title.strip(" |")
        title = title[1:-1] if title.startswith("[") and title.endswith("]") else title
        title, closed, _ = title.rpartition(":::") if title.endswith(":::") else (title, "", "")
        opened.append(name or "div")
        attributes |= _options(state, end, _YAML_OPTION if match[0][0] == "/" else _OPTION)
        _push(state, Tag(opened[-1], {"title": title} | attributes))
        if not closed:
            return True
    if opened[-1:] == ["=="]:
        opened.pop()
        _push(state, Tag("tab", closes=True))
    if opened:
        _push(state, Tag(opened.pop(), closes=True))
    return True


def _next_tab(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """`== Title`, within VitePress's `:::tabs`."""
    opened: list[str] = state.env.get("fenced", [])
    if opened[-1:] not in (["tabs"], ["=="]) or not _begins(state, line, "== "):
        return False
    if not silent:
        if opened[-1] == "==":
            _push(state, Tag("tab", closes=True))
        else:
            opened.append("==")
        _push(state, Tag("tab", {"title": _words(state, line)[3:]}))
        state.line = line + 1
    return True


def _options(state: StateBlock, end: int, form: re.Pattern[str] = _OPTION) -> dict[str, str]:
    options = {}
    while state.line < end and (option := form.fullmatch(_words(state, state.line))):
        options[option[1]] = option[2] or ""
        state.line += 1
    return options


def _fence(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Code, unless it is a directive of MyST's, which holds Markdown."""
    if not fence(state, line, end, silent):
        return False
    if silent or state.level >= _DEEPEST:
        return True
    token, after = state.tokens[-1], state.line
    if not (directive := _DIRECTIVE.fullmatch(token.info.strip())):
        return True
    name, title = directive[1] or "div", (directive[2] or "").strip()
    state.line, last = line + 1, line + 1 + token.content.count("\n")
    options = _options(state, last)
    first = _words(state, min(state.skipEmptyLines(state.line), state.lineMax))
    if name in _CODE_DIRECTIVES or (not title and first.startswith(("$ ", ">>> "))):
        token.info = f'{title or "text"} title="{options.get("caption", "")}"'
        token.content = state.getLines(state.line, last, state.sCount[line], True)
    else:
        state.tokens.pop()
        # Docusaurus's block is no element: it may open one that a later block closes.
        _push(state, Tag(name, {"title": title} | options, is_empty=not directive[1]))
        # A paragraph looks for its end as far as `lineMax`.
        line_max, state.lineMax = state.lineMax, last
        _body(state, state.line, last, state.blkIndent)
        state.lineMax = line_max
        if directive[1]:
            _push(state, Tag(name, closes=True))
    state.line = after
    return True


def _meaning(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """What a term means. Its further paragraphs are indented like code."""
    if not _begins(state, line, ": ") or _words(state, line)[1:].strip()[:1] in ("", "|"):
        return False
    if state.level >= _DEEPEST:
        return False
    if not silent:
        indent = state.sCount[line] + 2
        _skip_to(state, line, state.skipSpaces(_start(state, line) + 1))
        state.sCount[line] = indent
        _push(state, Tag("meaning"))
        _body(state, line, end, indent)
        _push(state, Tag("meaning", closes=True))
    return True


def _one_line(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Macros such as `{start_tabs}` and `{tab|desktop}`, and lines that show nothing."""
    if not silent and _TOC_LIST.match(state.src, _start(state, line)):
        state.line = line + 1
        return True
    if not _begins(state, line, "{", "[", "*[", "("):
        return False
    words = _words(state, line)
    macro = _MACRO.fullmatch(words)
    if not (macro or _SAYS_NOTHING.fullmatch(words)):
        return False
    if not silent:
        state.line = line + 1
        if macro and macro[3] == "tab":
            _push(state, Tag("tab", {"value": macro[4][1:]}, words))
        elif macro:
            _push(state, Tag(macro[2] or "macro", source=words, closes=macro[1] == "end"))
    return True


def _after_quote(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """An answer typed under a quoted question is no part of it."""
    return silent and state.parentType == "blockquote" and state.env.get("is_typed", False)


def _code(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Indentation makes no code of a fence or a closing tag, nor of anything in a component."""
    if not state.is_code_block(line):
        return False
    words = _words(state, line)
    is_markup = fence_at_start(words) or words.startswith(("</", "!!! "))
    if (is_markup or state.env.get("components")) and state.level < _DEEPEST:
        _body(state, line, end, state.sCount[line])
        return True
    return code(state, line, end, silent)


def _underlined(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Two dashes start a signature, and underline nothing."""
    count = len(state.tokens)
    if not lheading(state, line, end, silent):
        return False
    if len(_words(state, state.line - 1)) < len("---"):
        del state.tokens[count:]
        return False
    return True
