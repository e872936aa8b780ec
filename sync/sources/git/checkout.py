"""The files of one commit on disk, without whatever leads out of them."""

import os
from dataclasses import dataclass
from pathlib import Path

from storage.values import storable
from sync.source import Skipped, SourceFailed
from sync.sources.files.fence import Fence, real_path
from sync.sources.files.source import READABLE
from sync.sources.git.command import Command, Refused
from sync.sources.limits import REPOSITORY_FILES

_LFS_POINTER, _LONGEST_POINTER = b"version https://git-lfs.github.com/spec/", 1024


@dataclass(frozen=True)
class _Entry:
    blob: str
    size: int


class Checkout:
    def __init__(self, git: Command, commit: str, top: Path) -> None:
        self._entries = _entries(git, commit, top)
        if len(self._entries) > REPOSITORY_FILES:
            raise SourceFailed(
                f"{git.url} holds more than {REPOSITORY_FILES:,} files. Keep the docs in a "
                "repository of their own."
            )
        if sum(entry.size for entry in self._entries.values()) > git.most_bytes:
            raise git.too_large()
        top.mkdir(parents=True)
        try:
            git.run(f"--work-tree={top}", "read-tree", "--reset", "-u", commit)
        except Refused as refusal:
            cause = str(refusal).partition("\n")[0]
            raise SourceFailed(
                f"{git.url} cannot be unpacked ({cause[:300]}). Mend that in the repository, or "
                f"check that {git.scratch.parent} has room."
            ) from None
        self.fence = Fence(top, is_one_project=True)
        # All are judged before any goes, since one link may lead through another.
        reasons = {path: self._why_left_out(path, entry) for path, entry in self._entries.items()}
        self._left_out = {path: reason for path, reason in reasons.items() if reason}
        for path in self._left_out:
            if path.is_symlink() or path.is_file():
                path.unlink()

    def left_out_of(self, folder: Path) -> list[Skipped]:
        names = (
            (path.relative_to(folder), reason)
            for path, reason in self._left_out.items()
            if folder in path.parents
        )
        return [
            Skipped(storable(name.as_posix()), reason, is_fault=name.suffix.lower() in READABLE)
            for name, reason in names
            if not any(part.startswith(".") for part in name.parts)
        ]

    def why_missing(self, path: Path) -> str | None:
        return next(filter(None, map(self._left_out.get, (path, *path.parents))), None)

    def blob_of(self, path: Path) -> str | None:
        """The id of a file's content."""
        entry = self._entries.get(real_path(path)) if os.path.lexists(path) else None
        return entry.blob if entry else None

    def _why_left_out(self, path: Path, entry: _Entry) -> str | None:
        # The disk decides: a crafted commit can hold a link and a folder under one name.
        if real_path(path.parent) != path.parent or not os.path.lexists(path):
            return None
        if path.is_symlink():
            if self._leads_inside(path):
                return None
            return "a link to something missing, hidden or outside the repository. Commit the file."
        if path.is_dir():
            return "a submodule, which is not fetched. Add its repository as a source."
        is_small = entry.size < _LONGEST_POINTER and path.suffix.lower() in READABLE
        if is_small and path.read_bytes().startswith(_LFS_POINTER):
            return "kept in Git LFS, which is not fetched. Commit the file itself."
        return None

    def _leads_inside(self, link: Path) -> bool:
        try:
            # A lenient look-up only guesses where a loop or an overlong path leads.
            return self.fence.shows(Path(os.path.realpath(link, strict=True)))
        except OSError:
            return False


def _entries(git: Command, commit: str, top: Path) -> dict[Path, _Entry]:
    entries = {}
    lines = git.run("ls-tree", "-r", "-l", "-z", commit).split(b"\0", REPOSITORY_FILES + 1)
    for line in lines[:-1]:
        facts, _, name = line.partition(b"\t")
        *_, blob, size = facts.decode().split()
        entries[top / os.fsdecode(name)] = _Entry(blob, int(size) if size.isdigit() else 0)
    return entries
