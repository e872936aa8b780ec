import time
from datetime import timedelta

from sqlmodel import select

from bot.answers import Question
from bot.privacy.expiry import expire
from bot.store.tables import AnswerRow
from tests.adapters.web.served import page_of, path_of, text_of
from tests.adapters.web.week import busy_week
from tests.bot.insights.history import canned, in_chat
from tests.sources import describe


def queues(response):
    return {section["aria-label"] for section in page_of(response).select("section[aria-label]")}


def test_every_page_explains_itself_when_empty(serve):
    console = serve()
    assert "An admin can add your help center" in text_of(console.sign_in())
    for path, words in {
        "/review": "Nothing to review",
        "/gaps": "No gaps",
        "/overview": "No questions in this period",
        "/sources": "No sources yet",
    }.items():
        assert words in text_of(console.open(path))
    assert "Declined" in text_of(console.ask("How do I export my invoices?"))


def test_answer_shows_each_stages_ranks_and_keeps_tickets_for_staff(console):
    answer = console.ask("How do I export my invoices?")
    table = page_of(answer).select_one("table.ranks")
    stages = [cell.text for cell in table.select("thead th")[1:]]
    assert stages == ["Keywords", "Meaning", "Fused", "Reranker", "Final"]
    best = table.select_one("tbody tr")
    assert "export-invoices.md" in best.text and "Cited [1]" in best.text
    assert best.select("td")[-1].span.text == "1"
    assert "tickets/" not in answer.text
    assert "tickets/" in console.ask("My export of invoices fails", "staff").text

    console.press(answer, "Helpful")
    assert "0 up, 1 down" in text_of(console.press(answer, "Not helpful"))
    assert "No questions in this period" in text_of(console.open("/overview"))


def test_writers_trace_is_shown_whatever_its_shape(console):
    answer = canned()
    in_chat(console.app.database, answer)
    with console.app.database.writing() as session:
        trace = {"writer": {"model_name": "small", "dropped": [{"why": "<unsupported>"}]}}
        session.exec(select(AnswerRow)).one().trace = trace
    shown = console.open(f"/answers/{answer.id}")
    assert "Writer Model name small Dropped Why <unsupported>" in text_of(shown)
    assert page_of(shown).select_one("a[href^='https://chat.example.com/']")


def test_each_review_queue_is_emptied_by_its_button_and_refilled_by_undo(console):
    busy_week(console.app)
    review = console.open("/review")
    for queue, button in [
        ("Open handovers", "Resolve"),
        ("Drafts", "Discard"),
        ("Recalls", "Post a correction"),
        ("Lapsed verifications", "Still correct"),
        ("Down-voted answers", "Not relevant here"),
    ]:
        assert queue in queues(review)
        done = console.press(review, button)
        assert queue not in queues(done)
        review = console.press(done, "Undo")
        assert queue in queues(review)
    assert "30 days" in page_of(review).select_one("ins").text
    assert "Claimed by Agent" in text_of(console.press(console.open("/review"), "Claim"))
    again = console.press(review, "Claim")
    assert (again.status_code, "already claimed" in text_of(again)) == (409, True)
    assert "The bot is paused" in text_of(console.press(review, "Pause the bot"))


def test_outdated_article_leaves_answers_until_restored(console):
    question = "How do I export my invoices?"
    console.press(console.ask(question), "Outdated")
    assert "help/export-invoices.md" not in console.ask(question).text
    console.press(console.open("/review"), "Restore")
    answer = console.ask(question)
    assert "help/export-invoices.md" in answer.text and "verified by support" not in text_of(answer)


def test_writing_an_answer_closes_the_gap(console):
    for text in ("Does the web app have a dark mode?", "can I switch to a dark theme"):
        console.app.ask(Question(text), "api")
    form = console.press(console.open("/gaps"), "Write an answer")
    refused = console.press(form, "Publish", question="", text="Kept for another try.")
    assert "needs both" in text_of(refused) and "Kept for another try." in text_of(refused)
    text = "Yes. Turn on dark mode under **Settings > Appearance**."
    published = console.press(refused, "Publish", question="Is there a dark mode?", text=text)
    assert "No gaps" in text_of(published)
    assert "from the support team" in text_of(console.ask("Does the web app have a dark mode?"))
    assert "1 approved answer" in text_of(console.open("/sources"))
    assert "2 asked" in text_of(console.press(published, "Undo"))


def test_sources_names_the_pages_that_are_not_read_in_full(serve, tmp_path):
    console = serve()
    console.sign_in()
    (page := tmp_path / "hours.md").write_text("# Hours\n\nWe open at nine.\n\n## Sundays")
    console.app.syncer.add(describe(page))
    shown = text_of(console.open("/sources"))
    assert "hours.md empty sections: Sundays" in shown and "Up to date" not in shown


def test_sync_now_runs_and_shows_its_error(serve, tmp_path):
    console = serve()
    console.sign_in()
    page = tmp_path / "opening-hours.md"
    page.write_text("# Opening hours\n\nWe open at nine.")
    console.app.syncer.add(describe(page))
    sources = console.open("/sources")
    assert "Up to date 1 document" in text_of(sources)
    page.unlink()
    sources = console.press(sources, "Sync now")
    while "Syncing" in text_of(sources):
        time.sleep(0.05)
        sources = console.open("/sources")
    assert "Failing 1 document" in text_of(sources) and "1 failed sync" in text_of(sources)


def test_mangled_links_and_forms_get_an_error_page(serve):
    console = serve()
    console.sign_in()
    review = console.open("/review")
    huge = "9" * 30
    for path, status in {
        "/answers/%00": 404,
        "/articles/7": 404,
        f"/articles/{huge}": 400,
        "/overview?days=0": 400,
        f"/review?did={huge}": 400,
        "/write?handover=7": 409,
        "/nowhere": 404,
    }.items():
        response = console.open(path)
        assert (response.status_code, bool(page_of(response).select("[role=alert]"))) == (
            status,
            True,
        )
    paused = console.press(review, "Pause the bot", back="//example.com")
    assert (paused.url.host, path_of(paused)) == ("127.0.0.1", "/review")
    assert console.press(paused, "Undo", id=huge).status_code == 400


def test_an_expired_answer_keeps_its_page(console):
    address = str(console.ask("How do I export my invoices?").url)
    expire(console.app.database, timedelta(0))
    text = text_of(console.open(address))
    assert "(expired)" in text and "no longer stored" in text and "Export your invoices" in text
