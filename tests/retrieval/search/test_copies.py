"""Which documents a question is put to, when pages are stored in several releases."""

import pytest
from sqlmodel import select

from retrieval.documents import Audience, Document, DocumentKey, Scope
from retrieval.search.copies import Copies
from retrieval.tables import DocumentRow
from tests.retrieval.suspending import suspend

QUESTION = "How do I install it?"


@pytest.fixture
def shown(database, library):
    copies = Copies(database)

    def shown(pages, question=QUESTION, earlier=()):
        """A page is its id, or its id and title with a colon between them."""
        named = (page.partition(":") for page in pages)
        library.put(
            "kb", [Document(id, title or "Install", f"See {id}.") for id, _, title in named]
        )
        hidden = copies.select(question, earlier, Scope()).hidden
        rows = database.all(select(DocumentRow.id, DocumentRow.external_id))
        return sorted(id for row_id, id in rows if row_id not in hidden)

    return shown


@pytest.mark.parametrize(
    "pages",
    [
        ["docs/a.html", "docs/3.2/a.html", "docs/next/a.html"],
        ["docs/a", "docs/next/a"],
        ["en/stable/a/", "en/latest/a/", "en/v9.0/a/"],
        ["latest/a/index.html", "dev/a/index.html", "1.0/a/index.html"],
        ["3.10/a", "3.9/a", "4.0.0-rc.1/a", "main/a"],
        ["docs/current/a", "docs/16/a"],
        ["api/v2/a", "api/v1/a:Installs"],
        ["api/v2/a", "api/v1/a", "1.0/api/v2/a", "1.0/api/v1/a"],
        ["versioned_docs/version-2.0/a.md", "versioned_docs/version-1.0/1-a.mdx", "docs/a.md"],
        ["website/versioned_docs/version-2.0/a.md", "docs/a.md"],
    ],
)
def test_the_current_release_stands_for_the_others(shown, pages):
    assert shown(pages) == pages[:1]


@pytest.mark.parametrize(
    "pages",
    [
        ["articles/12/a", "articles/13/a", "articles/123/a"],
        ["notes/3.1/index.md", "notes/3.2/index.md", "notes/3.3.md"],
        ["releases/3.1/fixes.md", "releases/3.2/fixes.md"],
        ["3.1/a:Release notes", "3.2/a:Release notes"],
        ["errors/4.01/fix:Fix error 4.01", "errors/4.02/fix:Fix error 4.02"],
        ["course/1.1/task:Draw a map", "course/1.2/task:Bake bread"],
        ["docs/dev/a", "docs/a"],
        ["phone/v1/a", "tablet/v2/a"],
    ],
)
def test_other_pages_with_numbers_are_no_releases(shown, pages):
    assert shown(pages) == sorted(page.partition(":")[0] for page in pages)


def test_a_question_may_name_its_release(shown):
    pages = ["a", "3.2/a", "3.1/a", "2.x/a", "v1/a", "next/a"]
    for question, page in {
        "Install on 3.1?": "3.1/a",
        "I run v3.2.7.": "3.2/a",
        "in version 3": "3.2/a",
        "we have 2.4": "2.x/a",
        "for 1.0": "v1/a",
        "Will the next release need Node?": "next/a",
        "Going from 3.1 to 3.2": "3.2/a",
        "Going from 3.1 to 4.0": "a",
        "What next? It is 3.2 GB, costs $3.1 and has 2 parts at 3.1.0.0.1": "a",
    }.items():
        assert shown(pages, question) == [page], question
    assert shown(pages, "And then?", ["I am on 3.1", "Run it."]) == ["3.1/a"]
    assert shown(pages, "And in the latest version?", ["I am on 3.1", "Run it."]) == ["a"]


def test_a_moved_page_is_replaced_and_a_dropped_one_stays(shown):
    pages = ["v2/a", "v1/a", "v2/new:Export", "v1/old:Export", "v1/fax:Fax"]
    assert shown(pages) == ["v1/fax", "v2/a", "v2/new"]


def test_an_old_release_does_not_step_in_for_a_suspended_page(shown, database, library):
    shown(["v1/a", "v2/a"])
    with database.writing() as session:
        suspend(session, "kb", DocumentKey("v2/a"))
    assert "v1/a" not in shown([])


def test_a_copy_stands_in_only_where_it_may_be_seen(database, library):
    library.put("inside", [Document("a", "Fees", "None.", audience=Audience.STAFF)])
    library.put("outside", [Document("a", "Fees", "None.")])
    copies = Copies(database)
    assert not copies.select(QUESTION, (), Scope()).hidden
    assert len(copies.select(QUESTION, (), Scope(Audience.STAFF)).hidden) == 1
