"""The value of one field, however the export spelled it."""

import html
import re
from datetime import UTC, datetime, timedelta

from dateutil import parser

from sync.cleaning.cleaned import iso_moment
from sync.sources.files.decoding import BAD_BYTES, has_bad_bytes
from sync.sources.limits import RECORD_CHARACTERS, Unreadable

_INNER_NAMES = ("name", "rendered", "value", "text", "email", "id")
_TERMINAL_NOISE = re.compile(r"\x00|\x1b\[[0-9;]*m")
_FORMATTING = re.compile(r"</?(?:a|b|i|u|em|strong|span|p|div|code|h[1-6])(?: [^<>]*)?>")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_DEFAULTS = (datetime(2001, 1, 1, tzinfo=UTC), datetime(2002, 2, 2, tzinfo=UTC))


def text_of(value: object, column: str) -> str:
    if isinstance(value, dict):
        # Such as {"name": "Solved", "id": 3}.
        value = next((value[name] for name in _INNER_NAMES if name in value), value or None)
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = "\n\n".join(value)
    if isinstance(value, dict | list):
        raise Unreadable(f'its "{column}" is a list or an object. Export it as text.')
    if isinstance(value, float):
        # pandas writes an empty cell as NaN, and whole numbers beside it as 7.0.
        value = None if value != value else int(value) if value.is_integer() else value
    text = "" if value is None else str(value)
    if has_bad_bytes(text):
        raise Unreadable(BAD_BYTES)
    if len(text) > RECORD_CHARACTERS:
        raise Unreadable(f"is longer than {RECORD_CHARACTERS:,} characters. Shorten it.")
    if "\x00" in text or "\x1b" in text:
        text = _TERMINAL_NOISE.sub("", text)
    return text.replace("\r\n", "\n").strip()


def title_of(text: str) -> str:
    """One line, without the tags and entities that an export from an editor leaves in it."""
    if "</" in text:
        text = _FORMATTING.sub("", text)
    return " ".join(re.sub(r"&#?\w{1,30};", lambda entity: html.unescape(entity[0]), text).split())


def id_of(text: str) -> str:
    if re.fullmatch(r"\d[.,]\d+E\+\d+", text):
        raise Unreadable(
            "a spreadsheet has rounded its id to a form like 1.2E+11. "
            "Format the column as text and export it again."
        )
    return re.sub(r"^(\d+)\.0$", r"\1", text)


def moment_of(text: str) -> datetime | None:
    """None unless the text can mean only one day: 01/02/2024 can mean two."""
    if re.fullmatch(r"[0-9]{10}(?:[0-9]{3})?", text):
        return datetime.fromtimestamp(int(text[:10]), UTC)
    if re.fullmatch(r"[3-5][0-9]{4}(?:\.[0-9]+)?", text):
        return _SPREADSHEET_EPOCH + timedelta(days=float(text))
    if (moment := iso_moment(text)) or len(text) > 50:
        return moment
    may_be_day_first = not re.match(r"\d{4}", text)
    try:
        one = parser.parse(text, default=_DEFAULTS[0], tzinfos=_no_zone)
        other = parser.parse(
            text, default=_DEFAULTS[1], dayfirst=may_be_day_first, tzinfos=_no_zone
        )
        return one.astimezone(UTC) if one == other else None
    except (ValueError, ArithmeticError):
        return None


def _no_zone(name: str | None, offset: int | None) -> int:
    """Abbreviations such as CST name several zones, so only a stated offset counts."""
    return offset or 0
