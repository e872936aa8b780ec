"""Chooses what to quote from the document that was found.

The passage that matches a question best often only restates it. What solves the problem may be
further on, so every passage of the document is weighed again for that.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from bot.answering.quote_assembly import Piece, assemble
from bot.answering.section_roles import Role, role_of
from retrieval.documents import Kind, Scope
from retrieval.search.fusion import Candidate
from retrieval.search.pipeline import Evidence, Search
from retrieval.search.weights import Signals, Weights, weigh


@dataclass(frozen=True)
class Excerpt:
    text: str
    heading: str = ""
    anchor: str = ""


class Excerpts:
    def __init__(self, search: Search, weights: Weights) -> None:
        self._search = search
        self._weights = weights

    def of(self, evidence: Evidence, best: Candidate, scope: Scope, thorough: bool) -> Excerpt:
        """Without `thorough`, just the matching passage: enough for a link to its section."""
        pieces = [Piece(best.stored.passage, chance=1)]
        if thorough and best.stored.document.kind is Kind.ARTICLE:
            passages = self._search.read_through(evidence, best, scope)
            scores = [weigh(self._weights.excerpt, s) for s in self.signals(evidence, passages)]
            odds = [math.exp(score - max(scores)) for score in scores]
            total = sum(odds)
            pieces = [
                Piece(c.stored.passage, o / total) for c, o in zip(passages, odds, strict=True)
            ]
        text, main = assemble(pieces)
        return Excerpt(text, "".join(main.headings[-1:]), main.anchor)

    def signals(self, evidence: Evidence, passages: Sequence[Candidate]) -> list[Signals]:
        """For each passage of one document, in reading order: does it hold the answer?"""
        sections = [candidate.stored.passage.section for candidate in passages]
        roles = [role_of(candidate.stored.passage.headings) for candidate in passages]
        has_solution = Role.SOLUTION in roles
        # "And on Android?" picks the section by itself; a bare "yes" leaves that to the context.
        context_share = evidence.same_topic / (1 + len(evidence.queries[0].terms))

        def signal(candidate: Candidate, name: str) -> float:
            in_context = (candidate.in_context or candidate.alone)[name]
            return context_share * in_context + (1 - context_share) * candidate.alone[name]

        similarities = [signal(candidate, "similarity") for candidate in passages]
        match = similarities.index(max(similarities))
        next_solution = next(
            (sections[at] for at in range(match, len(roles)) if roles[at] is Role.SOLUTION), None
        )
        return [
            {
                "similarity": similarities[at],
                "passage_bm25": signal(candidate, "passage_bm25"),
                **{role.value: float(roles[at] is role) for role in Role if role is not Role.OTHER},
                "solves_the_match": float(sections[at] == next_solution),
                "similarity_beside_solution": has_solution
                * (similarities[at] - similarities[match]),
                "depth_in_section": math.log1p(at - sections.index(sections[at])),
                "depth": math.log1p(at),
                "size": math.log(min(len(candidate.stored.passage.body), 400) + 10),
            }
            for at, candidate in enumerate(passages)
        ]
