import pytest

from adapters.slack.access import GROUP_SCOPE, OPTIONAL_SCOPES, SCOPES
from bot.chat import Button, ChatRefused, Form, FormField, Person, Place, Post
from storage.errors import DeskhandError
from tests.adapters.harness import delivery, under


@pytest.fixture
def platform(slack):
    return slack


def test_manifest_asks_for_exactly_the_scopes_in_use(slack):
    assert slack.scopes == {*SCOPES, GROUP_SCOPE, *OPTIONAL_SCOPES}


async def test_missing_scopes_are_named(slack, connect):
    slack.scopes -= {"chat:write", "usergroups:read"}
    with pytest.raises(DeskhandError, match=r"scopes: chat:write, usergroups:read\..*reinstall"):
        await connect(slack)


async def test_group_scope_is_needed_only_for_groups(slack, connect):
    slack.scopes.remove("usergroups:read")
    bot = await connect(slack, staff=slack.agent)
    assert await bot.chat.is_staff(Person(slack.agent))
    assert not await bot.chat.is_staff(Person(slack.customer))


@pytest.mark.parametrize(
    ("setting", "value", "named"),
    [
        ("app_token", "xapp-wrong", "DESKHAND_SLACK_APP_TOKEN"),
        ("app_token", "xoxb-loopback", "DESKHAND_SLACK_APP_TOKEN"),
        ("app_token", None, "DESKHAND_SLACK_APP_TOKEN"),
        ("bot_token", "xapp-loopback", "DESKHAND_SLACK_BOT_TOKEN"),
        ("staff", "S0TYPO", "S0TYPO of DESKHAND_SLACK_STAFF"),
    ],
)
async def test_wrong_setting_stops_start(slack, connect, setting, value, named):
    with pytest.raises(DeskhandError, match=named):
        await connect(slack, **{setting: value})


async def test_envelope_is_acknowledged_only_after_the_listener_returns(slack, bot):
    bot.notes.may_return.clear()
    await bot.heard(await slack.say("Export fails"))
    await bot.chat.check()  # Round trips, during which an early acknowledgement would arrive.
    assert len(slack.unacknowledged) == 1
    bot.notes.may_return.set()
    await slack.all_acknowledged()


async def test_events_that_are_ignored_are_acknowledged_too(slack, bot):
    [reply] = await bot.answer("Open Billing.")
    await slack.bot_says("Deployed")
    await slack.react(reply, "🎉")
    for subtype in ("channel_join", "message_deleted"):
        event = {"type": "message", "subtype": subtype, "user": slack.customer, "ts": "1.000001"}
        await slack.send_event(slack.message_event(slack.support, event))
    slack.subscriptions.add("app_home_opened")
    await slack.send_event({"type": "app_home_opened", "user": slack.customer})
    await slack.all_acknowledged()
    assert len(bot.notes.messages) == 1


async def test_twins_are_equal_in_a_dm_and_an_edited_mention_keeps_its_id(slack, bot):
    said = await slack.say("Export fails", channel=slack.dm_channel(slack.customer), mention=True)
    await slack.edit(said, "Import fails")
    await slack.all_acknowledged()
    mention, twin, edited = bot.notes.messages
    assert mention == twin
    assert (mention.direct, edited.id) == (True, said.id)


async def test_links_and_channels_are_made_readable(slack, bot):
    text = "<!here> see <https://example.com/a|this page>, <https://example.com> in <#C1|help> :ok:"
    message = await bot.heard(await slack.say(text))
    assert message.text == (
        "@here see this page (https://example.com/a), https://example.com in #help :ok:"
    )
    assert message.to_others


async def test_someone_from_another_organisation_is_never_staff(slack, connect):
    bot = await connect(slack, staff=slack.outsider)
    [reply] = await bot.answer(Post("Hello", buttons=(Button("verify:1", "Verify"),)))
    message = await bot.heard(await slack.say("Hello", user=slack.outsider))
    await slack.click(reply, "Verify", user=slack.outsider)
    await slack.react(reply, user=slack.outsider)
    await slack.all_acknowledged()
    for person in (message.author, bot.notes.clicks[0].person, bot.notes.reactions[0].person):
        assert person.external
        assert not await bot.chat.is_staff(person)


async def test_group_members_are_cached(slack, bot):
    for _ in range(3):
        assert await bot.chat.is_staff(Person(slack.agent))
    assert slack.calls.count("usergroups.users.list") == 1


async def test_links_are_not_unfurled_and_notifications_have_text(slack, bot):
    [reply] = await bot.answer("See **[Billing](https://help.example.com/billing)** & more.")
    assert slack.unfurled == []
    assert reply.raw["text"] == "See Billing &amp; more."


async def test_edit_may_outgrow_a_section(slack, bot):
    question = await slack.say("How do I export?")
    [reply] = await bot.send(under(question), "word " * 590)
    await bot.chat.edit(under(question), reply.id, Post("word " * 590 + "\n\n" + "fix " * 100))
    assert reply.text.split() == ["word"] * 590 + ["fix"] * 100


async def test_channel_without_the_bot_names_the_fix(slack, bot):
    slack.not_invited.add(slack.other)
    with pytest.raises(ChatRefused, match="/invite"):
        await bot.chat.post(delivery(Place(slack.other)))


async def test_form_may_lead_to_another(slack, bot):
    [reply] = await bot.answer(Post("Hello", buttons=(Button("open", "Open"),)))
    bot.notes.responses = {
        "open": Form("first", "First", (FormField("a", "A"),)),
        "first": Form("second", "Second", (FormField("b", "B"),)),
    }
    first = await slack.form(await slack.click(reply, "Open"))
    await slack.submit(await slack.form(await slack.submit(first, {"A": "1"})), {"B": "2"})
    assert [click.values for click in bot.notes.clicks] == [{}, {"a": "1"}, {"b": "2"}]
    assert len({click.id for click in bot.notes.clicks}) == 3


async def test_failed_handshake_is_retried_with_a_new_url(slack, connect, caplog):
    bot = await connect(slack, timeout_seconds=1)
    slack.failing_handshakes = 1
    slack.drop_sockets()
    await slack.until(lambda: not slack.failing_handshakes)
    await bot.heard(await slack.say("Still there?"))
    assert "ticket=…" in caplog.text
