from datetime import UTC, datetime

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from retrieval.chunking.plain import markdown_parser
from sync.cleaning import clean_body, clean_html, clean_markdown, clean_page, clean_text

URL = "https://help.example.com/docs/export"


@pytest.mark.parametrize(
    "front",
    [
        "---\ntitle: 'Export: how'\nslug: out\ndraft: true\nlastmod: 2024-03-01\n---",
        "+++\ntitle = 'Export: how'\nslug = 'out'\ndraft = true\nlastmod = 2024-03-01\n+++",
        "\ufeff---\r\ntitle: Export: how\r\nslug: out\r\npublished: no\r\ndate: 2024-03-01\r\n---",
    ],
    ids=["yaml", "toml", "broken yaml"],
)
def test_front_matter_is_read_and_removed(front):
    page = clean_markdown(f"{front}\n\nText.\n")
    assert (page.title, page.slug, page.draft, page.markdown) == (
        "Export: how",
        "out",
        True,
        "Text.",
    )
    assert page.updated_at == datetime(2024, 3, 1, tzinfo=UTC)


def test_an_opening_rule_is_no_front_matter():
    assert "Read this first" in clean_markdown("---\nRead this first\n\n---\nText").markdown


def test_the_title_is_the_opening_heading():
    assert clean_markdown("<!-- a -->\n# The *big* export {#top}\n\nText").title == "The big export"


def test_mdx_leaves_its_content():
    source = """import Tabs from '@theme/Tabs';
import {
  TabItem,
} from "@theme/TabItem"
export const meta = {
  owner: 'docs',
};

import your contacts first.{/* todo */}

<Tabs values={[{label: 'a > b'}]}
  groupId="os">
  <TabItem value="mac" label="macOS">
    Press <Key>Cmd</Key>.<Badge />

    ```sh
    open <File>
    ```
  </TabItem>
</Tabs>
"""
    assert clean_markdown(source).markdown == (
        "import your contacts first.\n\n## macOS {#:tab}\n\nPress Cmd.\n\n```sh\nopen <File>\n```"
    )


@pytest.mark.parametrize(
    ("source", "markdown"),
    [
        ("!!! warning\n    One\n\n    Two\n\nAfter", "**Warning:**\n\nOne\n\nTwo\n\nAfter"),
        ('1. Go\n\n    !!! tip ""\n        Fast', "1. Go\n\n   Fast"),
        (":::tip[Quick way]\nDrag it.\n:::", "**Quick way:**\n\nDrag it."),
        ("{menu|account}\n\n2. Save", "2. Save"),
        ("`a`\n: One\nwrapped\n\n    Two\n\nAfter", "`a`: One\nwrapped\n\nTwo\n\nAfter"),
        ("## A\n\n: One\n\n    !!! note\n\n        Two", "## A\n\nOne\n\n**Note:**\n\nTwo"),
        ("[A](https://a.example/){ .button } b<br / >", "[A](https://a.example/) b"),
        ("> [!NOTE]\n> Free.", "> **Note:**\n> Free."),
        ("{start_tabs}\n{tab|desktop-app}\n1. Go\n{end_tabs}", "## Desktop app {#:tab}\n\n1. Go"),
        ("{% if x %}A{% endif %} {!gone.md!} {{ticket.id}}", "A … {{ticket.id}}"),
        ("A\n\n<!--\n```\nsecret\n```\n-->\nB <!-- x -->", "A\n\nB"),
        (
            "Mute <topic name> in <Your Team> by <time>",
            r"Mute \<topic name> in \<Your Team> by \<time>",
        ),
        ('<kbd>Esc</kbd>, <b>then</b> (<i class="cog"></i>) go<br>on', "`Esc`, **then** go  \non"),
        (
            "<table>\n<tr><th>A<th>B\n\n<tr><td>1<td>2\n</table>",
            "| A | B |\n| --- | --- |\n| 1 | 2 |",
        ),
        ("Top\n\n- [A](#a)\n- [B](#b)\n- [C](#c)\n\n## A {: #one }", "Top\n\n## A {#one}"),
        (
            "[Fees][1], [plans] and [x][none]\n\n[1]: /fees 'Fees'\n[Plans]: <plans.md#pro>",
            "[Fees](https://help.example.com/fees), "
            "[plans](https://help.example.com/docs/plans#pro) and [x][none]",
        ),
        ("[a](javascript:go()) [b](ftp://example.com) ![c](data:image/png,AA)", "a b c"),
    ],
)
def test_generator_syntax_is_undone(source, markdown):
    assert clean_markdown(source, URL).markdown == markdown


def test_a_relative_link_without_an_address_is_its_text():
    assert clean_markdown("See [the `fees`](../fees.md).").markdown == "See the `fees`."


SYNTAX = [
    *("\n", "\n\n", " ", "    ", "word", "<div>", "</div>", "<Tabs>", "</Tabs>", "<!--", "-->"),
    *("{% x %}", "{!a.md!}", "{tab|a}", "!!! note", ":::", "[a](b)", "[a]: b", "import 'a'", "<b>"),
    *("</b>", "<table>", "</table>", "<tr>", "<td rowspan=3>", "<pre>", "<li>", "<ol>", "<h2>"),
    *("<a href='//['>", "<button>", "<summary>", "<caption>", "<main>", "<body hidden>", "&#1;"),
    *("---\n", "a: [", "> ", "- ", "\\", "[", "]", "(", "<", "{", "\x00", "\ud800", "<frameset>"),
]
sources = st.lists(st.sampled_from(SYNTAX), max_size=25).map("".join)


def code_in(markdown):
    tokens = markdown_parser().parse(markdown)
    tokens += [child for token in tokens for child in token.children or ()]
    kinds = ("fence", "code_block", "code_inline")
    return [token.content.rstrip() for token in tokens if token.type in kinds]


@seed(3)
@settings(max_examples=150, deadline=None, database=None)
@given(sources)
def test_code_is_untouched(code):
    code = code.replace("\ud800", "")
    inline = " ".join(code.split())
    indented = "\n".join(f"    x{line}" for line in code.split("\n"))
    source = f"A `x{inline}` b\n\n{indented}\n\nC\n\n```\nx{code}\n```"
    assert code_in(clean_markdown(source, URL).markdown) == code_in(source)


@seed(4)
@settings(max_examples=200, deadline=None, database=None)
@given(sources | st.text())
def test_no_input_raises_or_costs_the_text_before_it(source):
    source = f"Kept\n\n{source}"
    results = [clean(source, URL) for clean in (clean_body, clean_html)]
    results += [clean_markdown(source, URL).markdown, clean_text(source)]
    assert all("Kept" in result or "<body hidden>" in source for result in results)
    assert "<script" not in clean_page(source + "<script>", URL).markdown
