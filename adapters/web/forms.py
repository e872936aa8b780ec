"""The fields that every form carries, and what a page can give back of one that was not done."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from fastapi import Request

from adapters.web.addresses import own_page
from adapters.web.bodies import is_multipart

ONCE = "_once"
"""A random value, new for each form that is shown."""
PAGE = "_page"
"""The address of the page that showed the form."""
INCOMPLETE = "This form is incomplete. Go back, reload the page and try again."

# static/forms.js has the same rule.
_SECRET = re.compile(r"token|secret|password|api.?key", re.IGNORECASE)
_NOT_WORDS = ("back", "version", "audience", "vote", "verdict", "do", "form", ONCE, PAGE)
_IDS = re.compile(r"on|\d{1,9}|(?:[0-9a-f]{12,}+ ?)++")


@dataclass(frozen=True)
class UnsentForm:
    action: str
    fields: Mapping[str, str]
    """Without any secret."""
    whole: bool
    """False if a secret or a file had to be left out."""

    @classmethod
    def of(cls, request: Request, fields: Mapping[str, str]) -> "UnsentForm":
        secrets = {name for name in fields if _SECRET.search(name)}
        kept = {name: fields[name] for name in fields if name not in {"csrf", *secrets}}
        return cls(address_asked(request), kept, not (secrets or is_multipart(request)))

    @property
    def page(self) -> str:
        return own_page(self.fields.get(PAGE, self.fields.get("back", "")))

    @property
    def typed(self) -> dict[str, str]:
        """The fields worth showing to the person who sent them."""
        return {
            name: value
            for name, value in self.fields.items()
            if name not in _NOT_WORDS and not name.startswith("seen:") and not _IDS.fullmatch(value)
        }


def address_asked(request: Request) -> str:
    """The path and query as they were sent, still escaped."""
    path, query = request.scope["raw_path"], request.scope["query_string"]
    return own_page((path + b"?" + query if query else path).decode("latin-1"))
