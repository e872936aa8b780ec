"""Conversations: the list with its search and filters, and one whole thread."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import date
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response

from adapters.web.console.paging import PageNumber, Pages
from adapters.web.pages import page
from bot.insights.conversations import finding
from bot.insights.conversations.finding import Channel, Found, Wanted
from bot.insights.conversations.summaries import summaries_of
from bot.insights.conversations.threads import Entry, thread_of
from bot.insights.conversations.words import words_of
from bot.insights.origins import API, CONSOLE, SAMPLE, STAFF_API
from bot.insights.results import Result
from bot.settings import BotSettings
from bot.staff.listing import stretch_of
from storage.database import Database
from storage.values import storable

PER_PAGE = 25
MOST_WORDS, LONGEST_SEARCH = 20, 300
# In characters. An entry's frame counts too, and escaping can make five bytes of one.
LONGEST_ENTRY, ENTRY_FRAME, THREAD_PAGE = 8_000, 250, 24_000
DIRECT = "direct"
RESULTS = {
    finding.QUESTIONS: "Questions",
    **{result.value: result.label for result in Result},
    finding.WAITING: "Waiting for the team",
    finding.STAFF_TRIES: "Staff tries",
}
_OUTSIDE_CHAT = (API, STAFF_API, CONSOLE, "cli", "python")


class _BadFilter(ValueError):
    pass


@dataclass(frozen=True)
class Filters:
    """As typed, so that the form can show them again."""

    q: str = ""
    since: str = ""
    until: str = ""
    result: str = ""
    platform: str = ""
    channel: str = ""

    def wanted(self, channels: Mapping[Channel, str]) -> Wanted:
        first, last = _day("From", self.since), _day("To", self.until)
        if first and last and first > last:
            raise _BadFilter("From is later than To. Swap the dates.")
        if self.result and self.result not in RESULTS:
            raise _BadFilter("There is no such result. Choose one from the list.")
        if len(self.q) > LONGEST_SEARCH or len(words_of(self.q)) > MOST_WORDS:
            raise _BadFilter(
                f"A search takes up to {MOST_WORDS} words and {LONGEST_SEARCH} characters. "
                "Keep the rarest words."
            )
        named = tuple(
            key
            for key, name in channels.items()
            if self.channel.removeprefix("#") in (":".join(key), key[1], name)
        )
        chosen, direct = None if self.channel in ("", DIRECT) else named, self.channel == DIRECT
        words, platform = storable(self.q), storable(self.platform)
        return Wanted(words, first, last, self.result, platform, chosen, direct)


def conversation_routes(database: Database, settings: BotSettings) -> APIRouter:
    router = APIRouter()

    @router.get("/conversations")
    def listed(
        request: Request, filters: Annotated[Filters, Depends()], number: PageNumber = 1
    ) -> Response:
        names = settings.channel_names
        channels = {key: names.get(key, key[1]) for key in finding.channels_in_use(database)}
        try:
            found, problem = finding.find(database, filters.wanted(channels)), ""
        except _BadFilter as error:
            found, problem = Found([], None), str(error)
        given = {name: value for name, value in asdict(filters).items() if value}
        load = partial(stretch_of, found.keys)
        shown, pages = Pages.load(load, number, PER_PAGE, "/conversations", **given)
        chats = {key[0] for key in channels} | {*finding.platforms_with_direct_messages(database)}
        return page(
            request,
            "conversations",
            400 if problem else 200,
            filters=filters,
            is_filtered=bool(given),
            problem=problem,
            found=found,
            summaries=summaries_of(database, shown),
            pages=pages,
            words=words_of(filters.q),
            results=RESULTS,
            platforms=[*sorted(chats), *_OUTSIDE_CHAT, *[SAMPLE] * request.app.state.sample],
            channels=sorted(channels.items(), key=lambda each: each[1].lower()),
            names=names,
        )

    @router.get("/conversations/{key}")
    def whole(
        request: Request, key: str, number: Annotated[int, Query(alias="page", ge=0)] = 0
    ) -> Response:
        if (thread := thread_of(database, key.lower())) is None:
            raise HTTPException(
                404, "No conversation has this id. It may have been erased; check the link."
            )
        parts = _in_pages(thread.entries)
        # A DM is long, and what was asked for may lie far back in it.
        own = [
            n for n, part in enumerate(parts, 1) if any(str(e.conversation_id) == key for e in part)
        ]
        is_far_back = (
            own and thread.conversation and thread.conversation.direct and not thread.handover
        )
        number = min(number or (own[-1] if is_far_back else len(parts)), len(parts))
        return page(
            request,
            "conversation",
            thread=thread,
            entries=parts[number - 1],
            pages=Pages(number, len(parts), f"/conversations/{thread.key}?page="),
            longest=LONGEST_ENTRY,
            names=settings.channel_names,
        )

    return router


def _day(label: str, typed: str) -> date | None:
    try:
        return date.fromisoformat(typed) if typed else None
    except ValueError:
        raise _BadFilter(f"{label} is not a date. Write it as 2027-01-31.") from None


def _in_pages(entries: Sequence[Entry]) -> list[list[Entry]]:
    """Filled from the end, so that the latest entries stand together above the reply."""
    pages: list[list[Entry]] = [[]]
    size = 0
    for entry in reversed(entries):
        length = min(len(entry.text), LONGEST_ENTRY) + ENTRY_FRAME
        if (size := size + length) > THREAD_PAGE:
            pages.append([])
            size = length
        pages[-1].append(entry)
    return [each[::-1] for each in reversed(pages)]
