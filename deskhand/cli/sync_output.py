"""A sync's progress, report and warnings, as lines for a terminal or as JSON."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from datetime import datetime
from typing import TYPE_CHECKING, Any

import typer

from deskhand.cli.shell import say
from storage.values import counted

if TYPE_CHECKING:
    from sync.flaws import FlawedPage
    from sync.report import SyncReport

FLAWS_SHOWN = 20
NAMES_SHOWN = 20
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


@contextmanager
def progress_bar(name: str, doing: str = "Syncing") -> Iterator[Callable[[int, int | None], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    console = Console(stderr=True)
    label = TextColumn(doing + " {task.description}", markup=False)
    columns = (label, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    hidden = not console.is_terminal
    with Progress(*columns, console=console, transient=True, disable=hidden) as bar:
        task = bar.add_task(name, total=None)
        yield lambda done, expected: bar.update(task, completed=done, total=expected)


def announce(preview: "SyncReport") -> tuple[str, ...]:
    """Says what is about to become public, and returns the warnings that it gave."""
    if not preview.ok or not preview.public:
        return ()
    tell(f"Storing '{preview.source}': customers will see {counted(preview.public, 'document')}.")
    for warning in preview.warnings:
        warn(warning)
    return preview.warnings


def show_report(report: "SyncReport", as_json: bool, told: tuple[str, ...] = ()) -> None:
    if as_json:
        print_json(asdict(report))
    else:
        for line in _lines(report):
            print_line(line)
    for warning in report.warnings:
        if warning not in told:
            warn(warning)
    if report.error:
        tell(f"The sync of '{report.source}' failed: {report.error}")


def _lines(report: "SyncReport") -> Iterator[str]:
    if report.dry_run:
        yield f"{report.source} (dry run, nothing is stored): {report.summary}"
        for each in report.changes:
            yield f"  would be {each.change}: {each.id}  {each.title or each.reason}".rstrip()
        if unnamed := report.added + report.changed + report.removed - len(report.changes):
            yield f"  and {unnamed} more"
    else:
        yield f"{report.source}: {report.summary}; {counted(report.embedded, 'passage')} embedded"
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
    yield from flaw_lines(report.flawed[:FLAWS_SHOWN], report.flawed_count)
    if report.redactions:
        counts = ", ".join(f"{count} {sort}" for sort, count in sorted(report.redactions.items()))
        yield f"  redacted: {counts}"
    if report.ok or report.public:
        yield f"  customers will see {counted(report.public, 'document')}"


def flaw_lines(pages: Sequence["FlawedPage"], count: int) -> Iterator[str]:
    if count:
        yield f"  not read in full ({count}):"
    for page in pages:
        yield from (f"    {page.id}: {line}" for line in page.lines)
    if count > len(pages):
        yield f"    and {count - len(pages)} more, which `deskhand sources` lists"


def warn(text: str) -> None:
    tell(f"Warning: {text}")


def tell(text: str) -> None:
    typer.echo(_CONTROL.sub(" ", text), err=True)


def print_line(*fields: str) -> None:
    """One line, whatever a title holds, and never read as markup."""
    say("\t".join(_CONTROL.sub(" ", field) for field in fields))


def print_json(row: dict[str, Any]) -> None:
    typer.echo(json.dumps(row, default=datetime.isoformat))
