"""A flood of questions on both platforms during a sync, or memory over many questions.

    python -m bench.flood [--questions 500] [--seconds 10] [--production]
    python -m bench.flood --memory [--questions 5000]

`deskhand run` has the real models and its default limits, and talks to the loopback chat servers.
The exit code is 1 if a promise is broken. Memory is read from /proc, so that needs Linux.

Half of the questions go to each platform. The servers refuse more than one post a second in a
channel, after a burst of 10 on Slack and 5 on Discord, and Slack's half is in two channels.
--memory fails on growth of more than 25 MB after the first fifth of the questions.
"""

import argparse
import asyncio
import contextlib
import itertools
import json
import os
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from bench.tables import print_table
from bot.store.tables import AnswerRow
from deskhand.cli.demo import SAMPLE
from tests.faults.stage import Stage, eventually, staged
from tests.servers.backend_fixtures import production_stores

ACKNOWLEDGE_SECONDS = 3
HEARTBEAT_SECONDS = 2
# (burst, per second) in one channel. On Discord each thread is a channel.
ALLOWANCES = {"slack": (10, 1), "discord": (5, 1)}
NOISY_QUESTIONS = 100
SYNCED_ARTICLES = 1000
LONGEST_DRAIN_SECONDS = 1800
WAVE = 100
TRACES_KEPT = 1000
FLAT_MEGABYTES = 25


def questions():
    lines = (SAMPLE / "questions.jsonl").read_text().splitlines()
    for number, line in enumerate(itertools.cycle(lines)):
        yield f"{json.loads(line)['question']} (#{number})"


def posts_for(server, said) -> list:
    """Beside a command there are other people's posts too."""
    return [post for post in server.posts_after(said) if post.thread or post.replies_to == said.id]


def reply_violations(stage: Stage) -> list[str]:
    """Some of these questions need a person, so word from the team may come with an answer."""

    def is_one_reply(posts: list) -> bool:
        answers = [post for post in posts if post.buttons or "support team" not in post.text]
        return len({post.text for post in posts}) == len(posts) > 0 and len(answers) <= 1

    posts = [(said, posts_for(server, said)) for server, said in stage.asked]
    return [f"{len(own)} posts for {said}" for said, own in posts if not is_one_reply(own)]


async def open_up(stage: Stage, **settings) -> None:
    stage.app.catalog.add(stage.app.sources.describe(SAMPLE / "articles", name="help"))
    await stage.start(**settings)
    await stage.sync()


def write_articles(folder: Path) -> None:
    words = (SAMPLE / "tickets.jsonl").read_text().split()
    words, chance = [word for word in words if word.isalpha()], random.Random(2027)
    folder.mkdir()
    for number in range(SYNCED_ARTICLES):
        text = " ".join(chance.choices(words, k=120))
        (folder / f"{number}.md").write_text(f"# Archive {number}\n\n{text}.\n")


async def send_flood(stage: Stage, count: int, seconds: float) -> list:
    """Each question is from another person. Returns the noisy person's, which come on top."""
    slack, discord, noisy, started = stage.slack, stage.discord, [], time.monotonic()
    for number, text in enumerate(itertools.islice(questions(), count)):
        await asyncio.sleep(started + seconds * number / count - time.monotonic())
        if number < NOISY_QUESTIONS:
            noisy.append(await discord.open_post("Help", text))
        if number % 2:
            channel = slack.support if number % 4 == 1 else slack.forum
            await stage.ask(slack, text, channel=channel, mention=True)
        elif number % 10:
            await stage.ask(discord, text, mention=True)
        else:  # on Discord, only a command has to be acknowledged
            person = discord.person(next(stage.numbers))
            stage.asked.append((discord, await discord.ask(text, user=person)))
    return noisy


async def flood(stage: Stage, count: int, seconds: float) -> list[str]:
    slack, discord, catalog = stage.slack, stage.discord, stage.app.catalog
    slack.post_allowance, discord.post_allowance = ALLOWANCES["slack"], ALLOWANCES["discord"]
    discord.heartbeat_seconds = HEARTBEAT_SECONDS
    write_articles(stage.folder / "archive")
    await open_up(stage, slack_silence_seconds=3 * HEARTBEAT_SECONDS)
    catalog.add(stage.app.sources.describe(stage.folder / "archive", name="archive"))
    await eventually(lambda: "archive" in stage.app.library.counts(), "the sync to be under way")

    started, load = time.time(), os.getloadavg()[0]
    noisy = await send_flood(stage, count, seconds)
    sent_in, was_syncing = time.time() - started, not catalog.get("archive").last_success_at
    await slack.all_acknowledged()
    print(f"Slack's longest wait: {max(slack.ack_latencies):.1f} s. Draining.", file=sys.stderr)
    await eventually(lambda: len(slack.posts) >= count // 2, "the replies", LONGEST_DRAIN_SECONDS)
    await eventually(stage.is_idle, "the queues to empty", LONGEST_DRAIN_SECONDS)
    answers = stage.rows(AnswerRow)

    posted = [(int(p.id) >> 22) / 1000 + 1_420_070_400 for p in discord.posts]
    to_noisy = [post for said in noisy for post in discord.posts_after(said)]
    notices = [post for post in to_noisy if "wait a minute" in post.text]
    firsts = [post for said in noisy for post in discord.posts_after(said)[:1]]
    # A request for a person is never turned away.
    exempt = notices + [post for post in firsts if post.text.startswith("I've passed this")]
    noisy_answers = sorted(int(post.id) for post in firsts if post not in exempt)
    others = [
        int(post.id)
        for at, said in stage.asked
        if at is discord
        for post in posts_for(at, said)[:1]
    ]
    ahead = sum(answer < max(others) for answer in noisy_answers)
    acknowledged = slack.ack_latencies + discord.ack_latencies
    gap = max(b - a for a, b in itertools.pairwise(discord.heartbeats))
    too_late = [refusal for refusal in discord.refusals if "Unknown interaction" in refusal]
    figures = {
        "Questions": f"{count} in {sent_in:.1f} s, and {len(noisy)} from one person",
        "Load average before the flood": f"{load:.1f} on {os.cpu_count()} cores",
        "Events acknowledged": len(acknowledged),
        "Median and longest acknowledgement": f"{statistics.median(acknowledged) * 1000:.0f} ms, "
        f"{max(acknowledged) * 1000:.0f} ms",
        f"Longest gap between heartbeats due every {HEARTBEAT_SECONDS} s": f"{gap:.2f} s",
        "Last answer written": f"{max(a.created_at.timestamp() for a in answers) - started:.0f} s",
        "Last reply posted on Discord": f"{max(posted) - started:.0f} s",
        "Last reply posted on Slack": f"{float(slack.posts[-1].id) - started:.0f} s",
        "Posts refused with 429": slack.rate_limit_hits + discord.rate_limit_hits,
        "The one person's answers, and notices": f"{len(noisy_answers)}, {len(notices)}",
        "Of those answers, posted before everyone else had theirs": ahead,
    }
    print_table(["Measure", "Result"], figures.items())
    promises = {
        "The sync was running throughout the flood": was_syncing,
        "Every event is acknowledged": not slack.unacknowledged and not too_late,
        "Acknowledgements come in time": max(acknowledged) < ACKNOWLEDGE_SECONDS,
        "Heartbeats hold": gap < 2 * HEARTBEAT_SECONDS and "Lost the conn" not in stage.bot.log,
        "No answer fails": all(answer.outcome != "failed" for answer in answers),
        "The noisy person is told once": len(notices) == 1,
        "Their share is bounded": len(noisy_answers) <= stage.app.settings.questions_per_minute,
        "The log has no traceback": "Traceback" not in stage.bot.log,
    }
    return reply_violations(stage) + [f"Not so: {p}" for p, kept in promises.items() if not kept]


def megabytes(pid: int) -> float:
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


async def memory(stage: Stage, count: int) -> list[str]:
    await open_up(stage, burst_seconds=0, traces_kept=TRACES_KEPT)
    texts, sizes = questions(), {}
    for asked in range(WAVE, count + 1, WAVE):
        for server in stage.servers * (WAVE // 2):
            await stage.ask(server, next(texts), mention=True)
        await eventually(
            lambda asked=asked: sum(len(server.posts) for server in stage.servers) >= asked,
            "a wave's replies",
            LONGEST_DRAIN_SECONDS,
        )
        await eventually(stage.is_idle, "the queues to empty", LONGEST_DRAIN_SECONDS)
        sizes[asked] = megabytes(stage.bot.pid)
        print(f"{asked} questions: {sizes[asked]:.0f} MB", file=sys.stderr, flush=True)

    def traces() -> list[int]:
        return [len(json.dumps(answer.trace)) for answer in stage.rows(AnswerRow) if answer.trace]

    await eventually(lambda: len(traces()) <= TRACES_KEPT, "old traces to be dropped")
    shown = [asked for asked in sizes if asked == WAVE or asked % max(count // 5, WAVE) == 0]
    print_table(["Questions", *map(str, shown)], [["MB", *(f"{sizes[n]:.0f}" for n in shown)]])
    kept = traces()
    print(f"{len(kept)} traces kept: {statistics.mean(kept):.0f} bytes each, at most {max(kept)}")
    # The first fifth is left out: buffers grow until they have met the longest passages.
    growth = sizes[max(sizes)] - min(size for n, size in sizes.items() if n >= count / 5)
    grew = [f"Memory grew by {growth:.0f} MB"] if growth > FLAT_MEGABYTES else []
    return reply_violations(stage) + grew


async def measure(folder: Path, stores: dict[str, str], options: argparse.Namespace) -> list[str]:
    async with staged(folder, **stores) as stage:
        if options.memory:
            violations = await memory(stage, options.questions or 5000)
        else:
            violations = await flood(stage, options.questions or 500, options.seconds)
        if violations:
            print(stage.bot.log[-4000:], file=sys.stderr)
        return violations


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--questions", type=int)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--memory", action="store_true")
    parser.add_argument("--production", action="store_true", help="PostgreSQL and Elasticsearch")
    options = parser.parse_args()
    stores = production_stores() if options.production else contextlib.nullcontext({})
    with tempfile.TemporaryDirectory() as folder, stores as settings:
        violations = asyncio.run(measure(Path(folder), settings, options))
    print("\n".join(violations[:20]) or "No promise was broken.")
    sys.exit(bool(violations))


if __name__ == "__main__":
    main()
