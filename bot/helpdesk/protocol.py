"""What the bot needs of a helpdesk."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Protocol

from storage.errors import DeskhandError


class HelpdeskRefused(DeskhandError):
    """Nothing was stored, and nothing will be until someone changes something."""


class HelpdeskUnavailable(DeskhandError):
    def __init__(self, message: str, *, may_have_arrived: bool, wait_seconds: float = 0) -> None:
        super().__init__(message)
        self.may_have_arrived = may_have_arrived
        self.wait_seconds = wait_seconds


@dataclass(frozen=True)
class Note:
    """For staff alone."""

    key: str
    """It stands in the text, where a retry finds it."""
    markdown: str
    reopens: bool


@dataclass(frozen=True)
class Case:
    key: str
    """One word, by which the ticket is found again."""
    since: datetime
    """No ticket for it is older."""
    customer_id: str
    customer_name: str
    subject: str
    question: str
    """Plain text. It is public, so it holds only the customer's own words."""
    note: Note


@dataclass(frozen=True)
class OpenedTicket:
    number: str
    url: str


class Helpdesk(Protocol):
    """Each call blocks, and tries once."""

    name: str
    lookup_lag: timedelta
    """For this long after `open`, `find` may miss the ticket and `open` may make a second one."""

    def account(self) -> str:
        """Tells one account from another, where the same number is someone else's ticket."""

    def requester(self, case: Case) -> str:
        """The customer's id in the helpdesk. They are added if they are new."""

    def find(self, case: Case, requester: str) -> OpenedTicket | None: ...

    def open(self, case: Case, requester: str) -> OpenedTicket: ...

    def add_note(self, number: str, note: Note) -> None:
        """Unless the ticket has it already."""

    def check(self) -> str:
        """Who is signed in. It changes nothing."""


Connect = Callable[[], AbstractContextManager[Helpdesk]]
