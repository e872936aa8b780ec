"""hit@1 with one part of the search left out. Run bench.held_out first.

python -m bench.ablation DATA

The help centers are pooled, each with weights fitted without it.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from bench.corpora import EVERYTHING, HELP_CENTERS, documents_of, load
from bench.fit import use
from bench.held_out import weights_without
from bench.quality import SETS
from bench.tables import print_table
from deskhand.application import Application
from deskhand.evaluation.question_files import QuestionRow, read_questions
from retrieval.search.fusion import Candidate
from retrieval.search.pipeline import Evidence, Stopwatch

Pick = Callable[[Evidence], Candidate]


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
    return max(found.read, key=lambda c: c.reranked)


def by_heading(found: Evidence) -> Candidate:
    return max(found.candidates, key=lambda c: c.alone["heading"])


PICKS: dict[str, Pick] = {
    "BM25 alone": by_signal("passage_bm25"),
    "kNN alone": by_signal("similarity"),
    "The heading model alone": by_heading,
    "BM25 and kNN, by reciprocal rank": by_reciprocal_rank,
    "All three, by weighted scores": by_fused_score,
    "With the reranker blended in (shipped)": as_shipped,
    "The reranker alone orders what it read": by_reranker,
}


def hits_in(app: Application, questions: Sequence[QuestionRow]) -> Counter[str]:
    hits: Counter[str] = Counter()
    for question in (question for question in questions if question.relevant):
        earlier = [turn.text for turn in question.history]
        found = app.search.find(question.text, earlier, EVERYTHING, Stopwatch())
        hits["asked"] += 1
        for name, pick in PICKS.items():
            hits[name] += pick(found).stored.document.id in question.relevant
    return hits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    columns: dict[str, Counter[str]] = defaultdict(Counter)
    for corpus in HELP_CENTERS:
        with load("ablation", documents_of(data / corpus)) as app:
            use(app, weights_without(corpus))
            columns["help centers"] += hits_in(
                app, read_questions(data / corpus / "questions.jsonl")
            )
    for corpus in ("techqa", "doc2dial"):
        with load("ablation", documents_of(data / corpus)) as app:
            for name, file in SETS[corpus].items():
                columns[name] += hits_in(app, read_questions(data / file))
    rates = {name: hits for name, hits in columns.items() if hits}
    rows = [[n, *(round(hits[n] / hits["asked"], 3) for hits in rates.values())] for n in PICKS]
    print_table(["", *rates], rows)


if __name__ == "__main__":
    main()
