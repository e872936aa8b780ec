from contextlib import closing
from dataclasses import replace

import pytest
from sqlmodel import select

from deskhand.schema import migrate
from retrieval.documents import Audience, Document, Scope, digest
from retrieval.library import Library
from retrieval.tables import PassageRow, WordingRow
from retrieval.vectors import Vectors
from retrieval.wordings import Wordings, add_wording
from storage.database import Database
from tests.retrieval.suspending import suspend

GUIDE = Document("guide", "Guide", "## Export\n\nChoose Export.\n\n## Import\n\nChoose Import.")
ASKED = "how do I get my stuff in"


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, database):
    if request.param == "sqlite":
        yield database
        return
    with closing(Database(request.getfixturevalue("postgres_url"))) as postgres:
        migrate(postgres)
        yield postgres


def test_a_wording_follows_its_article_and_goes_with_it(database, word_embedder):
    library, vectors = Library(database, word_embedder), Vectors(database, word_embedder)
    wordings = Wordings(database)

    def leads_to(*scope):
        found = wordings.visible(Scope(*scope))
        assert found is wordings.visible(Scope(*scope))
        return [database.get(PassageRow, each.passage_id).body.strip() for each in found]

    library.put("help", [GUIDE])
    assert leads_to() == []
    passage = database.all(select(PassageRow).filter_by(position=1))[0]
    with database.writing() as session:
        taught = [add_wording(session, ASKED, passage, "Ann", by) for by in (None, None, "a1")]
    assert [row is not None for row in taught] == [True, False, True]
    assert leads_to() == ["Choose Import."]
    assert leads_to(Audience.PUBLIC, ("wiki",)) == []
    before = wordings.visible(Scope())
    assert (before[0].text, before[0].match_hash) == (ASKED, digest(ASKED))
    library.put("wiki", [GUIDE])
    assert wordings.visible(Scope()) is before

    for text, expected in {
        "## New\n\nNews.\n\n## Export\n\nOut.\n\n## Import\n\nDrop it.": "Drop it.",
        "## Export\n\nOut.\n\n## Other\n\nMore.": "Out.",
        "Intro.\n\n## Data\n\nAll of it.\n\n### Import\n\nIt is back.": "It is back.",
    }.items():
        library.put("help", [replace(GUIDE, text=text)])
        assert leads_to() == [expected]
    library.put("help", [replace(GUIDE, audience=Audience.STAFF)])
    assert (leads_to(), leads_to(Audience.STAFF)) == ([], ["Choose Import."])
    with database.writing() as session:
        suspend(session, "help", GUIDE.key)
    assert leads_to(Audience.STAFF) == []

    vectors.ensure({digest(ASKED): ASKED})
    library.remove("help", [GUIDE.key])
    assert database.all(select(WordingRow)) == [] and vectors.stored([digest(ASKED)]) == {}
