"""The commands that keep the knowledge base: add, sources, remove, sync and documents."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

from deskhand.cli.shell import application
from deskhand.cli.sync_output import (
    announce,
    flaw_lines,
    print_json,
    print_line,
    progress_bar,
    show_report,
    tell,
    warn,
)
from storage.values import counted

if TYPE_CHECKING:
    from deskhand.application import Application
    from sync.catalog import SourceStatus
    from sync.source import SourceSpec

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
        str, typer.Argument(help="A file, folder, repository, site, helpdesk, or slack:CHANNEL.")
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
    """Register a source and sync it. Again, to change its options."""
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
            warn(_PUBLIC_TICKETS)
        told: tuple[str, ...] = ()
        # Files cost little to read twice; a site or a helpdesk would be downloaded twice.
        if not dry_run and spec.type == "files" and not spec.is_for_staff:
            with progress_bar(spec.name) as progress:
                preview = app.syncer.add(
                    described, dry_run=True, allow_mass_delete=allow_mass_delete, progress=progress
                )
            told = announce(preview)
        with progress_bar(spec.name) as progress:
            report = app.syncer.add(
                described, dry_run=dry_run, allow_mass_delete=allow_mass_delete, progress=progress
            )
        show_report(report, as_json, told)
        # Files may turn out to hold tickets only once they are read.
        if to_customers and spec.kind is None and report.tickets:
            warn(_PUBLIC_TICKETS)
        if not dry_run and app.catalog.find(spec.name) is None:
            warn(f"'{spec.name}' was not added.")
            _warn_of_sources_around(app, spec)
        elif not dry_run:
            app.refresh_index()
            if spec.name not in app.library.counts():
                warn(f"'{spec.name}' holds no documents yet.")
            for warning in app.language_warnings(spec.name):
                warn(warning)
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
            with progress_bar(each) as progress:
                report = app.syncer.run(
                    each, dry_run=dry_run, allow_mass_delete=allow_mass_delete, progress=progress
                )
            show_report(report, as_json)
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
            print_json(row | {"flawed": [asdict(page) for page in flawed[row["name"]]]})
            continue
        synced = row["last_success_at"]
        print_line(f"{row['name']}: {row['location']}")
        print_line(
            f"  {row['type']}, {counted(row['documents'], 'document')}, "
            f"audience {row['audience']}, "
            f"every {row['every_minutes']:g} min, "
            + (f"synced {synced:%Y-%m-%d %H:%M} UTC" if synced else "never synced")
        )
        if row["last_error"]:
            print_line(f"  last sync failed ({row['failures']} in a row): {row['last_error']}")
        for line in flaw_lines(flawed[row["name"]], len(flawed[row["name"]])):
            print_line(line)


def remove(name: Annotated[str, typer.Argument(help="As `deskhand sources` lists it.")]) -> None:
    """Forget a source and delete its documents."""
    with application() as app:
        spec = app.catalog.get(name).spec
        removed = app.syncer.remove(name)
        app.refresh_index()
        print_line(f"{name}: removed, with its {counted(removed, 'document')}")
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
                print_json(row)
            else:
                print_line(
                    *(str(row[key]) for key in ("source", "id", "kind", "audience", "title"))
                )


def _warn_of_sources_around(app: "Application", staff: "SourceSpec") -> None:
    from sync.pipeline.nesting import sources_around

    for other in sources_around(staff, app.sources, app.catalog, app.library):
        warn(f"It lies inside '{other}', whose next sync may show its documents to customers.")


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


def _say_there_are_no_sources() -> None:
    tell("There are no sources yet. Add one with `deskhand add LOCATION`.")
