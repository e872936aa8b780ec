"""Chooses the passages that a language model reads."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, zip_longest

from bot.answering.citations import cite
from bot.answering.excerpts import Excerpt
from bot.answering.finder import Found
from bot.answers import Citation
from bot.phrases import Phrases
from retrieval.chunking import chunk
from retrieval.documents import Kind
from retrieval.search.fusion import Candidate
from retrieval.search.passages import PassageStore, StoredPassage

MOST_OF_ONE_DOCUMENT = 2
# For each passage in turn, the characters that it may grow to. The answer often lies beside the
# match, and mostly in the first few documents.
ROOM = (2400, 2400, 1600, 1200, 800, 800, 800, 800)
# The matching section may always be this long, so that its steps stay whole.
SECTION_ROOM = 1600
GAP = "…"


@dataclass(frozen=True)
class Reading:
    """A matching passage with what surrounds it."""

    text: str
    """With its title and headings."""
    sections: tuple[Citation, ...]
    """What was read of each, with its link. The matching one is first."""

    @classmethod
    def of(cls, source: Citation) -> "Reading":
        return cls(f"{source.label}\n\n{source.quote}", (source,))

    def sections_behind(self, reply: str) -> list[Citation]:
        """Those that hold the reply's words, the main one first."""
        held = {section: _words(f"{section.section} {section.quote}") for section in self.sections}
        left, used = _words(reply), list[Citation]()
        while not used or any(left & words for words in held.values()):
            used.append(max(held, key=lambda section: len(left & held[section])))
            left -= held[used[-1]]
        return used


@dataclass
class Reader:
    store: PassageStore
    phrases: Phrases

    def read(self, searches: Sequence[Found], only_close: bool = False) -> list[Reading]:
        """Strongest first. The searches take turns, so that each part of a message is heard."""
        turns = zip_longest(*(_by_promise(found, only_close) for found in searches))
        readings: list[Reading] = []
        times: Counter[int] = Counter()
        read: set[int] = set()
        for found, candidates in (place for turn in turns for place in turn if place):
            match = next((c.stored for c in candidates if c.stored.row_id not in read), None)
            if match is None:
                continue
            document = match.document
            # A ticket's passages show one resolution, or answers to separate questions.
            is_ticket = document.kind is Kind.TICKET
            if times[document.row_id] >= (1 if is_ticket else MOST_OF_ONE_DOCUMENT):
                continue
            whole = [] if is_ticket else self.store.whole(document, found.scope)
            unread = [stored for stored in whole if stored.row_id not in read]
            stretch = _around(match, unread, ROOM[len(readings)])
            read.update(stored.row_id for stored in stretch)
            times[document.row_id] += 1
            readings.append(self._reading(found, match, stretch, whole))
            if len(readings) == len(ROOM):
                break
        return readings

    def _reading(
        self,
        found: Found,
        match: StoredPassage,
        stretch: Sequence[StoredPassage],
        whole: Sequence[StoredPassage],
    ) -> Reading:
        blocks, sections = [], list[Citation]()
        for part in _by_section(stretch):
            passage = part[0].passage
            if not any(stored.passage.body.strip() for stored in part) and part[0] is not match:
                continue
            text = _text_of(part, whole)
            blocks += [f"**{' › '.join(passage.headings)}**", text] if passage.headings else [text]
            citation = cite(
                1,
                match.document,
                Excerpt(text, "".join(passage.headings[-1:]), passage.anchor),
                found.scope.audience,
                self.phrases,
                dated=False,
                verified_on=found.standing.verified.get(match.document.row_id),
            )
            sections.insert(0 if match in part else len(sections), citation)
        return Reading("\n\n".join([sections[0].title, *blocks]), tuple(sections))


def _by_promise(found: Found, only_close: bool) -> Iterator[tuple[Found, list[Candidate]]]:
    """For each place in the prompt, the passages that may fill it, best first.

    Only the best document gets a second place before the others have had their first.
    """
    by_score = sorted(found.evidence.candidates, key=lambda candidate: -candidate.fused)
    places = [
        (found, [best, *(c for c in by_score if c.stored.document == best.stored.document)])
        for best in (found.close if only_close else found.standing.ranked[: len(ROOM)])
    ]
    firsts = [(found, candidates[:1]) for _, candidates in places]
    yield from (*firsts[:1], *places[:1], *firsts[1:], *places[1:])


def _around(
    match: StoredPassage, unread: Sequence[StoredPassage], room: int
) -> list[StoredPassage]:
    """The match, the rest of its section, and then the nearest sections that fit whole."""
    own = match.passage.section
    pieces = [
        piece
        for part in _by_section([s for s in unread if s.row_id != match.row_id])
        for piece in ([[stored] for stored in part] if part[0].passage.section == own else [part])
    ]
    # The sort is stable, so of two that are as near, the later one goes first.
    pieces.reverse()
    pieces.sort(
        key=lambda p: (abs(p[0].passage.section - own), abs(p[0].position - match.position))
    )
    stretch = [match]
    for piece in pieces:
        size = sum(len(stored.passage.body) for stored in (*stretch, *piece))
        if size > (max(room, SECTION_ROOM) if piece[0].passage.section == own else room):
            continue
        if piece[0].position == stretch[-1].position + 1:
            stretch = [*stretch, *piece]
        elif piece[-1].position == stretch[0].position - 1:
            stretch = [*piece, *stretch]
    return stretch


def _by_section(passages: Sequence[StoredPassage]) -> list[list[StoredPassage]]:
    return [list(part) for _, part in groupby(passages, key=lambda s: s.passage.section)]


def _text_of(part: Sequence[StoredPassage], whole: Sequence[StoredPassage]) -> str:
    """With a mark where the section has more, so that half the steps are not taken for all."""
    first, last = part[0], part[-1]
    body = "".join(stored.passage.body for stored in part)
    text = replace(first.passage, body=body, tail=last.passage.tail).text
    if first.document.kind is Kind.TICKET and len(text) > SECTION_ROOM:
        return f"{chunk('', text, len, SECTION_ROOM)[0].text}\n\n{GAP}"
    section = {s.position for s in whole if s.passage.section == first.passage.section}
    before, after = first.position - 1 in section, last.position + 1 in section
    return "\n\n".join([*[GAP] * before, text, *[GAP] * after])


def _words(text: str) -> set[str]:
    """Short ones are in every section."""
    return set(re.findall(r"\w{4,}|\d+", text.casefold()))
