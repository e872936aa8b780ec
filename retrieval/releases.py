"""The names that docs give to the releases of a product, in addresses and in questions."""

import re
from collections.abc import Collection

# Most current first. Read the Docs builds "latest" from the branch under development.
_CURRENT = ("stable", "current", "latest")
_UPCOMING = ("next", "nightly", "canary", "unreleased")
# These also name a section or an article, so they count only beside a release that is certain.
_DOUBTFUL = re.compile(r"\d{1,2}|dev|devel|develop|main|master|beta|edge|preview|pre")
_FOLDER = re.compile(
    r"(?:v|version[-_]?)?(\d{1,4}(?:\.(?:\d{1,4}|x)){1,3}|(?<=[vn_-])\d{1,2})"
    r"([-.]?(?:alpha|beta|rc|pre|dev|a|b)[-.]?\d{0,4})?"
)
_MENTION = re.compile(
    r"(?<![\w.$€£])(?:(?:v|ver\.? ?|version ?|release )(\d{1,4}+(?:\.\d{1,4}){0,3}+)"
    r"|(\d{1,4}(?:\.\d{1,4}){1,3}+|\d{1,4}(?=\.x)))(?:\.x)?+"
    r"(?!\w|\.\d| ?(?:%|[kmgt]i?b\b|ms\b|(?:second|minute|hour|day|week|month|year|time)s?\b))"
    r"(?! to (?:the )?(?:v?\d|version|latest|newest|current))"
)
_ASKS_FOR_UPCOMING = re.compile(
    r"\b(?:(?:next|upcoming|dev|development|beta|preview) (?:version|release|build|docs)"
    r"|version next|unreleased|(?:on|in|the) (?:nightly|canary)(?! (?!version|release|build)\w))"
)
_ASKS_FOR_CURRENT = re.compile(r"\b(?:latest|newest|current|stable) (?:version|release)")

Number = tuple[int, ...]
UPCOMING: Number = (-1,)
CURRENT: Number = ()


def release_of(folder: str) -> str | None:
    """The release that a folder's name surely stands for: "v2" and "version-2" give "2"."""
    name = folder.lower()
    if numbered := _FOLDER.fullmatch(name):
        return name[numbered.start(1) :]
    return name if name in _CURRENT or name in _UPCOMING else None


def may_be_release(folder: str) -> bool:
    return bool(_DOUBTFUL.fullmatch(folder.lower()))


def releases_in(address: str) -> list[str]:
    return list(filter(None, map(release_of, address.partition("?")[0].split("/")[:-1])))


def is_in_another_release(page: str, canonical: str) -> bool:
    """Old releases name the current one's page as canonical, though they say something else."""
    return not set(releases_in(page)) <= set(releases_in(canonical))


def currency(release: str) -> tuple[int, Number]:
    """Highest for the release that customers are most likely to have."""
    if release in _CURRENT:
        return 3, (-_CURRENT.index(release),)
    if not (number := _number(release)):
        return 0, ()
    return 1 if re.search("[a-w]", release) else 2, number


def releases_named(question: str) -> list[Number]:
    """Of an upgrade, only where it leads."""
    text = question.lower()
    if _ASKS_FOR_UPCOMING.search(text):
        return [UPCOMING]
    named = [_number(found[1] or found[2]) for found in _MENTION.finditer(text)]
    return named or ([CURRENT] if _ASKS_FOR_CURRENT.search(text) else [])


def best_match(named: Collection[Number], releases: Collection[str]) -> str | None:
    """3.2.1 finds the docs of 3.2 or 3.x, and 3 the newest that begin with it."""

    def fit(release: str) -> int:
        number = _number(release)
        if UPCOMING in named:
            return int(bool(release) and currency(release)[0] < 2)
        shared = (
            min(len(each), len(number))
            for each in named
            if each[: len(number)] == number[: len(each)]
            # The docs of 3.2.0 also serve 3.2.1.
            or (len(each) > 2 and each[:2] == number[:2])
        )
        return max(shared, default=0) + any(number and number == each for each in named)

    return max(filter(fit, releases), key=lambda each: (fit(each), currency(each)), default=None)


def _number(release: str) -> Number:
    digits = re.match(r"\d{1,9}(?:\.\d{1,9}){0,3}", release)
    return tuple(map(int, digits[0].split("."))) if digits else ()
