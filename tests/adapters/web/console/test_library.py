from dataclasses import replace

import pytest

from bot.answers import Question
from deskhand.runtime.workflow import Workflow
from retrieval.documents import Document
from tests.adapters.web.served import page_of, text_of
from tests.bot.insights.history import CUSTOMER, in_chat
from tests.sources import describe

EXPORT, TITLE = "How do I export my invoices?", "Export your invoices"


def listed(response):
    """By title: the state, the citations, and the votes up and down."""
    return {
        row.a.text: [" ".join(cell.text.split()) for cell in row.select("td")]
        for row in page_of(response).select("table.documents tbody tr")
    }


def follow(console, response, words):
    link = next(a for a in page_of(response).main.select("a[href]") if words in a.text)
    return console.open(link["href"])


def test_an_article_is_judged_before_it_is_cited_and_marked_wherever_it_appears(console):
    app = console.app
    found = console.open("/library?source=help&q=EXPORT+invoices")
    assert listed(found)[TITLE] == ["Not verified", "0", "0", "0"]
    article = console.press(follow(console, found, TITLE), "Verify")
    assert "Verified by Agent" in text_of(article)

    answer = app.engine.answer(Question(EXPORT))
    assert "verified by support" in answer.citations[0].note
    in_chat(app.database, answer, {CUSTOMER: True, "UTWO": True, "UTHREE": False})
    assert listed(console.open("/library?state=verified")) == {TITLE: ["Verified", "1", "2", "1"]}
    assert next(iter(listed(console.open("/library?sort=down")))) == TITLE

    article = follow(console, console.open(f"/answers/{answer.id}"), TITLE)
    assert "1 citation · 2 helpful, 1 not helpful" in text_of(article)
    article = console.press(article, "Mark outdated")
    assert list(listed(console.open("/library?state=outdated"))) == [TITLE]
    shown = follow(console, article, EXPORT)
    assert "A source is now outdated" in text_of(shown)
    assert "Outdated" in page_of(shown).select_one("table.ranks tbody th").text
    assert "Correct" not in page_of(shown).select_one("ol.list li").select("form")[-1].text
    console.press(shown, "Restore")
    assert listed(console.open("/library"))[TITLE][0] == "Not verified"

    console.press(follow(console, found, TITLE), "Verify")
    [stored] = [each for _, each in app.library.documents("help") if each.title == TITLE]
    app.library.put("help", [replace(stored, text=f"{stored.text}\n\nExports expire.")])
    assert list(listed(console.open("/library?state=due"))) == [TITLE]
    assert "Changed since" in text_of(console.open(f"/answers/{answer.id}"))


def test_skipped_files_and_approved_answers_are_listed(serve, tmp_path):
    console = serve()
    console.sign_in()
    assert "No documents yet" in text_of(console.open("/library"))
    (folder := tmp_path / "docs").mkdir()
    (folder / "hours.md").write_text("# Öffnung\n\nWe open at nine, 100% sure.\n\n## Sundays")
    (folder / "rates.md").write_text("# Rates\n\nAn hour costs 100 euros.")
    for name in ("scan.pdf", "<b>.docx", "old.doc"):
        (folder / name).write_text("Broken.")
    console.app.syncer.add(describe(folder, name="docs"))
    shelf = follow(console, console.open("/library"), "3 in docs")
    assert "<b>.docx could not be read" in text_of(shelf) and "Save it as" in text_of(shelf)
    assert "Empty sections: Sundays" in text_of(follow(console, shelf, "Öffnung"))
    for query in ({"q": "öffnung"}, {"q": "100%"}, {"q": "nine we"}, {"state": "flawed"}):
        assert list(listed(console.http.get("/library", params=query))) == ["Öffnung"], query
    assert "No document matches" in text_of(console.open("/library?q=_%00"))
    for query, status in {"source=%00": 404, "state=x": 400, f"q={'a' * 201}": 400}.items():
        assert console.open(f"/library?{query}").status_code == status

    Workflow(console.app).desk.perform("approve", "Ana", question="Is there parking?", answer="No.")
    shelf = follow(console, console.open("/library"), "Approved answers")
    console.press(follow(console, shelf, "Is there parking?"), "Mark outdated")
    assert listed(console.open(shelf.url))["Is there parking?"][0] == "Outdated"
    assert "No approved answers yet" in text_of(console.press(shelf, "Withdraw"))


@pytest.mark.long
def test_a_large_library_is_paged_and_searched_and_so_is_a_long_text(console, monkeypatch):
    monkeypatch.setattr("adapters.web.console.library.MOST_READ", 10)
    notes = [Document(f"{n}", f"Note {n}", f"Build {n} mends the gizmo.") for n in range(60)]
    rows = "".join(f"| part{n} | {'<&> ' * 20} |\n" for n in range(500))
    table = Document("parts", "Parts", f"| Name | Signs |\n|---|---|\n{rows}")
    console.app.library.put("help", [*notes, table])
    console.app.refresh_index()
    first = console.open("/library?source=help&q=gizmo&sort=title")
    second = follow(console, first, "Next")
    assert [*listed(first), *listed(second)] == sorted(note.title for note in notes)
    assert listed(console.open("/library?q=gizmo&sort=title&page=9")) == listed(second)
    console.press(follow(console, first, "Note 0"), "Mark outdated")
    assert list(listed(console.open("/library?q=gizmo&state=outdated"))) == ["Note 0"]

    parts = [follow(console, console.open("/library?q=parts"), "Parts")]
    while page_of(parts[-1]).select("a[href][rel=next]"):
        parts.append(follow(console, parts[-1], "Next"))
    names = [cell.text for part in parts for cell in page_of(part).select(".prose td:first-child")]
    assert len(parts) > 1 and names == [f"part{n}" for n in range(500)]
