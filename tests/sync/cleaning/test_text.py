import re

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from lxml.html import fromstring
from markdown_it import MarkdownIt

from sync.cleaning import clean_body, clean_text

RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def shown(markdown):
    """The characters that a reader sees, with list markers put back."""
    root = fromstring(f"<div>{RENDERER.render(markdown)}</div>")
    for items in root.iter("ol", "ul"):
        for number, item in enumerate(items, int(items.get("start", 1))):
            item.text = (f"{number}." if items.tag == "ol" else "-") + (item.text or "")
    return "".join(root.text_content().split())


@pytest.mark.parametrize(
    "text",
    [
        r"Delete C:\paths\*.log and \\server\share\*.tmp on <host>",
        "# not a heading\n> not a quote\n```\nnot code\n```",
        "__init__ and *stars* and `ticks` and ~~waves~~ and &amp; and [a](b)",
        "[note]: remember",
        "a | b\n--- | ---\n1 | 2",
        "3. three\n1. one\n1. one again",
    ],
)
def test_text_shows_the_same_characters(text):
    assert shown(clean_text(text)) == "".join(text.split())


@pytest.mark.parametrize(
    "text",
    [
        r"Set max_file_size in C:\Program Files\App to 2 * 3 (see [1]) if a < b & c > d.",
        "Delete *.log, or see https://example.com/a_b?c=1&d=2#e.",
        "1. One\n2. Two\n   - Nested",
    ],
)
def test_nothing_harmless_is_escaped(text):
    assert clean_text(text) == text


def test_underlined_and_capital_lines_become_headings():
    text = "Printer\n=======\n\nIt jams.\n\n\n\nLIKELY CAUSE(S)\n Dust.\n\nThe fix\n-------\nBlow."
    assert clean_text(text) == (
        "# Printer\n\nIt jams.\n\n## LIKELY CAUSE(S)\n\nDust.\n\n## The fix\n\nBlow."
    )


@pytest.mark.parametrize(
    "lines",
    [
        "DROP TABLE ORDERS",
        "SELECT NAME FROM USERS",
        "ERROR DISK IS FULL",
        "ABC1234E STOPPED",
        "THE SOFTWARE IS PROVIDED\nWITHOUT WARRANTY",
        "It printed\nALL DONE",
        "The output is:\n--------",
    ],
)
def test_statements_and_logs_are_no_headings(lines):
    assert "<h" not in RENDERER.render(clean_text(f"Before.\n\n{lines}\nAfter."))


def test_indented_text_is_no_code():
    text = "Intro\n\n      Indented prose.\n\n      * one\n\n            * two"
    assert clean_text(text) == "Intro\n\nIndented prose.\n\n* one\n\n  * two"


PARTS = [*"\\`*_<>[]()!&#|~=:\n\n  \tab", "- ", "1. ", "2. ", "10. ", "    ", "amp;", "\n\n", "é"]


@seed(2)
@settings(max_examples=400, deadline=None, database=None)
@given(st.lists(st.sampled_from(PARTS), max_size=30).map("".join))
def test_any_text_shows_the_same_characters(text):
    def without_bullets(characters):
        return re.sub(r"(?<=\d)\)", ".", characters).replace("*", "-")

    if not re.search(r"(?m)^\s*===+\s*$", text):
        assert without_bullets(shown(clean_text(text))) == without_bullets("".join(text.split()))


@pytest.mark.parametrize(
    ("body", "markdown"),
    [
        ("<p>Open <b>Settings</b>.</p>", "Open **Settings**."),
        ("One<br>two", "One  \ntwo"),
        ("Open **Settings**.<!-- todo -->", "Open **Settings**."),
        ("## Steps\n\nWrap it in `<p>a</p>`.", "## Steps\n\nWrap it in `<p>a</p>`."),
        ("Run ping <host> now", r"Run ping \<host> now"),
        ("Run:\n# reboot\nthen wait", "Run:  \n\\# reboot  \nthen wait"),
        ("Add <script>go()</script> to it", r"Add \<script>go()\</script> to it"),
        ("CAUSE\nA `b`.\n\nANSWER\nC.", "## CAUSE\n\nA \\`b\\`.\n\n## ANSWER\n\nC."),
    ],
)
def test_a_body_is_read_in_its_own_format(body, markdown):
    assert clean_body(body) == markdown
