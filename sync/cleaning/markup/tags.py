"""One reading of the tags of HTML, JSX, Vue, Liquid, GitBook and Hugo."""

import html
from dataclasses import dataclass, field

import regex

HTML_BLOCKS = frozenset(
    "address article aside blockquote caption center col colgroup dd details dialog div dl dt "  # noqa: SIM905
    "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hr iframe li main nav "
    "noscript ol p pre script section style summary table tbody td template tfoot th thead tr "
    "ul video".split()
)
HTML_INLINES = frozenset(
    "a abbr audio b big br button cite code del dfn em font i img input ins kbd label link mark "  # noqa: SIM905
    "meta nobr object option picture q s samp select small source span strike strong sub sup svg "
    "textarea time tt u var wbr".split()
)
LONGEST_TAG = 200_000


def balanced(opening: str, closing: str, depth: int = 8) -> str:
    """A pattern for nested brackets. Unlike a recursive one, it soon gives up on unclosed ones."""
    inner = f"|{balanced(opening, closing, depth - 1)}" if depth else ""
    return f"[{opening}](?:[^{opening}{closing}]++{inner})*+[{closing}]"


_BRACES = rf"(?(DEFINE)(?<braces>{balanced('{', '}')}))"
_ANGLE = regex.compile(
    r"<(?<closes>/)?(?<name>[A-Za-z][\w.-]*+)"
    r"""(?<arguments>(?:(?:\s++|(?<=["']))(?:[\w:@#.-]++(?:\s*=\s*"""
    r"""(?:"[^"]*+"|'[^']*+'|(?&braces)|[^\s"'<>{]+?(?=\s|/?>)))?|(?&braces)))*+)"""
    rf"\s*+(?<empty>/ ?)?>{_BRACES}"
)
_HUGO = regex.compile(
    r"\{\{[<%]\s*+(?<closes>/)?\s*+(?<name>\w(?:[\w.-]|/(?=\w))*+)"
    r"(?<arguments>(?s:(?!\{\{[<%]|/?[>%]\}\}).){0,4000}+)(?<empty>/)?[>%]\}\}"
)
_LIQUID = regex.compile(
    r"\{%-?\s*+(?<closes>end|/)?(?<name>\w[\w-]*+)"
    r"(?<arguments>(?s:(?!\{%|[/-]?%\}).){0,4000}+)(?:(?<empty>/)|-)?%\}"
)
_ARGUMENT = regex.compile(
    r"""(?:(?<key>[\w:@.-]++)\s*+=\s*+)?(?:"(?<text>[^"]*+)"|'(?<text>[^']*+)'|`(?<text>[^`]*+)`"""
    rf"|(?<code>(?&braces))|(?<word>\S++)){_BRACES}"
)
_LITERAL = regex.compile(r"""\s*+(?|"([^"]*+)"|'([^']*+)'|`([^`]*+)`|([\d.-]++|true|false))\s*+""")


@dataclass
class Tag:
    name: str
    attributes: dict[str, str] = field(default_factory=dict)
    """By lower-case name. Those without a name are "arg0", "arg1" and so on."""
    source: str = ""
    closes: bool = False
    is_empty: bool = False
    is_paired: bool = False

    @property
    def is_html(self) -> bool:
        name = self.name.lower() if self.name.isupper() else self.name
        return self.source.startswith("<") and (name in HTML_BLOCKS or name in HTML_INLINES)

    @property
    def may_be_text(self) -> bool:
        """As in "mute <topic name>", unless something closes it."""
        is_bare = not self.is_empty and "=" not in self.source
        return self.source.startswith("<") and is_bare


def tag_at(text: str, at: int, end: int) -> Tag | None:
    is_angle = text.startswith("<", at)
    pattern = _ANGLE if is_angle else _HUGO if text.startswith("{{", at) else _LIQUID
    if not (match := pattern.match(text, at, end)):
        return None
    attributes = arguments_in(match["arguments"], has_flags=is_angle)
    return Tag(match["name"], attributes, match[0], bool(match["closes"]), bool(match["empty"]))


def arguments_in(text: str, has_flags: bool = False) -> dict[str, str]:
    """With flags, a word that stands alone is a name, as `required` is, and not a value."""
    arguments: dict[str, str] = {}
    unnamed = 0
    for match in _ARGUMENT.finditer(text):
        value = html.unescape(match["text"] or match["word"] or "")
        if code := match["code"]:
            value = code if (known := literal(code[1:-1])) is None else known
        if match["key"]:
            arguments[match["key"].lower()] = value
        elif has_flags:
            arguments[value.lower()] = ""
        else:
            arguments[f"arg{unnamed}"] = value
            unnamed += 1
    return arguments


def literal(expression: str) -> str | None:
    """The value of a string, a number or a truth value, as JavaScript and Liquid write them."""
    match = _LITERAL.fullmatch(expression)
    return match[1] if match else None
