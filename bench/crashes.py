"""`kill -9` at every step of a sync and of answering, and at seeded random moments.

    python -m bench.crashes [--moments 50] [--seed 2027] [--no-steps] [--production]

After each kill the bot is started again. The index must then equal the source, each question must
have one reply, and each confirmed vote must be stored; otherwise the exit code is 1. --production
uses the servers in DESKHAND_TEST_DATABASE_URL and DESKHAND_TEST_ELASTICSEARCH_URL.

The steps are before and after each commit, before each write to the index, and between posting a
reply and recording it. More is asked while the bot is down, and no event is repeated.
"""

import argparse
import asyncio
import contextlib
import random
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from bench.tables import print_table
from tests.faults.kills import QUICK, edit_and_sync, kill_after, kill_at_step, steps_of
from tests.faults.stage import Stage, staged
from tests.servers.backend_fixtures import production_stores

# Timing can change a run's steps: a quick reply gets no working sign, for one.
TRIES_TO_REACH_A_STEP = 3


def note(what: str, violations: list[str] | None) -> None:
    result = "not reached" if violations is None else "; ".join(violations) or "ok"
    print(f"{what}: {result}", file=sys.stderr, flush=True)


async def at_each_step(stage: Stage, name: str, work) -> list[list[str] | None]:
    results = []
    for step in await steps_of(stage, work):
        for _ in range(TRIES_TO_REACH_A_STEP):
            if (violations := await kill_at_step(stage, work, step)) is not None:
                break
        note(f"{name}, {step}", violations)
        results.append(violations)
        if violations:
            break
    return results


async def at_random(stage: Stage, moments: int, seed: int) -> list[list[str]]:
    started = time.monotonic()
    await asyncio.gather(edit_and_sync(stage), *map(stage.ask_and_vote, stage.servers * 2))
    # The moments are spread over the time that the work takes on this machine.
    length, chance, results = time.monotonic() - started, random.Random(seed), []
    for number in range(1, moments + 1):
        seconds = chance.random() * length
        results.append(await kill_after(stage, seconds))
        note(f"Moment {number}, at {seconds:.2f} s of {length:.2f}", results[-1])
        if results[-1]:
            break
    return results


async def measure(folder: Path, stores: dict[str, str], options: argparse.Namespace) -> bool:
    async with staged(folder, **QUICK, **stores) as stage:
        stage.open_help_center()
        await stage.start()
        await stage.sync()
        works = {
            "A sync": partial(edit_and_sync, stage),
            "An answer and a vote on Slack": partial(stage.ask_and_vote, stage.slack),
            "An answer and a vote on Discord": partial(stage.ask_and_vote, stage.discord),
        }
        series = {name: partial(at_each_step, stage, name, work) for name, work in works.items()}
        series = {} if options.no_steps else series
        series["Random moments"] = partial(at_random, stage, options.moments, options.seed)
        rows, broken = [], 0
        for name, run in series.items():
            results = await run()
            broken, missed = sum(map(bool, results)), results.count(None)
            rows.append([name, len(results) - missed, missed, broken])
            if broken:  # every later check would report it again
                print(stage.bot.log, file=sys.stderr)
                break
        print_table(["Killed during", "Kills", "Steps not reached", "Violations"], rows)
        votes = sum(bool(press.private) for press in stage.presses)
        print(f"{len(stage.asked)} questions and {votes} confirmed votes, on {stage.app.database}")
        return not broken


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--moments", type=int, default=50)
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--no-steps", action="store_true", help="only the random moments")
    parser.add_argument("--production", action="store_true", help="PostgreSQL and Elasticsearch")
    options = parser.parse_args()
    stores = production_stores() if options.production else contextlib.nullcontext({})
    with tempfile.TemporaryDirectory() as folder, stores as settings:
        held = asyncio.run(measure(Path(folder), settings, options))
    sys.exit(0 if held else 1)


if __name__ == "__main__":
    main()
