"""`rehearse`."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from deskhand.cli.ask import AsJson
from deskhand.cli.shell import application, say
from deskhand.cli.sync_output import progress_bar

if TYPE_CHECKING:
    from bot.rehearsal.results import Level
    from bot.rehearsal.tables import RehearsedRow

LINE = 160


def rehearse(
    channel: Annotated[str, typer.Argument(help="Its name, id or link, such as slack:support.")],
    days: Annotated[int, typer.Option(help="How far back to go.")] = 30,
    as_json: AsJson = False,
) -> None:
    """Show what the bot would say to a channel's past questions. Nothing is posted or counted."""
    from bot.insights.clusters import Clusterer
    from bot.rehearsal import results, store
    from deskhand.runtime.rehearsing import rehearsals_of
    from storage.errors import DeskhandError
    from storage.values import counted

    with application() as app:
        rehearsals = rehearsals_of(app)
        begun, lease = rehearsals.begin(channel, days)
        with progress_bar(f"#{begun.name}", "Rehearsing") as progress:
            done = rehearsals.play(begun, lease, progress)
        rows = store.questions_in(app.database, done)
        counts, levels = results.counts_of(rows), results.levels_of(rows, done.threshold)
        gaps = results.gaps_in(rows, Clusterer(app.embedder))
        if as_json:
            whole = done.model_dump(mode="json") | {
                "counts": counts,
                "thresholds": [asdict(level) for level in levels],
                "gaps": [[row.thread for row in gap] for gap in gaps],
                "questions": [_as_json(row) for row in rows],
            }
            say(json.dumps(whole))
        else:
            summary = ", ".join(f"{n} {each.label.lower()}" for each, n in counts.items())
            period = f"{counted(len(rows), 'question')} from {counted(days, 'day')}"
            say(
                "\n".join(
                    [*map(_beside_staff, reversed(rows)), f"#{done.name}, {period}: {summary}."]
                )
            )
            if done.left_out:
                say(f"The {done.left_out} oldest messages went unread. Choose fewer days.")
            if rows:
                say("\n".join(_conclusions(gaps, levels, done.threshold)))
                say(f"\nMark replies right or wrong in the console, at /rehearsals/{done.id}.")
        if done.error:
            raise DeskhandError(f"The rehearsal is unfinished: {done.error}")


def _beside_staff(row: "RehearsedRow") -> str:
    from bot.markdown import gist
    from retrieval.chunking import plain_text

    fetches = "(It would fetch a person.) " * (row.result == "handed_over")
    facts = {
        row.outcome.label: gist(row.question, LINE),
        "Bot": gist(fetches + plain_text(row.reply), LINE) or "(nothing)",
        "Sources": "; ".join(each["title"] for each in row.citations),
        "Staff" if row.said_by_staff else "A member": gist(row.said, LINE) or "(nothing)",
        "Thread": f"{row.asked_at:%Y-%m-%d} {row.link or ''}",
    }
    return "".join(f"{name:<13}{fact}\n" for name, fact in facts.items() if fact)


def _conclusions(
    gaps: Sequence[Sequence["RehearsedRow"]], levels: Sequence["Level"], current: float
) -> Iterator[str]:
    from bot.markdown import gist

    if gaps:
        yield "\nLargest gaps"
        yield from (f"{len(gap):>4}  {gist(gap[0].question, LINE)}" for gap in gaps)
    yield f"\n{'Threshold':<14}{'Coverage (95%)':<19}{'Precision (95%)':<19}Marked"
    for each in levels:
        name = f"{each.threshold:.0%}{' (now)' * (each.threshold == current)}"
        precision = str(each.precision or ("mark more" if each.answered else "-"))
        yield f"{name:<14}{each.coverage!s:<19}{precision:<19}{each.marked} of {each.answered}"


def _as_json(row: "RehearsedRow") -> dict[str, Any]:
    inner = {"rehearsal_id", "played_at", "wording", "names", "messages", "people"}
    return row.model_dump(mode="json", exclude=inner)
