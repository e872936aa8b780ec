"""The types of source, and which of them is meant by what was typed after `deskhand add`."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import create_model

from retrieval.documents import APPROVED_SOURCE, Audience, Kind
from storage.errors import DeskhandError
from sync.settings import SyncSettings
from sync.source import SourceFailed, SourceSpec, SourceType
from sync.sources.web import web_url

_MINUTES_IN_A_YEAR = 525_600
_NAME = re.compile(r"\w[\w.-]{0,63}")

Choice = TypeVar("Choice", bound=str)
Way = Literal["address", "upload", "folder"]
"""How a location is given in the console."""


class Registry:
    def __init__(self, *types: SourceType) -> None:
        """The first also gets what none recognises, and so says what is wrong with it."""
        self.types: Mapping[str, SourceType] = {each.name: each for each in types}

    def settings_model(self) -> type[SyncSettings]:
        """The settings of syncing and of every type, in one model."""
        models = dict.fromkeys(each.settings for each in self.types.values() if each.settings)
        return create_model("SourceSettings", __base__=(*models, SyncSettings))

    def type_of(self, spec: SourceSpec) -> SourceType:
        if spec.type not in self.types:
            raise SourceFailed(
                f"This version of Deskhand has no source type '{spec.type}', so its documents "
                f"stay as they are. Upgrade, or run `deskhand remove {spec.name}`."
            )
        return self.types[spec.type]

    def describe(
        self,
        location: str | Path,
        *,
        name: str | None = None,
        type: str | None = None,
        kind: str | None = None,
        audience: str | None = None,
        base_url: str | None = None,
        columns: Mapping[str, str] | None = None,
        every_minutes: float | None = None,
        moved: bool = False,
        branch: str | None = None,
        folder: str | None = None,
        located: bool = False,
    ) -> SourceSpec:
        """Check the options and infer the name and type. Nothing is fetched.

        With `located`, the location is already in the spelling that is stored.
        """
        typed = str(location)
        if not typed.strip():
            raise DeskhandError("The location is empty. Give a file, a folder or a URL.")
        chosen = _choice(self.types, type, "--type")
        source_type = self.types[chosen] if chosen else self._recognising(typed)
        place = typed if located else source_type.locate(typed)
        held = _kind_for(source_type, _choice(Kind, kind, "--kind"))
        only_ignores = "--column NAME=" in source_type.options and not any((columns or {}).values())
        given = {
            "--base-url": base_url,
            "--column": columns and not only_ignores,
            "--branch": branch,
            "--folder": folder,
        }
        for option, value in given.items():
            if value and option not in source_type.options:
                takers = [each.name for each in self.types.values() if option in each.options]
                raise DeskhandError(f"{option} is for {' and '.join(takers)}. Leave it out here.")
        place = source_type.with_parts(place, branch, folder)
        if base_url:
            web_url(base_url, "--base-url")
        if every_minutes is not None and not 0 < every_minutes <= _MINUTES_IN_A_YEAR:
            raise DeskhandError("--every takes minutes, above 0 and at most a year, such as 15.")
        return SourceSpec(
            name=_checked(_slug(source_type.default_name(place, held)) if name is None else name),
            location=place,
            type=source_type.name,
            kind=held,
            audience=_choice(Audience, audience, "--audience"),
            base_url=base_url,
            columns=dict(columns or {}),
            every_minutes=every_minutes,
            moved=moved,
            guessed=frozenset(key for key, said in (("name", name), ("type", type)) if not said),
        )

    def offered(self, way: Way) -> dict[str, SourceType]:
        def fits(each: SourceType) -> bool:
            return each.reads_uploads if way == "upload" else each.is_on_disk == (way == "folder")

        return {name: each for name, each in self.types.items() if fits(each)}

    def for_console(self, typed: str, type: str | None, way: Way) -> SourceType:
        """Asks only the types for that way, so an address is never looked for among the files."""
        types = self.offered(way)
        if chosen := _choice(types, type, "--type"):
            return types[chosen]
        ranked = sorted(types.values(), key=lambda each: each.is_catch_all)
        return next((each for each in ranked[:-1] if each.recognises(typed)), ranked[-1])

    def _recognising(self, typed: str) -> SourceType:
        types = sorted(self.types.values(), key=lambda each: each.is_catch_all)
        return next((each for each in types if each.recognises(typed.strip())), types[0])


def _choice(choices: Iterable[Choice], value: str | None, option: str) -> Choice | None:
    if value is None:
        return None
    for choice in choices:
        if value.lower() in (choice, f"{choice}s"):
            return choice
    raise DeskhandError(f"{option} cannot be '{value}'. Choose from: {', '.join(choices)}.")


def _kind_for(source_type: SourceType, chosen: Kind | None) -> Kind | None:
    usual = source_type.kinds[0]
    if chosen and chosen not in source_type.kinds:
        raise DeskhandError(
            f"A {source_type.name} source holds {usual}s, not {chosen}s. Leave out --kind, "
            "or say with --type which helpdesk this is."
        )
    return chosen or usual


def _slug(text: str) -> str:
    return re.sub(r"[^\w.]+", "-", text.lower()).strip("-.")[:64] or "source"


def _checked(name: str) -> str:
    if name.lower() == APPROVED_SOURCE:
        raise DeskhandError(
            f"'{APPROVED_SOURCE}' holds the answers that agents approve. Choose another --name."
        )
    if not _NAME.fullmatch(name):
        raise DeskhandError(
            f"'{name}' cannot name a source. Give --name up to 64 letters, digits, dots, "
            "dashes and underscores, starting with a letter or digit."
        )
    return name
