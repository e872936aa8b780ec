import pytest

from tests.adapters.harness import Running
from tests.servers.chat_fixtures import PLATFORMS


@pytest.fixture(params=PLATFORMS)
def platform(request):
    """The contract holds for each."""
    return request.getfixturevalue(request.param)


@pytest.fixture
async def connect():
    """Starts an adapter against a server, and stops it after the test."""
    started = []

    async def connect(server, **settings):
        running = Running(server, **settings)
        started.append(running)
        await running.chat.start(running.notes)
        return running

    yield connect
    for running in started:
        await running.chat.stop()


@pytest.fixture
async def bot(platform, connect):
    return await connect(platform)
