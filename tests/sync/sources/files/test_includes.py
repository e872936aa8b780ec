"""Includes and variables, as each generator writes them."""

import pytest

from sync.cleaning.markdown import Setting, convert
from sync.cleaning.templates import fill_in
from sync.sources.files.includes import Includes
from tests.sync.sources.files.reading import Listing, write

PARTS = "Before.\n<!-- #region mid -->\nMiddle.\n<!-- #endregion mid -->\nAfter."
SECTIONS = "a\n# --8<-- [start:mid]\nb\n# --8<-- [end:mid]\nc"


def stored(folder, page, files, name="guide/page.mdx"):
    for other, text in files.items():
        write(folder / "docs", other, text)
    write(folder / "docs", name, f"---\ntitle: Page\nlimit: 5 GB\n---\n{page}")
    return {id: item.text for id, item in Listing(folder / "docs").items.items()}


@pytest.mark.parametrize(
    ("page", "files", "text"),
    [
        (
            "import Steps from './_steps.mdx';\n\n<Steps appName=\"Fern\">now</Steps>",
            {"guide/_steps.mdx": "Open {props.appName} {props.children}."},
            "Open Fern now.",
        ),
        (
            "import {days as d, Hi} from '/snippets/v.mdx'\n\n{d} days. <Hi n={d} />",
            {"snippets/v.mdx": "export const days = 9\nexport const Hi = ({n}) => <b>{n}</b>"},
            "9 days. **9**",
        ),
        (
            "import P from '@site/docs/_p.md'\nexport const a = {b: 'c'}\n\n1. {a.b}.\n\n   <P/>",
            {"_p.md": "One.\n\nTwo."},
            "1. c.\n\n   One.\n\n   Two.",
        ),
        ('<Snippet file="a.mdx" />', {"snippets/a.mdx": "Shared."}, "Shared."),
        ('!!! tip\n\n    --8<-- "docs/a.md"', {"a.md": "A.\n\nB."}, "**Tip:**\n\nA.\n\nB."),
        ('```py\n--8<-- "a.py:mid"\n```', {"a.py": SECTIONS}, "```py\nb\n```"),
        ("--8<--\na.md\n; b.md\nc.md:2:2\n--8<--", {"a.md": "A.", "c.md": "1\nC."}, "A.\nC."),
        ("<<< @/a.js{1} [Set-up]", {"a.js": "go()\n"}, "**Set-up:**\n\n```js\ngo()\n```"),
        ("<!--@include: ../a.md#mid-->", {"a.md": PARTS}, "Middle."),
        ("<!--@include: ../a.md{5,}-->", {"a.md": "1\n2\n3\n4\nFive."}, "Five."),
        ('{{% include "a" %}}', {"includes/a.md": "Shared."}, "Shared."),
        ('{{< readfile file="a.sh" code="true" >}}', {"guide/a.sh": "# go"}, "```sh\n# go\n```"),
        (
            "{% capture t %}Up to {{ page.limit }}{% endcapture %}{% include n.html t=t %}",
            {"_includes/n.html": "<p>\n    {% if include.x %}X{% else %}{{include.t}}{% endif %}"},
            "Up to 5 GB",
        ),
        (
            "{% for q in site.data.faq %}\n## {{ q.ask }}\n{{ q.say | markdownify }}\n{% endfor %}",
            {"_data/faq.yml": "- {ask: 'Why?', say: Because.}"},
            "## Why?\n\nBecause.",
        ),
        ('{% include "../.gitbook/includes/a.md" %}', {".gitbook/includes/a.md": "A."}, "A."),
        ("```{include} ../a.md\n:start-after: Middle.\n```", {"a.md": PARTS}, "After."),
        ('{{ $frontmatter.limit }}, {{< param "limit" >}}, {{ limit }}', {}, "5 GB, 5 GB, 5 GB"),
        ("`v{{ site.v }}` `{{ limit }}`", {"_config.yml": "v: 1.10"}, "`v1.10` `{{ limit }}`"),
        ("{% raw %}{{ page.limit }} {% if a %}{% endraw %}", {}, "{{ page.limit }} {% if a %}"),
        ("```\n{{</* a */>}} {% if b %}\n```", {}, "```\n{{< a >}} {% if b %}\n```"),
    ],
)
def test_included_text_is_included_and_a_fragment_is_no_article(tmp_path, page, files, text):
    assert stored(tmp_path, page, files) == {"guide/page.mdx": text}


def test_a_page_with_a_title_stays_an_article_though_another_includes_it(tmp_path):
    files = {"terms.md": "# Terms\n\nBe kind.", "snippets/use.md": "# Snippets\n\nSave one."}
    assert len(stored(tmp_path, '--8<-- "terms.md"', files)) == 3


@pytest.mark.parametrize(
    "name",
    ["../../out.md", "/../out.md", "link.md", "drafts/a.md", "staff.md", "a.internal.md", ".env"],
)
def test_an_include_reads_nothing_outside_the_folder_or_withheld(tmp_path, name):
    files = dict.fromkeys(("drafts/a.md", "a.internal.md", ".env"), "Secret.")
    write(tmp_path, "out.md", "# Out\n\nSecret.")
    write(tmp_path, "docs/staff.md", "---\naudience: internal\n---\nSecret.")
    (tmp_path / "docs/link.md").symlink_to(tmp_path / "out.md")
    page = f'Text.\n\n--8<-- "{name}"\n\n{{% include {name} %}}\n\n<<< @/{name}'
    assert stored(tmp_path, page, files)["guide/page.mdx"] == "Text."


@pytest.mark.parametrize(
    ("page", "text", "reported"),
    [
        ("A\n\n{!b.md!}", "A\n\nB", "{!a.md!} (a loop: a.md includes b.md includes a.md)"),
        ("A\n\n{!none.md!}", "A", "{!none.md!} (no such file in the source's folder)"),
        ("Needs {{ site.version }} or later.", "Needs … or later.", "{{ site.version }}"),
        ("import {n} from './none.js'\n\nAfter {n} days.", "After … days.", "{n}"),
        ('{% include n.html content="Kept." %}', "Kept.", "no such file"),
        ("A {% if visitor.is_staff %}secret{% else %}B{% endif %}", "A B", "cannot be checked"),
        ("A\n\n" + "{!c.md!}" * 300, "A\n\n" + "C" * 200 + "…" * 100, "includes too much"),
    ],
    ids=range(7),
)
def test_what_cannot_be_filled_is_reported_and_never_quoted(tmp_path, page, text, reported):
    for name, content in {"a.md": page, "b.md": "B\n\n{!a.md!}", "c.md": "C"}.items():
        write(tmp_path, name, content)
    cleaned = convert(fill_in(page, "a.md", Includes(tmp_path, lambda *_: None)), Setting())
    assert cleaned.markdown == text
    assert [each for each in cleaned.unfilled if reported in each]


def test_a_hugo_projects_own_shortcodes_are_filled_in_and_are_no_articles(tmp_path):
    files = {
        "hugo.toml": '[params]\nversion = "3.2"',
        "layouts/shortcodes/plan.md": 'Only on **{{ .Get "name" }}**.',
        "layouts/shortcodes/version.html": "{{- .Site.Params.version -}}",
        "layouts/shortcodes/program.html": "<p>Some {{ if .x }}logic{{ end }}.</p>",
        "layouts/shortcodes/aside.html": "{{ if hugo.IsServer }}{{ .Inner }}{{ end }}",
        "archetypes/default.md": "# New page\n\nWrite here.",
    }
    page = '{{% plan name="Pro" %}}\n\nUse {{< version >}}.\n\n{{< program >}}'
    page += "\n\n{{< aside >}}For editors.{{< /aside >}}"
    found = stored(tmp_path, page, files, "content/page.md")
    assert found == {"content/page.md": "Only on **Pro**.\n\nUse 3.2."}
