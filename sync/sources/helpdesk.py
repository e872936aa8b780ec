"""Reading helpdesks' JSON, where a bad page fails the sync but a bad record costs only itself."""

from collections.abc import Callable
from typing import Any, TypeVar

import httpx
from pydantic import BaseModel, ConfigDict, SecretStr, ValidationError

from retrieval.documents import Document, DocumentKey
from sync.cleaning import clean_html
from sync.source import Event, Gone, Skipped, SourceFailed, Upsert
from sync.sources.http import answered, where
from sync.sources.limits import JSON_CONTAINERS, Unreadable
from sync.sources.sandbox import converted

REFUSED = (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN)


class ApiModel(BaseModel):
    # Errors must not quote their input, which may be a private note.
    model_config = ConfigDict(hide_input_in_errors=True, coerce_numbers_to_str=True, frozen=True)


Model = TypeVar("Model", bound=ApiModel)


def page_of(model: type[Model], response: httpx.Response, if_refused: str) -> Model:
    """The response as `model`. `if_refused` is the fix to name after a 401 or 403."""
    if response.status_code in REFUSED:
        raise SourceFailed(f"{answered(response)}. {if_refused}")
    if response.is_redirect:
        target = response.headers.get("Location", "").partition("?")[0]
        raise SourceFailed(
            f"{where(response.url)} redirects to {target}, which is not followed. "
            "If the helpdesk has moved, add its new address."
        )
    if not response.is_success:
        raise SourceFailed(f"{answered(response)}. Check the source's address and --type.")
    if response.content.count(b"{") + response.content.count(b"[") > JSON_CONTAINERS:
        raise SourceFailed(
            f"{where(response.url)} sent more than {JSON_CONTAINERS:,} objects and lists. "
            "Check the source's address and --type."
        )
    try:
        return model.model_validate(response.json())
    except ValueError as error:
        fault = _fault(error) if isinstance(error, ValidationError) else "it is not JSON"
        raise SourceFailed(
            f"{where(response.url)} did not send what its API promises ({fault}). "
            "Check the source's address and --type, or try again later."
        ) from None


def record_of(model: type[Model], raw: Any, noun: str, locale: str = "") -> Model | Skipped:
    try:
        return model.model_validate(raw)
    except ValidationError as error:
        id = raw.get("id") if isinstance(raw, dict) else None
        if id is None:
            return Skipped(f"one {noun}", "it has no id", hides_documents=True)
        return Skipped(f"{noun} {id}", _fault(error), DocumentKey(str(id), locale))


def or_skipped(noun: str, key: DocumentKey, read: Callable[..., Event], *more: object) -> Event:
    """What `read(*more)` makes of a record, unless one of its bodies is past the limits."""
    try:
        return read(*more)
    except Unreadable as problem:
        return Skipped(f"{noun} {key.id}", f"it {problem}", key)


def article_of(
    key: DocumentKey, title: str | None, html: str, url: str | None, **more: Any
) -> Event:
    text = converted(clean_html, html, url)
    if not text.strip():
        return Gone(key, "it has no text")
    title = (title or "").strip() or f"Article {key.id}"
    document = Document(key.id, title, text, url, locale=key.locale, **more)
    return Upsert(document, untouched_since=document.updated_at)


def is_meant_for(location: str, configured_url: str | None) -> bool:
    """Whether credentials set up for one address may be sent to another."""
    if not configured_url:
        return False
    try:
        meant = httpx.URL(
            configured_url if "://" in configured_url else f"https://{configured_url}"
        )
    except httpx.InvalidURL:
        return False
    url = httpx.URL(location)
    return (url.scheme, url.host, url.port) == (meant.scheme, meant.host, meant.port)


def revealed(secret: SecretStr | None) -> str:
    return secret.get_secret_value().strip() if secret else ""


def _fault(error: ValidationError) -> str:
    path = error.errors()[0]["loc"]
    field = ".".join(part for part in path if isinstance(part, str))
    return f"its '{field}' is missing or malformed" if field else "it is not an object"
