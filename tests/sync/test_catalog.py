import pytest

from storage.errors import DeskhandError
from sync.tables import SourceRow
from tests.sources import describe


@pytest.mark.parametrize(
    ("typed", "type", "location", "name"),
    [
        ("acme.zendesk.com", "zendesk", "https://acme.zendesk.com", "zendesk-articles"),
        (
            "https://Acme.zendesk.com/hc/de",
            "zendesk",
            "https://acme.zendesk.com",
            "zendesk-articles",
        ),
        ("intercom", "intercom", "https://api.intercom.io", "intercom-articles"),
        ("app.eu.intercom.com/a/x", "intercom", "https://api.eu.intercom.io", "intercom-articles"),
        ("https://discourse.a.example/latest", "discourse", "https://discourse.a.example", None),
        (
            "https://www.a.example/docs/#top",
            "site",
            "https://www.a.example/docs/",
            "a.example-docs",
        ),
        ("https://a.example/sitemap.xml", "site", "https://a.example/sitemap.xml", "a.example"),
        ("https://zendesk.com.a.example/", "site", "https://zendesk.com.a.example", None),
    ],
)
def test_type_and_name_are_inferred(typed, type, location, name):
    spec = describe(typed)
    assert (spec.type, spec.location) == (type, location)
    assert spec.name == (name or location.removeprefix("https://"))


def test_a_path_becomes_absolute_and_its_name_safe_in_lists(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "FAQ+Tickets, v2.csv").touch()
    spec = describe("./FAQ+Tickets, v2.csv")
    assert (spec.location, spec.name) == (str(tmp_path / "FAQ+Tickets, v2.csv"), "faq-tickets-v2")


@pytest.mark.parametrize(
    ("location", "options", "message"),
    [
        ("no-such-folder", {}, "no such file"),
        ("", {}, "empty"),
        ("ftp://a.example", {}, "not a web address"),
        ("https://a b.example", {}, "not a web address"),
        ("https://a..example", {}, "not a web address"),
        ("https://a.example:port", {}, "not a web address"),
        ("https://me:hunter2@a.example", {}, "password"),
        ("me:hunter2@a.example", {}, "password"),
        (".", {"base_url": "https://me:hunter2@a.example"}, "password"),
        (".", {"name": "a+b"}, "cannot name"),
        (".", {"name": "a:b"}, "cannot name"),
        (".", {"name": "approved-answers"}, "another --name"),
        (".", {"kind": "faqs"}, "Choose from"),
        (".", {"every_minutes": 0}, "--every"),
        (".", {"every_minutes": float("nan")}, "--every"),
        ("https://a.example", {"kind": "tickets"}, "--type"),
        ("https://a.example", {"columns": {"title": "T"}}, "for files"),
    ],
)
def test_bad_input_is_explained(location, options, message):
    with pytest.raises(DeskhandError, match=message) as error:
        describe(location, **options)
    assert "hunter2" not in str(error.value)


def test_adding_again_changes_only_the_options_given(kb, tmp_path):
    kb.catalog.add(describe(tmp_path, name="notes", audience="staff"))
    spec = kb.catalog.add(describe(tmp_path, every_minutes=5))
    assert (spec.name, spec.audience, spec.every_minutes) == ("notes", "staff", 5)
    assert [source.spec for source in kb.catalog.all()] == [spec]


def test_adding_again_keeps_a_type_that_cannot_be_inferred(kb):
    first = kb.catalog.add(describe("https://forum.a.example", type="discourse"))
    assert kb.catalog.add(describe("https://forum.a.example/")) == first


def test_a_helpdesk_is_one_source_for_articles_and_one_for_tickets(kb):
    for kind in ("articles", "tickets", "articles"):
        kb.catalog.add(describe("a.zendesk.com", kind=kind))
    assert [source.name for source in kb.catalog.all()] == ["zendesk-articles", "zendesk-tickets"]


def test_clashes_and_unknown_names_are_explained(kb):
    kb.register("https://a.example", "help")
    with pytest.raises(DeskhandError, match=r"taken by https://a\.example"):
        kb.register("https://b.example", "help")
    with pytest.raises(DeskhandError, match="already the source 'help'"):
        kb.register("https://a.example", "other")
    with pytest.raises(DeskhandError, match="There are: help"):
        kb.catalog.get("hlep")


def test_a_type_from_a_newer_version_fails_alone_and_loses_nothing(kb, tmp_path):
    for name in ("kb", "other"):
        (tmp_path / f"{name}.md").write_text("# Refunds\n\nThey take five days.")
        assert kb.add(tmp_path / f"{name}.md", name).ok
    with kb.database.writing() as session:
        session.get(SourceRow, "kb").sqlmodel_update({"type": "wiki", "checkpoint": {"at": 7}})
    assert "no source type 'wiki'" in kb.sync(allow_mass_delete=True).error
    assert (kb.titles(), kb.catalog.get("kb").checkpoint) == ({"Refunds"}, {"at": 7})
    assert kb.sync("other").ok
    assert kb.syncer.remove("kb") == 1
