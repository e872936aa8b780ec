"""What the staff buttons do in chat. What they return is seen only by the agent who pressed."""

from collections.abc import Callable

from sqlmodel import Session

from bot.chat import Button, Click, Form, FormField, Post
from bot.markdown import literal
from bot.settings import BotSettings
from bot.staff.actions import Desk
from bot.staff.audit import ActionRefused, actor_of
from bot.staff.proposals import Proposals
from bot.staff.verify_view import verify_view
from storage.database import Database


class StaffViews:
    """The buttons that only show something."""

    def __init__(
        self,
        database: Database,
        proposals: Proposals,
        settings: BotSettings,
        console_link: Callable[[str], str],
    ) -> None:
        self._database = database
        self._proposals = proposals
        self._settings = settings
        self._console_link = console_link

    def form_for(self, action: str) -> Form | None:
        match action.split(":"):
            case ["learn", "answer", answer_id]:
                proposal = self._proposals.from_answer(answer_id)
            case ["learn", "handover", row_id]:
                proposal = self._proposals.from_handover(int(row_id))
            case ["learn", "thread", row_id]:
                proposal = self._proposals.from_conversation(int(row_id))
            case ["learn", "ticket", row_id]:
                proposal = self._proposals.from_ticket(int(row_id))
            case _:
                return None
        fields = (
            FormField("question", "Question", proposal.question),
            FormField("answer", "Answer (public: remove personal details)", proposal.text),
        )
        return Form(f"approve:{proposal.answer_id or ''}", "Save a public answer", fields)

    def view_for(self, action: str, actor: str) -> Post | None:
        match action.split(":"):
            case ["verify", answer_id]:
                with self._database.reading() as session:
                    return verify_view(session, self._settings, answer_id)
            case ["console"]:
                link = f"[Open the console](<{self._console_link(actor)}>)"
                return Post(f"{link}. The link works once, for ten minutes.")
        return None


def press(desk: Desk, session: Session, click: Click) -> Post:
    name, *ids = click.action.split(":")
    arguments = dict(zip(desk.actions[name].check.model_fields, ids, strict=False))
    try:
        done = desk.perform_in(session, name, actor_of(click.person), {**click.values, **arguments})
    except ActionRefused as refusal:
        return Post(literal(str(refusal)))
    if done.undone_at:
        return Post(f"Undone: ~~{literal(done.summary)}~~")
    return Post(literal(done.summary), buttons=(Button(f"undo:{done.id}", "Undo"),))
