"""Signing in and out, and the check that stands before every other page."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Request, Response

from adapters.web.bodies import form_fields
from adapters.web.pages import go_to, page
from adapters.web.settings import WebSettings
from adapters.web.sign_ins import LINK_MINUTES, SignIns, csrf_token, new_secret, same

LONGEST_NAME = 80


class SignInNeeded(Exception):
    pass


@dataclass(frozen=True)
class Agent:
    name: str
    csrf: str
    admin: bool = True


async def _agent(request: Request) -> Agent:
    agent: Agent = request.state.agent
    return agent


async def _admin(request: Request) -> Agent:
    agent = await _agent(request)
    if not agent.admin:
        raise HTTPException(403, "Only an admin can do this.")
    return agent


Fields = Annotated[dict[str, str], Depends(form_fields)]
SignedIn = Annotated[Agent, Depends(_agent)]
Admin = Annotated[Agent, Depends(_admin)]


class Access:
    def __init__(self, sign_ins: SignIns, settings: WebSettings, sample: bool) -> None:
        self._sign_ins = sign_ins
        self._takes_token = settings.console_token is not None
        self._https = (settings.public_url or "").startswith("https:")
        # Cookies ignore ports, so the demo's must not replace a real console's on the same host.
        self._cookie = ("__Host-" if self._https else "") + (
            "deskhand_demo" if sample else "deskhand"
        )
        self._visitor_cookie = f"{self._cookie}_visitor"

    def guarded(self, pages: APIRouter) -> APIRouter:
        """These routes behind the sign-in, with a CSRF check on everything but GET."""

        def check(request: Request, fields: Fields) -> None:
            secret = request.cookies.get(self._cookie, "")
            name = self._sign_ins.name_in(secret) if secret else None
            if name is None:
                raise SignInNeeded
            request.state.agent = Agent(name, csrf_token(secret))
            if request.method != "GET":
                _refuse_forgery(request, fields, secret)

        guarded = APIRouter(dependencies=[Depends(check)])

        @guarded.post("/sign-out")
        def sign_out(request: Request) -> Response:
            self._sign_ins.sign_out(request.cookies[self._cookie])
            return self._with_cookie(go_to("/sign-in", "signed-out"), self._cookie, "", 0)

        guarded.include_router(pages)
        return guarded

    def sign_in_routes(self) -> APIRouter:
        router = APIRouter()

        @router.get("/sign-in")
        def invite(request: Request, link: str = "") -> Response:
            invited = self._sign_ins.invited(link) if link else None
            if not invited and self._sign_ins.name_in(request.cookies.get(self._cookie, "")):
                return go_to("/")
            problem = "link" if link and not invited else ""
            return self._form(request, problem, link, invited)

        @router.post("/sign-in")
        def sign_in(request: Request, fields: Fields) -> Response:
            _refuse_forgery(request, fields, request.cookies.get(self._visitor_cookie, ""))
            if link := fields.get("link"):
                secret = self._sign_ins.with_link(link)
            else:
                name = " ".join(fields.get("name", "").split())[:LONGEST_NAME] or "Staff"
                secret = self._sign_ins.with_token(fields.get("token", ""), name)
            if secret is None:
                return self._form(request, "link" if link else "token")
            seconds = int(self._sign_ins.session_length.total_seconds())
            return self._with_cookie(go_to("/"), self._cookie, secret, seconds)

        return router

    def _form(
        self, request: Request, problem: str, link: str = "", invited: str | None = None
    ) -> Response:
        visitor = request.cookies.get(self._visitor_cookie) or new_secret()
        response = page(
            request,
            "sign_in",
            403 if problem else 200,
            csrf=csrf_token(visitor),
            problem=problem,
            link=link,
            invited=invited,
            takes_token=self._takes_token,
            link_minutes=LINK_MINUTES,
        )
        if request.cookies.get(self._visitor_cookie):
            return response
        return self._with_cookie(response, self._visitor_cookie, visitor, None)

    def _with_cookie(
        self, response: Response, name: str, value: str, seconds: int | None
    ) -> Response:
        response.set_cookie(name, value, seconds, httponly=True, samesite="lax", secure=self._https)
        return response


def _refuse_forgery(request: Request, fields: dict[str, str], cookie: str) -> None:
    # Another port of this host can plant cookies, so the browser's own word is checked too.
    from_here = request.headers.get("sec-fetch-site", "same-origin") in ("same-origin", "none")
    if not (from_here and cookie and same(fields.get("csrf", ""), csrf_token(cookie))):
        raise HTTPException(
            403,
            "This form is out of date or came from another site, so nothing was done. "
            "Go back, reload the page and try again. The console needs cookies.",
        )
