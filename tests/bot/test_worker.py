import asyncio
from collections import defaultdict

import pytest

from bot.worker import Worker
from storage.errors import DeskhandError
from tests.servers.chat_driver import until

failures = pytest.mark.parametrize(
    ("error", "has_traceback"), [(DeskhandError("It is away."), False), (KeyError("a bug"), True)]
)


class Queue:
    """An item is due until its work is done, and that waits for `finish`."""

    def __init__(self, leases, items, workers=2, **options):
        self.items, self.started, self.looks = list(items), [], 0
        self.leased, self.failing_looks, self.failing_work = set(), [], []
        self._may_finish = defaultdict(asyncio.Event)
        self.worker = Worker("queue", leases, self._due, self._work, workers, **options)
        self.running = asyncio.create_task(self.worker.run())

    def finish(self, items):
        for item in items:
            self._may_finish[item].set()

    async def has_started(self, items):
        await until(lambda: len(self.started) >= len(items), f"work on {items}")
        return self.started == list(items)

    async def stop(self):
        self.worker.stop()
        await self.running

    def _due(self):
        due = list(self.items)
        self.looks += 1
        if self.failing_looks:
            raise self.failing_looks.pop()
        return due

    async def _work(self, item, lease):
        lease.confirm()
        self.leased.add(item)
        if item not in self.items:  # done since the look that found it
            return
        self.started.append(item)
        if self.failing_work:
            raise self.failing_work.pop()
        await self._may_finish[item].wait()
        self.items.remove(item)


@pytest.fixture
async def queue_of(leases, monkeypatch):
    # Unless a test shortens the poll, only being woken makes a worker look again.
    monkeypatch.setattr("bot.worker.POLL_SECONDS", 3600)
    monkeypatch.setattr("bot.worker.PAUSE_AFTER_ERROR_SECONDS", 0)
    queues = []

    def start(items, **options):
        queues.append(Queue(leases, items, **options))
        return queues[-1]

    yield start
    for queue in queues:
        queue.finish(queue.items)
        await queue.stop()


def one_of_a_kind(item, in_hand):
    return item.swapcase() not in in_hand


TAKEN = {
    "all that is due": ("ab", {"workers": 3}, "", "ab"),
    "no more than there are workers, in order": ("cab", {"workers": 2}, "", "ca"),
    "an item listed twice, once": ("aab", {"workers": 3}, "", "ab"),
    "not what another process holds": ("abc", {"workers": 2}, "a", "bc"),
    "past what has no room": ("aAb", {"workers": 3, "has_room": one_of_a_kind}, "", "ab"),
}


@pytest.mark.parametrize(("due", "options", "held", "taken"), TAKEN.values(), ids=TAKEN)
async def test_what_is_taken(queue_of, leases, due, options, held, taken):
    elsewhere = [leases.take(f"queue:{item}") for item in held]
    queue = queue_of(due, **options)
    assert await queue.has_started(taken)
    queue.items[:] = taken  # so that only the first look can have found the rest
    queue.finish(taken)
    await queue.stop()
    assert (queue.started, queue.leased) == (list(taken), set(taken))
    for lease in elsewhere:
        lease.release()


@pytest.mark.parametrize("options", [{"workers": 1}, {"has_room": one_of_a_kind}])
async def test_finished_work_frees_its_lease_and_makes_room_at_once(queue_of, leases, options):
    queue = queue_of("aA", **options)
    assert await queue.has_started("a") and leases.take("queue:a") is None
    queue.finish("a")
    assert await queue.has_started("aA")
    queue.finish("A")
    await queue.stop()
    freed = leases.take("queue:a")
    assert freed is not None
    freed.release()


@pytest.mark.parametrize("is_woken", [True, False])
async def test_new_work_is_found_on_waking_or_by_polling(queue_of, monkeypatch, is_woken):
    if not is_woken:
        monkeypatch.setattr("bot.worker.POLL_SECONDS", 0.01)
    queue = queue_of("")
    await until(lambda: queue.looks)
    queue.items.append("a")
    if is_woken:
        queue.worker.wake()
    assert await queue.has_started("a")


async def test_two_replicas_do_each_item_once(queue_of):
    one, other = queue_of("abcdef"), queue_of("")
    other.items = one.items
    for queue in (one, other):
        queue.finish("abcdef")
    await until(lambda: not one.items, "the queue to empty")
    assert sorted(one.started + other.started) == list("abcdef")


@failures
async def test_failed_work_is_logged_and_tried_again(queue_of, caplog, error, has_traceback):
    queue = queue_of("a")
    queue.failing_work.append(error)
    assert await queue.has_started("aa")
    [record] = caplog.records
    assert record.getMessage() == f"Work on a (queue) failed: {error}"
    assert bool(record.exc_info) is has_traceback


@failures
async def test_a_failed_look_is_logged_and_the_loop_goes_on(queue_of, caplog, error, has_traceback):
    queue = queue_of("a")
    queue.failing_looks.append(error)
    [record] = await until(lambda: caplog.records, "the failure to be logged")
    queue.worker.wake()
    assert await queue.has_started("a")
    assert record.getMessage() == f"Looking for work (queue) failed: {error}"
    assert bool(record.exc_info) is has_traceback


async def test_stopping_takes_a_last_look_and_waits_for_the_work_in_hand(queue_of):
    queue = queue_of("a")
    assert await queue.has_started("a")
    queue.items.append("b")
    queue.worker.stop()
    assert await queue.has_started("ab") and not queue.running.done()
    queue.finish("ab")
    await queue.running
    assert queue.items == []
