"""The plain values in settings that are written as code, which is never run."""

import ast
import re
import warnings
from collections.abc import Sequence
from typing import Any

_TOKEN = re.compile(
    r"""//.*+|/\*(?:[^*]|\*(?!/))*+(?:\*/)?|(["'`])(?:\\.|(?!\1)[^\\\n])*+\1?|[\w$]++|\S"""
)
_DEEPEST = 6
_LONGEST = 100_000


def python_values(text: str) -> dict[str, Any]:
    """What a module assigns at its top level."""
    try:
        with warnings.catch_warnings(action="ignore"):
            statements = ast.parse(text).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return {}
    known: dict[str, Any] = {}
    for statement in statements:
        match statement:
            case ast.Assign(targets=targets, value=value):
                names = [each.id for each in targets if isinstance(each, ast.Name)]
                known |= dict.fromkeys(names, _python_value(value, known))
            case ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value):
                known[name] = _python_value(value, known)
            case ast.AugAssign(target=ast.Name(id=name), op=ast.Add(), value=value):
                known[name] = _sum(known.get(name), _python_value(value, known))
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append" | "extend"), [value])):
                more = _python_value(value, known)
                known[name] = _sum(known.get(name), more if isinstance(more, list) else [more])
    return {name: value for name, value in known.items() if value is not None}


def _python_value(node: ast.expr | None, known: dict[str, Any], depth: int = 0) -> Any:
    def inner(node: ast.expr | None) -> Any:
        return _python_value(node, known, depth + 1) if depth < _DEEPEST else None

    match node:
        case ast.Constant(value=str() | int() | float() as value):
            return str(value)
        case ast.Name(id=name) | ast.FormattedValue(value=ast.Name(id=name)):
            return known.get(name)
        case ast.List(elts=items) | ast.Tuple(elts=items):
            return list(map(inner, items))
        case ast.Dict(keys=keys, values=values):
            pairs = zip(map(inner, keys), map(inner, values), strict=True)
            return {key: value for key, value in pairs if isinstance(key, str)}
        case ast.BinOp(left=left, op=ast.Add(), right=right):
            return _sum(inner(left), inner(right))
        case ast.JoinedStr(values=parts):
            # A gap in one line of an epilog must not cost the others.
            texts = map(inner, parts[:1000])
            return "".join(text if isinstance(text, str) else "…" for text in texts)[:_LONGEST]
    return None


def _sum(left: Any, right: Any) -> Any:
    if isinstance(left, str) and isinstance(right, str):
        return (left + right)[:_LONGEST]
    lists = [each for each in (left, right) if isinstance(each, list)]
    return [item for each in lists for item in each][:_LONGEST] if lists else None


def script_values(text: str, name: str) -> list[Any]:
    """Each plain value that JavaScript gives to a property of this name."""
    tokens = [each[0] for each in _TOKEN.finditer(text) if not each[0].startswith(("//", "/*"))]
    starts = [
        at + 2
        for at, token in enumerate(tokens[:-2])
        if token.strip("\"'") == name and tokens[at + 1] == ":"
    ]
    found = (_script_value(_items(tokens[at:])[0]) for at in starts[:20])
    return [value for value in found if value is not None]


def _script_value(tokens: Sequence[str], depth: int = 0) -> Any:
    match tokens:
        case ["true" | "false" as word]:
            return word
        case [text] if text[0] in "\"'`" and "${" not in text:
            return text[1:-1]
        case ["[", *inside] if depth < _DEEPEST:
            return [_script_value(item, depth + 1) for item in _items(inside) if item]
        case ["{", *inside] if depth < _DEEPEST:
            pairs = (item for item in _items(inside) if item[1:2] == [":"])
            return {pair[0].strip("\"'`"): _script_value(pair[2:], depth + 1) for pair in pairs}
    return None


def _items(tokens: Sequence[str]) -> list[list[str]]:
    """What lies between the commas, up to the bracket that closes them."""
    items: list[list[str]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token in ("[", "{", "(")) - (token in ("]", "}", ")"))
        if depth < 0:
            break
        if token == "," and not depth:
            items.append([])
        else:
            items[-1].append(token)
    return items
