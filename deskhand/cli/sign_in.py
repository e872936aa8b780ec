"""`sign-in`."""

import logging
from typing import Annotated

import typer

from deskhand.cli.shell import application, say

log = logging.getLogger(__name__)


def sign_in(
    name: Annotated[str, typer.Argument(help="The name that your actions are recorded under.")],
) -> None:
    """Print a link that signs you in to the console of `deskhand run`."""
    from adapters.web.sign_ins import LINK_MINUTES
    from deskhand.runtime.web import sign_in_link

    if not name.strip():
        raise typer.BadParameter("Give your name.")
    with application() as app:
        say(sign_in_link(app, name.strip()))
        log.info("It works once, for %d minutes, while `deskhand run` is running.", LINK_MINUTES)
