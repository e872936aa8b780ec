import pytest

from bot.answers import Question, Turn
from retrieval.search.weights import load_weights, weigh


def test_a_score_is_the_bias_and_each_signal_by_its_weight():
    assert weigh({"bias": 1, "title": 2, "depth": -1}, {"title": 3, "depth": 4}) == 3


@pytest.mark.parametrize("signals", [{"title": 1}, {"title": 1, "depth": 1, "size": 1}, {}])
def test_a_weight_without_a_signal_or_the_reverse_is_an_error(signals):
    with pytest.raises(ValueError, match=r"(depth|size).*weights\.json"):
        weigh({"title": 2, "depth": -1}, signals)


@pytest.mark.parametrize("english", [True, False])
def test_the_shipped_weights_match_the_signals_of_every_stage(sample_home, make_app, english):
    app = make_app(threshold=0)
    app.weights = load_weights(english)
    history = (Turn("user", "How do I export my invoices?"),)
    for question in (Question(history[0].text), Question("And as a PDF?", history)):
        answer = app.ask(question, origin="python")
        assert answer.outcome == "answered" and answer.citations[0].source == "help"
    assert answer.trace["same_topic"] > 0
