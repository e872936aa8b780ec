"""Joins the parts that most likely answer into one quote that is short enough for chat."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from bot.answering.quote_parts import GAP, Part, Shape, announces, parts_of, step_number
from bot.answering.section_roles import Role, role_of, subject_of
from retrieval.documents import Passage
from retrieval.escaping import escape_inline

# A quote stays short if that gives it this chance of holding the answer.
SHORT_QUOTE = 600
SURE_ENOUGH = 0.76
QUOTE_CHARACTERS = 1200
# A part joins the quote if each of its characters adds this much to that chance.
WORTH_A_CHARACTER = 1e-4
# And another section only with this chance, since a stray one makes the reader doubt the rest.
WORTH_A_JUMP = 0.08
MOST_SECTIONS = 3
# The share of a part's chance that its answer runs on into the next.
RUNS_ON = 0.15
# So little is not worth leaving out between two parts, and may come before the answer.
FEW_CHARACTERS = 200


@dataclass(frozen=True)
class Piece:
    part: Part
    passage: Passage
    stretch: int
    """Counts the runs of text that were read. Each lies in one section."""
    position: int
    """Counts the parts of its stretch."""
    titled: bool
    """Whether its heading says more than the question and the title do."""
    tab: tuple[int, str] | None = None
    """Its group of tabs and its own tab, if the question does not say which is wanted."""
    is_off_platform: bool = False
    """It is for one platform, and the article has nothing like it for the customer's."""

    @property
    def block(self) -> tuple[int, int]:
        return self.stretch, self.part.block

    @property
    def heading(self) -> str:
        return "".join(self.passage.headings[-1:])

    @property
    def subject(self) -> str:
        return subject_of(self.passage.headings)

    def follows(self, other: "Piece") -> bool:
        return (self.stretch, self.position) == (other.stretch, other.position + 1)


def assemble(
    pieces: Sequence[Piece], chances: Sequence[float], short: bool, hedged: bool = False
) -> tuple[str, Passage]:
    """The quote, and the passage that it is built around. `pieces` are in reading order."""
    quote = _Quote(pieces, chances, most_sections=1 if hedged else MOST_SECTIONS)
    quote.complete()
    if short or hedged:
        quote.grow(SHORT_QUOTE)
    if not (hedged or (short and quote.is_sure)):
        quote.grow(QUOTE_CHARACTERS)
    if not hedged:
        quote.add_other_tabs()
    return _render(pieces, quote.chosen, pieces[quote.main]), pieces[quote.main].passage


def opening(markdown: str) -> str:
    """As much of a text's start as fits, and more than a greeting."""
    if len(markdown) <= QUOTE_CHARACTERS:
        return markdown
    parts = parts_of(markdown)
    count = 1
    while count < len(parts) and (
        len(_joined(parts[: count + 1])) < QUOTE_CHARACTERS - 3
        or len(_joined(parts[:count])) < FEW_CHARACTERS
    ):
        count += 1
    return _joined(parts[:count]) + f"\n\n{GAP}" * (count < len(parts))


class _Quote:
    def __init__(
        self, pieces: Sequence[Piece], chances: Sequence[float], most_sections: int
    ) -> None:
        self._most_sections = most_sections
        self._pieces, self._own_chances, self._chances = pieces, chances, list(chances)
        for at, (before, piece) in enumerate(pairwise(pieces), 1):
            self._chances[at] += RUNS_ON * chances[at - 1] * piece.follows(before)
        self._likeliest = sorted(range(len(pieces)), key=lambda at: -chances[at])
        self._by_section: dict[int, float] = dict.fromkeys((p.passage.section for p in pieces), 0)
        for piece, chance in zip(pieces, chances, strict=True):
            self._by_section[piece.passage.section] += chance
        self.main = self._likeliest[0]
        self.chosen = self._with_neighbours([self.main])

    @property
    def is_sure(self) -> bool:
        return sum(self._own_chances[at] for at in self.chosen) >= SURE_ENOUGH

    def complete(self) -> None:
        """Adds what the main part misleads without, as far as that fits."""
        pieces, main = self._pieces, self._pieces[self.main]
        if step := step_number(main.heading):
            self._fill(
                at
                for at, piece in enumerate(pieces)
                if step_number(piece.heading) == step + piece.passage.section - main.passage.section
            )
        if main.part.shape is Shape.ROWS:
            self._fill(at for at in self._likeliest if pieces[at].block == main.block)
        if role_of(main.passage.headings) not in (Role.OTHER, Role.ASIDE):
            # A problem, its cause and its solution are one answer.
            for role in (Role.SOLUTION, Role.CAUSE):
                self._add([at for at in self._likeliest if _plays(pieces[at], role, main)][:1])
            later = range(self.main + 1, len(pieces))
            self._fill(at for at in later if pieces[at].stretch == main.stretch)

    def grow(self, limit: int) -> None:
        left = {at for at, chance in enumerate(self._chances) if chance > 100 * WORTH_A_CHARACTER}
        while left := left - self.chosen:
            best = max(sorted(left), key=self._worth)
            if self._worth(best) < WORTH_A_CHARACTER:
                break
            self._add([best], limit)
            left.remove(best)
        for first, last in pairwise(sorted(self.chosen)):
            between = self._pieces[first + 1 : last]
            is_small = sum(len(piece.part.text) for piece in between) < FEW_CHARACTERS
            if is_small and self._pieces[first].stretch == self._pieces[last].stretch:
                self._add(range(first + 1, last), min(limit + FEW_CHARACTERS, QUOTE_CHARACTERS))

    def add_other_tabs(self) -> None:
        """The customer may be on any of them."""
        if tab := self._pieces[self.main].tab:
            best: dict[str, int] = {}
            for at in self._likeliest:
                if (other := self._pieces[at].tab) and other[0] == tab[0]:
                    best.setdefault(other[1], at)
            blocks = {self._pieces[at].block for label, at in best.items() if label != tab[1]}
            self._add(at for at, piece in enumerate(self._pieces) if piece.block in blocks)

    def _worth(self, at: int) -> float:
        piece, chosen = self._pieces[at], [self._pieces[each] for each in self.chosen]
        section, sections = piece.passage.section, {each.passage.section for each in chosen}
        if any(piece.part.body.strip() == each.part.body.strip() for each in chosen):
            return 0
        # An introduction reads badly after what it introduces.
        its_section = [piece, *(each for each in chosen if each.passage.section == section)]
        if not (piece.passage.headings or _leads(its_section, self._pieces[self.main])):
            return 0
        if section not in sections:
            # A later step, under a heading of its own, misleads without those before it.
            skips_steps = (step_number(piece.heading) or 1) > 1 and section - 1 not in sections
            is_unlikely = self._by_section[section] < WORTH_A_JUMP or self.is_sure
            restates = role_of(piece.passage.headings) is Role.PROBLEM
            if skips_steps or restates or is_unlikely or len(sections) >= self._most_sections:
                return 0
        shares_lead = any(piece.block == each.block for each in chosen)
        # However few its words, a part costs the reader a line.
        return self._chances[at] / max(
            len(piece.part.body if shares_lead else piece.part.text), 100
        )

    def _add(self, more: Iterable[int], limit: int = QUOTE_CHARACTERS) -> bool:
        chosen = self.chosen | self._with_neighbours(more)
        if fits := len(_render(self._pieces, chosen, self._pieces[self.main])) <= limit:
            self.chosen = chosen
        return fits

    def _fill(self, more: Iterable[int]) -> None:
        for at in more:
            if not self._add([at]):
                return

    def _with_neighbours(self, ats: Iterable[int]) -> set[int]:
        """A sentence may go on after a command, and a list item may announce one."""
        pieces, whole = self._pieces, set(ats)
        for at in [*whole]:
            before, piece, after = pieces[at - 1], pieces[at], pieces[(at + 1) % len(pieces)]
            interrupted = before.part.shape is Shape.CODE and before.block != piece.block
            if piece.follows(before) and interrupted and piece.part.text[:1].islower():
                whole.add(at - 1)
            if after.follows(piece) and announces(piece.part.text):
                whole.add(at + 1)
        return whole


def _plays(piece: Piece, role: Role, main: Piece) -> bool:
    """Whether it opens the section with that role beside the main one."""
    headings = piece.passage.headings
    is_beside = headings[:-1] == main.passage.headings[:-1]
    return is_beside and piece.position == 0 and role_of(headings[-1:]) is role


def _render(pieces: Sequence[Piece], chosen: Collection[int], main: Piece) -> str:
    in_order = (pieces[at] for at in sorted(chosen))
    sections = [[*each] for _, each in groupby(in_order, key=lambda piece: piece.passage.section)]
    sizes = Counter(piece.block for piece in pieces)
    blocks: list[str] = []
    subject = ""
    for section in sorted(sections, key=lambda section: not _leads(section, main)):
        first = section[0]
        # "Solution" alone would seem to belong to the problem above it.
        is_new = first.subject != subject and (first.titled or bool(blocks))
        is_role = first.heading != first.subject and len(sections) > 1
        labels = [first.subject] * is_new + [first.heading] * (is_role or bool(blocks))
        if blocks and blocks[-1] != GAP and not any(labels):
            blocks.append(GAP)
        blocks += [f"**{escape_inline(label)}**" for label in dict.fromkeys(labels) if label]
        blocks += _blocks(section, sizes)
        subject = first.subject
    step = step_number(first.heading)
    if step and blocks[-1] != GAP and any(step_number(p.heading) == step + 1 for p in pieces):
        blocks.append(GAP)
    return "\n\n".join(blocks)


def _leads(section: Sequence[Piece], main: Piece) -> bool:
    """The main section does, with its cause, its other steps or a few words that introduce it.

    Commands keep the article's order, since they are run as they are read.
    """
    first, path = section[0], section[0].passage.headings
    is_short = sum(len(piece.part.text) for piece in section) <= FEW_CHARACTERS
    return (
        first.passage.section == main.passage.section
        or first.subject == main.subject != main.heading
        or bool(step_number(main.heading) and step_number(first.heading))
        or (main.part.has_commands and any(piece.part.has_commands for piece in section))
        or (is_short and main.passage.headings[: len(path)] == path)
    )


def _blocks(section: Sequence[Piece], sizes: Counter[tuple[int, int]]) -> Iterator[str]:
    """With a gap where text is skipped, and after a list or code that is not all there."""
    blocks = [[*block] for _, block in groupby(section, key=lambda piece: piece.block)]
    for block, following in zip(blocks, [*blocks[1:], None], strict=True):
        last = block[-1]
        yield _joined([piece.part for piece in block])
        is_cut = last.part.shape not in (Shape.PROSE, Shape.ROWS) and len(block) < sizes[last.block]
        if is_cut or (following and not following[0].follows(last)):
            yield GAP


def _joined(parts: Sequence[Part]) -> str:
    """Parts of one block share their lead and their tail."""
    blocks = []
    for _, group in groupby(parts, key=lambda part: part.block):
        block = [*group]
        text = block[0].lead + block[0].fence + block[0].body
        for before, part in pairwise(block):
            if before.end != part.start and part.shape is not Shape.ROWS:
                text = f"{(text + before.tail).rstrip()}\n\n{GAP}\n\n{part.fence}"
            text += part.body
        blocks.append((text + block[-1].tail).strip("\n").rstrip())
    return "\n\n".join(blocks)
