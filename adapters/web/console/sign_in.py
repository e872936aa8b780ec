"""The sign-in page, which also keeps the address that was asked for and a form that was sent."""

from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import quote, unquote

from fastapi import APIRouter, Request, Response

from adapters.web.addresses import own_page
from adapters.web.console.access import (
    Access,
    Fields,
    FormOutlivedSession,
    SignedOut,
    SignInNeeded,
    forgery,
    is_genuine,
)
from adapters.web.forms import UnsentForm, address_asked
from adapters.web.pages import go_to, page
from adapters.web.sign_ins import LINK_MINUTES, csrf_token, new_secret

LONGEST_NAME = 80
_KEPT = "kept."


class SignInPage:
    def __init__(self, access: Access) -> None:
        self._access = access
        self._sign_ins = access.sign_ins
        self._cookies = access.cookies

    def routes(self) -> APIRouter:
        router, sign_ins, cookies = APIRouter(), self._sign_ins, self._cookies

        @router.get("/sign-in")
        def invite(request: Request, link: str = "", to: str = "") -> Response:
            to = own_page(to or unquote(cookies.wanted.read(request)))
            invited = sign_ins.invited(link, cookies.visitor.read(request)) if link else None
            signed_in = sign_ins.session(cookies.session.read(request))
            if signed_in and not (link and sign_ins.invited(link)):
                return cookies.wanted.write(go_to(to), "")
            problem = "link" if link and not invited else ""
            return self._form(request, problem, link=link, invited=invited, to=to)

        @router.post("/sign-in")
        def sign_in(request: Request, fields: Fields) -> Response:
            if not is_genuine(request, fields, visitor := cookies.visitor.read(request)):
                raise forgery()
            name = " ".join(fields.get("name", "").split())[:LONGEST_NAME]
            if link := fields.get("link"):
                secret = sign_ins.with_link(link, visitor)
            else:
                secret = sign_ins.with_token(fields.get("token", ""), name or "Staff", visitor)
            to, unsent = own_page(fields.get("to", "")), _kept_in(fields)
            if secret is None:
                problem = "link" if link else "token"
                return self._form(request, problem, to=to, unsent=unsent, name=name)
            request.state.agent = self._access.agent_with(secret)
            response = self._form(request, unsent=unsent) if unsent else go_to(to)
            return cookies.session.write(cookies.wanted.write(response, ""), secret)

        @router.get("/sign-in/known")
        def known(digest: str = "") -> dict[str, bool]:
            """Lets `deskhand sign-in` learn whether its link would work here."""
            return {"known": sign_ins.holds_link(digest)}

        return router

    def handlers(self) -> Mapping[type[Exception], Callable[[Request, Any], Response]]:
        """How each refusal of `Access` is answered."""
        return {
            SignInNeeded: self._send_to_sign_in,
            SignedOut: lambda *_: go_to("/sign-in", "signed-out"),
            FormOutlivedSession: self._keep_form,
        }

    def _send_to_sign_in(self, request: Request, _: SignInNeeded) -> Response:
        # A page's own script may be asking, and nobody wants to land on what it fetches.
        by_script = request.headers.get("sec-fetch-mode", "navigate") != "navigate"
        if request.method != "GET" or by_script:
            return go_to("/sign-in")
        return self._wanting(go_to("/sign-in"), address_asked(request))

    def _keep_form(self, request: Request, error: FormOutlivedSession) -> Response:
        response = self._form(request, "session", unsent=error.form, to=error.form.page)
        if hasattr(request.state, "agent"):
            return response
        return self._wanting(response, error.form.page)

    def _wanting(self, response: Response, address: str) -> Response:
        return self._cookies.wanted.write(response, quote(address, safe=""))

    def _form(self, request: Request, problem: str = "", **values: object) -> Response:
        visitor = self._cookies.visitor.read(request) or new_secret()
        response = page(
            request,
            "sign_in",
            403 if problem else 200,
            csrf=csrf_token(visitor),
            problem=problem,
            takes_token=self._sign_ins.takes_token,
            link_minutes=LINK_MINUTES,
            **{"invited": None, "unsent": None, "name": "", "to": "/"} | values,
        )
        return self._cookies.visitor.write(response, visitor)


def _kept_in(fields: Mapping[str, str]) -> UnsentForm | None:
    """The form that the sign-in form carried along."""
    if "unsent" not in fields:
        return None
    kept = {name.removeprefix(_KEPT): fields[name] for name in fields if name.startswith(_KEPT)}
    return UnsentForm(own_page(fields["unsent"]), kept, "whole" in fields)
