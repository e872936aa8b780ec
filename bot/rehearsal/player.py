"""Decides on one past question as the live bot would, with its policy, its table and its engine."""

from dataclasses import dataclass

from bot.answers import Answer, Outcome, Question
from bot.chat import Message
from bot.conversation.bursts import Burst
from bot.conversation.moves import Moves, Response
from bot.conversation.policy import Decision, ReplyPolicy
from bot.conversation.table import Move
from bot.history.solved import Solved, solution_in
from bot.history.threads import PastThread
from bot.rehearsal.tables import Rehearsed, RehearsedRow
from bot.rehearsal.unseen import OwnMaterial
from bot.staff.teaching.questions import as_wording
from bot.store.conversations import made_safe, words_of
from bot.store.tables import ConversationRow, ThreadState
from storage.database import Database
from storage.errors import DeskhandError
from storage.values import now, storable

LONGEST_KEPT = 4000
FIRST_REPLIES = 3
_CITED = ("number", "source", "id", "locale", "version", "title", "section", "url", "quote")


@dataclass
class Player:
    database: Database
    policy: ReplyPolicy
    moves: Moves

    def __post_init__(self) -> None:
        with self.database.reading() as session:
            self._own = OwnMaterial(session)

    def play(self, thread: PastThread, rehearsal_id: int) -> RehearsedRow | None:
        """None for what asks nothing, and for what staff wrote."""
        if thread.messages[0].by_staff:
            return None
        opening, solved = made_safe(thread.opening), solution_in(thread)
        names = sorted({each.message.author.name for each in thread.messages} - {""})
        wording, burst = as_wording(words_of(opening), names), _burst_of(opening)
        with self.database.reading() as session:
            unseen = self._own.of(session, thread, wording)
        # The bot keeps out of what is addressed to someone else.
        is_heard = opening.to_bot or opening.title or not opening.to_others
        decision = self.policy.read(burst, ThreadState.NEW, ()) if is_heard else Decision()
        response = self.moves.prepare(burst, decision, unseen)
        result = _result_of(response) or (Rehearsed.MISSED if isinstance(solved, Solved) else None)
        if result is None:
            return None
        by_staff = [each.message for each in thread.messages[1:] if each.by_staff]
        said = solved.replies if isinstance(solved, Solved) else by_staff[:FIRST_REPLIES]
        answer = response.answer or Answer(Question(burst.text), Outcome.CHAT, "")
        return RehearsedRow(
            rehearsal_id=rehearsal_id,
            thread=thread.id,
            played_at=now(),
            asked_at=opening.sent_at,
            link=opening.link,
            question=words_of(opening)[:LONGEST_KEPT],
            wording=wording,
            said="\n\n".join(made_safe(each).text for each in said)[:LONGEST_KEPT],
            said_by_staff=all(each in by_staff for each in said),
            names=[storable(name) for name in names],
            is_solved=isinstance(solved, Solved),
            messages=f" {' '.join(each.id for each in (opening, *said))} ",
            people=f" {' '.join(each.author.id for each in (opening, *said))} ",
            result=result.value,
            reply=answer.text,
            confidence=answer.confidence,
            citations=[{name: getattr(c, name) for name in _CITED} for c in answer.citations],
        )


def _result_of(response: Response) -> Rehearsed | None:
    answer, move = response.answer, response.decision.move
    if answer and answer.outcome is Outcome.FAILED:
        raise DeskhandError(f"A question could not be answered: {answer.trace['error']}")
    if move in (Move.PERSON, Move.BOTH):
        return Rehearsed.HANDED_OVER
    if answer is None or (answer.outcome is Outcome.CHAT and move is not Move.ASK):
        return None
    found = {Outcome.ANSWERED: Rehearsed.ANSWERED, Outcome.SUGGESTED: Rehearsed.OFFERED}
    return found.get(answer.outcome, Rehearsed.MISSED)


def _burst_of(opening: Message) -> Burst:
    """A thread that nobody has replied in. Its row is never stored."""
    return Burst(
        ConversationRow(
            id=0,
            platform=opening.platform,
            channel=opening.channel,
            thread=opening.id,
            direct=False,
            asker=opening.author.id,
        ),
        contents=[],
        standing=(ThreadState.NEW, False),
        messages=[opening],
        history=(),
        tries=[],
        failures=0,
        last_said="",
        silenced=False,
        turned_away=None,
        offer=None,
        revises=None,
    )
