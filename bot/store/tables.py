"""Conversations, answers and what became of them."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import JSON, BigInteger, Index, UniqueConstraint
from sqlmodel import Field, SQLModel

from storage.database import NEVER_REUSE_IDS
from storage.values import now

# What stands in the place of words that were removed.
EXPIRED = "(expired)"
ERASED = "(erased)"


class ThreadState(StrEnum):
    NEW = "new"
    ANSWERED = "answered"
    UNSURE = "unsure"
    """The bot hedged, or asked a question back."""
    CHECKING = "checking"
    """The bot has asked whether it is solved."""
    OFFERED = "offered"
    """The bot asked whether to fetch a person."""
    WAITING = "waiting"
    INCIDENT = "incident"
    """It is gathered on an incident's card, and waits for news."""
    WITH_AGENT = "with_agent"
    RESOLVED = "resolved"
    """Closed, and still the agent's."""
    CLOSED = "closed"


class ConversationRow(SQLModel, table=True):
    """A thread that the bot takes part in."""

    __tablename__ = "conversations"
    __table_args__ = (
        UniqueConstraint("platform", "channel", "thread", name="uq_conversations_thread"),
        Index("ix_conversations_places", "direct", "platform", "channel"),
        Index("ix_conversations_started", "created_at", "asker"),
        NEVER_REUSE_IDS,
    )

    id: int = Field(default=None, primary_key=True)
    platform: str
    channel: str
    thread: str
    direct: bool
    asker: str = Field(index=True)
    # Opens the thread. None for a DM, which only its two members can open.
    link: str | None = None
    # An agent has taken over.
    silenced: bool = False
    # The earlier conversation that gives this one its context.
    continues: int | None = None
    # Where the last turn left it. An open handover or incident overrides it.
    state: str = ThreadState.NEW.value
    state_at: datetime | None = None
    # How often the bot's replies have not helped since it was last closed.
    failures: int = 0
    # Another member has written since the bot last did, so the asker may be talking to them.
    peer_spoke: bool = False
    # When a worker should look at it; None while nothing waits.
    due_at: datetime | None = Field(default=None, index=True)
    created_at: datetime = Field(default_factory=now)


class MessageRow(SQLModel, table=True):
    __tablename__ = "messages"
    __table_args__ = (
        UniqueConstraint("platform", "channel", "message_id", name="uq_messages_key"),
        Index("ix_messages_agents", "from_staff", "author"),
        Index("ix_messages_askers", "answer_id", "author"),
        NEVER_REUSE_IDS,
    )

    id: int = Field(default=None, primary_key=True)
    conversation_id: int = Field(foreign_key="conversations.id", index=True)
    platform: str
    channel: str
    message_id: str
    author: str = Field(index=True)
    # The whole `bot.chat.Message`.
    content: dict[str, Any] = Field(sa_type=JSON)
    from_staff: bool = False
    # Staff wrote it under a card, and the customer has not been sent it.
    aside: bool = False
    waiting: bool = True
    has_unread_files: bool = Field(default=False, index=True)
    # A `bot.conversation.intents.kinds.Intent`, on the message that says most in its burst.
    intent: str | None = None
    shown_working: bool = False
    # It came past a limit: the name of the phrase that says which.
    turned_away: str | None = None
    answer_id: str | None = Field(default=None, index=True)
    received_at: datetime = Field(default_factory=now, index=True)


class AnswerRow(SQLModel, table=True):
    __tablename__ = "answers"
    __table_args__ = (
        # All that the figures read, so that they skip the texts and traces.
        Index(
            "ix_answers_counted",
            *("created_at", "outcome", "shown", "audience", "origin"),
            *("conversation_id", "first_id", "id"),
        ),
        Index("ix_answers_helped", "helped", "id"),
    )

    id: str = Field(primary_key=True)
    conversation_id: int | None = Field(default=None, foreign_key="conversations.id", index=True)
    # Where it was asked: a platform's name, "cli" or "python".
    origin: str
    audience: str
    question: str
    outcome: str
    confidence: float
    text: str
    retrieved: list[str] = Field(sa_type=JSON)
    ms: float
    trace: dict[str, Any] = Field(sa_type=JSON)
    # False when the channel's mode kept the bot silent.
    shown: bool = True
    # What the customer said of it in words, as opposed to a vote.
    helped: bool | None = None
    # For a follow-up outside chat, the answer with which its conversation began.
    first_id: str | None = Field(default=None, index=True)
    created_at: datetime = Field(default_factory=now, index=True)


class CitationRow(SQLModel, table=True):
    """Names its document by the source's own id and keeps the quote, so it outlives both."""

    __tablename__ = "citations"
    __table_args__ = (
        Index("ix_citations_document", "source", "document", "locale", "number", "answer_id"),
    )

    answer_id: str = Field(foreign_key="answers.id", primary_key=True)
    number: int = Field(primary_key=True)
    source: str
    document: str
    locale: str
    kind: str
    version: str
    title: str
    section: str
    url: str | None
    quote: str
    updated_at: datetime | None
    note: str


class DeliveryState(StrEnum):
    PENDING = "pending"
    SENDING = "sending"
    HELD = "held"
    """The bot may not post in that channel."""
    SIGNED_OUT = "signed_out"
    """Held too: the platform refuses the bot's token."""
    SENT = "sent"
    FAILED = "failed"
    CANCELLED = "cancelled"


HELD = (DeliveryState.HELD, DeliveryState.SIGNED_OUT)


class DeliveryKind(StrEnum):
    POST = "post"
    """Not yet split: only a process that has the platform knows its limits."""
    PART = "part"
    BANNER = "banner"
    """An edit that puts text above a post."""
    STATUS = "status"
    """An edit that replaces a post's footnote and buttons."""
    SOLVED = "solved"
    UNSOLVED = "unsolved"
    """These two post nothing: they change a forum post's tags."""


class DeliveryRow(SQLModel, table=True):
    """One message to post or edit."""

    __tablename__ = "deliveries"
    __table_args__ = NEVER_REUSE_IDS

    id: int = Field(default=None, primary_key=True)
    key: str
    platform: str
    # Deliveries in one queue are posted in order.
    queue: str = Field(index=True)
    # A `bot.chat.Place` and a `bot.chat.Post`.
    place: dict[str, Any] = Field(sa_type=JSON)
    part: dict[str, Any] = Field(sa_type=JSON)
    answer_id: str | None = Field(default=None, foreign_key="answers.id", index=True)
    kind: str = DeliveryKind.POST.value
    # Names what a post is about, such as "handover:12", so that it can be found again.
    tag: str | None = Field(default=None, index=True)
    # For a later part, the row of the first.
    follows: int | None = Field(default=None, index=True)
    # For an edit, the row of the post's first part.
    edits: int | None = None
    # For a relayed message, the row of the original.
    repeats: int | None = Field(default=None, index=True)
    state: str = Field(default=DeliveryState.PENDING.value, index=True)
    message_id: str | None = Field(default=None, index=True)
    tries: int = 0
    error: str | None = None
    # When to try next; None once it is sent or given up.
    due_at: datetime | None = Field(default_factory=now, index=True)
    created_at: datetime = Field(default_factory=now)


class VoteRow(SQLModel, table=True):
    __tablename__ = "votes"
    __table_args__ = (Index("ix_votes_tally", "answer_id", "up"),)

    answer_id: str = Field(foreign_key="answers.id", primary_key=True)
    person: str = Field(primary_key=True)
    up: bool
    by_reaction: bool
    voted_at: datetime = Field(default_factory=now)


class ClickRow(SQLModel, table=True):
    """Claims a click or another event, so that a redelivery or a replica does not repeat it."""

    __tablename__ = "clicks"

    platform: str = Field(primary_key=True)
    id: str = Field(primary_key=True)
    clicked_at: datetime = Field(default_factory=now)


class FlagRow(SQLModel, table=True):
    """A fact with its time: the bot was paused, staff were told of a sync, a chat was heard."""

    __tablename__ = "flags"

    name: str = Field(primary_key=True)
    set_at: datetime = Field(default_factory=now)


class JobRow(SQLModel, table=True):
    __tablename__ = "jobs"

    name: str = Field(primary_key=True)
    due_at: datetime


class TokenDayRow(SQLModel, table=True):
    """The language model's tokens on one day in UTC, over all replicas."""

    __tablename__ = "token_days"

    day: str = Field(primary_key=True)
    tokens: int = Field(default=0, sa_type=BigInteger)
