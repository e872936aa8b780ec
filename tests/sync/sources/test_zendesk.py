import pytest

from retrieval.documents import Audience
from sync.erasure import requester_hash, requester_key
from tests.servers.helpdesk import CUSTOMER_EMAIL
from tests.servers.plain_http import Response
from tests.servers.zendesk import API_TOKEN, CLIENT_SECRET, EMAIL, Zendesk, comment

ANSWER = "Open Settings, choose Exports and lower the batch size."


def add_tickets(kb, server):
    return kb.add(server.url, type="zendesk", kind="tickets")


def test_each_locale_is_listed_anonymously_and_drafted_on_its_own(kb, zendesk):
    zendesk.locales = ["en-us", "de"]
    zendesk.articles.fill(2)
    zendesk.articles.put(1, "Export bricht ab", locale="de")
    assert kb.add(zendesk.url, type="zendesk").added == 3
    zendesk.articles.change(1, locale="de", state="drafted")
    kb.sync()
    assert {each.key for each in kb.documents()} == {("1", "en-us"), ("2", "en-us")}
    assert not any("Authorization" in request.headers for request in zendesk.http.requests)


def test_a_help_center_behind_a_sign_in_is_staff_only_until_told_otherwise(kb, zendesk):
    zendesk.needs_sign_in = True
    zendesk.articles.put(1)
    zendesk.articles.put(2, state="restricted")
    zendesk.articles.put(3, state="drafted")
    report = kb.add(zendesk.url, type="zendesk")
    assert "--audience public" in report.warnings[0]
    assert [(each.id, each.audience) for each in kb.documents()] == [("1", Audience.STAFF)]
    kb.add(zendesk.url, type="zendesk", audience="public")
    assert [(each.id, each.audience) for each in kb.documents()] == [("1", Audience.PUBLIC)]


def test_credentials_never_go_to_another_account(kb, zendesk, serve):
    stranger = serve(Zendesk, stranger=True)
    assert f"DESKHAND_ZENDESK_URL={stranger.url}" in add_tickets(kb, stranger).error
    assert stranger.http.requests == []


def test_an_api_redirect_is_not_followed(kb, zendesk, other_host):
    zendesk.http.fault = lambda _: Response(307, headers={"Location": other_host.url})
    assert "redirects" in add_tickets(kb, zendesk).error
    assert other_host.http.requests == []


@pytest.mark.parametrize("secret", [None, "wrong"])
def test_missing_or_wrong_credentials_name_the_setting(kb, zendesk, secret):
    kb.options["zendesk_client_secret"] = secret
    assert "DESKHAND_ZENDESK_CLIENT_SECRET" in add_tickets(kb, zendesk).error


def test_oauth_comes_first_and_an_api_token_works_without_it(kb, zendesk):
    zendesk.tickets.put(1)
    kb.options |= {"zendesk_email": EMAIL, "zendesk_api_token": API_TOKEN}
    assert add_tickets(kb, zendesk).added == 1
    assert zendesk.http.requests[-1].headers["Authorization"].startswith("Bearer ")
    kb.options["zendesk_client_secret"] = None
    zendesk.tickets.put(2)
    assert kb.sync().added == 1


def test_an_expired_token_is_replaced(kb, zendesk):
    zendesk.tickets.fill(3)
    kb.register(zendesk.url, type="zendesk", kind="tickets")
    report = kb.sync(progress=lambda *_: zendesk.tokens.clear())
    assert (report.error, report.added) == (None, 3)
    assert CLIENT_SECRET not in "".join(request.target for request in zendesk.http.requests)


def test_an_empty_last_page_keeps_the_cursor(kb, zendesk):
    zendesk.tickets.fill(2)
    add_tickets(kb, zendesk)
    assert kb.sync().ok
    zendesk.tickets.put(3)
    report = kb.sync()
    assert (report.added, report.unchanged) == (1, 0)


@pytest.mark.parametrize("sideloads_users", [True, False])
def test_only_what_people_wrote_in_public_is_used(kb, zendesk, sideloads_users):
    zendesk.sideloads_users, zendesk.page_size = sideloads_users, 2
    zendesk.tickets.put(1)
    zendesk.comments[1] = [
        comment(22, "Phoned in; sounded furious.", public=False),
        comment(11, "The export stops halfway."),
        comment(22, ANSWER),
        comment(22, "Click the survey link and select a rating to finish.", channel="rule"),
        comment(-1, "Open the portal and choose a rating."),
    ]
    add_tickets(kb, zendesk)
    [ticket] = kb.documents()
    assert (ticket.problem, ticket.text) == ("The export stops halfway.", ANSWER)
    assert ticket.requester == requester_hash(requester_key(kb.database), CUSTOMER_EMAIL.upper())
