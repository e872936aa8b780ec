"""Numbered pages of a long list."""

from collections.abc import Callable
from dataclasses import dataclass
from math import ceil
from typing import Annotated, Self, TypeVar
from urllib.parse import urlencode

from fastapi import Query

from bot.staff.listing import Listing

T = TypeVar("T")
PageNumber = Annotated[int, Query(alias="page", ge=1, le=1_000_000)]


@dataclass(frozen=True)
class Pages:
    number: int
    last: int
    address: str
    """A page's number is added to it."""

    @classmethod
    def load(
        cls, load: Callable[[slice], Listing[T]], number: int, size: int, path: str, **query: object
    ) -> tuple[Listing[T], Self]:
        """Settling the last page's last item leads to the page before."""
        listing = load(slice((number - 1) * size, number * size))
        last = max(ceil(listing.total / size), 1)
        if number > last:
            return cls.load(load, last, size, path, **query)
        given = {name: value for name, value in query.items() if value is not None}
        return listing, cls(number, last, f"{path}?{urlencode(given)}&page=")
