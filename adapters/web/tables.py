"""Who may use the console. The secrets themselves are only ever in links, cookies and pages."""

from datetime import datetime

from sqlmodel import Field, SQLModel

from storage.database import NEVER_REUSE_IDS


class SignInLinkRow(SQLModel, table=True):
    __tablename__ = "console_links"

    secret_hash: str = Field(primary_key=True)
    name: str
    expires_at: datetime
    admin: bool | None = None
    # Whose it is, as the chat platform said. Only a link that was asked for in chat has one.
    person_id: str | None = None


class ConsoleSessionRow(SQLModel, table=True):
    __tablename__ = "console_sessions"

    secret_hash: str = Field(primary_key=True)
    name: str
    # Ties the session to the token that opened it, so that changing the token ends it.
    token_proof: str | None
    expires_at: datetime
    admin: bool | None = None
    person_id: str | None = None
    # Of the cookie that marked the browser when it signed in.
    visitor_hash: str | None = None


class SubmissionRow(SQLModel, table=True):
    __tablename__ = "console_submissions"

    form: str = Field(primary_key=True)
    content: str
    # None while it is being carried out.
    led_to: str | None = None
    expires_at: datetime = Field(index=True)


class ConsoleServerRow(SQLModel, table=True):
    __tablename__ = "console_servers"
    __table_args__ = NEVER_REUSE_IDS

    id: int = Field(default=None, primary_key=True)
    url: str
