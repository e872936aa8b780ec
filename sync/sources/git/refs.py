"""A repository's branches and tags, and which of them a place means."""

import re
from dataclasses import dataclass, replace
from difflib import get_close_matches

from sync.source import SourceFailed
from sync.sources.git.places import Place

_BRANCHES_NAMED = 5


@dataclass(frozen=True)
class Tip:
    place: Place
    """With its branch by name, and told apart from the folder."""
    ref: str
    id: str


class Refs:
    def __init__(self, listed: str) -> None:
        """From what `git ls-remote` prints."""
        self._ids = {ref: id for id, ref in re.findall(r"(?m)^([\da-f]+)\t(.+)$", listed)}
        default = re.search(r"(?m)^ref: refs/heads/(.+)\tHEAD$", listed)
        self._default = default[1] if default else "HEAD"

    def find(self, place: Place) -> Tip | None:
        if not place.branch:
            id = self._ids.get("HEAD")
            return Tip(replace(place, branch=self._default), "HEAD", id) if id else None
        # git allows no branch `a` beside a branch `a/b`, so at most one reading fits.
        for sort in ("heads", "tags"):
            for reading in place.readings():
                if (ref := f"refs/{sort}/{reading.branch}") in self._ids:
                    return Tip(reading, ref, self._ids[ref])
        is_commit = re.fullmatch(r"[\da-f]{40}", place.branch)
        return Tip(place, place.branch, place.branch) if is_commit else None

    def get(self, place: Place) -> Tip:
        if tip := self.find(place):
            return tip
        names = [
            ref.removeprefix("refs/heads/") for ref in self._ids if ref.startswith("refs/heads/")
        ]
        if not names:
            raise SourceFailed(f"{place.url} is empty. Check the address, or push the docs to it.")
        lacks = f"branch '{place.branch}'" if place.branch else "default branch"
        nearest = ", ".join(get_close_matches(place.branch, names, _BRANCHES_NAMED, cutoff=0))
        raise SourceFailed(
            f"{place.url} has no {lacks}. Its branches include: {nearest}. Name one with --branch, "
            "and add --moved if the source exists already."
        )
