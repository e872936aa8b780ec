"""A tab's, a fold's or a field's name heads all that it holds, and nothing else."""

import pytest

from retrieval.chunking import chunk
from sync.cleaning import clean_markdown

TABS = {
    "docusaurus": "<Tabs>\n<TabItem value='m' label='macOS'>\n\n{0}\n\n</TabItem>\n"
    "<TabItem value='w' label='Windows'>\n\n{1}\n\n</TabItem>\n</Tabs>",
    "listed values": "<Tabs values={{[{{label: 'macOS', value: 'm'}}, {{value: 'w', label: "
    "'Windows'}}]}}>\n<TabItem value='m'>{0}</TabItem>\n<TabItem value='w'>{1}</TabItem>\n</Tabs>",
    "mintlify": '<Tabs>\n    <Tab title="macOS">\n        {0}\n    </Tab>\n'
    '    <Tab title="Windows">\n        {1}\n    </Tab>\n</Tabs>',
    "mkdocs": '=== ":material-apple: macOS"\n\n    {0}\n\n=== "Windows"\n\n    {1}',
    "pymdownx": "/// tab | macOS\n{0}\n///\n\n/// tab | Windows\n{1}\n///",
    "gitbook": '{{% tabs %}}\n{{% tab title="macOS" %}}\n{0}\n{{% endtab %}}\n'
    '{{% tab title="Windows" %}}\n{1}\n{{% endtab %}}\n{{% endtabs %}}',
    "hugo": '{{{{< tabs "os" >}}}}\n{{{{% tab "macOS" %}}}}\n{0}\n{{{{% /tab %}}}}\n'
    '{{{{< tab header="Windows" >}}}} {1} {{{{< /tab >}}}}\n{{{{< /tabs >}}}}',
    "myst": "::::{{tab-set}}\n:::{{tab-item}} macOS\n:sync: m\n{0}\n:::\n"
    "```{{tab-item}} Windows\n{1}\n```\n::::",
}


def places(source):
    """The heading path and the anchor of each passage, by its text."""
    passages = chunk("Page", clean_markdown(source).markdown, len, 2000)
    return {each.body.strip(): (*each.headings, each.anchor) for each in passages}


@pytest.mark.parametrize("tabs", TABS.values(), ids=TABS)
def test_a_tab_heads_its_text_and_keeps_the_sections_anchor(tabs):
    assert places(f"## Set up\n\nFirst.\n\n{tabs.format('Drag it.', 'Run it.')}\n\nLast.") == {
        "First.": ("Set up", "set-up"),
        "Drag it.": ("Set up", "macOS", "set-up"),
        "Run it.": ("Set up", "Windows", "set-up"),
        "Last.": ("Set up", "set-up"),
    }


def test_headings_in_a_tab_stand_under_it_and_name_it():
    source = TABS["docusaurus"].format("# Install\n\nDrag it.", "## Install\n\nRun it.")
    assert places(f"## Set up\n\n{source}\n\n#### Then\n\nLast.") == {
        "Drag it.": ("Set up", "macOS", "Install (macOS)", "install"),
        "Run it.": ("Set up", "Windows", "Install (Windows)", "install-1"),
        "Last.": ("Set up", "Then", "then"),
    }


def test_a_tab_in_a_tab_names_both():
    inner = '=== "apt"\n\n        Use apt.\n\n    Then restart.'
    assert places(f'=== "Linux"\n\n    {inner}') == {
        "Use apt.": ("Linux", "apt (Linux)", ""),
        "Then restart.": ("Linux", ""),
    }


@pytest.mark.parametrize(
    ("source", "heading"),
    [
        ('<Accordion title="Is it free?">\n  Text.\n</Accordion>', "Is it free?"),
        ('??? question "Is it free?"\n    Text.', "Is it free?"),
        ("::: details Is it free?\nText.\n:::", "Is it free?"),
        ("<details>\n<summary>Is it <b>free</b>?</summary>\n\nText.\n\n</details>", "Is it free?"),
        ('{{% expand "Is it free?" %}}\nText.\n{{% /expand %}}', "Is it free?"),
        (
            '<ParamField query="limit" type="integer" default={20} required>Text.</ParamField>',
            "limit (integer, required, default 20)",
        ),
        ('<Fault code="E42" title="Disk full">\nText.\n</Fault>', "E42: Disk full"),
        ('{{< setting name="ttl" default="5" >}}\nText.\n{{< /setting >}}', "ttl (default 5)"),
    ],
)
def test_folds_fields_and_unknown_components_head_their_text(source, heading):
    assert places(f"{source}\n\nLast.") == {"Text.": (heading, ""), "Last.": ("",)}


def test_short_tabs_stay_in_their_step_and_long_ones_interrupt_the_list():
    source = '1. Get it.\n\n    === "macOS"\n\n        {}\n\n2. Sign in.'
    assert clean_markdown(source.format("Drag it.")).markdown == (
        "1. Get it.\n\n   - **macOS:**\n\n     Drag it.\n2. Sign in."
    )
    long = "Drag it over. " * 50 + "Done."
    assert places(source.format(long)) == {
        "1. Get it.": ("",),
        long: ("macOS", ""),
        "2. Sign in.": ("",),
    }


def test_a_command_in_a_tab_keeps_the_words_that_announce_it():
    tabs = TABS["gitbook"].format("```\nbrew up\n```", "```\nwinget up\n```")
    assert places(f"To update, run:\n\n{tabs}") == {
        "To update, run:\n\n```\nbrew up\n```": ("macOS", ""),
        "To update, run:\n\n```\nwinget up\n```": ("Windows", ""),
    }


def test_steps_are_a_list_unless_they_are_long():
    source = '<Steps>\n<Step title="Get it">{}</Step>\n<Step title="Run it">Go.</Step>\n</Steps>'
    assert clean_markdown(source.format("Now.")).markdown == (
        "1. **Get it:**\n\n   Now.\n2. **Run it:**\n\n   Go."
    )
    assert places(source.format("Wait. " * 250))["Go."] == ("Step 2: Run it", "")


@pytest.mark.parametrize(
    ("source", "markdown"),
    [
        ("::: code-group\n```sh [brew]\na\n```\n:::", "**brew:**\n\n```sh\na\n```"),
        ("<CodeGroup>\n\n```sh npm\na\n```\n\n</CodeGroup>", "**npm:**\n\n```sh\na\n```"),
        (
            "<Note>\n  Run:\n\n        ```sh\n        a\n        ```\n</Note>",
            "Run:\n\n```sh\na\n```",
        ),
        (
            '{{< tab header="Go" lang="go" >}}\n# a\n{{< /tab >}}',
            "## Go {#:tab}\n\n```go\n# a\n```",
        ),
        ("{% highlight xml %}\n<a/>\n{% endhighlight %}", "```xml\n<a/>\n```"),
        (
            '<Card title="Fees" href="https://a.example/f">All.</Card>',
            "[Fees](https://a.example/f): All.",
        ),
        ('{% embed url="https://a.example/v" %}', "[https://a.example/v](https://a.example/v)"),
        ('Only on <Plan name="Pro" />, as <Term id="x">usual</Term>.', "Only on Pro, as usual."),
        ("Press ++ctrl+s++ :material-check: :x:", "Press `Ctrl+S` ✓ ❌"),
        ("See {ref}`the fees <fees>`.[^a]\n\n[^a]: Net.", "See the fees. (Net.)"),
        ("```{versionadded} 2.1\nFaster.\n```", "**Added in version 2.1:**\n\nFaster."),
        ('A\n\n<Visibility for="agents">\nB\n</Visibility>', "A"),
    ],
)
def test_components_leave_what_a_reader_sees(source, markdown):
    assert clean_markdown(source).markdown.removeprefix("**Note:**\n\n") == markdown


def test_a_tag_that_shows_nothing_is_reported_and_is_no_label():
    page = clean_markdown("{settings_tab|your-account}\n\n2. Save.\n\n<PriceTable />")
    assert page.markdown == "2. Save."
    assert page.unfilled == ("{settings_tab|your-account}", "<PriceTable />")


@pytest.mark.parametrize(
    ("source", "stored"),
    [
        (
            '```mdx-code-block\n<Tabs><TabItem value="macOS">\n```\n\nDrag it.\n\n'
            "```mdx-code-block\n</TabItem></Tabs>\n```",
            "## macOS {#:tab}\n\nDrag it.",
        ),
        (
            '{{< tabs items="A,B" >}}\n{{< tab >}}One.{{< /tab >}}\n{{< tab >}}Two.{{< /tab >}}\n'
            "{{< /tabs >}}",
            "## A {#:tab}\n\nOne.\n\n## B {#:tab}\n\nTwo.",
        ),
        (
            ":::tabs\n== A\nOne.\n== B\nTwo.\n:::\nAll.",
            "## A {#:tab}\n\nOne.\n\n## B {#:tab}\n\nTwo.\n\n##\n\nAll.",
        ),
        (
            '1. Get it.\n\n    === "A"\n        One.\n\n    Then check.',
            "1. Get it.\n   - **A:** One.\n\n   Then check.",
        ),
        ("SSO <CheckIcon /> API <FontAwesomeIcon icon={faTimes} />", "SSO ✓ API ✗"),
        ("Click :material-cog: now.", "Click (cog) now."),
        ('## Set up <Badge text="Pro" />', "## Set up Pro {#set-up}"),
    ],
)
def test_other_spellings_of_tabs_and_icons(source, stored):
    assert clean_markdown(source).markdown.split() == stored.split()


@pytest.mark.parametrize(
    "unseen",
    [
        "{false && <p>Secret</p>}",
        '<div v-if="false">Secret</div>',
        "{::comment}\nSecret\n{:/comment}",
        "{>>Secret<<} {--Secret--}",
        "(label)=\n% Secret",
        "<table><tr><th>A</th><th data-hidden>B</th></tr><tr><td>a<td>Secret</table>",
    ],
)
def test_what_no_reader_sees_is_not_stored(unseen):
    markdown = clean_markdown(f"Before.\n\n{unseen}\n\nAfter.").markdown
    assert "Secret" not in markdown and "Before." in markdown and "After." in markdown
