"""The writer that has a language model compose the reply, and lets only a checked one out."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from bot.answering.writer import Brief, Writer, Written
from bot.llm import prompts
from bot.llm.check import Check, CitedPassage, Failure, language_of, only_admits_ignorance
from bot.llm.model import LanguageModel
from bot.llm.sentences import Sentence, numbered_anew, sentences_of
from bot.llm.settings import WritingSettings
from storage.errors import DeskhandError

log = logging.getLogger(__name__)

MOST_SENTENCES = 40
LONGEST_REPLY = 6000
MOST_REPEATS = 2

_DECLINES = re.compile(r"NO\\?_ANSWER|(?i:\A\W*no[ _-]?answer\W*\Z)")
# The prompt's own tags tempt a small model to add some.
_WRAPPER = re.compile(r"(?i)\A<(reply|answer|response)>\s*|\s*</(reply|answer|response)>\Z")


@dataclass
class Composer:
    model: LanguageModel
    check: Check
    quoter: Writer
    settings: WritingSettings

    def write(self, brief: Brief) -> Written:
        facts: dict[str, Any] = {"model": self.settings.llm_model}
        try:
            draft = self._composed(brief, facts)
        except DeskhandError as fault:
            log.warning("%s The answer does without the language model.", fault)
            draft, facts = None, facts | {"result": "fault", "reason": str(fault)}
        except Exception as error:
            log.exception("Writing failed. The answer does without the language model.")
            draft, facts = None, facts | {"result": "fault", "reason": type(error).__name__}
        return replace(draft or self.quoter.write(brief), trace=facts)

    def _composed(self, brief: Brief, facts: dict[str, Any]) -> Written | None:
        if brief.disagree:
            # A model would pick one figure, and the check would pass it.
            facts.update(result="quoted", reason="two articles disagree")
            return None
        sources = brief.reading or brief.sources
        prompt, texts = prompts.answering(brief.question, sources, self.settings)
        facts["passages"] = [f"{source.source}/{source.id}" for source in sources[: len(texts)]]
        reply = _WRAPPER.sub("", self.model.ask(prompt, brief.effort))
        sentences = sentences_of(reply[:LONGEST_REPLY])
        if _DECLINES.search(reply) or only_admits_ignorance(sentences):
            facts.update(result="declined", reason="the passages do not answer")
            return Written("", ())
        passages = [
            CitedPassage(text, source.url) for text, source in zip(texts, sources, strict=False)
        ]
        if len(reply) > LONGEST_REPLY or len(sentences) > MOST_SENTENCES:
            verdict: list[tuple[int, ...]] | Failure = Failure("", "the reply is too long")
        elif phrase := _looping(sentences):
            verdict = Failure(phrase, "the reply repeats itself")
        else:
            verdict = self._checked(sentences, passages, brief)
        if isinstance(verdict, Failure):
            facts.update(result="failed", reason=verdict.reason, sentence=verdict.sentence)
            facts["reply"] = reply[:LONGEST_REPLY]
            return None
        text, cited = numbered_anew(reply, sentences, verdict)
        facts["result"] = "written"
        citations = tuple(replace(sources[old - 1], number=new) for new, old in enumerate(cited, 1))
        return Written(text, citations, composed=True)

    def _checked(
        self, sentences: Sequence[Sentence], passages: Sequence[CitedPassage], brief: Brief
    ) -> list[tuple[int, ...]] | Failure:
        question = brief.question
        earlier = [turn.text for turn in question.history if turn.role == "user"]
        given = "\n".join([self.settings.company_name, *earlier, question.text])
        verdict = self.check.of(sentences, passages, given)
        if not isinstance(verdict, Failure) or not verdict.in_wording:
            return verdict
        prose = [sentence.text for sentence in sentences if not sentence.is_code]
        language = language_of(" ".join(passage.text for passage in passages))
        if language_of(" ".join(prose)) == language:
            return verdict
        # This call sees neither the question nor the passages, so neither can steer it.
        reply = self.model.ask(prompts.translating(prose, language), brief.effort)
        lines = re.findall(r"(?m)^\s*\d+[.)]\s*(\S.*)", reply)
        if len(lines) != len(prose):
            return replace(verdict, reason="it could not be translated for the check")
        translations = [s.text if s.is_code else lines.pop(0) for s in sentences]
        return self.check.of(sentences, passages, given, translations)


def _looping(sentences: Sequence[Sentence]) -> str | None:
    """A model that is stuck says true things, so the check would pass them."""
    phrases = Counter(
        phrase.strip(" .")
        for sentence in sentences
        if not sentence.is_code
        for phrase in sentence.text.split(", ")
        if len(phrase.split()) > 3
    )
    return next((phrase for phrase, count in phrases.items() if count > MOST_REPEATS), None)
