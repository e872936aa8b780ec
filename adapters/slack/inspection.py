"""Whether the channels and people in the settings are what the bot needs them to be."""

import re
from collections.abc import AsyncIterator

from slack_sdk.web.async_client import AsyncWebClient

from adapters.slack.access import members_of
from adapters.slack.events import Identity
from adapters.slack.settings import SlackSettings
from adapters.slack.web import SlackRefused, calling_slack

_PERSON_OR_GROUP = re.compile(r"[UWS][A-Z0-9]+")


async def problems(
    web: AsyncWebClient, me: Identity, settings: SlackSettings
) -> AsyncIterator[str]:
    channels = {each.id: "CHANNELS" for each in settings.slack_channels if not each.is_pattern}
    if settings.slack_staff_channel:
        channels[settings.slack_staff_channel] = "STAFF_CHANNEL"
    for channel, setting in channels.items():
        try:
            if problem := await _problem_with(channel, web, me, setting == "STAFF_CHANNEL"):
                yield f"DESKHAND_SLACK_{setting}: {problem}"
        except SlackRefused as error:
            yield f"DESKHAND_SLACK_{setting}: {error}"
    if settings.slack_staff_channel and not (settings.slack_staff or settings.slack_admins):
        yield "Nobody may press a card's buttons. Name the staff in DESKHAND_SLACK_STAFF."
    for setting, ids in (("STAFF", settings.slack_staff), ("ON_CALL", settings.slack_on_call)):
        for id_ in ids:
            if problem := await _problem_with_staff(id_, web, setting):
                yield problem


async def _problem_with(
    channel: str, web: AsyncWebClient, me: Identity, for_cards: bool
) -> str | None:
    with calling_slack(f"read {channel}"):
        await web.conversations_history(channel=channel, limit=1)
    try:
        with calling_slack(f"look up {channel}"):
            about = (await web.conversations_info(channel=channel))["channel"]
    except SlackRefused as error:
        if error.code == "missing_scope":
            return None
        raise
    # A reply goes into a thread, and a card to the top of its channel.
    rules = ["threads_restricted_to", *["posting_restricted_to"] * for_cards]
    limits = filter(None, map(about.get("properties", {}).get, rules))
    is_for_admins = any(
        set(who.get("type", ())) <= {"admin", "owner"} and me.user_id not in who.get("user", ())
        for who in limits
    )
    if about.get("is_archived"):
        return f"{channel} is archived. Unarchive it, or take it out of the setting."
    if about.get("is_member") is False:
        return f"The bot is not in {channel}. Type /invite @deskhand there."
    if about.get("is_read_only") or is_for_admins:
        return f"The bot may not post in {channel}. Add it to the channel's posting permissions."
    return None


async def _problem_with_staff(id_: str, web: AsyncWebClient, setting: str) -> str | None:
    if not _PERSON_OR_GROUP.fullmatch(id_):
        return (
            f"DESKHAND_SLACK_{setting}: '{id_}' is not an id. Use Copy member ID on a profile "
            "(U…), or Copy group ID on a user group (S…)."
        )
    try:
        if id_.startswith("S"):
            is_empty = not await members_of(id_, web, setting)
            return (
                f"DESKHAND_SLACK_{setting}: {id_} has no members. Add some." if is_empty else None
            )
        with calling_slack(f"look up {id_} of DESKHAND_SLACK_{setting}"):
            is_gone = (await web.users_info(user=id_))["user"].get("deleted")
    except SlackRefused as error:
        return None if error.code == "missing_scope" else str(error)
    return f"DESKHAND_SLACK_{setting}: {id_} is deactivated. Take it out." if is_gone else None
