"""Each channel's latest rehearsal, and its questions. No figure of the live bot reads them."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import JSON, UniqueConstraint
from sqlmodel import Field, SQLModel

from retrieval.documents import digest
from storage.database import NEVER_REUSE_IDS
from storage.values import now


class Rehearsed(StrEnum):
    ANSWERED = "answered"
    OFFERED = "offered"
    HANDED_OVER = "handed_over"
    MISSED = "missed"

    @property
    def label(self) -> str:
        return self.replace("_", " ").capitalize()


class RehearsalRow(SQLModel, table=True):
    __tablename__ = "rehearsals"
    __table_args__ = (
        UniqueConstraint("platform", "channel", name="uq_rehearsals_channel"),
        NEVER_REUSE_IDS,
    )

    id: int = Field(default=None, primary_key=True)
    platform: str
    channel: str
    name: str
    days: int = 0
    threshold: float = 0
    started_at: datetime = Field(default_factory=now)
    finished_at: datetime | None = None
    error: str | None = None
    # Messages that asked nothing or that staff wrote, and those past the limit.
    passed_over: int = 0
    left_out: int = 0

    @property
    def lease_name(self) -> str:
        return f"rehearsal:{self.id}"


class RehearsedRow(SQLModel, table=True):
    """It outlasts its rehearsal, to keep its mark and to stand for what that taught."""

    __tablename__ = "rehearsed"
    __table_args__ = NEVER_REUSE_IDS

    id: int = Field(default=None, primary_key=True)
    rehearsal_id: int = Field(foreign_key="rehearsals.id", index=True)
    # The id that the thread has as a document. A wording from it has this as its origin.
    thread: str = Field(unique=True)
    played_at: datetime
    asked_at: datetime
    link: str | None
    question: str
    # Redacted, as it would be taught.
    wording: str | None
    # What solved the thread, or else what staff said first.
    said: str
    said_by_staff: bool
    names: list[str] = Field(sa_type=JSON)
    is_solved: bool
    # The ids of those messages and of their authors, each between spaces.
    messages: str
    people: str
    result: str
    reply: str
    confidence: float
    citations: list[dict[str, Any]] = Field(sa_type=JSON)
    # The number of the citation that answers, or 0 if none does.
    mark: int | None = None

    @property
    def outcome(self) -> Rehearsed:
        return Rehearsed(self.result)

    @property
    def is_a_gap(self) -> bool:
        is_unsure = self.result in (Rehearsed.MISSED, Rehearsed.OFFERED)
        return self.mark == 0 or (is_unsure and not self.mark)

    @property
    def version(self) -> str:
        """Of the sources that an agent judges."""
        return digest(*(each["version"] for each in self.citations))
