"""Builds the parts from the settings, each when it is first needed."""

import logging
from functools import cached_property, partial
from typing import Self

from bot.answering.citations import Citer
from bot.answering.confidence import Confidence
from bot.answering.engine import Engine
from bot.answering.excerpts import Excerpts
from bot.answering.finder import Finder
from bot.answering.foreign import Language
from bot.answering.junk import Junk
from bot.answering.reading import Reader
from bot.answering.replier import Replier
from bot.answering.suggestions import Suggestions
from bot.answering.writer import Quoter
from bot.answers import Answer, Question
from bot.conversation.intents.classifier import Classifier
from bot.llm.budget import Budget
from bot.llm.check import Check
from bot.llm.composer import Composer
from bot.llm.grounding import STRICT, Grounding, Limits
from bot.llm.model import LanguageModel
from bot.llm.provider import Provider
from bot.llm.query_rewriting import QueryRewriter
from bot.llm.trust import Trust
from bot.phrases import Phrases
from bot.setup.stored import StoredSettings
from bot.staff.verdicts import verified_on
from bot.store.answers import record_answer
from bot.store.offers import offer_behind
from deskhand.schema import migrate
from deskhand.settings import Settings
from deskhand.sources import SOURCES
from retrieval.indexes.indexer import Indexer
from retrieval.indexes.protocol import Index, IndexUnavailable
from retrieval.languages import STEMMERS, language_warning
from retrieval.library import Library
from retrieval.models.loading import LazyEmbedder, LazyEntailer, LazyReranker
from retrieval.models.priority import Priority
from retrieval.models.protocols import Entailer
from retrieval.search.copies import Copies
from retrieval.search.dictionary import dictionary_of
from retrieval.search.headings import Headings
from retrieval.search.passages import PassageStore
from retrieval.search.pipeline import Search
from retrieval.search.spelling import Spelling
from retrieval.search.taught import TaughtWordings
from retrieval.search.weights import load_weights
from retrieval.terms import Terms
from retrieval.wordings import Wordings
from storage.database import Database
from storage.errors import DeskhandError
from storage.leases import Leases
from sync.catalog import Catalog
from sync.sources.registry import Registry
from sync.syncer import Syncer

log = logging.getLogger(__name__)

LANGUAGE_SAMPLE = 40


class Application:
    def __init__(self, settings: Settings, *, sources: Registry = SOURCES) -> None:
        self.settings = settings
        self.sources = sources
        self.priority = Priority()
        self.embedder = LazyEmbedder(settings, self.priority)
        self.heading_embedder = LazyEmbedder(settings, self.priority, "headings")
        self.reranker = LazyReranker(settings)
        self.terms = Terms(STEMMERS[settings.language])
        self.weights = load_weights(english=settings.language == "en")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for name in ("provider", "index", "database"):
            if part := vars(self).get(name):
                part.close()

    @cached_property
    def database(self) -> Database:
        home = self.settings.home
        try:
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise DeskhandError(
                f"{home}: {error.strerror}. Set DESKHAND_HOME to a folder that you can write to."
            ) from error
        database = Database(self.settings.database_location)
        migrate(database)
        self._stored = StoredSettings(database, self.settings)
        self._stored.watchers.append(self._follow_settings)
        self._stored.refresh()
        return database

    @property
    def stored_settings(self) -> StoredSettings:
        """They are in force from the moment that the database is open."""
        _ = self.database
        return self._stored

    @property
    def threshold(self) -> float:
        chosen = self.settings.threshold
        return self.weights.threshold if chosen is None else chosen

    def _follow_settings(self) -> None:
        """Other parts read the settings each time."""
        if finder := vars(self).get("finder"):
            finder.threshold = self.threshold
        if classifier := vars(self).get("classifier"):
            classifier.set_topics(self.settings.human_topics)

    @cached_property
    def leases(self) -> Leases:
        return Leases(self.database, self.settings.lease_seconds)

    @cached_property
    def library(self) -> Library:
        return Library(self.database, self.embedder)

    @cached_property
    def catalog(self) -> Catalog:
        return Catalog(self.database, self.sources)

    @cached_property
    def syncer(self) -> Syncer:
        return Syncer(self.database, self.leases, self.library, self.settings, self.sources)

    @cached_property
    def index(self) -> Index:
        if self.settings.elasticsearch_url:
            from retrieval.indexes.elastic import ElasticIndex

            return ElasticIndex(self.settings)
        from retrieval.indexes.embedded import EmbeddedIndex

        return EmbeddedIndex(self.settings.home / "index")

    @cached_property
    def indexer(self) -> Indexer:
        return Indexer(self.database, self.leases, self.index, self.embedder, self.terms)

    @cached_property
    def passage_store(self) -> PassageStore:
        return PassageStore(self.database, self.embedder)

    @cached_property
    def headings(self) -> Headings:
        wanted = self.settings.heading_embedder
        return Headings(self.database, self.heading_embedder if wanted else None)

    @cached_property
    def search(self) -> Search:
        return Search(
            self.passage_store,
            self.index,
            self.embedder,
            self.reranker,
            self.terms,
            self.weights,
            self.priority,
            self.headings,
            Spelling(self.database, self.settings.language),
            TaughtWordings(Wordings(self.database)),
            Copies(self.database),
        )

    @cached_property
    def finder(self) -> Finder:
        settings = self.settings
        return Finder(
            self.search,
            Confidence(self.weights, self.terms, settings.language),
            partial(verified_on, self.database, settings),
            self.threshold,
            self.weights.worth_offering,
            Junk(self.database),
        )

    @cached_property
    def citer(self) -> Citer:
        return Citer(Excerpts(self.search), self.phrases)

    @cached_property
    def suggestions(self) -> Suggestions:
        return Suggestions(self.finder, self.citer, self.phrases)

    @cached_property
    def classifier(self) -> Classifier:
        settings = self.settings
        larger = [self.heading_embedder] if settings.heading_embedder else []
        return Classifier(
            [*larger, self.embedder], settings.cache, settings.human_topics, self.terms
        )

    @cached_property
    def phrases(self) -> Phrases:
        return Phrases(self.settings.phrases)

    @cached_property
    def provider(self) -> Provider | None:
        """An SDK takes a second to import, so only the chosen one is."""
        if self.settings.llm_provider == "openai":
            from bot.llm.openai_provider import OpenAIProvider

            return OpenAIProvider(self.settings)
        if self.settings.llm_provider == "anthropic":
            from bot.llm.anthropic_provider import AnthropicProvider

            return AnthropicProvider(self.settings)
        return None

    @cached_property
    def budget(self) -> Budget:
        return Budget(self.database, self.settings.llm_daily_tokens)

    @cached_property
    def entailer(self) -> Entailer | None:
        settings = self.settings
        uses_model = settings.llm_check in ("strict", "full")
        wanted = settings.llm_provider and uses_model and settings.language == "en"
        return LazyEntailer(settings.nli_model, settings) if wanted else None

    @cached_property
    def check(self) -> Check:
        limits = STRICT if self.settings.llm_check == "strict" else Limits()
        support = Grounding(self.terms, self.entailer, limits)
        is_on = self.settings.llm_check != "off"
        return Check(support if is_on else None, english=self.settings.language == "en")

    @cached_property
    def reader(self) -> Reader:
        return Reader(self.passage_store, self.phrases)

    @cached_property
    def engine(self) -> Engine:
        return self._engine(self.budget if self.provider else None)

    def engine_for_measuring(self) -> Engine:
        """Outside the daily budget: it neither takes the customers' tokens nor runs out midway."""
        if self.provider is None:
            return self.engine
        log.warning(
            "Each question may call %s, up to five times. Those tokens do not count towards "
            "DESKHAND_LLM_DAILY_TOKENS. To measure without it, set DESKHAND_LLM_PROVIDER=.",
            self.settings.llm_model,
        )
        return self._engine(budget=None)

    def _engine(self, budget: Budget | None) -> Engine:
        settings = self.settings
        quoter, language = Quoter(self.phrases), Language(settings.language, self.terms)
        replier = Replier(self.finder, self.citer, self.suggestions, quoter, self.phrases)
        if self.provider:
            model = LanguageModel(self.provider, budget, settings)
            replier.writer = Composer(model, self.check, quoter, settings)
            replier.reader, replier.trust = self.reader, Trust(model, self.database, settings)
            if settings.llm_second_look:
                replier.second_look = QueryRewriter(model, self.terms, language, settings)
        return Engine(replier, self.phrases, language, partial(offer_behind, self.database))

    def ask(self, question: Question, origin: str, first_id: str | None = None) -> Answer:
        """Answer outside chat, from an index that is up to date, and keep the answer for `why`."""
        self.stored_settings.refresh()
        self.indexer.catch_up()
        answer = self.engine.answer(question)
        with self.database.writing() as session:
            record_answer(session, answer, origin, first_id=first_id)
        return answer

    def load_models(self) -> None:
        self.embedder.embed_query("ready")
        self.headings.is_available()
        self.reranker.score("ready", ["ready"])
        dictionary_of(self.settings.language)
        if self.entailer:
            self.entailer.judge([("ready", "ready")])

    def refresh_index(self) -> None:
        """What is stored is safe in SQL, so an index that is down is no reason to fail."""
        try:
            self.indexer.catch_up()
        except IndexUnavailable as error:
            log.warning("%s The changes are stored, and reach the index when it is back.", error)
        self.search.embed_ahead()

    def language_warnings(self, source: str) -> list[str]:
        texts = self.library.sample(source, LANGUAGE_SAMPLE)
        warning = language_warning(texts, self.settings.language)
        return [warning] if warning else []
