"""Everything that an agent can do, for chat and the console alike.

Methods block, so call them off the event loop. The caller has checked that `actor` is staff.
Each action returns its `ActionRow` or raises `ActionRefused`.
"""

from collections.abc import Callable
from dataclasses import dataclass

from sqlmodel import col, select

from bot.staff.approvals import Approvals
from bot.staff.audit import ActionRefused
from bot.staff.drafts import Drafts
from bot.staff.handover.handovers import Handovers
from bot.staff.pause import Pause
from bot.staff.recalls import Recalls
from bot.staff.review import Review
from bot.staff.tables import ActionRow
from bot.staff.verdicts import Verdicts
from storage.database import Database
from storage.values import now


@dataclass(frozen=True)
class Desk:
    database: Database
    verdicts: Verdicts
    approvals: Approvals
    handovers: Handovers
    recalls: Recalls
    drafts: Drafts
    pause: Pause
    review: Review

    def actions(self, limit: int = 50) -> list[ActionRow]:
        """Newest first."""
        with self.database.reading() as session:
            newest = select(ActionRow).order_by(col(ActionRow.id).desc())
            return list(session.exec(newest.limit(limit)))

    def undo(self, action_id: int, actor: str) -> ActionRow:
        action = self._mark_undone(action_id, actor)
        reversals: dict[str, Callable[[ActionRow], None]] = {
            "verdict": self.verdicts.undo,
            "approval": self.approvals.undo,
            "handover": self.handovers.undo,
            "recall": self.recalls.undo,
            "draft": self.drafts.undo,
            "pause": self.pause.undo,
        }
        try:
            if reverse := reversals.get(action.kind):
                reverse(action)
        except Exception:
            with self.database.writing() as session:
                kept = session.get_one(ActionRow, action_id)
                kept.undone_at = kept.undone_by = None
            raise
        return action

    def _mark_undone(self, action_id: int, actor: str) -> ActionRow:
        with self.database.writing("actions") as session:
            action = session.get(ActionRow, action_id)
            if action is None:
                raise ActionRefused(f"Action {action_id} is not on record.")
            if action.undone_at:
                raise ActionRefused(f"{action.undone_by} has undone that already.")
            action.undone_at, action.undone_by = now(), actor
            return action
