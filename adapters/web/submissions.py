"""What each form last sent, and where that led. It lives in SQL, so every replica knows."""

import hashlib
import json
from collections.abc import Mapping
from datetime import timedelta

from sqlmodel import col, delete

from adapters.web.sign_ins import keyed
from adapters.web.tables import SubmissionRow
from storage.errors import DeskhandError
from storage.leases import Lease, Leases
from storage.values import now

KEPT_FOR = timedelta(days=7)


class Submission:
    """One send of a form.

    Fields can hold tokens and customers' words. So all that is stored is keyed by `once`, the
    form's random value, which only the page has.
    """

    def __init__(self, leases: Leases, once: str, content: Mapping[str, object]) -> None:
        self._leases = leases
        self._database = leases.database
        self._once = once
        self._form = keyed(once, "form")
        self._content = keyed(once, json.dumps(content, sort_keys=True))
        self._lease: Lease | None = None

    def take_turn(self) -> bool:
        """False while another send of this form is under way."""
        self._lease = self._leases.take(f"form:{self._form}")
        return self._lease is not None

    def begin(self) -> str | None:
        """Where the same send led before, or None if this one is to be carried out."""
        with self._database.writing(brings_work=False) as session:
            last = session.get(SubmissionRow, self._form)
            if last is None or last.content != self._content:
                row = SubmissionRow(
                    form=self._form, content=self._content, expires_at=now() + KEPT_FOR
                )
                session.merge(row)
                return None
        if last.led_to is None:
            raise DeskhandError(
                "This form was sent before, and Deskhand stopped while working on it. "
                "Open the page again to see whether it was done, and if not, send it from there."
            )
        return self._masked(bytes.fromhex(last.led_to)).decode()

    def finish(self, led_to: str | None) -> None:
        """Without an address it was refused or only showed a page, so it may be sent again."""
        with self._database.writing("submissions", brings_work=False) as session:
            if row := session.get(SubmissionRow, self._form):
                if led_to is None:
                    session.delete(row)
                else:
                    row.led_to = self._masked(led_to.encode()).hex()
            session.exec(delete(SubmissionRow).where(col(SubmissionRow.expires_at) < now()))

    def end_turn(self) -> None:
        if self._lease:
            self._lease.release()

    def _masked(self, address: bytes) -> bytes:
        """Its own inverse. An address can repeat a field, such as the words of a search."""
        pad = hashlib.shake_256(keyed(self._once, self._content).encode()).digest(len(address))
        return bytes(a ^ b for a, b in zip(address, pad, strict=True))
