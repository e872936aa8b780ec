"""What the forms of the set-up and the settings do."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from anyio import from_thread
from fastapi import APIRouter, HTTPException, Request, Response

from adapters.web.console.access import Admin, Fields
from adapters.web.console.setup.pages import Refusal, SetupPages, members_in
from adapters.web.forms import INCOMPLETE
from adapters.web.pages import go_to
from bot.chat import Listed
from bot.settings import Channel, Mode
from bot.setup import answering, channels, team
from bot.setup.stored import ChangeRefused, Edit
from bot.setup.tables import SettingChangeRow
from bot.staff.audit import LARGEST_ID

Typed = Mapping[str, str]


def form_routes(pages: SetupPages) -> APIRouter:
    router = APIRouter()

    @router.post("/settings/{name}")
    def save(request: Request, name: str, fields: Fields, admin: Admin) -> Response:
        if name not in _FORMS:
            raise HTTPException(404)
        back = "/setup" if fields.get("back") == "/setup" else "/settings"
        form = "".join(c for c in fields.get("form", "") if c.isalnum() or c == "-")
        try:
            done = _FORMS[name](_Sent(pages, admin.name, fields))
        except ChangeRefused as error:
            typed = {} if name == "connect" else fields  # a token is never sent back
            refusal = Refusal(form, str(error), typed, isinstance(error, channels.OpenChannel))
            return pages.draw(request, back, refusal)
        return go_to(f"{back}?changed={done.id}#{form}" if done else f"{back}#{form}")

    return router


@dataclass(frozen=True)
class _Sent:
    pages: SetupPages
    actor: str
    fields: Typed

    def __getitem__(self, name: str) -> str:
        return self.fields.get(name, "")

    def under(self, prefix: str) -> list[str]:
        return [name.removeprefix(prefix) for name in self.fields if name.startswith(prefix)]

    @property
    def platform(self) -> str:
        known = self.pages.stored.settings.platforms().get(self["platform"])
        if known is None or known.guide is None:
            raise HTTPException(400, INCOMPLETE)
        return self["platform"]

    def channels(self) -> list[Listed]:
        return from_thread.run(self.pages.platforms.standing, self.platform).channels

    def label(self, channel_id: str) -> str:
        names = self.pages.stored.settings.channel_names
        return f"#{names.get((self.platform, channel_id), channel_id)}"

    def change(self, edit: Edit) -> SettingChangeRow | None:
        return self.pages.stored.change(self.actor, edit)

    def replace(self, wanted: tuple[dict[str, str], str]) -> SettingChangeRow | None:
        seen = {name: self[f"seen:{name}"] for name in wanted[0]}
        return self.change(answering.unless_changed(wanted, seen))


def _connect(sent: _Sent) -> SettingChangeRow:
    from_thread.run(sent.pages.platforms.connections.connect, sent.platform, sent.fields)
    return sent.pages.stored.note(sent.actor, f"Saved the {sent.platform.capitalize()} token.")


def _check(sent: _Sent) -> None:
    from_thread.run(sent.pages.platforms.check_again, sent.platform)


def _channel(sent: _Sent) -> SettingChangeRow | None:
    if sent["do"] == "remove":
        return sent.change(channels.drop(sent.platform, sent["id"], sent.label(sent["id"])))
    if sent["mode"] not in list(Mode):
        raise HTTPException(400, INCOMPLETE)
    if sent["id"]:
        chosen = sent["seen"].partition(":")[0]
    elif bool(sent["channel"]) == bool(sent["pattern"]):
        raise ChangeRefused("Choose a channel or write a pattern, one of the two.")
    else:
        chosen = channels.named(sent["channel"] or sent["pattern"], sent.channels())
    channel = Channel(chosen, Mode(sent["mode"]), tuple(sent.under("source:")))
    known = [source.name for source in sent.pages.catalog.all()]
    return sent.change(
        channels.put(sent.platform, channel, sent.label(chosen), sent["seen"], known)
    )


def _go_live(sent: _Sent) -> SettingChangeRow | None:
    chosen = [entry.partition(":")[::2] for entry in sent.under("live:")]
    if not chosen:
        raise ChangeRefused("Tick the channels in which the bot should start to reply.")
    return sent.change(channels.go_live(chosen))


def _staff_channel(sent: _Sent) -> SettingChangeRow | None:
    chosen = next((each for each in sent.channels() if each.id == sent["channel"]), None)
    if sent["channel"] and chosen is None:
        raise ChangeRefused("The bot cannot see that channel now. Let it in, and check again.")
    return sent.change(
        channels.for_staff(sent.platform, chosen, bool(sent["confirmed"]), sent["seen"])
    )


def _team(sent: _Sent) -> SettingChangeRow | None:
    stored, rows = sent.pages.stored, members_in(sent.fields)
    roles = [role for role in team.ROLES if not stored.is_locked(f"{sent.platform}_{role}")]
    ticked = [(role, id_) for role in roles for id_ in sent.under(f"{role}:")]
    seen = [(role, id_) for role in roles for id_ in sent[f"seen:{role}"].split(",") if id_]
    done = sent.change(team.change_team(sent.platform, ticked, seen, rows))
    stored.remember(sent.platform, (rows[id_] for _, id_ in ticked if id_ in rows))
    return done


def _hours(sent: _Sent) -> SettingChangeRow | None:
    is_locked, ticked = sent.pages.stored.is_locked, sent.under("day:")
    days = {
        day: (sent[f"from:{day}"], sent[f"to:{day}"]) for day in answering.DAYS if day in ticked
    }
    zone = None if is_locked("support_timezone") else sent["zone"] or "UTC"
    return sent.replace(answering.hours(None if is_locked("support_hours") else days, zone))


def _topics(sent: _Sent) -> SettingChangeRow | None:
    learned = [topic for topic in answering.LEARNED_TOPICS if sent[f"topic:{topic}"]]
    return sent.replace(answering.topics(learned, sent["own"]))


def _threshold(sent: _Sent) -> SettingChangeRow | None:
    fitted = sent.pages.fitted_threshold
    # Whoever types a number means it, even without ticking the button beside it.
    level = sent["level"] if sent["percent"] in ("", sent["seen:percent"]) else "own"
    return sent.replace(answering.threshold(level, sent["percent"], fitted))


def _undo(sent: _Sent) -> SettingChangeRow:
    if not (sent["id"].isdecimal() and int(sent["id"][:11]) <= LARGEST_ID):
        raise HTTPException(400, INCOMPLETE)
    return sent.pages.stored.undo(sent.actor, int(sent["id"][:11]))


_FORMS: dict[str, Callable[[_Sent], SettingChangeRow | None]] = {
    "connect": _connect,
    "check": _check,
    "channel": _channel,
    "live": _go_live,
    "staff-channel": _staff_channel,
    "team": _team,
    "hours": _hours,
    "topics": _topics,
    "threshold": _threshold,
    "undo": _undo,
}
