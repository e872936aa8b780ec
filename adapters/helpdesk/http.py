"""Requests that write. Repeating one could store it twice, so the caller decides on that."""

from contextlib import suppress
from threading import Event
from typing import Annotated, Any, TypeVar

import httpx
from pydantic import StringConstraints

from bot.helpdesk.protocol import HelpdeskRefused, HelpdeskUnavailable
from bot.markdown import gist
from retrieval.redaction import mask_secrets
from sync.settings import SyncSettings
from sync.sources.helpdesk import REFUSED, ApiModel
from sync.sources.http import MAX_API_BYTES, Http, answered, asked_wait, where

# Stopping waits for a request that is under way.
TIMEOUT_SECONDS = 15
_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.LocalProtocolError, httpx.ProxyError)
_NOT_NOW = (httpx.codes.REQUEST_TIMEOUT, httpx.codes.CONFLICT, httpx.codes.TOO_MANY_REQUESTS)

Id = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_-]{1,64}$")]
"""It goes into addresses and posts."""
Model = TypeVar("Model", bound=ApiModel)


class NotFound(HelpdeskRefused):
    pass


class SingleTry(Http):
    def __init__(self, base: str, settings: SyncSettings, url_setting: str) -> None:
        timeout = min(settings.sync_timeout_seconds, TIMEOUT_SECONDS)
        quick = SyncSettings(sync_timeout_seconds=timeout)
        super().__init__(base, quick, Event())
        self._url_setting = url_setting

    def send(
        self, method: str, target: str, *, max_bytes: int = MAX_API_BYTES, **request: Any
    ) -> httpx.Response:
        url = httpx.URL(self.base + target)
        try:
            response = self._once(method, url, max_bytes, request)
        except httpx.RequestError as error:
            # Only the name: the text may quote our headers, credentials included.
            raise HelpdeskUnavailable(
                f"{where(url)} did not answer ({type(error).__name__}). "
                f"Check {self._url_setting} and the network.",
                may_have_arrived=not isinstance(error, _NEVER_SENT),
            ) from None
        if response.is_server_error or response.status_code in _NOT_NOW:
            raise HelpdeskUnavailable(
                f"{_complaint(response)}. If that lasts, check the helpdesk's status and limits.",
                may_have_arrived=response.is_server_error,
                wait_seconds=asked_wait(response),
            )
        if response.is_redirect:
            raise HelpdeskRefused(
                f"{answered(response)}, which is not followed. Check {self._url_setting}."
            )
        if response.status_code == httpx.codes.NOT_FOUND:
            raise NotFound(
                f"{answered(response)}. Unless that was deleted, check {self._url_setting}."
            )
        return response


def read(model: type[Model], response: httpx.Response, if_refused: str, if_invalid: str) -> Model:
    """The two texts name the fix: after a 401 or 403, and after any other refusal."""
    if not response.is_success:
        fix = if_refused if response.status_code in REFUSED else if_invalid
        raise HelpdeskRefused(f"{_complaint(response)}. {fix}")
    try:
        return model.model_validate_json(response.content)
    except ValueError:
        raise HelpdeskUnavailable(
            f"{where(response.url)} did not send what its API promises. Check the address.",
            may_have_arrived=True,
        ) from None


def _complaint(response: httpx.Response) -> str:
    reasons: list[str] = []
    with suppress(ValueError):
        reasons = _reasons_in(response.json())
    said = gist(mask_secrets("; ".join(dict.fromkeys(reasons))), 200)
    return f"{answered(response)} ({said})" if said else answered(response)


def _reasons_in(body: object) -> list[str]:
    """Both vendors nest them, and not always in the same way."""
    if isinstance(body, list):
        return [reason for each in body for reason in _reasons_in(each)]
    if not isinstance(body, dict):
        return []
    texts = (body.get(name) for name in ("description", "message", "error"))
    own = [text for text in texts if isinstance(text, str)]
    return own[:1] + _reasons_in(list(body.values()))
