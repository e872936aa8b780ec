"""Settings, admins and sources from the console"""

from unicodedata import normalize

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "chat_names",
        sa.Column("platform", sa.String(), nullable=False),
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("platform", "id"),
    )
    op.create_table(
        "console_servers",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("url", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "console_submissions",
        sa.Column("form", sa.String(), nullable=False),
        sa.Column("content", sa.String(), nullable=False),
        sa.Column("led_to", sa.String(), nullable=True),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("form"),
    )
    with op.batch_alter_table("console_submissions", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_console_submissions_expires_at"), ["expires_at"], unique=False
        )

    op.create_table(
        "setting_changes",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("actor", sa.String(), nullable=False),
        sa.Column("summary", sa.String(), nullable=False),
        sa.Column("before", sa.JSON(), nullable=False),
        sa.Column("after", sa.JSON(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("undone_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("undone_by", sa.String(), nullable=True),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "settings",
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("value", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "source_changes",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("state", sa.String(), nullable=False),
        sa.Column("actor", sa.String(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("before", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("after", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("report", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("is_partial", sa.Boolean(), nullable=False),
        sa.Column("allows_mass_delete", sa.Boolean(), nullable=False),
        sa.Column("took_effect", sa.Boolean(), nullable=False),
        sa.Column("starts", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("source_changes", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_source_changes_state"), ["state"], unique=False)

    op.create_table(
        "source_uploads",
        sa.Column("location", sa.String(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("stored_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("location", "number"),
    )
    with op.batch_alter_table("answers", schema=None) as batch_op:
        batch_op.add_column(sa.Column("first_id", sa.String(), nullable=True))
        batch_op.create_index(
            "ix_answers_counted",
            [
                "created_at",
                "outcome",
                "shown",
                "audience",
                "origin",
                "conversation_id",
                "first_id",
                "id",
            ],
            unique=False,
        )
        batch_op.create_index(batch_op.f("ix_answers_first_id"), ["first_id"], unique=False)
        batch_op.create_index("ix_answers_helped", ["helped", "id"], unique=False)

    with op.batch_alter_table("citations", schema=None) as batch_op:
        batch_op.drop_index(batch_op.f("ix_citations_document"))
        batch_op.create_index(
            "ix_citations_document",
            ["source", "document", "locale", "number", "answer_id"],
            unique=False,
        )

    with op.batch_alter_table("console_links", schema=None) as batch_op:
        batch_op.add_column(sa.Column("admin", sa.Boolean(), nullable=True))
        batch_op.add_column(sa.Column("person_id", sa.String(), nullable=True))

    with op.batch_alter_table("console_sessions", schema=None) as batch_op:
        batch_op.add_column(sa.Column("admin", sa.Boolean(), nullable=True))
        batch_op.add_column(sa.Column("person_id", sa.String(), nullable=True))
        batch_op.add_column(sa.Column("visitor_hash", sa.String(), nullable=True))

    with op.batch_alter_table("conversations", schema=None) as batch_op:
        batch_op.create_index(
            "ix_conversations_places", ["direct", "platform", "channel"], unique=False
        )
        batch_op.create_index("ix_conversations_started", ["created_at", "asker"], unique=False)

    with op.batch_alter_table("leases", schema=None) as batch_op:
        batch_op.add_column(sa.Column("done", sa.Integer(), nullable=True))
        batch_op.add_column(sa.Column("expected", sa.Integer(), nullable=True))

    with op.batch_alter_table("messages", schema=None) as batch_op:
        batch_op.create_index("ix_messages_agents", ["from_staff", "author"], unique=False)
        batch_op.create_index("ix_messages_askers", ["answer_id", "author"], unique=False)

    with op.batch_alter_table("sources", schema=None) as batch_op:
        batch_op.add_column(sa.Column("confined", sa.Boolean(), nullable=True))
        batch_op.add_column(sa.Column("left_out", sa.JSON(none_as_null=True), nullable=True))

    with op.batch_alter_table("votes", schema=None) as batch_op:
        batch_op.create_index("ix_votes_tally", ["answer_id", "up"], unique=False)

    _keep_each_voters_last_vote()


def _keep_each_voters_last_vote() -> None:
    """Names that differ only in case or spacing are one voter."""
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
