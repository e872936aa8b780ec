import math
from dataclasses import replace

import numpy as np
import pytest

from bot.answering.confidence import Confidence
from retrieval.search.fusion import best_per_document
from retrieval.search.pipeline import Evidence
from retrieval.search.queries import query_alone
from retrieval.search.weights import load_weights
from retrieval.terms import Terms
from tests.retrieval.search.candidates import candidate, document, passage

TERMS = Terms("english")
TWELVE_TERMS = "export " + " ".join(f"word{letter}" for letter in "bcdfghjklmn")


def evidence_of(*found, question="export invoices", **more):
    queries = [query_alone(each, TERMS) for each in question.split(" | ")]
    return Evidence(queries, candidates=found, ranked=best_per_document(found), **more)


def signals_of(*found, **more):
    evidence = evidence_of(*found, **more)
    best, *rivals = evidence.ranked
    return Confidence(load_weights(english=True), TERMS).signals(evidence, best, rivals)


def weighing(**weights):
    """Every other signal weighs nothing."""
    fitted = load_weights(english=True)
    chosen = dict.fromkeys(fitted.confidence, 0) | weights
    return Confidence(replace(fitted, confidence=chosen), TERMS)


@pytest.mark.parametrize(
    ("rivals", "lead"),
    [
        ([], 5),
        ([-100], 5),
        ([9], 1),
        ([10], 0),
        ([9] * 5, 1 - math.log(5)),
        ([9, -100], 1),
    ],
)
def test_the_lead_is_over_all_rivals_together_and_has_a_ceiling(rivals, lead):
    signals = signals_of(candidate(score=10), *(candidate(score=score) for score in rivals))
    assert signals["lead"] == pytest.approx(lead, abs=0.02)
    assert signals["few_rivals"] == 1 / (1 + len(rivals))


def test_a_rival_far_ahead_does_not_overflow():
    behind, ahead = candidate(score=0), candidate(score=10_000)
    signals = weighing().signals(evidence_of(behind, ahead), behind, [ahead])
    assert signals["lead"] == pytest.approx(-20)


@pytest.mark.parametrize(
    ("rivals", "similarity"), [([], 0), ([0.2, 0.6, 0.4], 0.6), ([0.2, 0.3, 0.4, 0.9], 0.4)]
)
def test_the_three_nearest_rivals_say_how_common_the_likeness_is(rivals, similarity):
    signals = signals_of(candidate(similarity=0.8, score=1), *(candidate(None, s) for s in rivals))
    assert (signals["similarity"], signals["rival_similarity"]) == (0.8, similarity)


@pytest.mark.parametrize(
    ("reranked", "logit", "doubt"), [(4, 4, 0), (0, 0, 0), (-3, -3, -3), (None, -10, -10)]
)
def test_a_passage_that_the_reranker_disliked_or_never_read_is_doubted(reranked, logit, doubt):
    signals = signals_of(candidate(reranked=reranked))
    assert (signals["reranker"], signals["reranker_doubt"]) == (logit, doubt)


@pytest.mark.parametrize(
    ("question", "found", "in_headings"),
    [
        ("exporting", 1, 1),
        ("export invoices", 1, 1 / 2),
        ("invoices refunds", 1 / 2, 0),
        ("refunds", 0, 0),
        ("?", 0, 0),
        (TWELVE_TERMS, 1 / 12, 1 / 12),
        (f"{TWELVE_TERMS} refunds", 1 / 13, 0),
    ],
)
def test_terms_count_anywhere_and_for_a_short_question_in_headings(question, found, in_headings):
    best = candidate(passage(document("Export"), "Choose the invoices."))
    signals = signals_of(best, question=question)
    assert signals["terms_found"] == pytest.approx(found)
    assert signals["terms_in_headings"] == pytest.approx(in_headings)


ALONE = {"follows_up": 0, "similarity": 0.4, "terms_found": 0, "own_similarity": 0, "new_terms": 0}
IN_CONTEXT = {
    "follows_up": 1,
    "similarity": 0.9,
    "terms_found": 0.5,
    "terms_in_headings": 0,
    "own_similarity": 0.4,
    "new_terms": 0.25,
}


@pytest.mark.parametrize(("same_topic", "expected"), [(0, ALONE), (0.5, ALONE), (0.6, IN_CONTEXT)])
def test_a_follow_up_is_judged_in_context_and_on_its_own_words_too(same_topic, expected):
    article, in_context = document("Export"), {"similarity": 0.9, "length": 0}
    signals = signals_of(
        candidate(passage(article), similarity=0.3, in_context=in_context, score=2),
        candidate(passage(article), similarity=0.4, score=1),
        candidate(similarity=0.8),
        question="android | android export",
        same_topic=same_topic,
        topic={"new_terms": 0.25},
    )
    assert {name: signals[name] for name in expected} == expected


@pytest.mark.parametrize(
    ("weights", "chance"),
    [
        ({}, 0.5),
        ({"bias": math.log(3)}, 0.75),
        ({"bias": -1, "similarity": 2}, 0.5),
        ({"similarity": -2 * math.log(3)}, 0.25),
        ({"bias": 10_000}, 1),
        ({"bias": -10_000}, 0),
    ],
)
def test_confidence_is_the_chance_of_the_weighted_log_odds(weights, chance):
    signals = signals_of(candidate(similarity=0.5))
    assert weighing(**weights).of(signals) == pytest.approx(chance)


def test_the_word_that_a_near_miss_lacks_counts_by_its_rarity():
    best = candidate(passage(document("Export"), "Choose the invoices."))
    none, common, rare = (
        signals_of(best, question=f"how do I export {word} invoices")["rare_word_missing"]
        for word in ("the", "good", "watermarked")
    )
    assert 0 == none < common < 0.5 < rare <= 1


@pytest.mark.parametrize(
    ("question", "is_request"),
    [
        ("you billed me twice, can someone refund it", True),
        ("please unsuspend my account", True),
        ("can you tell me how to export my invoices", False),
        ("could you please explain what my plan includes", False),
        ("can you export to PDF?", False),
        ("how do I export my invoices please", False),
    ],
)
def test_asking_staff_to_act_is_told_from_asking_how(question, is_request):
    assert signals_of(candidate(), question=question)["request"] == is_request


def test_a_close_rival_agrees_as_far_as_it_says_the_same():
    def agreement(vector):
        best, rival = (replace(passage(), vector=np.float32(v)) for v in ([1, 0], vector))
        return signals_of(candidate(best, score=1), candidate(rival, score=1))["agreement"]

    assert (agreement([1, 0]), agreement([0, 1])) == (0.5, 0)
