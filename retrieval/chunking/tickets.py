"""A ticket's passages, which are found by its problem and show its resolution."""

import re
from collections.abc import Callable

from retrieval.chunking.plain import plain_text
from retrieval.documents import Audience, Document, Passage

# In a resolution, it opens the line that repeats what the text under it answers.
QUESTION_MARKER = "> **Q:** "
# A ticket states its problem first; what follows is mostly pasted logs.
PASSAGES_PER_TICKET = 3

_QUESTION = re.compile(rf"^{re.escape(QUESTION_MARKER)}(.*)$", re.MULTILINE)
_SENTENCE_END = re.compile(r"(?<=[.!?]) ")
_CONTEXT_CHARACTERS = 2000

Cut = Callable[[str, str], list[Passage]]


def ticket_passages(ticket: Document, cut: Cut) -> list[Passage]:
    """`cut` takes a title and Markdown. Of an inline reply, each answer is found on its own."""

    def matches(title: str, markdown: str, most: int) -> list[str]:
        return [part.match for part in cut(title, markdown)[:most]] or [title]

    general, *inline = _QUESTION.split(ticket.text)
    if not inline:
        found_by = matches(ticket.title, ticket.problem, PASSAGES_PER_TICKET)
        return [Passage(0, (), "", match, ticket.text) for match in found_by]

    questions, answers = inline[::2], inline[1::2]
    asked = plain_text(" ".join(questions)).casefold()
    sentences = _SENTENCE_END.split(plain_text(ticket.problem)[:_CONTEXT_CHARACTERS])
    rest = [sentence for sentence in sentences if sentence.casefold() not in asked]
    passages = []
    if general.strip():
        [match] = matches(ticket.title, " ".join(rest) or general, 1)
        passages.append(Passage(0, (), "", match, general.strip()))
    # A question that got no answer must not find the "Yes" to another.
    context = " ".join(sentence for sentence in rest if not sentence.endswith("?"))
    for section, (question, answer) in enumerate(zip(questions, answers, strict=True), 1):
        # The subject may name every question, so it is no title for one.
        [match] = matches(plain_text(question), f"{answer}\n\n{context}\n\n{ticket.title}", 1)
        # One customer's words are never shown to another.
        lead = f"{QUESTION_MARKER}{question}" if ticket.audience is Audience.STAFF else ""
        passages.append(Passage(section, (), "", match, f"{lead}{answer}".strip()))
    return passages
