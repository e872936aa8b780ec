"""Stored tickets are cleaned again only when the version of the rules changes."""

import json
import re
from importlib.resources import files

from bench.redaction import examples
from retrieval.documents import digest
from retrieval.redaction import Redactor
from sync.pipeline.preparing import TICKET_RULES_VERSION, Prepared, prepare
from sync.source import Reply, Ticket

OUTPUT_OF = {"3": "bd2f40c255951d097a1b668d"}
PROBLEM = "The export stops halfway with error E17, every time that I start it."
FIX = "Open Settings, lower the batch size to 10 and start the export again."
CONVERSATIONS = [
    [Reply(f"Hi Ana,\n\n{FIX}\n\nBest,\nIvo\n\nOn Monday, Ana wrote:\n> {PROBLEM}", True)],
    [Reply(f'You wrote "{PROBLEM}" {FIX}\n-- \nIvo, Support', True)],
    [Reply("Which browser is it?", True), Reply("Firefox 140.", False), Reply(FIX, True)],
    [Reply(FIX, True), Reply("That worked!", False), Reply("Glad to hear it. Closing.", True)],
    [Reply(FIX, True), Reply("That did not help.", False), Reply("Use the CSV format.", True)],
    [Reply("I am out of the office until Monday.", True)],
]


def tickets():
    lines = (files("deskhand") / "sample/tickets.jsonl").read_text(encoding="utf-8").splitlines()
    for row in map(json.loads, lines):
        yield Ticket("1", row["subject"], row["description"], (Reply(row["resolution"], True),))
    for replies in CONVERSATIONS:
        yield Ticket("1", "Re: Fwd: Export", PROBLEM, tuple(replies))
    for marked, names in examples("tuning"):
        text = re.sub(r"⟦\w+\||⟧", "", marked)
        yield Ticket("1", "Export", text, (Reply(FIX, True),), tuple(names))


def test_tickets_come_out_as_their_version_says():
    stored = [prepare(ticket, Redactor(), b"key") for ticket in tickets()]
    versions = [
        each.document.version_in("") if isinstance(each, Prepared) else "" for each in stored
    ]
    assert len(set(versions)) > 200
    assert digest(*versions) == OUTPUT_OF.get(TICKET_RULES_VERSION), (
        "Tickets are cleaned differently. Change TICKET_RULES_VERSION and pin its output here."
    )
