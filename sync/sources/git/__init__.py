"""A git repository, or one folder of it, read like files."""

from collections.abc import Collection
from contextlib import AbstractContextManager, nullcontext
from pathlib import PurePosixPath

from pydantic import Field, SecretStr

from retrieval.documents import DocumentKey, Kind
from sync.settings import SyncSettings
from sync.source import Source, SourceContext, SourceSpec, SourceType
from sync.sources.git.addresses import is_repository, place_at
from sync.sources.git.places import Place


class GitSettings(SyncSettings):
    git_url: str | None = Field(
        default=None, description="The only host, or part of one, that the git token is sent to."
    )
    git_token: SecretStr | None = None
    git_username: str = "x-access-token"
    git_max_mb: float = Field(
        default=1000, gt=0, description="The largest repository, as fetched and as unpacked."
    )
    git_timeout_seconds: float = Field(
        default=600, gt=0, description="How long one git command, such as a fetch, may take."
    )


class Git(SourceType):
    name = "git"
    example = "https://github.com/example/product/tree/main/docs"
    kinds = (None, Kind.ARTICLE, Kind.TICKET)
    options = ("--base-url", "--column", "--branch", "--folder")
    settings = GitSettings
    one_per_location = True

    def recognises(self, typed: str) -> bool:
        return is_repository(typed)

    def locate(self, typed: str) -> str:
        return str(place_at(typed, may_be_local=True))

    def locate_confined(self, typed: str, settings: SyncSettings) -> str:
        return str(place_at(typed, may_be_local=False))

    def with_parts(self, location: str, branch: str | None, folder: str | None) -> str:
        return str(Place.of(location).choosing(branch, folder))

    def parts_of(self, location: str) -> tuple[str, str, str]:
        place = Place.of(location)
        return place.url, place.branch, place.folder

    def default_name(self, location: str, kind: Kind | None) -> str:
        place = Place.of(location)
        return f"{place.name}-{PurePosixPath(place.folder).stem}"

    def moved_along(self, location: str, old: str, new: str) -> str:
        return str(Place.of(location).moved_along(Place.of(old), Place.of(new)))

    def keys_within(
        self, spec: SourceSpec, staff: SourceSpec, stored: Collection[DocumentKey]
    ) -> set[DocumentKey]:
        part = Place.of(staff.location).below(Place.of(spec.location))
        if part is None:
            return set()
        inside = (key for key in stored if PurePosixPath(key.id).is_relative_to(part))
        return {*inside, *(key for key in stored if key.id == staff.location)}

    def open(self, context: SourceContext) -> AbstractContextManager[Source]:
        from sync.sources.git.source import GitSource

        return nullcontext(GitSource(context))
