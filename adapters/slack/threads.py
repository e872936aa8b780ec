"""Slack's stored messages as past threads. The Web API and an export hold the same shapes."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from adapters.past_text import with_fences, without_mentions
from adapters.slack.events import Identity, read_message
from adapters.slack.rendering import Json
from bot.chat import Message, Person
from bot.history.threads import PastMessage, PastThread

_TICKS = {"white_check_mark", "heavy_check_mark", "ballot_box_with_check"}

IsStaff = Callable[[Person], Awaitable[bool]]


async def past_thread(
    stored: Sequence[Json], channel: str, me: Identity, is_staff: IsStaff
) -> PastThread | None:
    """`stored` starts with the opening message. None unless a person wrote that."""
    read = [(each, _quotable(each, channel, me)) for each in stored]
    if not read or (opening := read[0][1]) is None:
        return None

    async def is_ticked(raw: Json) -> bool:
        ticks = (r for r in raw.get("reactions") or () if r.get("name") in _TICKS)
        users = {user for tick in ticks for user in tick.get("users") or ()}
        return opening.author.id in users or any([await is_staff(Person(u)) for u in users])

    messages = [
        PastMessage(message, await is_staff(message.author), await is_ticked(raw))
        for raw, message in read
        if message
    ]
    by_bots = (raw for raw, message in read if not message and raw.get("bot_id"))
    return PastThread(tuple(messages), bot_posts=tuple(time_of(raw["ts"]) for raw in by_bots))


def time_of(ts: str) -> datetime:
    return datetime.fromtimestamp(float(ts), UTC)


def _quotable(raw: Json, channel: str, me: Identity) -> Message | None:
    # Staff are known by ids that no other organisation has, so a missing team rules nobody out.
    as_written = read_message(raw, channel, me, shared=False)
    bare = read_message(raw | {"text": without_mentions(raw.get("text") or "")}, channel, me)
    return as_written and bare and replace(as_written, text=with_fences(bare.text))
