import asyncio

import pytest

from tests.sources import describe

QUESTION = "My label printer shows error 41 whenever I print a shipping label. What can I do?"
FIX = "Switch the paper size to 4x6 in the print dialog, and error 41 goes away."


class History:
    """The sample help center, and a chat whose past a test writes."""

    def __init__(self, server, make_app):
        self.server = server
        self._make_app = make_app
        self.configure()

    def configure(self, **settings):
        chat = self.server.settings(history_calls_per_minute=100_000)
        self.app = self._make_app(**{"http_port": 0} | chat | settings)

    async def solved(self, question=QUESTION, fix=FIX, **where):
        asked = await self.server.say(question, **where)
        return asked, await self.server.say(fix, thread=asked, user=self.server.agent)

    async def add(self, channel=None, **options):
        location = f"{self.server.name}:{channel or self.server.support}"
        spec = describe(location, name="chat", **options)
        report = await asyncio.to_thread(self.app.syncer.add, spec)
        await asyncio.to_thread(self.app.refresh_index)
        return report

    async def sync(self, **options):
        return await asyncio.to_thread(self.app.syncer.run, "chat", **options)

    def documents(self):
        return [document for _, document in self.app.library.documents("chat")]

    def texts(self):
        return sorted(document.text for document in self.documents())

    def threads_read(self):
        """Since it was last asked."""
        calls = [*self.server.calls]
        self.server.calls.clear()
        return calls.count("conversations.replies") + max(calls.count("history") - 1, 0)


@pytest.fixture
def history(platform, sample_home, make_app):
    return History(platform, make_app)
