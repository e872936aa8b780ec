"""Teaches a file of labelled questions, as one recorded action."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from sqlmodel import col, select

from bot.staff.actions import ACTIONS, Action, Desk
from bot.staff.teaching import lessons
from bot.staff.teaching.places import holding
from bot.staff.teaching.questions import as_wording
from deskhand.application import Application
from deskhand.evaluation.question_files import QuestionRow
from retrieval.documents import Audience
from retrieval.tables import DocumentRow, PassageRow
from retrieval.wordings import passages_of
from storage.errors import DeskhandError
from storage.values import counted

ACTOR = "Command line"
MOST_NAMED = 5


def teach_questions(
    app: Application, questions: Sequence[QuestionRow], sources: Sequence[str] = ()
) -> str:
    """All of them or, if a label is wrong, none. Returns what happened, in words."""
    documents = _labelled(app, questions, sources)
    skipped: Counter[str] = Counter()
    planned: dict[tuple[str, int], int] = {}
    for question in questions:
        if not question.relevant:
            skipped["without an article"] += 1
        elif question.history:
            skipped["with a history, since a follow-up does not stand on its own"] += 1
        elif not (text := as_wording(question.text)):
            skipped["with no word to search for"] += 1
        elif passage := _passage_for(app, question, documents):
            planned.setdefault((text, passage.document_id), passage.id)
        else:
            skipped["whose article has no text"] += 1
    plan = [(text, passage_id) for (text, _), passage_id in planned.items()]
    done = _desk(app).perform("teach-file", ACTOR, lessons=plan)
    app.search.embed_ahead()
    known = len(plan) - len(done.details["added"])
    lines = [done.summary + (f" Known already: {known}." if known else "")]
    lines += [f"Skipped {counted(count, 'question')} {why}." for why, count in skipped.items()]
    return "\n".join(lines)


def unteach_questions(app: Application, questions: Sequence[QuestionRow]) -> str:
    wordings = [text for question in questions if (text := as_wording(question.text))]
    summary = _desk(app).perform("unteach-file", ACTOR, wordings=wordings).summary
    app.database.flush_log()
    return summary


def remove_wordings(app: Application, ids: Sequence[int]) -> list[str]:
    """All of them, or none if one is unknown."""
    desk = _desk(app)
    with desk.transaction("unteach") as session:
        done = [desk.perform_in(session, "unteach", ACTOR, {"id": i}) for i in dict.fromkeys(ids)]
    app.database.flush_log()
    return [each.summary for each in done]


def _desk(app: Application) -> Desk:
    for_files = (
        Action("teach-file", lessons.teach_file, lessons.undo, lessons.KIND),
        Action("unteach-file", lessons.unteach_file, lessons.undo, lessons.KIND),
    )
    return Desk(app.database, app.library, app.settings, app.phrases, (*ACTIONS, *for_files))


def _labelled(
    app: Application, questions: Sequence[QuestionRow], sources: Sequence[str]
) -> dict[str, list[tuple[bool, int]]]:
    """By id, the documents that have it: whether customers get each, and its row."""
    if unlabelled := next((q for q in questions if q.relevant is None), None):
        raise DeskhandError(
            f'question {unlabelled.id} has no "relevant", so nothing was taught. '
            "Give the id of the document that answers it."
        )
    in_use = (col(DocumentRow.audience) == Audience.PUBLIC) & ~col(DocumentRow.suspended)
    statement = select(DocumentRow.external_id, in_use, DocumentRow.id)
    if sources:
        names = [app.catalog.get(name).name for name in sources]
        statement = statement.where(col(DocumentRow.source).in_(names))
    documents = defaultdict(list)
    for label, is_in_use, row_id in app.database.all(statement.order_by(col(DocumentRow.id))):
        documents[label].append((bool(is_in_use), row_id))
    unknown = {
        label: q.id for q in questions[::-1] for label in q.relevant or () if label not in documents
    }
    if unknown:
        named = [f"'{label}' (question {id})" for label, id in reversed(unknown.items())]
        more = f" and {len(named) - MOST_NAMED} more" if named[MOST_NAMED:] else ""
        raise DeskhandError(
            f"no stored document has the id {', '.join(named[:MOST_NAMED])}{more}, so nothing "
            "was taught. `deskhand documents` lists the ids."
        )
    return documents


def _passage_for(
    app: Application, question: QuestionRow, documents: dict[str, list[tuple[bool, int]]]
) -> PassageRow | None:
    """One passage only: articles that shared a wording would be each other's rivals."""
    named = [each for label in question.relevant or () for each in documents[label]]
    row_ids = [row_id for in_use, row_id in named if in_use] or [row_id for _, row_id in named]
    with app.database.reading() as session:
        passages = [each for row_id in row_ids for each in passages_of(session, row_id)]
    wanted = f"{question.text} {question.answer}".strip()
    return app.library.nearest(holding(passages, question.answer), wanted)
