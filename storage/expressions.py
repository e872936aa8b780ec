"""SQL that the two databases spell differently."""

import re
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Boolean, ColumnElement, Date, Integer, Select, and_, or_
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement
from sqlmodel import Session


class UtcDay(FunctionElement[Any]):
    type = Date()
    inherit_cache = True


class _Like(FunctionElement[bool]):
    type = Boolean()
    inherit_cache = True


class _Place(FunctionElement[int]):
    type = Integer()
    inherit_cache = True


def holds(text: Any, word: str) -> ColumnElement[bool]:
    """Whatever its case. `icontains` would have SQLite copy every text to lower it."""
    if word.isascii():
        return _like_around(text, word)
    # SQLite knows the case of ASCII letters only, and is quickest at finding those.
    forms = dict.fromkeys([word, word.lower(), word.capitalize(), word.upper()])
    if len(run := ascii_run(word)) < 2:
        return or_(*(_Place(text, form) > 0 for form in forms))
    return and_(_like_around(text, run), or_(*(_like_around(text, form) for form in forms)))


def ascii_run(word: str) -> str:
    """Its longest stretch of ASCII letters and digits."""
    return max(re.findall("[A-Za-z0-9]+", word), key=len, default="")


def plain_rows(session: Session, statement: Select[Any]) -> Sequence[Sequence[Any]]:
    """As the driver gives them. For very many, SQLAlchemy's rows cost more than the query."""
    with session.connection().execute(statement) as result:
        return result.cursor.fetchall()


def _like_around(text: Any, word: str) -> ColumnElement[bool]:
    escaped = word.replace("/", "//").replace("%", "/%").replace("_", "/_")
    return _Like(text, f"%{escaped}%").as_comparison(1, 2)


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


@compiles(_Place)
def _place(element: _Place, compiler: SQLCompiler, **options: Any) -> str:
    name = "instr" if compiler.dialect.name == "sqlite" else "strpos"
    return f"{name}({compiler.process(element.clauses, **options)})"
