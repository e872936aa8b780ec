"""hit@1 with one part of the search left out or changed.

python -m bench.ablation DATA
"""

import argparse
import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any
from unittest.mock import patch

from bench.corpora import EVERYTHING, load
from bench.tables import print_table
from deskhand.application import Application
from deskhand.evaluation.question_files import QuestionRow, read_questions
from retrieval import library
from retrieval.chunking import chunk
from retrieval.documents import Passage
from retrieval.search import pipeline
from retrieval.search.fusion import Candidate
from retrieval.search.pipeline import Evidence, Stopwatch

Pick = Callable[[Evidence], Candidate]
OVERLAP_WORDS = 30


def as_shipped(found: Evidence) -> Candidate:
    return found.ranked[0]


def by_signal(name: str) -> Pick:
    def pick(found: Evidence) -> Candidate:
        follows_up = found.same_topic > 0.5
        return max(found.candidates, key=lambda c: ((follows_up and c.in_context) or c.alone)[name])

    return pick


def by_reciprocal_rank(found: Evidence) -> Candidate:
    shares: Counter[int] = Counter()
    for hits in found.hits[found.queries.index(found.query)]:
        for ranked in (hits.passages, hits.nearest or []):
            shares.update({hit.id: 1 / (60 + rank) for rank, hit in enumerate(ranked, 1)})
    return max(found.candidates, key=lambda c: shares[c.stored.row_id])


def by_fused_score(found: Evidence) -> Candidate:
    return max(found.candidates, key=lambda c: c.fused)


def by_reranker(found: Evidence) -> Candidate:
    return max(found.ranked, key=lambda c: -math.inf if c.reranked is None else c.reranked)


def chunk_with_overlap(*arguments: Any) -> list[Passage]:
    passages = chunk(*arguments)
    for at, (before, passage) in enumerate(pairwise(list(passages)), 1):
        if before.section == passage.section:
            heading, _, text = passage.match.partition("\n")
            repeated = " ".join(before.match.partition("\n")[2].split()[-OVERLAP_WORDS:])
            passages[at] = replace(passage, match=f"{heading}\n{repeated} {text}")
    return passages


# Each search is run once, and every pick under it reads that search's evidence.
SEARCHES: list[tuple[dict[str, float], dict[str, Pick]]] = [
    (
        {},
        {
            "BM25 alone": by_signal("passage_bm25"),
            "kNN alone": by_signal("similarity"),
            "Both, by reciprocal rank": by_reciprocal_rank,
            "Both, by weighted scores": by_fused_score,
            "With the reranker blended in (shipped)": as_shipped,
        },
    ),
    (
        {"WITHIN_REACH": math.inf},
        {"The reranker alone orders six": by_reranker, "Always reranking six": as_shipped},
    ),
    ({"WITHIN_REACH": math.inf, "MOST_RERANKED": 12}, {"Always reranking twelve": as_shipped}),
    ({"HITS_PER_LIST": 10}, {"10 hits from each list": as_shipped}),
    ({"HITS_PER_LIST": 100}, {"100 hits from each list": as_shipped}),
]
CHUNKINGS: dict[str, dict[str, Any]] = {
    "Passages of 128 tokens": {"PASSAGE_TOKENS": 128},
    "Passages of 320 tokens": {"PASSAGE_TOKENS": 320},
    f"An overlap of {OVERLAP_WORDS} words": {"chunk": chunk_with_overlap},
}


def question_sets(folder: Path) -> Iterator[tuple[str, list[QuestionRow]]]:
    for part, names in {"tuning": ["tuning"], "test": ["questions", "followups"]}.items():
        files = [folder / f"{name}.jsonl" for name in names]
        rows = [q for file in files if file.exists() for q in read_questions(file) if q.relevant]
        for label, follows_up in {"": False, " follow-ups": True}.items():
            if chosen := [row for row in rows if bool(row.history) == follows_up]:
                yield f"{folder.name}{label}, {part}", chosen


def hit_rates(
    app: Application, questions: Sequence[QuestionRow], picks: dict[str, Pick]
) -> dict[str, float]:
    hits: Counter[str] = Counter()
    for question in questions:
        earlier = [turn.text for turn in question.history]
        found = app.search.find(question.text, earlier, EVERYTHING, Stopwatch())
        for name, pick in picks.items():
            hits[name] += pick(found).stored.document.id in (question.relevant or ())
    return {name: round(hits[name] / len(questions), 3) for name in picks}


def changed(module: object, constants: dict[str, Any]) -> ExitStack:
    stack = ExitStack()
    for name, value in constants.items():
        stack.enter_context(patch.object(module, name, value))
    return stack


def columns_for(folder: Path) -> dict[str, dict[str, float]]:
    sets = dict(question_sets(folder))
    columns: dict[str, dict[str, float]] = {name: {} for name in sets}
    with load("ablation", folder / "articles.jsonl") as app:
        for constants, picks in SEARCHES:
            with changed(pipeline, constants):
                for name, questions in sets.items():
                    columns[name] |= hit_rates(app, questions, picks)
    for label, constants in CHUNKINGS.items():
        with changed(library, constants), load("ablation", folder / "articles.jsonl") as app:
            for name, questions in sets.items():
                columns[name] |= hit_rates(app, questions, {label: as_shipped})
    return columns


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    columns = columns_for(data / "techqa") | columns_for(data / "doc2dial")
    labels = next(iter(columns.values()))
    print_table(["", *columns], [[n, *(each[n] for each in columns.values())] for n in labels])


if __name__ == "__main__":
    main()
