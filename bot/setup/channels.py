"""Changes to the channels that the bot watches, and to the staff channel."""

import re
from collections.abc import Collection, Mapping, Sequence

from bot.chat import Listed
from bot.settings import Channel, Mode
from bot.setup.stored import ChangeRefused, Edit, entries
from storage.values import counted

MOST_CHANNELS = 150
MODES = {
    Mode.SHADOW: ("Shadow", "Posts nothing. Agents see its drafts, and may send them."),
    Mode.QUESTIONS: ("Every question", "Replies to every question, and says if it does not know."),
    Mode.CONFIDENT: ("Only when sure", "Replies if it has an answer, or someone needs a person."),
    Mode.MENTIONS: ("Only when mentioned", "Is silent unless someone mentions it."),
}
_PATTERN = re.compile(r"[^,:]{1,80}")


def named(typed: str, channels: Sequence[Listed]) -> str:
    """The id of the channel with that name, or the pattern that it is."""
    name = typed.strip().removeprefix("#").casefold()
    if "*" in name and _PATTERN.fullmatch(name):
        return name
    found = [each.id for each in channels if name in (each.name.casefold(), each.id.casefold())]
    if len(found) > 1:
        raise ChangeRefused(f"Several channels are called #{name}. Choose one from the list.")
    if not found:
        raise ChangeRefused(
            f"The bot is in no channel called #{name}. Let it in there first, or write a pattern "
            "such as ext-*, without commas or colons."
        )
    return found[0]


def written(channel: Channel) -> str:
    return f"{channel.id}:{channel.mode}:{'+'.join(sorted(channel.sources))}"


def put(platform: str, channel: Channel, label: str, seen: str, sources: Collection[str]) -> Edit:
    """`seen` is the channel's entry as the admin saw it, and empty for a new one."""

    def edit(stored: Mapping[str, str]) -> tuple[dict[str, str], str]:
        listed = entries(stored.get(f"{platform}_channels", ""))
        if listed.get(channel.id) != written(channel):
            _refuse_if_changed(listed.get(channel.id, ""), seen, label)
        if unknown := sorted(set(channel.sources) - set(sources)):
            raise ChangeRefused(f"There is no source '{unknown[0]}' any more. Untick it.")
        if channel.id == stored.get(f"{platform}_staff_channel"):
            raise ChangeRefused(
                f"{label} is the staff channel, where answers quote tickets. Choose a channel "
                "where customers ask."
            )
        listed[channel.id] = written(channel)
        if len(listed) > MOST_CHANNELS:
            raise ChangeRefused(
                f"Up to {MOST_CHANNELS} channels can be listed. Cover more with a pattern."
            )
        limit = ", ".join(channel.sources) or "all sources"
        summary = f"Set {label} to “{MODES[channel.mode][0]}”, with answers from {limit}."
        return {f"{platform}_channels": ",".join(listed.values())}, summary

    return edit


def drop(platform: str, channel_id: str, label: str) -> Edit:
    def edit(stored: Mapping[str, str]) -> tuple[dict[str, str], str]:
        listed = entries(stored.get(f"{platform}_channels", ""))
        listed.pop(channel_id, None)
        summary = f"Took {label} off the list. Unless a pattern covers it, mentions are answered."
        return {f"{platform}_channels": ",".join(listed.values())}, summary

    return edit


def go_live(chosen: Collection[tuple[str, str]]) -> Edit:
    """Of these platforms and channels, those that are still in shadow mode."""

    def edit(stored: Mapping[str, str]) -> tuple[dict[str, str], str]:
        values, count = {}, 0
        for platform in {platform for platform, _ in chosen}:
            listed = entries(stored.get(f"{platform}_channels", ""))
            for id_, entry in listed.items():
                if (platform, id_) in chosen and f":{Mode.SHADOW}:" in entry:
                    listed[id_] = entry.replace(f":{Mode.SHADOW}:", f":{Mode.QUESTIONS}:")
                    count += 1
            values[f"{platform}_channels"] = ",".join(listed.values())
        return values, f"Went live in {counted(count, 'channel')}: every question gets a reply."

    return edit


class OpenChannel(ChangeRefused):
    """It can be chosen after all, once the admin has said that no customer reads it."""


def for_staff(platform: str, channel: Listed | None, is_confirmed: bool, seen: str) -> Edit:
    def edit(stored: Mapping[str, str]) -> tuple[dict[str, str], str]:
        name, wanted = f"{platform}_staff_channel", channel.id if channel else ""
        if stored.get(name, "") != wanted:
            _refuse_if_changed(stored.get(name, ""), seen, "The staff channel")
            if channel:
                watched = entries(stored.get(f"{platform}_channels", ""))
                _refuse_for_staff(channel, channel.id in watched, is_confirmed)
        summary = f"Made #{channel.name} the" if channel else "Did away with the"
        return {name: wanted}, f"{summary} staff channel."

    return edit


def _refuse_for_staff(channel: Listed, is_watched: bool, is_confirmed: bool) -> None:
    why = "The staff channel shows customers' messages and past tickets"
    if channel.kind != "channel":
        raise ChangeRefused("A forum cannot be the staff channel. Choose a text channel.")
    if channel.shared or is_watched:
        what = "is shared with another organisation" if channel.shared else "is where customers ask"
        raise ChangeRefused(f"{why}, and #{channel.name} {what}. Choose a private channel.")
    if not (channel.private or is_confirmed):
        raise OpenChannel(
            f"{why}, and every member can read #{channel.name}. Choose a private channel, or "
            "confirm that no customer can read it."
        )


def _refuse_if_changed(current: str, seen: str, label: str) -> None:
    if current != seen:
        raise ChangeRefused(
            f"{label} has been set by someone else meanwhile, so nothing was saved. "
            "Look at it below, and save again to replace it."
            if seen
            else f"{label} is set already. Change it where it stands."
        )
