"""The whole engine on the sample help center, with a scripted language model."""

import os
import re
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import pytest

from bot.answers import Outcome, Question, Turn
from bot.llm.budget import today
from bot.store.answers import load_answer
from deskhand.checks import checks_for
from deskhand.cli.display import explanation
from retrieval.documents import Audience, Document, Kind, Scope
from storage.errors import DeskhandError
from tests.servers.language_model import PROMPT_TOKENS, REPLY_TOKENS, error

REFUND = Question("Can I get a refund of my subscription payment?")
RIGHT = "You can get a full refund if you ask within 14 days of the charge [1]."
RESETTING = (
    Turn("user", "How do I reset my password?"),
    Turn("assistant", "Select Forgot password, and open the link in the email."),
)


def why(app, answer):
    with app.database.reading() as session:
        return explanation(load_answer(session, answer.id), [c.version for c in answer.citations])


def shown(answer):
    return answer.outcome, answer.text, answer.citations, answer.retrieved


def test_a_written_answer_cites_the_text_that_it_relied_on(make_writing_app, server):
    server.answer = RIGHT
    answer = (app := make_writing_app(threshold=0.1)).ask(REFUND, "cli")
    [citation] = answer.citations
    assert (answer.outcome, answer.text, citation.id) == (
        Outcome.ANSWERED,
        RIGHT,
        "refund-policy.md",
    )
    assert "subscription payment if you ask within 14 days" in citation.quote
    assert f"{PROMPT_TOKENS} read, {REPLY_TOKENS} written" in why(app, answer)


def test_why_shows_the_sentence_that_failed(make_writing_app, server):
    server.answer = f"{RIGHT} It takes 77 days [1]."
    answer = (app := make_writing_app()).ask(REFUND, "cli")
    assert "77" not in answer.text
    assert "Failed      It takes 77 days." in why(app, answer)


@pytest.mark.parametrize("threshold", [0.1, 1.0], ids=["sure", "unsure"])
@pytest.mark.parametrize("said", ["It takes 77 days.", error(400, "no")])
def test_failure_gives_the_answer_without_a_model(
    make_writing_app, make_app, server, threshold, said
):
    server.answer = server.rewording = said
    answer = make_writing_app(threshold=threshold, llm_below_threshold=True).ask(REFUND, "cli")
    assert server.prompts()
    assert shown(answer) == shown(make_app(threshold=threshold).ask(REFUND, "cli"))


@pytest.mark.parametrize("second_look", [True, False])
def test_below_the_threshold_nothing_is_written(make_writing_app, server, second_look):
    server.answer, server.rewording = RIGHT, "Can I get a refund of my payment?"
    answer = make_writing_app(threshold=1.0, llm_second_look=second_look).ask(REFUND, "cli")
    assert (answer.outcome, server.prompts()) == (Outcome.SUGGESTED, [])


def test_writing_below_the_threshold_can_be_allowed(make_writing_app, server):
    server.answer = RIGHT
    app = make_writing_app(threshold=1.0, llm_below_threshold=True)
    assert app.ask(REFUND, "cli").text == RIGHT


def test_only_a_trusted_models_decline_rules_out_the_close_articles(make_writing_app, server):
    server.answer = "NO_ANSWER"
    answer = (app := make_writing_app(llm_below_threshold=True)).ask(REFUND, "cli")
    assert shown(answer)[:3] == (Outcome.DECLINED, app.phrases("declined"), ())
    answer = make_writing_app(threshold=0.1).ask(REFUND, "cli")
    assert (answer.outcome, answer.citations[0].id) == (Outcome.SUGGESTED, "refund-policy.md")


def test_a_trusted_model_reads_widely_and_is_cited_by_article_and_section(make_writing_app, server):
    app = make_writing_app(threshold=1.0, llm_below_threshold=True, llm_second_look=False)
    filler = "Each kiln is inspected by our staff before it is shipped to you. " * 20
    sections = {
        "Firing a kiln": "Hold the **Ignite** dial to fire the kiln.",
        "Cooling": "Wait nine hours before opening the lid.",
        **{f"Inspection {name}": filler for name in "ABC"},
        "Firing a kiln again": "Fire the kiln again by turning the **Resume** dial.",
    }
    text = "\n\n".join(f"## {heading}\n\n{body}" for heading, body in sections.items())
    app.library.put("help", [Document("kiln", "Kilns", text, url="https://help.example.com/kiln")])
    question, cooling = Question("How do I fire a kiln?"), sections["Cooling"]

    def ask(reply):
        def numbered(call):
            passages = re.split(r"(?m)^\[\d\] ", call.user)
            holding = {
                w: n
                for n, p in enumerate(passages)
                for w in ("lid", "Resume")
                if w in p and "Kilns" in p
            }
            assert sorted(holding.values()) == [1, 2]
            return reply.format(**holding)

        server.answer = numbered
        return app.ask(question, "cli")

    answer = ask("Wait nine hours before opening the lid [{lid}]. Turn the Resume dial [1][2].")
    read = Counter(answer.trace["writer"]["passages"])
    assert (read.total(), max(read.values()), read["help/kiln"]) == (8, 2, 2)
    assert answer.text == "Wait nine hours before opening the lid [1]. Turn the Resume dial [1]."
    [citation] = answer.citations
    assert (citation.number, citation.url) == (1, "https://help.example.com/kiln#cooling")
    assert cooling in citation.quote and "Resume" in citation.quote

    quoted = ask("Wait 77 hours before opening the lid [{lid}].")
    assert (quoted.outcome, quoted.text) == (Outcome.ANSWERED, cooling)
    assert [c.url for c in quoted.citations] == [citation.url]


# A language detector does not take the second for English.
@pytest.mark.parametrize(
    "text", ["Which planet has the tallest volcano?", "how do i show photos on my tv"]
)
def test_without_evidence_nothing_is_written_whatever_the_rewording(make_writing_app, server, text):
    server.rewording = REFUND.text
    answer = make_writing_app().ask(Question(text), "cli")
    assert answer.outcome is not Outcome.ANSWERED
    assert answer.trace["writer"]["searches"] == []
    assert server.prompts() == []


def test_a_follow_up_is_reworded_with_its_thread(make_writing_app, server):
    server.rewording = 'Standalone question: "When does the password reset link expire?"'
    server.answer = "The link expires after 60 minutes [1]."
    answer = make_writing_app().ask(Question("when does it expire?", RESETTING), "cli")
    assert "How do I reset my password?" in server.prompts("rewording")[0]
    assert answer.trace["writer"]["searches"] == ["When does the password reset link expire?"]
    assert [c.id for c in answer.citations] == ["reset-password.md"]
    assert answer.text == server.answer


@pytest.mark.parametrize(
    "rewording",
    [
        "How long does shipping to Norway take?",
        "It expires soon.",
        "When do email API keys expire?",
    ],
)
def test_a_bad_rewording_costs_nothing(make_writing_app, make_app, server, rewording):
    server.rewording, server.answer = rewording, error(400, "no")
    question = Question("when does the link expire?", RESETTING)
    answer = make_writing_app(threshold=0.1).ask(question, "cli")
    assert shown(answer) == shown(make_app(threshold=0.1).ask(question, "cli"))
    assert answer.trace["writer"]["passages"][0] == "help/reset-password.md"


def test_two_parts_get_two_more_searches_and_no_third(make_writing_app, server):
    parts = ["How do I reset my password?", REFUND.text]
    server.rewording = "\n".join([f"1. {parts[0]}", f"2. {parts[1]}", "3. Can I reset a refund?"])
    server.answer = "Select **Forgot password**. You can get a full refund within 14 days."
    answer = make_writing_app().ask(Question(" ".join(parts)), "cli")
    assert answer.trace["writer"]["searches"] == parts
    assert [c.id for c in answer.citations] == ["reset-password.md", "refund-policy.md"]


@pytest.mark.parametrize(
    ("text", "trusted"),
    [("¿Me pueden devolver el dinero que pagué?", False), ("¿Reembolso?", True)],
)
def test_a_question_in_another_language_is_searched_in_translation(
    make_writing_app, server, text, trusted
):
    server.rewording = REFUND.text
    server.answer = "Sí, puede pedir el reembolso completo durante los 14 días siguientes [1]."
    server.translation = "1. Yes, you can ask for a full refund within 14 days."
    app = make_writing_app(llm_below_threshold=trusted)
    answer = app.ask(Question(text), "cli")
    assert (answer.text, answer.citations[0].id) == (server.answer, "refund-policy.md")
    server.answer = error(400, "no")
    assert app.ask(Question(text), "cli").citations[0].id == "refund-policy.md"


@pytest.mark.parametrize(
    ("scope", "is_seen"),
    [(Scope(Audience.STAFF), True), (Scope(), False), (Scope(Audience.STAFF, ("help",)), False)],
)
def test_a_second_search_keeps_to_the_scope(make_writing_app, server, scope, is_seen):
    server.rewording = "Why do accents look wrong in the exported CSV?"
    app = make_writing_app(llm_below_threshold=True)
    app.ask(Question(f"{REFUND.text} {server.rewording}", scope=scope), "cli")
    assert any("UTF-8 for Excel" in prompt for prompt in server.prompts()) == is_seen


def test_a_public_tickets_prompt_holds_nothing_of_its_customer(make_writing_app, server):
    app = make_writing_app(threshold=0.1)
    ticket = Document(
        "9",
        "Pelican Bakery label printer jams",
        "Turn off **Duplex** in the label printer dialog.",
        url="https://desk.example.com/9",
        kind=Kind.TICKET,
        problem="Our label printer jams on every sourdough order. " * 40,
    )
    app.library.put("tickets", [replace(ticket, audience=Audience.PUBLIC)])
    app.ask(Question("Why does my label printer jam?"), "cli")
    [prompt] = server.prompts()
    assert prompt.count("Duplex") == 1
    assert not any(word in prompt for word in ("Pelican", "sourdough", "desk.example.com"))


def test_measuring_is_outside_the_budget_and_says_so(make_writing_app, server, caplog):
    server.answer = RIGHT
    app = make_writing_app(llm_daily_tokens=0)
    assert app.ask(REFUND, "cli").text != RIGHT
    assert app.engine_for_measuring().answer(REFUND).text == RIGHT
    assert app.budget.spent(today()) == 0
    assert "do not count towards DESKHAND_LLM_DAILY_TOKENS" in caplog.text


def test_doctor_tries_the_model_and_says_where_text_goes(make_writing_app, server):
    local = "\n".join(dict(checks_for(make_writing_app()))["writer"]())
    assert "No text leaves this machine" in local
    app = make_writing_app(llm_api_key="wrong")
    assert app.provider  # built for loopback before the address is changed
    app.settings.llm_base_url = "https://llm.example.com"
    with pytest.raises(DeskhandError, match=r"(?s)_API_KEY.*leaves the machine for https://llm"):
        dict(checks_for(app))["writer"]()


@pytest.mark.long
def test_without_a_model_no_sdk_is_imported(tmp_path, pytestconfig):
    program = (
        "import sys; from deskhand.application import Application; import deskhand.checks;"
        "from deskhand.settings import load_settings; app = Application(load_settings());"
        "app.engine; print(app.entailer, {'openai', 'anthropic', 'httpx2'} & set(sys.modules))"
    )
    # This checkout, wherever the installed package points.
    env = os.environ | {"PYTHONPATH": str(pytestconfig.rootpath)}
    ran = subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path, env=env, capture_output=True
    )
    assert ran.stdout.split() == [b"None", b"set()"], ran.stderr.decode()
