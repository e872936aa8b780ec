"""Lets one document stand for a page that is stored several times, or in several releases."""

import threading
import time
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from sqlalchemy import select as select_columns
from sqlmodel import col, func, select

from retrieval.documents import Kind, Scope, Unseen
from retrieval.indexes.protocol import Hit, Hits
from retrieval.releases import best_match, releases_named
from retrieval.search.fusion import Candidate
from retrieval.search.passages import within
from retrieval.search.release_trees import Article, Tree, trees_of
from retrieval.tables import ChangeRow, DocumentRow, PassageRow
from storage.database import Database, in_chunks

# The index is asked for at most this many times the usual number of hits.
DEEPEST = 50
# Reading more rows than this for every question during a sync would slow the answers.
MANY_ROWS, REREAD_SECONDS = 5_000, 30
CHARACTERS_READ = 2_000


@dataclass(frozen=True)
class Selection:
    """Which documents one question is put to, by `row_id`."""

    hidden: Collection[int] = frozenset()
    replaced: Collection[int] = frozenset()
    """Those of the hidden that another release's page stands for."""
    releases: Mapping[int, str] = field(default_factory=dict)
    """Of those that are shown, and are not of the current release."""
    named: Collection[int] = frozenset()
    """Those of a release that the question names."""
    owners: Mapping[int, int] = field(default_factory=dict)
    """The document of each passage that may be hidden."""
    depth: int = 1
    """How many hits one passage may take up."""

    def thinned(self, hits: Hits, limit: int) -> Hits:
        def shown(passages: list[Hit]) -> list[Hit]:
            return [hit for hit in passages if self.owners.get(hit.id) not in self.hidden][:limit]

        documents = [hit for hit in hits.documents if hit.id not in self.hidden][:limit]
        return Hits(shown(hits.passages), documents, hits.nearest and shown(hits.nearest))

    def without(self, unseen: Unseen | None) -> "Selection":
        if unseen is None:
            return self
        documents = unseen.passages.values()
        hidden, replaced = {*self.hidden, *documents}, {*self.replaced, *documents}
        owners = {**self.owners, **unseen.passages}
        return replace(self, hidden=hidden, replaced=replaced, owners=owners)

    def labelled(self, candidate: Candidate) -> Candidate:
        row_id = candidate.stored.document.row_id
        if row_id not in self.releases:
            return candidate
        return replace(candidate, release=self.releases[row_id], is_named=row_id in self.named)


@dataclass(frozen=True)
class _Survey:
    last_change: int | None
    good_until: float
    trees: Sequence[Tree]
    equals: Sequence[Sequence[int]]
    """Documents with the same passages. Those with a link come first, and then the oldest."""
    owners: Mapping[int, int]
    selections: dict[tuple[str | None, ...], Selection] = field(default_factory=dict)


class Copies:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._surveys: dict[Scope, _Survey] = {}
        self._reading = threading.Lock()

    def select(self, question: str, earlier: Sequence[str], scope: Scope) -> Selection:
        """A release that was named when the conversation began holds until another is."""
        survey = self._survey(scope)
        texts = (question, *earlier[:1]) if survey.trees else ()
        named = next(filter(None, (releases_named(text[:CHARACTERS_READ]) for text in texts)), [])
        wanted = tuple(best_match(named, tree.releases) for tree in survey.trees)
        if wanted not in survey.selections:
            survey.selections[wanted] = _selection(survey, wanted)
        return survey.selections[wanted].without(scope.unseen)

    def _survey(self, scope: Scope) -> _Survey:
        [last_change] = self._database.all(select(func.max(ChangeRow.id)))
        with self._reading:
            known = self._surveys.get(scope)
            if not known or (
                known.last_change != last_change and known.good_until <= time.monotonic()
            ):
                known = self._surveys[scope] = self._read(scope, last_change)
            return known

    def _read(self, scope: Scope, last_change: int | None) -> _Survey:
        # With the suspended, so that an old release does not answer in place of one of them.
        names = ("id", "source", "external_id", "locale", "title", "url", "suspended")
        statement = select_columns(*(getattr(DocumentRow, name) for name in names)).where(
            col(DocumentRow.kind) == Kind.ARTICLE, *within(scope)
        )
        with self._database.reading() as session:
            articles = [Article(*row) for row in session.connection().execute(statement)]
        trees = trees_of(articles)
        titles = Counter(article.title for article in articles)
        namesakes = [each for each in articles if titles[each.title] > 1 and not each.suspended]
        pages = (page for tree in trees for page in tree.pages if len(page) > 1)
        ids = {row_id for page in pages for row_ids in page.values() for row_id in row_ids}
        owners, texts = self._passages(ids | {article.row_id for article in namesakes})
        by_text: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for article in sorted(namesakes, key=lambda each: (not each.url, each.row_id)):
            by_text[article.title, *texts[article.row_id]].append(article.row_id)
        pause = REREAD_SECONDS * (len(articles) + len(owners) > MANY_ROWS)
        equals = [same for same in by_text.values() if len(same) > 1]
        return _Survey(last_change, time.monotonic() + pause, trees, equals, owners)

    def _passages(self, documents: Collection[int]) -> tuple[dict[int, int], dict[int, list[str]]]:
        """The document of each passage, and the hashes of each document's passages."""
        owners, texts = {}, defaultdict(list)
        passages = select(PassageRow.id, PassageRow.document_id, PassageRow.match_hash)
        for some in in_chunks(list(documents)):
            theirs = passages.where(col(PassageRow.document_id).in_(some))
            for row_id, owner, text in self._database.all(
                theirs.order_by(col(PassageRow.position))
            ):
                owners[row_id] = owner
                texts[owner].append(text)
        return owners, texts


def _selection(survey: _Survey, wanted: Sequence[str | None]) -> Selection:
    replaced, named, releases = set[int](), set[int](), dict[int, str]()
    for tree, asked in zip(survey.trees, wanted, strict=True):
        for page in tree.pages:
            chosen = asked if asked in page else next(iter(page))
            replaced.update(each for name in page if name != chosen for each in page[name])
            if chosen != tree.releases[0]:
                releases |= dict.fromkeys(page[chosen], chosen)
                named.update(page[chosen] if chosen == asked else ())
    hidden = set(replaced)
    for same in survey.equals:
        shown = [each for each in same if each not in replaced]
        hidden.update(sorted(shown, key=lambda each: (each not in named, each in releases))[1:])
    most_releases = max((len(page) for tree in survey.trees for page in tree.pages), default=1)
    most_copies = max((len(set(same) - replaced) for same in survey.equals), default=1)
    depth = min(most_releases * max(most_copies, 1), DEEPEST)
    return Selection(hidden, replaced, releases, named, survey.owners, depth)
