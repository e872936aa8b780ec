"""Zips as Notion, Confluence and GitBook export them, and as people make them again."""

import io
import tempfile
import zipfile

import pytest

from retrieval.documents import Audience
from sync.source import SourceFailed
from sync.sources import limits
from sync.sources.files.source import FileSource
from tests.sync.sources.files.reading import Listing, write

A, B, C, D, E, F = (letter * 32 for letter in "abcdef")
EXPORT = "Export-12345678-1234-4234-8234-123456789ab"
BASE = "https://help.example.com"
MACRO, WARNING = "confluence-information-macro-warning", "<p>Internal only</p><p>Keep it.</p>"
TABLE = 'Name,Status,Internal notes\nRefunds,Live,"Say\n\nnothing"\nPrices,In progress,\nTax,,\n'
NOTION = {
    f"Help {A}.md": f"# Help\n\n<aside>\n💡 See [this](FAQ%20{B}/Refunds%20{C}.md).\n\n</aside>",
    f"FAQ {B}.csv": TABLE,
    f"FAQ {B}_all.csv": TABLE,
    f"FAQ {B}/Refunds {C}.md": "# Refunds\n\nStatus: Live\nInternal notes: Say\n\nnothing\n\nAsk.",
    f"FAQ {B}/Prices {D}.md": "# Prices\n\nStatus: In progress\n\nThey rise.",
    f"FAQ {B}/Prices/Numbers {E}.md": "# Numbers\n\nBy a tenth.",
    f"FAQ {B}/Tax {F}.md": "# Tax\n\nNot decided.",
    f"Internal {D}.md": "# Internal\n\nOur own.",
    f"Internal {D}/Codes {E}.md": "# Codes\n\nOverride it.",
    f"Keys {F}.md": "# Keys\n\n<aside>\n⚠️\n\nInternal only\n\n</aside>\n\nTurn it.",
    "index.html": f"<title>{EXPORT}1</title><ul><li>Prices</li></ul>",
}


@pytest.fixture(autouse=True)
def leaves_no_temporary_files(tmp_path_factory, monkeypatch):
    scratch = tmp_path_factory.mktemp("scratch")
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    yield
    assert not list(scratch.iterdir())


def zipped(files, folder="", method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(folder + name if folder else name, content)
    return packed.getvalue()


def read(tmp_path, content, **options):
    return Listing(write(tmp_path, "export.zip", content), base_url=BASE, **options)


def in_parts(files, export):
    parts = [dict(list(files.items())[start::2]) for start in (0, 1)]
    return zipped({f"{export}-Part-{n}.zip": zipped(p, f"{export}/") for n, p in enumerate(parts)})


def test_notion_publishes_only_what_is_live_and_below_nothing_withheld(tmp_path):
    listing = read(tmp_path, in_parts(NOTION, f"{EXPORT}1"))
    assert {item.url: item.text for item in listing.items.values()} == {
        f"{BASE}/{A}": f"# Help\n\n💡 See [this]({BASE}/{C}).",
        f"{BASE}/{C}": "# Refunds\n\nAsk.",
    }
    assert "In progress" in listing.gone[f"FAQ {B}/Prices/Numbers {E}.md"]
    assert not listing.skipped


def test_a_later_export_and_the_unpacked_folder_give_the_same_documents(tmp_path):
    for name, content in NOTION.items():
        write(tmp_path / "folder", name, content)
    options = {"audience": Audience.STAFF, "columns": {"status": ""}}
    folder = Listing(tmp_path / "folder", base_url=BASE, **options).items
    assert len(folder) == 8
    assert read(tmp_path, in_parts(NOTION, f"{EXPORT}2"), **options).items == folder
    assert read(tmp_path, zipped(NOTION, "Help (May)/"), **options).items == folder


def test_a_notion_database_of_tickets_is_read_from_its_table(tmp_path):
    table = "Subject,Requester,Resolution\nNo login,Mira Holt,Reset it.\n"
    row = "# No login\n\nRequester: Mira Holt\nResolution: Reset it."
    listing = read(tmp_path, zipped({f"Desk {A}.csv": table, f"Desk {A}/No login {B}.md": row}))
    assert [ticket.subject for ticket in listing.items.values()] == ["No login"]


def notion_page(title, is_public, body):
    return (
        f'<article><header><h1 class="page-title">{title}</h1><table class="properties"><tr>'
        f'<th>Public</th><td><div class="checkbox checkbox-{is_public}"></div></td></tr>'
        "<tr><th>Plan</th><td>Pro</td></tr></table><details><summary>Page comments</summary>"
        f'Is this true?</details></header><div class="page-body">{body}</div></article>'
    )


def test_notions_html_has_its_properties_in_a_table(tmp_path):
    rows = '<table class="collection-content"><tr><td>Prices</td><td>rise</td></tr></table>'
    files = {
        f"Seats {A}.html": notion_page("Seats", "on", f"<h1>Adding</h1><p>Invite.</p>{rows}"),
        f"Prices {B}.html": notion_page("Prices", "off", "<p>They rise.</p>"),
    }
    [page] = read(tmp_path, zipped(files)).items.values()
    assert page.text == "# Seats\n\nPlan: Pro\n\n## Adding\n\nInvite."


def confluence_page(title, body, *above):
    crumbs = "".join(f'<li><a href="{name}.html">{name}</a>' for name in ("Help", *above))
    return (
        f'<title>Help : {title}</title><body class="theme-default aui-theme-default">'
        f'<div id="main"><div id="main-header"><div id="breadcrumb-section"><ol>{crumbs}</ol></div>'
        f'<h1 id="title-heading">Help : {title}</h1></div><div id="content">'
        f'<div class="page-metadata">Created by Dana</div><div id="main-content">{body}</div>'
        '<div class="pageSection group"><h2 id="attachments">Attachments:</h2>2.txt</div></div>'
        '</div><div id="footer">Document generated by Confluence</div>'
    )


def test_confluence_gives_pages_without_their_frame_or_what_is_below_a_draft(tmp_path):
    fold = (
        '<div class="expand-container"><div>When?</div><div class="expand-hidden">Now.</div></div>'
    )
    files = {
        "index.html": confluence_page("Space details", "Available pages"),
        "Refunds.html": confluence_page("Refunds", f"<h1>How</h1>{fold}"),
        "Plans.html": confluence_page("Plans", "<p>Status: Draft</p><p>Soon.</p>"),
        "Prices.html": confluence_page("Prices", "<p>They rise.</p>", "Plans"),
        "Codes.html": confluence_page("Codes", "<p>Override it.</p>", "Internal"),
        "Keys.html": confluence_page("Keys", f'<div class="{MACRO}">{WARNING}</div>'),
        "attachments/1/2.txt": "Salaries.",
    }
    [page] = read(tmp_path, zipped(files, "HELP/")).items.values()
    assert (page.id, page.title) == ("Refunds.html", "Refunds")
    assert page.text == "# Refunds\n\n## How\n\n### When? {#}\n\nNow."


def test_gitbook_zipped_again_on_a_mac_and_on_windows(tmp_path):
    files = {
        "docs\\SUMMARY.md": "# Table of contents\n\n* [Fees](Geb.md)",
        "docs\\.gitbook\\includes\\fee.md": "It costs 4.",
        "docs\\plans\\Gebu__hr.md": '# Fees\n\n{% include "../.gitbook/includes/fee.md" %}',
        "docs\\Men_.md": "# Menu\n\nOpen it.",
        "__MACOSX/docs/._SUMMARY.md": b"\0\5",
        ".DS_Store": b"\0",
    }
    content = zipped(files).replace(b"u__hr", "u\u0308hr".encode()).replace(b"Men_", b"Men\x81")
    items = read(tmp_path, content).items
    assert set(items) == {"plans/Gebühr.md", "Menü.md"}
    assert items["plans/Gebühr.md"].text.endswith("It costs 4.")


def test_the_only_folder_still_withholds_by_its_name(tmp_path):
    assert not read(tmp_path, zipped({"internal/codes.md": "Override it."})).items


def test_a_zip_among_pages_is_a_download(tmp_path):
    files = {"page.md": "Get the sample.", "sample.zip": zipped({"readme.md": "Run it."})}
    for name, content in files.items():
        write(tmp_path / "docs", name, content)
    for listing in (Listing(tmp_path / "docs"), read(tmp_path, zipped(files))):
        assert list(listing.items) == ["page.md"]
        assert [(s.where, s.hides_documents) for s in listing.skipped] == [("sample.zip", False)]


def test_a_link_is_reported_and_its_earlier_version_stays(tmp_path):
    link = zipfile.ZipInfo("link.md")
    link.external_attr = 0o120777 << 16
    listing = read(tmp_path, zipped({"page.md": "Words.", link: "page.md"}))
    assert list(listing.items) == ["page.md"]
    assert [skipped.key.id for skipped in listing.skipped] == ["link.md"]


PAGE = {"a.md": "Some words."}
STORED = zipped(PAGE, method=zipfile.ZIP_STORED)
REFUSED = {
    "damaged": STORED[:-30],
    "Download or export it again": STORED.replace(b"Some", b"More"),
    "password": STORED.replace(b"\x14\x03\x14\0\0", b"\x14\x03\x14\0\1"),
    "Deflate": zipped(PAGE, method=zipfile.ZIP_BZIP2),
    "leads out": zipped({**PAGE, "a\\..\\..\\b.md": "Words."}),
    "Export the space as HTML": zipped({"entities.xml": "", "exportDescriptor.properties": ""}),
    "holds nothing": zipped({"logo.png": ""}),
    "3 deep": zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": STORED})})}),
    "200 times": zipped({"a.md": bytes(11 * limits.MB)}),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_bad_zip_fails_before_anything_is_listed(tmp_path, cause):
    with pytest.raises(SourceFailed, match=cause):
        next(FileSource(write(tmp_path, "export.zip", REFUSED[cause])).read(None))


@pytest.mark.parametrize("limit", ["BYTES", "UNPACKED_BYTES", "ENTRIES"])
def test_a_zip_past_a_limit_is_refused(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(limits, f"ZIP_{limit}", 5)
    with pytest.raises(SourceFailed, match="the limit of"):
        read(tmp_path, in_parts(NOTION, f"{EXPORT}1"))
