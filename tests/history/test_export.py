import json
import shutil

import pytest

from retrieval.documents import Audience
from tests.history.conftest import FIX, QUESTION
from tests.sources import describe


def thread(fix, start=1700000000, **asker):
    """Its reply comes a day later, and so lies in another file."""
    ts, last = f"{start}.000100", f"{start + 86400}.000100"
    common = {"type": "message", "team": "T1", "thread_ts": ts}
    opening = {"ts": ts, "user": "U1", "text": f"{QUESTION} Marisol here.", "latest_reply": last}
    return common | opening | asker, common | {"ts": last, "user": "U2", "text": f"<@U1> {fix}"}


@pytest.fixture
def export(tmp_path):
    members = [
        {"id": "U1", "team_id": "T1", "profile": {"real_name": "Marisol Vega"}},
        {"id": "U2", "team_id": "T1", "profile": {"real_name": "Ines"}, "is_admin": True},
    ]
    names = ["support", "engineering", "ext-acme"]
    files = {
        "users.json": members,
        "channels.json": [{"id": f"C{n}", "name": name} for n, name in enumerate(names)],
        "groups.json": [{"id": "G1", "name": "payroll"}],
        "dms.json": [{"id": "D1", "members": ["U1", "U2"]}],
    }
    for folder in (*names, "payroll", "D1"):
        team = "T2" if folder == "ext-acme" else "T1"
        opening, reply = thread(f"{FIX} ({folder})", team=team)
        files |= {f"{folder}/2023-11-14.json": [opening], f"{folder}/2023-11-15.json": [reply]}
    for name, content in files.items():
        (path := tmp_path / "export" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(content))
    return tmp_path / "export"


def stored(app):
    documents = (each for _, each in app.library.documents("slack"))
    return {each.text.removeprefix(FIX).strip(" ()"): each for each in documents}


def public(app):
    return {name for name, each in stored(app).items() if each.audience is Audience.PUBLIC}


def test_the_zip_gives_the_threads_of_public_channels_to_staff(export, make_app):
    app, zipped = make_app(), shutil.make_archive(export, "zip", export)
    report = app.syncer.add(describe(zipped, name="slack", base_url="https://tidepool.slack.com"))
    assert stored(app).keys() == {"support", "engineering", "ext-acme"} and not public(app)
    assert [each.where for each in report.skipped] == ["#payroll"]
    ticket = stored(app)["support"]
    assert "Marisol" not in ticket.problem
    assert ticket.url.startswith("https://tidepool.slack.com/archives/C0/p1700000000000100")


@pytest.mark.parametrize(("channels", "expected"), [("", set()), ("C0,G1,ext-*", {"support"})])
def test_only_open_channels_that_the_bot_serves_become_public(export, make_app, channels, expected):
    app = make_app(slack_channels=channels)
    app.syncer.add(describe(export, name="slack"))
    assert app.syncer.add(describe(export, name="slack", audience="public")).ok
    assert public(app) == expected and ("payroll" in stored(app)) == bool(channels)
    app.syncer.add(describe(export, name="slack", audience="staff"))
    assert not public(app)


@pytest.mark.parametrize("damage", ["[{", '{"ts": 1}', '[{"ts": "noon"}]', ""])
def test_a_damaged_day_is_named_and_costs_nothing(export, make_app, damage):
    app = make_app()
    app.syncer.add(describe(export, name="slack"))
    (export / "support/2023-11-15.json").write_text(damage)
    report = app.syncer.run("slack")
    reasons = {each.where: each.reason for each in report.skipped}
    assert "Export the workspace again" in reasons["support/2023-11-15.json"]
    assert report.ok and len(stored(app)) == 3


def test_a_damaged_list_of_channels_fails_with_its_name(export, make_app):
    (export / "channels.json").write_text("{}")
    assert "channels.json: not the list" in make_app().syncer.add(describe(export)).error
