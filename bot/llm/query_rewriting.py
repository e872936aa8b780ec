"""Has the model reword a question and searches again, without losing what was first found."""

import logging
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from bot.answering.writer import Effort, Finding
from bot.answers import Citation, Question
from bot.llm import prompts
from bot.llm.check import language_of
from bot.llm.model import LanguageModel
from bot.llm.settings import WritingSettings
from retrieval.languages import STEMMERS
from retrieval.terms import Terms
from storage.errors import DeskhandError

log = logging.getLogger(__name__)

MOST_SEARCHES = 2
MOST_PASSAGES = 4
LONGEST_QUERY = 200
# The rest of the deadline is kept for writing.
SHARE_OF_TIME = 0.4
# A rewording may promote a document only from this near the top of the first search.
PROMOTED_FROM = 3

_TWO_PARTS = re.compile(
    r"(?is)[?？]\s*\w.*[?？]|\b(?:and|also|plus),? "
    r"(?:how|what|when|where|which|who|why|can|could|do|does|is|are|will)\b"
)
_LABEL = re.compile(r"(?i)^\W*(?:\d[.)]\s*)?(?:(?:standalone )?question(?: \d)?:)?[\s*\"“]*")


@dataclass
class QueryRewriter:
    model: LanguageModel
    terms: Terms
    language: str
    settings: WritingSettings

    def __call__(
        self, question: Question, first: Finding, find: Callable[[str], Finding], effort: Effort
    ) -> Finding:
        more = self._search_again(question, first, find, effort)
        found = _merged(first, more)
        # A small model seldom admits that passages do not answer, so the threshold still decides.
        if self.settings.llm_below_threshold or any(each.sure for each in (first, *more)):
            return found
        return replace(found, reading=())

    def _search_again(
        self, question: Question, first: Finding, find: Callable[[str], Finding], effort: Effort
    ) -> list[Finding]:
        plain = first.sure and not question.history and not _TWO_PARTS.search(question.text)
        if plain or first.disagree or not self.settings.llm_second_look:
            return []
        more: list[Finding] = []
        try:
            prompt = prompts.searching(question, STEMMERS[self.language], self.settings)
            reply = self.model.ask(prompt, effort, SHARE_OF_TIME)
            for query in self._queries(reply, question):
                effort.searches.append(query)
                more.append(find(query))
        except DeskhandError as fault:
            log.warning("%s The question is not searched again.", fault)
        except Exception:
            log.exception("The second look failed, so the first search stands.")
        return [finding for finding in more if finding.reading]

    def _queries(self, reply: str, question: Question) -> list[str]:
        lines = (_LABEL.sub("", line).rstrip('*"” ') for line in reply.splitlines())
        queries = dict.fromkeys(line for line in lines if self._is_faithful(line, question))
        return list(queries)[:MOST_SEARCHES]

    def _is_faithful(self, query: str, question: Question) -> bool:
        """A weak model answers, repeats the example or changes the subject instead."""
        terms, asked = set(self.terms.of(query)), set(self.terms.of(question.text))
        if not terms or len(query) > LONGEST_QUERY or not query.endswith(("?", "？", "؟")):
            return False
        if terms == asked and not question.history:
            return False
        earlier = {term for turn in question.history for term in self.terms.of(turn.text)}
        if 2 * len(terms & (asked | earlier)) >= len(terms):
            return bool(terms & asked) or len(asked) < 3
        # A translation shares no words. Short texts are too easily taken for another language.
        is_foreign = len(question.text) >= 25 and language_of(question.text) != self.language
        return is_foreign and language_of(query) == self.language


def _merged(first: Finding, more: Sequence[Finding]) -> Finding:
    if not more:
        return first
    near = first.unanswered.retrieved[:PROMOTED_FROM]
    promoted = [finding for finding in more if finding.sure and finding.sources[0].id in near]
    lead = promoted[0] if promoted and not first.sure else first
    # Each search's best passage goes before any search's second, and sure searches go first.
    searches = sorted([lead, *more], key=lambda finding: not finding.sure)
    best = [source for finding in searches for source in finding.reading[:1]]
    ordered = [*best, *lead.reading[1:], *first.reading]
    return replace(lead, reading=_one_per_document(ordered))


def _one_per_document(sources: Sequence[Citation]) -> tuple[Citation, ...]:
    kept: dict[tuple[str, str, str], Citation] = {}
    for source in sources:
        known = kept.setdefault(key := (source.source, source.id, source.locale), source)
        if new := [part for part in source.quote.split("\n\n") if part not in known.quote]:
            kept[key] = replace(known, quote="\n\n".join([known.quote, *new]))
    chosen = list(kept.values())[:MOST_PASSAGES]
    return tuple(replace(source, number=number) for number, source in enumerate(chosen, 1))
