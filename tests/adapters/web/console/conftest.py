import asyncio
import os
import shutil
from functools import partial

import pytest
from anyio.from_thread import start_blocking_portal

from tests.servers.discord import DiscordServer
from tests.servers.slack import SlackServer

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    """Playwright holds this thread's event loop, so it must end before other modules' tests."""
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
    if path is None:
        reason = "chromium is not on PATH; install it with your system's package manager"
        if os.environ.get("DESKHAND_TEST_REQUIRE_SERVERS") == "1":
            pytest.fail(reason, pytrace=False)
        pytest.skip(reason)
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


class Chat:
    """A loopback platform, driven from a test that has no event loop."""

    def __init__(self, portal, server):
        self._portal, self._server = portal, server

    def call(self, function, *arguments):
        return self._portal.call(function, *arguments)

    def __getattr__(self, name):
        found = getattr(self._server, name)
        if asyncio.iscoroutinefunction(found):
            return lambda *args, **more: self._portal.call(partial(found, *args, **more))
        return found


@pytest.fixture(params=[SlackServer, DiscordServer])
def chat(request):
    with start_blocking_portal() as portal:
        server = portal.call(request.param().start)
        yield Chat(portal, server)
        portal.call(server.stop)
