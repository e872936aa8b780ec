"""What every command shares: settings, logs, and errors without tracebacks."""

import logging
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import typer

from storage.errors import DeskhandError

if TYPE_CHECKING:
    from deskhand.application import Application

log = logging.getLogger(__name__)

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


@contextmanager
def application(timestamps: bool = False, **overrides: Any) -> Iterator["Application"]:
    from deskhand.application import Application
    from deskhand.logs import configure_logs
    from deskhand.settings import load_settings

    configure_logs()
    try:
        settings = load_settings(**overrides)
        configure_logs(settings, timestamps)
        with Application(settings) as app:
            yield app
    except DeskhandError as error:
        log.error("%s", error)
        raise typer.Exit(1) from error


def say(text: str = "") -> None:
    """Print a result. Control characters in people's text must not steer the terminal."""
    encoding = sys.stdout.encoding or "utf-8"
    print(_CONTROL.sub("", text).encode(encoding, "replace").decode(encoding), flush=True)
