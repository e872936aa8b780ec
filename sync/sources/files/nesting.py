"""Which of a source's files belong to a staff source, wherever links lead."""

from collections.abc import Iterable
from pathlib import Path

from sync.source import SourceSpec
from sync.sources.files.fence import real_path


class StaffFiles:
    def __init__(self, root: Path, staff: Iterable[SourceSpec]) -> None:
        self._root = root
        self._real_root = real_path(root)
        self._places = {
            spec.name: (Path(spec.location), real_path(spec.location)) for spec in staff
        }

    def why_withheld(self, path: Path) -> str | None:
        """The innermost source decides, so a public folder inside a staff one stays public."""
        if not self._places:
            return None
        real = real_path(path)
        for name, (typed, place) in self._places.items():
            is_around = place in self._real_root.parents and real.is_relative_to(self._real_root)
            by_name = typed.is_relative_to(self._root) and path.is_relative_to(typed)
            if by_name or (real.is_relative_to(place) and not is_around):
                return f"it belongs to the staff source '{name}'"
        return None
