"""Zendesk Guide. Archived and deleted articles leave no trace, so every sync lists them all."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import httpx
from pydantic import AwareDatetime

from retrieval.documents import Audience, DocumentKey
from sync.source import Event, Gone, Notice, Skipped
from sync.sources.helpdesk import REFUSED, ApiModel, article_of, or_skipped, page_of, record_of
from sync.sources.zendesk.api import ZendeskApi

_LOCALES = "/api/v2/help_center/locales.json"


class _Locales(ApiModel):
    locales: list[str]


class _Page(ApiModel):
    articles: list[Any]


class _Article(ApiModel):
    id: str
    draft: bool
    title: str | None = None
    body: str | None = None
    html_url: str | None = None
    user_segment_id: str | None = None
    user_segment_ids: list[str] | None = None
    edited_at: AwareDatetime | None = None
    updated_at: AwareDatetime | None = None


class ZendeskArticles:
    lists_everything = True

    def __init__(self, api: ZendeskApi, chosen_audience: Audience | None) -> None:
        self._api = api
        self._chosen_audience = chosen_audience
        self._audience = Audience.PUBLIC

    def read(self, checkpoint: Mapping[str, Any] | None) -> Iterator[Event]:
        # What a visitor can list is public beyond doubt, so credentials are the last resort.
        response = self._api.get(_LOCALES)
        if response.status_code in REFUSED:
            self._api.sign_in(f"The help center at {self._api.base} is closed to visitors.")
            response = self._api.get(_LOCALES)
            self._audience = self._chosen_audience or Audience.STAFF
            if self._chosen_audience is None:
                yield Notice(
                    "The help center needs a sign-in, so its articles are staff-only. "
                    "Add it again with --audience public to let customers have them."
                )
        for locale in self._locales(response):
            for page in self._api.pages(f"/api/v2/help_center/{locale}/articles.json"):
                for raw in page_of(_Page, page, self._api.if_refused).articles:
                    article = record_of(_Article, raw, "article", locale)
                    if isinstance(article, Skipped):
                        yield article
                    else:
                        key = DocumentKey(article.id, locale)
                        yield or_skipped("article", key, self._event, article, key)

    def _locales(self, response: httpx.Response) -> list[str]:
        if response.status_code == httpx.codes.NOT_FOUND:
            return ["en-us"]
        listed = page_of(_Locales, response, self._api.if_refused).locales
        return [locale for locale in listed if re.fullmatch(r"[\w-]+", locale)]

    def _event(self, article: _Article, key: DocumentKey) -> Event:
        if article.draft:
            return Gone(key, "a draft")
        if article.user_segment_id or article.user_segment_ids:
            return Gone(key, "restricted to some users")
        if article.body is None:
            return Skipped(f"article {article.id} ({key.locale})", "its body is null", key)
        more = {"audience": self._audience, "updated_at": article.edited_at or article.updated_at}
        return article_of(key, article.title, article.body, article.html_url, **more)
