"""Splits a message that asks two or three things, and joins the replies to its parts."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.answering.small_talk import small_talk_in
from bot.answering.suggestions import MOST_OFFERED
from bot.answers import Answer, Citation, Outcome
from bot.phrases import Phrases
from retrieval.terms import Terms

# A longer message describes one problem, from several sides.
LONGEST_SPLIT = 300
HEADINGS = ("first_question", "second_question", "third_question")

_ALSO = r"(?:and also|also|and|plus|btw|oh and|secondly|separately)"
_OPENS_A_QUESTION = (
    r"(?:how|what|whats|where|why|which|who|when (?:do|does|is|will|can)|is (?:there|it)|are there|"
    r"any way|if .*\?|(?:can|could|do|does|will|should) (?:i|we|you|it|they))\b"
)
_BOUNDARY = re.compile(
    rf"(?i)(?<=\?)\s+|(?<=[a-z)]{{2}}[.!])\s+|\n+|(?<!and)[,;]? (?={_ALSO},? {_OPENS_A_QUESTION})"
    r"| (?=[123][.)] )"
)
_ADDS_ONE = re.compile(rf"(?i)(?:[123][.)] |[-*•] |{_ALSO}\b[,:]? )+")
_ASKS = re.compile(
    rf"(?i)(?:^|[,:] |\b(?:hi|hey|hello|so) )"
    rf"(?:{_OPENS_A_QUESTION}|(?:is|are|do|does|can|will|when) .*\?$)"
    r"|^(?:is|are|do|does) (?!not )|^if .* (?:is|are|do|does|can|will) (?:i|we|it|the|they)\b"
)
_REFERS_BACK = re.compile(
    r"(?i)(?<!is )\bit\b|\b(?:its|that|this|those|these|they|them|one|so|else|(?:what|how) about)\b"
)
_DEPENDS = re.compile(r"(?i)(?:or|if (?:so|not|yes|no)|like|i mean|as in|e\.?g|i\.?e)\b")
_SOURCE_MARK = re.compile(r"(?m)^\*\*\[(\d)\]\*\*")
# A question of these words alone ("any ideas?", "is that possible?") asks nothing new.
_ABOUT_ASKING = """
advice advise all anybody anyone anything around available avoid best better bug cause chance check
clue correct doable documentation doing done else even ever exactly expected experience explain find
fix get give go going guide happen hello help here hey hi hint idea information issue know known
link look make matter mean miss missing much need next normal now ok one option out please point
pointer possible problem question quick really reason resolve right same see seen set setting
solution solve somebody someone something start step still suggestion supported sure tell thanks
thing think thought tip try two up use way whats work workaround wrong
"""
_TERMS = Terms()
_SAYS_NOTHING = frozenset(_TERMS.of(_ABOUT_ASKING))


def questions_in(text: str) -> list[str]:
    """Each question with the statements that belong to it; nothing if there is only one."""
    if len(text) > LONGEST_SPLIT or "```" in text:
        return []
    parts: list[list[str]] = [[]]
    statements: list[str] = []
    said: set[str] = set()
    for piece in filter(None, map(str.strip, _BOUNDARY.split(text))):
        added = _ADDS_ONE.match(piece)
        sentence = piece[added.end() :] if added else piece
        if small_talk_in(sentence) is not None:
            continue
        subject = set(_TERMS.of(sentence)) - _SAYS_NOTHING
        asks = _ASKS.search(sentence) or (added and sentence.endswith("?"))
        if asks and subject:
            # Without an "also", a question that goes on in the same words is the same question.
            shared = len(subject & said)
            goes_on = statements or _DEPENDS.match(sentence) or shared > min(1, len(subject) / 2)
            if parts[0] and (subject - said if added else not goes_on):
                parts[-1] += statements
                parts.append([])
                statements = []
            parts[-1] += [*statements, sentence]
            statements = []
        else:
            statements.append(sentence)
        said |= subject
    parts[-1] += statements
    return [" ".join(part) for part in parts] if 1 < len(parts) <= len(HEADINGS) else []


def refers_back(question: str) -> bool:
    return bool(_REFERS_BACK.search(question))


def joined(whole: Answer, parts: Sequence[Answer], phrases: Phrases) -> Answer:
    """`whole` is the reply to the message as one question. It stands where parts add nothing."""
    if _is_sure(whole):
        # Where only the words together were enough, they count for the part with that article.
        same = [part for part in parts if part.retrieved[:1] == whole.retrieved[:1]]
        if same and not any(map(_is_sure, same)):
            parts = [whole if part is same[0] else part for part in parts]
        if not any(map(_is_sure, parts)):
            return whole
    # The first citation is the one that the outcome and the confidence are about.
    ordered = sorted(
        zip(HEADINGS, parts, strict=False), key=lambda p: (not _is_sure(p[1]), not p[1].citations)
    )
    lead = ordered[0][1]
    cited: list[Citation] = []
    blocks = []
    for heading, part in ordered:
        if part.citations and any(_repeats(part.citations[0], earlier) for earlier in cited):
            continue
        text, sources = _renumbered(part, after=len(cited))
        cited += sources
        numbers = "".join(f" [{source.number}]" for source in sources)
        blocks.append(f"**{phrases(heading)}**{numbers}\n\n{text}")
    if not cited or len(blocks) == 1:
        return lead if _is_sure(lead) and not _is_sure(whole) else whole
    if not _is_sure(lead):
        for other in whole.citations:
            if len(cited) < MOST_OFFERED and all(_page(other) != _page(c) for c in cited):
                cited.append(replace(other, number=len(cited) + 1))
    return replace(
        lead,
        text="\n\n".join(blocks),
        citations=tuple(cited),
        # A pick repeats the search that is in the trace, which has to find every part's articles.
        trace=lead.trace if _is_sure(lead) else whole.trace,
    )


def _renumbered(part: Answer, after: int) -> tuple[str, list[Citation]]:
    """The text and the sources that it quotes, which are two where articles disagree."""
    quoted = part.citations[: max(1, len(_SOURCE_MARK.findall(part.text)))]
    text = _SOURCE_MARK.sub(lambda mark: f"**[{int(mark[1]) + after}]**", part.text)
    return text, [replace(source, number=source.number + after) for source in quoted]


def _is_sure(answer: Answer) -> bool:
    return answer.outcome is Outcome.ANSWERED


def _page(citation: Citation) -> tuple[str, str, str]:
    return citation.source, citation.id, citation.locale


def _repeats(citation: Citation, earlier: Citation) -> bool:
    return _page(citation) == _page(earlier) and citation.quote in earlier.quote
