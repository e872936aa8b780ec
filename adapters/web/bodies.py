"""Reads request bodies, never more than a limit."""

from collections.abc import AsyncGenerator, AsyncIterator
from dataclasses import dataclass, field
from typing import Annotated
from urllib.parse import parse_qsl

from fastapi import Depends, HTTPException, Request
from starlette.datastructures import FormData, UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import ClientDisconnect

from storage.values import storable

LARGEST_BODY = 256_000
_TOO_MUCH_TEXT = f"The request is larger than {LARGEST_BODY // 1000} kB. Send less text."
_CUT_SHORT = "The request was cut short. Send it again."


async def bounded_body(request: Request) -> bytes:
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > LARGEST_BODY:
                raise HTTPException(413, _TOO_MUCH_TEXT)
    except ClientDisconnect:
        raise HTTPException(400, _CUT_SHORT) from None
    return bytes(body)


@dataclass
class Multipart:
    form: FormData = field(default_factory=FormData)
    is_too_large: bool = False
    """Then its file is not to be used, and fields that follow it may be missing."""

    def file(self, name: str) -> UploadFile | None:
        part = self.form.get(name)
        return part if isinstance(part, UploadFile) and part.filename else None


def is_multipart(request: Request) -> bool:
    return request.headers.get("content-type", "").lower().startswith("multipart/form-data")


async def _multipart(request: Request) -> AsyncIterator[Multipart | None]:
    """Takes a file of up to `request.state.largest_upload`, which only an admin's request has."""
    if not is_multipart(request):
        yield None
        return
    body, largest = Multipart(), getattr(request.state, "largest_upload", 0)
    stated = request.headers.get("content-length", "")
    is_refused = stated.isdecimal() and int(stated) > largest + LARGEST_BODY

    async def within_the_limit() -> AsyncGenerator[bytes, None]:
        left = LARGEST_BODY + (0 if is_refused else largest)
        async for chunk in request.stream():
            yield chunk[:left]
            if (left := left - len(chunk)) < 0:
                body.is_too_large = True
                return

    parser = MultiPartParser(request.headers, within_the_limit(), max_files=1, max_fields=50)
    try:
        body.form = await parser.parse()
    except ClientDisconnect:
        raise HTTPException(400, _CUT_SHORT) from None
    except (MultiPartException, ValueError):
        raise HTTPException(400, "The form could not be read. Reload it and try again.") from None
    try:
        parts = body.form.values()
        if sum(len(each) for each in parts if isinstance(each, str)) > LARGEST_BODY:
            raise HTTPException(413, _TOO_MUCH_TEXT)
        sizes = (each.size or 0 for each in parts if isinstance(each, UploadFile))
        body.is_too_large |= sum(sizes) > largest
        yield body
    finally:
        await body.form.close()


Parts = Annotated[Multipart | None, Depends(_multipart)]


async def form_fields(request: Request, parts: Parts) -> dict[str, str]:
    if parts:
        pairs = [
            (name, each) for name, each in parts.form.items() if each and isinstance(each, str)
        ]
    else:
        pairs = parse_qsl((await bounded_body(request)).decode(errors="replace"))
    return {name: storable(value).replace("\r\n", "\n").strip() for name, value in pairs}
