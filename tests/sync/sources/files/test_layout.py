import pytest

from bot.answers import Question
from sync.sources.files.layout.hyphens import Joiner
from sync.sources.files.pdf import read_pdf
from tests.sources import describe
from tests.sync.sources.files.reading import write
from tests.sync.sources.files.test_documents import pdf

XS = (50, 200, 300)


def at(x, y, text, size=11):
    return f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET\n".encode() if text else b""


def table(rows, is_ruled, top=600):
    drawn = [
        at(x, top - 20 * n, t) for n, row in enumerate(rows) for x, t in zip(XS, row, strict=True)
    ]
    for n in range(len(rows) * is_ruled):
        for left, right in zip(XS, (*XS[1:], 400), strict=True):
            drawn.append(b"%d %d %d 20 re S\n" % (left - 4, top - 20 * n - 6, right - left))
    return b"".join(drawn)


@pytest.fixture
def read(tmp_path):
    return lambda *pages: read_pdf(write(tmp_path, "a.pdf", pdf(*pages)))[0].markdown


@pytest.mark.parametrize("order", [(0, 1, 2, 3, 4), (0, 3, 1, 4, 2), (4, 2, 3, 1, 0)])
def test_columns_are_read_downwards_however_they_were_drawn(read, order):
    lines = [
        at(50, 600, "A lens can be exchanged at any"),
        at(50, 586, "shop that sells our cameras, as"),
        at(50, 572, "long as you bring the receipt and"),
        at(300, 600, "the box that it was delivered in, or"),
        at(300, 586, "a picture of both."),
    ]
    assert read(b"".join(lines[n] for n in order) + at(50, 640, "Lenses", 18)) == (
        "# Lenses {#}\n\nA lens can be exchanged at any shop that sells our cameras, as long as "
        "you bring the receipt and the box that it was delivered in, or a picture of both."
    )


def test_a_line_across_the_columns_comes_after_both(read):
    left = b"".join(at(50, 700 - 14 * n, "the left column goes on and") for n in range(20))
    right = at(300, 700, "the right one is much shorter") + at(300, 686, "and ends here.")
    across = "Write to us if anything on this page is unclear, and we will answer within a day."
    assert read(at(50, 416, across) + right + left) == (
        "the left column goes on and " * 20
        + f"the right one is much shorter and ends here.\n\n{across}"
    )


def test_a_citation_opens_the_page(make_app, tmp_path):
    first = at(50, 700, "Lenses", 18) + at(50, 660, "Clean a lens with a dry cloth.")
    second = at(50, 700, "Refunds", 18) + at(50, 660, "A refund takes ten days to arrive.")
    file = write(tmp_path, "help/guide.pdf", pdf(first, second))
    app = make_app(threshold=0)
    assert app.syncer.add(describe(file.parent, name="help", base_url="https://example.com")).ok
    answer = app.ask(Question("How long does a refund take?"), origin="test")
    assert answer.citations[0].url == "https://example.com/guide.pdf#page=2"


@pytest.mark.parametrize("is_ruled", [True, False])
@pytest.mark.parametrize("repeats_headings", [True, False])
def test_a_value_stays_in_its_column_over_a_page(read, is_ruled, repeats_headings):
    head = ("Extra", "Solo", "Team")
    first = table([head, ("Storage", "", "$3"), ("Fonts", "$2", "")], is_ruled, top=200)
    second = table([head] * repeats_headings + [("Phone", "", "$40")], is_ruled, top=740)
    assert read(first, second) == (
        "| Extra | Solo | Team |\n| --- | --- | --- |\n"
        "| Storage | | $3 |\n| Fonts | $2 | |\n| Phone | | $40 |"
    )


def test_steps_keep_their_numbers_and_margins_go(read):
    def sheet(number, chapter, *lines):
        margins = at(50, 770, chapter, 8) + at(50, 30, f"Manual, sheet {number + 6}", 8)
        return margins + b"".join(at(50, 700 - 24 * n, line) for n, line in enumerate(lines))

    assert (
        read(
            sheet(1, "Setup", "1. Open it.", "2. Press Reset.", "This takes a minute."),
            sheet(2, "Setup", "3. Sign in."),
        )
        == "1. Open it.\n2. Press Reset.\n\nThis takes a minute.\n\n3. Sign in."
    )


@pytest.mark.parametrize(
    ("line", "following", "whole"),
    [
        ("an admin-", "istrator", "an administrator"),
        ("use two-", "factor codes", "use two-factor codes"),
        ("Kuber-", "netes", "Kubernetes"),
        ("a web-", "hook", "a webhook"),
        ("re-", "sign it", "re-sign it"),
        ("SAML-", "based", "SAML-based"),
        ("a 30-", "day trial", "a 30-day trial"),
        ("pre-", "and post-sales", "pre- and post-sales"),
        ("example.com/log-", "in", "example.com/log-in"),
    ],
)
def test_only_a_hyphen_that_splits_a_word_goes(line, following, whole):
    assert Joiner("Re-sign each webhook.").join(line, following) + following == whole
