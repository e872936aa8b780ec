"""What agents did, and what waits for them."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import JSON, Index
from sqlalchemy.orm.attributes import instance_state
from sqlmodel import Field, SQLModel

from storage.database import NEVER_REUSE_IDS
from storage.values import now


class ActionRow(SQLModel, table=True):
    __tablename__ = "actions"
    __table_args__ = NEVER_REUSE_IDS

    id: int = Field(default=None, primary_key=True)
    # Which part of the desk can undo it.
    kind: str
    actor: str
    # A plain sentence, such as "Marked “Refunds” as outdated."
    summary: str
    # The answer that counts as reviewed through it.
    answer_id: str | None = Field(default=None, index=True)
    # What undoing it needs.
    details: dict[str, Any] = Field(sa_type=JSON)
    at: datetime = Field(default_factory=now)
    undone_at: datetime | None = None
    undone_by: str | None = None

    @property
    def can_be_undone(self) -> bool:
        return not (self.undone_at or self.details.get("final"))

    @property
    def is_repeat(self) -> bool:
        """It was returned for a later try, which changed nothing. This is not stored."""
        return "repeat" in instance_state(self).info

    def as_repeat(self) -> "ActionRow":
        instance_state(self).info["repeat"] = True
        return self


class Verdict(StrEnum):
    CORRECT = "correct"
    OUTDATED = "outdated"
    IRRELEVANT = "irrelevant"
    """Not relevant to this question. It says nothing about the article itself."""


RESTORED = "restored"
"""In place of a verdict: it is back in use, and nobody vouches for it."""


class VerdictRow(SQLModel, table=True):
    """What an agent said of one version of an article. Undoing it deletes the row."""

    __tablename__ = "verdicts"
    __table_args__ = (Index("ix_verdicts_version", "version"), NEVER_REUSE_IDS)

    id: int = Field(default=None, primary_key=True)
    source: str
    document: str
    locale: str
    version: str
    verdict: str
    answer_id: str | None = Field(default=None, index=True)
    actor: str
    at: datetime = Field(default_factory=now)


class HandoverState(StrEnum):
    OPEN = "open"
    CLAIMED = "claimed"
    RESOLVED = "resolved"


class Reason(StrEnum):
    ASKED = "asked"
    UNHELPFUL = "unhelpful"
    DECLINED = "declined"
    TOPIC = "topic"
    ACCOUNT = "account"
    UPSET = "upset"
    OUTAGE = "outage"
    STUCK = "stuck"
    WAITING = "waiting"
    PAUSED = "paused"
    ERROR = "error"


class HandoverRow(SQLModel, table=True):
    __tablename__ = "handovers"
    __table_args__ = NEVER_REUSE_IDS

    id: int = Field(default=None, primary_key=True)
    conversation_id: int = Field(foreign_key="conversations.id", index=True)
    # The bot's last try, if it made one.
    answer_id: str | None = Field(default=None, index=True)
    reason: str
    question: str
    state: str = Field(default=HandoverState.OPEN.value, index=True)
    agent: str | None = None
    # As chat shows them. Empty where it does not say.
    customer_name: str = ""
    channel_name: str = ""
    # Each a `bot.staff.handover.precedents.PastTicket`; None until staff have been notified.
    similar: list[dict[str, Any]] | None = Field(default=None, sa_type=JSON(none_as_null=True))
    # The name of the phrase that the customer last heard.
    told: str | None = None
    reminders: int = 0
    remind_at: datetime | None = None
    # In a DM, the last of the customer's message rows that staff have been shown.
    relayed: int | None = None
    # When a worker should look at it next.
    due_at: datetime | None = Field(default_factory=now, index=True)
    created_at: datetime = Field(default_factory=now)
    resolved_at: datetime | None = None
    reopened_at: datetime | None = None

    @property
    def opened_at(self) -> datetime:
        return self.reopened_at or self.created_at


class WebhookRow(SQLModel, table=True):
    __tablename__ = "webhooks"

    handover_id: int = Field(foreign_key="handovers.id", primary_key=True)
    body: dict[str, Any] = Field(sa_type=JSON)
    tries: int = 0
    error: str | None = None
    due_at: datetime | None = Field(default_factory=now, index=True)
    delivered_at: datetime | None = None
    created_at: datetime = Field(default_factory=now)


class HelpdeskTicketRow(SQLModel, table=True):
    """The ticket that a handover opens. It holds none of the conversation's words."""

    __tablename__ = "helpdesk_tickets"

    # Random. The ticket carries it, and is found again by it.
    key: str = Field(primary_key=True)
    handover_id: int = Field(foreign_key="handovers.id", index=True, unique=True)
    # Where and when it was last sent, unless that try is known to have stored nothing.
    helpdesk: str = ""
    account: str | None = None
    sent_at: datetime | None = None
    number: str | None = None
    url: str | None = None
    # How often the handover was opened. Each time gets a note.
    openings: int = 1
    # The helpdesk knows of the latest opening.
    reached: bool = False
    # The customer has been given the number.
    told: bool = False
    tries: int = 0
    # A refusal, or an outage that has lasted.
    error: str | None = None
    due_at: datetime | None = Field(default_factory=now, index=True)
    queued_at: datetime = Field(default_factory=now)
    created_at: datetime = Field(default_factory=now)

    @property
    def label(self) -> str:
        return f"{self.helpdesk} ticket {self.number}"


class IncidentState(StrEnum):
    SUSPECTED = "suspected"
    ANNOUNCED = "announced"
    CLEARED = "cleared"
    DISMISSED = "dismissed"


class IncidentRow(SQLModel, table=True):
    __tablename__ = "incidents"
    __table_args__ = NEVER_REUSE_IDS

    id: int = Field(default=None, primary_key=True)
    state: str = Field(default=IncidentState.SUSPECTED.value, index=True)
    # What staff tell those who ask about it.
    notice: str = ""
    agent: str | None = None
    reminders: int = 0
    remind_at: datetime | None = None
    created_at: datetime = Field(default_factory=now)


class ReportRow(SQLModel, table=True):
    """A conversation that is gathered on an incident's card."""

    __tablename__ = "incident_reports"

    incident_id: int = Field(foreign_key="incidents.id", primary_key=True)
    conversation_id: int = Field(foreign_key="conversations.id", primary_key=True, index=True)
    # No foreign key: the customer may delete the message.
    message_row: int
    # The customer was promised news.
    told: bool = False
    wants_a_person: bool = False
    created_at: datetime = Field(default_factory=now)


class Cause(StrEnum):
    CHANGED = "changed"
    GONE = "gone"
    OUTDATED = "outdated"
    RESTORED = "restored"
    """Customers were told not to rely on it, and it is back."""


class RecallState(StrEnum):
    OPEN = "open"
    CORRECTED = "corrected"
    DISMISSED = "dismissed"
    MOOT = "moot"
    """The text came back, or changed again, before anyone acted."""


class RecallRow(SQLModel, table=True):
    """A quote that posted answers relied on and that no longer holds."""

    __tablename__ = "recalls"
    __table_args__ = (Index("ix_recalls_document", "source", "document", "state"), NEVER_REUSE_IDS)

    id: int = Field(default=None, primary_key=True)
    source: str
    document: str
    locale: str
    title: str
    url: str | None
    cause: str
    quote: str
    # What stands in the quote's place; empty when nothing does.
    replacement: str
    # The recall whose correction these customers have had, and the passage as it gave it.
    follows: int | None = None
    said: str = ""
    # What customers would read, or have read, and the article's version when it was posted.
    correction: str = ""
    version: str | None = None
    # Its card, or some of its corrections, have yet to be queued.
    pending: bool = Field(default=False, index=True)
    state: str = Field(default=RecallState.OPEN.value, index=True)
    created_at: datetime = Field(default_factory=now)


class QuoteCheckRow(SQLModel, table=True):
    """The state of its article that a citation was last compared with."""

    __tablename__ = "quote_checks"

    answer_id: str = Field(foreign_key="answers.id", primary_key=True)
    number: int = Field(primary_key=True)
    seen: str
    recall_id: int | None = Field(default=None, index=True)
    # The last recall whose correction was posted under the answer.
    told: int | None = None


class DraftState(StrEnum):
    WAITING = "waiting"
    SENT = "sent"
    DISCARDED = "discarded"


class DraftRow(SQLModel, table=True):
    """An answer that shadow mode held back."""

    __tablename__ = "drafts"

    answer_id: str = Field(foreign_key="answers.id", primary_key=True)
    platform: str
    # A `bot.chat.Place` and a `bot.chat.Post`.
    place: dict[str, Any] = Field(sa_type=JSON)
    post: dict[str, Any] = Field(sa_type=JSON)
    state: str = Field(default=DraftState.WAITING.value, index=True)


class ClosedGapRow(SQLModel, table=True):
    """A question that an agent's action dealt with. Undoing the action reopens it."""

    __tablename__ = "closed_gaps"

    # No foreign keys: erasing an answer must not depend on this table.
    answer_id: str = Field(primary_key=True)
    action_id: int = Field(primary_key=True)
