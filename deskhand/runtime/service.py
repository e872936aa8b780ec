"""Everything that `deskhand run` keeps going, and the order in which it starts and stops."""

import asyncio
import contextlib
import ctypes
import gc
import logging
import platform
import signal
from collections.abc import AsyncIterator, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from adapters.web.monitoring import Metrics
from adapters.web.running import announced
from adapters.web.server import WebServer
from bot.chat import Listener
from bot.staff.actions import ACTIONS, Action
from bot.worker import Worker
from deskhand.application import Application
from deskhand.checks import check_channels
from deskhand.env_tokens import EnvTokens
from deskhand.runtime.connections import Connections
from deskhand.runtime.periodic import Periodic
from deskhand.runtime.web import chat_sign_in_link, web_app
from deskhand.runtime.workflow import Workflow
from storage.errors import DeskhandError
from storage.polling import paced
from sync.schedule import Schedule

log = logging.getLogger(__name__)

# How long the work in hand may take after a signal. What is left is in the database.
GRACE_SECONDS = 20
CATCH_UP_WAIT_SECONDS = 15
_M_ARENA_MAX = -8  # from malloc.h


class Service:
    def __init__(
        self, app: Application, actions: Sequence[Action] = ACTIONS, env_file: Path | None = None
    ) -> None:
        """`env_file` is where the console may put chat tokens."""
        self._app = app
        self._models_loaded = False
        self._problems: dict[str, str | None] = {}
        self._workflow = Workflow(app, actions=actions)
        self._chats = self._workflow.chats
        self._connections = Connections(app, self._workflow, EnvTokens(env_file))
        self._metrics = Metrics(
            self._workflow.inbox.depth, app.catalog, self._workflow.review.unsent
        )

    async def run_until_signalled(self, on_ready: Callable[[str], None]) -> None:
        async def serve() -> None:
            async with self.running() as url:
                await asyncio.to_thread(on_ready, url)
                gc.freeze()  # or each full collection stops every thread to walk the libraries
                await asyncio.Future()

        loop, serving = asyncio.get_running_loop(), asyncio.create_task(serve())
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(serving.cancel))
        with contextlib.suppress(asyncio.CancelledError):
            await serving
        log.info("Stopped.")

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[str]:
        """Yields the web server's address. Parts stop in the reverse order of their start."""
        app, workflow = self._app, self._workflow
        # The default pool has six threads on two cores, too few to keep acknowledging events.
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(32))
        async with contextlib.AsyncExitStack() as started:
            web = WebServer(app.settings)
            started.push_async_callback(web.stop)
            web.start(web_app(app, workflow, self._check_parts, self._metrics, self._connections))
            started.enter_context(announced(app.database, web.url))
            events = workflow.events(partial(chat_sign_in_link, app, served_at=web.url))
            started.push_async_callback(self._connections.stop)
            await self._connections.start(events)
            started.push_async_callback(workflow.indicators.finish)
            periodic = Periodic()
            started.push_async_callback(asyncio.to_thread, periodic.stop)
            for name in app.settings.platforms():
                periodic.every(2, f"Catching up on {name}", partial(self._catch_up, name, events))
            periodic.every(1, "Following the settings", app.stored_settings.refresh)
            await asyncio.to_thread(self._prepare)
            # An agent may have replied meanwhile to a question that is still in the queue.
            with contextlib.suppress(TimeoutError):
                tried = asyncio.gather(*(c.tried.wait() for c in workflow.catch_ups.values()))
                await asyncio.wait_for(tried, CATCH_UP_WAIT_SECONDS)
            schedule = Schedule(app.catalog, app.syncer, app.settings)
            started.push_async_callback(asyncio.to_thread, schedule.stop)
            periodic.every(1, "Starting syncs", paced(app.database, schedule.start_due))
            update_index = partial(app.indexer.catch_up, wait=False)
            periodic.every(0.5, "Updating the index", paced(app.database, update_index))
            periodic.every(3, "Embedding headings", app.search.embed_ahead)
            periodic.every(3600, "Pruning the change log", app.indexer.prune_log)
            periodic.every(3, "Following the tokens", self._connections.follow)
            workflow.add_jobs(periodic)
            for workers in workflow.workers(self._metrics):
                await started.enter_async_context(_working(workers))
            chats = " and ".join(self._chats) or "no chat (no token is set)"
            log.info("Ready: answering on %s, serving %s", chats, web.url)
            yield web.url

    async def _catch_up(self, platform: str, listener: Listener) -> None:
        if catch_up := self._workflow.catch_ups.get(platform):
            await catch_up.check(listener)

    def _prepare(self) -> None:
        if trust := self._app.engine.replier.trust:
            trust.start()
        self._app.load_models()
        if self._chats:
            self._app.classifier.load()
        self._models_loaded = True
        try:
            check_channels(self._app)
            # Another model's index can serve by keywords while the new one is being built.
            if self._app.index.state() is None:
                self._app.indexer.catch_up(wait=False)
        except DeskhandError as error:
            log.error("%s", error)

    def _check_parts(self) -> dict[str, str | None]:
        failures = (catch_up.write_failure for catch_up in self._workflow.catch_ups.values())
        unwritable = next(filter(None, failures), None)
        problems = {
            "models": None if self._models_loaded else "They are still loading.",
            "database": _failure_of(self._app.database.check) or unwritable,
            "index": self._app.indexer.problem(),
        }
        for name, chat in list(self._chats.items()):
            problems[name] = self._held_for(name) if chat.connected else "It is not connected."
        problems = dict.fromkeys(self._connections.problems, "It is not connected.") | problems
        for part, problem in problems.items():
            if problem and problem != self._problems.get(part) and self._models_loaded:
                log.warning("Not ready (%s): %s", part, problem)
        self._problems = problems
        return problems

    def _held_for(self, platform: str) -> str | None:
        with contextlib.suppress(DeskhandError):  # the database is a part of its own
            for held in self._workflow.review.held():
                if held.platform == platform and held.is_an_outage(self._app.settings):
                    return f"Posts for channel {held.channel} are held. {held.error}"
        return None


@contextlib.asynccontextmanager
async def _working(workers: Sequence[Worker]) -> AsyncIterator[None]:
    running = asyncio.gather(*(worker.run() for worker in workers))
    try:
        yield
    finally:
        for worker in workers:
            worker.stop()
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(running, GRACE_SECONDS / 2)


def _failure_of(check: Callable[[], None]) -> str | None:
    try:
        check()
    except DeskhandError as error:
        return str(error)
    return None


def share_one_heap() -> None:
    """Keeps memory flat: glibc gives each thread a heap, which grows to the most it ever held."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
