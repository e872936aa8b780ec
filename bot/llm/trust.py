"""Whether a language model may answer where the search is not sure."""

import logging
import threading
import time
from dataclasses import dataclass

from sqlmodel import col, select

from bot.llm.comprehension import ITEMS, PASSAGES, mistake_of
from bot.llm.model import LanguageModel
from bot.llm.settings import WritingSettings
from bot.store.tables import FlagRow
from retrieval.documents import digest
from storage.database import Database
from storage.errors import DeskhandError

log = logging.getLogger(__name__)

CUSTOMERS_WAIT_SECONDS = 10
FIRST_PAUSE_SECONDS = 30
LONGEST_PAUSE_SECONDS = 3600


@dataclass(frozen=True)
class Grade:
    mistake: str

    @property
    def passed(self) -> bool:
        return not self.mistake

    def __str__(self) -> str:
        if self.passed:
            return "It passed the reading test, so it also answers below the threshold."
        return f"It failed the reading test, so it stays behind the threshold: {self.mistake}."


class Trust:
    """Sets the reading test once for each model and endpoint. All replicas share the grade."""

    def __init__(self, model: LanguageModel, database: Database, settings: WritingSettings) -> None:
        self._model = model
        self._database = database
        self._settings = settings
        test = repr((PASSAGES, ITEMS))
        self._flag = f"reading:{digest(settings.llm_base_url, settings.llm_model, test)}:"
        self._lock = threading.Lock()
        self._sitting: threading.Thread | None = None
        self._is_serving = False
        self._not_before, self._pause = 0.0, FIRST_PAUSE_SECONDS

    def holds(self, is_needed: bool) -> bool:
        """A command waits for the grade. A customer waits briefly, and only if `is_needed`."""
        if self._settings.llm_below_threshold is not None:
            return self._settings.llm_below_threshold
        if not (grade := self._remembered()) and (sitting := self._sit()):
            sitting.join(CUSTOMERS_WAIT_SECONDS * is_needed if self._is_serving else None)
            grade = self._remembered()
        return bool(grade and grade.passed)

    def start(self) -> None:
        self._is_serving = True
        self.holds(is_needed=False)

    def grade(self) -> Grade:
        """Raises `Fault` when the test cannot be finished, and then remembers nothing."""
        if grade := self._remembered():
            return grade
        log.info("Setting %s the reading test, once.", self._settings.llm_model)
        grade = Grade(mistake_of(self._model))
        with self._database.writing() as session:
            self._database.insert_new(session, FlagRow(name=self._flag + grade.mistake))
        log.info("%s", grade)
        return grade

    def _remembered(self) -> Grade | None:
        flags = select(FlagRow.name).where(col(FlagRow.name).startswith(self._flag))
        names = self._database.all(flags.order_by(col(FlagRow.set_at)))
        return Grade(names[0].removeprefix(self._flag)) if names else None

    def _sit(self) -> threading.Thread | None:
        """The sitting under way, unless the last one broke off a short while ago."""
        with self._lock:
            if self._sitting and self._sitting.is_alive():
                return self._sitting
            if time.monotonic() < self._not_before:
                return None
            self._sitting = threading.Thread(target=self._try, name="reading test", daemon=True)
            self._sitting.start()
            return self._sitting

    def _try(self) -> None:
        try:
            self.grade()
            return
        except DeskhandError as fault:
            log.warning("%s The reading test is set again later.", fault)
        except Exception:
            log.exception("The reading test broke off, and is set again later.")
        self._not_before = time.monotonic() + self._pause
        self._pause = min(2 * self._pause, LONGEST_PAUSE_SECONDS)
