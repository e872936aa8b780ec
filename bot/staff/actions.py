"""Everything that an agent can do: one table for buttons, typed commands and the console."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from functools import cached_property
from inspect import signature
from typing import Any

from pydantic import BaseModel, ValidationError, create_model
from sqlmodel import Session

from bot.phrases import Phrases
from bot.settings import BotSettings
from bot.staff import approvals, closures, corrections, drafts, pause, unsent, verdicts
from bot.staff.audit import ActionRefused, RowId, Step
from bot.staff.handover import handovers, relay, signed_replies
from bot.staff.incidents import gathering, notices
from bot.staff.tables import ActionRow
from bot.staff.teaching import lessons
from retrieval.library import Library
from storage.database import Database
from storage.values import now


class BadArguments(ActionRefused):
    pass


@dataclass(frozen=True)
class Action:
    name: str
    """A button says `name:argument:argument`, and the console posts to `/actions/name`."""
    do: Callable[..., ActionRow]
    """Takes a `Step` and the arguments, and returns `step.record(...)` or refuses."""
    undo: Callable[[Step, ActionRow], None] | None = None
    """None if taking back its record is enough. It refuses where it would change nothing."""
    kind: str = ""
    """By default the name. Actions of one kind run one at a time, and share the first `undo`."""
    words: str = ""
    """A pattern that makes it a typed command, whose `id` is the conversation's."""
    indexes: bool = False
    """It may store an article, which has to be searchable afterwards."""

    @cached_property
    def check(self) -> type[BaseModel]:
        """Holds the arguments, which arrive as text, to the signature of `do`."""
        _, *parameters = signature(self.do).parameters.values()
        fields: dict[str, Any] = {
            p.name: (p.annotation, ... if p.default is p.empty else p.default) for p in parameters
        }
        return create_model(self.name, **fields)


ACTIONS = (
    Action("mark", verdicts.on_citation, verdicts.undo, "verdict"),
    Action("article", verdicts.on_article, verdicts.undo, "verdict"),
    Action("restore", verdicts.restore, verdicts.undo, "verdict"),
    Action("reviewed", closures.leave_answer, closures.undo_leaving, "review"),
    Action("publish", approvals.publish, approvals.undo, closures.APPROVAL, indexes=True),
    Action("approve", approvals.approve, approvals.undo, closures.APPROVAL, indexes=True),
    Action("withdraw", approvals.withdraw, approvals.undo, closures.APPROVAL, indexes=True),
    Action("dismiss-gap", closures.dismiss_gap, closures.undo_dismissal, closures.DISMISSAL),
    Action("teach", lessons.point, lessons.undo, lessons.KIND),
    Action("accept-wording", lessons.accept, lessons.undo, lessons.KIND),
    Action("dismiss-wording", lessons.dismiss, lessons.undo, lessons.KIND),
    Action("unteach", lessons.remove, lessons.undo, lessons.KIND),
    Action("claim", handovers.claim, handovers.undo, "handover"),
    Action("resolve", handovers.resolve, handovers.undo, "handover"),
    Action("hand-back", handovers.hand_back, handovers.undo, "handover", handovers.HAND_BACK),
    Action("reply", relay.reply, relay.undo, "relay"),
    Action("send-on", relay.send_on, relay.undo, "relay"),
    Action("reply-to", signed_replies.reply_to, signed_replies.undo),
    Action("incident", notices.announce, notices.undo, gathering.KIND),
    Action("all-clear", notices.all_clear, notices.undo, gathering.KIND, words="all clear"),
    Action("dismiss-incident", notices.dismiss, notices.undo, gathering.KIND),
    Action("correct", corrections.correct, corrections.undo, "recall"),
    Action("dismiss", corrections.dismiss, corrections.undo, "recall"),
    Action("send", drafts.send, drafts.undo, "draft"),
    Action("discard", drafts.discard, drafts.undo, "draft"),
    Action("retry-posts", unsent.retry, unsent.undo, "unsent"),
    Action("drop-posts", unsent.drop, unsent.undo, "unsent"),
    Action("pause", pause.pause, pause.undo, pause.KIND, words="pause(?: everywhere)?"),
    Action("resume", pause.resume, pause.undo, pause.KIND, words="resume|unpause"),
    # Nothing new uses these names, but posted buttons and people's scripts do.
    Action("handback", handovers.hand_back_by_handover, handovers.undo, "handover"),
    Action("citation", verdicts.on_citation, verdicts.undo, "verdict"),
    Action("leave", corrections.dismiss, corrections.undo, "recall"),
)


class Desk:
    """Carries actions out. It blocks, and the caller has checked that the actor is staff."""

    def __init__(
        self,
        database: Database,
        library: Library,
        settings: BotSettings,
        phrases: Phrases,
        actions: Sequence[Action] = ACTIONS,
        indexing: Callable[[], AbstractContextManager[None]] = nullcontext,
    ) -> None:
        """`indexing` is entered around the transaction of an action that `indexes`."""
        self._database = database
        self._parts = (database, library, settings, phrases)
        self._indexing = indexing
        self.actions = {a.name: a for a in (*actions, Action("undo", self._undo))}

    def perform(self, name: str, actor: str, /, **arguments: object) -> ActionRow:
        with self.transaction(name, arguments.get("id")) as session:
            return self.perform_in(session, name, actor, arguments)

    @contextmanager
    def transaction(self, name: str, id: object = None) -> Iterator[Session]:
        """For a caller that commits the claim on a click or a message together with its action."""
        action = self.actions.get(name)
        # An undo needs the lock and the index of what it undoes.
        if action and name == "undo":
            with suppress(ValidationError):  # `perform_in` refuses it
                row_id = dict(action.check(id=id))["id"]
                action = self._behind(self._database.get(ActionRow, row_id))
        around = self._indexing() if action and action.indexes else nullcontext()
        lock = f"actions:{action.kind or action.name}" if action else None
        with around, self._database.writing(lock) as session:
            yield session

    def perform_in(
        self, session: Session, name: str, actor: str, arguments: Mapping[str, object]
    ) -> ActionRow:
        action = self.actions[name]
        try:
            checked = action.check.model_validate(arguments)
        except ValidationError as error:
            problem = error.errors()[0]
            raise BadArguments(f"'{name}' was given no valid {problem['loc'][0]}.") from None
        # A refusal takes back what the action wrote, and leaves the caller's claim.
        with session.begin_nested():
            step = Step(session, actor, action.kind or name, *self._parts)
            return action.do(step, **dict(checked))

    def _undo(self, step: Step, id: RowId) -> ActionRow:
        done = step.session.get(ActionRow, id)
        if done is None:
            raise ActionRefused(f"Action {id} is not on record.")
        if done.undone_at:
            raise ActionRefused(f"{done.undone_by} has undone that already.")
        if not done.can_be_undone:
            raise ActionRefused(f"That cannot be taken back: {done.summary}")
        if (action := self._behind(done)) is None:
            raise ActionRefused("This version of Deskhand cannot undo that. Upgrade it.")
        done.undone_at, done.undone_by = now(), step.actor
        if action.undo:
            action.undo(step, done)
        return done

    def _behind(self, done: ActionRow | None) -> Action | None:
        kind = done and done.kind
        return next((a for a in self.actions.values() if (a.kind or a.name) == kind), None)
