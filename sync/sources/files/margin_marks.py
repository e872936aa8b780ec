"""What a document's headers, footers and watermarks say about who may read it."""

import re
from collections.abc import Iterable

from sync.cleaning.front_matter import opening_marks
from sync.cleaning.marks import Mark, stamps_on

_SEPARATOR = re.compile(r"[\t\n|•·–—]| - |\. ")


def margin_marks(lines: Iterable[str]) -> tuple[Mark, ...]:
    """A stamp may be any part of a line, as in "Acme | Confidential | Page 2"."""
    parts = sorted({part.strip() for line in set(lines) for part in _SEPARATOR.split(line)})
    fields = (mark for part in parts for mark in opening_marks(part))
    return tuple(dict.fromkeys((*stamps_on(*parts), *fields)))
