"""Sign-in links and sessions. They live in SQL, so any replica honours them."""

import hashlib
import hmac
import secrets
from datetime import timedelta

from pydantic import SecretStr
from sqlmodel import Session, col, delete

from adapters.web.settings import WebSettings
from adapters.web.tables import ConsoleSessionRow, SignInLinkRow
from storage.database import Database
from storage.values import now, storable

LINK_MINUTES = 10


class SignIns:
    """A `visitor` is the cookie that marks a browser."""

    def __init__(self, database: Database, settings: WebSettings) -> None:
        self._database = database
        self._settings = settings
        self.takes_token = bool(settings.console_token or settings.admin_token)

    def new_link(self, name: str, admin: bool = False, person_id: str | None = None) -> str:
        """The secret of a link that signs `name` in once."""
        secret = new_secret()
        row = SignInLinkRow(
            secret_hash=digest_of(secret),
            name=storable(name),
            admin=admin,
            person_id=person_id,
            expires_at=now() + timedelta(minutes=LINK_MINUTES),
        )
        with self._database.writing(lock="console") as session:
            _forget_expired(session)
            session.add(row)
        return secret

    def holds_link(self, digest: str) -> bool:
        return self._database.get(SignInLinkRow, storable(digest)) is not None

    def invited(self, link: str, visitor: str = "") -> str | None:
        """Whom a link is for, while it works. Looking does not spend it."""
        row = self._database.get(SignInLinkRow, digest_of(link))
        held = row if row and row.expires_at > now() else self.session(_secret_from(link, visitor))
        return held.name if held else None

    def with_link(self, link: str, visitor: str) -> str | None:
        """Spend a link; return its session's secret, as often as the same browser asks."""
        secret = _secret_from(link, visitor)
        with self._database.writing(lock="console") as session:
            row = session.get(SignInLinkRow, digest_of(link))
            if row and row.expires_at > now():
                session.delete(row)
                opened = self._new_session(secret, row.name, visitor)
                opened.admin, opened.person_id = row.admin, row.person_id
                session.add(opened)
        return secret if self.session(secret) else None

    def with_token(self, offered: str, name: str, visitor: str) -> str | None:
        admin = is_token(offered, self._settings.admin_token)
        if not (admin or is_token(offered, self._settings.console_token)):
            return None
        secret = new_secret()
        opened = self._new_session(secret, name, visitor)
        opened.admin, opened.token_proof = admin, self._token_proof(secret, admin)
        with self._database.writing(lock="console") as session:
            _forget_expired(session)
            session.add(opened)
        return secret

    def session(self, secret: str) -> ConsoleSessionRow | None:
        """While it lasts."""
        row = self._database.get(ConsoleSessionRow, digest_of(secret)) if secret else None
        if row is None or row.expires_at <= now():
            return None
        if row.token_proof and not same(row.token_proof, self._token_proof(secret, row.admin)):
            return None
        return row

    def opened_in(self, secret: str, visitor: str) -> bool:
        row = self.session(secret)
        return row is not None and row.visitor_hash == digest_of(visitor)

    def sign_out(self, secret: str) -> None:
        this_one = col(ConsoleSessionRow.secret_hash) == digest_of(secret)
        with self._database.writing() as session:
            session.exec(delete(ConsoleSessionRow).where(this_one))

    def _new_session(self, secret: str, name: str, visitor: str) -> ConsoleSessionRow:
        return ConsoleSessionRow(
            secret_hash=digest_of(secret),
            name=name,
            token_proof=None,
            visitor_hash=digest_of(visitor),
            expires_at=now() + timedelta(hours=self._settings.console_session_hours),
        )

    def _token_proof(self, secret: str, admin: bool | None) -> str:
        token = self._settings.admin_token if admin else self._settings.console_token
        # Keyed by the cookie, so a copy of the database is no help in guessing the token.
        return keyed(secret, f"token:{token.get_secret_value() if token else ''}")


def new_secret() -> str:
    return secrets.token_hex(24)


def csrf_token(cookie: str) -> str:
    return keyed(cookie, "csrf")


def is_token(offered: str, token: SecretStr | None) -> bool:
    return token is not None and same(offered, token.get_secret_value())


def same(one: str, other: str) -> bool:
    """In constant time. Hashing first hides the lengths too."""
    return hmac.compare_digest(digest_of(one), digest_of(other))


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def keyed(key: str, text: str) -> str:
    return hmac.new(key.encode(errors="replace"), text.encode(), "sha256").hexdigest()


def _secret_from(link: str, visitor: str) -> str:
    return keyed(link, f"session:{visitor}")


def _forget_expired(session: Session) -> None:
    for table in (SignInLinkRow, ConsoleSessionRow):
        session.exec(delete(table).where(col(table.expires_at) <= now()))
