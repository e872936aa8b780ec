"""Addresses of the console's own pages, which forms and links say to return to."""

import re
from urllib.parse import urlencode

# A browser reads `//host` and `/\host` as another site, and drops tabs and line ends first.
_OWN_PAGE = re.compile(r"/(?!/)[^\\\x00-\x1f\x7f]{0,2000}")
_NOTICE_KEYS = ("did", "done")


def own_page(address: str, otherwise: str = "/") -> str:
    return address if _OWN_PAGE.fullmatch(address) else otherwise


def with_notice(address: str, **notice: object) -> str:
    """The address with this notice in place of any that it had."""
    rest, mark, fragment = address.partition("#")
    path, _, query = rest.partition("?")
    kept = [pair for pair in query.split("&") if pair.partition("=")[0] not in _NOTICE_KEYS]
    query = "&".join(filter(None, [*kept, urlencode(notice)]))
    return f"{path}{'?' if query else ''}{query}{mark}{fragment}"
