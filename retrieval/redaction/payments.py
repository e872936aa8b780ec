"""Finds card numbers and IBANs by shape and checksum, or by their label when mistyped."""

import re
from collections.abc import Iterator

from retrieval.redaction.spans import Span, before

# A lookahead, so that a year or an amount before the number cannot swallow its first group.
_CARD = re.compile(
    r"""(?<![\w/+])(?<!\w[.-])(?=(
        \d{12,19}
      | \d{4}(?P<gap>[ .-]|[ ]-[ ]|[ ][ ]|,[ ])
        (?: \d{6}(?P=gap)\d{4,5} | \d{4} (?:(?P=gap)|\r?\n)? \d{4} (?:(?P=gap)|\r?\n)? \d{3,4} )
    )(?!\w|[.-]\d))""",
    re.VERBOSE | re.ASCII,
)
_ISSUED_CARD = re.compile(
    r"4\d{12}(?:\d{3}){0,2}|(?:5\d|2[2-7]|35)\d{14}|3[47]\d{13}|3[0689]\d{12}|6\d{15,18}"
)
_CARD_LABEL = re.compile(
    r"(?i)\b(?:card|visa|mastercard|amex|cc)(?: number| no\.?| is| was)*[ :=#(]*$"
)
REFERENCE_LABEL = re.compile(
    r"(?i)(?:\b(?:order|invoice|ticket|case|ref|reference|tracking|serial|transaction|imei|id|po"
    r"|receipt|build|error|code|version|sku|pid|vat|account)(?: number| no\.?| id| is| was)*"
    r"[ :=#*`]*|#)$"
)
_IBAN = re.compile(
    r"(?<![^\W_])(?=([A-Z]{2}\d\d(?:[\s-]?[A-Z0-9]{4}){2,7}(?:[\s-]?[A-Z0-9]{1,3})?)(?![^\W_]))",
    re.IGNORECASE | re.ASCII,
)
_IBAN_LABEL = re.compile(r"(?i)\biban\b[^\n\d]{0,20}$")
_DOMESTIC = r"(?:sort[ -]code|routing|aba|bsb|transit|blz|ifsc|bank account|kontonummer)"
_ABOUT_A_BANK = re.compile(rf"(?i)\b{_DOMESTIC}\b")
_DOMESTIC_NUMBER = re.compile(
    rf"(?i)\b(?:{_DOMESTIC}|account|acct|a/c|checking|savings)"
    r"(?: number| no\.?)?(?: is)?[ :#]{1,3}(\d(?:[ -]?\d){5,16})\b"
)
_MISTYPED_IBAN = re.compile(r"[A-Z]{2}\d\d(?:[ -]?[A-Z0-9]{4}){2,7}(?:[ -]?\d{1,3})?")


def find_cards(text: str) -> Iterator[Span]:
    for match in _CARD.finditer(text):
        digits = re.sub(r"\D", "", match[1])
        context = before(text, match.start())
        is_reference = not match["gap"] and REFERENCE_LABEL.search(context)
        if _CARD_LABEL.search(context) or (not is_reference and _is_card(digits)):
            yield Span(*match.span(1), "card")


def find_ibans(text: str) -> Iterator[Span]:
    for match in _IBAN.finditer(text):
        length = _valid_iban_length(match[1])
        if not length and _IBAN_LABEL.search(before(text, match.start())):
            mistyped = _MISTYPED_IBAN.match(match[1])
            length = mistyped.end() if mistyped else 0
        if length:
            yield Span(match.start(), match.start() + length, "iban")


def find_bank_accounts(text: str) -> Iterator[Span]:
    """An "account number" is a bank's only beside a bank's code."""
    for match in _DOMESTIC_NUMBER.finditer(text):
        if _ABOUT_A_BANK.search(text[max(0, match.start() - 60) : match.end() + 60]):
            yield Span(*match.span(1), "iban")


def _is_card(digits: str) -> bool:
    from stdnum import luhn  # Slow to import, and few messages get this far.

    return bool(_ISSUED_CARD.fullmatch(digits)) and luhn.is_valid(digits)


def _valid_iban_length(candidate: str) -> int:
    """A short word after an IBAN looks like one more group, so each group's end is tried."""
    from stdnum import iban

    for group in re.finditer(r"\w+", candidate):
        number = "".join(candidate[: group.end()].split())
        if len(number) >= 15 and iban.is_valid(number, check_country=False):
            return group.end()
    return 0
