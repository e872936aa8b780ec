from datetime import UTC, datetime

import pytest

from bot.answering.precedence import standing_of
from retrieval.documents import Kind
from tests.retrieval.search.candidates import STORED_AT, candidate, document, passage

OLD, NEW = datetime(2024, 1, 1, tzinfo=UTC), datetime(2025, 1, 1, tzinfo=UTC)
FORTNIGHT, MONTH = "You get a refund within 14 days.", "You get a refund within 30 days."
STEPS = "Open Settings, choose Exports, lower the batch size and then start over again"


def article(body="Open Billing.", title="Refunds", updated_at=None, **scores):
    stored = passage(document(title, updated_at=updated_at), body)
    return candidate(stored, **{"reranked": 5, "score": 10} | scores)


def ticket(resolution="Fixed.", problem="The export stops halfway", **scores):
    stored = passage(document("A case", Kind.TICKET), resolution, match=problem)
    return candidate(stored, **{"reranked": 5, "score": 10} | scores)


def places(found, chosen):
    return [found.index(each) for each in chosen]


@pytest.mark.parametrize(
    ("of_ticket", "of_article", "article_leads"),
    [
        (9, 0, True),
        (9, -0.1, False),
        (2, -3, True),
        (2, -3.1, False),
        (-8, -5, True),
        (-8, -5.1, False),
        (None, -5, True),
        (-8, None, False),
    ],
)
def test_an_article_that_answers_about_as_well_goes_before_a_ticket(
    of_ticket, of_article, article_leads
):
    found = [ticket(reranked=of_ticket), ticket(STEPS), article(reranked=of_article), article()]
    order = places(found, standing_of(found, {}).ranked)
    assert order == ([2, 0, 1, 3] if article_leads else [0, 1, 2, 3])


REPEATS = {
    "the same case": ([ticket(), ticket()], [0]),
    "the same steps for another problem": ([ticket(STEPS), ticket(STEPS, "No email")], [0]),
    "nearly the same steps": ([ticket(STEPS), ticket(f"{STEPS.upper()}, 2 times")], [0]),
    "a stock reply to another problem": ([ticket(), ticket(problem="No email")], [0, 1]),
    "another remedy for the same problem": ([ticket(), ticket(STEPS)], [0, 1]),
    "a repeat further down": ([ticket(), ticket(STEPS), ticket()], [0, 1]),
    "articles are never dropped": ([article(STEPS), article(STEPS)], [0, 1]),
}


@pytest.mark.parametrize(("found", "kept"), REPEATS.values(), ids=REPEATS)
def test_repeated_tickets_count_once(found, kept):
    assert places(found, standing_of(found, {}).ranked) == kept


RIVALS = {
    "alone": ([article()], []),
    "another article": ([article(), article(STEPS)], [1]),
    "a ticket under an article": ([article(), ticket()], []),
    "anything under a ticket": ([ticket(), ticket(STEPS), article(reranked=-9)], [1, 2]),
    "a copy": ([article(), article("Open\nBilling.")], []),
    "a stock line under another title": ([article(), article(title="Plans")], [1]),
    "a long copy under another title": ([article("so " * 40), article("so " * 40, "Plans")], []),
    "a dissenter": ([article(FORTNIGHT), article(MONTH), article()], [2]),
}


@pytest.mark.parametrize(("found", "rivals"), RIVALS.values(), ids=RIVALS)
def test_a_rival_is_what_would_make_the_first_wrong(found, rivals):
    assert places(found, standing_of(found, {}).rivals) == rivals


@pytest.mark.parametrize(
    ("ours", "theirs", "disagree"),
    [
        (FORTNIGHT, MONTH, True),
        ("Payouts take 3 business days.", "Payouts take 1 day.", True),
        ("There is a 14-day trial.", "There is a 30-Day trial.", True),
        ("The plan costs $9.50.", "The plan costs $ 12.", True),
        ("Files may have 10 MB.", "Files may have 25MB.", True),
        ("The fee is 2%.", "The fee is 3%.", True),
        (FORTNIGHT, "Ask for a refund within 14 days.", False),
        (FORTNIGHT, f"{MONTH} On monthly plans it is 14 days.", False),
        (FORTNIGHT, "You get a refund within 2 weeks.", False),
        (FORTNIGHT, "You get a refund. Backups are kept for 30 days.", False),
        ("The plan costs $9.", "The plan costs €8.", False),
        ("Go back to step 2.", "Go back to step 3.", False),
    ],
)
def test_articles_disagree_by_another_figure_in_a_like_sentence(ours, theirs, disagree):
    found = [article(ours), article(theirs)]
    assert standing_of(found, {}).dissenter is (found[1] if disagree else None)


DISSENT = {
    "just within reach": ([article(FORTNIGHT), article(MONTH, score=7)], True),
    "too far behind": ([article(FORTNIGHT), article(MONTH, score=6.9)], False),
    "third": ([article(FORTNIGHT), article(), article(MONTH)], True),
    "fourth": ([article(FORTNIGHT), article(), article(), article(MONTH)], False),
    "it does not answer": ([article(FORTNIGHT), article(MONTH, reranked=0)], False),
    "it was not read": ([article(FORTNIGHT), article(MONTH, reranked=None)], False),
    "the first does not answer": ([article(FORTNIGHT, reranked=0), article(MONTH)], False),
    "a ticket": ([article(FORTNIGHT), ticket(MONTH, MONTH)], False),
}


@pytest.mark.parametrize(("found", "is_heard"), DISSENT.values(), ids=DISSENT)
def test_only_a_close_article_that_answers_can_dissent(found, is_heard):
    assert standing_of(found, {}).dissenter is (found[-1] if is_heard else None)


@pytest.mark.parametrize(
    ("dates", "verified", "order"),
    [
        ((NEW, OLD), [], [0, 2, 1]),
        ((OLD, NEW), [], [2, 0, 1]),
        ((OLD, OLD), [], [0, 2, 1]),
        ((NEW, None), [], [2, 0, 1]),  # without a date, it is as new as when it was stored
        ((OLD, NEW), [0], [0, 2, 1]),
        ((NEW, OLD), [2], [2, 0, 1]),
        ((OLD, NEW), [0, 2], [2, 0, 1]),
        ((NEW, OLD), [1], [0, 2, 1]),
    ],
)
def test_of_two_that_disagree_the_verified_and_then_the_newer_speaks_first(dates, verified, order):
    ours, theirs = dates
    found = [article(FORTNIGHT, updated_at=ours), article(), article(MONTH, updated_at=theirs)]
    standing = standing_of(found, {found[n].stored.document.row_id: STORED_AT for n in verified})
    assert places(found, standing.ranked) == order
    assert standing.dissenter is standing.ranked[1]
