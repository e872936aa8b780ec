"""Runs when DESKHAND_TEST_LANGUAGE_MODEL names a chat model, such as SmolLM2-135M-Instruct."""

import os
import re

import pytest

from bot.answers import Outcome, Question
from tests.bot.llm.conftest import brief, source
from tests.servers.language_model_real import real_model

MODEL = os.environ.get("DESKHAND_TEST_LANGUAGE_MODEL")

pytestmark = pytest.mark.skipif(not MODEL, reason="DESKHAND_TEST_LANGUAGE_MODEL is not set")

QUESTIONS = {
    "How long does the password reset link work?": "reset-password.md",
    "Within how many days can I get a refund of my subscription?": "refund-policy.md",
    "How long is the free trial?": "plans-and-limits.md",
}


def test_a_weak_models_replies_are_posted_only_when_they_pass(sample_home, make_app, server):
    server.answer = server.rewording = server.translation = server.reading_test = real_model(MODEL)
    server.mending = "It takes 777 days [1]."  # a second real reply would double the time
    app = make_app(**server.settings("openai"), llm_seconds=300, threshold=0.1)
    results = []
    for text, article in QUESTIONS.items():
        answer = app.ask(Question(text), "cli")
        print(text, answer.text, answer.trace["writer"], sep="\n")
        results.append(result := answer.trace["writer"]["result"])
        if result in ("written", "mended"):
            [citation] = answer.citations
            assert citation.id == article
            assert set(re.findall(r"\d+", answer.text)) <= {
                "1",
                *re.findall(r"\d+", citation.quote),
            }
        elif answer.outcome is Outcome.ANSWERED:
            assert answer.text == answer.citations[0].quote
    assert {"written", "mended", "failed"} & set(results), "no reply reached the check"
    assert not app.engine.replier.trust.grade().passed


@pytest.mark.parametrize("runtime", ["onnx", "torch"])
def test_the_nli_model_stops_an_opposite_that_the_words_let_through(make_writer, server, runtime):
    sources = (source(1, "Bulbs", "A dimmer shortens the life of a bulb."),)
    opposite, same = "A dimmer lengthens a bulb's life [1].", "A dimmer cuts a bulb's life [1]."
    server.answer = [opposite, opposite, opposite, same]
    assert make_writer().write(brief(sources=sources)).text == opposite
    # The first check downloads the model, which must leave time to ask for a mended reply.
    writer = make_writer(llm_check="full", runtime=runtime, llm_seconds=500)
    assert writer.write(brief(sources=sources)).trace["reason"] == "the passage contradicts it"
    assert writer.write(brief(sources=sources)).text == same
