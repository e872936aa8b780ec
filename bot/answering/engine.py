"""From a question to an answer. Every chat, the command line and the Python API come here."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from bot.answering.corrections import corrected
from bot.answering.foreign import Language
from bot.answering.picks import LONGEST_PICK, pick_in
from bot.answering.replier import Replier
from bot.answering.several import joined, questions_in, refers_back
from bot.answering.small_talk import SmallTalk, asks_for_a_count, small_talk_in
from bot.answers import Answer, Citation, Outcome, Question, Turn
from bot.phrases import Phrases
from retrieval.documents import Scope
from retrieval.redaction import mask_secrets
from retrieval.search.pipeline import Stopwatch
from storage.values import storable

# Longer than any chat allows. The middle of such a paste is dropped unread.
LONGEST_QUESTION = 40_000

OfferBehind = Callable[[Question, str], Answer | None]
"""The stored answer whose suggestions a reply in the question's history made or was picked from."""


@dataclass
class Engine:
    replier: Replier
    phrases: Phrases
    language: Language
    offer_behind: OfferBehind

    def answer(self, question: Question) -> Answer:
        watch = Stopwatch()
        replies = [turn.text for turn in question.history[-1:] if turn.role == "assistant"]
        question = _made_safe(question)
        could_pick = replies and len(question.text) <= LONGEST_PICK
        offer = self.offer_behind(question, replies[0]) if could_pick else None
        if offer and (chosen := pick_in(question.text, offer.citations)):
            return self.quote(offer, chosen, question.scope)
        answer = self._without_searching(question) or self._by_searching(question, watch)
        return _timed(answer, watch)

    def quote(self, offer: Answer, chosen: Citation, scope: Scope) -> Answer:
        """The reply to picking one of the articles that `offer` suggested."""
        watch = Stopwatch()
        return _timed(self.replier.suggestions.quote(offer, chosen, scope, watch), watch)

    def next_best(
        self, tried: Answer, shown: Collection[tuple[str, str]], scope: Scope
    ) -> Answer | None:
        """Another source for the question of an answer that did not help."""
        watch = Stopwatch()
        answer = self.replier.suggestions.next_best(tried, shown, scope, watch)
        return _timed(answer, watch) if answer else None

    def _without_searching(self, question: Question) -> Answer | None:
        small_talk = small_talk_in(question.text)
        if small_talk is SmallTalk.NOD:
            return Answer(question, Outcome.CHAT, "")
        if small_talk is not None:
            return Answer(question, Outcome.CHAT, self.phrases(small_talk.name.lower()))
        if asks_for_a_count(question.text):
            return Answer(question, Outcome.DECLINED, self.phrases("cannot_count"))
        return None

    def _by_searching(self, question: Question, watch: Stopwatch) -> Answer:
        def fit(text: str) -> float:
            found = self.replier.finder.find(text, (), question.scope, watch)
            return found.confidence if found else 0

        text, history = corrected(question.text, question.history, fit)
        meant = replace(question, text=text, history=tuple(history))
        earlier = [turn.text for turn in history if small_talk_in(turn.text) is None]
        answer = self.replier.reply(meant, earlier, watch)
        if self._lost_for_its_language(answer):
            notice = self.phrases("other_language", language=self.language.name)
            answer = replace(answer, outcome=Outcome.DECLINED, text=notice, citations=())
        elif self.replier.reader is None:  # a language model takes the message whole
            answer = self._part_by_part(answer, earlier, watch)
        return replace(answer, question=question)

    def _part_by_part(self, whole: Answer, earlier: Sequence[str], watch: Stopwatch) -> Answer:
        # Only English questions can be told from restatements and asides.
        texts = questions_in(whole.question.text) if self.language.code == "en" else []
        parts = [
            self.replier.reply(
                replace(whole.question, text=text),
                [*earlier, *texts[:at]] if refers_back(text) else earlier,
                watch,
            )
            for at, text in enumerate(texts)
        ]
        return joined(whole, parts, self.phrases) if parts else whole

    def _lost_for_its_language(self, answer: Answer) -> bool:
        was_translated = answer.trace.get("writer", {}).get("searches")
        # The models for other languages read across languages, so what they suggest stands.
        is_lost = answer.outcome is Outcome.DECLINED or (
            answer.outcome is Outcome.SUGGESTED and self.language.code == "en"
        )
        if was_translated or not is_lost or not self.language.is_foreign(answer.question.text):
            return False
        # Some help centers have a few articles in other languages.
        return not any(self.language.is_foreign(c.quote) for c in answer.citations)


def _timed(answer: Answer, watch: Stopwatch) -> Answer:
    return replace(answer, ms=watch.total_ms, trace=answer.trace | {"ms": watch.ms})


def _made_safe(question: Question) -> Question:
    """Secrets are masked before any model reads them or any table holds them."""

    def safe(text: str) -> str:
        if len(text) > LONGEST_QUESTION:
            text = f"{text[: LONGEST_QUESTION // 2]}\n{text[-LONGEST_QUESTION // 2 :]}"
        return mask_secrets(storable(text))

    history = tuple(Turn(turn.role, safe(turn.text)) for turn in question.history)
    return replace(question, text=safe(question.text), history=history)
