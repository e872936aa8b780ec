from datetime import datetime

from sqlalchemy import JSON
from sqlmodel import Field, SQLModel

from storage.database import NEVER_REUSE_IDS
from storage.values import now


class SettingRow(SQLModel, table=True):
    __tablename__ = "settings"

    name: str = Field(primary_key=True)
    # As it would be written in the environment.
    value: str


class SettingChangeRow(SQLModel, table=True):
    __tablename__ = "setting_changes"
    __table_args__ = NEVER_REUSE_IDS

    id: int = Field(default=None, primary_key=True)
    actor: str
    summary: str
    # By setting; empty for the default. Both are empty for tokens, which are never stored.
    before: dict[str, str] = Field(sa_type=JSON)
    after: dict[str, str] = Field(sa_type=JSON)
    at: datetime = Field(default_factory=now)
    undone_at: datetime | None = None
    undone_by: str | None = None


class ChatNameRow(SQLModel, table=True):
    """A channel that the bot has been in, or a person or group that an admin chose."""

    __tablename__ = "chat_names"

    platform: str = Field(primary_key=True)
    id: str = Field(primary_key=True)
    name: str
    kind: str
