"""A larger model's reading of each passage's first line: its title and heading path.

Most misses are a matter of words ("avatar" for "profile picture"), which the larger model knows.
Whole passages would take it too long. These lines are short, and say what a passage is for.
"""

import logging
from collections.abc import Sequence

import numpy as np
from sqlmodel import col, func, select

from retrieval.documents import digest
from retrieval.models.protocols import Embedder, Vector
from retrieval.models.torch_models import ModelUnavailable
from retrieval.search.passages import EMBEDDED_ON_THE_SPOT, StoredPassage
from retrieval.search.similarity import Similarity
from retrieval.tables import PassageRow, VectorRow
from retrieval.vectors import Vectors
from storage.database import Database

log = logging.getLogger(__name__)

FILLED_AT_ONCE = 256
# A longer title drowns the headings after it, so it is read once for all its passages.
LONG_TITLE = 60


def heading_line(match: str) -> str:
    line = match.partition("\n")[0]
    title = line.partition(" > ")[0]
    return title if len(title) > LONG_TITLE else line


class Headings:
    """Searches go on without the model, or before all vectors are made, only less well."""

    def __init__(self, database: Database, embedder: Embedder | None) -> None:
        self._database = database
        self._embedder = embedder
        self._filled_to = 0
        self._has_run = False
        self.problem: str | None = None
        if embedder:
            # Kept under the passage's hash, so that they leave with it.
            self.vectors = Vectors(database, embedder, f"headings: {embedder.name}")
            self.similarity = Similarity(embedder)

    def embed_query(self, text: str) -> Vector | None:
        if self._embedder is None or self.problem:
            return None
        try:
            vector = self._embedder.embed_query(text)
        except ModelUnavailable as error:
            self.problem = (
                f"{error} Without it, the right article is found less often. "
                "DESKHAND_HEADING_MODEL=off stops looking for it."
            )
            log.warning("%s", self.problem)
            return None
        self._has_run = True
        return vector

    def is_available(self) -> bool:
        """Loads the model to find out."""
        return self._has_run or self.embed_query("ready") is not None

    def compare(self, query: Vector | None, passages: Sequence[StoredPassage]) -> dict[int, float]:
        """Similarity by `row_id`. Of those that have no vector yet, only the first get one."""
        if query is None:
            return {}
        keys = {passage: digest(passage.passage.match) for passage in passages}
        vectors = self.vectors.stored(set(keys.values()))
        missing = [p for p in passages if keys[p] not in vectors][:EMBEDDED_ON_THE_SPOT]
        if missing:
            lines = {keys[p]: heading_line(p.passage.match) for p in missing}
            vectors |= self.vectors.ensure(lines)[0]
        known = {p.row_id: vectors[key] for p, key in keys.items() if key in vectors}
        found = self.similarity.between(query, np.stack(list(known.values())))
        return dict(zip(known, found, strict=True))

    def fill(self) -> None:
        """Make the vectors that are missing. It costs one small query when nothing is new."""
        if self._embedder is None or self.problem:
            return
        [last] = self._database.all(select(func.max(PassageRow.id)))
        made = select(VectorRow.model).where(
            VectorRow.match_hash == PassageRow.match_hash, VectorRow.model == self.vectors.model
        )
        lacking = select(PassageRow.id, PassageRow.match_hash, PassageRow.match)
        lacking = lacking.where(~made.exists()).order_by(col(PassageRow.id)).limit(FILLED_AT_ONCE)
        while self._filled_to < (last or 0):
            if rows := self._database.all(lacking.where(PassageRow.id > self._filled_to)):
                if not self.is_available():
                    return
                self.vectors.ensure({key: heading_line(match) for _, key, match in rows})
            self._filled_to = rows[-1][0] if rows else last
