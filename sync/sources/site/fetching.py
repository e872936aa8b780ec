"""Fetching a site's addresses as robots.txt allows, with redirects kept on its host."""

from collections.abc import Mapping

import httpx
from protego import Protego

from sync.source import SourceFailed
from sync.sources.http import USER_AGENT, Http, same_host
from sync.sources.site import SiteSettings
from sync.sources.site.addresses import absolute

MAX_CRAWL_DELAY_SECONDS = 30


class NotFetched(SourceFailed):
    def __init__(self, url: str, reason: str, fix: str) -> None:
        super().__init__(f"{url} {reason}. {fix}")
        self.reason = reason


class Fetcher:
    def __init__(self, http: Http, settings: SiteSettings) -> None:
        """Reads robots.txt. A server error there stops the crawl; a missing one allows all."""
        self._http = http
        self._settings = settings
        self._robots = Protego.parse("")
        try:
            response = self.get(str(httpx.URL(http.base).join("/robots.txt")))
        except NotFetched:
            return
        if response.is_success:
            self._robots = Protego.parse(response.content.decode("utf-8-sig", errors="replace"))

    @property
    def announced_sitemaps(self) -> list[str]:
        return list(self._robots.sitemaps)

    def get(
        self, url: str, headers: Mapping[str, str] | None = None, max_bytes: int | None = None
    ) -> httpx.Response:
        """The response at the end of the redirects; `headers` go to `url` itself only."""
        target = url
        for _ in range(self._settings.crawl_max_redirects + 1):
            if not self._robots.can_fetch(target, USER_AGENT):
                fix = f"Allow the user agent {USER_AGENT} there, or add the site's files instead."
                raise NotFetched(url, "is disallowed by robots.txt", fix)
            self._http.pause(
                min(self._robots.crawl_delay(USER_AGENT) or 0, MAX_CRAWL_DELAY_SECONDS)
            )
            response = self._http.send(
                "GET",
                target,
                headers=headers if target == url else None,
                max_bytes=max_bytes or self._settings.crawl_max_page_bytes,
            )
            if not response.has_redirect_location:
                return response
            following = absolute(response.headers["Location"], target)
            if following is None or not same_host(following, url):
                fix = f"If the site is at {following or 'another address'}, add that instead."
                raise NotFetched(url, "redirects to another host", fix)
            target = following
        fix = "If it is not a loop, raise DESKHAND_CRAWL_MAX_REDIRECTS."
        raise NotFetched(url, "redirects too often", fix)
