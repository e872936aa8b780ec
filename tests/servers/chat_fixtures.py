"""Load with `pytest_plugins`, or import the fixtures into a conftest."""

import pytest

from tests.servers.discord import DiscordServer
from tests.servers.slack import SlackServer

PLATFORMS = ["slack", "discord"]
on_both_platforms = pytest.mark.parametrize("platform", PLATFORMS, indirect=True)
# The adapter contract holds Discord to the same, so the bot's own tests on it can wait for .ci/run.
on_slack_and_in_long_runs_on_discord = pytest.mark.parametrize(
    "platform", ["slack", pytest.param("discord", marks=pytest.mark.long)], indirect=True
)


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
