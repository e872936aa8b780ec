"""Settings that are chosen in the console, with two replicas and both chats."""

import asyncio
import json
import stat
from contextlib import ExitStack
from urllib.parse import parse_qs, urlsplit

import pytest

from bot.answers import Question
from bot.conversation.intents.kinds import After, Intent
from bot.setup.stored import ChangeRefused
from deskhand.env_tokens import EnvTokens
from deskhand.settings import load_settings
from tests.adapters.web.served import page_of, served, text_of
from tests.bot.fixtures import REFUND
from tests.servers.chat_driver import until
from tests.servers.slack import MANIFEST


def send(console, label, page="/settings", **typed):
    return console.press(console.open(page), label, **typed)


def problem_in(response):
    assert response.status_code == 409
    return page_of(response).select_one("main [role=alert]").text


def eventually(condition):
    asyncio.run(until(condition, "the other replica", 30))


@pytest.mark.long
def test_chat_is_connected_and_chosen_by_name_for_every_replica(
    chat, sample_home, make_app, tmp_path
):
    given, name, env = chat.settings(), chat.name, tmp_path / ".env"
    tokens = {key: value for key, value in given.items() if key.endswith("token")}
    addresses = {key: value for key, value in given.items() if key.endswith("url")}
    with ExitStack() as running:
        console, other = (
            running.enter_context(served(make_app(http_port=0, burst_seconds=0, **addresses), env))
            for _ in range(2)
        )
        console.sign_in(admin=True)
        connect = f"Connect {name.capitalize()}"
        wrong = send(console, connect, **dict.fromkeys(tokens, "wrong.token"))
        assert "refused the bot token" in problem_in(wrong)
        assert "wrong.token" not in wrong.text and not env.exists()
        connected = send(console, connect, **tokens)
        assert "Signed in" in text_of(connected) and stat.S_IMODE(env.stat().st_mode) == 0o600
        eventually(lambda: other.open("/readyz").json()["parts"].get(name) == "ok")
        kept = connected.content + b"".join(f.read_bytes() for f in sample_home.glob("*.db*"))
        assert not any(token.encode() in kept for token in tokens.values())

        # A pattern covers a channel that is made later, and its drafts go to the chosen staff.
        assert "no channel called #nowhere" in problem_in(
            send(console, "Add the channel", pattern="#nowhere")
        )
        send(console, "Add the channel", pattern="#Ext-*")
        send(console, "Save the staff channel", channel=chat.staff_channel)
        found = console.open(f"/settings?on={name}&who={'agent' if name == 'slack' else 'ines'}")
        console.press(found, "Save the team", **{f"admins:{chat.agent}": "on"})
        eventually(lambda: other.app.settings.is_admin(chat.agent))
        new = chat.create_channel("ext-acme")
        said = chat.say(REFUND, channel=new, mention=True)
        chat.until(lambda: any(post.channel == chat.staff_channel for post in chat.posts))
        assert chat.posts_after(said) == []

        went_live = send(console, "Go live", "/setup")
        eventually(lambda: not other.app.settings.is_shadowed(name, new))
        [reply] = chat.replies_to(chat.say(REFUND, channel=new, user=chat.second_customer))
        assert "within 14 days" in reply.text
        assert other.app.settings.channel(name, chat.other).mode == "mentions"

        # One entry is undone, and a later change to another stays.
        send(console, "Add the channel", channel=chat.support, mode="confident")
        assert "Undone: Went live" in text_of(console.press(went_live, "Undo"))
        modes = [console.app.settings.channel(name, each).mode for each in (new, chat.support)]
        assert modes == ["shadow", "confident"]
        assert "where customers ask" in problem_in(
            send(console, "Save the staff channel", channel=chat.support)
        )


@pytest.mark.long
def test_answering_follows_the_settings_unless_the_environment_has_them(
    sample_home, serve, make_app
):
    console = serve(support_timezone="Asia/Tokyo")
    app = console.app
    console.sign_in()
    assert console.open("/settings").status_code == console.open("/setup").status_code == 403
    console.http.cookies.clear()
    console.sign_in(admin=True)
    start = console.open("/settings")
    assert "DESKHAND_SUPPORT_TIMEZONE is set in the environment" in text_of(start)
    link = page_of(start).find("a", string="Create the Slack app")["href"]
    assert json.loads(parse_qs(urlsplit(link).query)["manifest_json"][0]) == MANIFEST

    night = {"day:Friday": "on", "from:Friday": "22:00", "to:Friday": "06:00"}
    send(console, "Save the hours", zone="Europe/Paris", **night)
    [shift] = app.settings.support_hours
    assert (shift.weekday, shift.end.days, app.settings.support_timezone) == (4, 1, "Asia/Tokyo")

    app.classifier.load()
    send(console, "Save the topics", own="Chargeback")
    assert app.classifier.chances("I filed a chargeback", next(iter(After))) == {Intent.TOPIC: 1}
    late = console.press(start, "Save the topics", own="my own words")
    assert "meanwhile" in problem_in(late) and "my own words" in late.text

    assert app.ask(Question(REFUND), "cli").outcome == "answered"
    assert "from 1 to 100" in problem_in(
        send(console, "Save the threshold", level="own", percent="x")
    )
    strict = send(console, "Save the threshold", percent="100")
    assert [each.ask(Question(REFUND), "cli").outcome for each in (app, make_app())] == [
        "suggested"
    ] * 2
    assert make_app(threshold=0.1).ask(Question(REFUND), "cli").outcome == "answered"
    careful = send(console, "Save the threshold", level="careful")
    assert "Undo the later change first" in problem_in(console.press(strict, "Undo"))
    console.press(careful, "Undo")
    assert app.finder.threshold == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_token_replaces_its_own_line_of_the_env_file(encoding, tmp_path, monkeypatch):
    env = tmp_path / ".env"
    lines = "# Käse\r\nexport DESKHAND_DISCORD_TOKEN = old\r\nDESKHAND_QUEUE_LIMIT=7"
    env.write_bytes(lines.encode(encoding))
    EnvTokens(env).write({"discord_token": "new"})
    settings = load_settings()
    assert (settings.discord_token.get_secret_value(), settings.queue_limit) == ("new", 7)
    assert "Käse" in env.read_text("utf-8") and "old" not in env.read_text("utf-8")
    monkeypatch.setenv("DESKHAND_DISCORD_TOKEN", "")
    with pytest.raises(ChangeRefused, match="Set DESKHAND_DISCORD_TOKEN in Deskhand's environment"):
        EnvTokens(env).write({"discord_token": "newer"})
