"""Discourse: topics with an accepted answer."""

import re
from urllib.parse import SplitResult

from pydantic import Field, SecretStr

from retrieval.documents import Kind
from sync.settings import SyncSettings
from sync.source import Source, SourceContext
from sync.sources.http import Http
from sync.sources.web import WebSourceType


class DiscourseSettings(SyncSettings):
    discourse_url: str | None = Field(
        default=None, description="The only forum that the Discourse key is sent to."
    )
    discourse_api_key: SecretStr | None = None
    discourse_api_username: str = "system"


class Discourse(WebSourceType):
    name = "discourse"
    example = "https://discourse.example.com"
    kinds = (Kind.TICKET,)
    settings = DiscourseSettings
    one_per_location = True
    hosts = re.compile(r"discourse\.[^.]+\..+|.+\.discourse\.group|(meta|try)\.discourse\.org")

    def path_of(self, url: SplitResult) -> str:
        """A forum may be in a folder, so only the address of a page within it is dropped."""
        return re.split(r"/(?:t|c|tag|latest|top|categories|search)(?:/|$)", url.path)[0].rstrip(
            "/"
        )

    def reader(self, http: Http, context: SourceContext) -> Source:
        from sync.sources.discourse import api, topics

        return topics.DiscourseTopics(api.DiscourseApi(http, context.settings), context.look_up)
