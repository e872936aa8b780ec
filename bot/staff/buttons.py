"""What the staff buttons do in chat. What they return is seen only by the agent who pressed."""

from collections.abc import Callable, Mapping

from bot.chat import Button, Form, FormField, Post
from bot.markdown import literal
from bot.settings import BotSettings
from bot.staff.actions import Desk
from bot.staff.tables import ActionRow, Verdict
from bot.staff.verify_view import verify_view


class StaffButtons:
    def __init__(
        self, desk: Desk, settings: BotSettings, console_link: Callable[[str], str]
    ) -> None:
        self._desk = desk
        self._settings = settings
        self._console_link = console_link

    def form_for(self, action: str) -> Form | None:
        approvals = self._desk.approvals
        match action.split(":"):
            case ["learn", "answer", answer_id]:
                proposal = approvals.from_answer(answer_id)
            case ["learn", "handover", row_id]:
                proposal = approvals.from_handover(int(row_id))
            case ["learn", "thread", row_id]:
                proposal = approvals.from_conversation(int(row_id))
            case ["learn", "ticket", row_id]:
                proposal = approvals.from_ticket(int(row_id))
            case _:
                return None
        fields = (
            FormField("question", "Question", proposal.question),
            FormField("answer", "Answer (public: remove personal details)", proposal.text),
        )
        return Form(f"approve:{proposal.answer_id or ''}", "Save a public answer", fields)

    def pressed(self, action: str, values: Mapping[str, str], actor: str) -> Post | None:
        match action.split(":"):
            case ["verify", answer_id]:
                with self._desk.database.reading() as session:
                    return verify_view(session, self._settings, answer_id)
            case ["console"]:
                link = f"[Open the console](<{self._console_link(actor)}>)"
                return Post(f"{link}. The link works once, for ten minutes.")
            case ["undo", action_id]:
                return Post(
                    f"Undone: ~~{literal(self._desk.undo(int(action_id), actor).summary)}~~"
                )
        done = self._carry_out(action, values, actor)
        if done is None:
            return None
        return Post(literal(done.summary), buttons=(Button(f"undo:{done.id}", "Undo"),))

    def _carry_out(self, action: str, values: Mapping[str, str], actor: str) -> ActionRow | None:
        desk = self._desk
        match action.split(":"):
            case ["mark", answer_id, number, verdict]:
                return desk.verdicts.on_citation(answer_id, int(number), Verdict(verdict), actor)
            case ["approve", answer_id]:
                question, text = values.get("question", ""), values.get("answer", "")
                return desk.approvals.approve(question, text, actor, answer_id or None)
            case ["claim", row_id]:
                return desk.handovers.claim(int(row_id), actor)
            case ["resolve", row_id]:
                return desk.handovers.resolve(int(row_id), actor)
            case ["handback", row_id]:
                return desk.handovers.hand_back(desk.handovers.conversation_of(int(row_id)), actor)
            case ["correct", row_id]:
                return desk.recalls.correct(int(row_id), actor)
            case ["dismiss", row_id]:
                return desk.recalls.dismiss(int(row_id), actor)
            case ["send", answer_id]:
                return desk.drafts.send(answer_id, actor)
            case ["discard", answer_id]:
                return desk.drafts.discard(answer_id, actor)
            case ["resume"]:
                return desk.pause.set(False, actor)
        return None
