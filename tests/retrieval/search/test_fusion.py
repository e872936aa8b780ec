import math
from dataclasses import replace

import pytest

from retrieval.indexes.protocol import Hit
from retrieval.search.fusion import (
    FULL_PASSAGE,
    STUB,
    Candidate,
    RelativeScores,
    best_per_document,
    fused_score,
    signals_for,
)
from retrieval.search.queries import query_alone
from retrieval.search.weights import load_weights
from retrieval.terms import Terms
from tests.retrieval.search.candidates import candidate, document, passage

TERMS = Terms("english")
UNLISTED = 0


def relative(*lists, limit=2):
    return RelativeScores([[Hit(*hit) for hit in each.items()] for each in lists], limit)


def signals_of(stored, question="refunds", passages=None, documents=None):
    bm25 = relative(passages or {}), relative(documents or {})
    [signals] = signals_for(query_alone(question, TERMS), [stored], [0.7], {}, *bm25, TERMS)
    return signals


SHARES = {
    "a share of the best": ([{1: 8, 2: 2}], {1: 1, 2: 0.25}),
    "whatever the scale": ([{1: 800, 2: 200}], {1: 1, 2: 0.25}),
    "one best for all lists": ([{1: 4}, {2: 8}], {1: 0.5, 2: 1}),
    "missing from a full list is a little below its last": ([{1: 8, 2: 4}], {UNLISTED: 0.4}),
    "missing from a short list is no match": ([{1: 8}], {UNLISTED: 0}),
    "missing from two is below the lower": ([{1: 8, 2: 4}, {3: 6, 4: 2}], {UNLISTED: 0.2}),
    "an empty list beside another": ([{}, {1: 8}], {1: 1, UNLISTED: 0}),
    "no hits": ([{}], {UNLISTED: 0}),
    "no lists": ([], {UNLISTED: 0}),
    "scores of zero": ([{1: 0, 2: 0}], {1: 0, UNLISTED: 0}),
}


@pytest.mark.parametrize(("lists", "shares"), SHARES.values(), ids=SHARES)
def test_keyword_scores_are_relative(lists, shares):
    scores = relative(*lists)
    assert {hit: scores[hit] for hit in shares} == pytest.approx(shares)


def test_a_passage_gets_its_own_evidence_and_its_documents():
    stored = passage(document("Refunds", passages=5), position=2)
    passages, documents = {-1: 8, stored.row_id: 4}, {-1: 8, stored.document.row_id: 2}
    assert signals_of(stored, "refunds", passages, documents) == pytest.approx(
        {
            "similarity": 0.7,
            "heading": 0.7,
            "size": math.log(STUB / FULL_PASSAGE),
            "passage_bm25": 0.5,
            "document_bm25": 0.25,
            "title": 0.5,
            "length": math.log(5),
            "depth": math.log(3),
            **dict.fromkeys(("post_heading", "post_length", "post_size"), 0),
        }
    )


@pytest.mark.parametrize(
    ("title", "question", "share"),
    [
        ("Export invoices", "exporting an invoice", 2 / 3),
        ("Export invoices", "export contacts", 1 / 3),
        ("Export", "export contacts", 1 / 2),
        ("Export export", "export", 1 / 2),
        ("Export invoices", "refunds", 0),
        ("", "refunds", 0),
    ],
)
def test_a_title_counts_by_how_much_of_it_was_asked_for(title, question, share):
    assert signals_of(passage(document(title)), question)["title"] == pytest.approx(share)


@pytest.mark.parametrize(
    ("in_context", "same_topic", "score"),
    [
        (None, 0, 4),
        (None, 1, 4),
        ({"similarity": 1, "title": 0.5}, 0, 4),
        ({"similarity": 1, "title": 0.5}, 1, 12),
        ({"similarity": 1, "title": 0.5}, 0.25, 6),
    ],
)
def test_the_conversation_counts_as_far_as_the_topic_is_the_same(in_context, same_topic, score):
    weights = replace(
        load_weights(english=True),
        alone={"similarity": 6, "title": 1},
        in_context={"similarity": 10, "title": 4},
    )
    found = Candidate(passage(), {"similarity": 0.5, "title": 1}, in_context)
    assert fused_score(found, same_topic, weights) == pytest.approx(score)


@pytest.mark.parametrize(
    ("scores", "kept"),
    [
        ({}, []),
        ({"a1": 1, "b1": 3, "c1": 2}, ["b1", "c1", "a1"]),
        ({"a1": 1, "a2": 3, "b1": 2}, ["a2", "b1"]),
        ({"a1": 2, "a2": 2, "a3": 2, "b1": 3}, ["b1", "a1"]),
        ({"a1": -1, "b1": -1}, ["a1", "b1"]),
    ],
)
def test_a_document_ranks_by_its_best_passage_and_ties_go_to_the_first_stored(scores, kept):
    documents = {letter: document() for letter in "abc"}
    found = [candidate(passage(documents[name[0]], name), score=scores[name]) for name in scores]
    for arrival in (found, found[::-1]):
        assert [each.stored.passage.body for each in best_per_document(arrival)] == kept
