"""Citations and links go where the generator puts the page and its headings."""

from pathlib import PurePosixPath

import pytest

from retrieval.chunking import chunk
from tests.sync.sources.files.reading import Listing, write

BASE = "https://example.com/help"
DOCUSAURUS = "docusaurus.config.js"
FRENCH = "i18n/fr/docusaurus-plugin-content-docs/current"
PERMALINKS = "[permalinks]\na = '/:year/:slug/'\n[permalinks.page]\nb = '/:sections[1:]/:filename'"
REWRITES = "{ rewrites: { 'x.md': 'y.md', 'pkg/:name/src/:rest*': ':name/:rest*' } }"
JEKYLL = "permalink: pretty\ncollections:\n  kb:\n    output: true\n    permalink: /answers/:path/"


def read(folder, files, below=""):
    for name, text in files.items():
        write(folder, name, text)
    return Listing(folder / below, base_url=BASE).items


@pytest.mark.parametrize(
    ("marker", "settings", "name", "front", "path"),
    [
        ("a/_category_.json", "{}", "02-billing/01-vat.md", "", "/billing/vat"),
        ("sidebars.js", "", "2024-01-notes.md", "", "/2024-01-notes"),
        ("sidebars.js", "", "teams/teams.md", "", "/teams/"),
        ("sidebars.js", "", "teams/invite.md", "id: add", "/teams/add"),
        ("sidebars.js", "", "teams/index.md", "slug: all", "/teams/all"),
        ("sidebars.js", "", "1-a.md", "parse_number_prefixes: false", "/1-a"),
        ("notes.txt", "Hi.", "404-errors.md", "id: 4711", "/404-errors"),
        ("notes.txt", "Hi.", "01-start.md", "", "/start"),
        ("mkdocs.yml", "", "docs/01-a/b.md", "id: c", "/01-a/b/"),
        ("mkdocs.yml", "use_directory_urls: false", "docs/b.md", "", "/b.html"),
        ("docs/.vitepress/config.ts", "", "docs/a/b.md", "", "/a/b.html"),
        (".vitepress/config.mts", "{ cleanUrls: true }", "a/a.md", "", "/a/a"),
        ("docs.json", "{}", "a/index.mdx", "", "/a"),
        (".gitbook.yaml", "", "a/README.md", "", "/a"),
        ("hugo.toml", "", "content/en/A/My Page.md", "", "/a/my-page/"),
        ("hugo.toml", "", "content/a/b/index.md", "slug: c", "/a/c/"),
        ("_config.yml", "", "a/b.md", "", "/a/b.html"),
        ("_config.yml", JEKYLL, "_kb/a/b.md", "", "/answers/a/b/"),
        ("_config.yml", JEKYLL, "_posts/2024-03-01-b.md", "", "/2024/03/01/b/"),
        (DOCUSAURUS, "{}", "src/pages/a/b.md", "", "/a/b"),
        (DOCUSAURUS, "{}", "blog/2024-05-01-hi/index.md", "", "/blog/2024/05/01/hi"),
        (DOCUSAURUS, "{}", f"{FRENCH}/01-a.md", "", "/fr/docs/a"),
        (DOCUSAURUS, "{ docs: { routeBasePath: 'kb' } }", "docs/a.md", "", "/kb/a"),
        ("hugo.toml", PERMALINKS, "content/a/b.md", "date: 2024-01-02", "/2024/page/"),
        ("hugo.toml", PERMALINKS, "content/b/c/d.md", "", "/c/d/"),
        (".vitepress/config.js", REWRITES, "pkg/a/src/b/c.md", "", "/a/b/c.html"),
        ("conf.py", "", "a/b.md", "", "/a/b.html"),
    ],
)
def test_a_page_is_cited_and_linked_at_its_address(tmp_path, marker, settings, name, front, path):
    page = f"---\ntitle: Page\n{front}\n---\nText."
    other = name.replace(PurePosixPath(name).name, "other.md")
    linking = f"# Other\n\n[See](<{PurePosixPath(name).name}#part>)"
    pages = read(tmp_path, {marker: settings, name: page, other: linking})
    assert pages[name].url == BASE + path
    assert pages[other].text.endswith(f"[See]({BASE}{path}#part)")


def test_the_settings_may_lie_above_the_folder(tmp_path):
    files = {"mkdocs.yml": "", "docs/a/b.md": "# B\n\n![Plan](../img/p.png) [Top](../index.md)"}
    page = read(tmp_path, files | {"docs/index.md": "# Top\n\nText."}, "docs")["a/b.md"]
    assert page.url == f"{BASE}/a/b/"
    assert page.text.endswith(f"![Plan]({BASE}/img/p.png) [Top]({BASE}/)")


@pytest.mark.parametrize(
    "target",
    ['{{< ref "fees" >}}', '{{< relref "/b/fees.md" >}}', "{% link b/fees.md %}", "/b/fees"],
)
def test_a_generators_own_links_find_the_page(tmp_path, target):
    files = {"a/a1.md": f"# A\n\n[Fees]({target})", "b/fees.md": "---\nslug: /cost\n---\nFree."}
    assert read(tmp_path, files)["a/a1.md"].text.endswith(f"[Fees]({BASE}/cost)")


@pytest.mark.parametrize(
    ("marker", "anchors"),
    [
        ("sidebars.js", ["2-café--v12", "2-café--v12-1"]),
        ("mkdocs.yml", ["2-cafe-v12", "2-cafe-v12_1"]),
        (".vitepress/config.js", ["_2-cafe-v1-2", "_2-cafe-v1-2-1"]),
        (".gitbook.yaml", ["id-2.-cafe-and-v1.2", "id-2.-cafe-and-v1.2-1"]),
    ],
)
def test_anchors_are_the_generators(tmp_path, marker, anchors):
    page = read(tmp_path, {marker: "", "a.md": "## 2. Café & v1.2\n\nText.\n\n" * 2})["a.md"]
    assert [each.anchor for each in chunk("Page", page.text, len, 500)] == anchors


@pytest.mark.parametrize(
    ("config", "paths"),
    [
        ("", ["docs/next/", "docs/", "docs/1.0/"]),
        ("lastVersion: 'current',\nrouteBasePath: '/',", ["", "2.0/", "1.0/"]),
    ],
)
def test_each_release_of_docusaurus_has_its_path(tmp_path, config, paths):
    folders = ["docs", "versioned_docs/version-2.0", "versioned_docs/version-1.0"]
    files = {"docusaurus.config.js": config, "versions.json": '["2.0", "1.0"]'}
    for folder in folders:
        files[f"{folder}/01-a/b.md"] = "# B\n\n[Fees](fees.md)"
        files[f"{folder}/fees.md"] = "---\nslug: /cost\n---\nFree."
    pages = read(tmp_path, files)
    for folder, path in zip(folders, paths, strict=True):
        assert pages[f"{folder}/01-a/b.md"].url == f"{BASE}/{path}a/b"
        assert pages[f"{folder}/01-a/b.md"].text.endswith(f"({BASE}/{path}cost)")
