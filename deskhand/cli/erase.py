"""`erase`."""

import sys
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from deskhand.cli.shell import application, say
from storage.errors import DeskhandError

if TYPE_CHECKING:
    from deskhand.application import Application
    from sync.erasure import Erasure

TICKETS_NAMED = 20
OUT_OF_REACH = (
    "messages in Slack and Discord, the bot's replies and staff cards included",
    "the helpdesk or the files that tickets came from",
    "backups, exports, logs, and what a webhook or a language model's provider was sent",
    "questions asked through the API, the console or the command line, which name nobody",
    "wordings taught from a file; `deskhand wordings WORDS` finds them",
    "mentions of the person by others or in approved answers, and the record of agents' actions",
)


def erase(
    user: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="A Slack member id or Discord user id. May be repeated."),
    ] = None,
    requester: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ADDRESS", help="A ticket requester's address, or else id. May be repeated."
        ),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Erase without asking.")] = False,
) -> None:
    """Show what is stored of a person, then erase it for good."""
    from sync.erasure import Erasure

    users = [_user_id(each) for each in user or ()]
    requesters = [each.strip() for each in requester or ()]
    if not (users or requesters) or not all(requesters):
        raise typer.BadParameter("Name the person with --user ID or --requester ADDRESS.")
    with application() as app:
        erasure = Erasure(app.database, app.leases, app.library)
        beyond = [line for each in users for line in _preview_user(app, each)]
        if requesters:
            beyond += _preview_requesters(erasure, requesters)
        say("\nThis cannot reach:")
        say("".join(f"  - {line}\n" for line in [*beyond, *OUT_OF_REACH]))
        if yes or (sys.stdin.isatty() and typer.confirm("Erase for good?", err=True)):
            _erase(app, erasure, users, requesters)
            say("Erased.")
        else:
            say("Nothing was erased. To erase, run this again with --yes.")


def _user_id(written: str) -> str:
    person = written.strip().removeprefix("<@").removesuffix(">").lstrip("!")
    if not person.isalnum() or person != person.upper():
        raise typer.BadParameter(
            f"'{written}' is not a user id. In Slack, open the profile and choose Copy member ID; "
            "in Discord, turn on Developer Mode and choose Copy User ID.",
            param_hint="--user",
        )
    return person


def _preview_user(app: "Application", person: str) -> list[str]:
    """Prints what would go, and returns what would not."""
    from bot.privacy.people import footprint_of
    from bot.staff.audit import counted

    found = footprint_of(app.database, person)
    counts = {
        "message": found.messages,
        "answer": found.answers,
        "handover": found.handovers,
        "vote": found.votes,
    }
    if found.wordings:
        counts["taught wording"] = found.wordings
    listed = ", ".join(counted(number, noun) for noun, number in counts.items())
    say(f"{person}: {listed if any(counts.values()) else 'nothing is stored'}")
    return [
        f"the approved answer “{question}”; edit or withdraw it on the console's Sources page"
        for question in found.approved
    ]


def _preview_requesters(erasure: "Erasure", requesters: Sequence[str]) -> list[str]:
    from bot.staff.audit import counted

    for requester in requesters:
        tickets = erasure.tickets_of(requester)
        say(f"{requester}: {counted(len(tickets), 'ticket')}; later syncs skip any of theirs")
        for ticket in tickets[:TICKETS_NAMED]:
            say(f"  {ticket.source} {ticket.external_id}: {ticket.title}")
        if len(tickets) > TICKETS_NAMED:
            say(f"  and {len(tickets) - TICKETS_NAMED} more")
        if not tickets:
            say(
                "  Zendesk and Intercom tickets go by the e-mail address if there is one, "
                "Discourse topics by the user name, and files by their requester column."
            )
    return [
        f"{counted(count, 'ticket')} in '{source}' without a requester; delete theirs at the source"
        for source, count in erasure.anonymous_tickets().items()
    ]


def _erase(
    app: "Application", erasure: "Erasure", users: Sequence[str], requesters: Sequence[str]
) -> None:
    from bot.privacy.people import erase_person
    from bot.privacy.tickets import erase_copies

    for person in users:
        erase_person(app.database, person)
    removed = sum(erasure.erase(each, partial(erase_copies, app.database)) for each in requesters)
    try:
        if removed:  # an index only marks what it deletes
            app.indexer.rebuild()
    except DeskhandError as error:
        raise DeskhandError(
            f"The person is erased from the database, but the index may keep words of their "
            f"tickets until you run `deskhand reindex`. {error}"
        ) from error
    finally:
        app.database.flush_log()
