"""Has the model reword a question and searches again, without losing what was first found."""

import logging
import re
from collections.abc import Callable
from dataclasses import dataclass

from bot.answering.finder import Found
from bot.answering.foreign import Language
from bot.answering.writer import Effort
from bot.answers import Question
from bot.llm import prompts
from bot.llm.check import language_of
from bot.llm.model import LanguageModel
from bot.llm.settings import WritingSettings
from retrieval.terms import Terms
from storage.errors import DeskhandError

log = logging.getLogger(__name__)

MOST_SEARCHES = 2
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
    language: Language
    settings: WritingSettings

    def __call__(
        self,
        question: Question,
        first: Found,
        find: Callable[[str], Found | None],
        effort: Effort,
        trusted: bool,
    ) -> list[Found]:
        plain = first.sure and not question.history and not _TWO_PARTS.search(question.text)
        if plain or first.standing.dissenter:
            return [first]
        more: list[Found] = []
        try:
            prompt = prompts.searching(question, self.language.code, self.settings)
            reply = self.model.ask(prompt, effort, SHARE_OF_TIME)
            for query in self._queries(reply, question, trusted):
                effort.searches.append(query)
                more += filter(None, [find(query)])
        except DeskhandError as fault:
            log.warning("%s The question is not searched again.", fault)
        except Exception:
            log.exception("The second look failed, so the first search stands.")
        # The first search says little about a question in another language.
        is_foreign = bool(more) and self.language.is_foreign(question.text)
        lead = _lead(first, more, freely=trusted or is_foreign)
        return [lead, *(found for found in (*more, first) if found is not lead)]

    def _queries(self, reply: str, question: Question, trusted: bool) -> list[str]:
        asked = set(self.terms.of(question.text))
        lines = (_LABEL.sub("", line).rstrip('*"” ') for line in reply.splitlines())
        queries = [
            line
            for line in dict.fromkeys(lines)
            if len(line) <= LONGEST_QUERY and line.endswith(("?", "？", "؟"))
            if (terms := set(self.terms.of(line))) and (terms != asked or question.history)
            if trusted or self._is_faithful(line, question)
        ]
        return queries[:MOST_SEARCHES]

    def _is_faithful(self, query: str, question: Question) -> bool:
        """A weak model repeats the example or changes the subject instead."""
        terms, asked = set(self.terms.of(query)), set(self.terms.of(question.text))
        earlier = {term for turn in question.history for term in self.terms.of(turn.text)}
        if 2 * len(terms & (asked | earlier)) >= len(terms):
            return bool(terms & asked) or len(asked) < 3
        # A translation shares no words.
        return self.language.is_foreign(question.text) and language_of(query) == self.language.code


def _lead(first: Found, more: list[Found], freely: bool) -> Found:
    if first.sure:
        return first
    if freely:
        return max([first, *more], key=lambda found: found.confidence)
    near = first.retrieved[:PROMOTED_FROM]
    return next((found for found in more if found.sure and found.retrieved[0] in near), first)
