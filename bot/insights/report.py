"""The figures in words, for a terminal and for the staff channel."""

from datetime import date, timedelta

from bot.insights.figures import Figures, Result, figures_for
from storage.database import Database
from storage.values import now


def weekly_report(database: Database) -> str:
    """Markdown on the seven whole days before today (UTC). It holds no customer's words."""
    return _week_up_to(database, now().date() - timedelta(days=1))


def report_so_far(database: Database) -> str:
    return _week_up_to(database, now().date())


def _week_up_to(database: Database, last_day: date) -> str:
    week = figures_for(database, 7, last_day)
    before = figures_for(database, 7, last_day - timedelta(days=7))
    heading = f"**Deskhand's week, {_period(week)}**"
    if not week.total:
        return f"{heading}\n\nCustomers asked no questions."
    lines = [
        f"- {result.label}: **{week.counts[result]:,}** ({week.share(result)}"
        + (f"; {before.share(result)} the week before)" if before.total else ")")
        + (
            f", {week.in_words:,} of them in words"
            if result is Result.HELPFUL and week.in_words
            else ""
        )
        for result in Result
    ]
    compared = f", after {before.total:,} the week before" if before.total else ""
    return "\n\n".join(
        [
            heading,
            f"{_questions(week)}{compared}.",
            "\n".join(lines),
            "No response is not counted as success. "
            "The console's Gaps page shows what the help center is missing.",
        ]
    )


def report_text(figures: Figures) -> str:
    lines = [
        f"{result.label:<18}{figures.counts[result]:>7,}{figures.share(result):>6}  "
        f"{result.meaning}"
        for result in Result
    ]
    if figures.in_words:
        lines += ["", f"Of the confirmed, {figures.in_words:,} said so in words and did not vote."]
    return "\n".join([f"{_period(figures)} (UTC): {_questions(figures)}.", "", *lines])


def _period(figures: Figures) -> str:
    first, last = figures.first_day, figures.last_day
    return f"{first.day} {first:%b %Y} to {last.day} {last:%b %Y}"


def _questions(figures: Figures) -> str:
    counted = f"{figures.total:,} question{'' if figures.total == 1 else 's'}"
    if figures.samples:
        return f"{counted}, {figures.samples:,} of them the demo's samples"
    return f"{counted} from customers"
