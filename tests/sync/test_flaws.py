from dataclasses import replace

import pytest

from sync.cleaning.leftovers import empty_sections, leftover_markup


def flaws(kb):
    return {page.id: page.flaws for page in kb.catalog.flawed_pages("kb")}


@pytest.fixture
def docs(tmp_path):
    (docs := tmp_path / "docs").mkdir()
    for name in ("a", "b", "c", "d"):
        (docs / f"{name}.md").write_text(f"# Guide {name}\n\nPress the key {name}.")
    return docs


def test_flaws_are_kept_until_the_page_is_mended_or_gone(kb, docs):
    (docs / "gap.md").write_text("# Gap\n\nFirst this.\n\n{% include steps.md %}")
    (docs / "hollow.md").write_text("# Hollow\n\n{% include all.md %}")
    (docs / "stray.html").write_text("<h1>Stray</h1><p>Press {% key save %}.</p><h2>Later</h2>")
    (docs / "broken.docx").write_bytes(b"not a document")
    assert kb.add(docs).flawed_count == 4
    found = flaws(kb)
    assert {name: set(sorts) for name, sorts in found.items()} == {
        "gap.md": {"unfilled"},
        "hollow.md": {"unfilled"},
        "stray.html": {"markup", "empty"},
        "broken.docx": {"unread"},
    }
    assert (kb.sync().flawed_count, flaws(kb)) == (4, found)

    (docs / "_includes").mkdir()
    (docs / "_includes/steps.md").write_text("Then that.")
    for name in ("hollow.md", "broken.docx"):
        (docs / name).unlink()
    (docs / "stray.html").rename(docs / "moved.html")
    assert [page.id for page in kb.sync(dry_run=True).flawed] == ["moved.html"]
    assert flaws(kb) == found
    kb.sync()
    assert list(flaws(kb)) == ["moved.html"]
    kb.syncer.remove("kb")
    assert not flaws(kb)


def test_a_page_that_needs_javascript_is_named(kb, docs):
    (docs / "app.html").write_text('<title>Help</title><div id="root"></div><script src="a.js">')
    [page] = kb.add(docs).flawed
    assert page.id == "app.html" and "needs JavaScript" in page.lines[0]


def test_a_loop_of_includes_is_reported(kb, docs):
    (docs / "page.md").write_text('# Page\n\nText.\n\n--8<-- "_loop.md"')
    (docs / "_loop.md").write_text('Again.\n\n--8<-- "_loop.md"')
    [page] = kb.add(docs).flawed
    assert page.id == "page.md" and "a loop" in page.lines[0]


def test_an_upgrade_that_is_cut_short_still_rereads_the_rest(kb, docs, monkeypatch):
    kb.add(docs)
    kb.library.put("kb", [replace(each, text="As it was read before.") for each in kb.documents()])
    before = [kb.library.version("kb", each.key) for each in kb.documents()]
    monkeypatch.setattr("sync.pipeline.run.ARTICLE_RULES_VERSION", "newer")
    assert kb.sync_until(1).changed == 1
    assert kb.sync().changed == 3
    assert [kb.library.version("kb", each.key) for each in kb.documents()] == before
    assert not kb.catalog.get("kb").is_rereading


@pytest.mark.parametrize(
    ("markdown", "is_clean"),
    [
        ("Use `{% raw %}` and **bold**, <host>, {{ticket.id}} or 2 ** 3.", True),
        ("## Steps {#steps}\n\n```\n:::tip\n```", True),
        (":::tip\nSave first.", False),
        ("Close it.</Tab>", False),
        (r"Press \*\*Save", False),
        ("{!start.md!}", False),
    ],
)
def test_markup_counts_only_outside_code(markdown, is_clean):
    assert (not list(leftover_markup(markdown))) == is_clean


def test_a_heading_above_others_is_not_an_empty_section():
    text = "# T\n\n## Plans\n\n### Free\n\n### Pro\n\nTen seats.\n\n###\n\n## Video"
    assert list(empty_sections("T", text)) == ["Free", "Video"]
