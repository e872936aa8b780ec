"""The knowledge base in SQL. Every index is derived from these rows."""

import secrets
from datetime import datetime

from sqlalchemy import JSON, Index, UniqueConstraint
from sqlmodel import Field, SQLModel

from storage.database import NEVER_REUSE_IDS
from storage.values import now


class DocumentRow(SQLModel, table=True):
    __tablename__ = "documents"
    __table_args__ = (
        UniqueConstraint("source", "external_id", "locale", name="uq_documents_key"),
        Index("ix_documents_scope", "kind", "audience", "source"),
        NEVER_REUSE_IDS,
    )

    id: int = Field(default=None, primary_key=True)
    source: str
    external_id: str
    locale: str
    kind: str
    audience: str
    title: str
    url: str | None
    text: str
    problem: str
    version: str = Field(index=True)
    requester: str | None = Field(index=True)
    updated_at: datetime | None
    stored_at: datetime
    suspended: bool = False


class VersionRow(SQLModel, table=True):
    """The version that a text was given. It outlives the document, which may come back."""

    __tablename__ = "versions"

    fingerprint: str = Field(primary_key=True)
    version: str = ""
    # The place of the article that had it, since that was deleted.
    vacated: str | None = None


class SuspensionRow(SQLModel, table=True):
    """A version that is kept out of answers, whether or not a document has it today."""

    __tablename__ = "suspensions"

    version: str = Field(primary_key=True)


class RevisionRow(SQLModel, table=True):
    """An article's text before an edit, to tell what the edit did to a quote."""

    __tablename__ = "revisions"

    document_id: int = Field(primary_key=True)
    version: str = Field(primary_key=True)
    text: str
    replaced_at: datetime = Field(default_factory=now)


class MoveRow(SQLModel, table=True):
    """Where an article used to be."""

    __tablename__ = "moves"

    # A hash of its source, id and locale, so that a removed source leaves no name behind.
    place: str = Field(primary_key=True)
    document_id: int = Field(index=True)


class PassageRow(SQLModel, table=True):
    __tablename__ = "passages"
    __table_args__ = NEVER_REUSE_IDS

    id: int = Field(default=None, primary_key=True)
    document_id: int = Field(foreign_key="documents.id", index=True)
    position: int
    section: int
    headings: list[str] = Field(sa_type=JSON)
    anchor: str
    match: str
    match_hash: str = Field(index=True)
    body: str
    lead: str
    tail: str
    tabs: list[int] | None = Field(default=None, sa_type=JSON)


class WordingRow(SQLModel, table=True):
    """A question that staff taught as another way to find a passage. It is never shown."""

    __tablename__ = "wordings"
    __table_args__ = NEVER_REUSE_IDS

    id: int = Field(default=None, primary_key=True)
    text: str
    match_hash: str = Field(index=True)
    # A document keeps its row through edits, and its passages do not.
    document_id: int = Field(foreign_key="documents.id", index=True)
    # The place that was taught: a section, and which of its passages.
    headings: list[str] = Field(sa_type=JSON)
    part: int
    # Where that place is today. None while the document has no passage.
    passage_id: int | None
    # The answer whose question it was, for erasure. None if it came from a file.
    answer_id: str | None = Field(default=None, index=True)
    actor: str
    at: datetime = Field(default_factory=now)


class VectorRow(SQLModel, table=True):
    """Keyed by the text, so that a passage keeps its vector when its article is edited."""

    __tablename__ = "vectors"

    match_hash: str = Field(primary_key=True)
    model: str = Field(primary_key=True)
    vector: bytes


class ChangeRow(SQLModel, table=True):
    """Tells the indexes to look at a document again."""

    __tablename__ = "changes"
    __table_args__ = NEVER_REUSE_IDS

    id: int = Field(default=None, primary_key=True)
    # Tells this change from one with the same id in another, or a restored, database.
    token: str = Field(default_factory=lambda: secrets.token_hex(6))
    document_id: int
    dropped_passages: list[int] = Field(sa_type=JSON)
    at: datetime = Field(default_factory=now)
