from contextlib import nullcontext
from threading import Event

import pytest
from sqlmodel import update

from retrieval.documents import Audience, Document, DocumentKey
from storage.errors import DeskhandError
from storage.leases import LeaseRow
from sync.pipeline import batch, run
from sync.source import Checkpoint, Gone, Reply, Skipped, SourceFailed, Ticket, Upsert
from sync.sources.files import Files
from sync.sources.registry import Registry
from sync.sources.site import Site
from tests.sources import describe


class Script:
    """A source that reports the given events, raising the exceptions among them."""

    def __init__(self):
        self.lists_everything = True
        self.events = []
        self.checkpoints = []

    def read(self, checkpoint):
        self.checkpoints.append(checkpoint)
        for event in self.events:
            if isinstance(event, BaseException):
                raise event
            yield event


@pytest.fixture
def script(kb, tmp_path):
    script = Script()
    files, site = Files(), Site()
    files.open = site.open = lambda _: nullcontext(script)
    kb.sources = Registry(files, site)
    kb.register(tmp_path)
    return script


def articles(ids, **fields):
    return [Upsert(Document(str(id), f"Title {id}", f"Text {id}.", **fields)) for id in ids]


def ticket(answer):
    reply = Reply(answer, by_agent=True)
    return Upsert(Ticket("1", "Export", "The export stops halfway.", (reply,), requester="7"))


def stored(kb):
    return "".join(each.id for each in kb.documents())


def test_gone_applies_though_the_sync_fails_but_absence_does_not(kb, script):
    script.events = articles("abc")
    kb.sync()
    script.events = [Gone(DocumentKey("a"), "a draft"), *articles("d"), SourceFailed("Down.")]
    report = kb.sync()
    assert (report.error, report.added, report.removed, stored(kb)) == ("Down.", 1, 1, "bcd")


def test_the_last_word_on_a_document_counts(kb, script):
    a, b = articles("ab")
    script.events = [a, Gone(a.item.key, "deleted"), Gone(b.item.key, "reopened"), b]
    kb.sync()
    assert stored(kb) == "b"


def test_a_skipped_document_stays_and_a_blind_spot_holds_deletions(kb, script):
    script.events = articles("abcd")
    kb.sync()
    bad = Skipped("a.md", "unreadable", DocumentKey("a"))
    script.events = [bad, Skipped("line 9", "not JSON", hides_documents=True), *articles("bc")]
    report = kb.sync()
    assert (report.error, report.held, stored(kb)) == (None, 1, "abcd")
    assert "line 9" in report.warnings[0]
    script.events = [bad, *articles("bc")]
    assert (kb.sync().removed, stored(kb)) == (1, "abc")


def test_renaming_the_only_document_is_no_mass_deletion(kb, script):
    script.events = articles("a")
    kb.sync()
    script.events = articles("b")
    assert (kb.sync().error, stored(kb)) == (None, "b")


def test_a_checkpoint_is_saved_only_after_what_came_before_it(kb, script, word_embedder):
    def fail(_):
        raise DeskhandError("No model.")

    script.lists_everything = False
    script.events = [*articles("a"), Checkpoint({"at": 1})]
    kb.sync()
    script.events = [*articles("b"), Checkpoint({"at": 2})]
    word_embedder.embed_passages = fail
    assert kb.sync().error == "No model."
    assert kb.catalog.get("kb").checkpoint == {"at": 1}


def test_a_kill_leaves_the_last_checkpoint_and_the_source_due(kb, script):
    script.events = [*articles("a"), Checkpoint({"at": 1}), *articles("b"), KeyboardInterrupt()]
    with pytest.raises(KeyboardInterrupt):
        kb.sync()
    status = kb.catalog.get("kb")
    assert (status.checkpoint, status.is_due(15), stored(kb)) == ({"at": 1}, True, "a")


def test_documents_are_stored_while_the_source_is_still_being_read(kb, script):
    script.events = articles(range(3 * batch.MAX_ITEMS))
    backlog = []
    kb.sync(progress=lambda done, _: backlog.append(done - kb.library.counts().get("kb", 0)))
    assert max(backlog) < batch.MAX_ITEMS


def test_an_unchanged_sync_needs_no_model(kb, script, word_embedder):
    script.events = articles("ab")
    kb.sync()
    word_embedder.count_tokens = word_embedder.embed_passages = None
    report = kb.sync()
    assert (report.error, report.unchanged) == (None, 2)


def test_staff_only_takes_effect_while_the_source_is_down(kb, script, tmp_path):
    script.events = articles("ab")
    kb.sync()
    script.events = [SourceFailed("Down.")]
    kb.add(tmp_path, audience="staff")
    assert [each.audience for each in kb.documents()] == [Audience.STAFF] * 2


def test_an_article_marked_staff_only_is_never_made_public(kb, script, tmp_path):
    script.events = articles("a", audience=Audience.STAFF)
    kb.add(tmp_path, audience="public")
    assert kb.documents()[0].audience is Audience.STAFF


def test_new_company_contacts_make_a_feed_start_over(kb, script):
    script.lists_everything = False
    script.events = [
        ticket("Send the file to help@company.example to fix it."),
        Checkpoint({"a": 1}),
    ]
    kb.sync()
    kb.sync()
    assert "help@company.example" not in kb.documents()[0].text
    kb.options["company_contacts"] = "help@company.example"
    kb.sync()
    assert script.checkpoints == [None, {"a": 1}, None]
    assert "help@company.example" in kb.documents()[0].text


def test_new_redaction_rules_make_a_feed_start_over(kb, script, monkeypatch):
    script.lists_everything = False
    script.events = [ticket("Set the batch size to 10 to fix it."), Checkpoint({"a": 1})]
    kb.sync()
    monkeypatch.setattr(run, "TICKET_RULES_VERSION", "those of the next version")
    kb.sync()
    kb.sync()
    assert script.checkpoints == [None, None, {"a": 1}]


def test_a_ticket_that_no_longer_solves_anything_leaves(kb, script):
    script.lists_everything = False
    script.events = [ticket("Open Settings and lower the batch size.")]
    kb.sync()
    script.events = [ticket("")]
    assert (kb.sync().removed, stored(kb)) == (1, "")


def test_a_report_names_a_hundred_skips_a_reason_and_counts_the_rest(kb, script):
    script.events = [*(Gone(DocumentKey(str(n)), "open") for n in range(150)), Skipped("x", "bad")]
    report = kb.sync()
    assert (report.skip_counts, len(report.skipped)) == ({"open": 150, "bad": 1}, 101)


def test_a_bug_in_a_source_is_reported_not_raised(kb, script):
    script.events = [KeyError("x")]
    assert "KeyError" in kb.sync().error


def test_a_source_is_synced_by_one_process_at_a_time(kb, script):
    with kb.leases.take("sync:kb"):
        assert kb.syncer.run_if_due("kb", Event()) is None
    assert script.checkpoints == []


def test_nothing_is_written_once_the_lease_is_lost(kb, script):
    def lose_lease(*_):
        with kb.database.writing() as session:
            session.exec(update(LeaseRow).values(holder="another replica"))

    script.events = articles("a")
    assert "took over" in kb.sync(progress=lose_lease).error
    assert (stored(kb), kb.catalog.get("kb").last_attempt_at) == ("", None)


def test_a_request_made_during_a_sync_outlives_it(kb, script):
    script.events = articles("a")
    kb.sync(progress=lambda *_: kb.catalog.request_sync("kb"))
    assert kb.catalog.get("kb").is_due(15)
    kb.sync()
    assert not kb.catalog.get("kb").is_due(15)


@pytest.mark.parametrize(("ids", "names"), [("", ["kb"]), ("a", ["kb", "new"])])
def test_a_new_source_that_fails_is_kept_only_if_it_stored_something(kb, script, ids, names):
    script.events = [*articles(ids), SourceFailed("Down.")]
    assert not kb.syncer.add(describe("https://a.example", name="new")).ok
    assert [source.name for source in kb.catalog.all()] == names


def test_removing_a_source_leaves_nothing_of_it(kb, site):
    site.articles.fill(2)
    kb.add(site.url)
    assert kb.syncer.remove("kb") == 2
    assert site.url not in kb.dump()
