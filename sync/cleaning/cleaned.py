"""A cleaned page, and what it says about itself."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from sync.cleaning.marks import Mark
from sync.cleaning.visibility import Visibility

_NOT_FOUND = re.compile(
    r"(?:oops\W++|sorry\W++)?(?:(?:error )?404(?: error)?\W*+)?"
    r"(?:(?:(?:this|the) )?(?:page |article |file )?"
    r"(?:not found|could not be found|(?:does not|doesn.t) exist))?\W*",
    re.IGNORECASE,
)
_SEARCH = re.compile(r"search(?: results?(?: for .*)?| the \w+(?: \w+)?)?", re.IGNORECASE)
_REDIRECT = re.compile(r"(?:redirecting|page (?:has )?moved|moved permanently)\W*", re.IGNORECASE)
_HEADING_LINE = re.compile(r"^#{1,6} .*", re.MULTILINE)
# A real article may be called "Search" or "Error 404", but it has more to say.
_LONGEST_NOTICE = 300
NEEDS_JAVASCRIPT = (
    "a page that needs JavaScript, which Deskhand does not run. Add the site's llms.txt, "
    "its source files or an export instead"
)


@dataclass(frozen=True)
class Cleaned:
    title: str | None
    markdown: str
    marks: tuple[Mark, ...] = ()
    """What it says of its status and its audience."""
    slug: str | None = None
    updated_at: datetime | None = None
    canonical_url: str | None = None
    noindex: bool = False
    redirect: str | None = None
    """Where the page sends its readers instead of showing anything."""
    fields: Mapping[str, Any] = field(default_factory=dict)
    """Its front matter."""
    unfilled: tuple[str, ...] = ()
    """Includes and template tags that left a gap, as they are written, and why if that is known."""
    needs_javascript: bool = False

    @property
    def draft(self) -> bool:
        """Not known to be published and public."""
        return Visibility().why_withheld(self.marks) is not None

    @property
    def why_no_article(self) -> str | None:
        """Names a page that is empty or only part of a site's machinery."""
        title = (self.title or "").strip()
        if self.redirect:
            return "a redirect"
        if title and len(self.markdown) <= _LONGEST_NOTICE:
            if re.search(r"\w", title) and _NOT_FOUND.fullmatch(title):
                return 'a "not found" page'
            if _REDIRECT.fullmatch(title):
                return "a redirect"
            if _SEARCH.fullmatch(title) and "." not in self.markdown.replace("...", ""):
                return "a search page"
        if self.needs_javascript:
            return NEEDS_JAVASCRIPT
        if not re.search(r"\w", _HEADING_LINE.sub("", self.markdown, count=1)):
            return "an empty page"
        return None


def iso_moment(text: str) -> datetime | None:
    """An ISO 8601 date or time, taken as UTC when it names no zone."""
    try:
        moment = datetime.fromisoformat(re.sub(r" ?UTC$| (?=[+-]\d)", "", text.strip()))
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None
