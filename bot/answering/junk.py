"""Pages that match a question and answer none: empty ones, placeholders, and lists of links."""

import re
from collections.abc import Callable, Collection
from functools import lru_cache, partial

from sqlmodel import col, func, select

from retrieval.chunking.plain import plain_text
from retrieval.documents import APPROVED_SOURCE, Kind
from retrieval.search.fusion import Candidate
from retrieval.tables import DocumentRow
from storage.database import Database

CHARACTERS_READ = 20_000
# A page with more prose than this says something, whatever it opens with.
STUB_WORDS = 60
FEWEST_LINKS = 3
MOSTLY = 0.75

_HEADING_OR_RULE = re.compile(r" {0,3}(?:#{1,6}(?: |$)|[-*_ ]{3,}$)")
_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)]) +")
_LINK = re.compile(r"[*_]*\[[^\[\]]+\]\([^()]+\)[*_]*")
_PAGE = r"(?:page|article|document|content|section|guide|faq|instructions)s?"
_NOT_HERE = re.compile(
    rf"\W*(?:(?:sorry|oops|error|404)\W+)*(?:no such {_PAGE}|(?:{_PAGE} )?not found\W*$"
    r"|(?:coming soon|under construction|work in progress|to ?do|tbd|redirecting)\W*$|lorem ipsum"
    rf"|we(?:['’]ve| have)? (?:re)?moved (?:\w+ ){{1,2}}{_PAGE}"
    rf"|we (?:can|could)\S*(?: not)? find (?:the|that|this) {_PAGE}"
    rf"|(?:(?:this|that) {_PAGE}|the (?:\S+ ){{0,4}}(?:page|article|content))\b.{{0,60}}?"
    r"(?:not (?:be )?found|n['’o]t exist|no longer exists|under construction|coming soon"
    r"|(?:has|have|was)(?: been)? (?:moved|removed|merged|reorgani[sz]ed)))",
    re.IGNORECASE,
)


class Junk:
    """Judges the whole page, since a good article has a list of related ones too."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._judged = lru_cache(maxsize=10_000)(self._judge)

    def __call__(self, candidate: Candidate) -> bool:
        page = candidate.stored.document
        is_a_page = page.kind is Kind.ARTICLE and page.source != APPROVED_SOURCE
        return is_a_page and self._judged(page.row_id, page.source, page.version)

    def _judge(self, row_id: int, source: str, _version: str) -> bool:
        opening = select(func.substr(DocumentRow.text, 1, CHARACTERS_READ))
        texts = self._database.all(opening.where(DocumentRow.id == row_id))
        return is_junk("".join(texts), partial(self._count_titles, source))

    def _count_titles(self, source: str, names: Collection[str]) -> int:
        titles = select(DocumentRow.title).where(
            DocumentRow.source == source, col(DocumentRow.title).in_(names)
        )
        return len(self._database.all(titles.distinct()))


def is_junk(markdown: str, count_titles: Callable[[Collection[str]], int]) -> bool:
    """`count_titles` says how many of some names are the titles of other pages."""
    lines = [line for line in markdown.splitlines() if line.strip()]
    if not (body := [line for line in lines if not _HEADING_OR_RULE.match(line)]):
        return True
    items = [line[marker.end() :].strip() for line in body if (marker := _ITEM.match(line))]
    prose = [line for line in body if not _ITEM.match(line)]
    if _words(prose) <= STUB_WORDS and _NOT_HERE.match(plain_text(body[0][:500])):
        return True
    # An FAQ's index lists its questions.
    links = [line for line in (*items, *prose) if _LINK.fullmatch(line.strip())]
    links += [item for item in items if item.endswith("?")]
    if len(links) >= FEWEST_LINKS and _words(links) >= MOSTLY * _words([*items, *prose]):
        return True
    # Without a base address, links between files are stored as their labels.
    is_bare_list = len(items) >= FEWEST_LINKS and len(prose) <= 1 and _words(prose) <= 15
    return is_bare_list and 3 * count_titles(items[:200]) > len(items[:200])


def _words(lines: Collection[str]) -> int:
    return sum(len(line.split()) for line in lines)
