"""Lists the files below a folder, in a stable order."""

import errno
import os
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from storage.values import storable
from sync.source import Skipped
from sync.sources.files.fence import UNFENCED, Fence
from sync.sources.limits import FOLDER_DEPTH

LEFT_OUT = ("node_modules", "__pycache__", "__MACOSX", "robots.txt")
# Word and Excel keep a "~$" file beside each open document.
_HIDDEN = (".", "~$")
_LEADS_OUT = "a link to something hidden or outside DESKHAND_SOURCE_ROOT. Copy it into the folder."


@dataclass(frozen=True)
class File:
    path: Path
    name: str
    """Its path below the source's folder, with forward slashes."""


def walk(root: Path, fence: Fence = UNFENCED) -> Iterator[File | Skipped]:
    """A folder that several links lead to is listed once, under its own name if it has one."""
    waiting, linked = deque([root]), deque[Path]()
    seen = set(root.resolve().parents)
    while waiting or linked:
        folder = (waiting or linked).popleft()
        if folder.resolve() in seen:
            continue
        seen.add(folder.resolve())
        if len(folder.relative_to(root).parts) > FOLDER_DEPTH:
            reason = f"more than {FOLDER_DEPTH} folders deep. Move its files further up."
            yield Skipped(_name(folder, root), reason, hides_documents=True)
            continue
        try:
            with os.scandir(folder) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            if folder == root:
                raise
            yield Skipped(_name(folder, root), why_not_opened(error), hides_documents=True)
            continue
        for entry in entries:
            if entry.name.startswith(_HIDDEN) or entry.name in LEFT_OUT:
                continue
            path = Path(entry.path)
            try:
                if entry.is_symlink() and not fence.shows(path):
                    yield Skipped(_name(path, root), _LEADS_OUT, is_fault=True)
                elif entry.is_dir():
                    (linked if entry.is_symlink() else waiting).append(path)
                elif entry.is_file():
                    yield File(path, _name(path, root))
                elif entry.is_symlink():
                    path.stat()
            except FileNotFoundError:
                yield from _dangling(path, _name(path, root))
            except OSError as error:
                if error.errno != errno.ELOOP:
                    yield Skipped(_name(path, root), why_not_opened(error), hides_documents=True)


def last_written(*paths: Path) -> datetime:
    """Copying can set a file's modification time back, but not the time of its last change."""
    times = (max(status.st_mtime, status.st_ctime) for status in map(Path.stat, paths))
    return datetime.fromtimestamp(max(times), UTC)


def why_not_opened(error: OSError) -> str:
    cause = error.strerror or type(error).__name__
    return f"cannot be opened ({cause}). Check that it exists and that Deskhand may read it."


def _dangling(path: Path, name: str) -> Iterator[File | Skipped]:
    if path.suffix:
        yield File(path, name)
    else:
        reason = "a link to a folder that is not there. Mount the folder or remove the link."
        yield Skipped(name, reason, hides_documents=True)


def _name(path: Path, root: Path) -> str:
    return storable(path.relative_to(root).as_posix())
