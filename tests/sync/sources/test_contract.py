"""What every source must do, through the real syncer and a loopback server."""

import logging
import re
import shutil

import pytest

from retrieval.documents import Audience
from sync.sources import limits
from sync.sources.http import Http
from tests.servers import discourse, intercom, zendesk
from tests.servers.helpdesk import CUSTOMER, CUSTOMER_EMAIL, START
from tests.servers.plain_http import Response
from tests.sync.origins import ORIGINS, Connected

DAY = 86_400


def sources(applies=lambda origin: True):
    names = [name for name, origin in ORIGINS.items() if applies(origin)]
    return pytest.mark.parametrize("source", names, indirect=True)


every_source = sources()
served = sources(lambda origin: origin.server)
of_tickets = sources(lambda origin: origin.kind == "tickets")


@pytest.fixture
def source(request, kb, serve, tmp_path):
    return Connected(ORIGINS[request.param], kb, serve, tmp_path / "export")


def titles(*ids):
    return {f"Export problem {id}" for id in ids}


@every_source
def test_additions_and_edits_arrive_and_nothing_is_embedded_twice(source, kb, word_embedder):
    source.entries.fill(3)
    first = source.sync()
    assert (first.error, first.added, kb.titles()) == (None, 3, titles(1, 2, 3))

    word_embedder.embedded.clear()
    again = source.sync()
    assert (again.error, again.added, again.changed, again.removed) == (None, 0, 0, 0)
    assert word_embedder.embedded == []

    source.entries.change(2, text="Open Settings and turn off the compression of exports.")
    source.entries.put(4)
    last = source.sync()
    assert (last.error, last.added, last.changed, last.removed) == (None, 1, 1, 0)
    [edited] = [each for each in kb.documents() if "compression" in each.text]
    assert edited.title == "Export problem 2"


@pytest.mark.parametrize(
    ("source", "state"),
    [(name, state) for name, origin in ORIGINS.items() for state in origin.withdrawals],
    indirect=["source"],
)
@pytest.mark.long
def test_a_withdrawn_item_leaves_at_the_next_sync_and_can_return(source, kb, state):
    source.entries.fill(3)
    source.sync()
    source.entries.change(2, state=state)
    source.entries.put(4, "Never usable", state=state)
    report = source.sync()
    assert (report.error, report.removed, kb.titles()) == (None, 1, titles(1, 3))
    assert "Export problem 2" not in kb.dump()
    assert "Never usable" not in kb.dump()

    source.entries.change(2, state="live")
    assert source.sync().added == 1


@served
def test_an_outage_fails_the_sync_and_deletes_nothing(source, kb):
    source.entries.fill(100)
    source.server.page_size = 30
    assert source.sync().added == 100
    for id in range(1, 41):
        source.entries.change(id)

    later_page, empty = source.origin.is_later_page, source.origin.empty_listing
    outages = [
        lambda _: Response(503, b"Service Unavailable"),
        lambda _: Response(200, b""),
        lambda _: Response(200, {} if empty is None else empty),
        lambda request: later_page(request) and Response(500, b"Oops"),
    ]
    for failures, outage in enumerate(outages, start=1):
        source.server.http.fault = outage
        report = source.sync()
        assert (report.ok, report.removed, len(kb.documents())) == (False, 0, 100), failures
        status = kb.catalog.get("kb")
        assert (status.failures, status.last_error) == (failures, report.error)

    source.server.http.fault = None
    assert (source.sync().error, kb.catalog.get("kb").failures) == (None, 0)


@sources(lambda origin: not origin.server)
def test_an_unmounted_folder_fails_the_sync_and_deletes_nothing(source, kb):
    source.entries.fill(100)
    source.sync()
    shutil.rmtree(source.folder)
    assert not kb.sync().ok
    source.folder.mkdir()
    assert not kb.sync().ok
    assert len(kb.documents()) == 100


@sources(lambda origin: not origin.is_feed)
def test_mass_deletion_waits_for_permission(source, kb):
    source.entries.fill(10)
    source.sync()
    for id in range(1, 9):
        source.entries.change(id, state="deleted")
    held = source.sync()
    assert "--allow-mass-delete" in held.error
    assert (held.held, len(kb.documents())) == (8, 10)
    allowed = source.sync(allow_mass_delete=True)
    assert (allowed.error, allowed.removed, kb.titles()) == (None, 8, titles(9, 10))


@of_tickets
@pytest.mark.long
def test_1001_tickets_with_one_timestamp_all_arrive(source, kb):
    source.entries.fill(1001, updated=START, created=START)
    report = source.sync()
    assert (report.error, report.added, kb.library.counts()) == (None, 1001, {"kb": 1001})


@served
def test_a_429_is_waited_out(source, kb, monkeypatch):
    waits = []
    monkeypatch.setattr(Http, "pause", lambda _, seconds: seconds and waits.append(seconds))
    source.entries.fill(5)
    source.server.page_size = 2
    refusals = [Response(429, b"Slow down", {"Retry-After": "7"})] * 3
    later_page = source.origin.is_later_page
    source.server.http.fault = lambda request: later_page(request) and refusals and refusals.pop()
    report = source.sync()
    assert (report.error, report.added, waits) == (None, 5, [7, 7, 7])


@every_source
def test_a_null_body_is_named_and_costs_nothing_else(source, kb):
    source.entries.fill(2)
    source.entries.put(7341, text=None)
    source.entries.put(7342)
    report = source.sync()
    assert (report.error, kb.titles()) == (None, titles(1, 2, 7342))
    assert any("7341" in item.where or "line 3" in item.where for item in report.skipped)


@every_source
@pytest.mark.parametrize(("tags", "cause"), [(260_000, "tags"), (130_000, "MB of memory")])
@pytest.mark.long
def test_a_body_past_the_limits_is_named_and_its_earlier_version_stays(
    source, kb, monkeypatch, tags, cause
):
    monkeypatch.setattr(limits, "READER_BYTES", 50 * limits.MB)
    source.entries.fill(3)
    source.sync()
    source.entries.change(2, text="<p>a" * tags + "</p>")
    source.entries.put(4)
    report = source.sync()
    assert (report.error, report.changed, kb.titles()) == (None, 0, titles(1, 2, 3, 4))
    [where] = [item.where for item in report.skipped if cause in item.reason]
    assert re.search(r"[ /]2\b", where)


@every_source
@pytest.mark.long
def test_a_long_body_reads_the_same_in_a_process_of_its_own(source, kb):
    text = "Open Settings and turn off the compression of exports."
    source.entries.put(1, text=f"<p>{text}</p><!-- {'x' * limits.UNCONFINED_CHARACTERS} -->")
    assert source.sync().added == 1
    assert kb.documents()[0].text.endswith(text)


@sources(lambda origin: origin.server and origin.type != "site")
def test_a_response_of_countless_objects_is_refused_unparsed(source, kb):
    source.server.http.fault = lambda _: Response(200, b"[" + b"{}," * 3_000_000 + b"{}]")
    assert "objects and lists" in source.sync().error


@sources(lambda origin: origin.is_feed)
def test_an_unknown_author_is_named_and_costs_nothing_else(source, kb):
    source.entries.put(7341, author_is_known=False)
    source.entries.put(7342)
    report = source.sync()
    assert (report.error, kb.titles()) == (None, titles(7342))
    [skipped] = report.skipped
    assert "7341" in skipped.where
    assert "author is unknown" in skipped.reason


@pytest.mark.parametrize("source", ["intercom-tickets", "discourse"], indirect=True)
def test_the_time_window_moves_on_when_a_deep_page_is_refused(source, kb):
    source.server.page_size, source.server.last_page = 1, 30
    for id in range(1, 51):
        source.entries.put(id, updated=START + id * DAY, created=START + id * DAY)
    report = source.sync()
    assert (report.error, report.added) == (None, 50)


@of_tickets
def test_private_notes_people_and_credentials_are_in_no_table_or_log(source, kb, caplog):
    caplog.set_level(logging.DEBUG)
    question = f"I am {CUSTOMER}, {CUSTOMER_EMAIL}, and my export stops halfway."
    source.entries.put(1, question=question, note="Set the zanzibarite flag in the admin panel.")
    source.entries.put(2, text=None, note="Nobody has answered about zanzibarite.")
    report = source.sync()
    assert report.added == 1
    assert sum(report.redactions.values()) >= 2
    everything = kb.dump() + caplog.text + repr(report)
    credentials = [zendesk.CLIENT_SECRET, "zendesk-access", intercom.TOKEN, discourse.API_KEY]
    for secret in ["zanzibarite", "Quenneville", CUSTOMER_EMAIL, *credentials]:
        assert secret not in everything


@served
def test_a_stopped_sync_is_carried_on_without_repeating_its_work(source, kb, word_embedder):
    source.entries.fill(30)
    source.server.page_size = 10
    stopped = kb.sync_until(25)
    assert "stopped" in stopped.error
    assert 20 <= stopped.added < 30
    assert kb.catalog.get("kb").is_due(15)

    source.server.http.requests.clear()
    resumed = source.sync()
    assert (resumed.error, resumed.added, len(kb.documents())) == (None, 30 - stopped.added, 30)
    assert len(word_embedder.embedded) == len(set(word_embedder.embedded))
    if source.origin.is_feed:
        assert len(source.server.http.requests) < 15


@every_source
def test_a_changed_audience_reaches_every_document(source, kb):
    source.entries.fill(3)
    source.sync()
    usual, other = Audience.PUBLIC, Audience.STAFF
    if source.origin.kind == "tickets":
        usual, other = other, usual
    assert {each.audience for each in kb.documents()} == {usual}
    for audience in (other, usual):
        source.register(audience=audience)
        assert source.sync().ok
        assert [each.audience for each in kb.documents()] == [audience] * 3


@every_source
def test_a_dry_run_reports_and_stores_nothing(source, kb, word_embedder):
    source.entries.fill(3)
    before = kb.dump()
    report = source.sync(dry_run=True)
    assert (report.error, {each.title for each in report.changes}) == (None, titles(1, 2, 3))
    assert (kb.dump(), word_embedder.embedded) == (before, [])
