"""The form for a source: from a source to its fields, and from what was typed to a source."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, cast, get_args

from adapters.web.console.source_words import place_of
from adapters.web.forms import PAGE
from retrieval.documents import Audience, digest
from storage.errors import DeskhandError
from sync.settings import SyncSettings
from sync.source import SourceSpec
from sync.sources.registry import Registry, Way
from sync.upload_locations import file_name, is_upload
from sync.uploads import Uploads

WAYS: tuple[Way, ...] = get_args(Way)
LONGEST_FIELD = 2000
FOLDERS_SUGGESTED = 100
_MISSING = {
    "address": "Enter the address of a help site, a repository, a helpdesk, a forum or a channel.",
    "upload": "Choose a file to upload.",
    "folder": "Enter a folder or a file. A dot stands for the whole of DESKHAND_SOURCE_ROOT.",
}


def version_of(spec: SourceSpec) -> str:
    """Tells an open form from one that a colleague's edit has overtaken."""
    return digest(repr(spec))


@dataclass(frozen=True)
class SourceForm:
    sources: Registry
    settings: SyncSettings
    uploads: Uploads

    def way_of(self, spec: SourceSpec) -> Way:
        if is_upload(spec.location):
            return "upload"
        return "folder" if self.sources.type_of(spec).is_on_disk else "address"

    def fields_of(self, spec: SourceSpec, before: SourceSpec | None) -> dict[str, str]:
        location, branch, folder = self.sources.type_of(spec).parts_of(spec.location)
        return {
            "way": self.way_of(spec),
            "editing": before.name if before else "",
            "version": version_of(before) if before else "",
            "location": location,
            "branch": branch,
            "folder": folder,
            "name": "" if "name" in spec.guessed else spec.name,
            "type": "" if "type" in spec.guessed else spec.type,
            "kind": spec.kind or "",
            "audience": spec.audience or "",
            "base_url": spec.base_url or "",
            "columns": "\n".join(f"{name}={column}" for name, column in spec.columns.items()),
            "every": f"{spec.every_minutes:.15g}" if spec.every_minutes else "",
        }

    def shown(self, fields: Mapping[str, str]) -> dict[str, Any]:
        """What the template needs beside the fields themselves."""
        way, location = _way(fields), fields.get("location", "")
        types = list(self.sources.offered(way).values())
        return {
            "typed": dict(fields),
            "way": way,
            "ways": WAYS,
            "types": types,
            "kinds": list(dict.fromkeys(kind for each in types for kind in each.kinds if kind)),
            "options": {option for each in types for option in each.options},
            "file": file_name(location) if is_upload(location) else "",
            "file_is_kept": is_upload(location) and self.uploads.has(location),
            "folders": self._folders() if way == "folder" else [],
            "root": self.settings.source_root,
            "largest_upload": self.settings.largest_upload,
            "minutes": self.settings.sync_minutes,
        }

    def read(self, fields: Mapping[str, str], before: SourceSpec | None) -> SourceSpec:
        """Only a location that `before` already has is taken as it is."""
        for name, value in fields.items():
            if len(value) > LONGEST_FIELD and name != PAGE:
                raise DeskhandError(f"'{name}' is over {LONGEST_FIELD} characters. Shorten it.")
        way, typed = self.way_of(before) if before else _way(fields), fields.get("location", "")
        if not typed:
            raise DeskhandError(_MISSING[way])
        source_type = self.sources.for_console(typed, fields.get("type"), way)
        branch, folder = fields.get("branch", ""), fields.get("folder", "")
        stays = (
            before is not None
            and before.type == source_type.name
            and source_type.parts_of(before.location) == (typed, branch, folder)
        )
        if way == "upload" and not stays and not self.uploads.has(typed):
            raise DeskhandError("The uploaded file is no longer kept. Choose it again.")
        is_located = stays or way == "upload"
        spec = self.sources.describe(
            typed if is_located else source_type.locate_confined(typed, self.settings),
            name=before.name if before else fields.get("name"),
            type=source_type.name,
            kind=fields.get("kind"),
            audience=fields.get("audience"),
            base_url=fields.get("base_url"),
            columns=_columns(fields.get("columns", "")),
            every_minutes=_minutes(fields.get("every")),
            branch=branch,
            folder=folder,
            located=True,
        )
        guessed = spec.guessed if before or "type" in fields else spec.guessed | {"type"}
        spec = replace(
            spec, guessed=guessed, confined=before.confined if before and stays else True
        )
        if before and stays and way == "upload" and not self.uploads.has(typed):
            self._check_without_file(before, spec)
        return spec

    def _check_without_file(self, before: SourceSpec, after: SourceSpec) -> None:
        if replace(after, every_minutes=before.every_minutes) != before:
            hidden = before.audience is Audience.PUBLIC and after.audience is not Audience.PUBLIC
            raise DeskhandError(
                f"{place_of(before)} held tickets, so it was deleted once they were redacted and "
                "stored. Upload it again to change these options"
                + (", or remove the source to hide them at once." if hidden else ".")
            )

    def _folders(self) -> list[str]:
        root = self.settings.source_root
        try:
            names = (each.name for each in root.iterdir()) if root else ()
            shown = (name for name in names if name.isprintable() and not name.startswith("."))
            return sorted(shown)[:FOLDERS_SUGGESTED]
        except OSError:
            return []


def _way(fields: Mapping[str, str]) -> Way:
    return cast(Way, fields["way"]) if fields.get("way") in WAYS else WAYS[0]


def _columns(text: str) -> dict[str, str]:
    columns = {}
    for line in filter(str.strip, text.splitlines()):
        name, equals, column = line.partition("=")
        if not name.strip() or not equals:
            raise DeskhandError(
                f"'{line}' is not FIELD=HEADER. Under --column, write one on each line, such as "
                "resolution=Notes."
            )
        columns[name.strip().lower()] = column.strip().strip('"')
    return columns


def _minutes(text: str | None) -> float | None:
    try:
        return None if text is None else float(text)
    except ValueError:
        raise DeskhandError(f"--every takes minutes, such as 15, not '{text}'.") from None
