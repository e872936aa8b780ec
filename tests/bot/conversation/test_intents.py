from collections import Counter

import pytest

from bot.conversation.intents import head
from bot.conversation.intents.classifier import HEADS, Classifier
from bot.conversation.intents.kinds import LEARNED, After, Intent
from bot.conversation.table import TABLE, Move, decide
from bot.store.tables import ThreadState
from retrieval.languages import ENGLISH, MULTILINGUAL
from tests.models import DEFAULT


def test_table_has_a_move_for_everything_and_never_drops_a_request_for_a_person():
    kinds = set(Intent) - {Intent.LEGAL, Intent.COMPROMISED}  # these arrive as topics
    assert TABLE.keys() == {(state, intent) for state in ThreadState for intent in kinds}
    heard = {Move.PERSON, Move.ASSURE, Move.ALERT}
    assert {TABLE[state, Intent.PERSON] for state in ThreadState} <= heard


def test_doubt_is_settled_towards_helping():
    chances = {Intent.CHATTER: 0.6, Intent.QUESTION: 0.25, Intent.PROBLEM: 0.15}
    assert decide(ThreadState.NEW, chances) == (Intent.QUESTION, Move.ANSWER)


def test_a_doubtful_solved_is_asked_about_once():
    doubtful = {Intent.SOLVED: 0.7, Intent.FAILED: 0.3}
    assert decide(ThreadState.ANSWERED, doubtful)[1] is Move.CHECK
    assert decide(ThreadState.CHECKING, doubtful)[1] not in (Move.CHECK, Move.CLOSE)
    assert decide(ThreadState.CHECKING, {Intent.YES: 1})[1] is Move.CLOSE


def test_shipped_heads_were_fitted_on_the_shipped_examples():
    models = (DEFAULT, ENGLISH.headings, MULTILINGUAL.embedder)
    expected = {head.fingerprint(model) for model in models}
    assert {file.stem for file in HEADS.iterdir()} == expected, "Run python -m bench.fit_heads"


def test_every_kind_has_examples():
    counts = Counter(example.intent for example in head.examples())
    assert min(counts[intent] for intent in LEARNED) >= 50


def test_another_embedder_gets_a_head_of_its_own_once(
    word_embedder, sample_app, tmp_path, monkeypatch
):
    few = head.examples()[::12]
    monkeypatch.setattr("bot.conversation.intents.classifier.examples", lambda: few)
    request = next(example.text for example in few if example.intent is Intent.PERSON)
    for _ in range(2):
        classifier = Classifier([word_embedder], tmp_path, [], sample_app.terms)
        chances = classifier.chances(request, After.NOTHING)
        assert max(chances, key=chances.get) is Intent.PERSON
        few = None  # a second fit would fail


@pytest.mark.parametrize("at", [0, 1])
def test_request_for_a_person_is_heard_beside_a_long_log(sample_app, at):
    parts = ["2026-01-05 10:00:01 worker 7 retried job 4411\n" * 300]
    parts.insert(at, "Can I talk to a real person please?\n")
    chances = sample_app.classifier.chances("".join(parts), After.NOTHING)
    assert decide(ThreadState.NEW, chances)[1] is Move.PERSON
