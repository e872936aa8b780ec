import threading
import time
from datetime import timedelta

import pytest
from sqlmodel import update

from deskhand.runtime.periodic import Periodic
from storage.values import now
from sync.schedule import Schedule
from sync.tables import SourceRow
from tests.servers.plain_http import Response


@pytest.fixture
def start(kb):
    periodic, replicas = Periodic(), []

    def start():
        replicas.append(replica := Schedule(kb.catalog, kb.syncer, kb.settings))
        periodic.every(0.02, f"Replica {len(replicas)}", replica.start_due)
        return replica

    yield start
    periodic.stop()
    for replica in replicas:
        replica.stop()


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def syncs_of(site):
    return site.http.paths().count("/robots.txt")


def test_each_source_keeps_its_own_interval_across_replicas(kb, start, site, other_host):
    for server in (site, other_host):
        server.articles.fill(1)
    kb.register(site.url, "often", every_minutes=0.001)
    kb.register(other_host.url, "seldom")
    start(), start(), start()
    eventually(lambda: syncs_of(site) >= 4 and kb.documents("seldom"))
    assert syncs_of(other_host) == 1


def test_a_missed_run_is_made_up_after_a_restart(kb, start, site):
    site.articles.fill(1)
    kb.add(site.url)
    site.articles.put(2)
    with kb.database.writing() as session:
        session.exec(update(SourceRow).values(last_attempt_at=now() - timedelta(hours=9)))
    replica = start()
    eventually(lambda: not kb.catalog.get("kb").is_due(15))
    replica.stop()
    assert (len(kb.documents()), syncs_of(site)) == (2, 2)


def test_other_processes_add_request_and_remove(kb, start, site):
    site.articles.fill(1)
    replica = start()
    kb.register(site.url)
    eventually(lambda: kb.catalog.get("kb").last_success_at)
    site.articles.put(2)
    kb.catalog.request_sync("kb")
    eventually(lambda: len(kb.documents()) == 2)
    kb.register(site.url, every_minutes=0.001)
    kb.syncer.remove("kb")
    replica.stop()
    assert (kb.catalog.all(), kb.documents()) == ([], [])


def test_a_slow_source_neither_overlaps_itself_nor_starves_others(kb, start, site, other_host):
    release = threading.Event()
    other_host.http.fault = lambda _: release.wait(60) and None
    site.articles.fill(1)
    kb.register(other_host.url, "a-slow-one", every_minutes=0.001)
    kb.register(site.url, every_minutes=0.001)
    start(), start()
    eventually(lambda: syncs_of(site) >= 3 and syncs_of(other_host))
    slow_syncs = syncs_of(other_host)
    release.set()
    assert slow_syncs == 1


def test_stopping_interrupts_a_throttled_sync_and_leaves_it_due(kb, start, site):
    site.http.fault = lambda _: Response(429, headers={"Retry-After": "800"})
    kb.register(site.url)
    replica = start()
    eventually(lambda: site.http.requests)
    replica.stop()
    status = kb.catalog.get("kb")
    assert (status.failures, status.is_due(15)) == (0, True)
