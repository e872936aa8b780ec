import pytest

from bot.answers import Outcome, Question
from retrieval.documents import Document

INSTALL = "How do I install the CLI?"
STEPS = "The CLI needs Node {}. To install it, download the installer and run it."


def page(path, title, text):
    return Document(path, title, text, f"https://example.com/{path}")


@pytest.mark.parametrize("index", ["embedded", pytest.param("elastic", marks=pytest.mark.servers)])
def test_releases_and_copies_are_answered_like_one_page(make_app, request, index, monkeypatch):
    monkeypatch.setattr("retrieval.search.pipeline.HITS_PER_LIST", 4)
    node = request.getfixturevalue("elasticsearch") if index == "elastic" else None
    app = (
        make_app(elasticsearch_url=node.url, elasticsearch_index=node.alias) if node else make_app()
    )

    def ask(text):
        app.refresh_index()
        return app.engine.answer(Question(text))

    current = page("install", "Install the CLI", STEPS.format(22))
    app.library.put("docs", [current, page("fees", "Fees", "The CLI is free of charge.")])
    alone = ask(INSTALL)

    old = [page(f"{n}.0/install", current.title, STEPS.format(n)) for n in range(1, 11)]
    fax = page("2.0/fax", "Send a fax", "To send a fax, open the document and choose Fax.")
    app.library.put("docs", [*old, fax, page("print/install", current.title, current.text)])
    app.library.put("site", [page("install", current.title, f"{current.text}\n\n## Help\n\nAsk.")])
    among = ask(INSTALL)
    assert among.outcome is Outcome.ANSWERED
    assert among.confidence == pytest.approx(alone.confidence, abs=0.05)
    assert [each.url for each in among.citations] == [current.url]
    assert "fees" in among.retrieved

    [named] = ask("How do I install the CLI in 3.0?").citations
    assert (named.id, named.note) == ("3.0/install", "version 3.0")
    assert ask("How do I send a fax?").citations[0].id == fax.id
