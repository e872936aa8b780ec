"""The reply when the search is not sure, but some articles are close."""

from dataclasses import dataclass, replace

from bot.answering.citations import Citer
from bot.answering.finder import Found
from bot.answers import Answer, Outcome
from bot.phrases import Phrases


@dataclass
class Suggestions:
    citer: Citer
    phrases: Phrases

    def offer(self, found: Found, declined: Answer) -> Answer:
        """`declined` as it is when nothing is close."""
        if not (sources := self.citer.cite(found, found.close, thorough=())):
            return declined
        text = self.phrases("suggested")
        return replace(declined, outcome=Outcome.SUGGESTED, text=text, citations=sources)
