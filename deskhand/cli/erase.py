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
    "the helpdesk or the files that tickets came from, and tickets that handovers opened",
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
            metavar="WHO", help="A requester's address, name, id or phone number. May be repeated."
        ),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Erase without asking.")] = False,
) -> None:
    """Show what is stored of a person, then erase it for good."""
    from sync.erasure import Erasure

    users = [_user_id(each) for each in user or ()]
    requesters = [each.strip() for each in requester or ()]
    if not (users or requesters) or not all(requesters):
        raise typer.BadParameter("Name the person with --user ID or --requester WHO.")
    with application() as app:
        erasure = Erasure(app.database, app.leases, app.library)
        beyond = [line for each in users for line in _preview_user(app, each)]
        if requesters:
            beyond += _preview_requesters(erasure, requesters)
        say("\nThis cannot reach:")
        say("".join(f"  - {line}\n" for line in [*beyond, *OUT_OF_REACH]))
        if yes or (sys.stdin.isatty() and typer.confirm("Erase for good?", err=True)):
            unmatched = _erase(app, erasure, users, requesters)
            if len(unmatched) < len(users) + len(requesters):
                say("Erased.")
            for each in unmatched:
                say(f"Nothing that is stored matches {each}, so nothing of theirs was removed.")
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


def _footprint(app: "Application", person: str) -> tuple[dict[str, int], Sequence[str]]:
    """How much of each sort would go, and the approved answers, which would not."""
    from bot.privacy.people import footprint_of
    from sync.erasure import Erasure
    from sync.identities import user_identity

    found = footprint_of(app.database, person)
    counts = {
        "message": found.messages,
        "answer": found.answers,
        "handover": found.handovers,
        "vote": found.votes,
    }
    threads = Erasure(app.database, app.leases, app.library).tickets_of(user_identity(person))
    rarer = {
        "taught wording": found.wordings,
        "solved thread": len(threads),
        "rehearsed question": found.rehearsed,
    }
    return counts | {noun: number for noun, number in rarer.items() if number}, found.approved


def _preview_user(app: "Application", person: str) -> list[str]:
    """Prints what would go, and returns what would not."""
    from storage.values import counted

    counts, approved = _footprint(app, person)
    listed = ", ".join(counted(number, noun) for noun, number in counts.items())
    say(f"{person}: {listed if any(counts.values()) else 'nothing is stored'}")
    return [
        f"the approved answer “{question}”; edit or withdraw it on the console's Sources page"
        for question in approved
    ]


def _preview_requesters(erasure: "Erasure", requesters: Sequence[str]) -> list[str]:
    from storage.values import counted

    for requester in requesters:
        tickets = erasure.tickets_of(requester)
        say(f"{requester}: {counted(len(tickets), 'ticket')}; later syncs skip any of theirs")
        for ticket in tickets[:TICKETS_NAMED]:
            say(f"  {ticket.source} {ticket.external_id}: {ticket.title}")
        if len(tickets) > TICKETS_NAMED:
            say(f"  and {len(tickets) - TICKETS_NAMED} more")
        if not tickets:
            say("  Try another address, the full name, the helpdesk's id or a phone number.")
    return [
        f"{counted(count, 'ticket')} in '{source}' without a requester; delete theirs at the source"
        for source, count in erasure.anonymous_tickets().items()
    ] + [
        f"{counted(count, 'ticket')} in '{source}' by any but one identity; "
        f"run `deskhand sync {source}` first"
        for source, count in erasure.tickets_with_one_identity().items()
    ]


def _erase(
    app: "Application", erasure: "Erasure", users: Sequence[str], requesters: Sequence[str]
) -> list[str]:
    """Returns the identities that matched nothing."""
    from bot.privacy.people import erase_person
    from bot.privacy.tickets import erase_copies
    from sync.identities import user_identity

    unmatched = [each for each in users if not any(_footprint(app, each)[0].values())]
    unmatched += [each for each in requesters if not erasure.tickets_of(each)]
    for person in users:
        erase_person(app.database, person)
    identities = [*map(user_identity, users), *requesters]
    removed = sum(erasure.erase(each, partial(erase_copies, app.database)) for each in identities)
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
    return unmatched
