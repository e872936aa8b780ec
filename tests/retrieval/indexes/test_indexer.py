import shutil

import pytest
from sqlalchemy import Engine, event
from sqlmodel import SQLModel

from retrieval.documents import Audience, Document, DocumentKey, Kind, Scope
from retrieval.indexes import entries as entries_module
from retrieval.indexes import indexer as indexer_module
from retrieval.indexes.embedded import EmbeddedIndex
from retrieval.indexes.entries import Entries
from retrieval.indexes.indexer import Indexer, fingerprint
from retrieval.indexes.protocol import Hits, IndexUnavailable, Query
from retrieval.library import Library
from retrieval.terms import Terms
from storage.database import Database
from storage.leases import LeaseRow, Leases
from tests.retrieval.indexes.samples import update
from tests.retrieval.suspending import suspend
from tests.word_embedder import WordEmbedder


class Process:
    """What one running Deskhand has."""

    def __init__(self, database, index, model="words", dimensions=64, stemmer="english"):
        self.database = database
        self.index = index
        self.embedder = WordEmbedder(model, dimensions)
        self.terms = Terms(stemmer)
        self.library = Library(database, self.embedder)
        self.indexer = Indexer(database, Leases(database), index, self.embedder, self.terms)

    def put(self, **texts):
        self.library.put("help", [Document(key, "Help", text) for key, text in texts.items()])

    def search(self, text):
        terms = dict.fromkeys(self.terms.of(text), 1.0)
        model = fingerprint(self.embedder, self.terms)
        query = Query(terms, self.embedder.embed_query(text), model, Kind.ARTICLE, Scope(), 50)
        return self.index.search([query])[0]

    def counts(self, text):
        """How many passages and documents hold the text, and how many vectors are in sight."""
        hits = self.search(text)
        return len(hits.passages), len(hits.documents), len(hits.nearest)


@pytest.fixture
def process(database, index):
    process = Process(database, index)
    process.put(refund="Ask for a refund.", invoice="Export an invoice.")
    process.indexer.catch_up()
    process.embedder.embedded.clear()
    return process


def open_database(location):
    database = Database(location)
    with database.migrating() as connection:
        SQLModel.metadata.create_all(connection)
    return database


def during_rebuild(monkeypatch, index, action):
    """Run the action after the next rebuild has read its first document."""
    rebuild = index.rebuild

    def interrupted(*args):
        monkeypatch.setattr(index, "rebuild", rebuild)
        action()
        rebuild(*args)

    monkeypatch.setattr(index, "rebuild", interrupted)


def test_an_empty_library_needs_no_model_and_fills_later(database, index, monkeypatch):
    process = Process(database, index)
    with monkeypatch.context() as unloaded:
        for method in ("embed_query", "embed_passages", "count_tokens"):
            unloaded.setattr(process.embedder, method, None)
        process.indexer.catch_up()
        assert process.indexer.rebuild() == 0
    assert process.search("refund") == Hits([], [], [])
    assert process.indexer.problem() is None

    process.put(refund="Ask for a refund.")
    process.indexer.catch_up()
    assert process.counts("refund") == (1, 1, 1)


def test_edits_and_deletions_arrive_without_a_rebuild(backend, process):
    generations = backend.generations()
    process.put(refund="Ask for a credit.", login="Reset a password.")
    process.library.remove("help", [DocumentKey("invoice")])
    assert process.indexer.problem() is None
    process.indexer.catch_up()
    assert process.counts("refund invoice") == (0, 0, 2)
    assert process.counts("credit password") == (2, 2, 2)
    assert backend.generations() == generations


def test_a_change_of_audience_arrives(process):
    hidden = Document("refund", "Help", "Ask for a refund.", audience=Audience.STAFF)
    process.library.put("help", [hidden])
    process.indexer.catch_up()
    assert process.counts("refund") == (0, 0, 1)


def test_a_suspended_document_is_left_out_until_it_is_restored(process):
    with process.database.writing() as session:
        suspend(session, "help", DocumentKey("refund"))
    process.indexer.catch_up()
    assert process.counts("refund") == (0, 0, 1)
    assert process.indexer.rebuild() == 1
    assert process.indexer.problem() is None
    with process.database.writing() as session:
        suspend(session, "help", DocumentKey("refund"), suspended=False)
    process.indexer.catch_up()
    assert process.counts("refund") == (1, 1, 2)


def test_an_up_to_date_index_costs_one_read(process):
    process.indexer.catch_up()
    statements = []

    def record(connection, cursor, statement, *_):
        statements.append(statement.split()[0])

    event.listen(Engine, "before_cursor_execute", record)
    try:
        process.indexer.catch_up()
    finally:
        event.remove(Engine, "before_cursor_execute", record)
    assert statements == ["BEGIN", "SELECT"]


def test_a_failure_between_batches_is_reported_and_resumed(process, monkeypatch):
    monkeypatch.setattr(indexer_module, "CHANGES_PER_UPDATE", 2)
    process.put(**{f"new{number}": f"Shipping rule {number}." for number in range(5)})
    apply, sizes = process.index.apply, []

    def fail_once(change):
        sizes.append(len(change.documents))
        if len(sizes) == 2:
            raise IndexUnavailable("The disk is full.")
        apply(change)

    monkeypatch.setattr(process.index, "apply", fail_once)
    with pytest.raises(IndexUnavailable):
        process.indexer.catch_up()
    assert process.indexer.problem() == "The disk is full."
    process.indexer.catch_up()
    assert sizes == [2, 2, 2, 1]
    assert process.counts("shipping") == (5, 5, 7)
    assert process.indexer.problem() is None


def test_a_lost_index_is_refilled_without_embedding(backend, process):
    backend.destroy()
    assert "missing" in process.indexer.problem()
    process.indexer.catch_up()
    assert process.counts("refund") == (1, 1, 2)
    assert (process.embedder.embedded, process.indexer.problem()) == ([], None)


def test_an_index_that_lost_passages_is_refilled(process):
    [hit] = process.search("refund").passages
    process.index.apply(update(dropped_passages=[hit.id], bookmark=process.index.state().bookmark))
    assert "does not hold" in process.indexer.problem()
    process.indexer.catch_up()
    assert process.counts("refund") == (1, 1, 2)


def test_an_index_that_is_ahead_of_a_restored_database_is_refilled(tmp_path, index):
    database = open_database(tmp_path / "live.db")
    Process(database, index).put(refund="Ask for a refund.")
    database.close()
    shutil.copy(tmp_path / "live.db", tmp_path / "backup.db")
    live = Process(database, index)
    live.put(invoice="Export an invoice.")
    live.indexer.catch_up()

    # The same number of changes and passages: only the change's token differs.
    restored = Process(Database(tmp_path / "backup.db"), index)
    restored.put(login="Reset a password.")
    assert "another database" in restored.indexer.problem()
    restored.indexer.catch_up()
    assert (restored.counts("invoice"), restored.counts("password")) == ((0, 0, 2), (1, 1, 2))


def test_pruning_spares_an_up_to_date_index_and_refills_one_too_far_behind(backend, process):
    generations = backend.generations()
    assert [process.indexer.prune_log(keep) for keep in (2, 0, 0)] == [0, 1, 0]
    process.indexer.catch_up()
    assert backend.generations() == generations

    process.library.remove("help", [DocumentKey("refund")])
    process.put(login="Reset a password.")
    assert process.indexer.prune_log(keep=1) == 2
    process.indexer.catch_up()
    assert (process.counts("refund"), process.counts("password")) == ((0, 0, 2), (1, 1, 2))


def test_changes_made_during_a_rebuild_arrive_after_it(process, monkeypatch):
    monkeypatch.setattr(entries_module, "DOCUMENTS_PER_READ", 1)

    def change():
        process.library.remove("help", [DocumentKey("refund")])
        process.put(invoice="Export a receipt.", login="Reset a password.")

    during_rebuild(monkeypatch, process.index, change)
    assert process.indexer.rebuild() == 2
    assert process.counts("refund invoice") == (0, 0, 2)
    assert process.counts("receipt password") == (2, 2, 2)


def test_the_very_first_changes_arrive_when_made_during_a_rebuild(database, index, monkeypatch):
    process = Process(database, index)
    during_rebuild(monkeypatch, index, lambda: process.put(refund="Ask for a refund."))
    process.indexer.catch_up()
    assert process.counts("refund") == (1, 1, 1)


def test_a_rebuild_that_lost_its_lease_does_not_swap(database, backend, process, monkeypatch):
    def take_over():
        with database.writing() as session:
            session.get(LeaseRow, f"index {process.index.identity()}").holder = "another"

    generations = backend.generations()
    newer = Process(database, backend.open(), model="newer")
    during_rebuild(monkeypatch, newer.index, take_over)
    newer.indexer.catch_up()
    assert backend.generations() == generations


def test_without_waiting_the_work_is_left_to_the_lease_holder(leases, process):
    process.put(login="Reset a password.")
    with leases.take(f"index {process.index.identity()}"):
        process.indexer.catch_up(wait=False)
        assert process.counts("password") == (0, 0, 2)
    process.indexer.catch_up(wait=False)
    assert process.counts("password") == (1, 1, 3)


def test_a_new_model_takes_over_and_the_old_process_stands_back(database, backend, process, caplog):
    newer = Process(database, backend.open(), model="newer", dimensions=32)
    assert "another model" in newer.indexer.problem()
    newer.indexer.catch_up()
    assert len(newer.embedder.embedded) == 2

    process.put(login="Reset a password.")
    for each in (process, newer, process):
        each.indexer.catch_up()
    assert newer.counts("password") == (1, 1, 3)
    assert len(newer.embedder.embedded) == 3
    hits = process.search("password")
    assert (len(hits.passages), hits.nearest) == (1, None)
    assert caplog.text.count("Restart") == 1
    assert "Restart" in process.indexer.problem()

    backend.destroy()
    process.indexer.catch_up()
    assert process.index.state() is None

    assert process.indexer.rebuild() == 3
    assert (process.counts("password"), process.indexer.problem()) == ((1, 1, 3), None)


def test_a_new_language_rebuilds_without_embedding(database, backend, process):
    unstemmed = Process(database, backend.open(), stemmer=None)
    unstemmed.indexer.catch_up()
    assert (unstemmed.counts("invoice"), unstemmed.embedder.embedded) == ((1, 1, 2), [])


def test_a_documents_terms_hold_its_title_once(database, library, word_embedder):
    paragraphs = [f"{word} " * 120 for word in ("alpha", "beta", "gamma")]
    library.put("help", [Document("long", "Zebra", "\n\n".join(paragraphs))])
    [entry] = Entries(database, word_embedder, Terms()).all()
    assert len(entry.passages) > 1
    assert all(passage.terms[0] == "zebra" for passage in entry.passages)
    assert (entry.terms.count("zebra"), set(entry.terms)) == (
        1,
        {"zebra", "alpha", "beta", "gamma"},
    )


@pytest.mark.servers
def test_a_replica_with_its_own_folder_shares_postgresql(postgres_url, tmp_path, index):
    database = open_database(postgres_url)
    first, second = Process(database, index), Process(database, EmbeddedIndex(tmp_path / "own"))
    first.put(refund="Ask for a refund.", invoice="Export an invoice.")
    with Leases(database).take(f"index {index.identity()}"):
        second.indexer.catch_up(wait=False)
    assert second.counts("refund") == (1, 1, 2)

    first.indexer.catch_up()
    second.put(refund="Ask for a credit.")
    with second.database.writing() as session:
        suspend(session, "help", DocumentKey("invoice"))
    for each in (first, second):
        each.indexer.catch_up()
        assert (each.counts("credit"), each.indexer.problem()) == ((1, 1, 1), None)
    assert first.indexer.prune_log(keep=1) == 3
    database.close()
