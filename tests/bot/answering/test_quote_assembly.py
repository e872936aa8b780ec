from bot.answering.quote_assembly import GAP, QUOTE_CHARACTERS, Piece, assemble
from retrieval.chunking import chunk


def quote(markdown, around):
    passages = chunk("Guide", markdown, len, 500)
    return assemble([Piece(p, 1.0 if around in p.body else 0.001) for p in passages])[0]


def test_a_short_section_is_quoted_whole_and_alone():
    assert quote("## Export\n\nChoose Export.\n\n## Import\n\nDrop it.", "Drop") == "Drop it."


def test_a_late_step_brings_the_steps_before_it():
    steps = "\n".join(f"{n}. Do part {n} of the work, and check it twice." for n in range(1, 21))
    assert quote(steps, "part 19 ") == steps


def test_a_long_section_is_cut_between_sentences_and_says_so():
    text = quote(" ".join(f"Sentence {n} is here." for n in range(400)), "Sentence 0 ")
    assert len(text) <= QUOTE_CHARACTERS
    assert text.endswith(f"is here.\n\n{GAP}")


def test_a_cut_code_block_is_closed():
    code = "\n".join(f"run --step {n}" for n in range(400))
    text = quote(f"```sh\n{code}\n```", "--step 200\n")
    assert text.startswith("```sh\n")
    assert text.count("```") == 2


def test_wrapped_lines_are_not_cut_in_mid_sentence():
    text = quote("This sentence is wrapped at Column\nforty and goes on for a while. " * 60, "This")
    assert text.endswith(f"a while.\n\n{GAP}")


def test_the_start_of_a_section_comes_with_a_match_at_its_end():
    markdown = "Choose Export. " + "It takes a while. " * 70 + "The file has a zebra column."
    text = quote(markdown, "zebra")
    assert text.startswith("Choose Export.")
    assert text.endswith("zebra column.")
