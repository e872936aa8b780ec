"""The type of source for a channel of a chat platform."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from retrieval.documents import Kind
from storage.errors import DeskhandError
from sync.source import Source, SourceContext, SourceType

if TYPE_CHECKING:
    from bot.chat import Chat
    from bot.settings import PlatformSettings

_NAME = re.compile(r"[^\s:/<>#]{1,100}")


class ChannelHistory(SourceType):
    kinds = (Kind.TICKET,)
    one_per_location = True

    def __init__(self, platform: str, link: str) -> None:
        """`link` matches the address of a channel, and captures its id."""
        self.name = platform
        self.example = f"{platform}:support, for a channel's solved threads"
        self._link = re.compile(link)

    def recognises(self, typed: str) -> bool:
        return typed.casefold().startswith(f"{self.name}:") or bool(self._link.match(typed))

    def locate(self, typed: str) -> str:
        link = self._link.match(typed := typed.strip())
        bare = re.sub(rf"(?i)^{self.name}:\s*", "", typed).removeprefix("<").removesuffix(">")
        channel = link[1] if link else bare.removeprefix("#")
        if not _NAME.fullmatch(channel):
            raise DeskhandError(
                f"'{typed}' names no channel. Write {self.name}: and its name or id, such as "
                f"{self.name}:support."
            )
        return f"{self.name}:{channel}"

    @contextmanager
    def open(self, context: SourceContext) -> Iterator[Source]:
        from adapters.history.blocking import waiting
        from adapters.history.live import ChannelSource

        chat = chat_on(self.name, context.settings)
        with waiting(context.stop, chat) as wait:
            yield ChannelSource(chat, wait, context)


def chat_on(platform: str, settings: "PlatformSettings") -> "Chat":
    """A new adapter, which the caller stops."""
    if build := settings.platforms()[platform].chat:
        return build()
    raise DeskhandError(
        f"{platform.title()} is not connected, so its channels cannot be read. Connect it in the "
        f"console's Settings, or set its token as docs/{platform}.md says."
    )
