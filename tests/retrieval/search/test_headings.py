import pytest
from sqlmodel import col, delete, select

from bot.answers import Question
from deskhand.application import Application
from deskhand.checks import checks_for
from deskhand.settings import Settings
from retrieval.models.torch_models import ModelUnavailable
from retrieval.tables import PassageRow, VectorRow

OF_HEADINGS = col(VectorRow.model).startswith("headings")
QUESTION = Question("How do I export my invoices?")


def with_headings(app):
    return set(app.database.all(select(VectorRow.match_hash).where(OF_HEADINGS)))


def test_a_home_without_heading_vectors_answers_while_they_are_made(sample_app):
    app, passages = sample_app, set(sample_app.database.all(select(PassageRow.match_hash)))
    assert with_headings(app) == passages
    before = app.ask(QUESTION, "test")
    with app.database.writing() as session:
        session.exec(delete(VectorRow).where(OF_HEADINGS))
    meanwhile = app.ask(QUESTION, "test")
    assert (meanwhile.outcome, meanwhile.citations[0].id) == ("answered", before.citations[0].id)
    assert 0 < len(with_headings(app)) < len(passages) / 2
    app.refresh_index()
    assert with_headings(app) == passages
    app.syncer.remove("tickets")
    assert with_headings(app) == set(app.database.all(select(PassageRow.match_hash))) < passages


@pytest.mark.parametrize("is_off", [True, False])
def test_questions_are_answered_without_the_model(sample_app, monkeypatch, is_off):
    monkeypatch.setattr("retrieval.models.loading._converted", refuse)
    model = "off" if is_off else "nobody/has-this"
    with Application(Settings(home=sample_app.settings.home, heading_model=model)) as app:
        app.embedder, app.reranker = sample_app.embedder, sample_app.reranker
        app.refresh_index()
        answer = app.ask(QUESTION, "test")
        assert (answer.outcome, answer.citations[0].id) == ("answered", "export-invoices.md")
        report = " ".join(dict(checks_for(app))["models"]())
        assert ("It is not here." in report) is not is_off


def refuse(*_):
    raise ModelUnavailable("It is not here.")
