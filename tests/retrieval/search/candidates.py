"""Search results made by hand, for the rules that need no model."""

from datetime import UTC, datetime
from itertools import count

import numpy as np

from retrieval.documents import Kind, Passage
from retrieval.search.fusion import Candidate
from retrieval.search.passages import StoredDocument, StoredPassage

STORED_AT = datetime(2026, 6, 1, tzinfo=UTC)
_row_ids = count(1)


def document(title="Refunds", kind=Kind.ARTICLE, updated_at=None, passages=1):
    row_id = next(_row_ids)
    return StoredDocument(
        row_id, "help", str(row_id), "", kind, title, None, "1", updated_at, STORED_AT, passages
    )


def passage(of=None, body="Open Billing.", position=0, match=None):
    of = of or document()
    text = Passage(0, (), "", match or f"{of.title}\n{body}", body)
    return StoredPassage(next(_row_ids), position, of, text, np.zeros(1, np.float32))


def candidate(stored=None, similarity=0.5, length=0.0, **scores):
    signals = {"similarity": similarity, "heading": similarity, "length": length}
    return Candidate(stored or passage(), signals, **scores)
