"""What every response shares: protective headers, static files, and errors in words."""

import logging
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from adapters.web.console.resends import SentBefore, recording_sends
from adapters.web.pages import go_to, page
from retrieval.indexes.protocol import IndexUnavailable
from retrieval.models.torch_models import ModelUnavailable
from storage.database import DatabaseUnavailable
from storage.errors import DeskhandError

log = logging.getLogger(__name__)

HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src 'self'; "
    "script-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}
_OUTAGES = (IndexUnavailable, DatabaseUnavailable, ModelUnavailable)
_PLAINER = {
    "Not Found": "There is nothing at this address. Check the link.",
    "Method Not Allowed": "This address does not take that kind of request.",
}


def site(
    routers: Iterable[APIRouter],
    sample: bool,
    handlers: Mapping[type[Exception], Callable[[Request, Any], Response]],
) -> FastAPI:
    web = FastAPI(openapi_url=None, redirect_slashes=False)
    web.state.sample = sample
    for router in routers:
        web.include_router(router)
    web.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    web.add_middleware(recording_sends)
    web.add_middleware(_with_headers)
    for kind, handler in {**handlers, SentBefore: _land_again}.items():
        web.add_exception_handler(kind, handler)
    for kind in (HTTPException, RequestValidationError, DeskhandError, Exception):
        web.add_exception_handler(kind, _explain)
    return web


def _with_headers(app: ASGIApp) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                _protect(MutableHeaders(scope=message))
            await send(message)

        await app(scope, receive, send_with_headers)

    return serve


def _protect(headers: MutableHeaders) -> None:
    for name, value in HEADERS.items():
        headers.setdefault(name, value)


def _land_again(_: Request, sent: Any) -> Response:
    return go_to(sent.led_to)


def _explain(request: Request, error: Exception) -> Response:
    unsent = getattr(request.state, "form", None)
    status, message = _status_and_message(request, error)
    response = (
        JSONResponse({"error": message}, status)
        if request.url.path.startswith("/api/")
        else page(request, "error", status, message=message, code=status, unsent=unsent)
    )
    # Unexpected errors are answered outside the middleware.
    _protect(response.headers)
    response.headers.update(getattr(error, "headers", None) or {})
    if status == 503:
        response.headers["Retry-After"] = "30"
    return response


def _status_and_message(request: Request, error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        return error.status_code, _PLAINER.get(error.detail, error.detail)
    if isinstance(error, RequestValidationError):
        problem = error.errors()[0]
        return 400, f"{problem['loc'][-1]}: {problem['msg']}. Check the link."
    if isinstance(error, _OUTAGES):
        log.error("%s", error)
        # Causes name hosts and paths, so only staff read them.
        signed_in = hasattr(request.state, "agent")
        is_for_a_page = isinstance(error, DatabaseUnavailable) and "/api/" not in request.url.path
        part = "The database" if is_for_a_page else "Search"
        return 503, str(error) if signed_in else f"{part} is unavailable. Try again in a moment."
    if isinstance(error, DeskhandError) and hasattr(request.state, "agent"):
        return 409, str(error)
    if isinstance(error, DeskhandError):
        log.error("%s", error)
    return 500, "Something went wrong in Deskhand. Its log has the cause."
