"""What the staff buttons do in chat. What they return is seen only by the agent who pressed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from sqlmodel import Session, select

from bot.answers import Citation
from bot.chat import Button, Click, Form, FormField, Post
from bot.markdown import gist, link_to, literal, quoted
from bot.phrases import Phrases
from bot.settings import BotSettings
from bot.staff.actions import Desk
from bot.staff.approvals import Conflict
from bot.staff.audit import NOTHING_CHANGED, ActionRefused, actor_of, stored
from bot.staff.corrections import correction_for, open_recall
from bot.staff.proposals import Proposals
from bot.staff.status import status_of
from bot.staff.tables import DraftRow, IncidentRow, Verdict
from bot.staff.verdicts import restore_button, standing_verdicts, still_verifies
from bot.store.answers import citations_of
from bot.store.tables import AnswerRow
from retrieval.documents import Kind
from retrieval.escaping import code_block
from retrieval.tables import DocumentRow
from storage.database import Database

_LABELS = {
    Verdict.CORRECT: "Correct",
    Verdict.OUTDATED: "Outdated",
    Verdict.IRRELEVANT: "Not relevant here",
}


@dataclass
class StaffViews:
    """The buttons that only show something."""

    database: Database
    proposals: Proposals
    settings: BotSettings
    phrases: Phrases
    console_link: Callable[[str], str]
    report: Callable[[], str]

    def form_for(self, action: str) -> Form | None:
        match action.split(":"):
            case ["learn", "article", answer_id]:
                field = FormField("article", "The link or title of the article")
                return Form(f"teach:{answer_id}", "Point at an article", (field,))
            case ["write", handover_id]:
                field = FormField("text", "Your reply, as the customer will see it")
                return Form(f"reply:{handover_id}", "Reply to the customer", (field,))
            case ["write-notice", incident_id]:
                with self.database.reading() as session:
                    notice = stored(session, IncidentRow, int(incident_id), "Incident").notice
                field = FormField("notice", "The notice, as customers will see it", notice)
                return Form(f"incident:{incident_id}", "Post a notice", (field,))
            case ["edit", answer_id]:
                with self.database.reading() as session:
                    draft = stored(session, DraftRow, answer_id, "Draft")
                field = FormField("text", "The reply, in Markdown", draft.post["text"])
                return Form(f"send:{answer_id}", "Edit and send", (field,))
            case ["reword", recall_id]:
                with self.database.reading() as session:
                    text = correction_for(open_recall(session, int(recall_id)), self.phrases)
                field = FormField("text", "The correction, as customers will see it", text)
                return Form(f"correct:{recall_id}", "Edit and post", (field,))
            case ["learn", "answer", answer_id]:
                proposal = self.proposals.in_place_of(answer_id)
            case ["learn", "approved", document_id, answer_id]:
                proposal = self.proposals.from_approved(document_id, answer_id)
            case ["learn", "handover", row_id]:
                proposal = self.proposals.from_handover(int(row_id))
            case ["learn", "thread", row_id]:
                proposal = self.proposals.from_conversation(int(row_id))
            case ["learn", "ticket", row_id]:
                proposal = self.proposals.from_ticket(int(row_id))
            case _:
                return None
        fields = (
            FormField("question", "Question", proposal.question),
            FormField("answer", "Answer (public, with the question as title)", proposal.text),
        )
        title = "Replace a public answer" if proposal.replaces else "Both fields go public"
        return Form(f"publish:{proposal.answer_id or ''}:{proposal.replaces}", title, fields)

    def view_for(self, action: str, actor: str) -> Post | None:
        match action.split(":"):
            case ["verify", answer_id]:
                with self.database.reading() as session:
                    return _verify_view(session, self.settings, answer_id)
            case ["status"]:
                with self.database.reading() as session:
                    return Post(status_of(session))
            case ["report"]:
                return Post(self.report())
            case ["console"]:
                link = f"[Open the console](<{self.console_link(actor)}>)"
                return Post(f"{link}. The link works once, for ten minutes.")
        return None


def press(desk: Desk, session: Session, click: Click) -> Post:
    name, *ids = click.action.split(":")
    arguments = dict(zip(desk.actions[name].check.model_fields, ids, strict=False))
    try:
        done = desk.perform_in(session, name, actor_of(click.person), {**click.values, **arguments})
    except Conflict as conflict:
        return _side_by_side(conflict, arguments.get("id", ""), click.values)
    except ActionRefused as refusal:
        return Post(literal(str(refusal)), buttons=refusal.fixes)
    if done.undone_at:
        return Post(f"Undone: ~~{literal(done.summary)}~~")
    lines = [f"{NOTHING_CHANGED} " * done.is_repeat + literal(done.summary)]
    if name in ("publish", "approve"):
        before, after = done.details["before"], done.details["after"]
        lines += ["Anyone who asks can now get exactly this:", _approved(*after)]
        if before and before != after:
            lines += ["It replaced this:", _approved(*before)]
    buttons = (Button(f"undo:{done.id}", "Undo"),) if done.can_be_undone else ()
    return Post("\n\n".join(lines), buttons=buttons)


def _side_by_side(conflict: Conflict, answer_id: str, typed: Mapping[str, str]) -> Post:
    """A chat's form closes when it is sent, so the agent's words are handed back."""
    lines, row = [literal(str(conflict))], conflict.row
    if row:
        lines += ["This is public now:", _approved(row.title, row.text)]
    if yours := typed.get("answer"):
        lines += ["Yours, to copy:", code_block(f"{typed.get('question', '')}\n\n{yours}", "")]
    edit = Button(f"learn:approved:{conflict.document_id}:{answer_id}", "Edit the public one")
    return Post("\n\n".join(lines), buttons=(edit,) if row else ())


def _approved(question: str, text: str) -> str:
    return quoted(f"**{literal(question)}**\n\n{text}")


def _verify_view(session: Session, settings: BotSettings, answer_id: str) -> Post:
    """An answer's exact passages, with the buttons to judge each one."""
    answer = stored(session, AnswerRow, answer_id, "Answer")
    lines = [f"Sources for “{literal(gist(answer.question, 200))}”"]
    buttons = []
    for cited in citations_of(session, answer_id):
        its_article = select(DocumentRow).filter_by(
            source=cited.source, external_id=cited.id, locale=cited.locale
        )
        article = session.exec(its_article).first()
        standing = _standing(session, settings, cited, article)
        lines += [f"**\\[{cited.number}\\] {link_to(cited.label, cited.url)}** · {standing}"]
        lines += [cited.quote]
        current = article if article and article.version == cited.version else None
        if current and current.suspended:
            buttons.append(restore_button(current, f"[{cited.number}] Restore"))
        buttons += [
            Button(f"mark:{answer_id}:{cited.number}:{verdict}", f"[{cited.number}] {label}")
            for verdict, label in _LABELS.items()
            if (current and not current.suspended) or verdict is Verdict.IRRELEVANT
        ]
        if article and article.kind == Kind.TICKET:
            buttons.append(Button(f"learn:ticket:{article.id}", f"[{cited.number}] Use ticket"))
    buttons.append(Button(f"learn:answer:{answer_id}", "Write a better answer"))
    buttons.append(Button(f"learn:article:{answer_id}", "Point at an article"))
    footnote = f"Answer {answer_id} · confidence {answer.confidence:.0%}"
    return Post("\n\n".join(lines), footnote=footnote, buttons=tuple(buttons))


def _standing(
    session: Session, settings: BotSettings, cited: Citation, article: DocumentRow | None
) -> str:
    if article is None:
        return "removed since this answer"
    judged = standing_verdicts(session, [cited.version]).get(cited.version)
    if article.version != cited.version:
        lapsed = judged is not None and judged.verdict == Verdict.CORRECT
        return "edited since this answer" + (", so its verification has lapsed" if lapsed else "")
    if judged is None:
        return "not verified"
    signature = f"by {literal(judged.actor)} on {judged.at:%Y-%m-%d}"
    if judged.verdict == Verdict.OUTDATED:
        return f"marked outdated {signature}"
    return f"verified {signature}" + ("" if still_verifies(judged, settings) else ", now lapsed")
