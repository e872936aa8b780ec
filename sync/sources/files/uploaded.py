"""Reads an uploaded file from a copy that lasts as long as the sync."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sync.source import Event, Source, SourceFailed
from sync.sources.files.fence import Fence
from sync.upload_locations import file_name
from sync.uploads import Uploads


@dataclass(frozen=True)
class _Copy:
    source: Source | None
    """None once the file has been discarded. What was read from it then stays as it is."""
    folder: Path

    @property
    def lists_everything(self) -> bool:
        return self.source is not None

    def read(self, checkpoint: Mapping[str, Any] | None) -> Iterator[Event]:
        try:
            yield from self.source.read(checkpoint) if self.source else ()
        except SourceFailed as error:
            raise SourceFailed(str(error).removeprefix(str(self.folder)).lstrip("/\\")) from None


@contextmanager
def uploaded(
    uploads: Uploads, location: str, reader: Callable[[Path, Fence], Source]
) -> Iterator[Source]:
    with TemporaryDirectory(prefix="deskhand-") as scratch:
        path = Path(scratch, file_name(location))
        is_kept = uploads.copy(location, path)
        yield _Copy(reader(path, Fence(path.parent)) if is_kept else None, path.parent)
