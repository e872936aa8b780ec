"""Answers one question: finds, lets a language model look again, and has the reply written."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from bot.answering.citations import Citer
from bot.answering.finder import Finder
from bot.answering.suggestions import Suggestions
from bot.answering.writer import Brief, Effort, Finding, SearchAgain, Writer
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
    """It comes with a language model, and decides what that model gets to read."""

    def reply(self, question: Question, earlier: Sequence[str], watch: Stopwatch) -> Answer:
        effort = Effort()
        finding = self._find(question, earlier, watch, question.text)
        if self.second_look and finding.found:
            find_alone = partial(self._find, question, (), Stopwatch())
            finding = self.second_look(question, finding, find_alone, effort)
            watch.lap("second look")
        answer, facts = None, {}
        if finding.sure or finding.reading:
            sources = finding.sources or finding.reading
            draft = self.writer.write(
                Brief(question, sources, finding.disagree, finding.reading, effort)
            )
            watch.lap("write")
            facts, answer = draft.trace, finding.unanswered
            if draft.text and (finding.sure or draft.composed):
                answer = replace(
                    answer, outcome=Outcome.ANSWERED, text=draft.text, citations=draft.citations
                )
            elif draft.text:
                answer = None
        if answer is None:
            answer = finding.unanswered
            if finding.found:
                answer = self.suggestions.offer(finding.found, answer)
        if facts or effort.calls:
            answer = replace(answer, trace=answer.trace | {"writer": facts | effort.facts()})
        return answer

    def _find(
        self, question: Question, earlier: Sequence[str], watch: Stopwatch, query: str
    ) -> Finding:
        declined = Answer(question, Outcome.DECLINED, self.phrases("declined"))
        if not (found := self.finder.find(query, earlier, question.scope, watch)):
            return Finding(declined)
        declined = replace(
            declined, confidence=found.confidence, retrieved=found.retrieved, trace=found.trace
        )
        sources = self.citer.cite(found, found.close, thorough=found.quoted)
        reading = self.citer.cite(found, found.close, found.close) if self.second_look else ()
        if sources:
            watch.lap("quote")
        disagree = found.standing.dissenter is not None
        return Finding(declined, sources, found.sure, disagree, reading, found)
