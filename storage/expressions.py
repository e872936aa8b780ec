"""SQL that the two databases spell differently."""

from typing import Any

from sqlalchemy import Boolean, ColumnElement, Date, or_
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement


class UtcDay(FunctionElement[Any]):
    type = Date()
    inherit_cache = True


class _Like(FunctionElement[bool]):
    type = Boolean()
    inherit_cache = True


def holds(text: Any, word: str) -> ColumnElement[bool]:
    """Whatever its case. `icontains` would have SQLite copy every text to lower it."""
    # SQLite knows the case of ASCII letters only.
    forms = [word] if word.isascii() else [word, word.lower(), word.capitalize(), word.upper()]
    escaped = (f.replace("/", "//").replace("%", "/%").replace("_", "/_") for f in forms)
    return or_(*(_Like(text, f"%{each}%").as_comparison(1, 2) for each in dict.fromkeys(escaped)))


@compiles(UtcDay)
def _utc_day(element: UtcDay, compiler: SQLCompiler, **options: Any) -> str:
    moment = compiler.process(element.clauses, **options)
    if compiler.dialect.name == "sqlite":
        return f"substr({moment}, 1, 10)"
    return f"date({moment} AT TIME ZONE 'UTC')"


@compiles(_Like)
def _like(element: _Like, compiler: SQLCompiler, **options: Any) -> str:
    text, pattern = (compiler.process(each, **options) for each in element.clauses)
    like = "LIKE" if compiler.dialect.name == "sqlite" else "ILIKE"
    return f"({text} {like} {pattern} ESCAPE '/')"
