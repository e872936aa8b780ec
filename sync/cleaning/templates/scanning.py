"""Cuts a text into plain runs and template tags, and tells which of the tags stand in code."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

import regex

from sync.cleaning.markup import code_lines
from sync.cleaning.markup.tags import LONGEST_TAG, Tag, balanced, tag_at

# A comment that is never closed hides the rest of the page, as it does in a browser.
_COMMENT = (
    r"(?s:<!--.*?(?:-->|\Z)|\{#\s.{0,2000}?#\}"
    r"|(?:\{/\*(?:(?!\{/\*|\*/\}).){0,20000}+){1,8}+\*/\}"
    r"|\{%-? *comment *-?%\}.*?(?:\{%-? *endcomment *-?%\}|\Z)"
    r"|\{\{-? ?/\*.*?(?:\*/ ?-?\}\}|\Z)|\{\{!--.*?(?:--\}\}|\Z)|\{\{![^{}]*+\}\}"
    r"|\{\{[<%] ?comment ?[>%]\}\}.*?(?:/comment ?[>%]\}\}|\Z)|\{#[^{}#]*+#\}"
    r"|\{::comment\}.*?(?:\{:/(?:comment)?\}|\Z)|\{>>[^{}]*?<<\}|\{--[^{}]*?--\}"
    # Obsidian's, but not a merge tag such as %%name%%.
    r"|(?<![\w%])%%(?!\w++%%)(?:[^%]++|%(?!%))++%%(?!\w)"
    r"|^\[[^\[\]\n]{0,20}+\]: *+(?:#|<>) ++[(\"'][^\n]*+)"
)
_MODULE = (
    r"""^import\s+(?:(?<names>[\w*{][\w\s{},*$]{0,2000}?)\sfrom\s+)?['"](?<file>[^'"\n]++)['"];?"""
    r"[ \t]*$|^export\s+(?:(?:const|let|var)\s+(?<name>\w++)\s*=|default\s+(?:function|[A-Z({])"
    r"|function\s|\{)(?<value>(?:[^\n{(\[]++|" + balanced(r"{(\[", r"})\]", depth=12) + ")*+)$"
)
_FORMS = {
    "escaped": r"\{\{(?<mark>[<%])/\*(?<words>(?s:(?!\{\{|\*/[>%]).){0,4000}+)\*/(?<end>[>%])\}\}",
    "raw": r"(?<=v-pre>)\{\{[^{}]{0,500}+\}\}|::: ?v-pre\n(?:(?!:::).*+\n){0,200}+:::",
    "include": r"<!--\s*+@include:\s*+(?<file>[^\n<>]{1,300}?)\s*+-->"
    r"|\{!-? *+(?<file>[^\s{}!]++)(?: *+!lines=(?<lines>[\d -]++)| *+!)\}",
    "snippet": r"-++8<-++ ++[\"'](?<file>[^\"'\n]++)[\"']"
    r"|-++8<-++ *+\n(?<files>(?: *+(?!-++8<)\S[^\n]*+\n){1,50}+) *+-++8<-++",
    "listing": r"<<< ++(?<file>[@./\w][^\s{#\[]*+)(?<region>#[\w-]++)?(?<rest>[^\n]{0,200}+)$",
    "directive": r"(?<fence>```++|:::++)\{(?<code>literal)?include\} ++(?<file>\S++) *+\n"
    r"(?<options>(?: *+:[\w-]++:[^\n]*+\n){0,20}+)\s{0,20}+\g<fence>",
    "heading id": r"\{/\* *+#(?<id>[\w-]++) *+\*/\}$|\\\{#(?<id>[\w-]++)\\?\}$",
    "comment": _COMMENT,
    "module": _MODULE,
    "condition": r"(?=\{[^{}<>\n]{1,100}?(?:&&|\?)\s{0,20}+\(?\s{0,20}+<)" + balanced("{", "}"),
    "variable": r"\{\{-?(?![<%])(?<expression>[^{}]{1,500}?)-?\}\}"
    r"""|<code class="expression">(?<expression>[^<>]{1,200}+)</code>""",
    "expression": r"""\{ *+(?<expression>[A-Za-z_][\w.]{0,100}+|"[^"\n{}]*+"|'[^'\n{}]*+') *+\}""",
}
_PATTERNS = {kind: regex.compile(form, regex.MULTILINE) for kind, form in _FORMS.items()}
_ONLY_IN_PROSE = ("comment", "module", "condition", "heading id", "listing", "directive")
_OPENER = regex.compile(
    r"(?<!\\)(?:\{|<(?:!--|<< |/?[A-Z]|code class=\"e)|%%)|\\\{#|(?<![-;])-++8<"
    r"|(?:(?<!`)```++|(?<!:):::++)\{|^(?:import |export |\[|::: ?v-pre)",
    regex.MULTILINE,
)
_CODE_SPAN = regex.compile(
    r"\\.|(?<ticks>`++)(?<code>(?:[^`\n]++|\n(?!\s*+\n)|(?!\g<ticks>(?!`))`++){0,200}+\g<ticks>)?"
)
_MARGIN = regex.compile(r"(?:[ \t>]|[-*+:] |\d{1,9}[.)] )*+")
_WIDEST_MARGIN = 80


@dataclass(frozen=True)
class Piece:
    kind: str
    """"text", "tag" or a key of `_FORMS`."""
    source: str
    parts: dict[str, str]
    tag: Tag | None = None
    in_code: bool = False
    before: str = ""
    """What its line holds before it."""

    @property
    def margin(self) -> str:
        """What begins a further line in the same list item or quote."""
        markers = _MARGIN.match(self.before)
        return regex.sub(r"[^>\t]", " ", markers[0] if markers else "")

    @property
    def begins_its_line(self) -> bool:
        return len(self.margin) == len(self.before)


def scan(text: str, is_code: bool = False) -> Iterator[Piece]:
    done = at = 0
    code: list[int] | None = [0] if is_code else None
    while opener := _OPENER.search(text, at):
        code = _code_bounds(text) if code is None else code
        piece = _piece_at(text, opener.start(), bisect_right(code, opener.start()) % 2 == 1)
        at = opener.end()
        if piece:
            yield Piece("text", text[done : opener.start()], {})
            yield piece
            done = at = opener.start() + len(piece.source)
    yield Piece("text", text[done:], {})


def _piece_at(text: str, at: int, in_code: bool) -> Piece | None:
    end = min(len(text), at + LONGEST_TAG)
    before = text[max(0, at - _WIDEST_MARGIN) : at].rpartition("\n")[2]
    for kind, pattern in _PATTERNS.items():
        if in_code and kind in _ONLY_IN_PROSE:
            continue
        if match := pattern.match(text, at, len(text) if kind == "comment" else end):
            return Piece(kind, match[0], match.groupdict(""), None, in_code, before)
    if not text.startswith("<c", at) and (tag := tag_at(text, at, end)):
        # Of a component only the bracket is taken, since its attributes may hold expressions.
        return Piece("tag", "<" if text[at] == "<" else tag.source, {}, tag, in_code, before)
    return None


def _code_bounds(text: str) -> list[int]:
    """Where each stretch of code starts and ends."""
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    blocks = [(starts[lines.start], starts[lines.stop]) for lines in code_lines(text)]
    bounds: list[int] = []
    done = 0
    for start, end in [*blocks, (len(text), len(text))]:
        spans = _CODE_SPAN.finditer(text, done, max(done, start))
        bounds += [at for span in spans if span["code"] for at in (span.start() + 1, span.end())]
        bounds += [start, end]
        done = end
    return bounds
