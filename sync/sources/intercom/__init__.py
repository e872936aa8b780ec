"""Intercom: help center articles and closed conversations."""

import re
from urllib.parse import urlsplit

from pydantic import Field, SecretStr

from retrieval.documents import Kind
from sync.settings import SyncSettings
from sync.source import Source, SourceContext
from sync.sources.http import Http
from sync.sources.web import WebSourceType


class IntercomSettings(SyncSettings):
    intercom_url: str | None = Field(
        default=None, description="Where the Intercom token may go instead of Intercom's own API."
    )
    intercom_token: SecretStr | None = None


class Intercom(WebSourceType):
    name = "intercom"
    example = "https://api.intercom.io"
    settings = IntercomSettings
    hosts = re.compile(r"(?:api|app)(\.eu|\.au)?\.intercom\.(?:io|com)")

    def recognises(self, typed: str) -> bool:
        return typed.lower() == self.name or super().recognises(typed)

    def locate(self, typed: str) -> str:
        origin = super().locate("api.intercom.io" if typed.strip().lower() == self.name else typed)
        region = self.hosts.fullmatch(urlsplit(origin).hostname or "")
        return f"https://api{region[1] or ''}.intercom.io" if region else origin

    def reader(self, http: Http, context: SourceContext) -> Source:
        from sync.sources.intercom import api, articles, conversations

        intercom = api.IntercomApi(http, context.settings)
        if context.spec.kind is Kind.TICKET:
            return conversations.IntercomConversations(intercom)
        return articles.IntercomArticles(intercom, context.spec.audience)
