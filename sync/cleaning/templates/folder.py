"""What a page can draw on beside its own text."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol


class NotIncluded(Exception):
    """The message says why."""


@dataclass(frozen=True)
class Fragment:
    name: str
    """Its path in the folder."""
    text: str
    """Without front matter."""


class Folder(Protocol):
    @property
    def variables(self) -> Mapping[str, Any]:
        """Those of the whole site, under the names that its pages use."""

    def read(self, reference: str, near: str) -> Fragment:
        """The file that the one named `near` means by this. May raise `NotIncluded`."""
