import asyncio
import threading

import pytest

from deskhand.runtime.periodic import Periodic
from storage.errors import DeskhandError
from tests.servers.chat_driver import until


@pytest.fixture
async def periodic(monkeypatch):
    monkeypatch.setattr("deskhand.runtime.periodic.LONGEST_RETRY_SECONDS", 0.05)
    monkeypatch.setattr("deskhand.runtime.periodic.STOP_WAIT_SECONDS", 0.05)
    return Periodic()


async def test_an_hourly_job_that_fails_is_soon_tried_again_and_logged_once(periodic, caplog):
    caplog.set_level("INFO", "deskhand")
    faults = [DeskhandError("The disk is full.")] * 2

    def work():
        if faults:
            raise faults.pop()

    periodic.every(3600, "Expiring", work)
    await until(lambda: "works again" in caplog.text, "the third try")
    periodic.stop()
    assert caplog.messages == ["Expiring failed: The disk is full.", "Expiring works again."]


async def test_a_stuck_job_holds_up_neither_others_nor_the_exit(periodic):
    released, stuck, others = threading.Event(), [], []
    periodic.every(
        0.01, "Stuck", lambda: (stuck.append(threading.current_thread()), released.wait())
    )
    periodic.every(0.01, "Other", lambda: others.append(1))
    await until(lambda: stuck and len(others) > 3, "the other job")
    periodic.stop()
    assert [thread.daemon and thread.is_alive() for thread in stuck] == [True]
    released.set()


async def test_a_coroutine_runs_on_the_loop_and_is_cancelled_at_the_stop(periodic):
    tasks = []

    async def work():
        tasks.append(asyncio.current_task())
        await asyncio.Future()

    periodic.every(0.01, "Waiting", work)
    await until(lambda: tasks, "the job")
    await asyncio.to_thread(periodic.stop)
    await until(tasks[0].cancelled, "it to end")
    assert len(tasks) == 1
