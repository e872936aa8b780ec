"""The sources and how far each has been read."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON
from sqlmodel import Field, SQLModel


class SourceRow(SQLModel, table=True):
    __tablename__ = "sources"

    name: str = Field(primary_key=True)
    location: str
    type: str
    kind: str | None = None
    audience: str | None = None
    base_url: str | None = None
    columns: dict[str, str] = Field(default_factory=dict, sa_type=JSON)
    every_minutes: float | None = None

    checkpoint: dict[str, Any] | None = Field(default=None, sa_type=JSON(none_as_null=True))
    # A hash of the options that the checkpoint and the cache entries were made with.
    read_with: str = ""
    # Those options or the rules have changed, and no sync has got to its end since.
    is_rereading: bool | None = None
    requested_at: datetime | None = None
    last_attempt_at: datetime | None = None
    last_success_at: datetime | None = None
    last_error: str | None = None
    failures: int = 0


class CacheRow(SQLModel, table=True):
    """What a source noted about one page or topic, to avoid fetching it again."""

    __tablename__ = "source_memos"

    source: str = Field(primary_key=True)
    # A hash, as PostgreSQL cannot index a URL of any length.
    name_hash: str = Field(primary_key=True)
    note: dict[str, Any] = Field(sa_type=JSON)
    document_id: str | None
    locale: str
    read_with: str
    saved_at: datetime


class FlawRow(SQLModel, table=True):
    """A page that could not be read in full."""

    __tablename__ = "source_flaws"

    source: str = Field(primary_key=True)
    place_hash: str = Field(primary_key=True)
    place: str
    flaws: dict[str, list[str]] = Field(sa_type=JSON)


class SyncSecretRow(SQLModel, table=True):
    __tablename__ = "sync_secrets"

    name: str = Field(primary_key=True)
    value: str


class ErasedRow(SQLModel, table=True):
    """The keyed hash of a requester, or of one of their tickets, that no sync may store again."""

    __tablename__ = "erased"

    hash: str = Field(primary_key=True)
