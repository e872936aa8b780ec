"""From a question to an answer. Every chat, the command line and the Python API come here."""

from dataclasses import dataclass, replace

from bot.answering.replier import Replier
from bot.answering.small_talk import SmallTalk, asks_for_a_count, small_talk_in
from bot.answers import Answer, Outcome, Question, Turn
from bot.phrases import Phrases
from retrieval.redaction import mask_secrets
from retrieval.search.pipeline import Stopwatch
from storage.values import storable

# Longer than any chat allows. The middle of such a paste is dropped unread.
LONGEST_QUESTION = 40_000


@dataclass
class Engine:
    replier: Replier
    phrases: Phrases

    def answer(self, question: Question) -> Answer:
        watch = Stopwatch()
        question = _made_safe(question)
        answer = self._without_searching(question) or self._by_searching(question, watch)
        return replace(answer, ms=watch.total_ms, trace=answer.trace | {"ms": watch.ms})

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
        earlier = [turn.text for turn in question.history if small_talk_in(turn.text) is None]
        return self.replier.reply(question, earlier, watch)


def _made_safe(question: Question) -> Question:
    """Secrets are masked before any model reads them or any table holds them."""

    def safe(text: str) -> str:
        if len(text) > LONGEST_QUESTION:
            text = f"{text[: LONGEST_QUESTION // 2]}\n{text[-LONGEST_QUESTION // 2 :]}"
        return mask_secrets(storable(text))

    history = tuple(Turn(turn.role, safe(turn.text)) for turn in question.history)
    return replace(question, text=safe(question.text), history=history)
