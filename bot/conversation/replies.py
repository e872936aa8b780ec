"""How an answer looks in chat."""

from bot.answering.picks import choice_label
from bot.answers import Answer, Outcome
from bot.chat import Button, Post, Reference
from bot.markdown import quoted
from bot.phrases import Phrases
from retrieval.documents import Audience


def post_for(answer: Answer, phrases: Phrases, reaches_staff: bool, direct: bool) -> Post:
    if answer.outcome is Outcome.CHAT:
        return Post(answer.text)
    can_hand_over = reaches_staff and answer.question.scope.audience is Audience.PUBLIC
    person = (person_button(answer.id, phrases),) if can_hand_over else ()
    if answer.outcome is Outcome.FAILED:
        return Post(answer.text, buttons=person)
    is_quote = answer.outcome is Outcome.ANSWERED and answer.text == answer.citations[0].quote
    footnote = phrases("quoted_footnote" if is_quote else "footnote", id=answer.id)
    if not answer.citations:
        offer = f" {phrases('offer_a_person')}" if person else ""
        return Post(answer.text + offer, footnote=footnote, buttons=person)
    picks = _pick_buttons(answer)
    text = f"{answer.text}\n\n{phrases('pick_another')}" if picks else answer.text
    buttons = (
        *picks,
        Button(f"vote:up:{answer.id}", phrases("vote_up")),
        Button(f"vote:down:{answer.id}", phrases("vote_down")),
        *person,
        *([] if direct else [Button(f"verify:{answer.id}", phrases("verify"), in_menu=True)]),
    )
    references = tuple(Reference(c.number, c.label, c.url, c.note) for c in answer.citations)
    return Post(text, references, footnote, buttons)


def _pick_buttons(answer: Answer) -> list[Button]:
    """For each suggested article whose passage is not shown."""
    return [
        Button(f"pick:{answer.id}:{citation.number}", choice_label(citation), group="picks")
        for citation in answer.citations[1:]
        if answer.outcome is Outcome.SUGGESTED and quoted(citation.quote) not in answer.text
    ]


def person_button(answer_id: str, phrases: Phrases) -> Button:
    return Button(f"person:{answer_id}", phrases("talk_to_a_person"))
