"""What the engine needs to know of agents' verdicts."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime

from retrieval.search.passages import StoredDocument

APPROVED_SOURCE = "approved-answers"
"""The source that holds the answers which agents wrote."""

VerifiedOn = Callable[[Sequence[StoredDocument]], Mapping[int, datetime]]
"""By `row_id`, when each document was verified, if that still holds for its present version."""
