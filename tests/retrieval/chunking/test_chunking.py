import re
from itertools import groupby

import pytest
import regex
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from retrieval.chunking import chunk, plain_text

RENDERER = MarkdownIt("commonmark", {"html": False}).enable("table")


def count(text):
    return len(re.findall(r"[a-zA-Z0-9]{1,8}|\S", text))


def cut(markdown, max_tokens=60, title="Guide"):
    return chunk(title, markdown, count, max_tokens)


def sentences(number):
    return " ".join(f"Sentence {n} tells of one more thing." for n in range(number))


def test_passages_carry_their_heading_path_and_anchor():
    passages = cut(
        "# Guide\n\nIntro.\n\n## Set *up*\n\nA.\n\n### On Linux {#linux}\n\nB.\n\n"
        "## Set up\n\nC.\n\nÜber uns & Co\n---\n\nD.\n"
    )
    assert [(p.section, p.headings, p.anchor, p.text) for p in passages] == [
        (0, (), "", "Intro."),
        (1, ("Set up",), "set-up", "A."),
        (2, ("Set up", "On Linux"), "linux", "B."),
        (3, ("Set up",), "set-up-1", "C."),
        (4, ("Über uns & Co",), "über-uns--co", "D."),
    ]
    assert passages[2].match == "Guide > Set up > On Linux\nB."


def test_a_comment_in_code_is_no_heading():
    [passage] = cut("```sh\n# install\nmake\n```\n")
    assert passage.match == "Guide\n# install make"


def test_a_heading_without_a_body_lives_on():
    passages = cut("## Parent\n### Child\ntext\n## Call 0800 123\n## Last\n")
    assert [p.headings for p in passages] == [("Parent", "Child"), ("Call 0800 123",), ("Last",)]
    assert passages[1].text == "Call 0800 123"
    assert [p.text for p in cut("# Guide\n")] == ["Guide"]
    assert cut(" \n") == []


def test_plain_text_has_words_only():
    markdown = (
        "See **[the  docs](https://example.com/a)** ![a chart](https://example.com/c.png)\n"
        "on <host> in `a_b` \\*.log\n\n| A | B |\n|---|---|\n| 1 | 2 |\n\n> - item\n\n======"
    )
    assert plain_text(markdown) == "See the docs a chart on <host> in a_b *.log A B 1 2 item"


def test_every_table_row_keeps_its_header():
    header = "| Plan | Seats |\n|---|---|\n"
    passages = cut(header + "".join(f"| plan{n} | {n} seats |\n" for n in range(80)))
    assert len(passages) > 3
    for passage in passages:
        assert passage.text.startswith(header + "| plan")
        assert passage.match.startswith("Guide\nPlan Seats plan")


def test_the_rest_of_a_cut_row_stays_in_its_column():
    passages = cut(f"| Plan | Notes |\n|---|---|\n| Pro | {sentences(20)} |\n")
    assert "<td></td>\n<td>Sentence" in RENDERER.render(passages[1].text)


@pytest.mark.parametrize("indent", ["", "   ", "    "])
def test_cut_code_reopens_and_closes_its_fence(indent):
    lines = [f"run step{n} now" for n in range(90)]
    code = "".join(f"{indent}{line}\n" for line in ["~~~~sh", *lines, "~~~~"])
    shown = []
    for passage in cut(f"1. Run this\n\n{code}"):
        for fence in (t for t in RENDERER.parse(passage.text) if t.type == "fence"):
            assert fence.info == "sh"
            assert passage.text.endswith("~~~~")
            shown += fence.content.splitlines()
    assert shown == lines


def test_steps_and_code_stay_whole_where_they_fit():
    steps = "".join(f"{n}. Press the next button\n" for n in range(1, 9))
    code = "```\n" + "make all now\n" * 12 + "```\n"
    passages = cut(f"{sentences(5)}\n\n{steps}\n{sentences(5)}\n\n{code}\n{sentences(5)}")
    assert any(steps in p.body for p in passages)
    assert any(code in p.body for p in passages)


def test_a_cut_nested_list_does_not_turn_into_code():
    items = "".join(f"    - [option {n}](https://example.com/{n}) is fine\n" for n in range(60))
    passages = cut(f"1. Choose one\n{items}")
    assert len(passages) > 2
    assert not any("<code>" in RENDERER.render(p.text) or "http" in p.match for p in passages)


@pytest.mark.parametrize(
    ("text", "ending"), [(sentences(40), "."), ("設定を開いて保存します。" * 40, "。")]
)
def test_prose_is_cut_between_sentences(text, ending):
    passages = cut(text)
    assert len(passages) > 3
    assert all(passage.text.endswith(ending) for passage in passages)


def test_links_are_not_cut():
    passages = cut("[Read it. Then go on](https://example.com/x) and " * 50)
    assert not any("example" in passage.match for passage in passages)


def test_graphemes_are_not_cut():
    family = "👩‍👩‍👧"
    passages = cut(family * 200)
    assert all(set(regex.findall(r"\X", p.body)) == {family} for p in passages)


def test_the_last_passage_is_no_orphan():
    sizes = [count(passage.body) for passage in cut(sentences(15))]
    assert min(sizes) >= 24


def test_a_huge_heading_path_is_shortened():
    [passage] = cut(f"## {'long ' * 150}\n\n### Fees\n\nNone.", title="wide " * 300)
    assert count(passage.match) <= 60
    assert passage.match.endswith("> Fees\nNone.")


@pytest.mark.parametrize(
    "text",
    [sentences(3000), "word " * 20_000, "x" * 100_000, "a line\n" * 15_000, "- item\n" * 3000],
    ids=["sentences", "words", "letters", "lines", "items"],
)
def test_the_tokenizer_reads_a_long_text_only_a_few_times(text):
    read = []
    passages = chunk("Guide", text, lambda piece: read.append(len(piece)) or count(piece), 200)
    assert "".join(passage.body for passage in passages) == text
    assert sum(read) < 3 * len(text)


FRAGMENTS = [
    *("\n", "\n\n", "\r\n", "\r", " ", "    ", "\t", "- ", "1. ", "> ", "```\n", "~~~py\n", "`"),
    *("| a | b |\n|---|---|\n", "| one | two |\n", "**", "\\", "[a b](https://example.com)"),
    *("Some words here. ", "word " * 30, "日本語の文。", "مرحبا ", "e\u0301", "\u2028", "x" * 90),
]
bodies = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=8), max_size=50).map("".join)


@seed(1)
@settings(max_examples=300, deadline=None, database=None)
@given(st.lists(bodies, min_size=1, max_size=3), st.text(max_size=80), st.integers(12, 90))
def test_no_text_is_lost_and_bounds_hold(parts, title, max_tokens):
    markdown = "\n\n## Part\n".join(parts)
    passages = cut(markdown, max_tokens, title)
    assert all(count(passage.match) <= max_tokens for passage in passages)

    lines = re.findall(r"[^\r\n]*(?:\r\n|\r|\n|$)", markdown)
    sections, start = [], 0
    for token in RENDERER.parse(markdown):
        if token.type == "heading_open" and token.level == 0:
            sections.append("".join(lines[start : token.map[0]]))
            start = token.map[1]
    sections.append("".join(lines[start:]))
    rejoined = ["".join(p.body for p in same) for _, same in groupby(passages, lambda p: p.section)]
    assert [text for text in rejoined if text.strip()] == [s for s in sections if s.strip()]
