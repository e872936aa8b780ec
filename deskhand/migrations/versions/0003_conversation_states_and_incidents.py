"""Conversation states and incidents"""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_TRIES = "FROM answers WHERE conversation_id = conversations.id AND shown AND outcome != 'chat'"
_RESOLVED = "FROM handovers WHERE conversation_id = conversations.id AND state = 'resolved'"


def upgrade() -> None:
    op.create_table(
        "incidents",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("state", sa.String(), nullable=False),
        sa.Column("notice", sa.String(), nullable=False),
        sa.Column("agent", sa.String(), nullable=True),
        sa.Column("reminders", sa.Integer(), nullable=False),
        sa.Column("remind_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_incidents_state", "incidents", ["state"])
    op.create_table(
        "incident_reports",
        sa.Column("incident_id", sa.Integer(), nullable=False),
        sa.Column("conversation_id", sa.Integer(), nullable=False),
        sa.Column("message_row", sa.Integer(), nullable=False),
        sa.Column("told", sa.Boolean(), nullable=False),
        sa.Column("wants_a_person", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["conversation_id"], ["conversations.id"]),
        sa.ForeignKeyConstraint(["incident_id"], ["incidents.id"]),
        sa.PrimaryKeyConstraint("incident_id", "conversation_id"),
    )
    op.create_index("ix_incident_reports_conversation_id", "incident_reports", ["conversation_id"])
    op.create_index("ix_messages_received_at", "messages", ["received_at"])
    for table, name, kind, default in (
        ("answers", "helped", sa.Boolean(), None),
        ("conversations", "state", sa.String(), "new"),
        ("conversations", "state_at", sa.DateTime(timezone=True), None),
        ("conversations", "failures", sa.Integer(), "0"),
        ("conversations", "peer_spoke", sa.Boolean(), "0"),
        ("handovers", "customer_name", sa.String(), ""),
        ("handovers", "channel_name", sa.String(), ""),
        ("handovers", "reopened_at", sa.DateTime(timezone=True), None),
        ("messages", "aside", sa.Boolean(), "0"),
        ("messages", "has_unread_files", sa.Boolean(), "0"),
        ("messages", "intent", sa.String(), None),
    ):
        column = sa.Column(name, kind, nullable=default is None, server_default=default)
        op.add_column(table, column)
    # Threads that are under way carry on from their last answer, or from their resolved handover.
    op.execute(
        f"""UPDATE conversations SET state_at = (SELECT MAX(created_at) {_TRIES}), state = (
            SELECT CASE outcome
                WHEN 'answered' THEN 'answered' WHEN 'suggested' THEN 'unsure' ELSE 'offered' END
            {_TRIES} ORDER BY created_at DESC LIMIT 1
        ) WHERE EXISTS (SELECT 1 {_TRIES})"""
    )
    op.execute(
        f"""UPDATE conversations
        SET state_at = (SELECT MAX(resolved_at) {_RESOLVED}), state = 'closed', failures = 1
        WHERE (SELECT MAX(resolved_at) {_RESOLVED}) >= COALESCE(state_at, created_at)"""
    )
