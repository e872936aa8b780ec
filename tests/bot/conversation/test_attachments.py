import io

import pytest
from PIL import Image, ImageDraw, ImageFont

from adapters.downloads import download
from bot.chat import ChatRefused
from bot.conversation.attachments import ocr, reader
from bot.conversation.attachments.excerpts import error_lines
from deskhand.checks import checks_for
from tests.bot.fixtures import EXPORT, EXPORT_URL, REFUND, cites
from tests.bot.privacy.test_erasing import files_holding
from tests.servers.chat_fixtures import on_slack_and_in_long_runs_on_discord

ERROR, FIX = "Export failed with error E42", "Include attachments"
SECRET = "sk_live_" + "4eC39HqLyjWDarjtT1zdp7dc"
LOG = f"09:00:01 INFO zanzibar started\n09:00:02 {ERROR}, key {SECRET}\n09:00:03 INFO done\n"


def picture(*lines, size=(700, 200)):
    image, file = Image.new("L", size, "white"), io.BytesIO()
    ImageDraw.Draw(image).text((30, 30), "\n".join(lines), "black", ImageFont.load_default(28))
    image.save(file, "PNG")
    return file.getvalue()


@pytest.mark.long
async def test_screenshot_is_read_while_others_are_answered(platform, bot):
    await bot.start()
    files = {"screen.png": picture("Invoices", ERROR)}
    said = await platform.say("Why am I getting this?", attachment=files)
    _, other = await bot.ask(REFUND, user=platform.second_customer)
    platform.patience = 90
    read, answer = await platform.replies_to(said, 2)
    assert platform.posts == [other, read, answer]
    assert f"screen.png: “{ERROR}”" in read.text and FIX in answer.text


@pytest.mark.parametrize(
    ("platform", "encoding"), [("slack", "utf-8"), ("discord", "utf-16")], indirect=["platform"]
)
async def test_log_gives_its_error_line_and_nothing_else_is_kept(platform, bot, encoding):
    await bot.start()
    said = await platform.say("", mention=True, attachment={"app.log": LOG.encode(encoding)})
    read, answer = await platform.replies_to(said, 2)
    assert ERROR in read.text and SECRET not in read.text and FIX in answer.text
    home = bot.app.settings.home
    assert files_holding(home, SECRET) == files_holding(home, "zanzibar") == []


async def test_discords_long_message_is_the_question(discord, bot_on):
    bot = bot_on(discord)
    await bot.start()
    _, answer = await bot.ask("", attachment={"message.txt": EXPORT.encode()})
    assert cites(answer, EXPORT_URL)


@on_slack_and_in_long_runs_on_discord
async def test_each_unread_file_is_named_and_the_text_is_answered(platform, bot):
    await bot.start()
    large = b"x" * (reader.MOST_TEXT_BYTES + 1)
    files = {"clip.mp4": b"...", "large.log": large, "gone.txt": None, "fourth.txt": b"Error"}
    notes, answer = await platform.replies_to(await platform.say(EXPORT, attachment=files), 2)
    assert all(name in notes.text for name in files) and "too large" in notes.text
    assert cites(answer, EXPORT_URL) and len(platform.downloads) == 1


async def test_nothing_is_downloaded_when_reading_is_off(platform, bot):
    await bot.start(read_attachments=False)
    said = await platform.say("", mention=True, attachment={"app.log": LOG.encode()})
    note, request = await platform.replies_to(said, 2)
    assert "couldn't read app.log" in note.text and "paste the error" in request.text
    assert platform.downloads == []


async def test_app_from_the_first_manifest_says_that_it_cannot_read_files(slack, bot_on):
    slack.scopes -= {"files:read", "users:read", "channels:read", "groups:read", "mpim:history"}
    bot = bot_on(slack)
    await bot.start()
    said = await slack.say(EXPORT, attachment={"app.log": LOG.encode()})
    note, answer = await slack.replies_to(said, 2)
    assert "couldn't read" in note.text and cites(answer, EXPORT_URL)
    await bot.press(answer, "Talk to a person")
    assert slack.customer in (await bot.staff_post("asked for a person")).text


@pytest.mark.parametrize(
    ("image", "why"),
    [(b"<html>", "file_unreadable"), (picture(size=(6000, 5000)), "file_too_large")],
    ids=["not an image", "too many pixels"],
)
async def test_image_is_refused(image, why):
    with pytest.raises(ocr.Unread, match=why):
        await ocr.text_in(image)


async def test_download_keeps_to_the_platforms_hosts_and_the_limit(slack, discord):
    discord.files["1"] = b"x" * 100_000
    address = f"http://{discord.address}/files/1"
    with pytest.raises(ChatRefused, match="own hosts"):
        await download(address, [f"http://{slack.address}"], 10)
    assert discord.downloads == []
    assert len(await download(address, [address], 10)) == 11


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('Traceback (most recent call last):\n  File "a.py"\nKeyError: rate', "KeyError: rate"),
        ("10:00:01 ERROR retry 1 is late\n10:00:02 ERROR retry 2 is late", "ERROR retry 2 is late"),
        ("Settings\nError\nYour card has expired.\nOK", "Error Your card has expired."),
        ("\x1b[31mERROR\x1b[0m disk full", "ERROR disk full"),
        ("INFO no error so far\nDone, with 0 errors", ""),
    ],
)
def test_error_lines(text, expected):
    assert error_lines(text, lambda line: False) == expected


@pytest.mark.long
def test_doctor_reads_a_sample_screenshot(slack, make_app):
    checks = dict(checks_for(make_app(**slack.settings())))
    assert "It works" in checks["ocr"]()[0]
