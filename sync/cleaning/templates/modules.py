"""What an MDX file's `import` and `export` lines name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import yaml

from sync.cleaning.markup.tags import literal

_IMPORTED = re.compile(r"(?<![\w$])(\w++)(?: ++as ++(\w++))?")
_COMPONENT = re.compile(r"\s*+(?:\([^()]*+\)|\w++)\s*+=>\s*+\(?\s*+(<.*>)\s*+\)?;?\s*+", re.DOTALL)
_LONGEST_OBJECT = 10_000


@dataclass(frozen=True)
class Component:
    """A file, or markup that a file exports, to be filled in where its tag stands."""

    file: str
    markup: str | None = None


def imported(names: str) -> Iterator[tuple[str, str]]:
    """The name here and the name in the other file, where "" is that file as a whole."""
    whole, _, named = names.partition("{")
    yield from ((name, "") for name in re.findall(r"\w++", whole)[-1:])
    yield from ((match[2] or match[1], match[1]) for match in _IMPORTED.finditer(named))


def exported(source: str, file: str) -> Any:
    """A constant's value, or None if only running code would tell."""
    source = source.strip().removesuffix(";")
    if (known := literal(source)) is not None:
        return known
    if component := _COMPONENT.fullmatch(source):
        lines = (line.strip() for line in component[1].split("\n"))
        return Component(file, "\n".join(lines).replace("<>", "").replace("</>", ""))
    try:
        # A plain object of JavaScript's is also one of YAML's.
        is_object = source.startswith("{") and len(source) < _LONGEST_OBJECT
        return yaml.load(source, yaml.BaseLoader) if is_object else None
    except (yaml.YAMLError, RecursionError):
        return None
