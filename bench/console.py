"""What each page of the console costs after a busy year.

    python -m bench.console [--answers 100000] [--home DIR] [--only /review /gaps]

It signs in as an admin to a `deskhand run` of its own, and finds the pages by their links and GET
forms. The seconds are that process's CPU time. The exit code is 1 if a page fails or misses a
target. It reads /proc, so it needs Linux.
"""

import argparse
import asyncio
import re
import statistics
import sys
import tempfile
import time
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

import httpx
import lxml.html
from sqlmodel import func, select

from bench import busy_year
from bench.tables import print_table
from bench.year import cpu_seconds
from deskhand.runtime.web import sign_in_link
from retrieval.tables import DocumentRow
from storage.values import now
from tests.faults.stage import Stage, staged

MOST_SECONDS, MOST_BYTES = 0.3, 200_000
WORDS = ("invoice", "zeppelin")  # a common one, and one that nobody wrote
OF_A_SHAPE, OF_A_FIELD, OF_A_ROUTE, REPEATS = 2, 8, 250, 3
FILLED = "made-up-year"


@dataclass(frozen=True)
class Load:
    url: httpx.URL
    status: int
    first: float
    repeated: float
    size: int

    def __str__(self) -> str:
        return (
            f"{self.url.raw_path.decode()} (status {self.status}): "
            f"{self.first:.2f} s, then {self.repeated:.2f} s, {self.size / 1000:.0f} kB"
        )

    @property
    def excess(self) -> float:
        """Above 1 if it misses a target."""
        return max(self.first / MOST_SECONDS, self.repeated / MOST_SECONDS, self.size / MOST_BYTES)


def route_of(url: httpx.URL) -> str:
    return "/".join("ID" if re.search(r"\d", part) else part for part in url.path.split("/"))


class Frontier:
    """The pages yet to load: a few of each route and query shape, and of each field's values."""

    def __init__(self) -> None:
        self.waiting: deque[httpx.URL] = deque()
        self.left_out: Counter[str] = Counter()
        self._seen, self._shapes, self._routes = set(), Counter(), Counter()
        self._values = defaultdict(set)

    def offer(self, url: httpx.URL, found_on: str = "") -> None:
        route, query = route_of(url), {item for item in url.params.multi_items() if item[1]}
        if (page := (url.path, frozenset(query))) in self._seen:
            return
        fields = frozenset((name, value in WORDS and value) for name, value in query)
        # Each list leads to other rows: the latest, the most cited, the ones voted down.
        shape = (route, fields, "ID" in route and found_on)
        known = [(self._values[route, name], value) for name, value in query]
        is_new = any(value not in values and len(values) < OF_A_FIELD for values, value in known)
        if self._shapes[shape] >= OF_A_SHAPE and not is_new:
            return
        self._seen.add(page)
        self._shapes[shape] += 1
        self._routes[route] += 1
        for values, value in known:
            values.add(value)
        if self._routes[route] > OF_A_ROUTE:
            self.left_out[route] += 1
        else:
            self.waiting.append(url)


def reachable_from(response: httpx.Response) -> Iterator[httpx.URL]:
    if response.next_request:
        yield response.next_request.url
        return
    page = lxml.html.document_fromstring(response.text)
    yield from map(response.url.join, page.xpath("//a/@href"))
    for form in page.forms:
        if form.method == "GET":
            action = response.url.join(form.action or "")
            for changed in [{}, *_entries(form)]:
                yield action.copy_with(params=dict(form.form_values()) | changed)


def _entries(form: lxml.html.FormElement) -> Iterator[dict[str, str]]:
    """What a person might put in, one field at a time."""
    long_ago = f"{now() - timedelta(days=360):%Y-%m-%d}"
    for field in form.xpath(".//*[@name]"):
        match field.get("type", "text") if field.tag == "input" else field.tag:
            case "text" | "search" | "textarea":
                values = WORDS
            case "date":
                values = [long_ago]
            case "select":
                values = field.value_options
            case _:
                values = [field.get("value", "on")]
        yield from ({field.get("name"): value} for value in values)


def wait_for_rest(pid: int) -> None:
    """A process that has just started is still catching up, which is not a page's cost."""
    for _ in range(60):
        before = cpu_seconds(pid)
        time.sleep(5)
        if cpu_seconds(pid) - before < 0.25:
            return
    sys.exit("`deskhand run` is still busy after five minutes. See run.log in its home.")


def crawl(stage: Stage, only: tuple[str, ...]) -> tuple[list[Load], Counter[str]]:
    pid, frontier, loads = stage.bot.pid, Frontier(), []
    with httpx.Client(base_url=stage.bot.url, timeout=300, trust_env=False) as browser:

        def timed(url: httpx.URL) -> tuple[float, httpx.Response]:
            before, response = cpu_seconds(pid), browser.get(url)
            return round(cpu_seconds(pid) - before, 2), response

        invitation = browser.get(sign_in_link(stage.app, "Bench", stage.bot.url, admin=True))
        [form] = lxml.html.document_fromstring(invitation.text).forms
        if not browser.post(form.action, data=dict(form.form_values())).is_redirect:
            sys.exit("The console refused the sign-in link. See run.log in its home.")
        wait_for_rest(pid)
        by_length = select(DocumentRow.id).order_by(func.length(DocumentRow.text).desc())
        # Nothing need link to the set-up once it is done, or to the longest article.
        for path in (*only, "/setup", f"/articles/{stage.app.database.all(by_length)[0]}"):
            if path.startswith(only):
                frontier.offer(browser.base_url.join(path))
        while frontier.waiting:
            first, response = timed(url := frontier.waiting.popleft())
            is_html = response.headers.get("content-type", "").startswith("text/html")
            if response.is_success and not is_html:
                continue  # a download
            repeats = REPEATS if first < 1 else 1  # a slow page would hold up the rest
            repeated = statistics.median(timed(url)[0] for _ in range(repeats))
            loads.append(Load(url, response.status_code, first, repeated, len(response.content)))
            print(loads[-1], file=sys.stderr)
            for found in reachable_from(response):
                is_ours = (found.scheme, found.netloc) == (url.scheme, url.netloc)
                if is_ours and found.path.startswith(only):
                    frontier.offer(found, route_of(url))
    return loads, frontier.left_out


async def measure(
    home: Path, answers: int, only: tuple[str, ...]
) -> tuple[list[Load], Counter[str]]:
    # Nothing may expire or sync meanwhile.
    quiet = {"retention_days": 3650, "weekly_report": False, "sync_minutes": 500_000}
    async with staged(home, home=home, **quiet) as stage:
        if not (home / FILLED).exists():
            with tempfile.TemporaryDirectory() as scratch:
                await asyncio.to_thread(busy_year.fill, stage, Path(scratch, "vectors.db"), answers)
            (home / FILLED).touch()
        await stage.start()
        return await asyncio.to_thread(crawl, stage, only)


def report(loads: list[Load], left_out: Counter[str]) -> bool:
    """Says whether every page met the targets."""
    routes = defaultdict(list)
    for load in loads:
        routes[route_of(load.url)].append(load)
    rows = [
        [
            f"`{route}`",
            len(its),
            f"{max(load.first for load in its):.2f} s",
            f"{max(load.repeated for load in its):.2f} s",
            f"{max(load.size for load in its) / 1000:.0f} kB",
        ]
        for route, its in sorted(routes.items())
    ]
    target = ["Target", None, *[f"{MOST_SECONDS:.2f} s"] * 2, f"{MOST_BYTES / 1000:.0f} kB"]
    print_table(["Route", "Pages", "CPU, first load", "CPU, repeated", "Size"], [*rows, target])
    for route, number in left_out.items():
        print(f"Left out {number} more kinds of {route}, after {OF_A_ROUTE}.")
    missed = [load for load in loads if load.excess > 1 or load.status >= 400]
    for load in sorted(missed, key=lambda load: -load.excess):
        print(f"Missed: {load}")
    return not missed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--answers", type=int, default=100_000)
    parser.add_argument("--home", type=Path, help="keep the filled home here, or use it again")
    parser.add_argument("--only", nargs="+", default=["/"], help="these pages and those below them")
    options = parser.parse_args()
    if not all(re.fullmatch(r"/|(/[\w-]+)+", path) for path in options.only):
        parser.error("--only takes paths, such as /review.")
    if options.answers < 100:
        parser.error("--answers must be 100 or more.")
    with tempfile.TemporaryDirectory() as scratch:
        home = (options.home or Path(scratch)).resolve()
        if home.is_file() or (any(home.glob("*")) and not (home / FILLED).exists()):
            parser.error(f"{home} is not a home that this command filled. Name an empty folder.")
        home.mkdir(parents=True, exist_ok=True)
        sys.exit(not report(*asyncio.run(measure(home, options.answers, tuple(options.only)))))


if __name__ == "__main__":
    main()
