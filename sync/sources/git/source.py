"""Fetches a commit into a folder that lasts as long as the sync, and reads that as files."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any

from retrieval.documents import digest
from sync.source import Checkpoint, Event, Notice, SourceContext, SourceFailed, SourceSpec
from sync.sources.files.source import FileSource
from sync.sources.git.addresses import pages_at
from sync.sources.git.checkout import Checkout
from sync.sources.git.command import Command
from sync.sources.git.documents import Documents
from sync.sources.git.history import History
from sync.sources.git.places import Place
from sync.sources.git.refs import Refs
from sync.sources.git.remote import Remote
from sync.sources.git.replay import Replay

# What is stored may be a mix of two commits.
_UNFINISHED = {"read": None}
_PRIVATE_LINKS = (
    "Citations link to the repository, which customers may not be able to open. If the docs are "
    "published, say where with --base-url."
)


@dataclass(frozen=True)
class _StaffFolder:
    spec: SourceSpec
    folder: str
    is_expected: bool
    """It lies in what is read, and on the same branch."""


class GitSource:
    lists_everything = True

    def __init__(self, context: SourceContext) -> None:
        self._context = context
        self._spec = context.spec
        self._place = Place.of(context.spec.location)
        places = ((spec, Place.of(spec.location)) for spec in context.staff_sources)
        self._staff = [(spec, at) for spec, at in places if at.shares_repository(self._place)]

    def read(self, checkpoint: Mapping[str, Any] | None) -> Iterator[Event]:
        with TemporaryDirectory(prefix="deskhand-") as scratch:
            settings, stop = self._context.settings, self._context.stop
            git = Command(Path(scratch).resolve(), self._place.url, settings, stop)
            yield from self._read(git, checkpoint)

    def _read(self, git: Command, checkpoint: Mapping[str, Any] | None) -> Iterator[Event]:
        remote = Remote(git, self._spec.confined)
        places = (self._place, *(place for _, place in self._staff))
        refs = remote.refs(with_default=not all(place.branch for place in places))
        tip = refs.get(self._place)
        place, staff = tip.place, self._staff_folders(refs, tip.place)
        replay = Replay(self._context.look_up, str(place), checkpoint == _UNFINISHED)

        def state(id: str) -> dict[str, str]:
            withheld = (f"{each.spec.name} {each.is_expected} {each.folder}" for each in staff)
            return {"read": digest(id, str(place), *withheld)}

        if checkpoint == state(tip.id) and (events := replay.events()) is not None:
            yield from events
            return
        commit = remote.fetch(tip.ref, "--depth=1")
        # A front page without a title is named after its folder.
        top = git.scratch / "files" / (place.name.strip(".") or "docs")
        checkout, root = Checkout(git, commit, top), top / place.folder
        _check_exists(root, place, checkout)
        links = None if self._spec.base_url else pages_at(place.url, place.branch)
        if links and remote.has_token and replay.is_first and not self._spec.is_for_staff:
            yield Notice(_PRIVATE_LINKS)
        history = History(git, remote, tip.ref, commit)
        lost = (
            each.spec.name
            for each in staff
            if each.is_expected and not os.path.lexists(top / each.folder)
        )
        documents = Documents(top, root, checkout, history, replay.look_up, links, next(lost, None))
        spec = self._spec
        specs = [replace(each.spec, location=str(top / each.folder)) for each in staff]
        options = spec.kind, spec.base_url, spec.columns, replay.look_up, spec.audience, specs
        files = FileSource(root, *options, checkout.fence)
        yield Checkpoint(_UNFINISHED)
        try:
            yield from replay.recording(documents.completed(files.read(None)))
        except SourceFailed as error:
            raise SourceFailed(str(error).replace(str(root), str(self._place))) from None
        yield Checkpoint(state(commit))

    def _staff_folders(self, refs: Refs, own: Place) -> list[_StaffFolder]:
        folders = []
        for spec, typed in self._staff:
            place = tip.place if (tip := refs.find(typed)) else typed
            is_around = PurePosixPath(own.folder).is_relative_to(place.folder)
            is_same_branch = place.branch == own.branch
            # The same docs on another branch, such as the next release's, are another edition.
            if is_same_branch or not is_around:
                is_expected = is_same_branch and place.below(own) is not None
                folders.append(_StaffFolder(spec, place.folder, is_expected))
        return folders


def _check_exists(root: Path, place: Place, checkout: Checkout) -> None:
    if reason := checkout.why_missing(root):
        raise SourceFailed(f"{place.url}: '{place.folder}' is {reason}")
    if not os.path.lexists(root):
        raise SourceFailed(
            f"{place.url} has no folder '{place.folder}' on {place.branch}. Name the right one "
            "with --folder, and add --moved if the source exists already."
        )
