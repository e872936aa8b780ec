"""One changeable vote for each person and answer, by button or by reaction."""

from unicodedata import normalize

from sqlalchemy import ColumnElement, exists
from sqlmodel import Session, col, select

from bot.chat import Reaction
from bot.store.tables import AnswerRow, DeliveryRow, VoteRow
from storage.database import Database


def cast_vote(
    session: Session, answer_id: str, person: str, up: bool, by_reaction: bool = False
) -> bool:
    """False when there is no such answer."""
    if session.get(AnswerRow, answer_id) is None:
        return False
    session.merge(VoteRow(answer_id=answer_id, person=person, up=up, by_reaction=by_reaction))
    return True


def record_vote(database: Database, answer_id: str, name: str, up: bool | None) -> bool:
    """The vote of someone who is known by a typed name. None withdraws it."""
    with database.writing(f"votes:{_folded(name)}") as session:
        for earlier in votes_by(session, answer_id, name):
            session.delete(earlier)
        session.flush()
        if up is None:
            return session.get(AnswerRow, answer_id) is not None
        return cast_vote(session, answer_id, name, up)


def voted_down() -> ColumnElement[bool]:
    return exists().where(col(VoteRow.answer_id) == AnswerRow.id, ~col(VoteRow.up))


def votes_by(session: Session, answer_id: str, name: str) -> list[VoteRow]:
    """However the name was spelt, oldest first."""
    votes = select(VoteRow).filter_by(answer_id=answer_id).order_by(col(VoteRow.voted_at))
    return [vote for vote in session.exec(votes) if _folded(vote.person) == _folded(name)]


def apply_reaction(session: Session, reaction: Reaction) -> str | None:
    """The id of the answer that it is on, if any."""
    answer_id = _answer_reacted_to(session, reaction)
    if answer_id is None:
        return None
    if reaction.added:
        cast_vote(session, answer_id, reaction.person.id, reaction.up, by_reaction=True)
        return answer_id
    vote = session.get(VoteRow, (answer_id, reaction.person.id))
    # Taking off an old thumb must not cancel the vote that replaced it.
    if vote and vote.by_reaction and vote.up == reaction.up:
        session.delete(vote)
    return answer_id


def _answer_reacted_to(session: Session, reaction: Reaction) -> str | None:
    statement = select(DeliveryRow).where(
        DeliveryRow.platform == reaction.platform,
        DeliveryRow.message_id == reaction.message_id,
        col(DeliveryRow.answer_id).is_not(None),
    )
    for delivery in session.exec(statement):
        if reaction.channel in (delivery.place["channel"], delivery.place["thread"]):
            return delivery.answer_id
    return None


def _folded(name: str) -> str:
    return " ".join(normalize("NFKC", normalize("NFKC", name).casefold()).split())
