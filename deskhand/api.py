"""The Python API."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from bot.answers import Answer, Question, Turn
from deskhand.application import Application
from deskhand.evaluation.question_files import turn_from
from deskhand.settings import load_settings
from retrieval.documents import Audience, Scope
from storage.errors import DeskhandError
from sync.report import SyncReport


class Deskhand:
    """A knowledge base, and the engine that the chats use.

    Settings come from the environment and `.env`, as for the command line. Keyword arguments
    override them, named without the prefix: `Deskhand("./home", language="de")`.
    """

    def __init__(self, home: str | Path | None = None, **settings: Any) -> None:
        self._app = Application(load_settings(**settings, **({"home": home} if home else {})))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._app.close()

    def add(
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
    ) -> SyncReport:
        """Register any source that `deskhand add` takes, and sync it. Raises if that fails."""
        spec = self._app.sources.describe(
            location,
            name=name,
            type=type,
            kind=kind,
            audience=audience,
            base_url=base_url,
            columns=columns,
            every_minutes=every_minutes,
            moved=moved,
            branch=branch,
            folder=folder,
        )
        report = self._app.syncer.add(spec)
        self._app.refresh_index()
        if report.error:
            raise DeskhandError(report.error)
        return report

    def sync(
        self, name: str | None = None, *, dry_run: bool = False, allow_mass_delete: bool = False
    ) -> list[SyncReport]:
        """Sync one source or all. One that fails has its `error` set, and the others go on."""
        names = [name] if name else [source.name for source in self._app.catalog.all()]
        reports = [
            self._app.syncer.run(each, dry_run=dry_run, allow_mass_delete=allow_mass_delete)
            for each in names
        ]
        self._app.refresh_index()
        return reports

    def ask(
        self,
        question: str,
        *,
        history: Iterable[Turn | Mapping[str, str]] = (),
        staff: bool = False,
        sources: Sequence[str] = (),
    ) -> Answer:
        """Answer from public material, or with `staff` from all of it. History is oldest first."""
        turns = tuple(turn if isinstance(turn, Turn) else turn_from(turn) for turn in history)
        names = (sources,) if isinstance(sources, str) else tuple(sources)
        for source in names:
            self._app.catalog.get(source)
        scope = Scope(Audience.STAFF if staff else Audience.PUBLIC, names)
        return self._app.ask(Question(question, turns, scope), origin="python")
