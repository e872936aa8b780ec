"""`doctor`."""

import typer

from deskhand.cli.shell import application, say
from storage.errors import DeskhandError


def doctor() -> None:
    """Check every configured part, and name each fix."""
    from deskhand.checks import checks_for

    healthy = True
    with application() as app:
        for part, check in checks_for(app):
            try:
                verdict, lines = "ok", check()
            except DeskhandError as error:
                verdict, lines, healthy = "FAIL", str(error).splitlines(), False
            say(f"{verdict:<5}{part:<10}" + f"\n{'':<15}".join(lines))
    if not healthy:
        raise typer.Exit(1)
