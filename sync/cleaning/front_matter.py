"""The YAML or TOML block at the top of a Markdown file."""

import re
import tomllib
from collections.abc import Mapping

import yaml

from sync.cleaning.cleaned import Cleaned, iso_moment
from sync.cleaning.marks import Mark, marks_in
from sync.cleaning.visibility import says_not_public

_KEY = r"[\w.-]++(?: [\w.-]++){0,2}\??"
_BLOCK = re.compile(
    rf"\s*(---|\+\+\+)[ \t]*\n(?=(?:(?:#.*)?\n)*+ *(?:[\"']?{_KEY}[\"']? *[:=]|\[\w|\{{|\1))"
    r"((?:.*\n)*?)(?:\1|\.\.\.)[ \t]*(?:\n|$)"
)
_SIMPLE_FIELD = re.compile(rf"^([ \t]*+)[\"']?({_KEY})[\"']? *+[:=] *+(.*)", re.MULTILINE)
_PROPERTY = re.compile(rf"(?:[-|] )?({_KEY}) ?(?:::?|\|) ([^|]*+)\|?")
_PROPERTY_LINES = 12
_OBJECT = re.compile(r"(?:\A|(?m:^)export const (?:meta|metadata|frontmatter) = )\{(\s[^{}]*+)")
_OBJECT_FIELD = re.compile(r"""(?:^|[,\n]) {0,8}["']?(\w++)["']?: *+["'\[]*+([\w -]*+)""")
_ITEM = re.compile(r"\n *+- (.*)")
_LISTED_FIELD = re.compile(r"^ *+:([\w -]{1,40}+): ++(.*)", re.MULTILINE)
_FIELD_LIST = re.compile(r"(?:(?::[\w -]++:(?: .*+)?|\.\. meta::| ++:.*+|)\n){0,60}+")
_LONGEST_PARSED = 10_000
_YES = ("true", "yes", "on", "1")
_DATES = ("updated_at", "updated", "last_updated", "last_modified_at", "lastmod", "date")


def has_front_matter(text: str) -> bool:
    return _BLOCK.match(text) is not None


def split_front_matter(text: str) -> Cleaned:
    """What the block says, with the rest of the text, not yet cleaned, as `markdown`."""
    block = _BLOCK.match(text)
    if block is None:
        return Cleaned(None, text, _marks_in_object(text))
    parsed = _parsed(block[2], is_toml=block[1] == "+++")
    fields = {
        str(name).lower(): " ".join(str(value).split())
        for name, value in parsed
        if not isinstance(value, list | dict)
    }

    def says(name: str, values: tuple[str, ...]) -> bool:
        return fields.get(name, "").lower() in values

    def first(*names: str) -> str | None:
        return next(filter(None, map(fields.get, names)), None)

    moments = (iso_moment(fields[name]) for name in _DATES if name in fields)
    return Cleaned(
        title=fields.get("title") or None,
        markdown=text[block.end() :],
        # Material for MkDocs shows `status: new` as a badge on a published page.
        marks=marks_in(field for field in parsed if field != ("status", "new")),
        slug=first("url", "slug", "permalink"),
        updated_at=next(filter(None, moments), None),
        canonical_url=first("canonical_url", "canonical", "url"),
        noindex=says("noindex", _YES) or "noindex" in fields.get("robots", ""),
        redirect=fields.get("redirect_to") or None,
        fields={str(name): value for name, value in parsed},
    )


def with_fields(text: str) -> Cleaned:
    """As `split_front_matter`, for the fields that reStructuredText begins with."""
    opening = found[0] if (found := _FIELD_LIST.match(text)) else ""
    return Cleaned(None, text[len(opening) :], marks_in(_LISTED_FIELD.findall(opening)))


def _marks_in_object(text: str) -> tuple[Mark, ...]:
    """Hugo also takes JSON as front matter, and MDX an exported object."""
    found = _OBJECT.search(text[:_LONGEST_PARSED].partition("```")[0])
    return marks_in(_OBJECT_FIELD.findall(found[1])) if found else ()


def opening_marks(markdown: str) -> tuple[Mark, ...]:
    """Lines such as "Status: Draft" under the title, as Notion and wikis export properties.

    They may be prose, so only those count that plainly say that the page is not public.
    """
    lines = (line[:200].replace("*", "").strip() for line in markdown[:3000].split("\n"))
    filled = [line for line in lines if re.search(r"\w", line)][:_PROPERTY_LINES]
    fields = []
    for position, line in enumerate(filled):
        if field := _PROPERTY.fullmatch(line):
            fields.append((field[1], field[2]))
        elif position:
            break
    return tuple(filter(says_not_public, marks_in(fields)))


def _parsed(source: str, is_toml: bool) -> list[tuple[object, object]]:
    parsed: object = None
    try:
        if len(source) <= _LONGEST_PARSED:
            parsed = tomllib.loads(source) if is_toml else yaml.load(source, yaml.BaseLoader)
    except (yaml.YAMLError, ValueError, RecursionError):
        parsed = None
    if isinstance(parsed, Mapping):
        return list(parsed.items())
    # An unquoted colon in the title must not publish a draft.
    fields: list[tuple[object, object]] = []
    outer = ""
    for line in _SIMPLE_FIELD.finditer(source):
        indent, name, value = line[1], line[2], line[3].split(" #")[0].strip("\"' ")
        outer = outer if indent else f"{name}."
        is_list = not value and _ITEM.match(source, line.end())
        fields.append((outer + name if indent else name, [is_list[1]] if is_list else value))
    return fields
