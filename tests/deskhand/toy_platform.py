"""A chat platform in memory, written against `Chat` and `PlatformSettings` alone."""

from itertools import count
from typing import Annotated

from pydantic import PrivateAttr

from bot.chat import Click, Message, Person
from bot.settings import Channel, Platform, PlatformSettings, channel_list
from storage.values import now

AGENT, CUSTOMER = Person("agent"), Person("customer")


class ToyChat:
    platform, connected = "toy", False

    def __init__(self):
        self.posts, self._ids = {}, count(1)

    async def check(self):
        return ["A toy."]

    async def start(self, listener):
        self.listener, self.connected = listener, True

    async def stop(self):
        self.connected = False

    def split(self, post):
        return [post]

    async def post(self, delivery):
        self.posts[delivery.key] = (delivery.place, delivery.part)
        return delivery.key

    async def find(self, delivery):
        return delivery.key if delivery.key in self.posts else None

    async def edit(self, place, message_id, part):
        self.posts[message_id] = (place, part)

    async def history(self, place, limit):
        return []

    async def written_since(self, channel, since):
        return []

    async def show_working(self, message, working):
        pass

    async def is_staff(self, person):
        return person == AGENT

    # What people do

    async def say(self, text, person=CUSTOMER, thread=None, **how):
        message = Message("toy", "lobby", str(next(self._ids)), thread, person, text, now(), **how)
        await self.listener.message_posted(message)
        return message.id

    async def press(self, action, person=AGENT):
        return await self.listener.clicked(Click("toy", str(next(self._ids)), action, person))

    def posts_in(self, channel):
        return [post for place, post in self.posts.values() if place.channel == channel]


class ToySettings(PlatformSettings):
    toy_channels: Annotated[tuple[Channel, ...], channel_list(str.lower)] = ()
    toy_staff_channel: str | None = None
    _chat: ToyChat = PrivateAttr(default_factory=ToyChat)

    def platforms(self):
        own = Platform(self.toy_channels, self.toy_staff_channel, lambda: self._chat)
        return {"toy": own} | super().platforms()
