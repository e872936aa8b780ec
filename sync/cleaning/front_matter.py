"""The YAML or TOML block at the top of a Markdown file."""

import re
import tomllib
from collections.abc import Mapping

import yaml

from sync.cleaning.cleaned import Cleaned, iso_moment

_BLOCK = re.compile(
    r"\s*(---|\+\+\+)[ \t]*\n(?=(?:(?:#.*)?\n)*+ *(?:[\"']?[\w.-]+[\"']? *[:=]|\[\w|\1))"
    r"((?:.*\n)*?)(?:\1|\.\.\.)[ \t]*(?:\n|$)"
)
_SIMPLE_FIELD = re.compile(r"^([\w-]+) *[:=] *(.*)", re.MULTILINE)
_LONGEST_PARSED = 10_000
_YES = ("true", "yes", "on", "1")
_NO = ("false", "no", "off", "0")
_UNPUBLISHED = ("draft", "archived", "unpublished", "internal", "private")
_DATES = ("updated_at", "updated", "last_updated", "last_modified_at", "lastmod", "date")


def has_front_matter(text: str) -> bool:
    return _BLOCK.match(text) is not None


def split_front_matter(text: str) -> Cleaned:
    """What the block says, with the rest of the text, not yet cleaned, as `markdown`."""
    block = _BLOCK.match(text)
    if block is None:
        return Cleaned(None, text)
    fields = _fields(block[2], is_toml=block[1] == "+++")

    def says(name: str, values: tuple[str, ...]) -> bool:
        return fields.get(name, "").lower() in values

    def first(*names: str) -> str | None:
        return next(filter(None, map(fields.get, names)), None)

    moments = (iso_moment(fields[name]) for name in _DATES if name in fields)
    return Cleaned(
        title=fields.get("title") or None,
        markdown=text[block.end() :],
        draft=any(says(name, _YES) for name in _UNPUBLISHED)
        or any(says(name, _UNPUBLISHED) for name in ("status", "state", "visibility"))
        or any(says(name, _NO) for name in ("published", "public")),
        slug=first("url", "slug", "permalink"),
        updated_at=next(filter(None, moments), None),
        canonical_url=first("canonical_url", "canonical", "url"),
        noindex=says("noindex", _YES) or "noindex" in fields.get("robots", ""),
        redirect=fields.get("redirect_to") or None,
    )


def _fields(source: str, is_toml: bool) -> dict[str, str]:
    parsed: object = None
    try:
        if len(source) <= _LONGEST_PARSED:
            parsed = tomllib.loads(source) if is_toml else yaml.load(source, yaml.BaseLoader)
    except (yaml.YAMLError, ValueError, RecursionError):
        parsed = None
    if not isinstance(parsed, Mapping):
        # An unquoted colon in the title must not publish a draft.
        lines = _SIMPLE_FIELD.findall(source)
        parsed = {name: value.split(" #")[0].strip("\"' ") for name, value in lines}
    return {
        str(name).lower(): " ".join(str(value).split())
        for name, value in parsed.items()
        if not isinstance(value, list | dict)
    }
