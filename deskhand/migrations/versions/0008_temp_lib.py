"""One vote for each answer and name, however the name was spelt."""

from unicodedata import normalize

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.drop_index("ix_citations_document", "citations")
    op.create_index(
        "ix_citations_document",
        "citations",
        ["source", "document", "locale", "number", "answer_id"],
    )
    op.create_index("ix_votes_tally", "votes", ["answer_id", "up"])
    _keep_each_voters_last_vote()


def _keep_each_voters_last_vote() -> None:
    votes = sa.table("votes", *map(sa.column, ("answer_id", "person", "voted_at")))
    by_name = sa.select(votes.c.answer_id, votes.c.person).where(votes.c.person.like("console:%"))
    seen = set()
    for answer_id, person in op.get_bind().execute(by_name.order_by(votes.c.voted_at.desc())).all():
        voter = (answer_id, *normalize("NFKC", normalize("NFKC", person).casefold()).split())
        if voter in seen:
            op.execute(
                votes.delete().where(votes.c.answer_id == answer_id, votes.c.person == person)
            )
        seen.add(voter)
