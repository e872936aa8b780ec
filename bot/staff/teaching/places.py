"""Finds the article and the passage that an agent means."""

import re
from collections.abc import Sequence
from itertools import pairwise
from urllib.parse import unquote, urlsplit

from sqlmodel import Session, col, select

from bot.staff.audit import ActionRefused
from retrieval.chunking import plain_text
from retrieval.tables import DocumentRow, PassageRow
from retrieval.wordings import passages_of

# A quote leads with what answers.
WORDS_COMPARED = 50
WORDS_NEEDED = 0.7


def passages_named(session: Session, name: str) -> Sequence[PassageRow]:
    """Those of the article with this link, id or title. A link to a section narrows them."""
    name = name.strip().strip("<>")
    columns = select(DocumentRow.id, DocumentRow.url, DocumentRow.external_id, DocumentRow.title)
    known = session.exec(columns.order_by(col(DocumentRow.id))).all()
    found = (
        [row_id for row_id, url, id, _ in known if name in (url, id)]
        or [row_id for row_id, url, _, _ in known if url and _page(url) == _page(name)]
        or [row_id for row_id, _, _, title in known if title.casefold() == name.casefold()]
    )
    if not found or not name:
        raise ActionRefused(
            f"No stored article has the link, id or title “{name[:200]}”. Paste its link, "
            "or search for it on the console's Gaps page."
        )
    if len(found) > 1:
        raise ActionRefused(
            f"{len(found)} articles go by “{name[:200]}”. Paste the link of one, "
            "or choose it on the console's Gaps page."
        )
    passages, anchor = passages_of(session, found[0]), unquote(name.partition("#")[2])
    return [each for each in passages if anchor and each.anchor == anchor] or passages


def holding(passages: Sequence[PassageRow], quote: str) -> Sequence[PassageRow]:
    """Those that hold the quote best, or all of them if none holds it."""
    wanted = _words(plain_text(quote))[:WORDS_COMPARED]

    def fit(passage: PassageRow) -> tuple[int, int]:
        words = _words(passage.match)
        return len(set(pairwise(wanted)) & set(pairwise(words))), len(set(wanted) & set(words))

    fits = [fit(each) for each in passages]
    best = max(fits, default=(0, 0))
    # A long quote may run on into the next passage.
    if best[1] < WORDS_NEEDED * min(len(set(wanted)), 10):
        return passages
    return [passage for passage, each in zip(passages, fits, strict=True) if each == best]


def label_of(article: DocumentRow, headings: Sequence[str]) -> str:
    return " › ".join(dict.fromkeys([article.title, *headings[-1:]]))


def _page(url: str) -> str:
    """Without what a browser or a chat adds to a link."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return url
    return unquote(parts.netloc.lower().removeprefix("www.") + parts.path).rstrip("/")


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())
