import pytest

from bot.answering.variants import Variants
from bot.answers import Outcome, Question
from retrieval.chunking import chunk
from retrieval.terms import Terms
from tests.sources import describe


def tabs(*labels):
    return "".join(f"## {label} {{#:tab}}\n\nText.\n\n" for label in labels)


def headings(*names):
    return "".join(f"## {name}\n\nText.\n\n" for name in names)


@pytest.mark.parametrize(
    ("markdown", "question", "kept"),
    [
        (tabs("Windows", "macOS", "Linux"), "on my MacBook", ["macOS"]),
        (tabs("Windows", "macOS", "Linux"), "from Windows to Ubuntu", ["Windows", "Linux"]),
        (tabs("Debian", "Fedora"), "on Fedora Linux", ["Fedora"]),
        (tabs("Desktop/Web", "Mobile"), "on my iPhone", ["Mobile"]),
        (tabs("Web", "iOS", "Android"), "on my phone", ["iOS", "Android"]),
        (tabs("Desktop", "macOS"), "the desktop app on a Mac", ["macOS"]),
        (tabs("Free plan", "Pro plan"), "on my plan", ["Free plan", "Pro plan"]),
        (
            tabs("npm", "Yarn") + "##\n\nThen:\n\n" + tabs("Go", "Rust"),
            "with yarn",
            ["Yarn", "Go", "Rust"],
        ),
        (headings("On Windows", "On a Mac", "Errors"), "using macOS", ["On a Mac", "Errors"]),
        (headings("Windows crashes", "Mac setup"), "my Mac", ["Windows crashes", "Mac setup"]),
        (headings("Prices", "Limits"), "limits", ["Prices", "Limits"]),
    ],
)
def test_a_named_variant_rules_out_its_siblings(markdown, question, kept):
    passages = chunk("Guide", markdown, len, 200)
    others = Variants(passages, Terms("en")).for_others(question, "Guide")
    left = (passage for at, passage in enumerate(passages) if at not in others)
    assert [name for passage in left for name in passage.headings] == kept


def test_the_quote_is_from_the_customers_tab_or_else_from_all(make_app, tmp_path):
    (page := tmp_path / "cache.mdx").write_text(
        '# Clear the cache\n\n<Tabs><Tab title="Windows">\n## Clear the cache\n'
        "1. Open AppData.\n2. Delete the folder to clear the cache.\n</Tab>\n"
        '<Tab title="macOS">\nMove the Library folder to the Bin.\n</Tab></Tabs>'
    )
    app = make_app(threshold=0)
    assert app.syncer.add(describe(page)).ok
    named = app.ask(Question("How do I clear the cache on my Mac?"), origin="test")
    assert named.text == "**macOS**\n\nMove the Library folder to the Bin."
    both = app.ask(Question("How do I clear the cache?"), origin="test").text
    assert all(words in both for words in ("Windows", "AppData", "macOS", "Bin"))
    lacking = app.ask(Question("How do I clear the cache on Linux?"), origin="test")
    assert lacking.outcome is not Outcome.ANSWERED
