"""Finds e-mail addresses, also in mailto links, percent-encoded or spelled out."""

import re
from collections.abc import Iterator

from retrieval.redaction.spans import Span, before

_AT = re.compile(r"@|%40|[\[(]at[\])]| dot ", re.IGNORECASE)
_EMAIL = re.compile(
    r"""(?P<mailto>mailto:)?
    (?P<mailbox>(?<![^\W_])[^\W_][\w.+'%-]{0,63}?)
    (?:@|[ ]@[ ](?=[a-z0-9.-]{1,80}\.(?:com|org|net)\b)|%40
        |[ ]?[\[(]at[\])][ ]?|[ ]at[ ](?=[\w-]{1,62}[ ]dot[ ]))
    (?P<domain>(?:[^\W_][\w-]{0,62}(?:\.|[ ]dot[ ]|[ ]?[\[(]dot[\])][ ]?)){1,8}[a-z]{2,24}
        |(?<=@)[a-z][a-z0-9-]{2,40}(?:,|\.\.)?(?:com|org|net)(?![.:\w-]\w))  # its dot mistyped
    (?![a-z0-9])(?(mailto)(?:\?[^\s)>"]{1,500})?)""",
    re.VERBOSE | re.IGNORECASE,
)
_URI_START = re.compile(r"://(?:[^\s/:@]*:)?$")
# Shaped like an address: logo@2x.png, git@host:repo, stand-ins in instructions, SSH ciphers.
_NOT_AN_ADDRESS = re.compile(
    r".*\.(?:png|jpe?g|gif|svg|webp|css|js|service)|git@.*|.*@your-?(?:company|domain)\..*"
    r"|.*@(?:openssh\.com|libssh\.org)"
)
ROLE_MAILBOXES = frozenset(
    """abuse accounts accounting admin billing care compliance contact customercare customerservice
    donotreply do-not-reply dpo feedback finance hello help helpdesk info invoices legal no-reply
    noreply notifications office orders partners payments postmaster press privacy receipts refunds
    returns sales security service success support team""".split()  # noqa: SIM905
)


def find_emails(text: str) -> Iterator[tuple[Span, str]]:
    """Each address's place, and the address in lower case."""
    if not _AT.search(text):
        return
    for match in _EMAIL.finditer(text):
        address = f"{match['mailbox']}@{match['domain']}".lower()
        is_in_uri = _URI_START.search(before(text, match.start(), 90))
        if not is_in_uri and not _NOT_AN_ADDRESS.fullmatch(address):
            yield Span(*match.span(), "email"), address
