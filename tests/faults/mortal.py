"""`deskhand run` as a process that can be told to `kill -9` itself at a step.

The steps are seen from outside the product: each commit that writes, through SQLAlchemy's events,
and each write to an index, through Python's audit events.
"""

import asyncio
import faulthandler
import multiprocessing
import os
import re
import signal
import sys
import threading
import time
from collections import Counter

from sqlalchemy import Engine, event
from sqlalchemy.orm import Session

PATIENCE_SECONDS = 120
_WRITE = re.compile(r"(INSERT INTO|UPDATE|DELETE FROM) (\w+)")
_CLUSTER_WRITE = re.compile(rb"(?:PUT|POST) \S*/(_bulk|_mapping|_refresh|_aliases)")
# These are written on a timer, and only say who is alive.
_BOOKKEEPING = {"leases", "jobs", "flags"}

# Forking from a process that has done the imports makes hundreds of starts affordable.
_NURSERY = multiprocessing.get_context("forkserver")
_NURSERY.set_forkserver_preload(
    [
        __name__,
        "deskhand.cli",
        "deskhand.runtime.service",
        "adapters.slack.chat",
        "adapters.discord.chat",
        "retrieval.indexes.elastic",
        "retrieval.indexes.embedded",
        "retrieval.models.onnx_models",
        "psycopg",
    ]
)


class Mortal:
    def __init__(self, environment, log):
        self._log = log
        self._pipe, theirs = _NURSERY.Pipe()
        log.write_text("")
        self._process = _NURSERY.Process(target=_serve, args=(environment, log, theirs))
        self._process.start()
        self.pid = self._process.pid

    @property
    def log(self):
        return self._log.read_text()

    @property
    def is_alive(self):
        return self._process.is_alive()

    async def ready(self):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while "Ready: " not in self.log:
            if self.is_alive and time.monotonic() > deadline:
                os.kill(self.pid, signal.SIGABRT)  # which logs where each thread is
            assert self.is_alive, f"No start:\n{self.log}"
            await asyncio.sleep(0.05)
        self.url = re.search(r"serving (http://[\d.:]+)", self.log)[1]
        return self

    async def watch(self, die_at=None):
        """Count steps from now on, and return those since the last call."""
        self._pipe.send(die_at)
        return await asyncio.to_thread(self._pipe.recv)

    async def kill(self):
        self._process.kill()
        await asyncio.to_thread(self._process.join)


def _serve(environment, log, pipe):
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(log.parent)
    with log.open("a") as file:
        os.dup2(file.fileno(), sys.stderr.fileno())
    faulthandler.enable()
    from deskhand.cli import main

    threading.Thread(target=_Steps().obey, args=[pipe], daemon=True).start()
    sys.argv = ["deskhand", "run"]
    main()


class _Steps:
    def __init__(self):
        self._seen, self._counts, self._die_at = [], Counter(), None
        self._own = threading.local()

    def obey(self, pipe):
        """Nothing is hooked until the first order, so a process that gets none runs as it is."""
        order = pipe.recv()
        event.listen(Engine, "begin", lambda _: vars(self._own).update(tables=set()))
        event.listen(Engine, "before_cursor_execute", self._executing)
        event.listen(Engine, "commit", lambda _: self._committing("before"))
        event.listen(Session, "after_commit", lambda _: self._committing("after"))
        sys.addaudithook(self._audited)
        while True:
            seen, self._seen, self._counts, self._die_at = self._seen, [], Counter(), order
            pipe.send(seen)
            order = pipe.recv()

    def _executing(self, _connection, _cursor, statement, *_):
        if (write := _WRITE.match(statement)) and write[2] not in _BOOKKEEPING:
            vars(self._own).setdefault("tables", set()).add(f"{write[1].split()[0]} {write[2]}")

    def _committing(self, when):
        if tables := vars(self._own).get("tables"):
            self._reached(f"{when} commit of {', '.join(sorted(tables)).lower()}")

    def _audited(self, name, arguments):
        if name == "os.rename" and str(arguments[1]).endswith("manifest.json"):
            self._reached("before the index's manifest")
        elif name == "http.client.send" and (write := _CLUSTER_WRITE.match(bytes(arguments[1]))):
            self._reached(f"before {write[1].decode()}")

    def _reached(self, name):
        self._counts[name] += 1
        step = f"{name} #{self._counts[name]}"
        self._seen.append(step)
        if step == self._die_at:
            os.kill(os.getpid(), signal.SIGKILL)
