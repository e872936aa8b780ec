"""A generator's settings decide what is published, and fill in its pages."""

import pytest

from retrieval.documents import Audience
from sync.source import Gone, Notice
from tests.sync.sources.files.reading import Listing, write

PAGE = "---\ntitle: Page\n---\nText."
MKDOCS = "draft_docs: |\n  soon/\nexclude_docs: |\n  /ops/  # ours\n"


def read(folder, files, below="", **options):
    for name, text in files.items():
        write(folder, name, text)
    return Listing(folder / below, base_url="https://example.com", **options)


def notices(listing):
    return " ".join(str(each) for each in listing.events if isinstance(each, Notice))


def front(fields):
    return f"---\ntitle: Page\n{fields}\n---\nText."


@pytest.mark.parametrize(
    ("files", "name", "setting"),
    [
        ({"docs.json": "{}", ".mintignore": "*.x.mdx"}, "docs/b.x.mdx", ".mintignore"),
        ({"mkdocs.yml": MKDOCS}, "docs/x/soon/b.md", "draft_docs"),
        ({"mkdocs.yml": MKDOCS}, "docs/ops/b.md", "exclude_docs"),
        ({"mkdocs.yml": ""}, "notes/b.md", "docs_dir"),
        ({"hugo.toml": "ignoreFiles = ['b\\.md$']"}, "docs/b.md", "ignoreFiles"),
        ({"hugo.toml": "contentDir = 'docs'"}, "b.md", "contentDir"),
        ({"docs/x/_index.md": front("cascade: {draft: true}")}, "docs/x/y/b.md", "cascade"),
        ({"hugo.toml": "", "docs/b.md": front("date: 2999-01-01")}, "docs/b.md", "future"),
        ({"hugo.toml": "", "docs/b.md": front("build: {render: never}")}, "docs/b.md", "render"),
        ({"_config.yml": "exclude: [docs/ops/]"}, "docs/ops/b.md", "exclude"),
        ({"_config.yml": "collections: [kb]"}, "_kb/b.md", "output"),
        (
            {"_config.yml": "defaults: [{scope: {path: docs/x}, values: {published: false}}]"},
            "docs/x/b.md",
            "defaults",
        ),
        (
            {"conf.py": "exclude_patterns = ['a.mdx']\nexclude_patterns += ['**.x.md']"},
            "docs/b.x.md",
            "exclude_patterns",
        ),
        (
            {".vitepress/config.ts": "// srcExclude: ['**'],\n{ srcExclude: ['**/{b,c}.md'] }"},
            "docs/b.md",
            "srcExclude",
        ),
        ({"docusaurus.config.js": "{}"}, "docs/_x/b.md", "begins with _"),
        ({"docusaurus.config.js": "{}"}, "README.md", "about the project"),
    ],
)
def test_what_the_site_leaves_out_is_withheld(tmp_path, files, name, setting):
    listing = read(tmp_path, {name: PAGE, "docs/a.mdx": PAGE, **files})
    assert list(listing.items) == ["docs/a.mdx"]
    assert setting in listing.gone[name]
    assert list(read(tmp_path, {}, "docs").items) == ["a.mdx"]
    assert len(read(tmp_path, {}, name).items) == 1


def test_a_draft_is_neither_included_nor_for_staff(tmp_path):
    files = {"mkdocs.yml": MKDOCS, "docs/soon/b.md": "# B\n\nSoon.", "docs/ops/c.md": front("")}
    files["docs/a.md"] = '# A\n\n--8<-- "docs/soon/b.md"\n\n--8<-- "docs/ops/c.md"'
    assert read(tmp_path, files).items["docs/a.md"].text == "# A\n\nText."
    assert {*read(tmp_path, {}, audience=Audience.STAFF).items} == {"docs/a.md", "docs/ops/c.md"}
    alone = read(tmp_path, {}, "docs/soon")
    assert list(alone.items) == ["b.md"]
    assert "draft_docs" in notices(alone)


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"conf.py": "exclude_patterns = found()"}, "cannot be read"),
        ({"mkdocs.yml": "exclude_docs: a.md\nnav: ["}, "cannot be read"),
        ({"mkdocs.yml": "exclude_docs: '*'"}, "Nothing is stored"),
    ],
)
def test_doubtful_settings_are_reported(tmp_path, files, said):
    assert said in notices(read(tmp_path, {"docs/a.md": PAGE, **files}))


def test_a_generators_data_is_not_records(tmp_path):
    listing = read(tmp_path, {"sidebars.js": "", "versions.json": '["1.0"]', "a.md": PAGE})
    assert not listing.skipped
    files = {"_config.yml": "", "_data/faq.csv": "Title,Body\nHours,We open at nine."}
    listing = read(tmp_path / "j", files)
    assert not listing.items
    assert [each.hides_documents for each in listing.skipped] == [False]
    assert len(read(tmp_path / "j", {}, "_data").items) == 1


def test_snippets_come_from_the_base_path(tmp_path):
    options = "{base_path: [inc, ..], auto_append: [links.md]}"
    files = {
        "outside.md": "Secret.",
        "p/mkdocs.yml": f"markdown_extensions:\n- pymdownx.snippets: {options}",
        "p/docs/a.md": '# A\n\n--8<-- "b.md"\n\n--8<-- "outside.md"',
        "p/inc/b.md": 'See [it].\n\n--8<-- "b.md"',
        "p/inc/links.md": "[it]: https://example.org",
    }
    listing = read(tmp_path, files, "p")
    assert listing.items["docs/a.md"].text == "# A\n\nSee [it](https://example.org)."
    assert any("a loop" in gap for each in listing.events for gap in getattr(each, "unfilled", ()))


def test_a_description_is_kept_where_it_is_shown(tmp_path):
    files = {"a.mdx": front("description: Paid only.\napi: GET /a")}
    assert read(tmp_path, files).items["a.mdx"].text == "Text."
    files = {
        "docs.json": "{}",
        "b.mdx": "---\ntitle: B\nopenapi: GET /b\n---\n",
        "c.mdx": "---\ntitle: C\ndescription: One.\n---\nOwner: Al\n\nStatus: Draft",
    }
    listing = read(tmp_path, files)
    assert [each.text for each in listing.items.values()] == ["Paid only.\n\n`GET /a`\n\nText."]
    assert ("openapi: GET /b",) in [e.unfilled for e in listing.events if isinstance(e, Gone)]


def test_a_mention_shows_the_title_of_a_published_page(tmp_path):
    files = {".gitbook.yaml": "", "b.md": "# Fees\n\nNone.", "c.md": front("hidden: true")}
    files["a.md"] = '---\ndescription: Lead.\n---\n# A\n\n[b.md](b.md "mention") [c.md](c.md)'
    assert read(tmp_path, files).items["a.md"].text == (
        "# A\n\nLead.\n\n[Fees](https://example.com/b) [c.md](https://example.com/c)"
    )


def test_sphinx_fills_in_values_tables_and_references(tmp_path):
    files = {
        "conf.py": "release = '3.1'\nrst_epilog = f'.. |app| replace:: Acme {release}'\n"
        "myst_substitutions = {'days': 30}\nraise SystemExit",
        "a.rst": "Top\n===\n\n|app|, |release|, :ref:`pay`\n\n"
        ".. csv-table::\n   :file: p.csv\n   :header-rows: 1\n",
        "p.csv": "Plan,Price\nPro,20",
        "b.md": "(pay)=\n# Paying\n\n```{csv-table}\n:file: p.csv\n```\n\nIn {{ days }} days.",
    }
    listing = read(tmp_path, files)
    assert "Acme 3.1, 3.1, [Paying](https://example.com/b.html#pay)" in listing.items["a.rst"].text
    assert "| Pro | 20 |" in listing.items["a.rst"].text
    assert listing.items["b.md"].text.endswith("| Pro | 20 |\n\nIn 30 days.")
    assert not listing.skipped


def test_a_notion_page_named_like_a_withheld_folder_is_withheld(tmp_path):
    names = f"Help {'a' * 32}.md", f"Internal {'b' * 32}.md"
    assert list(read(tmp_path, dict.fromkeys(names, "# Page\n\nText.")).items) == [names[0]]
