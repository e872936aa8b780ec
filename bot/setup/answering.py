"""Changes to the hours, the topics for a person and the threshold."""

import re
from collections.abc import Mapping, Sequence
from datetime import timedelta

from bot.hours import Shift
from bot.setup.stored import ChangeRefused, Edit

DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
LEARNED_TOPICS = ("legal", "compromised account")
MOST_TOPICS, LONGEST_TOPIC = 50, 60
_CLOCK = re.compile(r"([01]?\d|2[0-3]):[0-5]\d")


def clock_times(shift: Shift) -> tuple[str, str]:
    start, end = (divmod(t // timedelta(minutes=1) % 1440, 60) for t in (shift.start, shift.end))
    return "{:02}:{:02}".format(*start), "{:02}:{:02}".format(*end)


def hours(
    days: Mapping[str, tuple[str, str]] | None, zone: str | None
) -> tuple[dict[str, str], str]:
    """None for what is locked."""
    values, said = {}, []
    if days is not None:
        for day, times in days.items():
            if not all(map(_CLOCK.fullmatch, times)):
                raise ChangeRefused(f"{day} needs a start and an end, such as 09:00 and 17:00.")
        shifts = ", ".join(f"{day[:3]} {start}-{end}" for day, (start, end) in days.items())
        values["support_hours"] = shifts
        said.append(f"the hours to {shifts or 'always'}")
    if zone is not None:
        values["support_timezone"] = "" if zone == "UTC" else zone
        said.append(f"the time zone to {zone}")
    return values, f"Set {' and '.join(said)}."


def topics(learned: Sequence[str], typed: str) -> tuple[dict[str, str], str]:
    own = (" ".join(each.split()).casefold() for each in re.split(r"[,;\n]", typed))
    chosen = tuple(dict.fromkeys(filter(None, [*learned, *own])))
    if len(chosen) > MOST_TOPICS or any(len(each) > LONGEST_TOPIC for each in chosen):
        raise ChangeRefused(
            f"Name up to {MOST_TOPICS} topics of up to {LONGEST_TOPIC} characters, one on a line."
        )
    value = "" if chosen == LEARNED_TOPICS else ",".join(chosen) or "none"
    return {"human_topics": value}, f"Set the topics for a person to {', '.join(chosen) or 'none'}."


def levels(fitted: float) -> dict[str, float]:
    """Thresholds by name, around the one that was fitted."""
    return {"eager": round(fitted - 0.1, 2), "balanced": fitted, "careful": round(fitted + 0.2, 2)}


def threshold(level: str, percent: str, fitted: float) -> tuple[dict[str, str], str]:
    try:
        value = levels(fitted).get(level) or float(percent.rstrip("% ").replace(",", ".")) / 100
    except ValueError:
        value = -1
    if not 0.01 <= value <= 1:
        raise ChangeRefused("Choose a level, or write a percentage from 1 to 100.")
    written = "" if level == "balanced" else f"{value:.4g}"
    return {"threshold": written}, f"The bot answers from a confidence of {value:.0%}."


def unless_changed(wanted: tuple[dict[str, str], str], seen: Mapping[str, str]) -> Edit:
    """`seen` holds the stored values as the admin saw them."""

    def edit(stored: Mapping[str, str]) -> tuple[dict[str, str], str]:
        for name, value in wanted[0].items():
            if stored.get(name, "") not in (value, seen.get(name, "")):
                raise ChangeRefused(
                    f"Someone has changed this meanwhile, to “{stored[name] or 'the default'}”, so "
                    "nothing was saved. Save again to replace it."
                )
        return wanted

    return edit
