"""Makes every form safe to send twice: the second send only lands where the first did.

A route takes part by answering with a redirect whenever it has changed something.
"""

import hashlib
from collections.abc import Awaitable, Callable

import anyio
from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from adapters.web.console.access import Fields, SignedIn
from adapters.web.forms import ONCE
from adapters.web.submissions import Submission
from storage.leases import Leases


class SentBefore(Exception):
    def __init__(self, led_to: str) -> None:
        self.led_to = led_to


def only_once(leases: Leases) -> Callable[..., Awaitable[None]]:
    """A dependency for routes behind the sign-in. It needs `recording_sends` around them."""

    async def check(request: Request, fields: Fields, agent: SignedIn) -> None:
        if request.method != "POST" or ONCE not in fields:
            return
        content = {
            "by": agent.name,
            "to": [request.url.path, request.url.query],
            "fields": fields | {"csrf": ""},  # it changes with each sign-in
            "files": request.state.upload.digest(),
        }
        submission = Submission(leases, fields[ONCE], content)
        request.state.turn = submission
        # Waiting in a thread could leave none for the send that is waited for.
        while not await run_in_threadpool(submission.take_turn):  # noqa: ASYNC110
            await anyio.sleep(0.1)
        if led_to := await run_in_threadpool(submission.begin):
            raise SentBefore(led_to)
        request.state.begun = submission

    return check


def recording_sends(app: ASGIApp) -> ASGIApp:
    """Stores where a send led before the browser learns it."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        state = scope.setdefault("state", {})
        state["upload"] = upload = _Upload(Headers(scope=scope).get("content-type", ""))

        async def receive_and_digest() -> Message:
            message = await receive()
            upload.add(message.get("body", b""))
            return message

        async def finish(led_to: str | None) -> None:
            if submission := state.pop("begun", None):
                await run_in_threadpool(submission.finish, led_to)

        async def finish_and_send(message: Message) -> None:
            if message["type"] == "http.response.start":
                await finish(Headers(raw=message["headers"]).get("location"))
            await send(message)

        try:
            await app(scope, receive_and_digest, finish_and_send)
        except Exception:
            await finish(None)
            raise
        finally:
            if submission := state.pop("turn", None):
                await run_in_threadpool(submission.end_turn)

    return serve


class _Upload:
    """Tells multipart bodies apart, but for the boundary, which a browser draws for each send."""

    def __init__(self, content_type: str) -> None:
        self._boundary = content_type.partition("boundary=")[2].strip('"').encode("latin-1")
        self._hash = hashlib.sha256()
        self._tail = b""

    def add(self, chunk: bytes) -> None:
        if length := len(self._boundary):
            data = (self._tail + chunk).replace(self._boundary, b"")
            self._hash.update(data[:-length])
            self._tail = data[-length:]

    def digest(self) -> str:
        return (self._hash.digest() + self._tail).hex()
