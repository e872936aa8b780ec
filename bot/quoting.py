"""The writer that needs no language model: it lets the source speak."""

from bot.answering.writer import Brief, Written
from bot.phrases import Phrases
from retrieval.documents import Kind


class Quoter:
    def __init__(self, phrases: Phrases) -> None:
        self._phrases = phrases

    def write(self, brief: Brief) -> Written:
        first = brief.sources[0]
        if brief.disagree:
            both = [f"**[{c.number}]** ({c.note})\n\n{c.quote}" for c in brief.sources[:2]]
            text = "\n\n".join([self._phrases("articles_disagree"), *both])
        elif first.kind is Kind.TICKET:
            text = f"{self._phrases('past_case_lead')}\n\n{first.quote}"
        else:
            text = first.quote
        return Written(text, tuple(brief.sources))
