"""Joins a document's most promising passages into one quote that is short enough for chat."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from bot.answering.section_roles import Role, role_of
from retrieval.chunking import chunk
from retrieval.documents import Passage
from retrieval.escaping import escape_inline

QUOTE_CHARACTERS = 1200
# Another section joins the quote when it has this share of the best passage's chance.
WORTH_ADDING = 0.1
SHORTEST_PART = 150
GAP = "…"

_HELPING = (Role.SOLUTION, Role.CAUSE, Role.DETAILS)
_STEP = re.compile(r"(?:step )?(\d{1,2})[.):]\s|step (\d{1,2})\b", re.IGNORECASE)
_FINISHED = re.compile(r"(?:[.!?。！？][)*\"”]*|\n)\s*$")


@dataclass(frozen=True)
class Piece:
    passage: Passage
    chance: float
    """That it holds the answer."""


def assemble(pieces: Sequence[Piece]) -> tuple[str, Passage]:
    """The quote in reading order, and the passage that it is built around."""
    main = max(range(len(pieces)), key=lambda at: pieces[at].chance)
    chosen: dict[int, Passage] = {}

    def add_opening(at: int) -> bool:
        whole = pieces[at].passage
        room = QUOTE_CHARACTERS - len(_render(chosen | {at: replace(whole, body="")}, pieces)) - 10
        if room >= SHORTEST_PART or not chosen:
            chosen[at] = _opening(whole, max(room, SHORTEST_PART))
        return at in chosen

    too_long = []
    for at in dict.fromkeys(_by_promise(pieces, main)):
        whole = pieces[at].passage
        if len(_render(chosen | {at: whole}, pieces)) <= QUOTE_CHARACTERS:
            chosen[at] = whole
        elif whole.section == pieces[main].passage.section or role_of(whole.headings) in _HELPING:
            if add_opening(at):
                break
        else:
            too_long.append(at)
    else:
        # Half of some other section gets only the room that the main one leaves.
        if too_long:
            add_opening(too_long[0])
    return _render(chosen, pieces), pieces[main].passage


def _by_promise(pieces: Sequence[Piece], main: int) -> Iterator[int]:
    """Likely passages first, then the rest of the main one's section, then what that introduces."""
    worth = [piece.chance for piece in pieces]
    by_worth = sorted(range(len(pieces)), key=lambda at: -worth[at])
    yield main
    likely = [at for at in by_worth if worth[at] >= WORTH_ADDING * pieces[main].chance]
    # A later step, under a heading of its own, misleads without those before it.
    yield from (at for at in likely if not _is_later_step(pieces[at].passage))
    passage = pieces[main].passage
    section = [at for at, piece in enumerate(pieces) if piece.passage.section == passage.section]
    # Step 5 is of little use without steps 1 to 4, so what follows comes first only for prose.
    before, after = range(main - 1, section[0] - 1, -1), range(main + 1, section[-1] + 1)
    yield from (*before, *after) if passage.body.lstrip()[:1].isdigit() else (*after, *before)
    if section[-1] + 1 < len(pieces):
        following = pieces[section[-1] + 1].passage
        is_inside = following.headings[:-1][: len(passage.headings)] == passage.headings
        if is_inside and role_of(following.headings) in (Role.OTHER, Role.SOLUTION):
            yield section[-1] + 1
    if role_of(passage.headings) is not Role.OTHER:
        yield from (at for at in by_worth if role_of(pieces[at].passage.headings) in _HELPING)


def _is_later_step(passage: Passage) -> bool:
    step = _STEP.match("".join(passage.headings[-1:]))
    return step is not None and int(step[1] or step[2]) > 1


def _opening(passage: Passage, room: int) -> Passage:
    """As much of the passage's start as fits, cut where the chunker would cut."""
    parts = chunk("", passage.text, len, max(room // 4, 40))
    kept = parts[:1]
    for part in parts[1:]:
        if (
            sum(len(p.body) for p in kept) + len(part.body) > room
            or part.section != kept[0].section
        ):
            break
        kept.append(part)
    if len(kept) == len(parts):
        return passage
    finished = [
        count
        for count, (part, following) in enumerate(zip(kept, parts[1:], strict=False), 1)
        if _FINISHED.search(part.body) and not following.body.lstrip()[:1].islower()
    ]
    if finished and not kept[-1].tail:
        kept = kept[: finished[-1]]
    body = "".join(part.body for part in kept)
    lead = passage.lead if body.startswith(passage.lead) else ""
    return replace(passage, lead=lead, body=body.removeprefix(lead), tail=kept[-1].tail)


def _render(chosen: dict[int, Passage], pieces: Sequence[Piece]) -> str:
    blocks = []
    sections = [list(ats) for _, ats in groupby(sorted(chosen), key=lambda at: chosen[at].section)]
    for positions in sections:
        first, last = chosen[positions[0]], positions[-1]
        if len(sections) > 1 and first.headings and first.body.strip():
            blocks.append(f"**{escape_inline(first.headings[-1])}**")
        for number, run in enumerate(_runs(positions, chosen, pieces)):
            blocks += [GAP] if number else []
            body = "".join(chosen[at].body for at in run)
            blocks.append(replace(chosen[run[0]], body=body, tail=chosen[run[-1]].tail).text)
        goes_on = last + 1 < len(pieces) and pieces[last + 1].passage.section == first.section
        if goes_on or chosen[last] is not pieces[last].passage:
            blocks.append(GAP)
    return "\n\n".join(blocks)


def _runs(
    positions: Sequence[int], chosen: dict[int, Passage], pieces: Sequence[Piece]
) -> list[list[int]]:
    """Stretches of text with nothing left out."""
    runs: list[list[int]] = []
    for at in positions:
        if runs and runs[-1][-1] == at - 1 and chosen[at - 1] is pieces[at - 1].passage:
            runs[-1].append(at)
        else:
            runs.append([at])
    return runs
