"""The kills that matter most. `python -m bench.crashes` tries every step, and random moments."""

from functools import partial

import pytest

from tests.faults.kills import QUICK, edit_and_sync, kill_at_step
from tests.faults.stage import staged


@pytest.fixture
async def stage(tmp_path):
    async with staged(tmp_path, **QUICK | {"lease_seconds": 1}) as stage:
        stage.open_help_center()
        await stage.start()
        await stage.sync()
        yield stage


@pytest.mark.long
async def test_kills_between_posting_and_recording_and_in_a_sync_cost_nothing(stage):
    for server in stage.servers:
        # A post's first update marks it as being sent, and its second as sent.
        unrecorded = "before commit of update deliveries #2"
        assert await kill_at_step(stage, partial(stage.ask, server), unrecorded) == []
        assert len(server.posts) == 1
    sync = partial(edit_and_sync, stage)
    assert await kill_at_step(stage, sync, "before the index's manifest #1") == []
