"""When the support team is at work."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

_DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_DAY = rf"({'|'.join(_DAYS)})[a-z]*"
_TIME = r"([01]?\d|2[0-3]|24(?!:(?!00)))(?::([0-5]\d))?"
_SHIFT = re.compile(rf"{_DAY}(?: ?[-–] ?{_DAY})? +{_TIME} ?[-–] ?{_TIME}")


@dataclass(frozen=True)
class Shift:
    weekday: int
    start: timedelta
    end: timedelta
    """From the same midnight as `start`, so a night shift ends after more than a day."""


def read_shifts(written: object) -> object:
    if not isinstance(written, str):
        return written
    shifts = []
    for entry in filter(None, map(str.strip, written.lower().split(","))):
        found = _SHIFT.fullmatch(entry)
        if found is None:
            raise ValueError(f"'{entry}' is not a shift. Write mon-fri 09:00-17:00, sat 10-14")
        first, last = _DAYS.index(found[1]), _DAYS.index(found[2] or found[1])
        start = timedelta(hours=int(found[3]), minutes=int(found[4] or 0))
        end = timedelta(hours=int(found[5]), minutes=int(found[6] or 0))
        end += timedelta(days=end <= start)
        shifts += [Shift((first + day) % 7, start, end) for day in range((last - first) % 7 + 1)]
    return tuple(shifts)


def next_opening(shifts: Sequence[Shift], zone: str, moment: datetime) -> datetime | None:
    """None while the team is at work, as it always is when no shifts are set."""
    local = moment.astimezone(ZoneInfo(zone))
    midnight = local.replace(hour=0, minute=0, second=0, microsecond=0)
    starts = [
        day + shift.start
        for day in (midnight + timedelta(days=offset) for offset in range(-1, 8))
        for shift in shifts
        if shift.weekday == day.weekday() and day + shift.end > local
    ]
    return min(starts) if starts and min(starts) > local else None
