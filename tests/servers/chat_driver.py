"""What a test can do on either chat platform, and what it can see there.

The servers run in the test's event loop, so drive a `deskhand run` process with asyncio.
"""

import asyncio
import mimetypes
import time
from abc import ABC, abstractmethod
from dataclasses import dataclass, field

from aiohttp import web


@dataclass
class Said:
    """A message from a person or from another bot."""

    id: str
    channel: str
    thread: str | None
    user: str
    text: str
    raw: dict = field(repr=False, default_factory=dict)

    @property
    def root(self):
        return self.thread or self.id


@dataclass
class Reply:
    """A message from the bot under test, as a reader sees it. An edit changes it in place."""

    id: str
    channel: str
    thread: str | None
    replies_to: str | None = None
    private_to: str | None = None
    text: str = ""
    """Without marks and escapes; a link is its label."""
    markup: str = field(repr=False, default="")
    links: list[str] = field(default_factory=list)
    buttons: list[str] = field(default_factory=list)
    """Their labels."""
    menu: list[str] = field(default_factory=list)
    """The labels in its overflow menu."""
    raw: dict = field(repr=False, default_factory=dict)


@dataclass
class ShownForm:
    title: str
    values: dict[str, str]
    """What each field holds, by its label."""
    user: str
    raw: dict = field(repr=False)


@dataclass
class Press:
    """A click or a submitted form, and what came of it."""

    user: str
    raw: dict = field(repr=False)
    acknowledged: bool = False
    private: list[Reply] = field(default_factory=list)
    form: ShownForm | None = None


@dataclass
class Fault:
    """What happens to the bot's next post."""

    kind: str
    stored: bool
    reached: asyncio.Event = field(default_factory=asyncio.Event)
    released: asyncio.Event = field(default_factory=asyncio.Event)

    def release(self):
        """End a stall. The call then fails, so a post that was not stored never is."""
        self.released.set()


async def until(condition, waiting_for="the condition", seconds=20):
    """Poll until `condition()` is true, and return its value."""
    try:
        async with asyncio.timeout(seconds):
            while not (value := condition()):  # noqa: ASYNC110
                await asyncio.sleep(0.005)
    except TimeoutError:
        raise AssertionError(f"Waited {seconds} s in vain for {waiting_for}.") from None
    return value


class Connection:
    def __init__(self, socket, request):
        self.socket = socket
        self.transport = request.transport
        self.silent = False

    async def send(self, frame):
        if not self.silent and not self.socket.closed and not self.transport.is_closing():
            await self.socket.send_json(frame)


class ChatServer(ABC):
    name: str
    # Channels
    support: str
    other: str
    staff_channel: str
    forum: str
    # People. The agent is staff through `staff_group`, a user group or a role.
    customer: str
    second_customer: str
    agent: str
    staff_group: str
    bot: str

    def __init__(self):
        self.broadcast = False
        """Slack gives an event to one connection, unless this is set. Discord gives it to all."""
        self.revoked = False
        """The API refuses the bot's token."""
        self.patience = 20
        """Seconds that each wait lasts."""
        self.posts: list[Reply] = []
        """All that the bot has posted, except private replies."""
        self.pinged: list[str] = []
        """User and group ids, and "everyone", that the bot's messages would have notified."""
        self.ack_latencies: list[float] = []
        self.refusals: list[str] = []
        """The error of every call that was refused."""
        self.working: set[str] = set()
        """Ids of the messages that show the working sign now."""
        self.worked_on: set[str] = set()
        """Ids of the messages that have ever shown it."""
        self.post_allowance = None
        """(burst, per second): more posts than that in one channel are refused with a 429."""
        self.rate_limit_hits = 0
        self.days_ago = 0
        """Backdates what is written. Time never runs back, so start with the oldest."""
        self.files: dict[str, bytes] = {}
        self.downloads: list[str] = []
        self.connections: list[Connection] = []
        self._allowances = {}
        self._faults: list[Fault] = []
        self._stalls: list[Fault] = []

    async def start(self):
        app = web.Application(client_max_size=2**22)
        self._add_routes(app)
        app.router.add_get("/files/{id}", self._serve_file)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.address = "{}:{}".format(*self._runner.addresses[0])
        return self

    async def stop(self):
        for fault in self._stalls:
            fault.release()
        self.drop_sockets()
        if self._runner.server:
            await self._runner.cleanup()

    def time_ns(self):
        return time.time_ns() - int(self.days_ago * 86_400e9)

    def environment(self, **settings):
        """`settings` lose their prefix: `silence_seconds=1`, `channels="C1:mentions"`."""
        return {
            f"DESKHAND_{name.upper()}": str(value)
            for name, value in self.settings(**settings).items()
        }

    def settings(self, **settings):
        """The same, by the names of the settings' fields."""
        defaults = {
            "staff": self.staff_group,
            "channels": f"{self.support},{self.forum}",
            "staff_channel": self.staff_channel,
        }
        merged = {**defaults, **self._access(settings), **settings}
        return {f"{self.name}_{name}": value for name, value in merged.items()}

    async def until(self, condition, waiting_for="the condition"):
        try:
            return await until(condition, waiting_for, self.patience)
        except AssertionError as error:
            raise AssertionError(f"{error} Posts: {self.posts}. Refused: {self.refusals}") from None

    async def wait_connected(self, count=1):
        await self.until(lambda: len(self._listening()) >= count, f"{count} connection(s)")

    # People act

    async def say(
        self, text, *, channel=None, thread=None, user=None, mention=False, attachment=False
    ) -> Said:
        """`thread` is an id, or the `Said` or `Reply` in whose thread to write.

        `attachment` is True for a file that cannot be had, or the content of files by their names.
        """
        channel, thread = self._place(channel, thread)
        return await self._say(text, channel, thread, user or self.customer, mention, attachment)

    async def dm(self, text, *, user=None, **options) -> Said:
        user = user or self.customer
        return await self.say(text, channel=self.dm_channel(user), user=user, **options)

    async def bot_says(self, text, *, channel=None, thread=None, webhook=False) -> Said:
        """Another bot, or a webhook, posts."""
        return await self._bot_says(text, *self._place(channel, thread), webhook)

    async def click(self, reply, label, *, user=None) -> Press:
        """Press the one button whose label contains `label`, and wait for the acknowledgement."""
        press = await self.begin_click(reply, label, user=user)
        await self.until(lambda: press.acknowledged, "the click to be acknowledged")
        return press

    async def begin_click(self, reply, label, *, user=None) -> Press:
        matching = [i for i, shown in enumerate(reply.buttons) if label in shown]
        exact = [i for i in matching if reply.buttons[i] == label]
        assert len(exact or matching) == 1, f"{label!r} names no one button of {reply.buttons}"
        return await self._click(reply, (exact or matching)[0], user or self.customer)

    async def verify(self, reply, *, user=None) -> Press:
        """Choose Verify in the post's menu."""
        press = await self._verify(reply, user or self.agent)
        await self.until(lambda: press.acknowledged, "the choice to be acknowledged")
        return press

    async def submit(self, form, values=None) -> Press:
        """`values` are by label; other fields keep what they held."""
        assert set(values or {}) <= set(form.values), f"The fields are {list(form.values)}"
        press = await self._submit(form, {**form.values, **(values or {})})
        await self.until(lambda: press.acknowledged, "the form to be acknowledged")
        return press

    async def react(self, message, emoji="👍", *, user=None):
        await self._react(message, emoji, user or self.customer, True)

    async def unreact(self, message, emoji="👍", *, user=None):
        await self._react(message, emoji, user or self.customer, False)

    # The bot is watched

    def posts_after(self, said) -> list[Reply]:
        """What the bot has posted since `said`, in its thread or DM or as a reply to it."""
        is_dm = said.channel == self.dm_channel(said.user)
        return [
            post
            for post in self.posts_in(said.channel)
            if self._order(post.id) > self._order(said.id)
            and (is_dm or post.thread == said.root or post.replies_to == said.id)
        ]

    def posts_in(self, channel) -> list[Reply]:
        return [post for post in self.posts if post.channel == channel]

    async def replies_to(self, said, count=1) -> list[Reply]:
        """Wait for at least `count` of `posts_after(said)`, and return them all."""
        await self.until(lambda: len(self.posts_after(said)) >= count, f"a reply to {said}")
        return self.posts_after(said)

    async def private_reply(self, press) -> Reply:
        return (await self.until(lambda: press.private, "a private reply"))[0]

    async def form(self, press) -> ShownForm:
        return await self.until(lambda: press.form, "a form")

    # Things go wrong

    def go_silent(self):
        """The sockets that are open stay open, and never say anything again."""
        for connection in self.connections:
            connection.silent = True

    def drop_sockets(self):
        for connection in self.connections:
            connection.silent = True
            connection.transport.abort()

    def fail_next_post(self, *, stored=False) -> Fault:
        """Answer it with a 503."""
        return self._plan("fail", stored)

    def cut_next_post(self, *, stored=True) -> Fault:
        """Close its connection without an answer."""
        return self._plan("cut", stored)

    def stall_next_post(self, *, stored=False) -> Fault:
        """Leave it unanswered. Await `fault.reached.wait()`, then kill the bot or `release()`."""
        self._stalls.append(self._plan("stall", stored))
        return self._stalls[-1]

    def rate_limit_next_post(self) -> Fault:
        return self._plan("rate limit", False)

    def _plan(self, kind, stored):
        self._faults.append(Fault(kind, stored))
        return self._faults[-1]

    def _is_over_the_limit(self, channel):
        burst, per_second = self.post_allowance
        left, then = self._allowances.get(channel, (burst, 0))
        left = min(burst, left + (time.monotonic() - then) * per_second)
        self._allowances[channel] = (left - 1 if left >= 1 else left), time.monotonic()
        return left < 1

    async def _posting(self, request, channel, store):
        """Run `store`, which returns the response, through the next planned fault."""
        if self.post_allowance and self._is_over_the_limit(channel):
            self.rate_limit_hits += 1
            return self._rate_limited(seconds=1)
        if not self._faults:
            return await store()
        fault = self._faults.pop(0)
        if fault.stored:
            await store()
        fault.reached.set()
        if fault.kind == "rate limit":
            return self._rate_limited()
        if fault.kind == "cut":
            request.transport.abort()
        if fault.kind == "stall":
            await fault.released.wait()
        return web.Response(status=503, text="<h1>Unavailable</h1>", content_type="text/html")

    def _uploaded(self, attachment):
        """The id, name, media type, size and address of each file."""
        for name, content in ({"screen.png": None} if attachment is True else attachment).items():
            id_ = str(len(self.files) + 1)
            self.files[id_] = content
            media_type = mimetypes.guess_type(name)[0] or "application/octet-stream"
            yield id_, name, media_type, len(content or "?"), f"http://{self.address}/files/{id_}"

    async def _serve_file(self, request):
        self.downloads.append(id_ := request.match_info["id"])
        if self.files[id_] is None:
            raise web.HTTPNotFound
        return web.Response(body=self.files[id_])

    def _listening(self):
        return [connection for connection in self.connections if not connection.silent]

    def _place(self, channel, thread):
        if isinstance(thread, Said | Reply):
            return thread.channel, thread.thread or thread.id
        return channel or self.support, thread

    @staticmethod
    def _order(message_id):
        return int(message_id.replace(".", ""))

    @abstractmethod
    def dm_channel(self, user) -> str: ...

    @abstractmethod
    def mention(self, user) -> str:
        """The markup that mentions a person, for use in `say`."""

    @abstractmethod
    async def open_post(self, title, text, *, user=None, delay=0) -> Said:
        """Start a forum post, whose first message follows `delay` seconds after its thread."""

    @abstractmethod
    async def forward(self, text, comment="", *, channel=None, user=None, mention=False) -> Said:
        """Forward someone's message with this text."""

    @abstractmethod
    async def redeliver(self, said_or_press, times=1): ...

    @abstractmethod
    async def edit(self, said, text): ...

    @abstractmethod
    async def delete(self, said): ...

    @abstractmethod
    def forget_undelivered(self):
        """Events that no bot has taken are never sent again, as after a longer absence."""

    @abstractmethod
    def person(self, number) -> str:
        """The id of one of any number of further customers."""
