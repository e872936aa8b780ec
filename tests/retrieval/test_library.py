from dataclasses import replace

import pytest
from sqlmodel import select

from retrieval.documents import Audience, Document, Kind, Scope
from retrieval.library import Change
from retrieval.search.passages import PassageStore
from retrieval.tables import DocumentRow, PassageRow
from tests.retrieval.suspending import suspend

GUIDE = Document("guide", "Guide", "## Export\n\nChoose Export.\n\n## Import\n\nChoose Import.")
EDITED = replace(GUIDE, text=GUIDE.text.replace("Choose Import", "Drop the file"))


@pytest.fixture
def visible(database, word_embedder):
    return lambda *scope: PassageStore(database, word_embedder).kinds_in(Scope(*scope))


def test_an_edit_embeds_only_the_passage_that_changed(library):
    assert library.put("help", [GUIDE]).embedded == 2
    assert library.put("help", [GUIDE]).changes == {GUIDE.key: Change.UNCHANGED}
    stored = library.put("help", [EDITED])
    assert (stored.changes, stored.embedded) == ({GUIDE.key: Change.CHANGED}, 1)


def test_a_removed_document_takes_its_vectors_along(library):
    library.put("help", [GUIDE])
    assert library.remove("help", [GUIDE.key]) == 1
    assert library.put("help", [GUIDE]).embedded == 2


def test_sources_and_locales_keep_one_id_apart(library):
    library.put("help", [GUIDE, replace(GUIDE, locale="de")])
    library.put("wiki", [GUIDE])
    library.remove("help", [GUIDE.key])
    assert library.counts() == {"help": 1, "wiki": 1}


def test_a_suspended_document_returns_when_its_text_changes(database, library, visible):
    library.put("help", [GUIDE])
    with database.writing() as session:
        suspend(session, "help", GUIDE.key)
    library.put("help", [replace(GUIDE, url="https://help.example.com/moved")])
    assert visible(Audience.STAFF) == []
    library.put("help", [EDITED])
    assert visible(Audience.STAFF) == [Kind.ARTICLE]


def test_a_document_that_turns_staff_only_is_hidden_before_any_index_knows(library, visible):
    library.put("help", [GUIDE])
    library.put("help", [replace(GUIDE, audience=Audience.STAFF)])
    assert (visible(Audience.PUBLIC), visible(Audience.STAFF)) == ([], [Kind.ARTICLE])


def test_a_long_article_keeps_the_rows_that_an_edit_did_not_touch(database, library):
    def stored(source):
        rows = select(PassageRow).join(DocumentRow).filter_by(source=source)
        return database.all(rows.order_by(PassageRow.position))

    def content(source):
        return [row.model_dump(exclude={"id", "document_id"}) for row in stored(source)]

    parts = [f"## Part {n % 70}\n\nIt is step {n % 70}.\n\n" for n in range(80)]
    library.put("help", [replace(GUIDE, text="".join(parts))])
    before = {row.id for row in stored("help")}
    edited = replace(GUIDE, text="".join(["## New\n\nNews.\n\n", *parts[:30], *parts[33:]]))
    for source in ("help", "afresh"):
        library.put(source, [edited])
    assert content("help") == content("afresh")
    assert len({row.id for row in stored("help")} - before) == 1
