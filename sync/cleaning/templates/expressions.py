"""The values and conditions of templates: names, literals and the simplest filters."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from sync.cleaning.markup.tags import literal

_STEP = re.compile(r"""[\w$-]++\??|\[(?:"[^"]*+"|'[^']*+'|[\w.]++)\]""")
_PATH = re.compile(rf"(?:\.?(?:{_STEP.pattern}))++")
_FILTER = re.compile(r"""(?:[^|"']++|"[^"]*+"|'[^']*+')++""")
_COMPARISON = re.compile(r" (==|!=|contains) ")
_FILTERS: dict[str, Callable[[str, str], str]] = {
    "append": lambda text, more: text + more,
    "prepend": lambda text, more: more + text,
    "upcase": lambda text, _: text.upper(),
    "downcase": lambda text, _: text.lower(),
    "capitalize": lambda text, _: text.capitalize(),
    "strip": lambda text, _: text.strip(),
}
_ONLY_FORMAT = (
    *("markdownify", "escape", "escape_once", "safe", "safeHTML", "smartify", "strip_newlines"),
    *(
        "relative_url",
        "absolute_url",
        "url",
        "strip_html",
        "remove",
        "sort",
        "normalize_whitespace",
    ),
)
_LONGEST_VALUE = 100_000


def value_of(expression: str, scope: Mapping[str, Any]) -> Any:
    """None where it cannot be known."""
    first, *filters = _FILTER.findall(expression) or [""]
    value = _operand(first, scope)
    for each in filters:
        name, _, argument = (part.strip() for part in each.partition(":"))
        given = _operand(argument, scope) if argument else ""
        if name == "default":
            value = value if is_true(value) else given
        elif name in _FILTERS and isinstance(value, str) and isinstance(given, str):
            value = _FILTERS[name](value, given)[:_LONGEST_VALUE]
        elif name not in _ONLY_FORMAT:
            return None
    return value


def text_of(value: Any) -> str | None:
    return str(value) if isinstance(value, str | int | float) else None


def holds(condition: str, scope: Mapping[str, Any]) -> bool:
    """As in Liquid, what is not set is false."""
    return any(
        all(_compares(each, scope) for each in either.split(" and "))
        for either in condition.split(" or ")
    )


def names_in(condition: str) -> list[str]:
    operands = re.split(r" (?:and|or|==|!=|contains) ", condition)
    return [each.strip() for each in operands if literal(each) is None]


def is_true(value: Any) -> bool:
    return bool(value) and value != "false"


def _compares(comparison: str, scope: Mapping[str, Any]) -> bool:
    left, *rest = _COMPARISON.split(comparison, maxsplit=1)
    value = _operand(left, scope)
    if not rest:
        return is_true(value)
    other = _operand(rest[1], scope)
    if rest[0] == "contains":
        return isinstance(value, str | list) and isinstance(other, str) and other in value
    return ((value or "") == (other or "")) == (rest[0] == "==")


def _operand(words: str, scope: Mapping[str, Any]) -> Any:
    if (known := literal(words)) is not None:
        return known
    value: Any = scope if _PATH.fullmatch(words.strip()) else None
    for step in _STEP.findall(words):
        key = text_of(_operand(step[1:-1], scope)) or "" if step[0] == "[" else step
        if isinstance(value, Mapping):
            value = value.get(key, value.get(key.lower()))
        elif isinstance(value, Sequence) and re.fullmatch(r"[0-9]{1,6}", key):
            value = value[int(key)] if int(key) < len(value) else None
        else:
            return None
    return value
