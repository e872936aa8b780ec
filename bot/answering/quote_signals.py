"""For each part of the document that was found: what says that it holds the answer?"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby

from bot.answering.quote_assembly import Piece
from bot.answering.quote_parts import Shape, parts_of, step_number
from bot.answering.section_roles import Role, role_of, subject_of
from bot.answering.variants import Variants
from retrieval.documents import Passage
from retrieval.search.fusion import Candidate
from retrieval.search.opposites import direction_of
from retrieval.search.pipeline import Evidence
from retrieval.search.weights import Signals
from retrieval.terms import Terms

# These bound the work on a huge document: the passages that are looked into, and how many
# on either side of one are read with it, to find where its list or table begins.
MOST_PASSAGES = 12
NEIGHBOURS = 5
# What search already knows of each passage.
SEARCH_SIGNALS = ("similarity", "heading", "passage_bm25")

_ASKS_HOW = re.compile(r"\b(?:how (?:do|to|can)|where|steps|walk me)\b", re.IGNORECASE)
_ASKS_AMOUNT = re.compile(r"\bhow (?:much|many|long|big|large|often)\b|\bmax|\blimit", re.I)
_NAMES_A_CONTROL = re.compile(r"\*\*[^*]*[^*:]\*\*|`")
_LINK_TEXT = re.compile(r"\[([^\[\]]*)\]\(")


@dataclass(frozen=True)
class Option:
    piece: Piece
    signals: dict[str, float]


class Reading:
    """One question held against the passages of one document, which are in reading order."""

    def __init__(self, evidence: Evidence, passages: Sequence[Candidate], terms: Terms) -> None:
        self._terms = terms
        self._passages = [candidate.stored.passage for candidate in passages]
        self._roles = [role_of(passage.headings) for passage in self._passages]
        self._title = passages[0].stored.document.title
        self._in_title = set(terms.of(self._title))
        alone = evidence.queries[0]
        # "And on Android?" picks the section by itself; a bare "yes" leaves that to the context.
        self.query = alone if alone.terms else evidence.query
        self._asked = set(self.query.terms)
        # A question that the title covers is about the article as a whole, which starts at its top.
        self._general = len(self._asked & self._in_title) / (len(self._asked) or 1)
        share = evidence.same_topic / (1 + len(alone.terms))
        self._searched = [
            {
                name: share * (c.in_context or c.alone)[name] + (1 - share) * c.alone[name]
                for name in SEARCH_SIGNALS
            }
            for c in passages
        ]
        self._best_similarity = max(each["similarity"] for each in self._searched)
        self._variants = Variants(self._passages, terms)
        # What was said earlier counts too: the customer is still on the same phone.
        others = (self._variants.for_others(q.text, self._title) for q in (alone, evidence.query))
        self._for_others = next(filter(None, others), set())
        self._off_platform = self._variants.lacking(self.query.text, self._title)

    def options(self) -> list[Option]:
        """In reading order."""
        placed = list(self._pieces())
        opening = [(piece, at) for piece, at in placed if not piece.passage.headings]
        # Steps right under the title are how to do what it says, whatever else mentions it.
        if self._general == 1 and any(piece.part.shape is Shape.STEPS for piece, _ in opening):
            placed = opening
        if direction := direction_of(self.query.brief):
            # The steps that turn it on are no answer to turning it off, however well they match.
            opposed = {
                at
                for at, passage in enumerate(self._passages)
                if all(map(direction.is_opposed_by, (self.subject(passage), passage.match)))
            }
            placed = [(piece, at) for piece, at in placed if at not in opposed] or placed
        pieces = [piece for piece, _ in placed]
        matches = self._matches(pieces)
        unasked = _rows_not_asked_about(pieces, [match["words"] for match in matches])
        return [
            Option(piece, {**matches[number], **self._of_passage(at), **self._of_part(piece)})
            for number, (piece, at) in enumerate(placed)
            if number not in unasked
        ]

    def _pieces(self) -> Iterator[tuple[Piece, int]]:
        """Each with the number of the best passage that it lies in."""
        promise = [
            each["similarity"] + 0.15 * each["passage_bm25"] + 0.2 * (role is Role.SOLUTION)
            for each, role in zip(self._searched, self._roles, strict=True)
        ]
        for number, stretch in enumerate(self._stretches(promise)):
            first, last = self._passages[stretch[0]], self._passages[stretch[-1]]
            bodies = [self._passages[at].body for at in stretch]
            starts = [*accumulate(map(len, bodies), initial=len(first.lead))]
            says_more = self._subject_terms(first) - self._asked - self._in_title
            titled = bool(says_more or first.tabs)
            tab = None if self._for_others else self._variants.tab_of(stretch[0])
            for position, part in enumerate(parts_of(first.lead + "".join(bodies) + last.tail)):
                spans = zip(stretch, starts, starts[1:], strict=False)
                within = [at for at, start, end in spans if start < part.end and part.start < end]
                at = max(within or stretch, key=promise.__getitem__)
                is_off = at in self._off_platform
                yield Piece(part, self._passages[at], number, position, titled, tab, is_off), at

    def _stretches(self, promise: Sequence[float]) -> list[list[int]]:
        """Runs of passages, each in one section, around the opening and the most promising."""
        passages = self._passages
        filled = [at for at, passage in enumerate(passages) if passage.body.strip()]
        filled = [at for at in filled if at not in self._for_others]
        readable = set(filled)
        likely = {*filled[:1], *sorted(filled, key=lambda at: -promise[at])[:MOST_PASSAGES]}
        read = {
            near
            for at in likely
            for near in range(max(at - NEIGHBOURS, 0), min(at + NEIGHBOURS + 1, len(passages)))
            if passages[near].section == passages[at].section
            or (self._step(at) and self._step(near) and near in readable)
        }
        runs = groupby(range(len(passages)), lambda at: (at in read, passages[at].section))
        return [[*run] for (is_read, _), run in runs if is_read]

    def _matches(self, pieces: Sequence[Piece]) -> list[Signals]:
        """The share of the question's words in each part, and in the headings above it."""
        said = [self._asked.intersection(self._terms.of(p.part.words)) for p in pieces]
        paths = (" ".join(piece.passage.headings) or self._title for piece in pieces)
        above = [self._asked.intersection(self._terms.of(path)) for path in paths]
        uses = Counter(term for a, b in zip(said, above, strict=True) for term in a | b)
        # A word that every part has, or that the title has, says little about where to look.
        rarity = {term: math.log((len(pieces) + 1) / (uses[term] + 0.5)) for term in self._asked}
        total = math.fsum(rarity.values()) or 1
        rarity |= {term: rarity[term] / 2 for term in self._asked & self._in_title}
        return [
            {
                "words": math.fsum(map(rarity.__getitem__, words)) / total,
                "heading_words": math.fsum(map(rarity.__getitem__, headings)) / total,
            }
            for words, headings in zip(said, above, strict=True)
        ]

    def _of_passage(self, at: int) -> Signals:
        subject = self._subject_terms(self._passages[at])
        on_title = len(subject & self._in_title) / (len(subject) + 0.5)
        behind = self._searched[at]["similarity"] - self._best_similarity
        return {
            **self._searched[at],
            **{role.value: self._roles[at] is role for role in Role if role is not Role.OTHER},
            # Where a solution is marked as one, it need not resemble the question.
            "similarity_beside_solution": (Role.SOLUTION in self._roles) * behind,
            "title_subject": on_title,
            "opening": not self._passages[at].headings,
            "depth": math.log1p(at),
            "depth_if_general": self._general * math.log1p(at),
        }

    def _of_part(self, piece: Piece) -> Signals:
        part = piece.part
        asks_how = bool(_ASKS_HOW.search(self.query.brief))
        asks_amount = bool(_ASKS_AMOUNT.search(self.query.brief))
        is_opening = not piece.passage.headings
        linked = sum(map(len, _LINK_TEXT.findall(part.body)))
        return {
            "position": math.log1p(piece.position),
            "size": math.log(min(len(part.words), 800) + 20),
            "introduction": is_opening and part.shape is Shape.PROSE,
            "row": part.shape is Shape.ROWS,
            "named_row": part.shape is Shape.ROWS and self._names(part.body),
            "code": part.shape is Shape.CODE,
            "links": min(linked / (len(part.words) + 1), 1),
            "steps_if_how": asks_how and part.shape in (Shape.STEPS, Shape.CODE),
            "control_if_how": asks_how and bool(_NAMES_A_CONTROL.search(part.body)),
            "figure_if_amount": asks_amount and any(map(str.isdigit, part.words)),
        }

    def _names(self, row: str) -> bool:
        name = set(self._terms.of(row.strip(" |").partition("|")[0]))
        return bool(name) and name <= self._asked

    def subject(self, passage: Passage) -> str:
        """What has no heading of its own stands under the title."""
        return subject_of(passage.headings) or self._title

    def _subject_terms(self, passage: Passage) -> set[str]:
        return set(self._terms.of(self.subject(passage)))

    def _step(self, at: int) -> int | None:
        return step_number("".join(self._passages[at].headings[-1:]))


def _rows_not_asked_about(pieces: Sequence[Piece], matches: Sequence[float]) -> set[int]:
    """Where some rows of a table have more of the question's words than the others."""
    unasked: set[int] = set()
    for _, block in groupby(range(len(pieces)), key=lambda at: pieces[at].block):
        if rows := {at: matches[at] for at in block if pieces[at].part.shape is Shape.ROWS}:
            half_way = (min(rows.values()) + max(rows.values())) / 2
            unasked |= {at for at, match in rows.items() if match < half_way}
    return unasked
