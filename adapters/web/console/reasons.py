"""Why the bot was sure or not, in sentences drawn from an answer's trace."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from bot.answering.confidence import CLEAR_LEAD, FAINT, NARROW_LEAD, UNREAD
from bot.answering.finder import AT_MOST_IF_OPPOSED
from bot.answering.precedence import ARTICLE_ANSWERS
from bot.answering.suggestions import WORTH_A_SECOND_TRY
from bot.answers import Answer, Outcome, is_follow_up
from retrieval.search.weights import Signals, Weights

CLOSE, DISTANT = FAINT / 2, FAINT / 3
# The odds on the leader are then seven to one against all its rivals together.
WIDE_LEAD = 2.0
RARE = 0.75
# The cosine between passages that say much the same. Neighbours on one subject stay below it.
ALIKE = 0.85
NARROW_MARGIN = 0.1
# In log-odds. A doubt that costs less moves the confidence by a few points at most.
WORTH_TELLING = 0.3

_DOUBTS = {
    "request": "The message reads as a request that staff do something, which no article can do.",
    "crowded": "Many documents match about equally well, as they do for a vague question.",
    "few_rivals": "There were few documents to compare, so coming first says little.",
}
_WRITING = {
    "written": "A language model wrote the reply from the cited passages.",
    "mended": "A language model wrote the reply from the cited passages, at its second try.",
    "declined": "A language model read the passages and found that they do not answer.",
    "failed": "A language model's reply did not pass the check on its sources, and was not used.",
    "fault": "The language model could not be used, so the bot did without it.",
    "quoted": "Two articles disagree, so the language model was left out.",
}


@dataclass(frozen=True)
class Reason:
    speaks_for: bool
    text: str


@dataclass(frozen=True)
class Explanation:
    headline: str
    reasons: list[Reason] = field(default_factory=list)
    """Those on the side of the result come first."""
    notes: list[str] = field(default_factory=list)
    figures: tuple[str, str] | None = None
    """The confidence and the threshold, where they were compared."""


def explanation_of(answer: Answer, weights: Weights) -> Explanation:
    trace = answer.trace
    if answer.outcome is Outcome.CHAT:
        return Explanation("This was small talk, so nothing was searched.")
    if answer.outcome is Outcome.FAILED:
        return Explanation("The bot met an error and could not answer.")
    if answer.is_pick or "picked" in trace:
        return Explanation(_of_a_pick(answer))
    if not trace:
        return Explanation("The reasons for this answer are no longer stored.")
    if "threshold" not in trace:
        return Explanation(
            "No document was ranked: either there was none to search, or the question asks for "
            "a count, which the bot does not give."
            if trace.keys() == {"ms"}
            else "The reasons for this answer were not recorded.",
            notes=list(_notes(trace)),
        )
    sure = answer.confidence >= trace["threshold"]
    reasons = list(_reasons(trace.get("confidence", {}), weights.confidence))
    if answer.confidence == AT_MOST_IF_OPPOSED:
        text = "The best document tells how to do the opposite of what was asked."
        reasons.insert(0, Reason(False, text))
    if all(reason.speaks_for != sure for reason in reasons):
        text = "Its signals together came to {} than the threshold asks for."
        reasons.append(Reason(sure, text.format("no less" if sure else "less")))
    reasons.sort(key=lambda reason: reason.speaks_for != sure)
    figures = _percentages(answer.confidence, trace["threshold"])
    return Explanation(_headline(answer, sure), reasons, list(_notes(trace)), figures)


def _of_a_pick(answer: Answer) -> str:
    if answer.outcome is Outcome.SUGGESTED:
        return "An earlier reply did not help, so the bot offered the next closest document."
    if answer.outcome is Outcome.DECLINED:
        return "The asker picked a suggested document, which could no longer be quoted."
    return "The asker picked this document from the bot's suggestions."


def _headline(answer: Answer, sure: bool) -> str:
    writer = answer.trace.get("writer", {})
    if answer.outcome is Outcome.ANSWERED:
        if sure:
            is_narrow = answer.confidence - answer.trace["threshold"] < NARROW_MARGIN
            return f"The bot was {'only just ' * is_narrow}sure enough to answer."
        if writer:
            return "The search alone was not sure, but a language model found the answer."
        return "The bot answered, though this search was not sure."
    if answer.outcome is Outcome.SUGGESTED:
        doubt = "The search was sure, but gave no answer" if sure else "The bot was not sure"
        return f"{doubt}, so it offered what came closest."
    if sure:
        return "The search was sure of a document, but the bot gave no answer from it."
    return "The bot was not sure enough to answer, and offered nothing."


def _reasons(signals: Signals, weights: Signals) -> Iterator[Reason]:
    """Only from signals that this trace has and that the confidence model gives weight to."""
    known = {name: value for name, value in signals.items() if weights.get(name)}
    for name, text in _DOUBTS.items():
        if name in known and known[name] * weights[name] <= -WORTH_TELLING:
            yield Reason(False, text)
    yield from _of_the_meaning(known)
    yield from _of_the_rivals(known)
    if known.get("rare_word_missing", 0) >= RARE and weights["rare_word_missing"] < 0:
        yield Reason(False, "The best passage lacks an uncommon word of the question.")
    read = known.get("reranker", UNREAD)
    if read > ARTICLE_ANSWERS:
        yield Reason(True, "On a closer reading, the best passage seems to answer.")
    elif read < WORTH_A_SECOND_TRY and read != UNREAD:
        yield Reason(False, "On a closer reading, the best passage does not seem to answer.")


def _of_the_meaning(known: Signals) -> Iterator[Reason]:
    # A heading that no model read counts as 0, which says nothing about the document.
    if alike := [known[name] for name in ("similarity", "heading") if known.get(name)]:
        if (closeness := fmean(alike)) >= CLOSE:
            yield Reason(True, "The best document is close to the question in meaning.")
        else:
            how = "only partly on the subject of" if closeness >= DISTANT else "far in meaning from"
            yield Reason(False, f"The best document is {how} the question.")


def _of_the_rivals(known: Signals) -> Iterator[Reason]:
    if "lead" not in known or known.get("few_rivals", 0) >= 1:
        return
    if known["lead"] >= WIDE_LEAD:
        yield Reason(True, "One document stood well ahead of its rivals.")
        return
    if known["lead"] >= NARROW_LEAD:
        yield Reason(True, "One document came ahead of its rivals, though not by far.")
    else:
        yield Reason(False, "No document had a clear lead.")
    # The signal is the rivals' likeness to the leader, times their share of the odds.
    odds = math.exp(-known["lead"]) - math.exp(-CLEAR_LEAD)
    if known.get("agreement", 0) >= ALIKE * odds / (1 + odds):
        yield Reason(True, "The documents close behind the best one say much the same.")


def _notes(trace: Mapping[str, Any]) -> Iterator[str]:
    if is_follow_up(trace):
        yield "It was taken for a follow-up, and searched together with the earlier messages."
    if written := _WRITING.get(trace.get("writer", {}).get("result")):
        yield written


def _percentages(confidence: float, threshold: float) -> tuple[str, str]:
    """With as many decimals as it takes to tell them apart."""
    pairs = [(f"{confidence:.{places}%}", f"{threshold:.{places}%}") for places in range(3)]
    return next((pair for pair in pairs if pair[0] != pair[1]), pairs[0])
