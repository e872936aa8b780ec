"""Tells a page that new rules only read better from one that was edited meanwhile.

The first keeps its version, so that an upgrade lapses no verdict and raises no recall.
"""

import re

from retrieval.chunking.plain import prose_of
from retrieval.chunking.sections import without_anchor
from retrieval.documents import Document
from retrieval.library import Library
from sync.catalog import SourceStatus
from sync.cleaning.leftovers import MARKUP
from sync.source import Upsert

_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+|[$€£¥%]")


def is_reread(document: Document, event: Upsert, status: SourceStatus, library: Library) -> bool:
    synced = status.last_success_at
    if synced and event.untouched_since and event.untouched_since < synced:
        return True
    # A copy, a checkout or a deployment touches every page, so then the text has to tell.
    seems_old = bool(synced and event.dated and event.dated < synced)
    stored = library.get(status.name, [document.key])
    return any(says_the_same(before, document, may_grow=seems_old) for before in stored)


def says_the_same(old: Document, new: Document, may_grow: bool) -> bool:
    """Markup may have gone and labels may have come, but every sentence is as it was."""
    before, after = _Words(old), _Words(new)
    return (
        before.of_headings <= after.all
        and after.holds(before.of_text)
        and (may_grow or before.holds(after.of_text))
    )


class _Words:
    def __init__(self, document: Document) -> None:
        self.of_headings = set(_WORD.findall(document.title))
        self.of_text: list[str] = []
        everything = list(self.of_headings)
        for block in prose_of(f"{document.problem}\n\n{document.text}", with_code=True):
            words = _WORD.findall(MARKUP.sub(" ", without_anchor(block.text)))
            everything += words
            if block.is_heading:
                self.of_headings.update(words)
            elif not block.is_caption:
                self.of_text.append(_joined(words))
        self.all, self._whole = set(everything), _joined(everything)

    def holds(self, blocks: list[str]) -> bool:
        """Each unbroken, and in their order."""
        at = 0
        for block in blocks:
            if (at := self._whole.find(block, at)) < 0:
                return False
            at += len(block)
        return True


def _joined(words: list[str]) -> str:
    return "".join(f" {word} " for word in words)
