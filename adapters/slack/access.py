"""Proves the tokens and scopes, and says who is staff."""

import logging
import time

from pydantic import SecretStr
from slack_sdk.web.async_client import AsyncWebClient

from adapters.slack.events import Identity
from adapters.slack.guide import GROUP_SCOPE, OPTIONAL_SCOPES, SCOPES
from adapters.slack.settings import SlackSettings
from adapters.slack.web import SlackRefused, calling_slack
from bot.chat import ChatSignedOut, ChatUnavailable, Person, TokenRefused
from storage.errors import DeskhandError

log = logging.getLogger(__name__)

BOT_TOKEN_FIX = (
    "Set DESKHAND_SLACK_BOT_TOKEN to the Bot User OAuth Token (xoxb-…) on the app's "
    "OAuth & Permissions page."
)
APP_TOKEN_FIX = (
    "Set DESKHAND_SLACK_APP_TOKEN to an app-level token (xapp-…) with the scope "
    "connections:write, made on the app's Basic Information page, and turn on Socket Mode."
)
_MEMBERS_KEPT_SECONDS = 60


def required(token: SecretStr | None, fix: str) -> str:
    value = token.get_secret_value().strip() if token else ""
    if not value:
        raise DeskhandError(f"Slack needs two tokens, and one is missing. {fix}")
    return value


async def sign_in(web: AsyncWebClient, needs_groups: bool) -> tuple[Identity, list[str]]:
    """The bot's identity, and lines that describe it."""
    try:
        with calling_slack("check the bot token"):
            auth = await web.auth_test()
    except SlackRefused as error:
        why = f"Slack refused the bot token: {error.code}. {BOT_TOKEN_FIX}"
        raise TokenRefused(why, "slack_bot_token") from None
    if not auth.get("bot_id"):
        why = f"The Slack token does not belong to a bot. {BOT_TOKEN_FIX}"
        raise TokenRefused(why, "slack_bot_token")
    header, lacking = auth.headers.get("x-oauth-scopes"), frozenset[str]()
    if header is not None:
        granted = {scope.strip() for scope in header.split(",")}
        lacking = frozenset(OPTIONAL_SCOPES.keys() - granted)
        needed = {*SCOPES, GROUP_SCOPE} if needs_groups else set(SCOPES)
        if missing := sorted(needed - granted):
            raise DeskhandError(
                f"The Slack app lacks these bot scopes: {', '.join(missing)}. "
                "Add them on its OAuth & Permissions page and reinstall it."
            )
    teams = frozenset(team for team in (auth["team_id"], auth.get("enterprise_id")) if team)
    me = Identity(auth["user_id"], teams, auth.get("url") or Identity.workspace_url, lacking)
    hints = [f"Optional: the scope {s} turns on {OPTIONAL_SCOPES[s]}." for s in sorted(lacking)]
    return me, [f"Signed in to {auth['team']} as @{auth['user']}.", *hints]


async def socket_url(web: AsyncWebClient, app_token: str) -> str:
    try:
        with calling_slack("open a connection"):
            return str((await web.apps_connections_open(app_token=app_token))["url"])
    except SlackRefused as error:
        why = f"Slack refused the app token: {error.code}. {APP_TOKEN_FIX}"
        raise TokenRefused(why, "slack_app_token") from None


class SlackStaff:
    def __init__(self, settings: SlackSettings) -> None:
        self._settings = settings
        self._members: dict[str, set[str]] = {}
        self._fresh_until = 0.0

    @property
    def required_groups(self) -> list[str]:
        """Those of the environment. One that was chosen in the console must not stop a start."""
        return self._groups() if "slack_staff" in self._settings.model_fields_set else []

    async def includes(self, person: Person, web: AsyncWebClient) -> bool:
        if person.external:
            return False
        if person.id in (*self._settings.slack_staff, *self._settings.slack_admins):
            return True
        groups = self._groups()
        if time.monotonic() >= self._fresh_until or not self._members.keys() >= {*groups}:
            await self._refresh(web)
        return any(person.id in self._members.get(group, ()) for group in groups)

    async def load(self, web: AsyncWebClient) -> None:
        self._members = {group: await members_of(group, web) for group in self.required_groups}
        self._fresh_until = time.monotonic() + _MEMBERS_KEPT_SECONDS

    def _groups(self) -> list[str]:
        return [id_ for id_ in self._settings.slack_staff if id_.startswith("S")]

    async def _refresh(self, web: AsyncWebClient) -> None:
        """A group that can no longer be read must not keep anyone's message from being heard."""
        for group in self._groups():
            try:
                self._members[group] = await members_of(group, web)
            except (ChatUnavailable, ChatSignedOut) as error:
                log.warning("%s Going by its last known members.", error)
                self._members.setdefault(group, set())
            except SlackRefused as error:
                log.error("%s", error)
                self._members[group] = set()
        self._fresh_until = time.monotonic() + _MEMBERS_KEPT_SECONDS


async def members_of(group: str, web: AsyncWebClient, setting: str = "STAFF") -> set[str]:
    with calling_slack(f"list the user group {group} of DESKHAND_SLACK_{setting}"):
        return set((await web.usergroups_users_list(usergroup=group))["users"])
