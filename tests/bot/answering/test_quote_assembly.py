import pytest

from bot.answering.quote_assembly import QUOTE_CHARACTERS, SHORT_QUOTE, Piece, assemble, opening
from bot.answering.quote_parts import GAP, parts_of
from bot.staff.quote_diff import replacement_for
from retrieval.chunking import chunk

FILLER = "This paragraph is about something else, and goes on for a while. " * 5


def quote(markdown, *around, hedged=False):
    """The parts that hold those words share the chance, and the first words get the most."""
    pieces = [
        Piece(part, passage, passage.section, position, titled=False)
        for passage in chunk("Guide", markdown, len, 100_000)
        for position, part in enumerate(parts_of(passage.body))
    ]
    odds = [sum(0.8**n for n, words in enumerate(around) if words in p.part.text) for p in pieces]
    text, _ = assemble(pieces, [each / sum(odds) for each in odds], True, hedged)
    assert replacement_for(text, markdown) is None, "an unchanged article must cause no recall"
    return text


def steps(count):
    return "\n".join(f"{n}. Do part {n} of the work, and check it." for n in range(1, count + 1))


def test_the_likeliest_section_leads_and_a_sure_quote_stops():
    markdown = (
        f"## Export\n\nChoose Export.\n\n## Import\n\n{FILLER}\n\nDrop it.\n\n## X\n\n{FILLER}"
    )
    assert quote(markdown, "Drop") == "Drop it."
    assert quote(markdown, "Drop", "Choose") == "Drop it.\n\n**Export**\n\nChoose Export."


@pytest.mark.parametrize(
    "whole",
    [
        f"Here's how:\n\n{steps(20)}",
        "1. Stop it.\n\n```sh\nstop\n```\n\n2. Do part 19 with:\n\n```sh\nstart\n```",
        "Step 1: Stop it.\n\nWait a little.\n\nStep 2: Do part 19 now.",
        "\n".join(
            [*(f"- Click part {n} of the form, then wait." for n in range(20)), "- It is done."]
        ),
        "Do part 19 like this:\n\n**On a phone:**\n\n- Tap it.",
        "Do part 19 as shown here:\n\n![Menu](https://example.com/menu.png)",
    ],
)
def test_steps_are_whole_and_a_lead_in_has_what_it_announces(whole):
    assert quote(f"{FILLER}\n\n{whole}", "part 19 ") == whole


def test_steps_too_many_to_quote_still_start_at_their_first():
    text = quote(f"Here's how:\n\n{steps(90)}", "part 80 ")
    assert text.startswith(f"Here's how:\n\n{steps(1)}\n\n{GAP}\n\n80. Do part 80")


def test_steps_under_headings_come_together():
    text = quote("## Step 1: Stop\n\nStop it.\n\n## Step 2: Start\n\nStart it.", "Start it")
    assert text == "Stop it.\n\n**Step 2: Start**\n\nStart it."


def test_steps_under_headings_go_on_as_far_as_they_fit():
    markdown = f"## Step 1: Stop\n\nStop it.\n\n## Step 2: Start\n\nStart it.\n\n{FILLER * 5}"
    assert quote(markdown, "Stop it").startswith("Stop it.\n\n**Step 2: Start**\n\nStart it.")


def test_commands_keep_their_order_and_no_introduction_comes_last():
    markdown = f"{FILLER}\n\n## User\n\n```sh\nadduser\n```\n\n## Code\n\n```sh\nsu\n```"
    text = quote(markdown, "su\n", "adduser", "something else")
    assert text == "```sh\nadduser\n```\n\n**Code**\n\n```sh\nsu\n```"


def test_a_hedged_quote_stays_short():
    markdown = "\n\n".join(f"{n}th. {FILLER}" for n in range(5))
    sure, hedged = (quote(markdown, "th. ", hedged=hedged) for hedged in (False, True))
    assert len(hedged) <= SHORT_QUOTE < len(sure)


def test_a_solution_comes_with_its_own_cause():
    note = "## E{0}\n\n### Cause\n\nCause {0}.\n\n### Solution\n\nFix {0}.\n\n"
    text = quote(note.format(1) + note.format(2), "Cause 2")
    assert text == "**Cause**\n\nCause 2.\n\n**Solution**\n\nFix 2."


@pytest.mark.parametrize(
    "markdown",
    [
        "How do I export?",
        "**Exporting**",
        "Here's how:",
        ".",
        "{{ export_steps }}",
        "{% include export.md %}",
        "![Menu](https://example.com/menu.png)\n\n---",
        "- [Can I export?](https://example.com/a)\n- Can I import?",
    ],
)
def test_what_says_nothing_is_never_a_part(markdown):
    assert parts_of(markdown) == []
    assert [part.text for part in parts_of(f"Yes.\n\n{markdown}")] == ["Yes."]


def test_a_last_paragraph_keeps_what_it_says_before_its_question():
    assert [part.text for part in parts_of("Exports are free. Need more?")] == ["Exports are free."]


def test_long_prose_is_cut_between_sentences_and_long_code_is_closed():
    text = opening("This sentence is wrapped at Column\nforty and goes on for a while. " * 60)
    assert len(text) <= QUOTE_CHARACTERS and text.endswith(f"a while.\n\n{GAP}")
    code = "\n".join(f"run --step {n}" for n in range(400))
    text = quote(f"```sh\n{code}\n```", "--step 200\n")
    assert text.startswith("```sh\n") and text.endswith(f"```\n\n{GAP}") and text.count("```") == 2
