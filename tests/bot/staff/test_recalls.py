"""Verdicts and quotes through edits and moves, with real syncs and no chat."""

import shutil
from dataclasses import replace
from datetime import timedelta

import pytest
from sqlmodel import select

from bot.answers import Answer, Citation, Outcome, Question
from bot.chat import Place, Post, Reference
from bot.phrases import Phrases
from bot.staff import corrections, recall_watch
from bot.staff.actions import Desk
from bot.staff.audit import ActionRefused
from bot.staff.drafts import hold_back
from bot.staff.review import Review
from bot.store.deliveries import enqueue
from bot.store.tables import DeliveryRow
from deskhand.settings import Settings
from deskhand.sources import SOURCES
from retrieval.documents import Audience, Kind
from retrieval.tables import DocumentRow, RevisionRow
from storage.errors import DeskhandError
from sync.syncer import Syncer
from tests.bot.insights.history import in_chat
from tests.sources import describe

RULE = "You can get a full refund within 14 days of the charge."
REST = "\n\n## Speed\n\nRefunds reach your card in five to ten days. See [taxes](taxes.md).\n"
POLICY = f"# Refunds\n\n{RULE}{REST}"
SIGNED = "![Form](https://cdn.example.com/i/7?expires={0}&signature=s{0}&req=r{0})\n"


class HelpCenter:
    def __init__(self, folder, database, leases, library):
        self.folder, self.database, self.library = folder, database, library
        self.settings = Settings(slack_staff_channel="CSTAFF")
        self.syncer = Syncer(database, leases, library, self.settings, SOURCES)
        self.desk = Desk(database, library, self.settings, Phrases())
        self.review = Review(database, self.settings)
        folder.mkdir()
        for name in ("taxes", "plans"):
            (folder / f"{name}.md").write_text(f"# {name}\n\nAll about {name}.\n")
        (folder / "refunds.md").write_text(POLICY)
        assert self.syncer.add(describe(folder, name="help", base_url="https://example.com")).ok

    @property
    def article(self):
        return self.database.all(select(DocumentRow).filter_by(title="Refunds"))[-1]

    def sync(self):
        report = self.syncer.run("help")
        assert report.ok, report.error
        recall_watch.raise_recalls(self.database, self.settings)
        return report

    def write(self, text):
        (self.folder / "refunds.md").write_text(text)
        return self.sync()

    def answer(self, quote=RULE, as_draft=False):
        row = self.article
        cited = Citation(
            1, row.external_id, "help", "", Kind.ARTICLE, row.version, row.title, "", row.url, quote
        )
        answer = Answer(Question("Refund?"), Outcome.ANSWERED, quote, citations=(cited,))
        thread = in_chat(self.database, answer, shown=not as_draft)
        place, post = Place("CHELP", thread.thread), Post(quote, (Reference(1, row.title),))
        with self.database.writing() as session:
            if as_draft:
                hold_back(session, self.settings, thread, place, answer, post)
            else:
                enqueue(session, "slack", place, post, answer.id)
        return answer.id

    def mark(self, verdict):
        row = self.article
        return self.desk.perform("article", "Ana", id=row.id, version=row.version, verdict=verdict)

    def correct(self, **arguments):
        [recall] = self.review.recalls()
        return self.desk.perform("correct", "Ana", id=recall.row.id, **arguments)

    def posts(self, channel="CHELP", kind="post"):
        rows = self.database.all(select(DeliveryRow).filter_by(kind=kind).order_by("id"))
        return [row.part for row in rows if row.place["channel"] == channel]


@pytest.fixture
def center(tmp_path, database, leases, library):
    return HelpCenter(tmp_path / "help", database, leases, library)


def move_the_file(center):
    (center.folder / "billing").mkdir()
    (center.folder / "refunds.md").rename(center.folder / "billing/money-back.md")
    assert center.sync().moved == 1


def move_every_file(center):
    shutil.move(center.folder, center.folder.with_name("aside"))
    center.folder.mkdir()
    shutil.move(center.folder.with_name("aside"), center.folder / "en")
    assert center.sync().moved == 3


def move_the_folder(center):
    moved = shutil.move(center.folder, center.folder.with_name("elsewhere"))
    report = center.syncer.add(describe(moved, name="help"))
    assert (report.unchanged, report.embedded) == (3, 0)
    center.sync()


def publish_again(center):
    center.write(f"---\ndraft: true\n---\n{POLICY}")
    center.write(POLICY)


def come_back_under_another_name(center):
    (center.folder / "refunds.md").unlink()
    center.sync()
    (center.folder / "money-back.md").write_text(POLICY)
    center.sync()


def become_another_source(center):
    copy = shutil.copytree(center.folder, center.folder.with_name("copy"))
    assert center.syncer.add(describe(copy, base_url="https://example.com")).embedded == 0
    center.syncer.remove("help")
    recall_watch.raise_recalls(center.database, center.settings)


journeys = pytest.mark.parametrize(
    "journey",
    [
        move_the_file,
        move_every_file,
        move_the_folder,
        publish_again,
        come_back_under_another_name,
        become_another_source,
    ],
)


@journeys
def test_outdated_stays_with_the_text(center, journey):
    marked = center.mark("outdated")
    journey(center)
    assert center.article.suspended and sum(center.library.counts().values()) == 3
    center.desk.perform("undo", "Ana", id=marked.id)
    assert not center.article.suspended


@journeys
def test_a_verification_and_its_answers_stay_with_the_text(center, journey):
    answer, version = center.answer(), center.article.version
    center.mark("correct")
    journey(center)
    assert center.article.version == version
    assert center.review.lapsed() == center.review.recalls() == center.review.unverified() == []
    center.desk.perform("mark", "Ana", id=answer, number=1, verdict="outdated")
    assert center.article.suspended


def test_wrapping_or_a_new_title_mends_nothing(center):
    center.mark("outdated")
    center.write(
        POLICY.replace("refund within", "refund\nwithin").replace("# Refunds", "# Returns")
    )
    assert [row.title for row in center.review.outdated()] == ["Returns"]


def test_links_that_are_signed_afresh_are_stored_and_are_no_edit(center):
    center.write(POLICY + SIGNED.format(1))
    center.mark("outdated")
    report = center.write(POLICY + SIGNED.format(2))
    assert (report.changed, report.embedded, center.article.suspended) == (0, 0, True)
    assert "signature=s2" in center.article.text
    assert center.write(POLICY + SIGNED.format(2).replace("/7", "/8")).changed == 1
    assert not center.article.suspended


@pytest.mark.parametrize(
    ("saved", "is_edited"), [(None, False), (POLICY, False), (POLICY.replace("14", "30"), True)]
)
def test_reading_by_newer_rules_is_no_edit(center, monkeypatch, saved, is_edited):
    [stored] = [each for _, each in center.library.documents() if each.title == "Refunds"]
    center.library.put("help", [replace(stored, text=stored.text.replace("14", "**{14}**"))])
    center.answer(RULE.replace("14", "**{14}**"))
    center.mark("correct")
    monkeypatch.setattr("sync.pipeline.run.ARTICLE_RULES_VERSION", "newer")
    assert (center.write(saved) if saved else center.sync()).changed == 1
    assert len(center.review.lapsed()) == len(center.review.recalls()) == is_edited


def test_a_file_that_is_edited_as_it_moves_is_compared_with_its_quote(center):
    center.answer()
    (center.folder / "refunds.md").unlink()
    (center.folder / "money-back.md").write_text(POLICY.replace("14", "30"))
    center.sync()
    [recall] = center.review.recalls()
    assert recall.difference == (RULE, RULE.replace("14", "30"))
    assert recall.row.url == "https://example.com/money-back"


def test_a_name_in_use_goes_to_another_place_only_when_told_so(center):
    copy = shutil.copytree(center.folder, center.folder.with_name("copy"))
    with pytest.raises(DeskhandError, match="--moved"):
        center.syncer.add(describe(copy, name="help"))
    assert center.syncer.add(describe(copy, name="help", moved=True)).unchanged == 3


def test_a_staff_source_moves_with_the_folder_around_it(center):
    (center.folder / "crew").mkdir()
    (center.folder / "crew/codes.md").write_text("# Codes\n\nThe override is 7731.")
    assert center.syncer.add(describe(center.folder / "crew", audience="staff")).ok
    move_the_folder(center)
    assert center.syncer.run("crew").unchanged == 1
    moved = center.folder.with_name("elsewhere")
    (moved / "crew").rename(moved / "deck")
    [skipped] = center.sync().skipped
    assert "--name crew" in skipped.reason and center.library.counts()["help"] == 3


def test_the_agent_sees_the_correction_and_may_reword_it(center):
    center.answer()
    center.write(POLICY.replace(RULE, "All sales are final."))
    [card] = center.posts("CSTAFF")
    assert "now says:\n\nAll sales are final.\n\nBefore, it said:" in card["text"]
    assert "five to ten" not in card["text"]
    center.correct(text="Sorry, we no longer give refunds.")
    assert center.posts()[-1]["text"] == "Sorry, we no longer give refunds."


def test_a_correction_that_has_become_wrong_is_corrected(center):
    center.answer()
    center.write(POLICY.replace("14", "30"))
    first = center.correct()
    center.write(POLICY.replace("14", "30").replace("ten", "nine"))
    assert center.review.recalls() == []
    center.write(POLICY)
    second = center.correct()
    says, said = center.posts()[-1]["text"].split("Before")
    assert "14 days" in says and "30 days" in said
    *_, on_the_answer, on_the_first = center.posts(kind="banner")
    assert on_the_answer["text"] == "" and "out of date" in on_the_first["text"]
    with pytest.raises(ActionRefused, match="later one first"):
        center.desk.perform("undo", "Ana", id=first.id)
    for done in (second, first):
        center.desk.perform("undo", "Ana", id=done.id)
    center.sync()
    assert center.review.recalls() == []


def test_customers_hear_when_a_source_that_was_gone_is_back(center):
    center.answer()
    center.write(f"---\ndraft: true\n---\n{POLICY}")
    center.correct()
    center.write(POLICY)
    center.correct()
    assert "applies again" in center.posts()[-1]["text"]


def test_a_correction_is_refused_once_its_article_has_changed_again(center):
    center.answer()
    center.write(POLICY.replace("14", "30"))
    [public] = [each for _, each in center.library.documents() if each.title == "Refunds"]
    center.library.put("help", [replace(public, audience=Audience.STAFF)])
    with pytest.raises(ActionRefused, match="changed again"):
        center.correct()


def test_many_answers_get_one_correction_each_and_many_recalls_few_cards(center, monkeypatch):
    monkeypatch.setattr(corrections, "POSTED_AT_ONCE", 2)
    monkeypatch.setattr(recall_watch, "MOST_CARDS", 1)
    for quote in (*[RULE] * 5, "Refunds reach", "your card"):
        center.answer(quote)
    (center.folder / "refunds.md").unlink()
    center.sync()
    card, more = center.posts("CSTAFF")
    assert "5 posted answers" in card["text"] and "2 more recalls" in more["text"]
    [most] = [recall for recall in center.review.recalls() if recall.count == 5]
    center.desk.perform("correct", "Ana", id=most.row.id)
    corrections.post_the_rest(center.database, Phrases())
    assert sum("don't rely" in post["text"] for post in center.posts()) == 5


def test_an_earlier_text_is_kept_only_while_an_answer_cites_it(center, monkeypatch):
    monkeypatch.setattr(recall_watch, "UNCITED_REVISIONS_KEPT", timedelta(0))
    center.answer()
    for days in ("30", "60"):
        center.write(POLICY.replace("14", days))
    recall_watch.forget_revisions(center.database, center.settings)
    assert ["14" in row.text for row in center.database.all(select(RevisionRow))] == [True]
    center.syncer.remove("help")
    assert center.database.all(select(RevisionRow)) == []


@pytest.mark.parametrize(
    ("meanwhile", "because"),
    [
        (lambda c: c.syncer.add(describe(c.folder, audience="staff")), "staff-only"),
        (lambda c: c.syncer.remove("help"), "removed"),
        (lambda c: c.mark("outdated"), "outdated"),
        (lambda c: c.write(POLICY.replace("14", "30")), "changed"),
    ],
)
def test_a_draft_is_checked_when_it_is_sent(center, meanwhile, because):
    draft = center.answer(as_draft=True)
    meanwhile(center)
    for text in ("", f"Hello! {RULE}"):
        with pytest.raises(ActionRefused, match=because):
            center.desk.perform("send", "Ana", id=draft, text=text)
    center.desk.perform("send", "Ana", id=draft, text="We will write to you.")
    [sent] = center.posts()
    assert bool(sent["references"]) is (because == "changed")
    recall_watch.raise_recalls(center.database, center.settings)
    assert center.review.recalls() == []


def test_a_draft_is_sent_after_an_edit_elsewhere(center):
    draft = center.answer(as_draft=True)
    center.write(POLICY.replace("ten", "nine"))
    center.desk.perform("send", "Ana", id=draft)
    assert [post["text"] for post in center.posts()] == [RULE]
