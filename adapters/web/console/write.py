"""Writing an approved answer. Nothing is replaced or masked that the agent has not been shown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from fastapi import APIRouter, Request, Response

from adapters.web.addresses import own_page
from adapters.web.console.access import Fields, SignedIn
from adapters.web.console.actions import RowId, showing
from adapters.web.pages import page
from bot.history.drafts import Resolution, Resolutions
from bot.insights.gaps import questions_of
from bot.rehearsal.tables import RehearsedRow
from bot.staff.actions import Desk
from bot.staff.approvals import (
    LONGEST_ANSWER,
    LONGEST_QUESTION,
    Conflict,
    as_seen,
    document_in,
    refuse_unless_fit,
)
from bot.staff.approved import ApprovedAnswers
from bot.staff.audit import ActionRefused
from bot.staff.handover.handovers import unresolved_handover
from bot.staff.masking import Sensitive, sensitive_in
from bot.staff.proposals import Proposal, Proposals
from bot.staff.tables import HandoverRow
from bot.store.tables import AnswerRow, ConversationRow
from retrieval.tables import DocumentRow
from storage.database import Database
from storage.values import storable

LIBRARY = "/library"
# More than a form lists.
MOST_OTHERS = 20


@dataclass(frozen=True)
class Form:
    question: str
    text: str
    back: str
    listed: Sequence[str] = ()
    """The bot's answers whose questions it may answer."""
    closes: Sequence[str] = ()
    edits: str = ""
    """The approved answer that was opened for editing, `as_seen`."""
    replaces: Sequence[str] = ()
    keep: Sequence[str] = ()
    shown: Sequence[str] = ()
    """The ids of similar answers and the keys of sensitive values that the agent has seen."""
    waiting: str = ""
    """The conversation of a customer who will not be sent this."""
    origin: Resolution | None = None
    """The reply that the text was drafted from."""

    @property
    def wording(self) -> tuple[str, str]:
        return " ".join(self.question.split()), self.text.strip()

    def clashes_with(self, row: DocumentRow) -> bool:
        """A question has one answer."""
        is_same = row.title.casefold() == self.wording[0].casefold()
        return is_same and as_seen(row) not in self.replaces

    @classmethod
    def sent_as(cls, fields: Mapping[str, str]) -> "Form":
        def ticked(prefix: str) -> list[str]:
            return [value for name, value in fields.items() if name.startswith(prefix)]

        return cls(
            **{
                name: fields.get(name, "")
                for name in ("question", "text", "back", "edits", "waiting")
            },
            listed=fields.get("listed", "").split() or ticked("closes-"),
            closes=ticked("closes-"),
            replaces=ticked("replaces-")[:MOST_OTHERS],
            keep=ticked("keep-"),
            shown=fields.get("shown", "").split(),
            origin=None,
        )


@dataclass(frozen=True)
class Checks:
    edited: DocumentRow | None = None
    similar: Sequence[DocumentRow] = ()
    sensitive: Sequence[Sensitive] = ()

    @property
    def names(self) -> list[str]:
        return [*(row.external_id for row in self.similar), *(each.key for each in self.sensitive)]


def write_routes(
    database: Database,
    desk: Desk,
    proposals: Proposals,
    approved: ApprovedAnswers,
    resolutions: Resolutions,
) -> APIRouter:
    router = APIRouter()

    def checks_on(form: Form) -> Checks:
        edited = approved.get(document_in(form.edits))
        ticked = [row for each in form.replaces if (row := approved.get(document_in(each)))]
        # Whoever only mends an answer's text has weighed it against the others before.
        is_new = edited is None or edited.title != form.question
        alike = approved.like(form.question, form.text) if is_new else []
        similar = {row.id: row for row in [*ticked, *alike] if row.id != (edited and edited.id)}
        public = [text for row in [edited, *ticked] if row for text in (row.title, row.text)]
        written = (form.question[: 2 * LONGEST_QUESTION], form.text[:LONGEST_ANSWER])
        return Checks(edited, list(similar.values()), sensitive_in(*written, public=public))

    def show(
        request: Request,
        form: Form,
        checks: Checks | None = None,
        refusal: ActionRefused | None = None,
    ) -> Response:
        """`checks` are given when they have held a sent form back."""
        found = checks or checks_on(form)
        conflict = refusal if isinstance(refusal, Conflict) else None
        is_outrun = bool(conflict and conflict.document_id == document_in(form.edits))
        if is_outrun:  # the page shows what stands now, so sending it again is a decision
            form = replace(form, edits=as_seen(found.edited) if found.edited else "")
            found = checks_on(form)
        elif conflict and (theirs := approved.get(conflict.document_id)):
            others = [row for row in found.similar if row.id != theirs.id]
            found = replace(found, similar=[theirs, *others])
        return page(
            request,
            "write",
            409 if refusal or (checks and any(map(form.clashes_with, found.similar))) else 200,
            form=form,
            back=own_page(form.back, LIBRARY),
            checks=found,
            questions=questions_of(database, form.listed),
            problem=str(refusal or ""),
            conflict=conflict,
            is_outrun=is_outrun,
            held_back=checks is not None and refusal is None,
            as_seen=as_seen,
            editor_of=approved.editor_of,
            longest_question=LONGEST_QUESTION,
            longest_answer=LONGEST_ANSWER,
        )

    def form_for(draft: Proposal, closes: Sequence[str], back: str) -> Form:
        wrong = [draft.replaces] if draft.replaces else map(as_seen, approved.voted_down_in(closes))
        form = Form(draft.question, draft.text, back, closes, closes, replaces=list(wrong))
        is_of_one = len(closes) == 1
        return replace(form, waiting=_waiting_after(database, closes[0])) if is_of_one else form

    @router.post("/gaps/write")  # a large gap's ids would not fit in a URL
    def write_for_gap(request: Request, fields: Fields) -> Response:
        question = proposals.from_answer(fields.get("typical", "")).question
        closes = list(questions_of(database, fields.get("id", "").split()))
        found = resolutions.in_threads_of(closes) or resolutions.like(question)
        text = proposals.from_words(found.asked, found.text, found.names).text if found else ""
        form = form_for(Proposal(question, text), closes, fields.get("back", "/gaps"))
        return show(request, replace(form, origin=found))

    def form_from_rehearsal(row_id: int, back: str) -> Form:
        if (row := database.get(RehearsedRow, row_id)) is None:
            raise ActionRefused("That question is no longer stored.")
        draft = proposals.from_words(row.question, row.said * row.is_solved, row.names)
        origin = Resolution(row.said, row.link) if row.is_solved else None
        return Form(draft.question, draft.text, back, origin=origin)

    @router.get("/write")
    def write(
        request: Request,
        answer: str = "",
        approved: str = "",
        handover: RowId = None,
        ticket: RowId = None,
        rehearsed: RowId = None,
        back: str = "",
    ) -> Response:
        if rehearsed is not None:
            return show(request, form_from_rehearsal(rehearsed, back or "/rehearsals"))
        closes = storable(answer).split()[:1]
        if handover is not None:
            form = form_for(proposals.from_handover(handover), closes, back or "/review")
            row = database.get(HandoverRow, handover)
            return show(request, replace(form, waiting=str(row.conversation_id) if row else ""))
        if ticket is not None or closes:
            draft = (
                proposals.in_place_of(closes[0])
                if ticket is None
                else proposals.from_ticket(ticket)
            )
            return show(request, form_for(draft, closes, back or "/review"))
        draft = proposals.from_approved(storable(approved)) if approved else Proposal("", "")
        return show(
            request, Form(draft.question, draft.text, back or LIBRARY, edits=draft.replaces)
        )

    @router.post("/write")
    def publish(request: Request, fields: Fields, agent: SignedIn) -> Response:
        form = Form.sent_as(fields)
        written = {"question": form.question, "answer": form.text, "closes": " ".join(form.closes)}
        written["id"] = "".join(form.closes[:1])
        try:
            if "checked" not in fields:  # a script's post has been shown nothing
                return showing(desk.perform("approve", agent.name, **written), form.back)
            refuse_unless_fit(form.question, form.text)
            checks = checks_on(form)
            is_as_opened = form.edits == (as_seen(checks.edited) if checks.edited else "")
            is_there = any((r.title, r.text) == form.wording for r in checks.similar)
            if is_as_opened and not is_there and set(checks.names) - set(form.shown):
                return show(request, form, checks)
            replaces, keep = " ".join([form.edits, *form.replaces]), " ".join(form.keep)
            done = desk.perform("publish", agent.name, **written, replaces=replaces, keep=keep)
        except ActionRefused as refusal:
            return show(request, form, refusal=refusal)
        return showing(done, form.back)

    return router


def _waiting_after(database: Database, answer_id: str) -> str:
    """The answer's conversation, if its customer waits for a person."""
    with database.reading() as session:
        answer = session.get(AnswerRow, answer_id)
        if answer is None or answer.conversation_id is None:
            return ""
        conversation = session.get(ConversationRow, answer.conversation_id)
        handover = unresolved_handover(session, conversation) if conversation else None
        return str(handover.conversation_id) if handover else ""
