"""Finds birth dates and identity numbers by their label."""

import re
from collections.abc import Iterator

from retrieval.redaction.spans import Span

_DATE = (
    r"\d{1,4}[./-]\d\d?[./-]\d{1,4}|\d\d?(?:st|nd|rd|th)? [A-Za-z]{3,9},? \d{4}"
    r"|[A-Za-z]{3,9} \d\d?(?:st|nd|rd|th)?,? \d{4}"
)
_LABELLED = re.compile(
    rf"(?i)\b(?:dob|date of birth|birth ?date|born(?: on)?)(?: is)?[ :]{{1,3}}({_DATE})\b"
    r"|\b(?:ssn|social security(?: number)?)(?: is)?[ :#]{1,3}(\d{3}[ -]?\d\d[ -]?\d{4})\b"
    r"|\b(?:passport|driv(?:er'?s?|ing) licen[cs]e|national (?:id|insurance)|id card)"
    r"(?: number| no\.?)?(?: is)?[ :#]{1,3}([A-Z]{0,5}\d{6}[A-Z\d]{0,10})\b"
)


def find_personal_details(text: str) -> Iterator[Span]:
    for match in _LABELLED.finditer(text):
        yield Span(*match.span(match.lastindex or 0), "detail")
