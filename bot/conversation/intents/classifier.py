"""Reads a message with the first embedder that loads, and the head that belongs to it."""

import logging
import re
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from zipfile import BadZipFile

from bot.conversation.intents.head import Head, examples, fingerprint, fit
from bot.conversation.intents.kinds import After, Intent
from retrieval.models.protocols import Embedder, Vector
from retrieval.models.torch_models import ModelUnavailable
from retrieval.terms import Terms

log = logging.getLogger(__name__)

HEADS = Path(__file__).with_name("heads")
# A request or a threat is said in words, not in the middle of a pasted log.
READ_AT_EACH_END = 300
# In a longer message, one sentence that plainly needs a person decides.
LONG, SENTENCES_AT_EACH_END, PLAINLY = 160, 2, 0.85

_LEARNED_TOPICS = {"legal": Intent.LEGAL, "compromised account": Intent.COMPROMISED}
_OTHERWISE = {Intent.LEGAL: Intent.QUESTION, Intent.COMPROMISED: Intent.PROBLEM}
_SENTENCE_END = re.compile(r"(?<=[.!?。！？])\s+|\n")


class Classifier:
    def __init__(
        self, embedders: Sequence[Embedder], cache: Path, topics: Sequence[str], terms: Terms
    ) -> None:
        self._embedders = embedders
        self._cache = cache
        self._terms = terms
        self.set_topics(topics)
        self._loading = threading.Lock()
        self._model: tuple[Embedder, Head] | None = None
        self._vector = lru_cache(maxsize=2048)(self._embed)

    def set_topics(self, topics: Sequence[str]) -> None:
        names = {topic.casefold() for topic in topics} - {"none"}
        self._listed = {_LEARNED_TOPICS[name] for name in names & _LEARNED_TOPICS.keys()}
        self._own_topics = [set(self._terms.of(name)) for name in names - _LEARNED_TOPICS.keys()]

    def chances(self, text: str, after: After) -> dict[Intent, float]:
        words = set(self._terms.of(_ends_of(text, 2000))) if self._own_topics else set()
        if any(topic and topic <= words for topic in self._own_topics):
            return {Intent.TOPIC: 1}
        for sentence in _outer_sentences(text) if len(text) > LONG or "\n" in text else ():
            alone = self._chances(sentence, after)
            for intent in (Intent.TOPIC, Intent.PERSON):
                if alone[intent] >= PLAINLY:
                    return {intent: 1}
        return self._chances(text, after)

    def likeness(self, text: str, other: str) -> float:
        """About 0 for messages on unrelated subjects, and 1 for the same words."""
        _, head = self.load()
        first, second = (head.centered(self._vector(_ends_of(each))) for each in (text, other))
        return float(first @ second)

    def load(self) -> tuple[Embedder, Head]:
        with self._loading:
            if self._model is None:
                embedder = next(filter(_loads, self._embedders[:-1]), self._embedders[-1])
                self._model = embedder, self._head_for(embedder)
            return self._model

    def _chances(self, text: str, after: After) -> dict[Intent, float]:
        read = _ends_of(text)
        chances = self.load()[1].chances(read, self._vector(read), after) | {Intent.TOPIC: 0}
        for topic, otherwise in _OTHERWISE.items():
            chance = chances.pop(topic)
            chances[Intent.TOPIC if topic in self._listed else otherwise] += chance
        return chances

    def _embed(self, text: str) -> Vector:
        return self.load()[0].embed_query(text)

    def _head_for(self, embedder: Embedder) -> Head:
        name = f"{fingerprint(embedder.name)}.npz"
        cached = self._cache / "heads" / name
        for path in (HEADS / name, cached):
            with suppress(OSError, EOFError, ValueError, BadZipFile):  # it is missing or cut short
                return Head.load(path)
        log.info("Learning to tell messages apart with %s. This happens once.", embedder.name)
        head = fitted_for(embedder)
        try:
            head.save(cached)
        except OSError as error:
            log.warning("%s. Set DESKHAND_CACHE to a writable folder, to start sooner.", error)
        return head


def fitted_for(embedder: Embedder) -> Head:
    return fit(examples(), [embedder.embed_query(example.text) for example in examples()])


def _loads(embedder: Embedder) -> bool:
    try:
        embedder.count_tokens("")
    except ModelUnavailable:
        return False  # the search says why
    return True


def _ends_of(text: str, each: int = READ_AT_EACH_END) -> str:
    return text if len(text) <= 2 * each else f"{text[:each]}\n{text[-each:]}"


def _outer_sentences(text: str) -> list[str]:
    sentences = [each for each in _SENTENCE_END.split(_ends_of(text, 2000)) if each.strip()]
    outer = [*sentences[:SENTENCES_AT_EACH_END], *sentences[-SENTENCES_AT_EACH_END:]]
    return list(dict.fromkeys(outer)) if len(sentences) > 1 else []
