"""Zendesk: Guide articles and solved tickets."""

import re

from pydantic import Field, SecretStr

from retrieval.documents import Kind
from sync.settings import SyncSettings
from sync.source import Source, SourceContext
from sync.sources.http import Http
from sync.sources.web import WebSourceType


class ZendeskSettings(SyncSettings):
    zendesk_url: str | None = Field(
        default=None, description="The only address that the Zendesk credentials are sent to."
    )
    zendesk_client_id: SecretStr | None = None
    zendesk_client_secret: SecretStr | None = None
    zendesk_email: SecretStr | None = None
    zendesk_api_token: SecretStr | None = None


class Zendesk(WebSourceType):
    name = "zendesk"
    example = "https://example.zendesk.com"
    settings = ZendeskSettings
    hosts = re.compile(r".*\.zendesk\.com")

    def reader(self, http: Http, context: SourceContext) -> Source:
        from sync.sources.zendesk import api, articles, tickets

        zendesk = api.ZendeskApi(http, context.settings)
        if context.spec.kind is Kind.TICKET:
            return tickets.ZendeskTickets(zendesk)
        return articles.ZendeskArticles(zendesk, context.spec.audience)
