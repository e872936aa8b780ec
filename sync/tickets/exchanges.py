"""Cleans the parts of a reply, and writes an inline one down with its questions."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from retrieval.chunking.tickets import QUESTION_MARKER
from sync.tickets.customer_quotes import customer_quote_remover
from sync.tickets.inline import Exchange
from sync.tickets.mail import (
    without_additions,
)
from sync.tickets.notes import without_note
from sync.tickets.phrases import points_below, sentences
from sync.tickets.signatures import message_of
from sync.tickets.solution import without_pleasantries

_QUESTION_LENGTH = 300


def joined_answers(parts: Sequence[Exchange]) -> str:
    return "\n\n".join(part.answer for part in parts if part.answer)


def until_addition(parts: Sequence[Exchange]) -> list[Exchange]:
    """A note or a survey takes all that follows it, later answers too."""
    kept = []
    for part in parts:
        kept.append(Exchange(part.question, without_additions(part.answer)))
        if kept[-1] != part:
            break
    return kept


def without_courtesies(
    parts: Sequence[Exchange], people: Sequence[str]
) -> tuple[list[Exchange], list[str]]:
    """With the names in them. A greeting or a signature may stand on either side of a quote."""
    kept: list[Exchange] = []
    named: list[str] = []
    filled = [part for part in parts if part.answer]
    if len(filled) == 2 and _is_top_post(filled[0], people):
        filled.pop()
    for part in filled:
        message = message_of(part.answer, people)
        if kept and part is filled[-1]:
            # Under the last quote there may be only a signature, which needs a line above it.
            alone = message_of(f".\n\n{part.answer}", people)
            message = replace(alone, body="") if alone.body == "." else message
        question = message_of(part.question, people)
        named += [*message.signed, *message.greeted, *question.signed]
        answer = message.body
        if not part.question and len(filled) > 1:
            for sentence in filter(points_below, sentences(answer)):
                answer = answer.replace(sentence, "")
        kept.append(Exchange(_end_of(without_note(question.body)), answer.strip()))
    return kept, named


def _is_top_post(top: Exchange, people: Sequence[str]) -> bool:
    """Then what stands under the quote is a footer."""
    is_signed = not top.question and bool(message_of(top.answer, people).signed)
    return is_signed and not any(map(points_below, sentences(top.answer)))


def _end_of(quote: str) -> str:
    """On one line. An answer refers to what stands right above it."""
    parts = sentences(" ".join(quote.split()))
    lengths = accumulate(len(part) for part in reversed(parts))
    return " ".join(parts[-max(1, sum(length <= _QUESTION_LENGTH for length in lengths)) :])


def needs_questions(parts: Sequence[Exchange], asked: Sequence[str]) -> bool:
    """Not for one answer to all that was asked."""
    parts = [part for part in parts if without_pleasantries(part.answer)]
    questions = [part.question for part in parts if part.question]
    if len(questions) != 1:
        return bool(questions)
    marks = questions[0].count("?")
    return marks > 0 and (len(parts) > 1 or marks < sum(text.count("?") for text in asked))


def with_questions(parts: Sequence[Exchange], said: Sequence[str]) -> str:
    """What stands under no question comes first, where it cannot be taken for an answer to one."""
    without_quotes = customer_quote_remover([*said, *(part.question for part in parts)])
    blocks = []
    for part in sorted(parts, key=lambda part: bool(part.question)):
        # "No problem" may be all the answer that a question gets.
        answer = without_pleasantries(part.answer) or (part.answer if "?" in part.question else "")
        if answer := without_quotes(answer):
            blocks += [QUESTION_MARKER + part.question, answer] if part.question else [answer]
    return "\n\n".join(blocks)
