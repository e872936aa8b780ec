"""Finds links that let whoever holds them in: reset links, signed downloads, webhooks."""

import re
from collections.abc import Iterator

from retrieval.redaction.secrets import find_secrets, is_stand_in, looks_random
from retrieval.redaction.spans import Span

_URL = re.compile(
    r"(?:(?:https?|wss?|webcal)://|(?<![\w./@-])(?:[a-z0-9-]{1,63}\.){1,5}[a-z]{2,6}/)"
    r"""[^\s<>"'`\[\]()|]+""",
    re.IGNORECASE,
)
_PARAMETER = re.compile(r"[?&#;]([\w.-]{1,40})=([^&#;]+)")
_ALWAYS_SECRET = re.compile(
    r"(?i)(?:token|secret|passw(?:or)?d|pwd|passcode|signature|credential|(?:api|access).?key"
    r"|jwt|otp|\bsig|\bauth|session(?:.?id)?)$"
)
_SECRET_IF_OPAQUE = re.compile(r"(?i)(?:key|code|\bt|\bk|\bsid|hash|ticket|invite|nonce|hmac)$")
_GRANTING_PATH = re.compile(
    r"(?i)/(?:[a-z]{1,12}[_-])?(?:reset|invit(?:e|ation)|magic|verify|verification|confirm|activate"
    r"|unsubscribe|token|(?:web)?hook|share|join|login|signin|auth|pay|portal|feed|ical|s)(?:s|d|ation)?"
    r"(?:[_-][a-z]{1,12})?/"
)
_VIDEO_SITE = re.compile(r"(?i)\byoutu(?:\.be|be(?:-nocookie)?\.com)/")
_DOCUMENTATION_PATH = re.compile(r"(?i)/(?:commits?|blob|tree|articles?|docs)/")


def find_private_links(text: str) -> Iterator[Span]:
    for match in _URL.finditer(text):
        url = match[0].rstrip(".,;:!?*")
        if _has_secret_parameter(url) or _has_secret_path(url) or any(find_secrets(url)):
            yield Span(match.start(), match.start() + len(url), "link")


def _has_secret_parameter(url: str) -> bool:
    return any(
        (_ALWAYS_SECRET.search(name) and len(value) >= 4 and not is_stand_in(value))
        or (_SECRET_IF_OPAQUE.search(name) and _is_opaque(value))
        for name, value in _PARAMETER.findall(url)
    )


def _has_secret_path(url: str) -> bool:
    path = re.split(r"[?#]", url, maxsplit=1)[0]
    if any(len(part) >= 24 and looks_random(part) for part in path.split("/")[1:]):
        return True
    if _DOCUMENTATION_PATH.search(path):
        return False
    if re.search(r"/[0-9a-f]{32,64}/?$", path):
        return True
    if not _VIDEO_SITE.search(path) and any(map(_is_random_id, path.split("/")[3:])):
        return True
    granting = _GRANTING_PATH.search(path)
    return granting is not None and any(map(_is_opaque, path[granting.end() :].split("/")))


def _is_random_id(part: str) -> bool:
    """Sharing services use short ones. A name in camel case has longer words, or no digit."""
    if not re.fullmatch(r"[\w-]{10,64}", part) or part.count("_") + part.count("-") > 2:
        return False
    in_words = sum(map(len, re.findall(r"[A-Z]?[a-z]{3,}|[A-Z]{4,}|\d{3,}", part)))
    switches = len(re.findall(r"[a-z][A-Z\d]|[A-Z]\d|\d[A-Za-z]", part))
    is_mixed = len(re.findall("[a-z]", part)) > 1 and len(re.findall("[A-Z]", part)) > 1
    return is_mixed and switches >= 3 and in_words < 0.65 * len(part)


def _is_opaque(value: str) -> bool:
    """Made by a machine, unlike a slug ("360012-reset-your-password") or a code ("ERR_4012")."""
    if len(value) < 8 or re.fullmatch(r"[A-Z]+[_-]?\d+|[\d.]+", value) or is_stand_in(value):
        return False
    return len(re.findall(r"\d[A-Za-z]|[A-Za-z]\d", value)) >= 3 or looks_random(value)
