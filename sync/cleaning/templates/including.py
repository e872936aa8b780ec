"""Each generator's way to ask for another file, as one kind of request."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from sync.cleaning.markup.tags import Tag
from sync.cleaning.templates import regions
from sync.cleaning.templates.scanning import Piece

_PART = re.compile(r"([^#:{]*+)(?:[#:]([A-Za-z][\w-]*+))?(?:[:{](\d*+)[:,]?(\d*+)\}?)?")
OPTION = re.compile(r":([\w-]++): *+(.*)")
_LANGUAGE = re.compile(r"\{[\d, -]*+([a-z#+]++)")
_TAGS = (
    *("include", "include_relative", "include_cached", "include-markdown", "render", "readfile"),
    *("readFile", "import", "snippet", "Snippet", "Include"),
)


@dataclass(frozen=True)
class Include:
    file: str
    cut: Callable[[str], str] = regions.region
    arguments: Mapping[str, Any] = field(default_factory=dict)
    fence: str | None = None
    """What follows the backticks, if it is shown as code."""


def includes_of(piece: Piece) -> Iterator[Include]:
    parts = piece.parts
    if piece.kind == "listing":
        title = re.search(r"\[[^\[\]]++\]", parts["rest"])
        language = _LANGUAGE.match(parts["rest"].strip())
        name = title[0] if title else f"[{PurePosixPath(parts['file']).name}]"
        fence = f"{language[1] if language else _language(parts['file'])} {name}"
        yield Include(parts["file"], partial(regions.region, name=parts["region"][1:]), {}, fence)
    elif piece.kind == "directive":
        options = dict(OPTION.findall(parts["options"]))
        language = options.get("language", _language(parts["file"]))
        yield Include(parts["file"], cut_by(options), {}, language if parts["code"] else None)
    elif parts.get("lines"):
        yield Include(parts["file"], cut_by(parts))
    else:
        for line in (parts["file"] or parts["files"]).split("\n"):
            if line.strip() and not line.strip().startswith(";"):
                yield _with_part(line.strip())


def include_in(tag: Tag, arguments: Mapping[str, Any]) -> Include | None:
    """`arguments` are the tag's attributes, with variables replaced by their values."""
    names = (arguments.get(name) for name in ("file", "path", "page", "src"))
    file = tag.attributes.get("arg0") or next(filter(None, names), None)
    if tag.name not in _TAGS or tag.closes or not isinstance(file, str):
        return None
    file = file.rstrip(",")
    is_code = tag.attributes.get("code") == "true"
    fence = tag.attributes.get("lang", _language(file)) if is_code else None
    cut = cut_by(tag.attributes) if tag.name == "include-markdown" else regions.region
    return Include(file, cut, arguments, fence)


def _with_part(reference: str) -> Include:
    """`a.md#name`, `a.md:name`, `a.md{2,5}` and `a.md:2:5`."""
    if not (match := _PART.fullmatch(reference)):
        return Include(reference)
    file, name, first, last = match.groups("")
    return Include(file, lambda text: regions.lines_of(regions.region(text, name), first, last))


def cut_by(options: Mapping[str, str]) -> Callable[[str], str]:
    start = options.get("start-after") or options.get("start", "")
    end = options.get("end-before") or options.get("end", "")
    first, dash, last = options.get("lines", "").strip().partition("-")
    last = last if dash else first
    return lambda text: regions.between(
        regions.lines_of(text, first, last), start.strip("\"'"), end.strip("\"'")
    )


def _language(file: str) -> str:
    return PurePosixPath(file).suffix[1:]
