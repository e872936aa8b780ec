import pytest

from tests.servers.ticket_desks import IntercomDesk, ZendeskDesk

on_both_helpdesks = pytest.mark.parametrize("desk", ["zendesk", "intercom"], indirect=True)


@pytest.fixture
def desk(request, monkeypatch):
    monkeypatch.setattr("bot.helpdesk.opener.LONGEST_BACKOFF_SECONDS", 0)
    monkeypatch.setattr("bot.worker.IDLE_SECONDS", 0.03)
    monkeypatch.setattr("bot.worker.POLL_SECONDS", 0.03)
    server = IntercomDesk() if getattr(request, "param", "") == "intercom" else ZendeskDesk()
    yield server
    server.http.close()
