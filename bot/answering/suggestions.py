"""The reply when the search is not sure, and the reply to picking one of its articles."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from bot.answering.citations import Citer
from bot.answering.finder import Finder, Found
from bot.answering.writer import Brief, Quoter
from bot.answers import Answer, Citation, Outcome, Question, pick_id
from bot.markdown import literal, quoted
from bot.phrases import Phrases
from retrieval.documents import Scope
from retrieval.search.pipeline import Stopwatch

MOST_OFFERED = 3
# The reranker's logit. Below it, a passage is seldom more than on the same subject.
WORTH_A_SECOND_TRY = -3


@dataclass
class Suggestions:
    finder: Finder
    citer: Citer
    phrases: Phrases

    def offer(self, found: Found, declined: Answer) -> Answer:
        """The closest passage under a hedge. `declined` as it is when nothing is close."""
        close = found.close[:MOST_OFFERED]
        sources = self.citer.cite(found, close, thorough=close[:1], hedged=True)
        if not (sources and sources[0].quote):
            return declined
        text = self._hedged("suggested", sources[0])
        return replace(declined, outcome=Outcome.SUGGESTED, text=text, citations=sources)

    def next_best(
        self, tried: Answer, shown: Collection[tuple[str, str]], scope: Scope, watch: Stopwatch
    ) -> Answer | None:
        """From a close document that is not among those `shown`, each a source and an id."""
        question = Question(tried.question.text, scope=scope)
        found = self.finder.find(tried.trace.get("searched") or question.text, (), scope, watch)
        others = [
            candidate
            for candidate in (found.standing.ranked[:MOST_OFFERED] if found else ())
            if (candidate.stored.document.source, candidate.stored.document.id) not in shown
            and candidate.reranked is not None
            and candidate.reranked >= WORTH_A_SECOND_TRY
        ][:1]
        sources = self.citer.cite(found, others, others, hedged=True) if found else ()
        if not (found and sources and sources[0].quote):
            return None
        text = self._hedged("next_best", sources[0])
        answer = Answer(question, Outcome.SUGGESTED, text, citations=sources, id=pick_id(tried))
        return replace(answer, retrieved=found.retrieved, trace=found.trace)

    def quote(self, offer: Answer, chosen: Citation, scope: Scope, watch: Stopwatch) -> Answer:
        """Searches again, so that the article is quoted as it is now, and only if it may be."""
        question = Question(offer.question.text, scope=scope)
        gone = Answer(question, Outcome.DECLINED, self.phrases("pick_gone"), id=pick_id(offer))
        found = self.finder.find(offer.trace.get("searched") or question.text, (), scope, watch)
        wanted = (chosen.source, chosen.id, chosen.locale)
        same = [
            candidate
            for candidate in (found.evidence.ranked if found else ())
            if ((page := candidate.stored.document).source, page.id, page.locale) == wanted
        ]
        sources = self.citer.cite(found, same[:1], thorough=same[:1]) if found else ()
        if found and sources and not sources[0].quote:
            # They chose it, though it is for another platform.
            sources = self.citer.cite(found, same[:1], thorough=same[:1], hedged=True)
        if not (found and sources and sources[0].quote):
            return gone
        watch.lap("quote")
        return replace(
            gone,
            outcome=Outcome.ANSWERED,
            text=Quoter(self.phrases).write(Brief(question, sources)).text,
            confidence=offer.confidence,
            citations=sources,
            retrieved=found.retrieved,
            trace=found.trace | {"picked": {"answer": offer.id, "question": question.text}},
        )

    def _hedged(self, phrase: str, source: Citation) -> str:
        passage = f"**{literal(source.title)}**\n\n{source.quote}"
        return f"{self.phrases(phrase)}\n\n{quoted(passage)}"
