"""The check that stands before every page but the sign-in."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Request, Response

from adapters.web.bodies import form_fields, is_multipart
from adapters.web.console.cookies import Cookies
from adapters.web.forms import ONCE, UnsentForm
from adapters.web.pages import go_to
from adapters.web.sign_ins import SignIns, csrf_token, same

_ADMINS_ONLY = (
    "This needs an admin, and you are signed in as an agent. Ask an admin to list you as one in "
    "Settings, then sign in with a link from chat. Or run `deskhand sign-in NAME --admin` on the "
    "server, or sign out and enter DESKHAND_ADMIN_TOKEN."
)


class SignInNeeded(Exception):
    pass


class SignedOut(Exception):
    """Sign out was pressed with no session left to end."""


class FormOutlivedSession(Exception):
    def __init__(self, form: UnsentForm) -> None:
        self.form = form


@dataclass(frozen=True)
class Agent:
    name: str
    csrf: str
    admin: bool = False


async def _agent(request: Request) -> Agent:
    agent: Agent = request.state.agent
    return agent


async def _admin(request: Request) -> Agent:
    agent = await _agent(request)
    if not agent.admin:
        raise HTTPException(403, _ADMINS_ONLY)
    return agent


Fields = Annotated[dict[str, str], Depends(form_fields)]
SignedIn = Annotated[Agent, Depends(_agent)]
Admin = Annotated[Agent, Depends(_admin)]


class Access:
    def __init__(
        self, sign_ins: SignIns, cookies: Cookies, is_admin: Callable[[str], bool]
    ) -> None:
        """`is_admin` is given the chat id of whoever came by a link from chat, on each request."""
        self.sign_ins = sign_ins
        self.cookies = cookies
        self._is_admin = is_admin

    def agent_with(self, secret: str) -> Agent | None:
        if (held := self.sign_ins.session(secret)) is None:
            return None
        listed = held.person_id is not None and self._is_admin(held.person_id)
        return Agent(held.name, csrf_token(secret), bool(held.admin) or listed)

    def guarded(self, pages: APIRouter, largest_upload: int = 0) -> APIRouter:
        """These routes behind the sign-in, with a CSRF check on everything but GET."""

        def allow_upload(request: Request) -> None:
            # Before the body is read, so that a stranger cannot fill the disk.
            if is_multipart(request):
                agent = self.agent_with(self.cookies.session.read(request))
                request.state.largest_upload = largest_upload if agent and agent.admin else 0

        guarded = APIRouter(dependencies=[Depends(allow_upload), Depends(self._check)])

        @guarded.post("/sign-out")
        def sign_out(request: Request) -> Response:
            self.sign_ins.sign_out(self.cookies.session.read(request))
            response = go_to("/sign-in", "signed-out")
            response.headers["Clear-Site-Data"] = '"cache"'
            return self.cookies.session.write(response, "")

        guarded.include_router(pages)
        return guarded

    def _check(self, request: Request, fields: Fields) -> None:
        secret, visitor = self.cookies.session.read(request), self.cookies.visitor.read(request)
        if agent := self.agent_with(secret):
            request.state.agent = agent
        if request.method == "GET":
            if agent is None:
                raise SignInNeeded
            return
        # A form that was kept through a sign-in has the token of the browser, not of the session.
        if agent and (
            is_genuine(request, fields, secret)
            or (is_genuine(request, fields, visitor) and self.sign_ins.opened_in(secret, visitor))
        ):
            request.state.form = UnsentForm.of(request, fields)
            return
        # Offering to send another site's form would help forge it. Such a post has no cookies.
        origin = request.headers.get("sec-fetch-site", "same-origin" if secret or visitor else "")
        if ONCE in fields and origin in ("same-origin", "none"):
            raise FormOutlivedSession(UnsentForm.of(request, fields))
        if agent:
            raise forgery()
        raise SignedOut if request.url.path == "/sign-out" else SignInNeeded


def is_genuine(request: Request, fields: dict[str, str], cookie: str) -> bool:
    # Another port of this host can plant cookies, so the browser's own word is checked too.
    from_here = request.headers.get("sec-fetch-site", "same-origin") in ("same-origin", "none")
    return from_here and bool(cookie) and same(fields.get("csrf", ""), csrf_token(cookie))


def forgery() -> HTTPException:
    return HTTPException(
        403,
        "This form is out of date or came from another site, so nothing was done. "
        "Go back, reload the page and try again. The console needs cookies.",
    )
