import math
from dataclasses import replace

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


ALONE = {"follows_up": 0, "similarity": 0.3, "terms_found": 0, "own_similarity": 0, "new_terms": 0}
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


CLOSE = {
    "level with the best": ({"score": 10, "reranked": 1}, True),
    "just within reach": ({"score": 8, "reranked": 1}, True),
    "too far behind": ({"score": 7.9, "reranked": 9}, False),
    "never read by the reranker": ({"score": 10, "similarity": 20}, False),
    "a chance just over 0.4": ({"score": 9, "reranked": -0.4}, True),
    "a chance just under 0.4": ({"score": 9, "reranked": -0.5}, False),
}


@pytest.mark.parametrize(("scores", "is_close"), CLOSE.values(), ids=CLOSE)
def test_a_link_is_near_the_best_and_plausible_as_if_it_led(scores, is_close):
    # A clear lead just makes up for the bias.
    confidence = weighing(bias=-5, lead=1, reranker=1, similarity=1)
    best, other = candidate(score=10), candidate(**{"similarity": 0} | scores)
    assert confidence.is_close(evidence_of(best, other), other, best) is is_close
