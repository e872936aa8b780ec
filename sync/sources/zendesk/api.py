"""Signing in to Zendesk, and its cursor paging."""

import base64
from collections.abc import Iterator, Mapping
from typing import Any

import httpx

from sync.source import SourceFailed
from sync.sources.helpdesk import ApiModel, is_meant_for, page_of, revealed
from sync.sources.http import Http, where
from sync.sources.zendesk import ZendeskSettings

TOKEN_SECONDS = 1800
_CHECK_CLIENT = "Check DESKHAND_ZENDESK_CLIENT_ID and DESKHAND_ZENDESK_CLIENT_SECRET."
_CHECK_TOKEN = "Check DESKHAND_ZENDESK_EMAIL and DESKHAND_ZENDESK_API_TOKEN."


class _Token(ApiModel):
    access_token: str


class _Meta(ApiModel):
    has_more: bool
    after_cursor: str | None = None


class ZendeskApi:
    """Anonymous until `sign_in` is called."""

    def __init__(self, http: Http, settings: ZendeskSettings, scope: str = "read") -> None:
        self.base = http.base
        self._http = http
        self._settings = settings
        self._scope = scope
        self._headers: dict[str, str] = {}
        self._client = (
            revealed(settings.zendesk_client_id),
            revealed(settings.zendesk_client_secret),
        )

    @property
    def check_credentials(self) -> str:
        return _CHECK_CLIENT if all(self._client) else _CHECK_TOKEN

    @property
    def if_refused(self) -> str:
        if not self._headers:
            return "Check that the help center is active and open to visitors."
        rights = "They need the `read` scope, and for tickets an admin's rights."
        return f"{self.check_credentials} {rights}"

    def sign_in(self, why: str) -> None:
        email = revealed(self._settings.zendesk_email)
        token = revealed(self._settings.zendesk_api_token)
        if not all(self._client) and not (email and token):
            raise SourceFailed(
                f"{why} Set DESKHAND_ZENDESK_URL={self.base}, DESKHAND_ZENDESK_CLIENT_ID and "
                "DESKHAND_ZENDESK_CLIENT_SECRET (or DESKHAND_ZENDESK_EMAIL and "
                "DESKHAND_ZENDESK_API_TOKEN)."
            )
        if not is_meant_for(self.base, self._settings.zendesk_url):
            raise SourceFailed(
                f"{why} The credentials go only to the address in DESKHAND_ZENDESK_URL. "
                f"If they are for this account, set DESKHAND_ZENDESK_URL={self.base}."
            )
        if all(self._client):
            self._fetch_token()
        else:
            basic = base64.b64encode(f"{email}/token:{token}".encode()).decode()
            self._headers = {"Authorization": f"Basic {basic}"}

    def get(self, path: str, params: Mapping[str, Any] | None = None) -> httpx.Response:
        return self.send("GET", path, params=params)

    def send(self, method: str, path: str, **request: Any) -> httpx.Response:
        more = request.pop("headers", {})
        response = self._http.send(method, path, headers=self._headers | more, **request)
        expired = response.status_code == httpx.codes.UNAUTHORIZED and all(self._client)
        if expired and self._headers:
            self._fetch_token()
            response = self._http.send(method, path, headers=self._headers | more, **request)
        return response

    def pages(self, path: str, **params: str) -> Iterator[httpx.Response]:
        """Each page of a list. The caller checks a page before the next is asked for."""
        params["page[size]"] = "100"
        cursors: set[str] = set()
        while True:
            response = self.get(path, params)
            yield response
            meta = page_of(_Paged, response, self.if_refused).meta
            if not meta.has_more:
                return
            if not meta.after_cursor or meta.after_cursor in cursors:
                raise SourceFailed(
                    f"{where(response.url)} promises more but gives no new cursor. Try again later."
                )
            # The links in a page may name another host, so only its cursor is used.
            cursors.add(meta.after_cursor)
            params["page[after]"] = meta.after_cursor

    def _fetch_token(self) -> None:
        form = {
            "grant_type": "client_credentials",
            "client_id": self._client[0],
            "client_secret": self._client[1],
            "scope": self._scope,
            "expires_in": TOKEN_SECONDS,
        }
        response = self._http.send("POST", "/oauth/tokens", data=form)
        if response.status_code == httpx.codes.BAD_REQUEST:
            raise SourceFailed(f"{self.base} refused the OAuth client. {_CHECK_CLIENT}")
        token = page_of(_Token, response, _CHECK_CLIENT).access_token
        self._headers = {"Authorization": f"Bearer {token}"}


class _Paged(ApiModel):
    meta: _Meta
