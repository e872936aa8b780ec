import pytest

from deskhand import Deskhand, DeskhandError, Outcome


def test_add_ask_edit_and_sync(tmp_path):
    article = tmp_path / "help" / "refunds.md"
    article.parent.mkdir()
    article.write_text("# Refunds\n\nYou can get a refund within 14 days of your purchase.")
    with Deskhand(tmp_path / "api", threshold=0.3) as bot:
        assert bot.add(article.parent, base_url="https://help.example.com").added == 1
        answer = bot.ask("Can I get a refund?")
        assert answer.outcome is Outcome.ANSWERED
        assert answer.citations[0].url == "https://help.example.com/refunds"

        article.write_text("# Refunds\n\nYou can get a refund within 60 days of your purchase.")
        assert [report.changed for report in bot.sync()] == [1]
        history = [{"role": "user", "text": "Can I get a refund?"}]
        assert "60 days" in bot.ask("How many days do I have for a refund?", history=history).text


def test_mistakes_are_raised_with_their_fix(tmp_path):
    with pytest.raises(DeskhandError, match="Did you mean language"):
        Deskhand(tmp_path, langauge="de")
    with Deskhand(tmp_path / "api") as bot, pytest.raises(DeskhandError, match="nowhere"):
        bot.ask("Can I get a refund?", sources=["nowhere"])
