"""Holds each sentence of a reply against the passages that it cites."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.llm.grounding import Grounding
from bot.llm.literals import missing_literal, prose_of
from bot.llm.sentences import Sentence

MOST_UNCITED_SOURCES = 4

_DECLINES = re.compile(r"NO\\?_ANSWER|(?i:\A\W*no[ _-]?answer\W*\Z)")
_NOT_KNOWN = re.compile(
    r"(?i)(?:(?:i'm |i am )?sorry|unfortunately|however|but|i apologi[sz]e|[, ])*"
    r"(?:i(?: do not| don't| cannot| can't| could not| couldn't| am unable to|'m unable to)"
    r" (?:have|know|find|see|answer|say|provide)"
    r"|i have no (?:\w+ )?information|there is no (?:\w+ )?(?:information|mention)"
    r"|(?:the|these|this) (?:\w+ )?(?:passages?|articles?|documents?|text|information)(?: \w+)?"
    r" (?:do|does)(?: not|n't) (?:\w+ly )?"
    r"(?:answer|say|mention|contain|provide|cover|specify|state|include|address))\b"
    r"(?:(?!\b(?:but|however|so|because|though)\b)[^,;:.!?—–]){0,120}[,;.!]?"
)


@dataclass(frozen=True)
class CitedPassage:
    text: str
    url: str | None = None


@dataclass(frozen=True)
class Failure:
    sentence: str
    reason: str
    in_wording: bool = False
    """Its figures and links are right, so a translation of it may still pass."""
    later: tuple["Failure", ...] = ()
    """Those of the following sentences, so that one more draft can mend them all."""


def language_of(text: str) -> str:
    from py3langid import classify

    return str(classify(prose_of(text)[:2000])[0])


def declines(reply: str, sentences: Sequence[Sentence]) -> bool:
    """By the agreed word, or by admitting ignorance and saying nothing else."""
    claims = [_claim_in(sentence.text) for sentence in sentences]
    return bool(_DECLINES.search(reply) or (claims and not any(claims)))


class Check:
    def __init__(self, support: Grounding | None, english: bool) -> None:
        """Without `support`, only the citation numbers are checked."""
        self._support = support
        self._english = english

    def of(
        self,
        sentences: Sequence[Sentence],
        passages: Sequence[CitedPassage],
        given: str = "",
        translations: Sequence[str] | None = None,
    ) -> list[tuple[int, ...]] | Failure:
        """For each sentence, the passages that it relies on; or the first that fails."""
        relied_on, failures = [], []
        named = {number for sentence in sentences for number in sentence.cites}
        wordings = translations or [sentence.text for sentence in sentences]
        for sentence, wording in zip(sentences, wordings, strict=True):
            outcome = self._sentence(sentence, wording, passages, given, named)
            if isinstance(outcome, Failure):
                failures.append(outcome)
            else:
                relied_on.append(outcome)
        if failures:
            return replace(failures[0], later=tuple(failures[1:]))
        if not any(relied_on):
            first = sentences[0].text if sentences else ""
            return Failure(first, "the reply takes nothing from the passages")
        return relied_on

    def _sentence(
        self,
        sentence: Sentence,
        wording: str,
        passages: Sequence[CitedPassage],
        given: str,
        named: set[int],
    ) -> tuple[int, ...] | Failure:
        if unknown := [n for n in sentence.cites if not 1 <= n <= len(passages)]:
            return Failure(sentence.text, f"there is no passage [{unknown[0]}]")
        support = self._support
        if support is None:
            return sentence.cites or (1,)
        claim = "" if sentence.is_code else _claim_in(wording)
        says_something = support.is_a_claim(claim)
        failures = []
        choices = [sentence.cites] if sentence.cites else _likely(wording, passages, support, named)
        for numbers in choices:
            cited = [passages[number - 1] for number in numbers]
            text = "\n\n".join(passage.text for passage in cited)
            urls = "\n".join(f"{p.url} {p.url.partition('#')[0]}" for p in cited if p.url)
            failure = Failure(sentence.text, "")
            if reason := missing_literal(sentence.text, f"{text}\n{urls}"):
                failures.append(replace(failure, reason=reason))
            elif says_something and (reason := support.doubt(claim, text, given, self._english)):
                failures.append(replace(failure, reason=reason, in_wording=True))
            else:
                return numbers if says_something or sentence.is_code else ()
        return failures[0]


def _claim_in(sentence: str) -> str:
    """What is left after an admission such as "I have no information on fees"."""
    text = sentence.replace("’", "'")
    admission = _NOT_KNOWN.match(text)
    if admission and (admission[0][-1] in ",;.!" or admission.end() == len(text)):
        return text[admission.end() :].strip()
    return sentence


def _likely(
    sentence: str, passages: Sequence[CitedPassage], support: Grounding, named: set[int]
) -> list[tuple[int, ...]]:
    """Where a sentence without a number may come from.

    The closest passage is always among them, or a sentence that it contradicts could pass on a
    passage that is merely silent. Many articles share a step such as "Open Settings", so among
    equals the one that the reply names goes first.
    """
    best, *others = sorted(
        range(1, len(passages) + 1),
        key=lambda n: (-support.share(sentence, passages[n - 1].text), n not in named),
    )[:MOST_UNCITED_SOURCES]
    choices = [(best,), *((best, other) for other in others), (best, *others)]
    return list(dict.fromkeys(choices))
