import re

import pytest

from bot.staff.tables import HandoverRow
from bot.store.tables import AnswerRow
from tests.adapters.web.served import page_of, path_of, text_of
from tests.bot.insights.history import CUSTOMER, canned, hand_over, in_chat, say
from tests.faults.stage import eventually


def listed(response):
    return [link.text for link in page_of(response).select(".conversations a")]


@pytest.mark.long
def test_overview_leads_to_its_conversations_and_a_search_to_one(console):
    database = console.app.database
    for number in range(27):
        in_chat(database, canned(f"Question {number}"), days_ago=number % 2)
    in_chat(database, canned("<b>Zebra</b> crossing", "suggested"), days_ago=8)
    in_chat(database, canned(outcome="declined"), {CUSTOMER: False})
    hand_over(database, long := in_chat(database, canned("Hello", "chat")))
    console.app.settings.channel_names = {("slack", "CHELP"): "help"}

    overview = page_of(console.open("/overview"))
    figures = [(each.a, each.b.text) for each in overview.select(".tiles .card")]
    figures += [(each, each.text) for each in overview.select("td a")]
    figures += [(each, re.search(r": (\d+)", each.text)[1]) for each in overview.select("svg a")]
    assert [(link.text, count) for link, count in figures[4:6]] == [
        ("Not sure", "1"),
        ("Declined", "0"),
    ]
    for link, count in figures:
        expected = "No conversation matches" if count == "0" else f": {count} question"
        assert expected in text_of(console.open(link["href"]))

    first = console.open("/conversations?channel=help&result=no_response")
    second = console.open(page_of(first).select_one("[rel=next]")["href"])
    assert len({*listed(first), *listed(second)}) == 27 and "#help" in text_of(first)
    assert listed(console.open("/conversations?q=zebra&platform=slack")) == [
        "<b>Zebra</b> crossing"
    ]
    for query in ("since=soon", "result=x", "since=2027-02-02&until=2027-01-01", "q=" + "a" * 301):
        assert page_of(console.open(f"/conversations?{query}")).select("[role=alert]")
    for query in ("q=%00", "platform=%00", "channel=%00", "until=9999-12-31&since=0001-01-01"):
        assert console.open(f"/conversations?{query}").status_code == 200
    for key in ("0", "9" * 11, "9" * 12, "x"):
        assert console.open(f"/conversations/{key}").status_code == 404
    for _ in range(12):
        say(database, long, "<" * 9000)
    thread = console.open(f"/conversations/{long.id}")
    assert len(thread.content) < 200_000 and page_of(thread).select("[rel=prev]")


@pytest.mark.long
def test_a_follow_up_has_its_context_and_stays_a_staff_try(console):
    first = console.ask("Can I get a refund?", "staff")
    second = console.press(first, "Follow up", question="How long until it shows up?")
    assert "Asked before Can I get a refund?" in text_of(second)
    row = console.app.database.get(AnswerRow, path_of(second).rpartition("/")[2])
    assert row.audience == "staff" and "refund" in row.retrieved[0]
    found = console.open("/conversations?q=refund+until")
    assert listed(found) == ["Can I get a refund?"] and "Staff try" in text_of(found)
    assert len(page_of(console.open(f"/conversations/{row.id}")).select(".thread li.card")) == 4
    console.press(second, "Outdated")
    assert "A source is now outdated" in text_of(console.open(f"/conversations/{row.id}"))
    assert "No questions in this period" in text_of(console.open("/overview"))
    in_chat(console.app.database, theirs := canned())
    assert console.press(first, "Follow up", question="And?", follows=theirs.id).status_code == 404


@pytest.mark.long
@pytest.mark.parametrize("direct", [False, True])
def test_a_reply_arrives_once_and_is_called_sent_only_then(sample_home, serve, chat, direct):
    console = serve(burst_seconds=0, **chat.settings())
    console.sign_in("Ana")
    chat.wait_connected()
    request = (chat.dm if direct else chat.say)("My account was hacked")
    chat.replies_to(request)
    [link] = page_of(console.open("/conversations?result=handed_over")).select(".conversations a")
    waiting = console.open(link["href"])
    assert "one for a person" in text_of(waiting)

    def states():
        return [
            each.text for each in page_of(console.open(link["href"])).select(".by-agent .arrival")
        ]

    stall = chat.stall_next_post()
    for form in (waiting, waiting, console.open(link["href"])):
        console.press(form, "Send reply", text="Locked [it](#) <b>")
    assert states() == ["Not sent yet"]
    assert console.app.database.get(HandoverRow, 1).agent == "Ana"
    withdrawn = console.press(console.open(link["href"]), "Send reply", text="Oops")
    console.press(withdrawn, "Undo")
    chat.call(stall.release)
    chat.until(lambda: len(chat.posts_after(request)) == 2)
    chat.call(eventually, lambda: states() == ["Sent", "Cancelled, not sent"], "its state")
    assert [post.text for post in chat.posts_after(request)[1:]] == [
        "Ana · Support team: Locked [it](#) <b>"
    ]

    if not direct:
        chat.shut_out_of(chat.support)
        console.press(console.open(link["href"]), "Send reply", text="Still there?")
        chat.call(
            eventually, lambda: states()[2] == "Not sent: the bot cannot post there", "a hold"
        )

    stale = console.open(link["href"])
    console.press(stale, "Resolve")
    refused = console.press(stale, "Send reply", text="One more thing")
    assert "was not sent" in text_of(refused) and "One more thing" in text_of(refused)


def test_what_was_searched_and_found_is_shown_without_its_markdown(console):
    first = console.ask("How do I get a refund?")
    second = text_of(console.press(first, "Follow up", question="how long does it take?"))
    assert "Payment history" in second.partition("Searched for:")[2][:400] and "**" not in second
    excerpt = page_of(console.open("/conversations?q=history")).select_one(".quote").text
    assert "Payment history" in excerpt and "*" not in excerpt


def test_the_draft_for_a_follow_up_names_its_subject_and_leads_back(console):
    first = console.ask("How do I get a refund?")
    second = console.press(first, "Follow up", question="How long does it take?")
    form = console.open(page_of(second).find("a", string="Write an answer")["href"])
    question = page_of(form).select_one("[name=question]")["value"]
    assert question == "How do I get a refund? How long does it take?"
    assert console.press(form, "Publish").url.path == second.url.path
