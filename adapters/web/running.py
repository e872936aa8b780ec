"""Finds a running console that shares this database, whichever port it chose."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import httpx
from sqlmodel import col, delete, select

from adapters.web.sign_ins import digest_of
from adapters.web.tables import ConsoleServerRow
from storage.database import Database, DatabaseUnavailable

MOST_ASKED = 10


@contextmanager
def announced(database: Database, url: str) -> Iterator[None]:
    row = ConsoleServerRow(url=url)
    with database.writing(brings_work=False) as session:
        session.add(row)
    try:
        yield
    finally:
        with suppress(DatabaseUnavailable), database.writing(brings_work=False) as session:
            session.exec(delete(ConsoleServerRow).where(col(ConsoleServerRow.id) == row.id))


def console_taking(database: Database, link: str, public_url: str | None) -> str | None:
    """The address of a console at which the link works.

    Each is asked, because a killed one leaves its row, and another program may have its port.
    """
    newest = select(ConsoleServerRow.url).order_by(col(ConsoleServerRow.id).desc())
    urls = list(dict.fromkeys(database.all(newest)))[:MOST_ASKED]
    if urls and public_url:
        urls.append(public_url)  # replicas on other machines may be reached only there
    for url in urls:
        with suppress(httpx.HTTPError, ValueError):
            asked = {"digest": digest_of(link)}
            reply = httpx.get(f"{url}/sign-in/known", params=asked, timeout=5, trust_env=False)
            if reply.json() == {"known": True}:
                return url
    return None
