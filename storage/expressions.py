"""SQL that the two databases spell differently."""

import re
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Boolean, ColumnElement, Date, Executable, and_, func, or_
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement
from sqlmodel import Session


class UtcDay(FunctionElement[Any]):
    type = Date()
    inherit_cache = True


class _ByDialect(FunctionElement[bool]):
    """Of two conditions, the first is SQLite's and the second PostgreSQL's."""

    type = Boolean()
    inherit_cache = True


def holds(text: Any, word: str) -> ColumnElement[bool]:
    """Whatever its case. `icontains` would have both databases copy every text to lower it."""
    cases = ({each for each in (c, c.lower(), c.upper()) if len(each) == 1} for c in word)
    pattern = "".join(f"[{''.join(sorted(map(re.escape, each)))}]" for each in cases)
    return _ByDialect(_in_sqlite(text, word), text.bool_op("~")(pattern)).as_comparison(1, 2)


def ascii_run(word: str) -> str:
    """Its longest stretch of ASCII letters and digits."""
    return max(re.findall("[A-Za-z0-9]+", word), key=len, default="")


def plain_rows(session: Session, statement: Executable) -> Sequence[Sequence[Any]]:
    """As the driver gives them. For very many, SQLAlchemy's rows cost more than the query."""
    with session.connection().execute(statement) as result:
        return result.cursor.fetchall()


def _in_sqlite(text: Any, word: str) -> ColumnElement[bool]:
    """Its LIKE knows the case of ASCII letters only, and is quickest at finding those."""
    if word.isascii():
        return _like(text, word)
    forms = dict.fromkeys([word, word.lower(), word.capitalize(), word.title(), word.upper()])
    if len(run := ascii_run(word)) < 2:
        return or_(*(func.instr(text, form) > 0 for form in forms))
    return and_(_like(text, run), or_(*(_like(text, form) for form in forms)))


def _like(text: ColumnElement[str], word: str) -> ColumnElement[bool]:
    escaped = word.replace("/", "//").replace("%", "/%").replace("_", "/_")
    return text.like(f"%{escaped}%", escape="/")


@compiles(UtcDay)
def _utc_day(element: UtcDay, compiler: SQLCompiler, **options: Any) -> str:
    moment = compiler.process(element.clauses, **options)
    if compiler.dialect.name == "sqlite":
        return f"substr({moment}, 1, 10)"
    return f"date({moment} AT TIME ZONE 'UTC')"


@compiles(_ByDialect)
def _by_dialect(element: _ByDialect, compiler: SQLCompiler, **options: Any) -> str:
    in_sqlite, in_postgresql = element.clauses
    chosen = in_sqlite if compiler.dialect.name == "sqlite" else in_postgresql
    return f"({compiler.process(chosen, **options)})"
