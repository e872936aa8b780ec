"""The articles that an agent can point a question at."""

from contextlib import suppress
from dataclasses import dataclass

from bot.staff.audit import ActionRefused
from bot.staff.teaching.places import passages_named
from retrieval.documents import Scope
from retrieval.redaction import mask_secrets
from retrieval.search.pipeline import Search, Stopwatch
from retrieval.tables import DocumentRow, PassageRow
from retrieval.wordings import passages_of
from storage.database import Database

MOST_CHOICES = 6


@dataclass(frozen=True)
class Choice:
    article: DocumentRow
    passage: PassageRow
    others: list[PassageRow]
    """The start of each other section."""


def choices_for(database: Database, search: Search, words: str) -> list[Choice]:
    """The article with this link, id or title, and then the public ones that a search finds."""
    ranked = search.find(mask_secrets(words), [], Scope(), Stopwatch()).ranked
    best = {c.stored.document.row_id: c.stored.row_id for c in ranked[:MOST_CHOICES]}
    choices = []
    with database.reading() as session:
        with suppress(ActionRefused):
            for named in passages_named(session, words)[:1]:
                best.pop(named.document_id, None)
                best = {named.document_id: named.id} | best
        for row_id, passage_id in best.items():
            article, passage = session.get(DocumentRow, row_id), session.get(PassageRow, passage_id)
            if article and passage:
                starts = {p.section: p for p in reversed(passages_of(session, row_id))}
                others = [starts[number] for number in sorted(starts) if number != passage.section]
                choices.append(Choice(article, passage, others))
    return choices
