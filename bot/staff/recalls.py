"""Posted answers whose source no longer says what they quoted, and their card."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import case
from sqlalchemy import select as select_columns
from sqlmodel import Session, and_, col, func, select

from bot.chat import Button, Post
from bot.markdown import gist, link_to, literal, quoted
from bot.staff.quote_diff import difference
from bot.staff.tables import Cause, QuoteCheckRow, RecallRow, RecallState
from bot.staff.verdicts import its_article
from bot.store.answers import LinkedAnswer
from bot.store.deliveries import posts_tagged, redraw, set_status
from bot.store.tables import AnswerRow, CitationRow, ConversationRow
from retrieval.documents import Audience
from retrieval.tables import DocumentRow
from storage.values import counted

LOCK = "recalls"
MOST_LISTED = 5
LISTED_CHARACTERS = 90
ITS_CHECK = and_(
    QuoteCheckRow.answer_id == CitationRow.answer_id, QuoteCheckRow.number == CitationRow.number
)
# A cited article's version, or why the answer's readers cannot have it.
STATE = case(
    (col(DocumentRow.id).is_(None), Cause.GONE.value),
    # To customers, an article that became staff-only is gone. Its new text is not for them.
    (
        (col(DocumentRow.audience) == Audience.STAFF.value)
        & (col(AnswerRow.audience) == Audience.PUBLIC.value),
        Cause.GONE.value,
    ),
    (col(DocumentRow.suspended), Cause.OUTDATED.value),
    else_=col(DocumentRow.version),
)
_QUOTE = ("source", "document", "locale", "quote")
_ITS_QUOTE = and_(*(getattr(CitationRow, name) == getattr(RecallRow, name) for name in _QUOTE))
WHAT_HAPPENED = {
    Cause.CHANGED: "has changed",
    Cause.GONE: "is no longer available",
    Cause.OUTDATED: "was marked outdated",
    Cause.RESTORED: "applies again",
}


@dataclass(frozen=True)
class Recall:
    row: RecallRow
    answers: tuple[LinkedAnswer, ...]
    """The latest ones."""
    count: int

    @property
    def difference(self) -> tuple[str, str]:
        return difference(self.row.said or self.row.quote, self.row.replacement)


def citations_with(*columns: Any) -> Any:
    """A query on citations, with their answer, their article and their last check."""
    return (
        select_columns(*columns)
        .select_from(CitationRow)
        .join(AnswerRow, col(AnswerRow.id) == CitationRow.answer_id)
        .outerjoin(DocumentRow, its_article(CitationRow))
        .outerjoin(QuoteCheckRow, ITS_CHECK)
    )


def recall_of(
    session: Session, row: RecallRow, as_raised: bool = False, most: int = MOST_LISTED
) -> Recall:
    """`as_raised` includes the answers that have since moved on to another recall, or to none."""
    recalled = select(QuoteCheckRow.answer_id).where(QuoteCheckRow.recall_id == row.id)
    if as_raised:
        checked = select(QuoteCheckRow.answer_id).join(CitationRow, ITS_CHECK)
        recalled = checked.join(RecallRow, _ITS_QUOTE).where(RecallRow.id == row.id)
    latest = session.exec(latest_among(recalled).limit(most))
    answers = tuple(LinkedAnswer(*found) for found in latest)
    count = session.exec(select(func.count()).select_from(recalled.distinct().subquery())).one()
    return Recall(row, answers, count)


def latest_among(answer_ids: Any) -> Any:
    """A query on answers, each with the link to its thread."""
    return (
        select(AnswerRow, ConversationRow.link)
        .join(ConversationRow)
        .where(col(AnswerRow.id).in_(answer_ids))
        .order_by(col(AnswerRow.created_at).desc(), col(AnswerRow.id))
    )


def has_answers(session: Session, row: RecallRow) -> bool:
    return (
        session.exec(select(QuoteCheckRow.number).filter_by(recall_id=row.id)).first() is not None
    )


def recall_tag(row: RecallRow) -> str:
    return f"recall:{row.id}"


def recall_card(session: Session, row: RecallRow) -> Post:
    recall = recall_of(session, row, row.state != RecallState.OPEN)
    listed = [
        f"- {each.answer.created_at:%Y-%m-%d}: "
        + link_to(gist(each.answer.question, LISTED_CHARACTERS), each.link)
        for each in recall.answers
    ]
    if recall.count > MOST_LISTED:
        listed.append(f"- and {recall.count - MOST_LISTED} more")
    subject = "A passage that I corrected" if row.follows else "A passage that I quoted"
    lines = [
        f"**{subject} {WHAT_HAPPENED[Cause(row.cause)]}** · "
        + (link_to(row.title, row.url) if row.cause != Cause.GONE else literal(row.title))
    ]
    if row.cause != Cause.CHANGED or not (row.replacement and row.correction):
        lines.append(quoted(row.said or row.quote))
    if listed:
        lines += [f"{counted(recall.count, 'posted answer')} relied on it:", "\n".join(listed)]
    if row.correction:
        lines += ["**Each of those customers would read:**", row.correction]
    footnote, buttons = open_status(row)
    return Post("\n\n".join(lines), footnote=footnote, buttons=buttons)


def recalls_about(session: Session, answer_id: str) -> Sequence[RecallRow]:
    """Settled ones too, whose cards may list the answer although it has moved on."""
    statement = select(RecallRow).join(CitationRow, _ITS_QUOTE)
    return session.exec(statement.where(CitationRow.answer_id == answer_id)).all()


def redraw_recalls(session: Session, rows: Sequence[RecallRow]) -> None:
    for row in rows:
        for parts in posts_tagged(session, recall_tag(row)):
            redraw(session, parts, recall_card(session, row))


def settle(session: Session, row: RecallRow, state: RecallState, how: str) -> None:
    row.state, row.pending = state.value, state is RecallState.CORRECTED
    set_status(session, recall_tag(row), f"Recall {row.id} · {how}", ())


def open_status(row: RecallRow) -> tuple[str, tuple[Button, ...]]:
    buttons = (
        Button(f"correct:{row.id}", "Post a correction"),
        Button(f"reword:{row.id}", "Edit it first"),
        Button(f"dismiss:{row.id}", "Leave as it is"),
    )
    return f"Recall {row.id} · no customer has been told yet", buttons
