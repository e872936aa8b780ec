"""temp conv"""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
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

    with op.batch_alter_table("conversations", schema=None) as batch_op:
        batch_op.create_index(
            "ix_conversations_places", ["direct", "platform", "channel"], unique=False
        )
        batch_op.create_index("ix_conversations_started", ["created_at", "asker"], unique=False)

    with op.batch_alter_table("messages", schema=None) as batch_op:
        batch_op.create_index("ix_messages_agents", ["from_staff", "author"], unique=False)
        batch_op.create_index("ix_messages_askers", ["answer_id", "author"], unique=False)
