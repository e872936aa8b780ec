"""The commands that keep the knowledge base: add, sources, remove, sync and documents."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

from deskhand.cli.shell import application, say

if TYPE_CHECKING:
    from deskhand.application import Application
    from sync.catalog import SourceStatus
    from sync.flaws import FlawedPage
    from sync.report import SyncReport
    from sync.source import SourceSpec

FLAWS_SHOWN = 20
NAMES_SHOWN = 20
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_PUBLIC_TICKETS = (
    "Customers get the resolutions of these tickets. Redaction can miss personal data: read them "
    "with `deskhand documents --json`, and undo this by adding the source again with "
    "--audience staff."
)

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON Lines.")]
DryRun = Annotated[
    bool,
    typer.Option(
        "--dry-run", help="Show what would be added, skipped and redacted; store nothing."
    ),
]
AllowMassDelete = Annotated[
    bool,
    typer.Option("--allow-mass-delete", help="Delete even if most of a source has vanished."),
]


class AddCommand(TyperCommand):
    """Loads the types of source only when its own help is asked for."""

    def format_help(self, ctx: Any, formatter: Any) -> None:
        from deskhand.sources import SOURCES

        option: Any = next(each for each in self.params if each.name == "type")
        option.help = f"One of: {', '.join(SOURCES.types)}."
        super().format_help(ctx, formatter)


def add(
    location: Annotated[
        str, typer.Argument(help="A file, a folder, a git repository, a site or a helpdesk.")
    ],
    name: Annotated[str | None, typer.Option(help="By default taken from the location.")] = None,
    kind: Annotated[str | None, typer.Option(metavar="articles|tickets")] = None,
    audience: Annotated[
        str | None,
        typer.Option(metavar="public|staff", help="By default tickets are for staff only."),
    ] = None,
    type: Annotated[str | None, typer.Option()] = None,
    base_url: Annotated[str | None, typer.Option(help="Where the files are published.")] = None,
    branch: Annotated[
        str | None, typer.Option(help="A repository's branch or tag, if not its default.")
    ] = None,
    folder: Annotated[str | None, typer.Option(help="Only this folder of a repository.")] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FIELD=HEADER",
            help="Such as resolution=Notes, or status= to ignore a field. May be repeated.",
        ),
    ] = None,
    every: Annotated[
        float | None, typer.Option(metavar="MINUTES", help="This source's own sync interval.")
    ] = None,
    moved: Annotated[
        bool, typer.Option("--moved", help="This is the new place of the source with this name.")
    ] = False,
    dry_run: DryRun = False,
    allow_mass_delete: AllowMassDelete = False,
    as_json: AsJson = False,
) -> None:
    """Register files, a repository, a site or a helpdesk and sync it. Again, to change options."""
    columns = _columns(column or [])
    with application() as app:
        described = app.sources.describe(
            location,
            name=name,
            type=type,
            kind=kind,
            audience=audience,
            base_url=base_url,
            columns=columns,
            every_minutes=every,
            moved=moved,
            branch=branch,
            folder=folder,
        )
        spec = app.catalog.resolve(described)
        to_customers = described.audience == "public"
        if to_customers and spec.kind == "ticket":
            _warn(_PUBLIC_TICKETS)
        told: tuple[str, ...] = ()
        # Files cost little to read twice; a site or a helpdesk would be downloaded twice.
        if not dry_run and spec.type == "files" and not spec.is_for_staff:
            with _progress(spec.name) as progress:
                preview = app.syncer.add(
                    described, dry_run=True, allow_mass_delete=allow_mass_delete, progress=progress
                )
            told = _announce(preview)
        with _progress(spec.name) as progress:
            report = app.syncer.add(
                described, dry_run=dry_run, allow_mass_delete=allow_mass_delete, progress=progress
            )
        _show(report, as_json, told)
        # Files may turn out to hold tickets only once they are read.
        if to_customers and spec.kind is None and report.tickets:
            _warn(_PUBLIC_TICKETS)
        if not dry_run and app.catalog.find(spec.name) is None:
            _warn(f"'{spec.name}' was not added.")
            _warn_of_sources_around(app, spec)
        elif not dry_run:
            app.refresh_index()
            if spec.name not in app.library.counts():
                _warn(f"'{spec.name}' holds no documents yet.")
            for warning in app.language_warnings(spec.name):
                _warn(warning)
    if not report.ok:
        raise typer.Exit(1)


def sync(
    name: Annotated[str | None, typer.Argument(help="By default every source.")] = None,
    dry_run: DryRun = False,
    allow_mass_delete: AllowMassDelete = False,
    as_json: AsJson = False,
) -> None:
    """Bring the knowledge base up to date with its sources."""
    failed = False
    with application() as app:
        names = [source.name for source in app.catalog.all()] if name is None else [name]
        if not names:
            _say_there_are_no_sources()
        for each in names:
            with _progress(each) as progress:
                report = app.syncer.run(
                    each, dry_run=dry_run, allow_mass_delete=allow_mass_delete, progress=progress
                )
            _show(report, as_json)
            failed |= not report.ok
        if names and not dry_run:
            app.refresh_index()
    if failed:
        raise typer.Exit(1)


def sources(as_json: AsJson = False) -> None:
    """List the sources and how their last sync went."""
    with application() as app:
        counts, minutes = app.library.counts(), app.settings.sync_minutes
        rows = [_source_row(each, counts.get(each.name, 0), minutes) for each in app.catalog.all()]
        flawed = {row["name"]: app.catalog.flawed_pages(row["name"]) for row in rows}
    if not rows:
        _say_there_are_no_sources()
    for row in rows:
        if as_json:
            _print_json(row | {"flawed": [asdict(page) for page in flawed[row["name"]]]})
            continue
        synced = row["last_success_at"]
        _print(f"{row['name']}: {row['location']}")
        _print(
            f"  {row['type']}, {row['documents']} documents, audience {row['audience']}, "
            f"every {row['every_minutes']:g} min, "
            + (f"synced {synced:%Y-%m-%d %H:%M} UTC" if synced else "never synced")
        )
        if row["last_error"]:
            _print(f"  last sync failed ({row['failures']} in a row): {row['last_error']}")
        for line in _flaw_lines(flawed[row["name"]], len(flawed[row["name"]])):
            _print(line)


def remove(name: Annotated[str, typer.Argument(help="As `deskhand sources` lists it.")]) -> None:
    """Forget a source and delete its documents."""
    with application() as app:
        spec = app.catalog.get(name).spec
        removed = app.syncer.remove(name)
        app.refresh_index()
        _print(f"{name}: removed, with its {removed} documents")
        _warn_of_sources_around(app, spec)


def documents(
    source: Annotated[str | None, typer.Option(help="Only this source's.")] = None,
    as_json: AsJson = False,
) -> None:
    """List what is stored."""
    with application() as app:
        if source is not None and source not in app.library.counts():
            app.catalog.get(source)
        for name, document in app.library.documents(source):
            row = {
                "id": document.id,
                "source": name,
                "title": document.title,
                "url": document.url,
                "kind": document.kind.value,
                "audience": document.audience.value,
                "locale": document.locale,
                "text": "\n\n".join(filter(None, [document.problem, document.text])),
            }
            if as_json:
                _print_json(row)
            else:
                _print(*(str(row[key]) for key in ("source", "id", "kind", "audience", "title")))


def _warn_of_sources_around(app: "Application", staff: "SourceSpec") -> None:
    from sync.pipeline.nesting import sources_around

    for other in sources_around(staff, app.sources, app.catalog, app.library):
        _warn(f"It lies inside '{other}', whose next sync may show its documents to customers.")


def _columns(options: list[str]) -> dict[str, str]:
    columns = {}
    for option in options:
        field, equals, header = option.partition("=")
        if not field.strip() or not equals:
            hint = f"'{option}' is not FIELD=HEADER, such as resolution=Notes."
            raise typer.BadParameter(hint, param_hint="--column")
        columns[field.strip().lower()] = header.strip()
    return columns


def _source_row(status: "SourceStatus", count: int, default_minutes: float) -> dict[str, Any]:
    spec = status.spec
    usual = {"article": "public", "ticket": "staff"}.get(spec.kind or "", "default")
    return {
        "name": spec.name,
        "location": spec.location,
        "type": spec.type,
        "kind": spec.kind,
        "audience": spec.audience or usual,
        "base_url": spec.base_url,
        "columns": spec.columns,
        "every_minutes": spec.every_minutes or default_minutes,
        "documents": count,
        "last_attempt_at": status.last_attempt_at,
        "last_success_at": status.last_success_at,
        "last_error": status.last_error,
        "failures": status.failures,
    }


@contextmanager
def _progress(name: str) -> Iterator[Callable[[int, int | None], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    console = Console(stderr=True)
    label = TextColumn("Syncing {task.description}", markup=False)
    columns = (label, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    hidden = not console.is_terminal
    with Progress(*columns, console=console, transient=True, disable=hidden) as bar:
        task = bar.add_task(name, total=None)
        yield lambda done, expected: bar.update(task, completed=done, total=expected)


def _announce(preview: "SyncReport") -> tuple[str, ...]:
    """Says what is about to become public, and returns the warnings that it gave."""
    if not preview.ok or not preview.public:
        return ()
    _tell(f"Storing '{preview.source}': customers will see {_documents(preview.public)}.")
    for warning in preview.warnings:
        _warn(warning)
    return preview.warnings


def _documents(count: int) -> str:
    return f"{count} document{'' if count == 1 else 's'}"


def _show(report: "SyncReport", as_json: bool, told: tuple[str, ...] = ()) -> None:
    if as_json:
        _print_json(asdict(report))
    else:
        for line in _lines(report):
            _print(line)
    for warning in report.warnings:
        if warning not in told:
            _warn(warning)
    if report.error:
        _tell(f"The sync of '{report.source}' failed: {report.error}")


def _lines(report: "SyncReport") -> Iterator[str]:
    if report.dry_run:
        yield f"{report.source} (dry run, nothing is stored): {report.summary}"
        for each in report.changes:
            yield f"  would be {each.change}: {each.id}  {each.title or each.reason}".rstrip()
        if unnamed := report.added + report.changed + report.removed - len(report.changes):
            yield f"  and {unnamed} more"
    else:
        yield f"{report.source}: {report.summary}; {report.embedded} passages embedded"
        removed = defaultdict(list)
        for each in report.changes:
            removed[each.reason].append(each.id)
        for reason, ids in removed.items():
            if reason:
                more = " and more" if ids[NAMES_SHOWN:] else ""
                yield f"  removed {', '.join(ids[:NAMES_SHOWN])}{more}: {reason}"
    places = defaultdict(list)
    for item in report.skipped:
        places[item.reason].append(item.where)
    for reason, count in report.skip_counts.items():
        more = f" and {count - NAMES_SHOWN} more" if count > NAMES_SHOWN else ""
        yield f"  skipped {', '.join(places[reason][:NAMES_SHOWN])}{more}: {reason}"
    yield from _flaw_lines(report.flawed[:FLAWS_SHOWN], report.flawed_count)
    if report.redactions:
        counts = ", ".join(f"{count} {sort}" for sort, count in sorted(report.redactions.items()))
        yield f"  redacted: {counts}"
    if report.ok or report.public:
        yield f"  customers will see {_documents(report.public)}"


def _flaw_lines(pages: Sequence["FlawedPage"], count: int) -> Iterator[str]:
    if count:
        yield f"  not read in full ({count}):"
    for page in pages:
        yield from (f"    {page.id}: {line}" for line in page.lines)
    if count > len(pages):
        yield f"    and {count - len(pages)} more, which `deskhand sources` lists"


def _say_there_are_no_sources() -> None:
    _tell("There are no sources yet. Add one with `deskhand add LOCATION`.")


def _warn(text: str) -> None:
    _tell(f"Warning: {text}")


def _tell(text: str) -> None:
    typer.echo(_CONTROL.sub(" ", text), err=True)


def _print(*fields: str) -> None:
    """One line, whatever a title holds, and never read as markup."""
    say("\t".join(_CONTROL.sub(" ", field) for field in fields))


def _print_json(row: dict[str, Any]) -> None:
    typer.echo(json.dumps(row, default=datetime.isoformat))
