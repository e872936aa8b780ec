"""Which finders run on a ticket, which on a chat message, and what the company may keep."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from ipaddress import ip_address

from retrieval.redaction.addresses import find_addresses
from retrieval.redaction.details import find_personal_details
from retrieval.redaction.emails import ROLE_MAILBOXES, find_emails
from retrieval.redaction.ip_addresses import find_ip_addresses
from retrieval.redaction.links import find_private_links
from retrieval.redaction.names import find_names
from retrieval.redaction.payments import find_bank_accounts, find_cards, find_ibans
from retrieval.redaction.secrets import find_secrets
from retrieval.redaction.spans import Redacted, Span, replace_found, values_found
from storage.errors import DeskhandError


def mask_secrets(text: str, keep: Collection[str] = ()) -> str:
    """Mask secrets, links that carry them, card numbers and IBANs, and nothing else."""
    return replace_found(text, _find_credentials, keep).text


def secrets_in(text: str) -> dict[str, str]:
    """What `mask_secrets` would mask, each with its sort. It can be told to `keep` these."""
    return values_found(text, _find_credentials)


def count_secrets(text: str) -> Counter[str]:
    """How many of each sort `mask_secrets` would mask."""
    return replace_found(text, _find_credentials).counts


class Redactor:
    """Removes personal data and secrets from Markdown.

    `keep` lists the company's own e-mail addresses, phone numbers, IP addresses and domains.
    A domain keeps only role addresses such as billing@, because an employee's is personal data.
    """

    def __init__(self, keep: Sequence[str] = ()) -> None:
        self._addresses: set[str] = set()
        self._domains: set[str] = set()
        self._phones: list[str] = []
        for entry in filter(None, (entry.strip().lower() for entry in keep)):
            if re.fullmatch(r"[^@\s]+@[^@\s]+\.\w+", entry) or _is_ip_address(entry):
                self._addresses.add(entry)
            elif re.fullmatch(r"\+?(?:[ ()./-]*\d){7,15}", entry):
                self._phones.append(entry)
            elif re.fullmatch(r"(?:\*?@)?(?:[\w-]+\.)+[^\W\d]{2,}", entry):
                self._domains.add(entry.lstrip("*@"))
            else:
                raise DeskhandError(
                    f"DESKHAND_COMPANY_CONTACTS: {entry!r} is not an e-mail address, a domain, a "
                    "phone number or an IP address. Write entries such as help@example.com, "
                    "example.com or +1 202 555 0100."
                )
        self._company = {label for domain in self._domains for label in domain.split(".")[:-1]}

    def redact(self, text: str, names: Sequence[str] = ()) -> Redacted:
        """`names` are the people to remove. Nobody else's name is recognised."""
        return replace_found(text, lambda visible: self._find(visible, names))

    def _find(self, text: str, names: Sequence[str]) -> Iterator[Span]:
        # Imported here so that masking a chat message does not load the numbering plans.
        from retrieval.redaction.phones import find_phones, is_same_phone

        yield from _find_credentials(text)
        yield from find_addresses(text)
        yield from find_personal_details(text)
        yield from find_bank_accounts(text)
        kept: set[int] = set()
        for span, address in find_emails(text):
            if self._is_company_address(address):
                kept.update(range(span.start, span.end))
            else:
                yield span
        for span, number in find_phones(text):
            if not any(is_same_phone(own, number) for own in self._phones):
                yield span
        for span in find_ip_addresses(text):
            if text[span.start : span.end].lower() not in self._addresses:
                yield span
        for span in find_names(text, names, self._company):
            if span.start not in kept:
                yield span

    def _is_company_address(self, address: str) -> bool:
        mailbox, _, domain = address.partition("@")
        return address in self._addresses or (
            mailbox in ROLE_MAILBOXES
            and any(f".{domain}".endswith(f".{own}") for own in self._domains)
        )


def _find_credentials(text: str) -> Iterator[Span]:
    for find in (find_private_links, find_secrets, find_ibans, find_cards):
        yield from find(text)


def _is_ip_address(entry: str) -> bool:
    try:
        ip_address(entry)
    except ValueError:
        return False
    return True
