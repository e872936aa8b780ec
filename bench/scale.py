"""How the time of an answer grows from 10,000 to 100,000 passages.

    python -m bench.scale DATA [--elasticsearch URL]

techqa is padded with filler: words drawn from its own articles, so that the questions' terms are
as common in the filler as in the real text, and synthetic vectors.
"""

import argparse
import random
import statistics
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from bench.corpora import load, trials
from bench.tables import print_table
from deskhand.application import Application
from deskhand.evaluation.question_files import QuestionRow, read_questions
from deskhand.evaluation.scoring import Trial, figures_of
from deskhand.settings import Settings
from retrieval.documents import Document
from retrieval.library import Library
from retrieval.models.protocols import Vector

SIZES = (10_000, 100_000)
PASSAGES_PER_FILLER = 14
WORDS_PER_PASSAGE = 70


class FillerEmbedder:
    """Draws each dimension from the spread that real passages have in it."""

    def __init__(self, name: str, real: Sequence[Vector]) -> None:
        self.name = name
        self._mean, self._spread = np.mean(real, axis=0), np.std(real, axis=0)
        self._random = np.random.default_rng(0)

    def count_tokens(self, text: str) -> int:
        return len(text.split())

    def embed_query(self, text: str) -> Vector:
        vector = self._random.normal(self._mean, self._spread).astype(np.float32)
        return vector / np.linalg.norm(vector)

    def embed_passages(self, texts: Sequence[str]) -> list[Vector]:
        return [self.embed_query(text) for text in texts]


def pad(app: Application, size: int) -> None:
    words = [w for _, doc in app.library.documents() for w in doc.text.split() if w.isalnum()]
    real = app.embedder.embed_passages(app.library.sample("corpus", 200))
    library = Library(app.database, FillerEmbedder(app.embedder.name, real))
    chance = random.Random(0)

    def text(length: int) -> str:
        return " ".join(chance.choices(words, k=length))

    def filler(number: int) -> Document:
        parts = (f"## {text(2)}\n\n{text(WORDS_PER_PASSAGE)}" for _ in range(PASSAGES_PER_FILLER))
        return Document(f"filler-{number}", text(8), "\n\n".join(parts))

    numbers = range((size - passages_in(app)) // PASSAGES_PER_FILLER)
    for start in numbers[::200]:
        library.put("filler", [filler(number) for number in numbers[start : start + 200]])


def passages_in(app: Application) -> int:
    state = app.index.state()
    return state.passages if state else 0


def compare(homes: dict[int, Path], questions: Sequence[QuestionRow], **settings: Any) -> None:
    apps = [
        Application(Settings(home=home, elasticsearch_index=f"deskhand-bench-{size}", **settings))
        for size, home in homes.items()
    ]
    for app in apps:
        app.indexer.rebuild()
    results: list[list[Trial]] = [[] for _ in apps]
    # The first round warms the caches and the cluster's JIT. Taking turns evens out other load.
    for _ in range(2):
        results = [[] for _ in apps]
        for question in questions:
            for app, its_results in zip(apps, results, strict=True):
                its_results += trials(app, [question])
    medians = [statistics.median(trial.answer.ms for trial in some) for some in results]
    print_table(
        [str(type(apps[0].index).__name__), "median ms", "ratio", "of it in the index", "hit@1"],
        [
            [
                f"{passages_in(app):,} passages",
                round(median),
                f"{median / medians[0]:.2f}",
                round(statistics.median(t.answer.trace["ms"].get("index", 0) for t in some)),
                figures_of(some)["hit@1"],
            ]
            for app, median, some in zip(apps, medians, results, strict=True)
        ],
    )
    for app in apps:
        app.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--elasticsearch", metavar="URL", help="a node that may be written to")
    options = parser.parse_args()
    homes = {}
    for size in SIZES:
        with load(f"scale-{size}", options.data / "techqa" / "articles.jsonl") as app:
            pad(app, size)
            homes[size] = app.settings.home
    questions = read_questions(options.data / "techqa" / "questions.jsonl")
    compare(homes, questions)
    if options.elasticsearch:
        compare(homes, questions, elasticsearch_url=options.elasticsearch)


if __name__ == "__main__":
    main()
