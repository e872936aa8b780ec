"""Intercom's articles in each language. There is no feed of changes, so every sync lists all."""

from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import AwareDatetime

from retrieval.documents import DocumentKey
from sync.source import Event, Gone, Skipped
from sync.sources.helpdesk import ApiModel, article_of, or_skipped, page_of, record_of
from sync.sources.intercom.api import IF_REFUSED, IntercomApi


class _Page(ApiModel):
    data: list[Any]
    total_count: int = 0


class _Content(ApiModel):
    state: str
    title: str | None = None
    body: str | None = None
    url: str | None = None
    updated_at: AwareDatetime | None = None
    audience_ids: list[str] | None = None


class _Article(_Content):
    id: str
    default_locale: str | None = None
    help_center_audience: str | None = None
    # Beside the languages it holds "type", a string.
    translated_content: dict[str, _Content | str | None] | None = None

    def by_locale(self) -> dict[str, _Content]:
        translated = (self.translated_content or {}).items()
        found = {locale: each for locale, each in translated if isinstance(each, _Content)}
        return {self.default_locale or "": self, **found}


class IntercomArticles:
    lists_everything = True

    def __init__(self, api: IntercomApi) -> None:
        self._api = api

    def read(self, checkpoint: Mapping[str, Any] | None) -> Iterator[Event]:
        seen: set[str] = set()
        totals: set[int] = set()
        unreadable = 0
        for response in self._api.pages("/articles", per_page=50):
            page = page_of(_Page, response, IF_REFUSED)
            totals.add(page.total_count)
            for raw in page.data:
                article = record_of(_Article, raw, "article")
                if isinstance(article, Skipped):
                    unreadable += 1
                    # Which languages it has is unknown, so no key can stand for it.
                    yield Skipped(article.where, article.reason, hides_documents=True)
                elif article.id not in seen:
                    seen.add(article.id)
                    for locale, content in article.by_locale().items():
                        key = DocumentKey(article.id, locale)
                        yield or_skipped("article", key, _event, article, key, content)
        # The list is sorted by last edit, so an edit or deletion shifts articles between pages.
        if len(totals) > 1 or len(seen) + unreadable < max(totals):
            yield Skipped("the article list", "it changed while it was read", hides_documents=True)


def _event(article: _Article, key: DocumentKey, content: _Content) -> Event:
    if content.state != "published":
        return Gone(key, "a draft")
    if article.help_center_audience != "everyone" or content.audience_ids:
        return Gone(key, "its audience is not everyone")
    if content.body is None:
        return Skipped(f"article {article.id}", "its body is null", key)
    return article_of(key, content.title, content.body, content.url, updated_at=content.updated_at)
