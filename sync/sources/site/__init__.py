"""Any help site, by its address, its sitemap or its llms.txt."""

from collections.abc import Collection
from urllib.parse import SplitResult, urlsplit

from pydantic import Field

from retrieval.documents import DocumentKey, Kind
from sync.settings import SyncSettings
from sync.source import Source, SourceContext, SourceSpec
from sync.sources.http import Http
from sync.sources.web import WebSourceType


class SiteSettings(SyncSettings):
    crawl_max_pages: int = Field(default=10_000, ge=1, description="Addresses read on one site.")
    crawl_max_page_bytes: int = Field(default=5_000_000, ge=1, description="The largest page.")
    crawl_max_redirects: int = Field(default=5, ge=0, description="Redirects for one address.")


class Site(WebSourceType):
    name = "site"
    example = "https://help.example.com"
    kinds = (Kind.ARTICLE,)
    options = ("--column NAME=",)
    settings = SiteSettings
    is_catch_all = True

    def recognises(self, typed: str) -> bool:
        # Taken for a path, an address with a password would be repeated in the error.
        return "://" in typed or "@" in typed.partition("/")[0]

    def path_of(self, url: SplitResult) -> str:
        if url.query:
            return f"{url.path}?{url.query}"
        return url.path if url.path.strip("/") else ""

    def default_name(self, location: str, kind: Kind | None) -> str:
        folders = [part for part in urlsplit(location).path.split("/") if part and "." not in part]
        return "-".join([super().default_name(location, kind), *folders[:2]])

    def reader(self, http: Http, context: SourceContext) -> Source:
        from sync.sources.site.crawl import SiteCrawl

        return SiteCrawl(http, context)

    def keys_within(
        self, spec: SourceSpec, staff: SourceSpec, stored: Collection[DocumentKey]
    ) -> set[DocumentKey]:
        from sync.sources.site.addresses import lies_in_staff_part

        return {key for key in stored if lies_in_staff_part(key.id, spec.location, staff.location)}
