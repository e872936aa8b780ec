"""`backup` and `restore`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from deskhand.cli.shell import application, say

log = logging.getLogger(__name__)


def backup(
    target: Annotated[Path, typer.Argument(help="A new file, or a folder for a dated one.")],
) -> None:
    """Copy the SQLite database to one file. Safe while Deskhand runs."""
    from deskhand.backups import back_up

    with application() as app:
        say(str(back_up(app.settings, target)))


def restore(
    file: Annotated[Path, typer.Argument(help="A file that `deskhand backup` wrote.")],
) -> None:
    """Replace the SQLite database with a backup, and keep the old one beside it."""
    from deskhand import backups

    with application() as app:
        if aside := backups.restore(app.settings, file):
            say(f"The database that was there is now {aside}. Delete it once all is well.")
        backups.skip_missed_messages(app.database)
        app.refresh_index()
        say(f"Restored {sum(app.library.counts().values())} documents and their history.")
        log.warning("Run `deskhand erase` again for anyone who was erased since the backup.")
