"""Prepares each move of the table. It searches, and neither writes nor posts."""

import logging
from dataclasses import dataclass, replace

from bot.answering.engine import Engine
from bot.answers import Answer, Outcome, Question, pick_id
from bot.conversation.bursts import Burst
from bot.conversation.intents.kinds import Intent
from bot.conversation.limits import TOO_FAST
from bot.conversation.policy import Decision, Speak
from bot.conversation.repeats import Shown, passages_of
from bot.conversation.table import Move
from bot.markdown import link_to
from bot.phrases import Phrases
from bot.settings import BotSettings
from bot.store.tables import ThreadState
from retrieval.documents import Audience, Scope, Unseen
from retrieval.indexes.protocol import IndexUnavailable
from storage.database import DatabaseUnavailable

log = logging.getLogger(__name__)

_SEARCHES = (Move.ANSWER, Move.RETRY)
_SAID = {Move.GREET: "greeting", Move.WELCOME: "thanks", Move.CLOSE: "solved"}


@dataclass(frozen=True)
class Response:
    decision: Decision
    answer: Answer | None = None
    state: ThreadState | None = None
    """Where the answer leaves the thread, if its outcome does not say."""
    failed: bool = False
    """The customer has found that a reply did not help."""
    limit: str | None = None
    """The name of the phrase that turns the question away."""


@dataclass
class Moves:
    engine: Engine
    phrases: Phrases
    settings: BotSettings

    def prepare(self, burst: Burst, decision: Decision, unseen: Unseen | None = None) -> Response:
        if _is_turned_away(burst, decision):
            return Response(replace(decision, move=Move.ANSWER), limit=burst.turned_away)
        question = Question(decision.text, decision.history, self._scope(burst, unseen))
        try:
            return self._prepare(burst, decision, question)
        except DatabaseUnavailable:
            raise  # the question stays in the queue
        except IndexUnavailable as error:
            log.error("Search is unavailable: %s", error)
            phrase, cause = "search_unavailable", str(error)
        except Exception as error:
            log.exception("Answering in conversation %d failed.", burst.conversation.id)
            phrase, cause = "apology", type(error).__name__
        if decision.move in (Move.BOTH, Move.ADD):
            return Response(decision)  # they get a person all the same
        if decision.may_be_a_question:
            return self.prepare(burst, replace(decision, may_be_a_question=False), unseen)
        failed = Answer(question, Outcome.FAILED, self.phrases(phrase), trace={"error": cause})
        if burst.pick:
            offer, _ = burst.pick
            failed = replace(failed, question=offer.question, id=pick_id(offer))
        return Response(decision, failed)

    def _prepare(self, burst: Burst, decision: Decision, question: Question) -> Response:
        def say(*phrases: str, state: ThreadState | None = None) -> Response:
            text = " ".join(map(self.phrases, phrases))
            return Response(decision, Answer(question, Outcome.CHAT, text), state)

        if decision.may_be_a_question and not burst.turned_away:
            asked = replace(decision, intent=Intent.QUESTION, move=Move.ANSWER)
            if "?" in question.text and self.engine.language.is_foreign(question.text):
                return self._answer(burst, asked, question)
            if (response := self._new_answer(burst, asked, question, only_sure=True)).answer:
                return response
        match decision.move:
            case Move.ANSWER if burst.pick:
                return self._pick(burst, decision, question)
            case Move.WHICH if burst.has_choices:
                return say("pick_which")
            case Move.ANSWER | Move.WHICH if _picks_nothing(decision):
                return say("tell_me_more")
            case Move.ANSWER | Move.WHICH:
                return self._answer(burst, decision, question)
            case Move.ADD if burst.calls_the_bot and not burst.silenced:
                return self._new_answer(burst, decision, question, only_sure=False)
            case Move.ADD if decision.intent is not Intent.QUESTION and not burst.shows_an_error:
                return Response(decision)  # a detail is for the team
            case Move.BOTH | Move.ADD if not (burst.silenced or burst.turned_away):
                return self._new_answer(burst, decision, question, only_sure=True)
            case Move.RETRY:
                return self._retry(burst, decision, question)
            case Move.ASK if question.text:
                return say("tell_me_more", state=ThreadState.UNSURE)
            case Move.ASK:
                attached = any(message.has_attachments for message in burst.messages)
                return say("attachment_only" if attached else "empty_mention")
            case Move.ABOUT if self.settings.reaches_staff and not decision.for_staff:
                if burst.last_said.startswith(self.phrases("about")):
                    return say("about_again", "offer_a_person", state=ThreadState.OFFERED)
                return say("about", "about_a_person")
            case Move.ABOUT:
                return say("about")
            case Move.CHECK:
                return say("is_it_solved", state=ThreadState.CHECKING)
            case Move.STAND_BY:
                return say("standing_by", state=ThreadState.ANSWERED)
            case Move.GREET | Move.WELCOME | Move.CLOSE:
                return say(_SAID[decision.move])
        return Response(decision)

    def _answer(self, burst: Burst, decision: Decision, question: Question) -> Response:
        found = self.engine.answer(question)
        answer = self._without_repeats(burst, found)
        if answer is None and question.history:
            # The conversation may have pulled the search back to what they are moving away from.
            alone = replace(question, history=())
            answer = self._new_answer(burst, decision, alone, only_sure=False).answer
        if answer and answer.outcome in (Outcome.ANSWERED, Outcome.CHAT):
            return Response(decision, answer)
        persists = decision.intent is Intent.PROBLEM and (bool(burst.tries) or burst.failures > 0)
        # A thread is about one thing, so coming up empty there is a second failure.
        persists |= not (found.citations or burst.conversation.direct) and burst.failures > 0
        if answer and not persists:
            return Response(decision, answer)
        if _is_stuck(burst, decision):
            return _to_a_person(decision)
        if not answer and persists:
            answer = self._next_best(burst, found, question.scope, found.id)
        return Response(decision, answer or self._pointer(found), failed=True)

    def _new_answer(
        self, burst: Burst, decision: Decision, question: Question, only_sure: bool
    ) -> Response:
        answer = self._without_repeats(burst, self.engine.answer(question))
        wanted = (Outcome.ANSWERED,) if only_sure else (Outcome.ANSWERED, Outcome.SUGGESTED)
        return Response(decision, answer if answer and answer.outcome in wanted else None)

    def _pick(self, burst: Burst, decision: Decision, question: Question) -> Response:
        assert burst.pick
        quote = self.engine.quote(*burst.pick, question.scope)
        answer = self._without_repeats(burst, quote)
        return Response(decision, answer or self._pointer(quote))

    def _retry(self, burst: Burst, decision: Decision, question: Question) -> Response:
        if _is_stuck(burst, decision):
            return _to_a_person(decision)
        last = next(filter(passages_of, burst.tries[:1]), None)
        if last and (other := self._next_best(burst, last, question.scope)):
            return Response(decision, other, failed=True)
        back = Answer(question, Outcome.CHAT, self.phrases("what_happens"))
        return Response(decision, back, ThreadState.UNSURE, failed=True)

    def _next_best(
        self, burst: Burst, tried: Answer, scope: Scope, answer_id: str | None = None
    ) -> Answer | None:
        shown = Shown(burst.tries)
        other = self.engine.next_best(tried, shown.documents, scope)
        if other is None or shown.has(other.citations[0]):
            return None
        return replace(other, id=answer_id or other.id)

    def _without_repeats(self, burst: Burst, answer: Answer) -> Answer | None:
        return Shown(burst.tries).without_repeats(answer, self.phrases("shown_above"))

    def _pointer(self, repeat: Answer) -> Answer:
        first = repeat.citations[0]
        text = self.phrases("shown_already", article=link_to(first.title, first.url))
        return replace(repeat, outcome=Outcome.DECLINED, text=text, citations=())

    def _scope(self, burst: Burst, unseen: Unseen | None) -> Scope:
        platform, channel = burst.conversation.platform, burst.conversation.channel
        among_staff = channel == self.settings.staff_channel(platform)
        sources = self.settings.channel(platform, channel).sources
        return Scope(Audience.STAFF if among_staff else Audience.PUBLIC, sources, unseen)


def _is_turned_away(burst: Burst, decision: Decision) -> bool:
    """They can still ask for a person, but one person's flood is no flood of cards."""
    if burst.turned_away == TOO_FAST and decision.intent not in (Intent.PERSON, Intent.YES):
        return decision.move in (*_SEARCHES, Move.BOTH, Move.PERSON, Move.ASK, Move.ABOUT)
    return bool(burst.turned_away) and decision.move in _SEARCHES


def _picks_nothing(decision: Decision) -> bool:
    return decision.intent is Intent.PICK and decision.text.strip(" .#").isdigit()


def _is_stuck(burst: Burst, decision: Decision) -> bool:
    # Where the bot holds back, the words may be meant for another member.
    is_for_the_bot = decision.speak is Speak.ALWAYS or decision.move is Move.RETRY
    return burst.failures > 0 and is_for_the_bot and not decision.for_staff


def _to_a_person(decision: Decision) -> Response:
    return Response(replace(decision, move=Move.PERSON), failed=True)
