from bot.answers import Answer, Citation, Outcome, Question
from bot.conversation.repeats import Shown
from retrieval.documents import Kind

OPEN = (
    "Open the workspace settings from the menu at the top right, and choose the tab named Billing."
)
PAY = "Enter the number of the new card, and confirm it with the code that your bank sends to you."
DONE = "From the next month on we charge the new card, and we remove the old one from our records."


def answer(*paragraphs, section="Cards"):
    quote = "\n\n".join(paragraphs)
    citation = Citation(1, "a", "help", "en", Kind.ARTICLE, "v1", "Billing", section, None, quote)
    return Answer(Question("?"), Outcome.ANSWERED, quote, citations=(citation,))


def after(first, second):
    return Shown([first]).without_repeats(second, "See above.")


def test_most_of_the_same_section_is_a_repeat():
    assert after(answer(OPEN, PAY), answer(OPEN, PAY, DONE)) is None


def test_the_same_words_in_another_section_are_a_repeat():
    assert after(answer(OPEN, PAY), answer(PAY, section="Copy")) is None


def test_steps_that_differ_in_a_few_words_are_new():
    other = answer(OPEN.replace("Billing", "Team"), section="Members")
    assert after(answer(OPEN.replace("right", "left")), other) == other


def test_paragraph_that_was_shown_gives_way_to_a_pointer():
    second = after(answer(OPEN), answer("**First**", OPEN, PAY, DONE))
    assert second.text == f"See above.\n\n{PAY}\n\n{DONE}"
