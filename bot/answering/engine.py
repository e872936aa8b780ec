"""From a question to an answer. Every chat, the command line and the Python API come here."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial

from bot.answering.citations import cite
from bot.answering.confidence import Confidence
from bot.answering.excerpts import Excerpts
from bot.answering.precedence import Standing, standing_of
from bot.answering.small_talk import SmallTalk, asks_for_a_count, small_talk_in
from bot.answering.trace import rounded, trace_of
from bot.answering.writer import Brief, Effort, Finding, SearchAgain, Writer
from bot.answers import Answer, Citation, Outcome, Question, Turn
from bot.phrases import Phrases
from retrieval.redaction import mask_secrets
from retrieval.search.fusion import Candidate
from retrieval.search.passages import StoredDocument
from retrieval.search.pipeline import Evidence, Search, Stopwatch
from storage.values import storable

MOST_SOURCES = 3
# Longer than any chat allows. The middle of such a paste is dropped unread.
LONGEST_QUESTION = 40_000

VerifiedOn = Callable[[Sequence[StoredDocument]], Mapping[int, datetime]]
"""By `row_id`, when each document was verified, if that still holds for its present version."""


@dataclass
class Engine:
    search: Search
    confidence: Confidence
    excerpts: Excerpts
    writer: Writer
    phrases: Phrases
    verified_on: VerifiedOn
    threshold: float
    second_look: SearchAgain | None = None
    """It comes with a language model, and decides what that model gets to read."""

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
        effort = Effort()
        earlier = [turn.text for turn in question.history if small_talk_in(turn.text) is None]
        found = self._find(question, earlier, watch, question.text)
        if self.second_look and found.unanswered.retrieved:
            find_alone = partial(self._find, question, (), Stopwatch())
            found = self.second_look(question, found, find_alone, effort)
            watch.lap("second look")
        answer = found.unanswered
        if found.sources and not found.sure:
            text = self.phrases("suggested")
            answer = replace(answer, outcome=Outcome.SUGGESTED, text=text, citations=found.sources)
        facts = {}
        if found.sure or found.reading:
            sources = found.sources or found.reading
            draft = self.writer.write(
                Brief(question, sources, found.disagree, found.reading, effort)
            )
            watch.lap("write")
            facts = draft.trace
            if not draft.text:
                answer = found.unanswered
            elif found.sure or draft.composed:
                answer = replace(
                    answer, outcome=Outcome.ANSWERED, text=draft.text, citations=draft.citations
                )
        if facts or effort.calls:
            answer = replace(answer, trace=answer.trace | {"writer": facts | effort.facts()})
        return answer

    def _find(
        self, question: Question, earlier: Sequence[str], watch: Stopwatch, query: str
    ) -> Finding:
        evidence = self.search.find(query, earlier, question.scope, watch)
        declined = Answer(question, Outcome.DECLINED, self.phrases("declined"))
        if not evidence.ranked:
            return Finding(declined)
        verified = self.verified_on([c.stored.document for c in evidence.ranked])
        standing = standing_of(evidence.ranked, verified)
        signals = self.confidence.signals(evidence, standing.ranked[0], standing.rivals)
        declined = replace(
            declined,
            confidence=self.confidence.of(signals),
            retrieved=tuple(dict.fromkeys(c.stored.document.id for c in standing.ranked))[:10],
            trace=trace_of(evidence, standing.ranked)
            | {"confidence": rounded(signals), "threshold": self.threshold},
        )
        sure = declined.confidence >= self.threshold
        quoted = standing.ranked[: 2 if standing.dissenter else 1] if sure else []
        chosen = [
            candidate
            for candidate in standing.ranked[:MOST_SOURCES]
            if candidate in quoted
            or self.confidence.is_close(evidence, candidate, standing.ranked[0])
        ]
        cited = partial(self._cited, question, evidence, standing, chosen)
        sources = cited(thorough=quoted)
        reading = cited(thorough=chosen) if self.second_look else ()
        if sources:
            watch.lap("quote")
        return Finding(declined, sources, sure, standing.dissenter is not None, reading)

    def _cited(
        self,
        question: Question,
        evidence: Evidence,
        standing: Standing,
        chosen: Sequence[Candidate],
        thorough: Sequence[Candidate],
    ) -> tuple[Citation, ...]:
        return tuple(
            cite(
                number,
                candidate.stored.document,
                self.excerpts.of(evidence, candidate, question.scope, candidate in thorough),
                question.scope.audience,
                self.phrases,
                dated=standing.dissenter is not None,
                verified_on=standing.verified.get(candidate.stored.document.row_id),
            )
            for number, candidate in enumerate(chosen, 1)
        )


def _made_safe(question: Question) -> Question:
    """Secrets are masked before any model reads them or any table holds them."""

    def safe(text: str) -> str:
        if len(text) > LONGEST_QUESTION:
            text = f"{text[: LONGEST_QUESTION // 2]}\n{text[-LONGEST_QUESTION // 2 :]}"
        return mask_secrets(storable(text))

    history = tuple(Turn(turn.role, safe(turn.text)) for turn in question.history)
    return replace(question, text=safe(question.text), history=history)
