"""Tells whether the customer has been shown a passage already."""

import re
from collections.abc import Iterable
from dataclasses import replace

from bot.answering.quote_parts import GAP, announces
from bot.answers import Answer, Citation, Outcome
from bot.markdown import quoted

SHINGLE = 4
MOSTLY = 0.5
# The steps for Android may differ from those for iOS in a few words only.
MOSTLY_IF_FROM_ELSEWHERE = 0.9
# In words. A shorter paragraph is a label or a step that many articles share.
SHORTEST_PASSAGE = 15


class Shown:
    """By runs of words, because two quotes from one section seldom begin and end alike."""

    def __init__(self, answers: Iterable[Answer]) -> None:
        cited = [citation for answer in answers for citation in passages_of(answer)]
        self._passages = [f" {' '.join(_words(citation.quote))} " for citation in cited]
        self._sections = set(map(_section, cited))
        self.documents = {(citation.source, citation.id) for citation in cited}

    def has(self, citation: Citation) -> bool:
        share = MOSTLY if _section(citation) in self._sections else MOSTLY_IF_FROM_ELSEWHERE
        return self._share_seen(citation.quote) > share

    def without_repeats(self, answer: Answer, pointer: str) -> Answer | None:
        """With `pointer` for each passage that was shown. None if that leaves nothing new."""
        passages, text = passages_of(answer), answer.text
        repeats = [citation for citation in passages if self.has(citation)]
        if repeats and len(repeats) == len(passages):
            return None
        for citation in passages:
            rest = pointer if citation in repeats else self._rest_of(citation.quote, pointer)
            text = text.replace(quoted(citation.quote), quoted(rest)).replace(citation.quote, rest)
        return replace(answer, text=text)

    def _rest_of(self, quote: str, pointer: str) -> str:
        """A quote may join several sections, of which one is new. Code stays whole."""
        kept: list[str] = []
        for paragraph in quote.split("\n\n"):
            is_code = "```" in paragraph or "".join(kept).count("```") % 2
            if is_code or not self._has_paragraph(paragraph):
                kept.append(paragraph)
                continue
            while kept and (kept[-1] == GAP or _is_a_label(kept[-1])):
                kept.pop()
            if pointer not in kept:
                kept.append(pointer)
        return "\n\n".join(kept)

    def _has_paragraph(self, text: str) -> bool:
        return len(_words(text)) >= SHORTEST_PASSAGE and self._share_seen(text) == 1

    def _share_seen(self, text: str) -> float:
        words = _words(text)
        starts = range(max(1, len(words) - SHINGLE + 1))
        runs = [f" {' '.join(words[at : at + SHINGLE])} " for at in starts]
        return sum(any(run in passage for passage in self._passages) for run in runs) / len(runs)


def passages_of(answer: Answer) -> list[Citation]:
    """Those that it quotes, or that a language model put into other words."""
    if answer.outcome not in (Outcome.ANSWERED, Outcome.SUGGESTED):
        return []
    text = " ".join(_words(answer.text))
    in_it = [c for c in answer.citations if c.quote and " ".join(_words(c.quote)) in text]
    return in_it or list(answer.citations[:1])


def _section(citation: Citation) -> tuple[str, str, str]:
    return citation.source, citation.id, citation.section


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _is_a_label(paragraph: str) -> bool:
    return announces(paragraph) or bool(re.fullmatch(r"\*\*[^*\n]+\*\*", paragraph))
