"""A Hugo project's own shortcodes, where they are text with blanks and not programs."""

import re
from contextlib import suppress

from sync.cleaning.markup.tags import Tag
from sync.cleaning.templates.expressions import text_of, value_of
from sync.cleaning.templates.folder import Folder, NotIncluded

_ACTION = re.compile(r"\{\{([^{}]*+)\}\}")
_ARGUMENT = re.compile(r'\.Get (?:"([\w-]++)"|(\d))')
_PARAMETER = re.compile(r"(?:\$?\.Site|site)\.Params\.([\w.]++)")


def shortcode_text(tag: Tag, folder: Folder, near: str) -> str | None:
    for place in ("shortcodes", "_shortcodes"):
        with suppress(NotIncluded):
            layout = folder.read(f"/layouts/{place}/{tag.name}", near)
            pieces = _ACTION.split(layout.text)
            values = [_value(action, tag, folder) for action in pieces[1::2]]
            if None in values:
                return None
            pieces[1::2] = map(str, values)
            lines = "".join(pieces).split("\n")
            return "\n".join(map(str.strip, lines) if layout.name.endswith(".html") else lines)
    return None


def _value(action: str, tag: Tag, folder: Folder) -> str | None:
    action = action.strip("- \n").removesuffix("| markdownify").strip()
    if argument := _ARGUMENT.fullmatch(action):
        return tag.attributes.get((argument[1] or f"arg{argument[2]}").lower(), "")
    if parameter := _PARAMETER.fullmatch(action):
        return text_of(value_of(parameter[1], folder.variables.get("params", {})))
    return "" if action.startswith("/*") else None
