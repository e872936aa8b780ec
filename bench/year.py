"""What a year of stored answers costs: an idle process, a long article's edit, a source's removal.

    python -m bench.year [--answers 10000 100000] [--idle-seconds 65]

`deskhand run` has the real models and talks to the loopback chat servers. The history is made up
and written straight to SQLite. The exit code is 1 if a target is missed. It reads /proc, so it
needs Linux.

The edited article has 1 MB and is cited by 400 answers; the removed source is cited by all. Each is
followed up to the posting of a correction, while another process tries the write lock every 5 ms.
"""

import argparse
import asyncio
import contextlib
import json
import multiprocessing
import os
import random
import sqlite3
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta
from itertools import chain, islice
from multiprocessing.connection import Connection
from pathlib import Path

from sqlmodel import SQLModel, func, insert, select

from bench.flood import megabytes
from bench.tables import print_table
from bot.answers import Question
from bot.chat import Message, Person, Place, Post
from bot.staff.tables import QuoteCheckRow, RecallRow
from bot.store.json_columns import to_column
from bot.store.tables import AnswerRow, CitationRow, ConversationRow, DeliveryRow, MessageRow
from deskhand.cli.demo import SAMPLE
from deskhand.runtime.workflow import Workflow
from retrieval.tables import DocumentRow
from storage.values import now
from tests.faults.stage import Stage, eventually, staged

IDLE_SHARE, LONGEST_LOCK_SECONDS, MEMORY_RATIO = 0.03, 0.5, 1.2
ARTICLES, LONG_ARTICLE_BYTES, LONG_ARTICLE_CITED = 300, 1_000_000, 400
PATIENCE_SECONDS = 900
QUESTION = "How long does it take?"

Rows = list[tuple[type, dict]]


def write_help_center(folder: Path) -> None:
    words = [word for word in (SAMPLE / "tickets.jsonl").read_text().split() if word.isalpha()]
    chance = random.Random(2027)

    def section(number: int) -> str:
        said = (" ".join(chance.choices(words, k=12)).capitalize() for _ in range(8))
        return (
            f"## Part {number}\n\nIt takes {14 if number % 10 else 21} days. "
            + ". ".join(said)
            + ".\n\n"
        )

    folder.mkdir()
    for number in range(ARTICLES):
        text = f"# Topic {number}\n\n" + "".join(map(section, range(4)))
        (folder / f"{number}.md").write_text(text)
    sections = LONG_ARTICLE_BYTES // len(section(0)) + 1
    (folder / "manual.md").write_text("# Manual\n\n" + "".join(map(section, range(sections))))


def paragraphs_of(article: DocumentRow) -> list[str]:
    return [each for each in article.text.split("\n\n") if not each.startswith("#")]


def history(stage: Stage, numbers: range) -> Iterator[Rows]:
    """Each answer's rows, spread over a year. As in life, a few articles get most citations."""
    app, channel, chance = stage.app, stage.slack.support, random.Random(numbers.start)
    articles = {row.external_id: row for row in stage.rows(DocumentRow)}
    quotes = {name: paragraphs_of(row) for name, row in articles.items()}
    trace = json.loads(json.dumps(app.engine.answer(Question(QUESTION)).trace))
    where = {"platform": "slack", "channel": channel}
    asked = Message(**where, id="", thread=None, author=Person("U1"), text=QUESTION, sent_at=now())
    # A row of each table, to copy. Making each from its class would take minutes.
    usual = {
        ConversationRow: ConversationRow(**where, direct=False, asker="U1"),
        AnswerRow: AnswerRow(
            origin="slack",
            audience="public",
            question=QUESTION,
            outcome="answered",
            confidence=0.9,
            ms=50,
        ),
        MessageRow: MessageRow(**where, author="U1", content=to_column(asked), waiting=False),
        DeliveryRow: DeliveryRow(platform="slack", kind="part", state="sent", due_at=None),
        CitationRow: CitationRow(source="help", locale="", kind="article", section="", note=""),
    }
    usual = {table: row.model_dump(exclude={"id"}) for table, row in usual.items()}

    def rows_for(n: int) -> Iterator[tuple[type, dict]]:
        of_the_manual = n < LONG_ARTICLE_CITED
        at = now() - timedelta(days=chance.uniform(0.01, 80 if of_the_manual else 365))
        names = [f"{int(ARTICLES ** chance.random()) - 1}.md" for _ in range(3)]
        names[0] = "manual.md" if of_the_manual else names[0]
        quoted = [chance.choice(quotes[name]) for name in names]
        answer, thread, ts = f"{n:012x}", 10**6 + n, f"{n}.000001"
        said = {
            "text": quoted[0],
            "retrieved": names,
            "trace": trace if (now() - at).days < 30 else {},
        }
        post = {"place": to_column(Place(channel, ts)), "part": to_column(Post(quoted[0]))}
        post |= {"key": answer, "queue": f"slack:{channel}:{ts}", "message_id": f"{n}.000002"}
        here = {"conversation_id": thread, "answer_id": answer}
        yield ConversationRow, {"id": thread, "thread": ts, "created_at": at}
        yield AnswerRow, said | {"id": answer, "conversation_id": thread, "created_at": at}
        yield MessageRow, here | {"message_id": ts, "received_at": at}
        yield DeliveryRow, post | {"answer_id": answer, "created_at": at}
        for number, (name, quote) in enumerate(zip(names, quoted, strict=True), 1):
            cited = {"document": name, "version": articles[name].version, "title": name}
            yield CitationRow, cited | {"answer_id": answer, "number": number, "quote": quote}

    for n in numbers:
        yield [(table, usual[table] | values) for table, values in rows_for(n)]


def store(stage: Stage, answers: Iterator[Rows]) -> None:
    while some := list(islice(answers, 5000)):
        alike = defaultdict(list)  # one statement takes rows with the same columns
        for table, values in chain.from_iterable(some):
            alike[table.__table__, frozenset(values)].append(values)
        parents_first = SQLModel.metadata.sorted_tables.index
        with stage.app.database.writing() as session:
            for table, columns in sorted(alike, key=lambda each: parents_first(each[0])):
                session.connection().execute(insert(table), alike[table, columns])


def add_help_center(stage: Stage, kept: Path) -> None:
    """`kept` holds the vectors of the first round, which spares embedding again."""
    app, file = stage.app, stage.app.settings.home / "deskhand.db"
    write_help_center(stage.articles)
    app.database.check()
    with contextlib.closing(sqlite3.connect(file, isolation_level=None)) as connection:
        connection.execute("ATTACH ? AS kept", [str(kept)])
        connection.execute("CREATE TABLE IF NOT EXISTS kept.vectors AS SELECT * FROM vectors")
        connection.execute("INSERT INTO main.vectors SELECT * FROM kept.vectors")
        app.syncer.add(app.sources.describe(stage.articles, name="help"))
        app.refresh_index()
        connection.execute(
            "INSERT INTO kept.vectors SELECT * FROM main.vectors EXCEPT SELECT * FROM kept.vectors"
        )


def fill(stage: Stage, kept: Path, answers: int) -> None:
    add_help_center(stage, kept)
    store(stage, history(stage, range(answers)))


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def watch(file: Path, pid: int, pipe: Connection) -> None:
    """The longest time for which the write lock was never free, and the bot's peak memory."""
    lock = memory = 0.0
    with contextlib.closing(sqlite3.connect(file, timeout=0, isolation_level=None)) as probe:
        pipe.send("watching")
        free_at = time.monotonic()
        while not pipe.poll(0.005):
            with contextlib.suppress(sqlite3.OperationalError):
                probe.executescript("BEGIN IMMEDIATE; ROLLBACK")
                free_at = time.monotonic()
            lock, memory = max(lock, time.monotonic() - free_at), max(memory, megabytes(pid))
    pipe.send({"lock": lock, "memory": memory})


@contextlib.contextmanager
def watched(stage: Stage) -> Iterator[dict[str, float]]:
    context, seen = multiprocessing.get_context("spawn"), {}
    ours, theirs = context.Pipe()
    arguments = (stage.app.settings.home / "deskhand.db", stage.bot.pid, theirs)
    (process := context.Process(target=watch, args=arguments, daemon=True)).start()
    ours.recv()
    yield seen
    ours.send("stop")
    seen.update(ours.recv())
    process.join()


def count(stage: Stage, table: type, *conditions: object) -> int:
    return stage.app.database.all(select(func.count()).select_from(table).where(*conditions))[0]


async def with_chatter(stage: Stage, work) -> float:
    """The longest wait for the acknowledgement of a Slack event meanwhile."""
    working, stage.slack.ack_latencies = asyncio.ensure_future(work), []
    while not working.done():
        await stage.slack.say("ok", channel=stage.slack.other)
        await asyncio.wait([working], timeout=0.25)
    await working
    await stage.slack.all_acknowledged()
    return max(stage.slack.ack_latencies)


async def edit_the_manual(stage: Stage) -> None:
    manual = stage.articles / "manual.md"
    manual.write_text(manual.read_text().replace("21 days", "30 days"))
    stage.app.catalog.request_sync("help")
    await eventually(
        lambda: count(stage, QuoteCheckRow) == LONG_ARTICLE_CITED and has_told(stage),
        "the recalls",
        PATIENCE_SECONDS,
    )


async def remove_the_source(stage: Stage) -> None:
    await asyncio.to_thread(stage.app.syncer.remove, "help")
    is_recent = AnswerRow.created_at > now() - timedelta(days=89.9)
    recent = count(stage, AnswerRow, is_recent, AnswerRow.outcome == "answered")
    await eventually(
        lambda: (
            count(stage, QuoteCheckRow, QuoteCheckRow.seen == "gone") >= recent and has_told(stage)
        ),
        "the recalls",
        PATIENCE_SECONDS,
    )
    largest = select(QuoteCheckRow.recall_id).group_by(QuoteCheckRow.recall_id)
    [recall] = stage.app.database.all(largest.order_by(func.count().desc()).limit(1))
    await asyncio.to_thread(Workflow(stage.app).desk.perform, "correct", "bench", id=recall)
    await eventually(lambda: has_told(stage), "the corrections", PATIENCE_SECONDS)


def has_told(stage: Stage) -> bool:
    return not count(stage, RecallRow, RecallRow.pending)


async def measure(folder: Path, kept: Path, answers: int, idle_seconds: float) -> dict[str, float]:
    async with staged(folder, retention_days=400, weekly_report=False) as stage:
        await asyncio.to_thread(fill, stage, kept, answers)
        await stage.start()
        await stage.slack.replies_to(await stage.ask(stage.slack, mention=True))
        await asyncio.sleep(15)
        before = cpu_seconds(stage.bot.pid)
        await asyncio.sleep(idle_seconds)
        figures = {"idle": (cpu_seconds(stage.bot.pid) - before) / idle_seconds}
        resting = megabytes(stage.bot.pid)
        for name, work in (("edit", edit_the_manual), ("removal", remove_the_source)):
            started = time.monotonic()
            with watched(stage) as seen:
                figures[f"{name} ack"] = await with_chatter(stage, work(stage))
            figures[f"{name} seconds"] = time.monotonic() - started
            figures[f"{name} lock"], figures[f"{name} memory"] = (
                seen["lock"],
                seen["memory"] / resting,
            )
        print(answers, figures, file=sys.stderr)
        return figures


ROWS = {
    "idle": ("Idle, share of one core", "{:.1%}", IDLE_SHARE),
    "edit lock": ("Edit: longest hold on the write lock", "{:.2f} s", LONGEST_LOCK_SECONDS),
    "edit ack": ("Edit: longest Slack acknowledgement", "{:.2f} s", 3),
    "edit memory": ("Edit: peak memory, against idle", "{:.2f}", MEMORY_RATIO),
    "removal lock": ("Removal: longest hold on the write lock", "{:.2f} s", LONGEST_LOCK_SECONDS),
    "removal ack": ("Removal: longest Slack acknowledgement", "{:.2f} s", 3),
    "removal memory": ("Removal: peak memory, against idle", "{:.2f}", MEMORY_RATIO),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--answers", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--idle-seconds", type=float, default=65)
    options = parser.parse_args()
    rounds = []
    with tempfile.TemporaryDirectory() as scratch:
        for answers in options.answers:
            (folder := Path(scratch, str(answers))).mkdir()
            rounds.append(
                asyncio.run(
                    measure(folder, Path(scratch, "vectors.db"), answers, options.idle_seconds)
                )
            )
    print_table(
        ["Stored answers", *(f"{n:,}" for n in options.answers), "Target"],
        [
            [label, *(shown.format(each[key]) for each in rounds), shown.format(target)]
            for key, (label, shown, target) in ROWS.items()
        ],
    )
    sys.exit(any(each[key] > ROWS[key][2] for each in rounds for key in ROWS))


if __name__ == "__main__":
    main()
