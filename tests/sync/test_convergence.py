"""Whatever happens between syncs, one that succeeds leaves what a first sync would have."""

import shutil
import tempfile
from contextlib import ExitStack, closing
from itertools import count
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlmodel import select

from retrieval.documents import Audience, Kind, Scope
from retrieval.indexes.embedded import EmbeddedIndex
from retrieval.indexes.indexer import Indexer, fingerprint
from retrieval.indexes.protocol import Query
from retrieval.library import Library
from retrieval.tables import PassageRow, VectorRow
from retrieval.terms import Terms
from storage.database import Database
from storage.leases import Leases
from tests.servers.plain_http import Response
from tests.sync.harness import Harness
from tests.sync.origins import ORIGINS, Connected
from tests.word_embedder import WordEmbedder

IDS = st.integers(1, 5)
STEPS = st.one_of(
    st.tuples(st.just("write"), IDS, st.sampled_from(["alpha", "bravo", "delta"])),
    st.tuples(st.just("withdraw"), IDS, st.integers(0, 3)),
    st.tuples(st.just("sync")),
    st.tuples(st.just("sync_until_stopped"), st.integers(1, 4)),
    st.tuples(st.just("sync_until_outage"), st.integers(0, 6)),
)


class World:
    def __init__(self, origin, empty_tables, stack):
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        file = shutil.copy(empty_tables, folder / "test.db")
        database = stack.enter_context(closing(Database(file)))
        self.embedder, self.terms, leases = WordEmbedder(), Terms("english"), Leases(database)
        self.kb = Harness(database, leases, Library(database, self.embedder))
        self.index = stack.enter_context(closing(EmbeddedIndex(folder / "index")))
        self.indexer = Indexer(database, leases, self.index, self.embedder, self.terms)

        def serve(server_type):
            server = server_type()
            server.page_size = 2
            stack.callback(server.http.close)
            self.kb.options |= server.settings()
            return server

        self.source = Connected(origin, self.kb, serve, folder / "export")
        self.expected = {}

    def write(self, id, word):
        text = f"Open Settings and set the export format to {word}."
        if self.source.entries.get(id):
            self.source.entries.change(id, text=text, state="live")
        else:
            self.source.entries.put(id, text=text)
        self.expected[f"Export problem {id}"] = word

    def withdraw(self, id, way):
        ways = self.source.origin.withdrawals
        if self.expected.pop(f"Export problem {id}", None):
            self.source.entries.change(id, state=ways[way % len(ways)])

    def indexed(self):
        """The passages that keywords find, and those that vectors do."""
        kind = Kind(self.source.origin.kind.removesuffix("s"))
        terms, model = {"export": 1.0}, fingerprint(self.embedder, self.terms)
        vector = self.embedder.embed_query("export")
        [hits] = self.index.search([Query(terms, vector, model, kind, Scope(Audience.STAFF), 99)])
        return [{hit.id for hit in found} for found in (hits.passages, hits.nearest)]

    def sync(self):
        self.source.sync()
        self.indexer.catch_up()

    def sync_until_stopped(self, items):
        self.source.publish()
        self.kb.sync_until(items)

    def sync_until_outage(self, requests):
        if server := self.source.server:
            served = count()
            server.http.fault = lambda _: next(served) >= requests and Response(503)
            self.source.sync()
            server.http.fault = None


@settings(derandomize=True, deadline=None, max_examples=12)
@given(st.sampled_from(list(ORIGINS)), st.lists(STEPS, min_size=8, max_size=20))
@pytest.mark.long
def test_any_series_of_edits_deletions_and_failures_converges(empty_tables, origin, steps):
    with ExitStack() as stack:
        world = World(ORIGINS[origin], empty_tables, stack)
        # The ninth is never withdrawn: a source that lists nothing at all counts as down.
        for step, *arguments in [*(("write", id, "first") for id in (1, 2, 3, 9)), *steps]:
            getattr(world, step)(*arguments)
        assert world.source.sync(allow_mass_delete=True).error is None
        world.indexer.catch_up()

        stored = {each.title: each.text for each in world.kb.documents()}
        assert stored.keys() == world.expected.keys()
        assert all(word in stored[title] for title, word in world.expected.items())
        with world.kb.database.reading() as session:
            passages = dict(session.exec(select(PassageRow.id, PassageRow.match_hash)).all())
            assert set(session.exec(select(VectorRow.match_hash))) == set(passages.values())
        assert world.indexed() == [set(passages)] * 2
