"""The console's cookies."""

from dataclasses import dataclass

from fastapi import Request, Response

from adapters.web.settings import WebSettings


@dataclass(frozen=True)
class Cookie:
    name: str
    seconds: int
    secure: bool

    def read(self, request: Request) -> str:
        return request.cookies.get(self.name, "")

    def write(self, response: Response, value: str) -> Response:
        """An empty value removes it."""
        seconds = self.seconds if value else 0
        response.set_cookie(
            self.name, value, seconds, httponly=True, samesite="lax", secure=self.secure
        )
        return response


class Cookies:
    def __init__(self, settings: WebSettings, sample: bool) -> None:
        https = (settings.public_url or "").startswith("https:")
        # Cookies ignore ports, so the demo's must not replace a real console's on the same host.
        name = ("__Host-" if https else "") + ("deskhand_demo" if sample else "deskhand")
        self.session = Cookie(name, int(settings.console_session_hours * 3600), https)
        self.visitor = Cookie(f"{name}_visitor", 365 * 86400, https)
        """Tells one browser from another, before and after signing in."""
        self.wanted = Cookie(f"{name}_wanted", 3600, https)
        """The page that was asked for, which a link from chat cannot know."""
