"""A Hugo project's own shortcodes, where they are text with blanks and not programs."""

import re
from collections.abc import Iterable
from contextlib import suppress

from sync.cleaning.markup.tags import Tag
from sync.cleaning.templates.expressions import text_of, value_of
from sync.cleaning.templates.folder import Folder, Fragment, NotIncluded
from sync.cleaning.templates.scanning import Piece

_ACTION = re.compile(r"\{\{([^{}]*+)\}\}")
_ARGUMENT = re.compile(r'\.Get (?:"([\w-]++)"|(\d))')
_IN_PREVIEW = re.compile(r"if \(?(?:\S*\.Is(?:Server|Development)|not \(?hugo\.IsProduction)")
_PARAMETER = re.compile(r"(?:\$?\.Site|site)\.Params\.([\w.]++)")


def shortcode_text(tag: Tag, folder: Folder, near: str) -> str | None:
    if (layout := _layout(tag.name, folder, near)) is None:
        return None
    pieces = _ACTION.split(layout.text)
    values = [_value(action, tag, folder) for action in pieces[1::2]]
    if None in values:
        return None
    pieces[1::2] = map(str, values)
    lines = "".join(pieces).split("\n")
    return "\n".join(map(str.strip, lines) if layout.name.endswith(".html") else lines)


def unshown_shortcodes(pieces: Iterable[Piece], folder: Folder, near: str) -> set[str]:
    """Those whose body is shown to no reader, or only in the authors' preview."""
    tags = (piece.tag for piece in pieces if piece.tag and piece.source.startswith("{{"))
    layouts = {name: _layout(name, folder, near) for name in {t.name for t in tags if t.closes}}
    return {name for name, layout in layouts.items() if layout and not _shows_body(layout.text)}


def _shows_body(layout: str) -> bool:
    actions = (action.strip("- \n") for action in _ACTION.findall(layout))
    said = [action for action in actions if not action.startswith(("/*", "if .Inner"))]
    if any(map(_IN_PREVIEW.match, said)):
        return False
    # A partial or the parent shortcode may show it.
    return any(
        word in action for action in said for word in (".Inner", "partial", "Scratch", "Store")
    )


def _layout(name: str, folder: Folder, near: str) -> Fragment | None:
    for place in ("shortcodes", "_shortcodes"):
        with suppress(NotIncluded):
            return folder.read(f"/layouts/{place}/{name}", near)
    return None


def _value(action: str, tag: Tag, folder: Folder) -> str | None:
    action = action.strip("- \n").removesuffix("| markdownify").strip()
    if argument := _ARGUMENT.fullmatch(action):
        return tag.attributes.get((argument[1] or f"arg{argument[2]}").lower(), "")
    if parameter := _PARAMETER.fullmatch(action):
        return text_of(value_of(parameter[1], folder.variables.get("params", {})))
    return "" if action.startswith("/*") else None
