"""A catalog and a syncer on the test's database, and ways to look at what they stored."""

import threading

from sqlmodel import SQLModel

from deskhand.settings import SourceSettings
from deskhand.sources import SOURCES
from sync.catalog import Catalog
from sync.syncer import Syncer
from tests.sources import describe


class Harness:
    def __init__(self, database, leases, library):
        self.database, self.leases, self.library = database, leases, library
        self.sources = SOURCES
        self.catalog = Catalog(database, SOURCES)
        self.options = {"sync_retry_seconds": 0, "sync_retries": 1}

    @property
    def settings(self):
        return SourceSettings(**self.options)

    @property
    def syncer(self):
        """A new one each time, as after a restart."""
        return Syncer(self.database, self.leases, self.library, self.settings, self.sources)

    def register(self, location, name="kb", **options):
        return self.catalog.add(describe(location, name=name, **options))

    def add(self, location, name="kb", **options):
        return self.sync(self.register(location, name, **options).name)

    def sync(self, name="kb", **options):
        return self.syncer.run(name, **options)

    def sync_until(self, items):
        stop = threading.Event()
        return self.sync(stop=stop, progress=lambda done, _: done >= items and stop.set())

    def documents(self, name="kb"):
        return [document for _, document in self.library.documents(name)]

    def titles(self):
        return {document.title for document in self.documents()}

    def dump(self):
        """Every row of every table."""
        with self.database.reading() as session:
            tables = SQLModel.metadata.sorted_tables
            rows = [row for table in tables for row in session.connection().execute(table.select())]
            return repr([tuple(row) for row in rows])  # a Row's own repr cuts long values short
