"""Do we know? The chance that the best document is the one that answers."""

import math
from collections.abc import Sequence

from retrieval.search.fusion import Candidate
from retrieval.search.pipeline import Evidence
from retrieval.search.weights import Signals, Weights, probability, weigh
from retrieval.terms import Terms

# Past this, a lead says no more.
CLEAR_LEAD = 5.0
CLOSE_BEHIND = 2.0
CLOSE_ENOUGH = 0.4
SHORT_QUESTION_TERMS = 12


class Confidence:
    def __init__(self, weights: Weights, terms: Terms) -> None:
        self._weights = weights
        self._terms = terms

    def signals(self, evidence: Evidence, best: Candidate, rivals: Sequence[Candidate]) -> Signals:
        """None of these scales with the library, and a lead over few rivals is discounted."""
        follows_up = evidence.same_topic > 0.5
        asked = evidence.query.terms

        def signal(candidate: Candidate, name: str) -> float:
            return ((follows_up and candidate.in_context) or candidate.alone)[name]

        def share_found(text: str) -> float:
            found = asked.keys() & self._terms.of(text)
            return sum(asked[term] for term in found) / (sum(asked.values()) or 1)

        match = best.stored.passage.match
        is_short = len(asked) <= SHORT_QUESTION_TERMS and not follows_up
        its_passages = [c for c in evidence.candidates if c.stored.document == best.stored.document]
        # Against all rivals together, so that five close ones weigh more than one.
        crowd = sum(math.exp(min(rival.score - best.score, 20)) for rival in rivals)
        reranked = best.reranked if best.reranked is not None else -10.0
        return {
            "similarity": signal(best, "similarity"),
            "rival_similarity": max((signal(c, "similarity") for c in rivals[:3]), default=0),
            "reranker": reranked,
            "reranker_doubt": min(reranked, 0.0),
            "terms_found": share_found(match),
            "terms_in_headings": is_short * share_found(match.partition("\n")[0]),
            "length": signal(best, "length"),
            "lead": -math.log(crowd + math.exp(-CLEAR_LEAD)),
            "few_rivals": 1 / len(evidence.ranked),
            # The conversation always fits its own topic, so a follow-up's own words must fit too.
            "follows_up": float(follows_up),
            "own_similarity": follows_up * max(c.alone["similarity"] for c in its_passages),
            "new_terms": follows_up * evidence.topic.get("new_terms", 0),
        }

    def of(self, signals: Signals) -> float:
        return probability(weigh(self._weights.confidence, signals))

    def is_close(self, evidence: Evidence, candidate: Candidate, best: Candidate) -> bool:
        """Worth a link: near the best, and plausible if nothing else had come close."""
        if candidate.reranked is None or candidate.score < best.score - CLOSE_BEHIND:
            return False
        others = [other for other in evidence.ranked if other is not candidate]
        signals = self.signals(evidence, candidate, others)
        return self.of({**signals, "lead": CLEAR_LEAD}) >= CLOSE_ENOUGH
