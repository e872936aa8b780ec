"""The HTTP client of every source: tied to one host, patient with limits, and interruptible."""

import ssl
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import cache
from threading import Event
from typing import Any, Self

import httpx
import tenacity

from sync.settings import SyncSettings
from sync.source import SourceFailed, Stopped
from sync.sources.private_network import PublicOnly

USER_AGENT = "Deskhand"
MAX_API_BYTES = 64_000_000
MAX_WAIT_SECONDS = 900
MAX_THROTTLED_TRIES = 10


class Unreachable(SourceFailed):
    """The server did not answer, or kept answering with errors."""


class TooLarge(SourceFailed):
    pass


class Http:
    """Follows no redirect by itself, so credentials and requests stay on the one host."""

    def __init__(
        self, base: str, settings: SyncSettings, stop: Event, confined: bool = False
    ) -> None:
        self.base = base
        self._settings = settings
        self._stop = stop
        guard = PublicOnly(settings.source_private_hosts, _trusted_certificates())
        self._client = httpx.Client(
            headers={"User-Agent": USER_AGENT},
            timeout=settings.sync_timeout_seconds,
            verify=_trusted_certificates(),
            transport=guard if confined else None,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def send(
        self, method: str, target: str, *, max_bytes: int = MAX_API_BYTES, **request: Any
    ) -> httpx.Response:
        """Request a path or a URL on this host. Only 429 and 5xx are errors here."""
        url = httpx.URL(self.base + target if target.startswith("/") else target)
        if not same_host(url, self.base):
            raise SourceFailed(f"{url.host} is not the source's host, so it was not contacted.")
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(httpx.TransportError)
            | tenacity.retry_if_result(_is_transient),
            wait=self._delay,
            stop=self._has_tried_enough,
            sleep=self.pause,
            retry_error_callback=lambda state: state.outcome.result() if state.outcome else None,
        )
        try:
            response: httpx.Response = retrying(self._once, method, url, max_bytes, request)
        except httpx.RequestError as error:
            # A complaint about our own request would quote its headers, credentials included.
            quotes_us = isinstance(error, httpx.LocalProtocolError)
            cause = type(error).__name__ if quotes_us else str(error) or type(error).__name__
            raise Unreachable(
                f"{where(url)} could not be read ({cause}). Check the address and the network."
            ) from None
        if response.status_code == httpx.codes.TOO_MANY_REQUESTS:
            raise SourceFailed(
                f"{where(url)} keeps answering 429: its rate limit is used up. "
                "The next sync carries on; --every can make syncs rarer."
            )
        if response.is_server_error:
            raise Unreachable(f"{answered(response)}. Try again once the server has recovered.")
        return response

    def pause(self, seconds: float) -> None:
        if self._stop.wait(seconds):
            raise Stopped

    def _once(
        self, method: str, url: httpx.URL, max_bytes: int, request: Mapping[str, Any]
    ) -> httpx.Response:
        self.pause(0)
        deadline = time.monotonic() + self._settings.sync_timeout_seconds
        with self._client.stream(method, url, **request) as response:
            # Each piece is unpacked whole, and a second layer makes that a million times its size.
            if len(response.headers.get_list("Content-Encoding", split_commas=True)) > 1:
                raise TooLarge(f"{where(url)} is compressed twice. Mend the server's settings.")
            body = bytearray()
            for piece in response.iter_bytes():
                body += piece
                if len(body) > max_bytes:
                    raise TooLarge(
                        f"{where(url)} is larger than {max_bytes:,} bytes. Check the address; "
                        "for a site's pages, raise DESKHAND_CRAWL_MAX_PAGE_BYTES."
                    )
                if time.monotonic() > deadline:
                    raise httpx.ReadTimeout("the response came too slowly")
        headers = httpx.Headers(response.headers)
        headers.pop("Content-Encoding", None)
        return httpx.Response(
            response.status_code, headers=headers, content=bytes(body), request=response.request
        )

    def _delay(self, state: tenacity.RetryCallState) -> float:
        backoff = tenacity.wait_exponential(multiplier=self._settings.sync_retry_seconds, max=60)
        response = _response_of(state)
        return max(backoff(state), asked_wait(response) if response else 0)

    def _has_tried_enough(self, state: tenacity.RetryCallState) -> bool:
        response = _response_of(state)
        throttled = response is not None and response.status_code == httpx.codes.TOO_MANY_REQUESTS
        tries = MAX_THROTTLED_TRIES if throttled else self._settings.sync_retries + 1
        return state.attempt_number >= tries or state.upcoming_sleep > MAX_WAIT_SECONDS


def same_host(url: str | httpx.URL, other: str | httpx.URL) -> bool:
    """The same name and port, where http's and https's own ports count as one."""
    first, second = httpx.URL(url), httpx.URL(other)
    return (first.host, first.port) == (second.host, second.port)


def where(url: httpx.URL) -> str:
    return str(url.copy_with(query=None, fragment=None))


def answered(response: httpx.Response) -> str:
    return f"{where(response.url)} answered {response.status_code} {response.reason_phrase}".strip()


@cache
def _trusted_certificates() -> ssl.SSLContext:
    return httpx.create_ssl_context()


def _is_transient(response: httpx.Response) -> bool:
    return response.is_server_error or response.status_code == httpx.codes.TOO_MANY_REQUESTS


def _response_of(state: tenacity.RetryCallState) -> httpx.Response | None:
    return state.outcome.result() if state.outcome and not state.outcome.failed else None


def asked_wait(response: httpx.Response) -> float:
    headers = response.headers
    with suppress(KeyError, ValueError):
        return float(headers["Retry-After"])
    with suppress(KeyError, ValueError):
        return parsedate_to_datetime(headers["Retry-After"]).timestamp() - time.time()
    if response.status_code == httpx.codes.TOO_MANY_REQUESTS:
        with suppress(KeyError, ValueError):
            return float(headers["X-RateLimit-Reset"]) - time.time()  # Intercom: a Unix time
        with suppress(KeyError, ValueError):
            return float(headers["RateLimit-Reset"])  # Zendesk: seconds
    return 0
