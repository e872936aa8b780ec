"""Puts the chat dataclasses into JSON columns and gets them back."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter

T = TypeVar("T")

_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def to_column(value: object) -> dict[str, Any]:
    return dict(_adapter(type(value)).dump_python(value, mode="json"))


def from_column(kind: type[T], column: dict[str, Any]) -> T:
    adapter: TypeAdapter[T] = _adapter(kind)
    return adapter.validate_python(column)
