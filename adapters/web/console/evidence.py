"""An answer's trace as one table: a row for each document, a column for each stage."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from bot.answers import Answer
from retrieval.tables import DocumentRow

_STAGES = {
    "bm25": "Keywords",
    "knn": "Meaning",
    "fused": "Fused",
    "reranker": "Reranker",
    "final": "Final",
}


@dataclass(frozen=True)
class Placing:
    rank: int
    score: float


@dataclass(frozen=True)
class Contender:
    title: str
    where: str
    article: DocumentRow | None
    cited_as: int | None
    placings: list[Placing | None]


@dataclass(frozen=True)
class Ranking:
    stages: list[str]
    contenders: list[Contender]


def ranking_of(answer: Answer, documents: Mapping[tuple[str, str], DocumentRow]) -> Ranking:
    stages = {name: _placings(rows) for name, rows in answer.trace.get("stages", {}).items()}
    cited = {(c.source, c.id): c.number for c in reversed(answer.citations)}
    contenders = []
    for key in stages.get("final", {}):
        document = documents.get(key)
        contenders.append(
            Contender(
                title=document.title if document else "No longer stored",
                where="/".join(key),
                article=document,
                cited_as=cited.get(key),
                placings=[placings.get(key) for placings in stages.values()],
            )
        )
    return Ranking([_STAGES.get(name, name.capitalize()) for name in stages], contenders)


def _placings(rows: list[Mapping[str, Any]]) -> dict[tuple[str, str], Placing]:
    """Where each document's best passage came."""
    placings: dict[tuple[str, str], Placing] = {}
    for rank, row in enumerate(rows, 1):
        placings.setdefault((row["source"], row["id"]), Placing(rank, row["score"]))
    return placings
