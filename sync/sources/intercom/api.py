"""Intercom's token, version and paging."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import httpx

from sync.source import SourceFailed
from sync.sources.helpdesk import ApiModel, is_meant_for, page_of, revealed
from sync.sources.http import Http, where
from sync.sources.intercom import IntercomSettings

# Earlier versions do not say who may see an article.
VERSION = "2.16"
IF_REFUSED = (
    "Check DESKHAND_INTERCOM_TOKEN, that its app may read articles and conversations, and the "
    "region (api.intercom.io, api.eu.intercom.io or api.au.intercom.io)."
)
# With a key, it ends the first message of a conversation that a handover opened.
REFERENCE = "Deskhand reference:"
_OWN_HOSTS = ("api.intercom.io", "api.eu.intercom.io", "api.au.intercom.io")


class _Next(ApiModel):
    starting_after: str | None = None


class Paging(ApiModel):
    page: int | None = None
    total_pages: int | None = None
    next: _Next | str | None = None

    @property
    def cursor(self) -> str | None:
        if isinstance(self.next, str):
            return dict(parse_qsl(urlsplit(self.next).query)).get("starting_after")
        return self.next.starting_after if self.next else None

    @property
    def has_more(self) -> bool:
        return bool(self.next) or (self.page or 1) < (self.total_pages or 0)


class _Paged(ApiModel):
    pages: Paging | None = None


class IntercomApi:
    def __init__(self, http: Http, settings: IntercomSettings) -> None:
        token = revealed(settings.intercom_token)
        if not token:
            raise SourceFailed(
                "Intercom needs an access token. Create an app in its Developer Hub and set "
                "DESKHAND_INTERCOM_TOKEN."
            )
        allowed = [settings.intercom_url] if settings.intercom_url else _OWN_HOSTS
        if not any(is_meant_for(http.base, address) for address in allowed):
            raise SourceFailed(
                f"The Intercom token goes only to {' or '.join(allowed)}. Add that address, or, "
                f"if the token is for this one, set DESKHAND_INTERCOM_URL={http.base}."
            )
        self._http = http
        self._headers = {
            "Authorization": f"Bearer {token}",
            "Intercom-Version": VERSION,
            "Accept": "application/json",
        }

    def send(self, method: str, path: str, **request: Any) -> httpx.Response:
        return self._http.send(method, path, headers=self._headers, **request)

    def pages(self, path: str, **params: int | str) -> Iterator[httpx.Response]:
        """Each page of a list, whether it is paged by number or by cursor."""
        position: dict[str, int | str] = {"page": 1}
        number, previous = 1, b""
        while True:
            response = self.send("GET", path, params=params | position)
            if number > 1 and response.content == previous:
                raise SourceFailed(f"{where(response.url)} repeats one page. Try again later.")
            yield response
            pages = page_of(_Paged, response, IF_REFUSED).pages
            if pages is None or not pages.has_more:
                return
            number, previous = number + 1, response.content
            position = {"starting_after": pages.cursor} if pages.cursor else {"page": number}
