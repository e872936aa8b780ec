"""How a sync scales: the cost of an unchanged re-sync, and memory against the number of tickets.

    python -m bench.sync_scale [--real-embedder]

Both read from the loopback Zendesk of the tests into a fresh SQLite file. Each sync runs in a
process of its own, so that its peak memory includes neither the server nor an earlier sync.
Words are hashed in place of a model unless --real-embedder is given, which applies to the articles.
"""

import argparse
import multiprocessing
import random
import re
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from sqlmodel import SQLModel

from deskhand.sources import SOURCES
from retrieval.library import Library
from retrieval.models.loading import LazyEmbedder
from retrieval.models.priority import Priority
from retrieval.settings import RetrievalSettings
from storage.database import Database
from storage.leases import Leases
from sync.report import SyncReport
from sync.sources.zendesk import ZendeskSettings
from sync.syncer import Syncer
from tests.servers.zendesk import Zendesk
from tests.word_embedder import WordEmbedder

TOPICS = [
    "export",
    "invoice",
    "report",
    "team",
    "folder",
    "filter",
    "schedule",
    "webhook",
    "calendar",
    "template",
]


@dataclass(frozen=True)
class Measured:
    report: SyncReport
    seconds: float
    cpu_seconds: float
    peak_megabytes: float


class ForgetfulEmbedder(WordEmbedder):
    """The tests' embedder keeps each text, which would count as the sync's memory."""

    def embed_passages(self, texts):
        return [self.embed_query(text) for text in texts]


def sync_once(home: Path, settings: dict[str, str], kind: str, real_embedder: bool) -> Measured:
    database = Database(home / "bench.db")
    with database.migrating() as connection:
        SQLModel.metadata.create_all(connection)
    embedder = (
        LazyEmbedder(RetrievalSettings(), Priority()) if real_embedder else ForgetfulEmbedder()
    )
    library = Library(database, embedder)
    syncer = Syncer(database, Leases(database), library, ZendeskSettings(**settings), SOURCES)
    started, cpu_started = time.perf_counter(), time.process_time()
    report = syncer.add(SOURCES.describe(settings["zendesk_url"], type="zendesk", kind=kind))
    if report.error:
        raise SystemExit(report.error)
    seconds, cpu_seconds = time.perf_counter() - started, time.process_time() - cpu_started
    return Measured(report, seconds, cpu_seconds, peak_megabytes())


def peak_megabytes() -> float:
    # On Linux, getrusage starts from the parent's size, which here includes the server's data.
    status = Path("/proc/self/status")
    if status.exists() and (found := re.search(r"VmHWM:\s*(\d+)", status.read_text())):
        return int(found[1]) / 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / 1024 ** (2 if sys.platform == "darwin" else 1)


def measure(home: Path, server: Zendesk, kind: str, real_embedder: bool = False) -> Measured:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        result = process.submit(sync_once, home, server.settings(), kind, real_embedder).result()
    print(
        f"{kind}: {result.report.summary}, {result.report.embedded} embedded; "
        f"{result.seconds:.1f} s ({result.cpu_seconds:.1f} s of CPU), "
        f"peak {result.peak_megabytes:.0f} MB",
        flush=True,
    )
    return result


def steps(chance: random.Random, count: int) -> str:
    return " ".join(
        f"Open the {chance.choice(TOPICS)} page, select {chance.choice(TOPICS)} "
        f"{chance.randrange(1000)} and save it."
        for _ in range(count)
    )


def unchanged_articles(count: int, real_embedder: bool) -> None:
    server, chance = Zendesk(), random.Random(0)
    for id in range(1, count + 1):
        sections = (f"</p><h2>Part {n}</h2><p>{steps(chance, 6)}" for n in (1, 2))
        server.articles.put(id, text=steps(chance, 6) + "".join(sections))
    with tempfile.TemporaryDirectory() as home:
        first, again = (measure(Path(home), server, "articles", real_embedder) for _ in range(2))
    server.http.close()
    print(f"Unchanged re-sync: {again.seconds / first.seconds:.3f} of the first sync's time\n")


def peak_for_tickets(count: int) -> float:
    server, chance = Zendesk(), random.Random(0)
    for id in range(1, count + 1):
        question = f"The {chance.choice(TOPICS)} stops with an error. {steps(chance, 3)}"
        server.tickets.put(id, text=steps(chance, 4), question=question)
    with tempfile.TemporaryDirectory() as home:
        peak = measure(Path(home), server, "tickets").peak_megabytes
    server.http.close()
    return peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--articles", type=int, default=5000)
    parser.add_argument("--tickets", type=int, default=50_000, help="compared with a tenth of it")
    parser.add_argument("--real-embedder", action="store_true")
    options = parser.parse_args()
    unchanged_articles(options.articles, options.real_embedder)
    few, many = (peak_for_tickets(count) for count in (options.tickets // 10, options.tickets))
    print(f"Peak memory for ten times the tickets: {many / few:.2f} times (target: 1.5 at most)")


if __name__ == "__main__":
    main()
