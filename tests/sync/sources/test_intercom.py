from tests.servers.intercom import ADMIN, Intercom, part
from tests.servers.plain_http import Response

ANSWER = "Open Settings, choose Exports and lower the batch size."


def add_conversations(kb, server):
    return kb.add(server.url, type="intercom", kind="tickets")


def test_each_published_translation_is_a_document(kb, intercom):
    intercom.articles.fill(2)
    intercom.articles.put(1, "Export bricht ab", locale="de")
    intercom.articles.put(2, "Entwurf", locale="de", state="drafted")
    kb.add(intercom.url, type="intercom")
    assert {each.key for each in kb.documents()} == {("1", "en"), ("1", "de"), ("2", "en")}


def test_a_next_link_to_another_host_only_means_the_next_page(kb, intercom):
    intercom.next_is_a_url, intercom.page_size = True, 2
    intercom.articles.fill(5)
    assert kb.add(intercom.url, type="intercom").added == 5


def test_an_article_that_moves_between_pages_is_not_deleted(kb, intercom):
    intercom.page_size = 2
    intercom.articles.fill(6)
    kb.add(intercom.url, type="intercom")
    report = kb.sync(progress=lambda done, _: done == 1 and intercom.articles.change(1))
    assert (report.error, report.held, len(kb.documents())) == (None, 1, 6)


def test_the_token_goes_nowhere_else(kb, intercom, serve):
    stranger = serve(Intercom, stranger=True)
    assert "DESKHAND_INTERCOM_URL" in kb.add(stranger.url, type="intercom").error
    kb.options["intercom_url"] = None
    assert "DESKHAND_INTERCOM_URL" in kb.sync().error
    assert stranger.http.requests == []


def test_a_wrong_token_is_named_but_not_shown(kb, intercom, caplog):
    for token, advice in [("stale-secret", "DESKHAND_INTERCOM_TOKEN"), ("a\nsecret", "Check")]:
        kb.options["intercom_token"] = token
        error = kb.add(intercom.url, type="intercom").error
        assert advice in error
        assert "secret" not in error + caplog.text


def test_bots_and_unknown_parts_are_left_out_and_a_closing_reply_counts(kb, intercom):
    intercom.conversations.put(1)
    intercom.parts[1] = [
        part("comment", "Try to restart and then reinstall the app.", {"type": "bot"}),
        part("comment", "Try to clear the cache and sign in.", ADMIN | {"from_ai_agent": True}),
        part("note_and_reopen", "Go to the admin panel and reset their quota."),
        part("close", ANSWER),
        part("comment", "Go to Settings and enter this password.", redacted=True),
    ]
    add_conversations(kb, intercom)
    assert [each.text for each in kb.documents()] == [ANSWER]


def test_nothing_is_missed_if_the_search_ignores_the_sort_order(kb, intercom):
    intercom.honours_sort, intercom.page_size = False, 2
    intercom.conversations.fill(7)
    kb.register(intercom.url, type="intercom", kind="tickets")
    kb.sync_until(3)
    expired = [Response(400, {"type": "error.list"})]
    intercom.http.fault = lambda r: b"starting_after" in r.body and expired and expired.pop()
    assert (kb.sync().error, len(kb.documents()), expired) == (None, 7, [])


def test_a_window_that_cannot_move_fails_instead_of_looping(kb, intercom):
    intercom.page_size, intercom.last_page = 1, 2
    intercom.conversations.fill(5, updated=1_750_000_000)
    assert "cannot move" in add_conversations(kb, intercom).error
