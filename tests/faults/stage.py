"""A help center, both chats and a running bot, with the promises that no fault may break."""

import asyncio
import contextlib
import itertools
import os
import re

import numpy as np
from sqlmodel import col, select

from bot.store.tables import ConversationRow, DeliveryRow, MessageRow, VoteRow
from deskhand.application import Application
from deskhand.settings import Settings
from retrieval.documents import Kind, Scope
from retrieval.indexes.change_log import ChangeLog
from retrieval.indexes.indexer import fingerprint
from retrieval.indexes.protocol import Query
from retrieval.tables import DocumentRow, PassageRow, VectorRow
from tests.faults.mortal import PATIENCE_SECONDS, Mortal
from tests.models import embedding_model
from tests.servers.discord import DiscordServer
from tests.servers.slack import SlackServer
from tests.sources import describe

QUESTION = "Within how many days of the charge can I get a full refund?"
POLICY = "# Refund policy\n\nYou can get a full refund within 14 days of the charge.\n"
_MARK = re.compile(r"mark\d+")


@contextlib.asynccontextmanager
async def staged(folder, **settings):
    """The bot is not started yet. `settings` are those of the stores, and of every start."""
    async with contextlib.AsyncExitStack() as stack:
        servers = [await SlackServer().start(), await DiscordServer().start()]
        for server in servers:
            server.patience = PATIENCE_SECONDS
            stack.push_async_callback(server.stop)
        usual = {"home": folder / "home", "http_port": 0, "embedding_model": embedding_model()}
        settings = usual | settings
        app = stack.enter_context(Application(Settings(**settings)))
        stage = Stage(folder, servers, app, settings)
        stack.push_async_callback(stage.kill)
        yield stage


async def eventually(condition, waiting_for, seconds=PATIENCE_SECONDS):
    """For conditions that read a store: those must not hold up the chat servers."""
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            while not await asyncio.to_thread(condition):  # noqa: ASYNC110
                await asyncio.sleep(0.1)
            return
    raise AssertionError(f"Waited {seconds} s in vain for {waiting_for}.")


class Stage:
    def __init__(self, folder, servers, app, settings):
        self.slack, self.discord = self.servers = servers
        self.app, self.folder, self.articles = app, folder, folder / "articles"
        self.bot = None
        self.asked, self.presses = [], []
        self.numbers = itertools.count(1)
        self._settings = settings
        self._marks = []

    def environment(self, **settings):
        environment = {k: v for k, v in os.environ.items() if not k.startswith("DESKHAND_")}
        for server in self.servers:
            environment |= server.environment()
        chosen = self._settings | settings
        return environment | {f"DESKHAND_{name.upper()}": str(v) for name, v in chosen.items()}

    async def start(self, **settings):
        self.bot = Mortal(self.environment(**settings), self.folder / "run.log")
        await self.bot.ready()

    async def kill(self):
        if self.bot:
            await self.bot.kill()
            for server in self.servers:
                await server.until(lambda s=server: not s.connections, "its sockets to close")

    def rows(self, table, *conditions):
        with self.app.database.reading() as session:
            return session.exec(select(table).where(*conditions)).all()

    # The help center

    def open_help_center(self):
        self.articles.mkdir()
        (self.articles / "refunds.md").write_text(POLICY)
        for _ in range(8):
            self._write_note()
        self.app.catalog.add(describe(self.articles, name="help"))

    def edit_help_center(self):
        """Add an article, change one and delete one."""
        oldest, older, *_ = sorted(self.articles.glob("note*"))
        oldest.unlink()
        self._write_note(older)
        self._write_note()

    async def sync(self):
        await asyncio.to_thread(self.app.catalog.request_sync, "help")
        await eventually(self._is_synced, "the sync")

    def _write_note(self, path=None):
        number = next(self.numbers)
        self._marks.append(f"mark{number}")
        text = f"# Release note\n\nThe garden widget has the code mark{number} now.\n"
        (path or self.articles / f"note{number:05}.md").write_text(text)

    def _is_synced(self):
        source, state = self.app.catalog.get("help"), self.app.index.state()
        is_read = source.last_success_at and source.requested_at is None
        return is_read and state and state.bookmark == ChangeLog(self.app.database).end()

    # Customers

    async def ask(self, server, text=QUESTION, **options):
        """Each question is from a new person, unless `user` says otherwise."""
        options.setdefault("user", server.person(next(self.numbers)))
        said = await server.say(text, **options)
        self.asked.append((server, said))
        return said

    async def ask_and_vote(self, server):
        said = await self.ask(server)
        reply, *_ = await server.replies_to(said)
        pressing = await server.begin_click(reply, "👍", user=said.user)
        self.presses.append(pressing)
        await server.private_reply(pressing)

    # The promises

    async def violations(self):
        """Wait for the work to end, and say what is wrong then."""
        try:
            await eventually(self._is_synced, "the sync")
            for server, said in self.asked:
                await server.replies_to(said)
            await eventually(self.is_idle, "the queues to empty")
        except AssertionError as error:
            return [str(error)[:300]]
        return self.reply_violations() + await asyncio.to_thread(self._stored_violations)

    def is_idle(self):
        due = (self.rows(t, col(t.due_at).is_not(None)) for t in (ConversationRow, DeliveryRow))
        return not any(due) and not self.rows(MessageRow, MessageRow.waiting)

    def reply_violations(self):
        counts = [(said, len(server.posts_after(said))) for server, said in self.asked]
        return [f"{count} replies to {said}" for said, count in counts if count != 1]

    def _stored_violations(self):
        voters = {vote.person for vote in self.rows(VoteRow)}
        confirmed = [p for p in self.presses if any("glad" in r.text for r in p.private)]
        found = [f"The vote of {p.user} is lost" for p in confirmed if p.user not in voters]
        written = {path.name: _MARK.findall(path.read_text()) for path in self.articles.iterdir()}
        stored = {row.external_id: _MARK.findall(row.text) for row in self.rows(DocumentRow)}
        if stored != written:
            found.append(f"The database has {stored}, and the source {written}")
        return found + self._index_violations()

    def _index_violations(self):
        passages, index = self.rows(PassageRow), self.app.index
        own = self.rows(VectorRow, VectorRow.model == self.app.passage_store.vectors.model)
        vector = np.frombuffer(own[0].vector, np.float32)
        terms = {term: 1.0 for word in [*self._marks, "refund"] for term in self.app.terms.of(word)}
        model = fingerprint(self.app.embedder, self.app.terms)
        [hits] = index.search([Query(terms, vector, model, Kind.ARTICLE, Scope(), limit=200)])
        expected = sorted(row.id for row in passages)
        lists = {
            "BM25": (hits.passages, expected),
            "kNN": (hits.nearest, expected),
            "document": (hits.documents, sorted({row.document_id for row in passages})),
        }
        return [
            f"The {name} index has {ids}, and the database {wanted}"
            for name, (listed, wanted) in lists.items()
            if (ids := sorted(hit.id for hit in listed)) != wanted
        ]
