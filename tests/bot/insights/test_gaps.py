import pytest

from bot.insights import gaps
from bot.insights.clusters import Clusterer
from bot.insights.figures import start_of
from bot.phrases import Phrases
from bot.settings import BotSettings
from bot.staff.actions import Desk
from retrieval.library import Library
from tests.bot.insights.history import CUSTOMER, canned, in_chat, outside_chat

DARK = ["Does the web app have a dark mode?", "can I switch to a dark theme", "dark mode please"]
CRYPTO = ["Can clients pay me in Bitcoin?", "Do you accept crypto payments?"]
ALONE = ["What uptime do you guarantee?"]


def unanswered(database):
    return gaps.unanswered_since(database, start_of(30))


@pytest.mark.default_model
def test_rewordings_form_one_gap_and_the_largest_comes_first(database, make_app):
    for text in [*DARK, *ALONE, *CRYPTO]:
        in_chat(database, canned(text, "declined"))
    found = gaps.gaps_among(unanswered(database), Clusterer(make_app().embedder))
    assert [{each.question for each in gap.asked} for gap in found] == [
        set(DARK),
        set(CRYPTO),
        set(ALONE),
    ]


def test_what_counts_as_a_gap(either_database, word_embedder):
    database, dismissed = either_database, canned("dismissed", "declined")
    in_chat(database, canned("declined", "declined"))
    in_chat(database, canned("voted down"), {CUSTOMER: False})
    outside_chat(database, canned("flagged by staff"), "console", {"console:Agent": False})
    in_chat(database, canned("answered"))
    in_chat(database, canned("a suggestion that helped", "suggested"), {CUSTOMER: True})
    in_chat(database, canned("an outage", "failed"))
    in_chat(database, canned("too old", "declined"), days_ago=31)
    outside_chat(database, canned("tried by staff", "declined"), "console")
    in_chat(database, dismissed)
    desk = Desk(database, Library(database, word_embedder), BotSettings(), Phrases())
    desk.perform("dismiss-gap", "Agent", id=f"{dismissed.id} unknown")
    found = [each.question for each in unanswered(database)]
    assert found == ["flagged by staff", "voted down", "declined"]


def test_cost_is_bounded_and_a_reload_embeds_only_what_is_new(database, word_embedder, monkeypatch):
    monkeypatch.setattr(gaps, "MOST_QUESTIONS", 3)
    clusterer = Clusterer(word_embedder)
    for number in range(5):
        in_chat(database, canned(f"{number} " + "pasted log " * 500, "declined"))
    found = gaps.gaps_among(unanswered(database), clusterer)
    assert sum(len(gap.asked) for gap in found) == 3
    assert max(map(len, word_embedder.embedded)) == 300
    word_embedder.embedded.clear()
    in_chat(database, canned("new", "declined"))
    gaps.gaps_among(unanswered(database), clusterer)
    assert word_embedder.embedded == ["new"]
