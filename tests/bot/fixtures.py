"""The whole service in the test's process, with the real models, on a loopback chat server."""

import asyncio
import contextlib
import shutil
import threading
from datetime import timedelta

import pytest
from sqlmodel import col, select

from bot.conversation.events import EventRouter
from bot.staff.handover import dispatcher
from bot.staff.tables import HandoverRow
from bot.store.tables import ConversationRow, DeliveryRow, MessageRow
from deskhand.cli.demo import SAMPLE
from deskhand.runtime.periodic import Periodic
from deskhand.runtime.service import Service
from storage.values import now
from tests.servers.chat_driver import until
from tests.sources import describe

EXPORT = "How do I export my invoices?"
EXPORT_URL = "https://help.example.com/export-invoices"
REFUND = "Within how many days of the charge can I get a full refund?"
UNKNOWN = "Who won the football world cup in 1998?"


def cites(reply, url):
    return any(link.startswith(url) for link in reply.links)


class RunningBot:
    def __init__(self, server, make_app, being_received):
        self.being_received = being_received
        self._server = server
        self._make_app = make_app
        self._stack = contextlib.AsyncExitStack()
        self.app = None

    async def start(self, *others, **settings):
        """`others` are further chat servers to connect to. Stops a service that is running."""
        await self.stop()
        chats = {k: v for server in (self._server, *others) for k, v in server.settings().items()}
        self.app = self._make_app(**{"burst_seconds": 0, "http_port": 0} | chats | settings)
        self._stack.callback(self.app.close)
        self.url = await self._stack.enter_async_context(Service(self.app).running())
        for server in (self._server, *others):
            await server.wait_connected()

    async def stop(self):
        await self._stack.aclose()

    def rows(self, table, *conditions):
        with self.app.database.reading() as session:
            return session.exec(select(table).where(*conditions)).all()

    async def ask(self, text=EXPORT, **options):
        said = await self._server.say(text, **options)
        [reply] = await self._server.replies_to(said)
        return said, await self._recorded(reply)

    async def press(self, reply, label, user=None):
        """What the person who pressed is shown."""
        return await self._server.private_reply(await self._server.click(reply, label, user=user))

    async def order(self, words):
        """An agent says them to the bot in the staff channel."""
        where = {"channel": self._server.staff_channel, "user": self._server.agent}
        return (await self.ask(words, mention=True, **where))[1]

    def cards(self):
        posts = self._server.posts_in(self._server.staff_channel)
        return [post for post in posts if post.thread is None and "Handover " in post.text]

    async def verify(self, reply, user=None):
        return await self._server.private_reply(await self._server.verify(reply, user=user))

    async def staff_post(self, containing):
        server = self._server

        def found():
            return [p for p in server.posts_in(server.staff_channel) if containing in p.text]

        *_, post = await server.until(found, f"a staff post with {containing!r}")
        return await self._recorded(post)

    async def _recorded(self, post):
        """A test can react to a post sooner than the bot hears its id, which no person can."""
        await until(lambda: self.rows(DeliveryRow, DeliveryRow.message_id == post.id), "its id")
        return post

    async def settle(self):
        """Return when all that was said so far is dealt with, so that silence means silence."""
        nod = await self._server.say("ok", channel=self._server.other, mention=True)
        handled = (MessageRow.message_id == nod.id, ~col(MessageRow.waiting))
        await until(lambda: self.rows(MessageRow, *handled), "the last message to be handled")
        await until(lambda: not self.being_received, "earlier messages to be stored")
        await until(lambda: not self._work_left(), "the queues to empty")

    def _work_left(self):
        return (
            self.rows(ConversationRow, col(ConversationRow.due_at).is_not(None))
            or self.rows(HandoverRow, col(HandoverRow.due_at) <= now())
            or self.rows(
                HandoverRow, col(HandoverRow.due_at).is_not(None), col(HandoverRow.told).is_(None)
            )
            or self.rows(DeliveryRow, col(DeliveryRow.due_at).is_not(None))
        )

    @contextlib.asynccontextmanager
    async def held_in_mid_answer(self, ask):
        """Await `ask()`, and keep the engine from answering until the block ends."""
        reached, released, answer = threading.Event(), threading.Event(), self.app.engine.answer

        def held(question):
            reached.set()
            released.wait(30)
            return answer(question)

        self.app.engine.answer = held
        try:
            said = await ask()
            await until(reached.is_set, "the engine to be asked")
            yield said
        finally:
            released.set()


class Articles:
    """The sample articles in a folder that a test may edit."""

    def __init__(self, folder):
        self.folder = folder

    async def edit(self, app, name, old, new):
        path = self.folder / name
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))
        await self.sync(app)

    async def sync(self, app):
        app.catalog.request_sync("docs")
        await until(lambda: app.catalog.get("docs").requested_at is None, "the sync")
        await asyncio.to_thread(app.indexer.catch_up)


@pytest.fixture
def articles(sample_home, make_app, tmp_path):
    """Replaces the source `help` with `docs`."""
    folder = shutil.copytree(SAMPLE / "articles", tmp_path / "articles")
    with make_app() as app:
        assert app.syncer.add(describe(folder, name="docs")).ok
        app.syncer.remove("help")
        app.refresh_index()
    return Articles(folder)


@pytest.fixture
async def bot_on(sample_home, make_app, monkeypatch):
    monkeypatch.setattr("bot.worker.POLL_SECONDS", 0.03)
    monkeypatch.setattr(dispatcher, "WHILE_THE_CUSTOMER_WAITS", timedelta(seconds=0.03))
    every = Periodic.every
    monkeypatch.setattr(Periodic, "every", lambda self, secs, *job: every(self, secs / 4, *job))
    bots, being_received, receive = [], [], EventRouter.message_posted

    async def watched(events, message):
        being_received.append(message)
        try:
            await receive(events, message)
        finally:
            being_received.remove(message)

    monkeypatch.setattr(EventRouter, "message_posted", watched)

    def make(server):
        bots.append(RunningBot(server, make_app, being_received))
        return bots[-1]

    yield make
    for each in bots:
        await each.stop()


@pytest.fixture
async def bot(platform, bot_on):
    """Not started yet."""
    running = bot_on(platform)
    yield running
    await running.stop()
    assert platform.pinged == []
