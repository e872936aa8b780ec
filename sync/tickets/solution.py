"""Picks the agent's reply that solved the ticket."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from sync.source import Reply
from sync.tickets.phrases import gives_advice, is_informative, is_pleasantry, sentences, verdict_in


@dataclass(frozen=True)
class Solution:
    text: str
    positions: tuple[int, ...]
    """Of its replies in the conversation."""


@dataclass(frozen=True)
class _Attempt:
    solution: Solution
    advises: bool
    worked: bool | None
    """What the customer said next, if they said."""


def solution_of(conversation: Sequence[Reply], *, is_only_reply: bool) -> Solution | None:
    """The reply that the customer confirmed, else the last advice, else the fullest answer."""
    if is_only_reply and conversation and conversation[0].by_agent:
        # A file's resolution column: someone has already chosen it, however little it says.
        text = conversation[0].text
        return Solution(without_pleasantries(text) or text, (0,))

    attempts = list(_attempts(conversation))
    rejected = [index for index, attempt in enumerate(attempts) if attempt.worked is False]
    standing = attempts[rejected[-1] + 1 :] if rejected else attempts
    if confirmed := [attempt for attempt in standing if attempt.worked]:
        return confirmed[0].solution
    if advice := [attempt for attempt in standing if attempt.advises]:
        return advice[-1].solution
    answers = (attempt.solution for attempt in standing)
    return max(answers, key=lambda solution: len(solution.text), default=None)


def _attempts(conversation: Sequence[Reply]) -> Iterator[_Attempt]:
    """Each run of agents' replies that says something, with the verdict given before the next."""
    pending: _Attempt | None = None
    for by_agent, group in groupby(enumerate(conversation), key=lambda item: item[1].by_agent):
        turn = [(position, reply.text) for position, reply in group]
        if not by_agent:
            verdict = verdict_in("\n".join(text for _, text in turn))
            if pending and verdict is not None:
                pending = _Attempt(pending.solution, pending.advises, verdict)
        elif attempt := _attempt_in(turn):
            if pending:
                yield pending
            pending = attempt
    if pending:
        yield pending


def _attempt_in(turn: list[tuple[int, str]]) -> _Attempt | None:
    """Chat agents spread one answer over several messages, so all that inform are kept."""
    useful = [(at, text) for at, text in turn if any(map(is_informative, sentences(text)))]
    if not useful:
        return None
    text = "\n\n".join(without_pleasantries(text) for _, text in useful)
    advises = any(gives_advice(sentence) for sentence in sentences(text))
    return _Attempt(Solution(text, tuple(at for at, _ in useful)), advises, worked=None)


def without_pleasantries(text: str) -> str:
    """Only at the two ends, so that the Markdown in between stays as it was written."""
    parts = sentences(text)
    useful = [index for index, sentence in enumerate(parts) if not is_pleasantry(sentence)]
    if not useful:
        return ""
    start, end = 0, len(text)
    for sentence in parts[: useful[0]]:
        start = text.index(sentence, start) + len(sentence)
    for sentence in reversed(parts[useful[-1] + 1 :]):
        end = text.rindex(sentence, 0, end)
    return text[start:end].strip()
