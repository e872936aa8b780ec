import os
import re
from datetime import UTC, datetime

import pytest

from retrieval.documents import DocumentKey, Kind
from sync.source import CacheEntry, Expected, Remember, SourceFailed, Unchanged
from tests.sync.sources.files.reading import Listing, write

BASE = "https://example.com/help"


def test_a_folder_is_listed_by_path_with_titles(tmp_path):
    write(tmp_path, "a.md", "---\ntitle: From front matter\n---\n# Other\n\nText.")
    write(tmp_path, "sub/b.HTML", "<h1>From heading</h1><p>Text.</p>")
    write(tmp_path, "sub/from_file-name.txt", "Café text.".encode("cp1252"))
    for name in (".hidden.md", ".git/a.md", "node_modules/x/a.md", "logo.png", "~$a.docx"):
        write(tmp_path, name, "Text.")
    write(tmp_path, "package.json", '{"name": "docs", "description": "Our docs"}')
    (tmp_path / "sub/loop").symlink_to(tmp_path)
    (tmp_path / "sub/up").symlink_to(tmp_path.parent)
    (tmp_path / "self.md").symlink_to("self.md")
    os.mkfifo(tmp_path / "pipe.md")
    listing = Listing(tmp_path)
    assert {id: item.title for id, item in listing.items.items()} == {
        "a.md": "From front matter",
        "sub/b.HTML": "From heading",
        "sub/from_file-name.txt": "From file name",
    }
    assert listing.items["sub/from_file-name.txt"].text == "Café text."
    assert listing.events[0] == Expected(3)
    assert listing.skipped == []


@pytest.mark.parametrize(
    ("name", "content", "address"),
    [
        ("a/b.mdx", "Text.", "/a/b"),
        ("a/README.md", "Text.", "/a/"),
        ("index.html", "<p>Text.", "/"),
        ("a/b.html", "<p>Text.", "/a/b.html"),
        ("a/b.html", f'<link rel="canonical" href="{BASE}/a/b"><p>Text.', "/a/b"),
        ("a/b.html", '<link rel="canonical" href="https://example.org/b"><p>Text.', "/a/b.html"),
        ("a/b.md", "---\nslug: other\n---\nText.", "/a/other"),
        ("a/b.md", "---\nslug: /top\n---\nText.", "/top"),
        ("a/b.md", "---\npermalink: /help/top/\n---\nText.", "/top/"),
        ("a/b.md", "---\nslug: other\nurl: /top\n---\nText.", "/top"),
        ("für #1.txt", "Text.", "/f%C3%BCr%20%231.txt"),
    ],
)
def test_public_addresses(tmp_path, name, content, address):
    write(tmp_path, name, content)
    assert Listing(tmp_path, base_url=BASE + "/").items[name].url == BASE + address


def test_a_whole_url_in_the_front_matter_needs_no_base(tmp_path):
    write(tmp_path, "whole.md", f"---\nurl: {BASE}/top\n---\nText.")
    write(tmp_path, "part.md", "---\nurl: /top\n---\nText.")
    addresses = {name: page.url for name, page in Listing(tmp_path).items.items()}
    assert addresses == {"whole.md": f"{BASE}/top", "part.md": None}


def test_drafts_and_pages_that_are_no_articles_are_gone(tmp_path):
    write(tmp_path, "draft.md", "---\ndraft: true\n---\nText.")
    write(tmp_path, "_drafts/idea.md", "Text.")
    write(tmp_path, "empty.md", "")
    write(tmp_path, "404.html", "<h1>Page not found</h1><p>Sorry.</p>")
    listing = Listing(tmp_path)
    assert listing.items == {}
    assert {name: re.split("[.,]", reason)[0] for name, reason in listing.gone.items()} == {
        "draft.md": 'its "draft" is "true"',
        "_drafts/idea.md": "in a folder of drafts",
        "empty.md": "an empty page",
        "404.html": 'a "not found" page',
    }


def test_includes_are_filled_in_from_the_folder_only(tmp_path):
    write(tmp_path, "outside.md", "Secret.")
    write(tmp_path, "docs/include/admins.md", "Only admins can.")
    write(tmp_path, "docs/a.md", "{!admins.md!}\n\n{!../outside.md!}\n\n```\n{!admins.md!}\n```")
    [page] = Listing(tmp_path / "docs").items.values()
    assert page.text == "Only admins can.\n\n```\n{!admins.md!}\n```"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("big.md", b"x" * 5_000_001, "limit of 5 MB"),
        ("binary.txt", bytes(range(256)) + b"\0\0\0\0", "not a text file"),
        ("cyrillic.txt", "Откройте настройки".encode("cp1251"), "Save it as UTF-8"),
        ("damaged.md", "é é\nç".encode() + b"\xff", "line 2"),
        ("old.doc", b"x", "Save it as .docx"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_and_costs_nothing_else(tmp_path, name, content, cause):
    write(tmp_path, name, content)
    write(tmp_path, "good.md", "Text.")
    listing = Listing(tmp_path)
    [skipped] = listing.skipped
    assert (skipped.where, skipped.key, skipped.hides_documents) == (name, DocumentKey(name), False)
    assert cause in skipped.reason
    assert list(listing.items) == ["good.md"]
    with pytest.raises(SourceFailed, match=f"{name}: .*{cause}"):
        Listing(tmp_path / name)


def test_an_unmounted_folder_hides_documents(tmp_path):
    (tmp_path / "shared").symlink_to(tmp_path / "not-mounted")
    assert [skipped.hides_documents for skipped in Listing(tmp_path).skipped] == [True]
    with pytest.raises(SourceFailed, match="Check that it exists"):
        Listing(tmp_path / "shared")


def test_a_page_is_never_stored_as_a_ticket(tmp_path):
    write(tmp_path, "case.txt", "Call me on 555 0100.")
    assert Listing(tmp_path, kind=Kind.TICKET).items == {}


def test_unchanged_html_is_not_converted_again(tmp_path):
    write(tmp_path, "a.html", "<p>One.</p>")
    write(tmp_path, "b.html", "<p>Two.</p>")
    write(tmp_path, "c.jsonl", '{"id": 3, "title": "T", "body": "<p>Three.</p>"}')
    cache = {
        event.name: CacheEntry(event.note, datetime.now(UTC), stale=False)
        for event in Listing(tmp_path, look_up={}.get).events
        if isinstance(event, Remember)
    }
    write(tmp_path, "b.html", "<p>Too.</p>")
    listing = Listing(tmp_path, look_up=cache.get)
    assert [e.key.id for e in listing.events if isinstance(e, Unchanged)] == ["a.html", "3"]
    assert list(listing.items) == ["b.html"]


def test_a_table_that_never_held_records_does_not_hold_back_deletions(tmp_path):
    write(tmp_path, "rates.csv", "Country,Rate\nDE,19\n")
    assert not Listing(tmp_path, look_up={}.get).skipped[0].hides_documents
    held = {"records rates.csv": CacheEntry({}, datetime.now(UTC), stale=False)}
    assert Listing(tmp_path, look_up=held.get).skipped[0].hides_documents
