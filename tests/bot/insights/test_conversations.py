from datetime import timedelta

from bot.chat import Deletion
from bot.insights.conversations.finding import QUESTIONS, STAFF_TRIES, Wanted, find
from bot.insights.conversations.summaries import summaries_of
from bot.insights.conversations.threads import thread_of
from bot.insights.figures import figures_for
from bot.privacy.deletions import forget_deleted
from bot.privacy.expiry import expire
from bot.privacy.people import erase_person
from storage.values import now
from tests.bot.insights.history import CUSTOMER, canned, hand_over, in_chat, outside_chat, say


def found(database, words="", **filters):
    return find(database, Wanted(words, **filters)).keys


def test_words_are_found_until_they_are_erased_or_expire(either_database):
    database = either_database
    old = in_chat(database, canned("Überweisung of 100% fails"), asker="UOLD")
    say(database, old, 'My Straße is "Elm_Row"')
    new = in_chat(database, canned("Where is invoice 1000?"))
    aside = say(database, new, "It is the zebra one")
    by_api = canned("An invoice by API")
    outside_chat(database, by_api, "api")
    old_key, new_key = str(old.id), str(new.id)
    for words in ("überweisung", "100%", "ELM_ROW", "straße FAILS", "fails elm"):
        assert found(database, words) == [old_key], words
    for words in ("text", "u00df", "_ow", "fails zebra", "%%", "\\"):
        assert found(database, words) == [], words
    assert found(database, "invoice?") == found(database, "reply invoice") == [by_api.id, new_key]
    assert found(database, "invoice", platform="api") == [by_api.id]
    assert found(database, channels=(("slack", "CHELP"),)) == [new_key, old_key]
    assert found(database, channels=()) == found(database, direct=True) == []
    assert summaries_of(database, [new_key])[0].excerpt(["zebra"]) == "It is the zebra one"
    assert [e.by for e in thread_of(database, new_key).entries] == ["customer", "bot", "customer"]

    forget_deleted(database, Deletion("slack", "CHELP", (aside,)))
    erase_person(database, "UOLD")
    assert found(database, "zebra") == found(database, "elm") == found(database, "fails") == []
    assert found(database) == [by_api.id, new_key]
    expire(database, timedelta(0))
    assert (
        found(database, "invoice") == found(database, "reply") == found(database, "expired") == []
    )


def test_a_long_list_keeps_the_newest_of_every_kind(either_database, monkeypatch):
    database = either_database
    monkeypatch.setattr("bot.insights.conversations.finding.MOST_MATCHES", 3)
    chats = [str(in_chat(database, canned()).id) for _ in range(4)]
    outside_chat(database, by_api := canned(), "api")
    last = str(in_chat(database, canned()).id)
    listed = find(database, Wanted(first_day=now().date()))
    assert listed.is_cut and listed.keys == [last, by_api.id, chats[-1]]
    assert not find(database, Wanted(platform="api")).is_cut
    assert find(database, Wanted(result=QUESTIONS)).questions == 6


def test_each_result_finds_the_questions_that_the_figures_count(either_database):
    database, today = either_database, now().date()
    for days_ago in (0, 8, 60):
        for outcome in ("answered", "suggested", "declined", "chat"):
            for votes in ({}, {CUSTOMER: True}, {"UOTHER": False}):
                answer = canned(outcome=outcome)
                conversation = in_chat(database, answer, votes, days_ago)
            if not days_ago:
                hand_over(database, conversation, answer if outcome != "declined" else None)
    outside_chat(database, tried := canned(), "console")
    for days in (7, 90):
        figures = figures_for(database, days)
        period = {"first_day": figures.first_day, "last_day": today}
        for result, count in (figures.counts | {QUESTIONS: figures.total}).items():
            hits = find(database, Wanted(result=result, **period))
            listed = [each.results for each in summaries_of(database, hits.keys)]
            assert hits.questions == count > 0
            assert count == sum(n.total() if result == QUESTIONS else n[result] for n in listed)
    assert found(database, result=STAFF_TRIES) == [tried.id]
    released = figures.to_json()
    assert released["results"]["declined"] == 9 and released["not_sure"] == 3
    assert sum(released["results"].values()) == released["questions"]
