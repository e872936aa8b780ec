"""Keeps each chat connected with the tokens that it has now."""

import asyncio
import logging
import re
import time
from collections.abc import Mapping

from pydantic import SecretStr

from bot.chat import Chat, Listener, TokenRefused
from bot.setup.stored import ChangeRefused
from deskhand.application import Application
from deskhand.env_tokens import EnvTokens
from deskhand.runtime.workflow import Workflow
from storage.errors import DeskhandError

log = logging.getLogger(__name__)

# Discord resets the token of a bot that signs in a thousand times in a day.
RETRY_SECONDS = 300
NAMES_SECONDS = 120
_TOKEN = re.compile(r"[A-Za-z0-9._-]{1,300}")


class Connections:
    def __init__(self, app: Application, workflow: Workflow, tokens: EnvTokens) -> None:
        self._app = app
        self._workflow = workflow
        self._tokens = tokens
        self._listener: Listener | None = None
        self._changing = asyncio.Lock()
        self.chats = workflow.chats
        self.problems: dict[str, str] = {}
        """Why a platform that has its tokens could not be connected."""
        self._retry_at = self._names_at = 0.0
        self._settings_of = {
            name: [token.setting for token in platform.guide.tokens]
            for name, platform in app.settings.platforms().items()
            if platform.guide
        }
        self._file_changed_at = tokens.changed_at()
        self._in_file = {name: tokens.read(names) for name, names in self._settings_of.items()}

    def is_locked(self, setting: str) -> bool:
        return self._tokens.is_locked(setting)

    async def start(self, listener: Listener) -> None:
        """A fault stops the start, unless the console is where this set-up is mended."""
        self._listener = listener
        async with self._changing:
            for name, chat in self._app.settings.chats().items():
                try:
                    await self._start(chat)
                except DeskhandError as error:
                    if not await asyncio.to_thread(self._app.stored_settings.history, 1):
                        raise
                    await self.chats.pop(name).stop()
                    del self._workflow.catch_ups[name]
                    self._failed(name, error)

    async def stop(self) -> None:
        for chat in list(self.chats.values()):
            await chat.stop()

    async def follow(self) -> None:
        """Call it often. It takes up tokens that were written to `.env`, by anyone."""
        async with self._changing:
            await self._take_up_file()
            if time.monotonic() >= self._retry_at:
                for name in list(self.problems):
                    await self._restart(name)
        if time.monotonic() >= self._names_at:
            self._names_at = time.monotonic() + NAMES_SECONDS
            for chat in list(self.chats.values()):
                await self._workflow.channel_names.follow(chat)

    async def retry(self, platform: str) -> None:
        async with self._changing:
            if platform in self.problems:
                await self._restart(platform)

    async def connect(self, platform: str, typed: Mapping[str, str]) -> None:
        """Store these tokens, by setting, and use them. One that is refused is not stored."""
        settings = self._app.settings
        guide = settings.platforms()[platform].guide
        assert guide is not None
        new = {}
        for token in guide.tokens:
            value = typed.get(token.setting, "").strip("'\" ")
            if _TOKEN.fullmatch(value):
                new[token.setting] = value
            elif value or not getattr(settings, token.setting):
                raise ChangeRefused(f"Paste the {token.label.lower()}, alone. {token.hint}")
        if not new:
            raise ChangeRefused("Paste the new token.")
        secrets = {name: SecretStr(value) for name, value in new.items()}
        trial = settings.model_copy(update=secrets).chats()[platform]
        try:
            await trial.check()
        except TokenRefused as error:
            token = next(each for each in guide.tokens if each.setting == error.setting)
            raise ChangeRefused(
                f"{platform.capitalize()} refused the {token.label.lower()}, so nothing was "
                f"saved. {token.hint}"
            ) from None
        except DeskhandError as error:
            # Discord shows a token only once, so it is kept unless it would replace a good one.
            if platform in self.chats and self.chats[platform].connected:
                raise ChangeRefused(f"{error} The present connection stays.") from None
        finally:
            await trial.stop()
        async with self._changing:
            await asyncio.to_thread(self._tokens.write, new)
            self._in_file[platform] = self._tokens.read(self._settings_of[platform])
            await self._use(platform, new)

    async def _use(self, platform: str, tokens: Mapping[str, str]) -> None:
        vars(self._app.settings).update({n: SecretStr(token) for n, token in tokens.items()})
        await asyncio.to_thread(self._app.classifier.load)
        await self._restart(platform)

    async def _take_up_file(self) -> None:
        changed_at = self._tokens.changed_at()
        if changed_at == self._file_changed_at:
            return
        self._file_changed_at = changed_at
        for platform, names in self._settings_of.items():
            found = self._tokens.read(names)
            # An editor may save an empty file first, so taking a token out needs a restart.
            if found != self._in_file[platform] and all(found.values()):
                self._in_file[platform] = found
                await self._use(platform, found)

    async def _restart(self, platform: str) -> None:
        """What is queued for a platform waits, untried, until a chat has passed its check."""
        new = self._app.settings.chats()[platform]
        try:
            await new.check()
            if old := self.chats.get(platform):
                await old.stop()
            await self._start(new)
        except DeskhandError as error:
            await new.stop()
            self._failed(platform, error)
        else:
            self._names_at = 0
            log.info("Connected to %s.", platform)

    async def _start(self, chat: Chat) -> None:
        assert self._listener is not None, "`start` comes first."
        self._workflow.add_chat(chat)
        await chat.start(self._listener)
        self.problems.pop(chat.platform, None)

    def _failed(self, platform: str, error: DeskhandError) -> None:
        if self.problems.get(platform) != str(error):
            log.error("%s", error)
        self.problems[platform] = str(error)
        self._retry_at = time.monotonic() + RETRY_SECONDS
