"""Answers that agents wrote or approved. They are public articles of a source of their own.

One keeps its id when it is reworded or replaced, so recalls and taught wordings follow it.
"""

from collections.abc import Sequence
from typing import Any

from sqlmodel import select

from bot.markdown import gist
from bot.staff.approved import approved_as, approved_for, last_change_of, last_editor_of, quoted_in
from bot.staff.audit import ActionRefused, Step
from bot.staff.closures import answered_by, close_gap, reopens, unanswered_among
from bot.staff.masking import masked
from bot.staff.tables import ActionRow
from bot.staff.teaching import lessons
from retrieval.documents import APPROVED_SOURCE, Document, DocumentKey, digest
from retrieval.tables import DocumentRow, WordingRow
from retrieval.wordings import passages_of
from storage.values import counted, now

LONGEST_QUESTION = 300
LONGEST_ANSWER = 20_000


class Conflict(ActionRefused):
    """The approved answer `document_id` is not as the agent saw it. `row` is what stands now."""

    def __init__(self, message: str, document_id: str, row: DocumentRow | None) -> None:
        super().__init__(message)
        self.document_id, self.row = document_id, row


def as_seen(row: DocumentRow) -> str:
    """Names an approved answer with the text that an agent was shown."""
    return f"{row.external_id}@{row.version}"


def document_in(seen: str) -> str:
    return seen.partition("@")[0]


def publish(
    step: Step,
    id: str = "",
    replaces: str = "",
    question: str = "",
    answer: str = "",
    closes: str = "",
    keep: str = "",
) -> ActionRow:
    """It overwrites only the answers that `replaces` lists, each `as_seen`.

    `id` is the bot's answer that it improves on, and `closes` lists those that leave Gaps.
    `keep` lists the keys of what is not to be masked.
    """
    refuse_unless_fit(question, answer)
    seen = {document_in(each): each for each in replaces.split()}
    old = {document_id: approved_as(step.session, document_id) for document_id in seen}
    public = [text for row in old.values() if row for text in (row.title, row.text)]
    safe = masked(question, answer, public=public, keep=keep.split())
    after = [" ".join(safe.texts[0].split()), safe.texts[1]]
    refuse_unless_fit(*after)
    same = approved_for(step.session, after[0])
    # Publishing what stands there already overwrites nothing, whoever wrote it.
    is_there = same is not None and _wording(same) == after
    for document_id, row in old.items():
        if (row and as_seen(row)) != seen[document_id] and not (is_there and row in (same, None)):
            raise _changed(step, document_id, row, "Yours has not been published.")
    if same and not is_there and same.external_id not in seen:
        editor = last_editor_of(step.session, same.external_id)
        message = f"{editor} has published an answer to this question. Yours has not replaced it."
        raise Conflict(message, same.external_id, same)
    replaced = {row.external_id: row for row in [same, *old.values()] if row}
    return _publish(step, id, closes.split(), after, list(replaced.values()), safe.note)


def approve(
    step: Step, id: str = "", question: str = "", answer: str = "", closes: str = ""
) -> ActionRow:
    """For a sender that has seen nothing.

    It replaces the answer to the same question and the one that `id` was voted down for, and
    says so.
    """
    old = [approved_for(step.session, question), *quoted_in(step.session, [id], wrongly=True)]
    replaces = " ".join(as_seen(row) for row in old if row)
    return publish(step, id, replaces, question, answer, closes)


def withdraw(step: Step, id: str, version: str = "") -> ActionRow:
    """`version` is the one that the agent read."""
    row = approved_as(step.session, id)
    if row is None:
        done = last_change_of(step.session, id)
        is_it = done and not done.undone_at and not done.details["after"]
        refusal = "That approved answer has been withdrawn already."
        return step.repeated(done if is_it else None, refusal)
    if version and version != row.version:
        now_says = f"It now says: “{gist(row.text, 300)}” Read it, and withdraw it if it should go."
        raise _changed(step, id, row, f"Nothing was withdrawn. {now_says}")
    summary = f"Withdrew the answer to “{row.title}”"
    return step.record(summary, **_change(step, id, None))


def undo(step: Step, done: ActionRow) -> None:
    changes = [done.details, *done.details.get("merged", [])]
    if any(_wording(approved_as(step.session, c["document"])) != c["after"] for c in changes):
        raise ActionRefused("That answer has been changed since. Undo the later change first.")
    if all(c["before"] == c["after"] for c in changes) and not reopens(step.session, done):
        raise ActionRefused("That left the answer as it was, so there is nothing to undo.")
    for change in changes:
        document_id, before = change["document"], change["before"]
        same = approved_for(step.session, before[0]) if before else None
        if same and same.external_id != document_id:
            raise ActionRefused(f"“{same.title}” has another answer now. Withdraw that one first.")
        _change(step, document_id, before)
        if taught := change.get("taught"):
            row = approved_as(step.session, document_id)
            for opening in passages_of(step.session, row.id if row else 0)[:1]:
                lessons.teach(step, taught, opening)


def refuse_unless_fit(question: str, answer: str) -> None:
    if not question.strip() or not answer.strip():
        raise ActionRefused("An approved answer needs both a question and an answer.")
    if len(" ".join(question.split())) > LONGEST_QUESTION or len(answer.strip()) > LONGEST_ANSWER:
        raise ActionRefused(
            f"That is too long. Keep the question to {LONGEST_QUESTION} characters "
            f"and the answer to {LONGEST_ANSWER:,}."
        )


def _publish(
    step: Step,
    answer_id: str,
    closes: list[str],
    after: list[str],
    replaced: Sequence[DocumentRow],
    note: str,
) -> ActionRow:
    """It takes the place of the first of `replaced`, and the others go."""
    session, others = step.session, [row.external_id for row in replaced[1:]]
    document_id = replaced[0].external_id if replaced else _free_id(step, after[0])
    lost = [row for row in replaced if _wording(row) != after]
    summary = f"Approved a public answer to “{after[0]}”{_in_place_of(step, lost, after[0])}"
    if replaced and not lost and not replaced[0].suspended:
        if not (waiting := unanswered_among(session, [answer_id, *closes])):
            done = last_change_of(session, document_id)
            is_it = done and not done.undone_at
            return step.repeated(done if is_it else None, "That answer is published already.")
        summary = f"The answer to “{after[0]}” now covers {counted(len(waiting), 'more question')}."
    closes += [each for other in others for each in answered_by(session, other)]
    merged = [_change(step, other, None) for other in others]
    change = _change(step, document_id, after)
    if (row := approved_as(session, document_id)) and row.suspended:
        raise ActionRefused(
            "This text is marked outdated, so nobody would get it. Change the answer, or restore "
            "it on the console's Review page."
        )
    if note and not summary.endswith("."):
        summary += "."
    done = step.record(summary + note, answer_id or None, **change, merged=merged)
    return close_gap(step, closes, done)


def _in_place_of(step: Step, lost: Sequence[DocumentRow], question: str) -> str:
    def named(row: DocumentRow) -> str:
        editor = last_editor_of(step.session, row.external_id)
        which = "the earlier one" if row.title == question else f"the answer to “{row.title}”"
        return which if editor == step.actor else f"{which} by {editor}"

    return f", in place of {' and '.join(map(named, lost))}." if lost else ""


def _changed(step: Step, document_id: str, row: DocumentRow | None, outcome: str) -> Conflict:
    editor, what = last_editor_of(step.session, document_id), "changed" if row else "withdrawn"
    message = f"{editor} has {what} that approved answer since you opened it. {outcome}"
    return Conflict(message, document_id, row)


def _free_id(step: Step, question: str) -> str:
    document_id = digest(question.casefold())[:12]
    while approved_as(step.session, document_id):  # it once had this question
        document_id = digest(document_id)[:12]
    return document_id


def _change(step: Step, document_id: str, after: list[str] | None) -> dict[str, Any]:
    """Stores or deletes one, and returns what undoing that needs."""
    row = approved_as(step.session, document_id)
    change: dict[str, Any] = {"document": document_id, "before": _wording(row), "after": after}
    if row and after is None:  # its wordings go with it
        taught = step.session.exec(select(WordingRow.answer_id).filter_by(document_id=row.id))
        change["taught"] = list(filter(None, taught))
    if change["before"] != after:
        document = Document(document_id, after[0], after[1], updated_at=now()) if after else None
        step.library.replace(step.session, APPROVED_SOURCE, DocumentKey(document_id), document)
    return change


def _wording(row: DocumentRow | None) -> list[str] | None:
    return [row.title, row.text] if row else None
