"""Answers one question: finds, lets a language model look again, and has the reply written."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.answering.citations import Citer
from bot.answering.finder import Finder, Found
from bot.answering.reading import Reader, Reading
from bot.answering.suggestions import Suggestions
from bot.answering.writer import Brief, Effort, ModelTrust, SearchAgain, Writer, Written
from bot.answers import Answer, Outcome, Question
from bot.phrases import Phrases
from retrieval.search.pipeline import Stopwatch


@dataclass
class Replier:
    finder: Finder
    citer: Citer
    suggestions: Suggestions
    writer: Writer
    phrases: Phrases
    second_look: SearchAgain | None = None
    """Set when a language model translates a question, splits it or completes a follow-up."""
    reader: Reader | None = None
    """Set when the writer is a language model."""
    trust: ModelTrust | None = None

    def reply(self, question: Question, earlier: Sequence[str], watch: Stopwatch) -> Answer:
        answer = Answer(question, Outcome.DECLINED, self.phrases("declined"))
        if not (found := self.finder.find(question.text, earlier, question.scope, watch)):
            return answer
        trusted = bool(self.trust and self.trust.holds(is_needed=not found.sure))
        effort, searches = Effort(), [found]
        if self.second_look:

            def find(query: str) -> Found | None:
                return self.finder.find(query, (), question.scope, Stopwatch())

            searches = self.second_look(question, found, find, effort, trusted)
            found = searches[0]
            watch.lap("second look")
        written = self._write(question, searches, trusted, effort, watch)
        answer = replace(
            answer, confidence=found.confidence, retrieved=found.retrieved, trace=found.trace
        )
        if written.text:
            answer = replace(
                answer, outcome=Outcome.ANSWERED, text=written.text, citations=written.citations
            )
        elif not (written.declined and trusted):
            # A trusted model has ruled the close articles out. Any other may have misread them.
            answer = self.suggestions.offer(found, answer)
        if written.trace or effort.calls:
            facts = written.trace | {"trusted": trusted} | effort.facts()
            answer = replace(answer, trace=answer.trace | {"writer": facts})
        return answer

    def _write(
        self,
        question: Question,
        searches: Sequence[Found],
        trusted: bool,
        effort: Effort,
        watch: Stopwatch,
    ) -> Written:
        found = searches[0]
        sources = self.citer.cite(found, found.close, thorough=found.quoted) if found.sure else ()
        reading: Sequence[Reading] = ()
        # A small model seldom admits that passages do not answer, so the threshold decides for it.
        if self.reader and (trusted or any(each.sure for each in searches)):
            sure_first = sorted(searches, key=lambda each: not each.sure)
            reading = self.reader.read(sure_first, only_close=not trusted)
        if not (sources or reading):
            return Written()
        watch.lap("quote")
        disagree = found.standing.dissenter is not None
        written = self.writer.write(Brief(question, sources, disagree, reading, trusted, effort))
        watch.lap("write")
        return written
