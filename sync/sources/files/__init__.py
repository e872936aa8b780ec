"""A file or folder of pages, or of records exported from elsewhere."""

import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from retrieval.documents import DocumentKey, Kind
from storage.errors import DeskhandError
from sync.settings import SyncSettings
from sync.source import Event, Export, Source, SourceContext, SourceSpec, SourceType
from sync.sources.files.fence import UNFENCED, Fence, within
from sync.upload_locations import is_upload


class Files(SourceType):
    name = "files"
    kinds = (None, Kind.ARTICLE, Kind.TICKET)
    options = ("--base-url", "--column")
    one_per_location = True
    is_on_disk = True
    reads_uploads = True

    def __init__(self, *exports: Export) -> None:
        self._exports = exports

    def recognises(self, typed: str) -> bool:
        return "://" not in typed and os.path.lexists(Path(typed).expanduser())

    def locate(self, typed: str) -> str:
        if "://" in typed:
            raise DeskhandError("--type files needs a path. Download the file, then add it.")
        # Links are not resolved, so that one such as `current` may be pointed at a new release.
        path = os.path.normpath(Path(typed).expanduser().absolute())
        if not os.path.lexists(path):
            fix = "Check the path; a web address starts with https://."
            raise DeskhandError(f"{path}: no such file or folder. {fix}")
        return path

    def locate_confined(self, typed: str, settings: SyncSettings) -> str:
        return str(within(settings.source_root, typed))

    def default_name(self, location: str, kind: Kind | None) -> str:
        is_file = is_upload(location) or Path(location).is_file()
        return Path(location).stem if is_file else Path(location).name

    def has_vanished(self, location: str) -> bool:
        return not is_upload(location) and not Path(location).exists()

    def open(self, context: SourceContext) -> AbstractContextManager[Source]:
        from sync.sources.files.source import FileSource
        from sync.sources.files.uploaded import uploaded

        spec, staff = context.spec, context.staff_sources
        options = (spec.kind, spec.base_url, spec.columns, context.look_up, spec.audience, staff)

        def as_export(files: Mapping[str, Path]) -> Iterator[Event] | None:
            return next(
                (e.read(files, context) for e in self._exports if e.recognises(files)), None
            )

        def reader(path: Path, fence: Fence) -> Source:
            return FileSource(path, *options, fence, as_export=as_export)

        if is_upload(spec.location) and context.uploads:
            return uploaded(context.uploads, spec.location, reader)
        if not spec.confined:
            return nullcontext(reader(Path(spec.location), UNFENCED))
        root = context.settings.source_root
        return nullcontext(reader(within(root, spec.location), Fence(root)))

    def keys_within(
        self, spec: SourceSpec, staff: SourceSpec, stored: Collection[DocumentKey]
    ) -> set[DocumentKey]:
        from sync.sources.files.source import FileSource

        path = Path(spec.location)
        source = FileSource(path, spec.kind, columns=spec.columns, staff_sources=[staff])
        return source.keys_for_staff()
