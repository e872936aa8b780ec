"""Keyed hashes of who opened a ticket: enough to erase a person, not to list them.

A document's `requester` holds them all, apart by spaces, each after a letter for its sort.
"""

import hmac
import re
import unicodedata
from collections.abc import Iterable

ADDRESS, ID, SHARED = "a:", "i:", "s:"
"""People share names and switchboards, and an id means something only within its source."""

_PHONE = re.compile(r"[+(]{0,2}\d[\d ()./-]{5,24}")
_NATIONAL_DIGITS = 9
_MOST = 24


def user_identity(user: str) -> str:
    """For a member of Slack or Discord. It is `SHARED`, so erasing one spares the others."""
    return f"chat user {user}"


def requester_hash(key: bytes, requester: str) -> str:
    normal = requester.strip().casefold().encode(errors="replace")
    return hmac.new(key, normal, "sha256").hexdigest()[:32]


def hashes_of(key: bytes, identity: str) -> list[str]:
    """One for each way in which it may be written."""
    return [requester_hash(key, form) for form in dict.fromkeys([identity, *_forms(identity)])]


def requester_column(key: bytes, identities: Iterable[str | None]) -> str | None:
    entries = (
        _sort_of(identity.strip()) + hashed
        for identity in identities
        if identity and identity.strip()
        for hashed in hashes_of(key, identity)
    )
    return " ".join(list(dict.fromkeys(entries))[:_MOST]) or None


def entries_in(column: str | None) -> list[tuple[str, str]]:
    """Each sort and hash. Tickets stored by earlier versions have one hash, of no sort."""
    return [(entry[:-32], entry[-32:]) for entry in (column or "").split()]


def _sort_of(identity: str) -> str:
    if "@" in identity:
        return ADDRESS
    is_id = " " not in identity and re.search(r"\d", identity) and not _is_phone(identity)
    return ID if is_id else SHARED


def _is_phone(identity: str) -> bool:
    return bool(_PHONE.fullmatch(identity)) and (identity[0] == "0" or not identity.isdigit())


def _forms(identity: str) -> list[str]:
    identity = identity.strip()
    if "@" in identity:
        return [identity.rpartition("<")[2].removesuffix(">").removeprefix("mailto:")]
    if _is_phone(identity):
        digits = re.sub(r"\D", "", identity)
        # With a country code or a leading zero, a number ends the same.
        return [digits, f"tel:{digits[-_NATIONAL_DIGITS:]}"]
    family, comma, given = identity.partition(",")
    name = unicodedata.normalize("NFKD", f"{given} {family}" if comma else identity)
    return [" ".join("".join(each for each in name if not unicodedata.combining(each)).split())]
