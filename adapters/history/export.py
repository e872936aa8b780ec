"""Recognises Slack's export among the files that a source is given."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from sync.source import Event, SourceContext


class SlackExport:
    def recognises(self, files: Mapping[str, Path]) -> bool:
        return "channels.json" in files and ("users.json" in files or "org_users.json" in files)

    def read(self, files: Mapping[str, Path], context: SourceContext) -> Iterator[Event]:
        from adapters.history.exported import ExportedWorkspace  # the SDK is slow to import

        return ExportedWorkspace(files, context).read()
