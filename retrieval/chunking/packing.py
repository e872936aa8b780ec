"""Divides a section into pieces that fit, then gathers neighbours into full passages."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from retrieval.chunking.cuts import Cut, Cutter, Leaf, Nested
from retrieval.chunking.plain import plain_text
from retrieval.chunking.sections import Section

# Text this much longer than the limit is divided without asking the tokenizer.
_MOST_CHARACTERS_A_TOKEN = 16
_USUAL_CHARACTERS_A_TOKEN = 4
# Short lines and words are measured in runs, about this many to a passage.
_RUNS_A_PASSAGE = 8


class _Piece(NamedTuple):
    start: Cut
    end: Cut
    tokens: int


class Packed(NamedTuple):
    start: Cut
    end: Cut
    match: str


@dataclass
class Packer:
    markdown: str
    cutter: Cutter
    label: str
    count_tokens: Callable[[str], int]
    max_tokens: int

    def __post_init__(self) -> None:
        self._room = max(1, self.max_tokens - self.count_tokens(self.label + "\n"))
        self._longest = _MOST_CHARACTERS_A_TOKEN * self.max_tokens
        self._plain: dict[tuple[Cut, Cut], str] = {}
        self._headers: dict[str, int] = {}

    def pack(self, section: Section) -> Iterator[Packed]:
        start, end = Cut(section.start), Cut(section.end)
        if end.at - start.at <= self._longest:
            whole = Packed(start, end, self._match(start, end))
            if self._fits(whole.match):
                yield whole
                return
        blocks = [Nested(block) for block in section.blocks]
        pieces = list(self._blocks(start, end, blocks)) or [_Piece(start, end, 1)]
        for group in self._groups(pieces):
            yield from self._checked(group)

    def _blocks(self, start: Cut, end: Cut, blocks: Sequence[Nested]) -> Iterator[_Piece]:
        spans = pairwise([start, *self.cutter.between(blocks), end])
        for block, (first, last) in zip(blocks, spans, strict=False):
            if last.at - first.at <= 4 * self._longest and (piece := self._whole(first, last)):
                yield piece
            elif isinstance(inside := self.cutter.inside(block), Leaf):
                yield from self._divide(first, last, inside, rank=0)
            else:
                yield from self._blocks(first, last, inside)

    def _divide(self, start: Cut, end: Cut, leaf: Leaf, rank: int) -> Iterator[_Piece]:
        """Cut by the best of the leaf's rules from `rank` on that finds a place."""
        tokens = self._tokens(start, end)
        run = (end.at - start.at) * self._room // (tokens * _RUNS_A_PASSAGE)
        for tried, rule in enumerate(leaf.rules[rank:], rank):
            places = self.cutter.places(leaf, rule, start.at, end.at)
            if cuts := [leaf.mend(at, rule.harm) for at in _spaced(places, start.at, end.at, run)]:
                for first, last in pairwise([start, *cuts, end]):
                    if piece := self._whole(first, last):
                        yield piece
                    else:
                        yield from self._divide(first, last, leaf, tried)
                return
        yield _Piece(start, end, tokens)

    def _whole(self, start: Cut, end: Cut) -> _Piece | None:
        tokens = self._tokens(start, end)
        return _Piece(start, end, tokens) if tokens + self._header(start) <= self._room else None

    def _groups(self, pieces: Sequence[_Piece]) -> Iterator[Sequence[_Piece]]:
        """Fill from the front, so that an edit leaves the passages before it as they were."""
        left = sum(piece.tokens for piece in pieces)
        first = 0
        while first < len(pieces):
            room = self._room - self._header(pieces[first].start)
            # The last two passages share what is left, so that neither is an orphan.
            wanted = room if left > 2 * room else left / 2
            scores: dict[int, float] = {}
            size = 0
            for position in range(first, len(pieces)):
                size += pieces[position].tokens
                if scores and size > room:
                    break
                scores[position] = pieces[position].end.harm + abs(size - wanted) / max(1, room)
            last = max(scores) if left <= room else min(scores, key=scores.__getitem__)
            group = pieces[first : last + 1]
            yield group
            left -= sum(piece.tokens for piece in group)
            first = last + 1

    def _checked(self, group: Sequence[_Piece]) -> Iterator[Packed]:
        """Token counts do not quite add up, so each passage is counted as it will be embedded."""
        start, end = group[0].start, group[-1].end
        match = self._match(start, end)
        if self._fits(match) or end.at - start.at <= 1:
            yield Packed(start, end, match)
            return
        if len(group) == 1:
            middle = self._middle(start, end)
            group = [_Piece(start, middle, 1), _Piece(middle, end, 1)]
        half = min(
            range(1, len(group)),
            key=lambda at: group[at].start.harm + abs(at / len(group) - 0.5),
        )
        yield from self._checked(group[:half])
        yield from self._checked(group[half:])

    def _middle(self, start: Cut, end: Cut) -> Cut:
        at = self.cutter.near_middle(start.at, end.at)
        return Cut(at, 1.0, start.lead, "\n" + end.tail.lstrip("\n") if end.tail else "")

    def _fits(self, match: str) -> bool:
        return self.count_tokens(match) <= self.max_tokens

    def _match(self, start: Cut, end: Cut) -> str:
        if start.in_table and self._header(start):
            words = plain_text(start.lead + self.markdown[start.at : end.at] + end.tail)
        else:
            words = self._words(start, end)
        return f"{self.label}\n{words}"

    def _header(self, start: Cut) -> int:
        """What a repeated table header costs. One that would crowd out the rows is only shown."""
        if not start.in_table:
            return 0
        if start.lead not in self._headers:
            tokens = self.count_tokens(plain_text(start.lead))
            self._headers[start.lead] = tokens if tokens <= self._room // 2 else 0
        return self._headers[start.lead]

    def _tokens(self, start: Cut, end: Cut) -> int:
        words = self._words(start, end)
        if len(words) > self._longest:
            return len(words) // _USUAL_CHARACTERS_A_TOKEN
        # The space is the one that will join it to the piece before.
        return max(1, self.count_tokens(" " + words))

    def _words(self, start: Cut, end: Cut) -> str:
        """The plain text between two cuts, without a repeated table header."""
        if (start, end) not in self._plain:
            words = plain_text(start.lead + self.markdown[start.at : end.at] + end.tail)
            if start.in_table:
                words = words.removeprefix(plain_text(start.lead)).lstrip()
            self._plain[start, end] = words
        return self._plain[start, end]


def _spaced(places: Sequence[int], start: int, end: int, run: int) -> Iterator[int]:
    """Thin the places out to about one in each `run` of characters."""
    last = start
    for place, following in pairwise([*places, end]):
        if place - last >= run or following - place >= run:
            yield place
            last = place
