"""The patterns by which Hugo and VitePress move a page to another address."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Any

from sync.cleaning.cleaned import iso_moment
from sync.sources.files.variables import table_of, text_in

_TOKEN = re.compile(r":(\w++)(?:\[(\d*+):(\d*+)\])?")
_PARAMETER = re.compile(r":(\w++)([*+]?)")
_OF_A_DATE = {"year": "%Y", "month": "%m", "day": "%d", "monthname": "%B", "weekdayname": "%A"}


def hugo_permalink(
    permalinks: Mapping[str, Any], path: PurePosixPath, fields: Mapping[str, Any]
) -> str | None:
    """None where no pattern applies, or one needs what the page does not say."""
    folders, is_section = path.parts[:-1], path.stem == "_index"
    patterns = table_of(permalinks.get("section" if is_section else "page"))
    section = folders[0] if folders else "/"
    pattern = text_in(patterns, section) or text_in({} if is_section else permalinks, section)
    name = path.parent.name if path.stem in ("index", "_index") else path.stem
    sections = folders[:-1] if path.stem == "index" else folders
    title, slug = re.sub(r"[^\w\s.+#~@-]", "", text_in(fields, "title")), text_in(fields, "slug")
    date = iso_moment(str(fields.get("date", ""))[:10])
    values = {
        **{token: date.strftime(form) for token, form in _OF_A_DATE.items() if date},
        **dict.fromkeys(("filename", "contentbasename"), name),
        **dict.fromkeys(("slugorfilename", "slugorcontentbasename"), slug or name),
        "title": "-".join(title.split()),
        "slug": slug or "-".join(title.split()) or name,
        "section": section,
    }

    def value(token: re.Match[str]) -> str:
        first, last = (int(each[:3]) if each else None for each in token.groups()[1:])
        return "/".join(sections[first:last]) if token[1] == "sections" else values[token[1]]

    try:
        return re.sub(r"/++", "/", _TOKEN.sub(value, pattern) + "/") if pattern else None
    except KeyError:
        return None


def rewritten(rewrites: Mapping[str, Any], name: str) -> str:
    """By the first of VitePress's rewrites that fits."""
    for source in rewrites:
        target, values = text_in(rewrites, source), _parameters(source, name)
        if target and values is not None:
            return _filled(target, values)
    return name


def _filled(target: str, values: Mapping[str, str]) -> str:
    return _PARAMETER.sub(lambda match: values.get(match[1], ""), target)


def _parameters(pattern: str, name: str) -> dict[str, str] | None:
    """`:a` stands for one part of the path, and `:a*` for as many as are left over."""
    wanted, parts, values = pattern.split("/"), name.split("/"), {}
    spare = len(parts) - len(wanted)
    for each in wanted:
        parameter = _PARAMETER.match(each)
        count = 1
        if parameter and parameter[2]:
            count, spare = max(0, 1 + spare), 0
        part, parts = "/".join(parts[:count]), parts[count:]
        if parameter and part.endswith(ending := each[parameter.end() :]) and (part or not count):
            values[parameter[1]] = part.removesuffix(ending)
        elif part != each:
            return None
    return None if parts else values
