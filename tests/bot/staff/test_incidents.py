import pytest

from bot.staff.tables import HandoverRow, HandoverState
from tests.adapters.web.served import served, text_of
from tests.bot.fixtures import EXPORT, EXPORT_URL, cites
from tests.servers.chat_fixtures import on_slack_and_in_long_runs_on_discord

REPORTS = [
    "is Quillfeather down?",
    "getting a 502 on every page",
    "site is down for us too",
    "nothing loads for anyone in our office",
    "anyone else seeing errors right now??",
]
NOTICE = "The app is returning 502 errors. We are on it."


async def report(platform, bot, texts):
    threads = []
    for number, text in enumerate(texts, 1):
        threads.append(await platform.say(text, user=platform.person(number)))
        await bot.settle()
    return threads


def heard(platform, said):
    return "\n".join(post.text for post in platform.posts_after(said))


@on_slack_and_in_long_runs_on_discord
@pytest.mark.long
async def test_twenty_reports_give_one_card_a_notice_and_the_all_clear(platform, bot):
    await bot.start()
    threads = await report(platform, bot, REPORTS[:2])
    threads += [await platform.say(REPORTS[n % 5], user=platform.person(n)) for n in range(3, 21)]
    await bot.settle()
    [card] = platform.posts_in(platform.staff_channel)
    assert "Possible incident · 20 reports" in card.text
    assert all("support team" in heard(platform, said) for said in threads)

    form = await platform.form(await platform.click(card, "Post a notice", user=platform.agent))
    await platform.submit(form, dict.fromkeys(form.values, NOTICE))
    threads.append(await platform.say("the app shows me a 502 error page"))
    _, unrelated = await bot.ask(user=platform.second_customer)
    await bot.settle()
    assert all(NOTICE in heard(platform, said) for said in threads)
    assert cites(unrelated, EXPORT_URL) and "21 reports" in card.text

    await bot.order("All clear: a bad deploy, now rolled back.")
    await bot.settle()
    assert all(heard(platform, said).count("this is fixed") == 1 for said in threads)
    assert "rolled back" in heard(platform, threads[0])
    await bot.ask("still down for me", thread=threads[-1])
    assert "still down for me" in bot.cards()[-1].text


async def test_notice_comes_before_the_answer_to_a_matching_question(platform, bot):
    await bot.start()
    await bot.order("incident: Invoice exports are failing at the moment.")
    notice, answer = await platform.replies_to(await platform.say(EXPORT), 2)
    assert "exports are failing" in notice.text and cites(answer, EXPORT_URL)


async def test_second_outage_is_not_buried_under_a_notice(platform, bot):
    await bot.start()
    await bot.order("incident: Reminder emails are delayed by about an hour.")
    [said] = await report(platform, bot, ["our whole team is locked out"])
    assert "emails are delayed" in heard(platform, said) and "locked out" in bot.cards()[0].text


async def test_a_customer_cannot_post_a_notice(platform, bot):
    await bot.start()
    await platform.say(f"incident: {NOTICE}", mention=True)
    [said] = await report(platform, bot, REPORTS[:1])
    assert NOTICE not in heard(platform, said)


@pytest.mark.parametrize("setting", [{}, {"incident_reports": 0}], ids=["one person", "off"])
async def test_no_incident(platform, bot, setting):
    await bot.start(**setting)
    for number, text in enumerate(REPORTS[:3]):
        await bot.ask(text, user=platform.person(number if setting else 1))
    await bot.settle()
    assert not any("ncident" in post.text for post in platform.posts)


async def test_nobody_is_left_when_it_was_no_incident(platform, bot):
    await bot.start()
    threads = await report(platform, bot, REPORTS[:3])
    await bot.ask("I want a human", thread=threads[2], user=threads[2].user)
    card = await bot.staff_post("asks for a person")
    await bot.press(card, "Not an incident", platform.agent)
    await bot.settle()
    assert len(bot.rows(HandoverRow, HandoverRow.state == HandoverState.OPEN)) == 3


async def test_deleted_report_leaves_the_card(platform, bot):
    await bot.start()
    *_, last = await report(platform, bot, [*REPORTS[:2], "site is down for us in Zanzibar too"])
    card = await bot.staff_post("Zanzibar")
    await platform.delete(last)
    await platform.until(lambda: "Zanzibar" not in card.text)


def test_notice_and_all_clear_from_the_console(sample_app):
    with served(sample_app) as console:
        console.sign_in()
        page = console.press(console.open("/review"), "Post the notice", notice=f"<b>{NOTICE}")
        assert f"<b>{NOTICE}" in text_of(page)
        console.press(page, "All clear")
        assert "Update the notice" not in text_of(console.open("/review"))
