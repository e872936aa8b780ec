"""Keeps a source that was added in the console inside one folder, wherever links lead."""

import os
from dataclasses import dataclass
from pathlib import Path

from sync.source import SourceFailed

NO_ROOT = "Set DESKHAND_SOURCE_ROOT to the folder whose contents may be added in the console."


@dataclass(frozen=True)
class Fence:
    folder: Path | None = None
    """None fences nothing in."""
    is_one_project: bool = False
    """Then a page may include what lies anywhere in it, also above the source's folder."""

    def reach_of(self, root: Path) -> Path:
        """The folder from which the pages in `root` may take includes and variables."""
        return self.folder if self.folder and self.is_one_project else root

    def holds(self, path: Path) -> bool:
        return self.folder is None or real_path(path).is_relative_to(real_path(self.folder))

    def shows(self, path: Path) -> bool:
        """It is inside, and is no hidden file such as `.env` under another name."""
        if self.folder is None:
            return True
        parts = (
            real_path(path).relative_to(real_path(self.folder)).parts
            if self.holds(path)
            else (".",)
        )
        # Kubernetes mounts files as links into a folder whose name starts with two dots.
        return not any(part.startswith(".") and not part.startswith("..") for part in parts)


UNFENCED = Fence()


def within(root: Path | None, typed: str) -> Path:
    """The path below the root. A refusal is the same whatever lies outside."""
    if root is None:
        raise SourceFailed(f"No folder on the server is open to the console. {NO_ROOT}")
    root = Path(os.path.normpath(root))
    path, fence = Path(os.path.normpath(root / typed)), Fence(root)
    # A single file's includes are looked for in its folder, so each step has to stay inside.
    steps = [each for each in (path, *path.parents) if each.is_relative_to(root)]
    exists = os.path.exists(path)  # noqa: PTH110 - Path.exists raises for a name that is too long
    if not (steps and all(map(fence.shows, steps)) and exists):
        raise SourceFailed(
            f"{typed}: no such file or folder inside {root} (DESKHAND_SOURCE_ROOT). Check the "
            "path. Hidden folders, and links that lead out of that folder, are not read."
        )
    return path


def real_path(path: Path | str) -> Path:
    """Unlike `Path.resolve`, it does not raise at a loop of links."""
    return Path(os.path.realpath(path))
