"""An answer's exact passages, with the buttons to judge each one."""

from sqlmodel import Session, select

from bot.answers import Citation
from bot.chat import Button, Post
from bot.markdown import gist, link_to, literal
from bot.settings import BotSettings
from bot.staff.audit import stored
from bot.staff.tables import Verdict
from bot.staff.verdicts import standing_verdicts, still_verifies
from bot.store.answers import citations_of
from bot.store.tables import AnswerRow
from retrieval.documents import Kind
from retrieval.tables import DocumentRow

_LABELS = {
    Verdict.CORRECT: "Correct",
    Verdict.OUTDATED: "Outdated",
    Verdict.IRRELEVANT: "Not relevant here",
}


def verify_view(session: Session, settings: BotSettings, answer_id: str) -> Post:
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
        is_current = article is not None and article.version == cited.version
        buttons += [
            Button(f"mark:{answer_id}:{cited.number}:{verdict}", f"[{cited.number}] {label}")
            for verdict, label in _LABELS.items()
            if is_current or verdict is Verdict.IRRELEVANT
        ]
        if article and article.kind == Kind.TICKET:
            buttons.append(Button(f"learn:ticket:{article.id}", f"[{cited.number}] Use ticket"))
    buttons.append(Button(f"learn:answer:{answer_id}", "Write a better answer"))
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
