"""Answers as text for a terminal."""

from collections.abc import Sequence
from typing import Any

from bot.answers import Answer, Citation, offer_id
from bot.store.answers import LoggedAnswer


def answer_text(answer: Answer) -> str:
    sources = "\n".join(_source_line(citation) for citation in answer.citations)
    status = f"({answer.outcome}, confidence {answer.confidence:.2f}; answer {answer.id})"
    return "\n\n".join(block for block in (answer.text, sources, status) if block)


def explanation(logged: LoggedAnswer, current_versions: Sequence[str | None]) -> str:
    answer, trace = logged.answer, logged.answer.trace
    facts = {
        "Answer": f"{answer.id}, {logged.created_at:%Y-%m-%d %H:%M} UTC, from {logged.origin}",
        "Audience": answer.question.scope.audience,
        "Question": answer.question.text,
        "Searched": trace.get("searched") if trace.get("searched") != answer.question.text else "",
        "Picked": f"from the suggestions of answer {offer_id(answer.id)}" if answer.is_pick else "",
        "Outcome": answer.outcome + ("" if logged.shown else " (nothing was posted)"),
        "Confidence": _confidence(answer),
        **_writing(trace.get("writer", {})),
        "Error": trace.get("error"),
        "Votes": f"{logged.votes_up} up, {logged.votes_down} down",
        "Time": ", ".join(f"{stage} {ms:.0f} ms" for stage, ms in _times(answer).items()),
    }
    blocks = [
        "\n".join(f"{name:<12}{_indented(str(fact), 12)}" for name, fact in facts.items() if fact)
    ]
    blocks += [_stage(name, rows) for name, rows in trace.get("stages", {}).items() if rows]
    for citation, current in zip(answer.citations, current_versions, strict=True):
        since = {citation.version: "current", None: "since removed"}.get(current, "since changed")
        where = f"{citation.source}/{citation.id}, version {citation.version} ({since})"
        blocks.append(f"{_source_line(citation)}\n    {where}\n    {_indented(citation.quote, 4)}")
    return "\n\n".join(blocks)


def _source_line(citation: Citation) -> str:
    note = f" ({citation.note})" if citation.note else ""
    return f"[{citation.number}] {citation.label}{note}  {citation.url or ''}".rstrip()


def _confidence(answer: Answer) -> str:
    if "confidence" not in answer.trace:
        return ""
    signals = ", ".join(f"{name} {value:g}" for name, value in answer.trace["confidence"].items())
    return (
        f"{answer.confidence:.2f} against a threshold of {answer.trace['threshold']:.2f}\n{signals}"
    )


def _writing(facts: dict[str, Any]) -> dict[str, str]:
    if not facts:
        return {}
    result = ": ".join(filter(None, [facts.get("result"), facts.get("reason")]))
    return {
        "Reworded": "\n".join(facts["searches"]),
        "Writer": f"{facts['model']}, {result}" if result else "",
        "Read": ", ".join(facts.get("passages", [])),
        "Failed": facts.get("sentence", ""),
        "Not posted": facts.get("reply", ""),
        "Tokens": f"{facts['prompt_tokens']} read, {facts['reply_tokens']} written; "
        f"calls: {facts['calls']}",
    }


def _times(answer: Answer) -> dict[str, float]:
    return {**answer.trace.get("ms", {}), "total": answer.ms}


def _stage(name: str, rows: Sequence[dict[str, Any]]) -> str:
    lines = [
        f"{rank:>4}. {row['score']:>8.3f}  {row['source']}/{row['id']} ¶{row['passage'] + 1}"
        for rank, row in enumerate(rows, 1)
    ]
    return "\n".join([name, *lines])


def _indented(text: str, spaces: int) -> str:
    return text.replace("\n", "\n" + " " * spaces)
