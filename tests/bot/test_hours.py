from datetime import UTC, datetime, timedelta

import pytest

from bot.hours import next_opening, read_shifts

OFFICE, BERLIN, NEW_YORK = "mon-fri 9-17", "Europe/Berlin", "America/New_York"


def opening(hours, zone, moment):
    """Both moments are in UTC. None means that the team is at work."""
    opens = next_opening(read_shifts(hours), zone, datetime.fromisoformat(f"{moment}Z"))
    return opens and f"{opens.astimezone(UTC):%Y-%m-%d %H:%M}"


@pytest.mark.parametrize(
    ("written", "shifts"),
    [
        ("", []),
        ("mon 9-17", [(0, 9, 17)]),
        ("Monday – Tuesday  09:30 – 17:45", [(0, 9.5, 17.75), (1, 9.5, 17.75)]),
        ("sat-mon 10-14", [(5, 10, 14), (6, 10, 14), (0, 10, 14)]),
        ("wed 9-12, wed 13-17,", [(2, 9, 12), (2, 13, 17)]),
        ("fri 22-6", [(4, 22, 30)]),
        ("sun 0-24:00", [(6, 0, 24)]),
        ("sun 8-8", [(6, 8, 32)]),
    ],
)
def test_shifts_are_read(written, shifts):
    hour = timedelta(hours=1)
    assert [(s.weekday, s.start / hour, s.end / hour) for s in read_shifts(written)] == shifts


@pytest.mark.parametrize(
    "written", ["9-17", "mon", "mon 9", "mon 9am-5pm", "mon 9-25", "mon 9-24:30", "mon 9:60-17"]
)
def test_what_is_not_a_shift_is_named(written):
    with pytest.raises(ValueError, match=f"'{written}' is not a shift. Write mon-fri"):
        read_shifts(f"sat 10-14, {written}")


# 5 January 2026 is a Monday.
@pytest.mark.parametrize(
    ("hours", "moment", "opens"),
    [
        ("", "2026-01-04 03:00", None),
        (OFFICE, "2026-01-05 08:59", "2026-01-05 09:00"),
        (OFFICE, "2026-01-05 09:00", None),
        (OFFICE, "2026-01-05 16:59", None),
        (OFFICE, "2026-01-05 17:00", "2026-01-06 09:00"),
        (OFFICE, "2026-01-09 17:00", "2026-01-12 09:00"),
        ("mon 13-17, mon 9-12", "2026-01-05 08:00", "2026-01-05 09:00"),
        ("mon 13-17, mon 9-12", "2026-01-05 12:30", "2026-01-05 13:00"),
        ("mon 9-17", "2026-01-05 17:00", "2026-01-12 09:00"),
        ("sun 22-6", "2026-01-05 05:59", None),
        ("sun 22-6", "2026-01-05 06:00", "2026-01-11 22:00"),
        ("mon-sun 0-24", "2026-01-05 00:00", None),
    ],
)
def test_the_next_opening(hours, moment, opens):
    assert opening(hours, "UTC", moment) == opens


@pytest.mark.parametrize(
    ("zone", "moment", "opens"),
    [
        (BERLIN, "2026-01-05 08:00", None),
        (BERLIN, "2026-01-05 16:00", "2026-01-06 08:00"),
        (BERLIN, "2026-07-06 06:59", "2026-07-06 07:00"),
        ("Asia/Kathmandu", "2026-01-05 03:00", "2026-01-05 03:15"),
        # The team's day is not the server's.
        ("Pacific/Auckland", "2026-01-04 20:00", None),
        ("Pacific/Auckland", "2026-01-09 10:00", "2026-01-11 20:00"),
        ("America/Los_Angeles", "2026-01-10 00:30", None),
        ("America/Los_Angeles", "2026-01-05 00:30", "2026-01-05 17:00"),
    ],
)
def test_hours_are_those_of_the_teams_time_zone(zone, moment, opens):
    assert opening(OFFICE, zone, moment) == opens


@pytest.mark.parametrize(
    ("hours", "zone", "moment", "opens"),
    [
        # Over a weekend on which the clocks change.
        (OFFICE, BERLIN, "2026-03-27 16:00", "2026-03-30 07:00"),
        (OFFICE, BERLIN, "2026-10-23 15:00", "2026-10-26 08:00"),
        (OFFICE, NEW_YORK, "2026-03-06 22:00", "2026-03-09 13:00"),
        (OFFICE, "Australia/Lord_Howe", "2026-04-03 06:00", "2026-04-05 22:30"),
        # On the day itself, from before the change.
        ("sun 9-17", BERLIN, "2026-03-29 00:30", "2026-03-29 07:00"),
        ("sun 9-17", BERLIN, "2026-10-25 00:30", "2026-10-25 08:00"),
        ("sun 9-17", "America/Santiago", "2026-09-06 04:30", "2026-09-06 12:00"),  # no midnight
        # A night shift ends by the clock, after seven hours or after nine.
        ("sat 22-6", BERLIN, "2026-03-29 03:59", None),
        ("sat 22-6", BERLIN, "2026-03-29 04:00", "2026-04-04 20:00"),
        ("sat 22-6", BERLIN, "2026-10-25 01:30", None),
        ("sat 22-6", BERLIN, "2026-10-25 04:59", None),
        ("sat 22-6", BERLIN, "2026-10-25 05:00", "2026-10-31 21:00"),
    ],
)
def test_hours_follow_the_clock_when_it_changes(hours, zone, moment, opens):
    assert opening(hours, zone, moment) == opens


def test_an_opening_is_given_in_the_teams_time():
    opens = next_opening(read_shifts(OFFICE), "Asia/Tokyo", datetime(2026, 1, 3, tzinfo=UTC))
    assert f"{opens:%A %H:%M}" == "Monday 09:00"
