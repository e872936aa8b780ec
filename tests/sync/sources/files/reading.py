from sync.source import Gone, Skipped, Upsert
from sync.sources.files.source import FileSource


class Listing:
    """Everything that one read of a file or folder reported."""

    def __init__(self, path, **options):
        self.events = list(FileSource(path, **options).read(None))
        self.items = {e.item.id: e.item for e in self.events if isinstance(e, Upsert)}
        self.gone = {e.key.id: e.reason for e in self.events if isinstance(e, Gone)}
        self.skipped = [e for e in self.events if isinstance(e, Skipped)]


def write(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path
