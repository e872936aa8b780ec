import json
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
import typer
from typer.testing import CliRunner

from deskhand.cli import knowledge
from tests.sync.harness import Harness

ANSWER = "Open Settings, choose Exports and lower the batch size."
TICKET = {
    "id": "T-1",
    "subject": "Export stops",
    "description": "The export stops halfway. Write to marisol@customer.example about it.",
    "resolution": ANSWER,
    "status": "solved",
}


@pytest.fixture
def app(database, leases, library, monkeypatch):
    """The application without its index and models."""
    kb, refreshes = Harness(database, leases, library), []
    app = SimpleNamespace(
        catalog=kb.catalog,
        syncer=kb.syncer,
        sources=kb.sources,
        library=library,
        settings=kb.settings,
        refreshes=refreshes,
        refresh_index=lambda: refreshes.append(library.counts()),
        language_warnings=lambda name: [f"{name} seems to be in German."],
        dump=kb.dump,
    )
    monkeypatch.setattr(knowledge, "application", contextmanager(lambda: (yield app)))
    return app


@pytest.fixture
def deskhand(app):
    cli = typer.Typer()
    for name in ("add", "sources", "remove", "sync", "documents"):
        cli.command()(getattr(knowledge, name))
    return lambda *words: CliRunner().invoke(cli, [str(word) for word in words])


@pytest.fixture
def docs(tmp_path):
    folder = tmp_path / "docs"
    folder.mkdir()
    for name in "abc":
        (folder / f"{name}.md").write_text(f"# [bold]Guide {name}[/red]\n\nHow {name} works.\n")
    return folder


@pytest.fixture
def tickets(tmp_path):
    path = tmp_path / "tickets.jsonl"
    path.write_text(
        json.dumps(TICKET) + "\n" + json.dumps(TICKET | {"id": "T-2", "status": "open"})
    )
    return path


def rows(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_add_list_and_remove(deskhand, app, docs):
    added = deskhand("add", docs, "--base-url", "https://help.example.com", "--every", "0.5")
    assert (added.exit_code, added.stdout.startswith("docs: 3 added")) == (0, True)
    assert "seems to be in German" in added.stderr

    [source] = rows(deskhand("sources", "--json"))
    assert (source["name"], source["documents"], source["every_minutes"]) == ("docs", 3, 0.5)
    assert "3 documents" in deskhand("sources").stdout
    assert "[bold]Guide a[/red]" in deskhand("documents").stdout
    first = rows(deskhand("documents", "--json"))[0]
    assert (first["id"], first["source"], first["audience"]) == ("a.md", "docs", "public")
    assert first["url"].startswith("https://help.example.com/a")

    assert "3 documents" in deskhand("remove", "docs").stdout
    assert deskhand("documents").stdout == deskhand("sources").stdout == ""
    assert app.refreshes == [{"docs": 3}, {}]


def test_a_page_with_a_gap_is_named_by_add_sync_and_sources(deskhand, docs):
    (docs / "keys.md").write_text("# Keys\n\nOpen Keys.\n\n{% include steps.md %}")
    for result in (deskhand("add", docs), deskhand("sync"), deskhand("sources")):
        assert "keys.md: could not be filled in: {% include steps.md %}" in result.stdout
    for command in ("sync", "sources"):
        [row] = rows(deskhand(command, "--json"))
        assert [page["id"] for page in row["flawed"]] == ["keys.md"]


def test_a_failed_first_sync_leaves_no_source(deskhand, app, tmp_path):
    (tmp_path / "broken.json").write_text("{not json")
    result = deskhand("add", tmp_path / "broken.json")
    assert result.exit_code == 1
    assert "was not added" in result.stderr
    assert app.catalog.all() == []


def test_one_failed_source_exits_1_and_the_others_still_sync(deskhand, docs, tickets):
    deskhand("add", docs)
    deskhand("add", tickets)
    for name in "ab":
        (docs / f"{name}.md").unlink()
    result = deskhand("sync", "--json")
    assert result.exit_code == 1
    assert [(row["source"], row["held"]) for row in rows(result)] == [("docs", 2), ("tickets", 0)]
    assert "--allow-mass-delete" in result.stderr
    assert "last sync failed" in deskhand("sources").stdout
    allowed = deskhand("sync", "docs", "--allow-mass-delete")
    assert (allowed.exit_code, "2 removed" in allowed.stdout) == (0, True)


def test_a_dry_run_shows_additions_skips_and_redactions(deskhand, app, tickets):
    before = app.dump()
    result = deskhand("add", tickets, "--dry-run")
    for shown in ("would be added: T-1", "skipped T-2", "redacted: 1"):
        assert shown in result.stdout
    assert (result.exit_code, app.dump(), app.refreshes) == (0, before, [])


def test_public_tickets_come_with_a_warning(deskhand, docs, tickets):
    assert "Redaction can miss" not in deskhand("add", tickets).stderr
    [ticket] = rows(deskhand("documents", "--json"))
    assert (ticket["kind"], ticket["audience"]) == ("ticket", "staff")
    assert ticket["text"].startswith("The export stops halfway.")
    assert ticket["text"].endswith(ANSWER)
    assert "Redaction can miss" in deskhand("add", tickets, "--audience", "public").stderr
    assert rows(deskhand("documents", "--json"))[0]["audience"] == "public"
    assert "Redaction can miss" not in deskhand("add", docs, "--audience", "public").stderr


def test_a_column_can_be_named(deskhand, tmp_path):
    path = tmp_path / "cases.csv"
    path.write_text(f'Id,Subject,Description,Mend\n1,Export,It stops halfway.,"{ANSWER}"\n')
    assert deskhand("add", path, "--column", "resolution").exit_code == 2
    result = deskhand("add", path, "--kind", "tickets", "--column", "resolution=Mend")
    assert "1 added" in result.stdout


def test_importing_the_commands_loads_nothing_heavy():
    code = "import sys, deskhand.cli.knowledge; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"sqlalchemy", "httpx", "numpy", "torch"} & set(loaded.stdout.split())


def test_add_says_what_customers_will_see_and_never_prints_a_secret(deskhand, tmp_path):
    path = tmp_path / "faq.csv"
    path.write_text(
        "Question,Answer,State\nIs 4242424242424242 on file?,Yes.,live\nLogin?,Use password: "
        "k7!Tqz90x,live\nHours?,Nine.,live\nIs 5555555555554444 mine?,No.,soon\n"
    )
    dry, real = deskhand("add", path, "--dry-run"), deskhand("add", path)
    assert real.output.index("will see 3 documents") < real.output.index("3 added")
    for result in (dry, real):
        assert "customers will see 3 documents" in result.stdout
        assert result.stderr.count("card numbers and passwords") == 1
        assert not any(secret in result.output for secret in ("424242", "555555", "k7!Tqz90x"))
    [report] = rows(deskhand("add", path, "--column", "status=", "--json"))
    assert (report["public"], report["sensitive"][0]["found"]) == (4, {"card": 1})
    path.write_text("Question,Answer\nLogin?,Ask.\nHours?,Nine.\n")
    synced = deskhand("sync")
    assert "2 removed" in synced.stdout and "424242" not in synced.output


def test_removing_a_staff_source_warns_of_the_public_one_around_it(deskhand, docs):
    deskhand("add", docs)
    assert "no longer see" in deskhand("add", docs / "a.md", "--audience", "staff").stderr
    assert "inside 'docs'" in deskhand("remove", "a").stderr
