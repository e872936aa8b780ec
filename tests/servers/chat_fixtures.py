"""Load with `pytest_plugins`, or import the fixtures into a conftest."""

import pytest

from tests.servers.discord import DiscordServer
from tests.servers.slack import SlackServer

PLATFORMS = ["slack", "discord"]
on_both_platforms = pytest.mark.parametrize("platform", PLATFORMS, indirect=True)


@pytest.fixture
async def slack():
    server = await SlackServer().start()
    yield server
    await server.stop()


@pytest.fixture
async def discord():
    server = await DiscordServer().start()
    yield server
    await server.stop()


@pytest.fixture
def platform(request):
    """One will do for the bot's behaviour, since the adapter contract holds both to the same."""
    return request.getfixturevalue(getattr(request, "param", "slack"))
