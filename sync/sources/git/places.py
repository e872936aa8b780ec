"""A repository, a branch and a folder, in the spelling that is stored: URL#BRANCH:FOLDER."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Self
from urllib.parse import urlsplit

from storage.errors import DeskhandError

# What `git check-ref-format` refuses, and what a command would take for an option.
_NO_BRANCH = re.compile(r"[\s~^:?*\[\\]|\.\.|@\{|//|(?:^|/)\.|^[-+/]|[/.]$|\.lock(?:/|$)")


@dataclass(frozen=True)
class Place:
    url: str
    branch: str = ""
    """Or a tag or a commit. Empty follows the repository's default."""
    folder: str = ""

    @classmethod
    def of(cls, location: str) -> Self:
        url, _, fragment = location.partition("#")
        branch, _, folder = fragment.partition(":")
        return cls(url, branch, folder)

    def __str__(self) -> str:
        fragment = f"{self.branch}:{self.folder}" if self.folder else self.branch
        return f"{self.url}#{fragment}" if fragment else self.url

    @property
    def name(self) -> str:
        return self.url.removesuffix(".git").rstrip("/").rpartition("/")[2]

    def choosing(self, branch: str | None, folder: str | None) -> Self:
        """What is left out stays as it is."""
        place = self
        if branch := (branch or "").strip():
            if _NO_BRANCH.search(branch) or not branch.isprintable():
                raise DeskhandError("--branch is not the name of a branch. Give one such as main.")
            renamed = replace(self, branch="" if branch == "HEAD" else branch)
            place = next((each for each in self.readings() if each.branch == branch), renamed)
        if folder:
            parts = [part for part in folder.strip().split("/") if part not in ("", ".")]
            if ".." in parts or not folder.isprintable():
                raise DeskhandError("--folder must lie inside the repository, such as docs/help.")
            place = replace(place, folder="/".join(parts))
        return place

    def readings(self) -> Iterator[Self]:
        """A browser's address does not show where the branch ends and the folder begins."""
        yield self
        parts = PurePosixPath(self.folder).parts if self.branch else ()
        for count in range(1, len(parts) + 1):
            branch = "/".join([self.branch, *parts[:count]])
            yield replace(self, branch=branch, folder="/".join(parts[count:]))

    def shares_repository(self, other: "Place") -> bool:
        return _identity(self.url) == _identity(other.url)

    def below(self, outer: "Place") -> PurePosixPath | None:
        """Its path inside `outer`.

        A folder is the same one on every branch. The whole of `outer` on another branch is not
        inside it, but another edition.
        """
        if not self.shares_repository(outer):
            return None
        whole, around = (
            PurePosixPath(each.branch or "HEAD", each.folder) for each in (self, outer)
        )
        if whole.is_relative_to(around):
            return whole.relative_to(around)
        folder = PurePosixPath(self.folder)
        is_inside = PurePosixPath(outer.folder) in folder.parents
        return folder.relative_to(outer.folder) if is_inside else None

    def moved_along(self, old: "Place", new: "Place") -> Self:
        if (part := self.below(old)) is None:
            return self
        before, after = PurePosixPath(old.folder), PurePosixPath(new.folder)
        # To read more or less of a repository moves nothing in it.
        is_resized = before.is_relative_to(after) or after.is_relative_to(before)
        stays = is_resized and self.shares_repository(new)
        return self if stays else replace(self, url=new.url).choosing(None, str(after / part))


def _identity(url: str) -> tuple[str, str]:
    parts = urlsplit(url.lower())
    return parts.netloc, parts.path.removesuffix(".git").rstrip("/")
