"""Says in the pages' words what a source is, how it was changed, and what its sync reported."""

import re

from sync.source import SourceSpec
from sync.upload_locations import file_name, is_upload

_LABELS = {
    "name": "Name",
    "type": "Type",
    "kind": "Kind",
    "audience": "Audience",
    "base-url": "Published at",
    "branch": "Branch",
    "folder": "Folder",
    "column": "Columns",
    "every": "Sync interval",
}
# A whole command stays as it is.
_FLAG = re.compile(
    r"`[^`]*`"
    r"|(?<![\w-])(?P<verb>[Aa]dd (?:the source with )?)?--(?P<set>kind|audience) "
    r"(?P<value>articles|tickets|public|staff)\b"
    r"""|--column (?P<column>[^\s=]+=(?:"[^"]*"|\S*[^\s.,;])?)"""
    rf"|(?<!\S)--(?P<flag>{'|'.join(_LABELS)})(?![\w-])"
)


def without_flags(message: str) -> str:
    """The sync's messages name options as the command line does."""

    def reworded(found: re.Match[str]) -> str:
        if found["set"]:
            verb = found["verb"] or ""
            start = "Set " if verb.startswith("A") else "set " if verb else ""
            return f"{start}“{_LABELS[found['set']]}” {'to' if verb else 'as'} {found['value']}"
        if found["column"]:
            return f"`{found['column']}` under “{_LABELS['column']}”"
        return f"“{_LABELS[found['flag']]}”" if found["flag"] else found[0]

    in_console = " An admin can also edit the source and save it, which shows what would go."
    return _FLAG.sub(reworded, message) + in_console * ("--allow-mass-delete`" in message)


def place_of(spec: SourceSpec) -> str:
    return file_name(spec.location) if is_upload(spec.location) else spec.location


def facts_of(spec: SourceSpec) -> dict[str, str]:
    usual = {"article": "Customers and staff", "ticket": "Staff only"}
    chosen = {"public": usual["article"], "staff": usual["ticket"]}
    return {
        "Uploaded file" if is_upload(spec.location) else "Location": place_of(spec),
        "Type": spec.type.capitalize(),
        "Kind": f"{spec.kind.capitalize()}s" if spec.kind else "Told from each file",
        "Audience": chosen.get(spec.audience or "")
        or usual.get(spec.kind or "", "Articles for customers, tickets for staff only"),
        "Published at": spec.base_url or "",
        "Columns": ", ".join(f"{name}={column}" for name, column in spec.columns.items()),
        "Sync interval": f"{spec.every_minutes:g} min" if spec.every_minutes else "",
    }


def differences(before: SourceSpec, after: SourceSpec) -> list[str]:
    old, new = facts_of(before), facts_of(after)
    lines = [
        f"{label}: {old.get(label) or 'not set'} → {value or 'not set'}"
        for label, value in new.items()
        if value != old.get(label)
    ]
    is_same_name = before.location != after.location and place_of(before) == place_of(after)
    return [f"A new upload of {place_of(after)}"] * is_same_name + lines
