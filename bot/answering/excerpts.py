"""Chooses what to quote from the document that was found.

The passage that matches a question best often only restates it, or is about a special case. So
the document's paragraphs, steps and rows are weighed again, for holding the answer.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.resources import files

import numpy as np

from bot.answering.quote_assembly import assemble, opening
from bot.answering.quote_signals import Option, Reading
from retrieval.condensing import without_urls
from retrieval.documents import APPROVED_SOURCE, Kind, Scope
from retrieval.search.fusion import Candidate
from retrieval.search.pipeline import Evidence, Search
from retrieval.search.weights import Signals, weigh

# The reranker reads this many characters of this many parts: about four passages in all.
JUDGED_CHARACTERS = 500
MOST_JUDGED = 8
# Whoever describes a problem at greater length is served by more than a few lines.
LONGEST_CHAT_QUESTION = 200


@dataclass(frozen=True)
class Excerpt:
    text: str
    heading: str = ""
    anchor: str = ""


def load_quote_weights() -> Signals:
    """`bench/fit_quotes.py` writes them."""
    return dict(json.loads(files(__package__).joinpath("quote_weights.json").read_text()))


@dataclass
class Excerpts:
    search: Search
    weights: Signals = field(default_factory=load_quote_weights)

    def of(
        self, evidence: Evidence, best: Candidate, scope: Scope, thorough: bool, hedged: bool
    ) -> Excerpt:
        """Without `thorough`, just the matching passage: enough for a link to its section.

        With it, the text is empty if the article has only headings, questions and pictures, or
        if it would pass off another platform's steps as the answer.
        """
        document, main = best.stored.document, best.stored.passage
        if not thorough or document.kind is not Kind.ARTICLE:
            return Excerpt(opening(main.text), "".join(main.headings[-1:]), main.anchor)
        passages = self.search.read_through(evidence, best, scope)
        if document.source == APPROVED_SOURCE and passages[-1].stored.passage.section == 0:
            # An agent wrote all of it for this question.
            return Excerpt(opening("".join(c.stored.passage.body for c in passages).strip()))
        return self.chosen_from(self.options(evidence, passages), evidence, hedged)

    def options(self, evidence: Evidence, passages: Sequence[Candidate]) -> list[Option]:
        """With the reranker's view of those that look best without it."""
        reading = Reading(evidence, passages, self.search.terms)
        options = reading.options()
        scores = [weigh(self.weights, option.signals | {"reranker": 0}) for option in options]
        # On a long post the reranker is slow, and says little.
        most = MOST_JUDGED if _is_chat(evidence) else 0
        judged = sorted(range(len(options)), key=lambda at: -scores[at])[:most]
        pieces = [options[at].piece for at in judged]
        texts = [
            f"{reading.subject(p.passage)}\n{without_urls(p.part.words)[:JUDGED_CHARACTERS]}"
            for p in pieces
        ]
        with self.search.priority.urgent():
            logits = self.search.reranker.score(reading.query.brief, texts) if texts else []
        by_option, unread = dict(zip(judged, logits, strict=True)), min(logits, default=0)
        return [
            Option(option.piece, option.signals | {"reranker": by_option.get(at, unread)})
            for at, option in enumerate(options)
        ]

    def chosen_from(
        self, options: Sequence[Option], evidence: Evidence, hedged: bool = False
    ) -> Excerpt:
        if not options:
            return Excerpt("")
        scores = [weigh(self.weights, option.signals) for option in options]
        odds = np.exp(np.subtract(scores, max(scores)))
        chances = (odds / odds.sum()).tolist()
        pieces = [option.piece for option in options]
        if not hedged and pieces[int(np.argmax(scores))].is_off_platform:
            return Excerpt("")
        text, main = assemble(pieces, chances, _is_chat(evidence), hedged)
        return Excerpt(text, "".join(main.headings[-1:]), main.anchor)


def _is_chat(evidence: Evidence) -> bool:
    return len(evidence.queries[0].text) <= LONGEST_CHAT_QUESTION
