"""The questions that the weights are fitted on, each set with its library."""

import json
import random
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from bench.corpora import EVERYTHING, HELP_CENTERS, documents_of, load
from bot.answers import Turn
from deskhand.application import Application
from deskhand.evaluation.question_files import QuestionRow, read_questions
from retrieval.search.follow_ups import refers_back
from retrieval.search.pipeline import Evidence, Stopwatch

# Libraries of these many articles teach confidence what a lead is worth when rivals are few.
SMALL_LIBRARIES = (1, 1, 2, 3, 5, 10, 25)
SMALL_HELP_CENTERS = (1, 4, 12)
# Model-written. Some page always leads for these, which must not pass for an answer.
OFF_TOPIC = Path(__file__).with_name("off_topic.txt")


@dataclass(frozen=True)
class Asked:
    corpus: str
    kind: str
    """`opening`, `follow-up`, `new topic`, `stray` (in a conversation), `off topic` or `other`."""
    app: Application
    questions: Sequence[QuestionRow]

    def gathered(self) -> Iterator[tuple[QuestionRow, Evidence]]:
        for question in self.questions:
            yield question, self.app.search.gather(*_search_for(question), EVERYTHING, Stopwatch())

    def evidence(self) -> Iterator[tuple[QuestionRow, Evidence]]:
        for question in self.questions:
            yield question, self.app.search.find(*_search_for(question), EVERYTHING, Stopwatch())


def _search_for(question: QuestionRow) -> tuple[str, tuple[str, ...]]:
    return question.text, tuple(turn.text for turn in question.history)


class Tuning:
    def __init__(self, data: Path, language: str = "en", every: int = 1) -> None:
        self._data, self._language, self._every = data, language, every
        self._random = random.Random(0)
        tech, dial = (self._read(name, "tuning") for name in ("techqa", "doc2dial"))
        self.sets = [*self._forum_and_dialogues(tech, dial)]
        openings = [q for q in dial if not q.history]
        for name in HELP_CENTERS:
            self.sets += self._help_center(name, self._sample(openings, 20))
        everyday = [QuestionRow(t, t, relevant=()) for t in OFF_TOPIC.read_text().splitlines()]
        whole = [asked for asked in self.sets if asked.kind == "opening"]
        self.sets += [replace(asked, kind="off topic", questions=everyday) for asked in whole]

    def _read(self, corpus: str, file: str) -> list[QuestionRow]:
        return read_questions(self._data / corpus / f"{file}.jsonl")[:: self._every]

    def _sample(self, questions: Sequence[QuestionRow], most: int) -> list[QuestionRow]:
        return self._random.sample(questions, min(most, len(questions)))

    def _library(self, name: str, documents: Path) -> Application:
        app = load(f"fit-{self._language}-{name}", documents, language=self._language)
        # What is gathered does not depend on the weights, and is the slow part.
        gather = app.search.gather
        once = cache(lambda text, earlier: gather(text, earlier, EVERYTHING, Stopwatch()))
        app.search.gather = lambda text, earlier, *_: once(text, tuple(earlier))
        app.finder.verified_on = lambda _: {}
        return app

    def _help_center(self, name: str, foreign: Sequence[QuestionRow]) -> Iterator[Asked]:
        files = documents_of(self._data / name)
        app, questions = self._library(name, files), self._read(name, "questions")
        openings = [q for q in questions if not q.history]
        later = [q for q in questions if q.history]
        yield Asked(name, "opening", app, openings)
        yield Asked(name, "follow-up", app, [q for q in later if refers_back(q.text)])
        yield Asked(name, "new topic", app, [q for q in later if not refers_back(q.text)])
        answered = [
            replace(q, history=(Turn("user", q.text), Turn("assistant", q.answer)))
            for q in openings
            if q.relevant
        ]
        moved = [self._after_another(q, answered) for q in self._sample(openings, 20)]
        yield Asked(name, "new topic", app, moved)
        yield Asked(name, "other", app, _unanswerable(foreign))

        def write(kept: Sequence[str], folder: Path) -> Path:
            for label in kept:
                (folder / label).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(files / label, folder / label)
            return folder

        yield from self._small(name, openings, SMALL_HELP_CENTERS, write, title_of=str)

    def _forum_and_dialogues(
        self, posts: Sequence[QuestionRow], dialogues: Sequence[QuestionRow]
    ) -> Iterator[Asked]:
        tech, dial = (
            self._library(name, documents_of(self._data / name)) for name in ("techqa", "doc2dial")
        )
        openings = [q for q in dialogues if not q.history]
        follow_ups = [q for q in dialogues if q.history]
        opened = Asked("doc2dial", "opening", dial, openings)
        yield from (Asked("techqa", "opening", tech, posts), opened)
        yield Asked("doc2dial", "follow-up", dial, follow_ups)
        # A forum post's subject is as short and as specific as a question in chat.
        short = [replace(q, text=q.text.partition("\n")[0]) for q in posts[::3]]
        yield Asked("techqa", "other", tech, [*short, *_unanswerable(openings[::5])])
        yield Asked("doc2dial", "other", dial, _unanswerable(posts[::10]))
        # The tuning conversations never change topic, so openings are put after other histories.
        moved = [self._after_another(q, follow_ups) for q in openings[::2]]
        for question, found in replace(opened, questions=openings[1::2]).evidence():
            # Harder: it was about a page close to the question's. The first two may be copies.
            close = {c.stored.document.id for c in found.ranked[2:12]} - set(question.relevant)
            if others := [q for q in follow_ups if close & set(q.relevant)]:
                moved.append(self._after_another(question, others))
        yield Asked("doc2dial", "new topic", dial, moved)
        subjects = [q.text[:120] for q in short[::2]]
        asides = [f"And what about {' '.join(text.split()[-2:])}" for text in subjects]
        for kind, texts in (("stray", subjects), ("other", asides)):
            strays = [replace(self._random.choice(follow_ups), text=text) for text in texts]
            yield Asked("doc2dial", kind, dial, _unanswerable(strays))
        for name, questions in (("techqa", posts), ("doc2dial", openings)):
            yield from self._small_of_lines(name, questions)

    def _after_another(self, question: QuestionRow, others: Sequence[QuestionRow]) -> QuestionRow:
        other = self._random.choice([q for q in others if q.relevant != question.relevant])
        return replace(question, history=other.history)

    def _small_of_lines(self, name: str, questions: Sequence[QuestionRow]) -> Iterator[Asked]:
        lines = documents_of(self._data / name).read_text(encoding="utf-8").splitlines()
        articles = {article["id"]: article for article in map(json.loads, lines)}

        def write(kept: Sequence[str], folder: Path) -> Path:
            file = folder / "articles.jsonl"
            file.write_text("\n".join(json.dumps(articles[label]) for label in kept))
            return file

        return self._small(name, questions, SMALL_LIBRARIES, write, lambda i: articles[i]["title"])

    def _small(
        self,
        name: str,
        questions: Sequence[QuestionRow],
        sizes: Sequence[int],
        write: Callable[[Sequence[str], Path], Path],
        title_of: Callable[[str], str],
    ) -> Iterator[Asked]:
        """Each is asked what it answers, and as much again that it does not."""
        wanted = sorted({label for q in questions for label in q.relevant})
        for number, size in enumerate(size for size in sizes if size < len(wanted)):
            kept = self._random.sample(wanted, size)
            with tempfile.TemporaryDirectory() as scratch:
                app = self._library(f"{name}-{number}", write(kept, Path(scratch)))
            inside = self._sample([q for q in questions if set(q.relevant) & set(kept)], 12)
            # Pages that share a title are versions of one another, and answer alike.
            present = set(map(title_of, kept))
            outside = [q for q in questions if present.isdisjoint(map(title_of, q.relevant))]
            strays = _unanswerable(self._sample(outside, len(inside) + 4))
            yield Asked(name, "other", app, inside + strays)


def _unanswerable(questions: Sequence[QuestionRow]) -> list[QuestionRow]:
    return [replace(question, relevant=()) for question in questions]
