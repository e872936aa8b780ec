"""The sources and how far each has been read."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON
from sqlmodel import Field, SQLModel

from storage.database import NEVER_REUSE_IDS
from storage.values import now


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
    confined: bool | None = None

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
    # What the last sync left out: a reason, how many, and the first few of them.
    left_out: list[Any] | None = Field(default=None, sa_type=JSON(none_as_null=True))


class ChangeRow(SQLModel, table=True):
    """A source being added, edited or removed in the console, and afterwards the record of it."""

    __tablename__ = "source_changes"
    __table_args__ = NEVER_REUSE_IDS

    id: int = Field(default=None, primary_key=True)
    name: str
    state: str = Field(index=True)
    actor: str
    at: datetime = Field(default_factory=now)
    before: dict[str, Any] | None = Field(default=None, sa_type=JSON(none_as_null=True))
    after: dict[str, Any] | None = Field(default=None, sa_type=JSON(none_as_null=True))
    report: dict[str, Any] | None = Field(default=None, sa_type=JSON(none_as_null=True))
    # The dry run was ended before it had read everything.
    is_partial: bool = False
    allows_mass_delete: bool = False
    took_effect: bool = False
    starts: int = 0


class UploadRow(SQLModel, table=True):
    """One piece of an uploaded file."""

    __tablename__ = "source_uploads"

    location: str = Field(primary_key=True)
    number: int = Field(primary_key=True)
    stored_at: datetime = Field(default_factory=now)
    content: bytes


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
