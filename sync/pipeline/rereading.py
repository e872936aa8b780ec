"""Tells a page that new rules only read better from one that was edited meanwhile.

The first keeps its version, so that an upgrade lapses no verdict and raises no recall.
"""

import re
from collections import Counter
from datetime import datetime

from retrieval.chunking.plain import prose_of
from retrieval.chunking.sections import without_anchor
from retrieval.documents import Document
from retrieval.library import Library
from sync.catalog import SourceStatus
from sync.cleaning.leftovers import MARKUP

_WORD = re.compile(r"[^\W_]+|[$€£¥%]")


def is_reread(
    document: Document, untouched_since: datetime | None, status: SourceStatus, library: Library
) -> bool:
    synced = status.last_success_at
    if untouched_since and synced and untouched_since < synced:
        return True
    # A fresh checkout or deployment dates every page today, so then the text has to tell.
    stored = library.get(status.name, [document.key])
    return any(says_the_same(before, document) for before in stored)


def says_the_same(old: Document, new: Document) -> bool:
    """Markup may have gone and labels may have come, but every sentence is as it was."""
    (old_text, old_labels), (new_text, new_labels) = _words(old), _words(new)
    return old_text == new_text and not old_labels.keys() - new_labels.keys()


def _words(document: Document) -> tuple[list[str], Counter[str]]:
    text: list[str] = []
    labels = Counter(_WORD.findall(document.title))
    for block in prose_of(f"{document.problem}\n\n{document.text}", with_code=True):
        words = _WORD.findall(MARKUP.sub(" ", without_anchor(block.text)))
        if block.is_label:
            labels.update(words)
        else:
            text += words
    return text, labels
