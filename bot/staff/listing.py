"""A stretch of a long list, which knows the length of the whole."""

from collections.abc import Iterable
from typing import Any, TypeVar

from sqlmodel import Session, func, select

T = TypeVar("T")
EVERYTHING = slice(0, None)


class Listing(list[T]):
    def __init__(self, items: Iterable[T], total: int, is_exact: bool = True) -> None:
        """Unless `is_exact`, there are at most `total`."""
        super().__init__(items)
        self.total, self.is_exact = total, is_exact


def stretch_of(items: list[T], window: slice) -> Listing[T]:
    return Listing(items[window], len(items))


def rows_in(session: Session, statement: Any, window: slice) -> tuple[list[Any], int]:
    """Those in the window, and how many there are in all."""
    rows = session.exec(statement.slice(window.start, window.stop)).all()
    if (rows or not window.start) and (
        window.stop is None or window.start + len(rows) < window.stop
    ):
        return rows, window.start + len(rows)
    whole = statement.order_by(None).subquery()
    return rows, session.exec(select(func.count()).select_from(whole)).one()
