"""Stores a used home of the newest schema as SQL: python -m tests.deskhand.stored_home

Run it after changing the tables. The file of a released schema is never written again.
"""

import json
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from bot.answers import Question
from deskhand.application import Application
from deskhand.cli.demo import SAMPLE
from deskhand.runtime.web import sign_in_link
from deskhand.runtime.workflow import Workflow
from deskhand.schema import revisions
from deskhand.settings import Settings
from sync.erasure import Erasure
from tests.adapters.web.week import busy_week
from tests.sources import describe

HOMES = Path(__file__).with_name("homes")
TICKET = {"subject": "Blank labels", "description": "They print blank.", "resolution": "Use PDF."}


def use(app, folder):
    (folder / "help").mkdir()
    for name in ("refund-policy.md", "export-invoices.md", "reset-password.md"):
        shutil.copy(SAMPLE / "articles" / name, folder / "help")
    tickets = [TICKET | {"id": name, "requester": f"{name}@example.org"} for name in ("ada", "bo")]
    (folder / "tickets.json").write_text(json.dumps(tickets))
    assert app.syncer.add(describe(folder / "help", base_url="https://help.example.com")).ok
    assert app.syncer.add(describe(folder / "tickets.json")).ok
    Erasure(app.database, app.leases, app.library).erase("bo@example.org", lambda _: None)
    app.refresh_index()
    busy_week(app)
    desk = Workflow(app).desk
    desk.perform("approve", "Agent", question="Is there a dark mode?", answer="Yes, in Appearance.")
    desk.perform("dismiss-gap", "Agent", id=app.ask(Question("Do you sell hats?"), "api").id)
    desk.perform("incident", "Agent", notice="Exports are slow.")
    sign_in_link(app, "Agent")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        with Application(Settings(home=folder)) as app:
            use(app, folder)
        with closing(sqlite3.connect(folder / "deskhand.db")) as connection:
            script = "\n".join(connection.iterdump()).replace(str(folder), "/nonexistent")
    (HOMES / f"{revisions()[-1]}.sql").write_text(script + "\n", encoding="utf-8")
