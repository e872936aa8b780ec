"""Turns a found document into a numbered source with its quote."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import quote, urldefrag

from bot.answering.excerpts import Excerpt, Excerpts
from bot.answering.finder import Found
from bot.answering.precedence import date_of
from bot.answers import Citation
from bot.phrases import Phrases
from retrieval.documents import APPROVED_SOURCE, Audience, Kind, is_thread
from retrieval.search.fusion import Candidate
from retrieval.search.passages import StoredDocument


@dataclass
class Citer:
    excerpts: Excerpts
    phrases: Phrases

    def cite(
        self,
        found: Found,
        chosen: Sequence[Candidate],
        thorough: Sequence[Candidate],
        hedged: bool = False,
    ) -> tuple[Citation, ...]:
        """Those in `thorough` are read through for what to quote. A hedged quote stays short."""
        return tuple(
            cite(
                number,
                candidate.stored.document,
                self.excerpts.of(
                    found.evidence, candidate, found.scope, candidate in thorough, hedged
                ),
                found.scope.audience,
                self.phrases,
                dated=found.standing.dissenter is not None,
                verified_on=found.standing.verified.get(candidate.stored.document.row_id),
                release=candidate.release,
            )
            for number, candidate in enumerate(chosen, 1)
        )


def cite(
    number: int,
    document: StoredDocument,
    excerpt: Excerpt,
    audience: Audience,
    phrases: Phrases,
    dated: bool,
    verified_on: datetime | None,
    release: str = "",
) -> Citation:
    title, url, notes = document.title, document.url, []
    if document.kind is Kind.TICKET and is_thread(document.id):
        # Only a thread that everyone can open is ever public.
        notes.append(phrases("solved_thread", date=f"{date_of(document):%Y-%m-%d}"))
    elif document.kind is Kind.TICKET and audience is Audience.PUBLIC:
        # The subject is another customer's words, and the link leads into the helpdesk.
        title, url = phrases("past_case"), None
    elif document.kind is Kind.TICKET:
        notes.append(phrases("ticket", id=document.id))
    elif document.source == APPROVED_SOURCE:
        notes.append(phrases("from_the_team"))
    if release:
        notes.append(phrases("release", name=release))
    if dated:
        notes.append(phrases("updated", date=f"{date_of(document):%Y-%m-%d}"))
    if verified_on:
        notes.append(phrases("verified", date=f"{verified_on:%Y-%m-%d}"))
    if url and excerpt.anchor and not urldefrag(url).fragment:
        url = f"{url}#{quote(excerpt.anchor, safe='/=')}"
    return Citation(
        number=number,
        id=document.id,
        source=document.source,
        locale=document.locale,
        kind=document.kind,
        version=document.version,
        title=title,
        section=excerpt.heading,
        url=url,
        quote=excerpt.text,
        updated_at=document.updated_at,
        note=", ".join(notes),
    )
