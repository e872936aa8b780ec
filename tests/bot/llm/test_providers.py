import threading

import pytest

from bot.llm.budget import Budget, today
from bot.llm.model import LanguageModel
from bot.llm.provider import Completion, Fault, Prompt
from bot.llm.settings import WritingSettings
from deskhand.settings import load_settings
from storage.errors import DeskhandError
from tests.bot.llm.conftest import RETURNS, brief
from tests.servers.language_model import (
    KEY,
    PROMPT_TOKENS,
    REPLY_TOKENS,
    LanguageModelServer,
    Said,
    error,
)
from tests.servers.plain_http import Response

GOOD = "You can return a lamp within 30 days [1]."
AT_ONCE = {"retry-after": "0"}


@pytest.mark.parametrize(
    ("said", "reason", "requests"),
    [
        (error(429, "slow down", **AT_ONCE), "429", 2),
        (error(500, "oops", **AT_ONCE), "500", 2),
        (error(529, "overloaded", **AT_ONCE), "529", 2),
        (error(429, "slow down", **{"retry-after": "600"}), "429", 1),
        (error(429, "pay up", "insufficient_quota"), "credit", 1),
        (error(404, "no such model"), "DESKHAND_LLM_MODEL", 1),
        (Response(307, headers={"Location": "/elsewhere"}), "DESKHAND_LLM_BASE_URL", 1),
        (Response(body="<h1>Sign in</h1>"), "not a model's reply", 1),
        (Response(body={"choices": []}), "not a model's reply", 1),
        (Response(body=b"{", headers={"Content-Type": "application/json"}), "not a model's", 1),
        (Said(None), "empty", 1),
        (Said(GOOD, "cut off"), "cut off", 1),
        (Said(GOOD, "refused"), "refused", 1),
        (f"<think>Perhaps: {GOOD}", "cut off", 1),
        (f"<think>{GOOD}</think>\n", "empty", 1),
    ],
)
def test_a_fault_ends_in_the_quote(make_writer, server, provider, said, reason, requests):
    server.answer = said
    draft = make_writer(provider).write(brief())
    assert (draft.text, draft.trace["result"]) == (RETURNS, "fault")
    assert reason in draft.trace["reason"]
    assert len(server.requests) == requests


def test_a_passing_fault_is_tried_again(make_writer, server, provider):
    server.answer = [error(503, "busy", **AT_ONCE), GOOD]
    assert make_writer(provider).write(brief()).text == GOOD


def test_a_silent_server_ends_in_the_quote(make_writer, server, provider):
    done = threading.Event()
    server.answer = lambda _: done.wait(30) and GOOD
    draft = make_writer(provider, llm_seconds=0.2).write(brief())
    done.set()
    assert draft.text == RETURNS
    assert "DESKHAND_LLM_SECONDS" in draft.trace["reason"]


def test_the_deadline_holds_even_when_no_http_time_out_fires():
    done = threading.Event()

    class Trickling:
        def complete(self, prompt, seconds):
            done.wait(30)
            return Completion(GOOD, 1, 1)

    model = LanguageModel(Trickling(), None, WritingSettings(llm_seconds=0.05))
    with pytest.raises(Fault, match="in time"):
        model.ask(Prompt("", ""), brief().effort)
    done.set()


def test_a_stopped_server_is_named(make_writer, server, provider):
    writer = make_writer(provider)
    server.close()
    assert f"Nothing answers at {server.url}" in writer.write(brief()).trace["reason"]


def test_a_wrong_key_is_named_but_not_shown(make_writer, provider):
    reason = make_writer(provider, llm_api_key="mistyped").write(brief()).trace["reason"]
    assert "DESKHAND_LLM_API_KEY" in reason
    assert "mistyped" not in reason


@pytest.mark.parametrize("reasoning", ["<think>Say 90 days?</think>\n", "Say 90 days?</think>"])
def test_reasoning_is_dropped(make_writer, server, provider, reasoning):
    server.answer = reasoning + GOOD
    assert make_writer(provider).write(brief()).text == GOOD


def test_a_temperature_is_sent_only_when_set(make_writer, server, provider):
    server.answer = GOOD
    make_writer(provider).write(brief())
    make_writer(provider, llm_temperature=0).write(brief())
    assert [r.json.get("temperature", "none") for r in server.requests] == ["none", 0]


@pytest.mark.parametrize(
    ("refused", "known"),
    [("max_completion_tokens", "max_tokens"), ("max_tokens", "max_completion_tokens")],
)
def test_the_length_field_is_swapped_once_and_remembered(make_writer, server, refused, known):
    server.answer = GOOD
    server.fault = lambda r: error(400, f"Unsupported: '{refused}'") if refused in r.json else None
    writer = make_writer(llm_length_field=refused)
    assert [writer.write(brief()).text for _ in range(2)] == [GOOD, GOOD]
    assert [known in request.json for request in server.requests] == [False, True, True]


@pytest.mark.parametrize(
    ("effort", "limit", "for_anthropic"),
    [
        (None, 4000, {}),
        ("None", 1000, {"thinking": {"type": "disabled"}}),
        ("minimal", 4000, {"output_config": {"effort": "low"}}),
        ("high", 8000, {"output_config": {"effort": "high"}}),
    ],
)
def test_the_limit_is_one_that_ollama_reads_and_leaves_room_for_thinking(
    make_writer, server, effort, limit, for_anthropic
):
    server.answer = GOOD
    for provider in ("openai", "anthropic"):
        make_writer(provider, llm_effort=effort).write(brief())
    for_openai = {"reasoning_effort": effort.lower()} if effort else {}
    for request, expected in zip(server.requests, (for_openai, for_anthropic), strict=True):
        options = {
            k: v for k, v in request.json.items() if k not in ("model", "messages", "system")
        }
        assert options == {"max_tokens": limit} | expected


def test_a_key_for_several_workspaces_is_told_which_or_the_setting_is_named(make_writer, server):
    server.answer, needed = GOOD, error(400, "anthropic-workspace-id is required for this key")
    server.fault = lambda r: None if r.headers["anthropic-workspace-id"] == "wrkspc_1" else needed
    assert "DESKHAND_LLM_WORKSPACE_ID" in make_writer("anthropic").write(brief()).trace["reason"]
    assert make_writer("anthropic", llm_workspace_id="wrkspc_1").write(brief()).text == GOOD


def test_the_sdks_own_variables_are_ignored(make_writer, server, provider, monkeypatch):
    other, server.answer = LanguageModelServer(), GOOD
    for sdk in ("OPENAI", "ANTHROPIC"):
        monkeypatch.setenv(f"{sdk}_BASE_URL", other.url)
        for name in ("API_KEY", "AUTH_TOKEN", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
            monkeypatch.setenv(f"{sdk}_{name}", "ambient")
        monkeypatch.setenv(f"{sdk}_CUSTOM_HEADERS", "X-Team: ambient\nAuthorization: ambient")
    monkeypatch.setenv("HTTP_PROXY", other.url)
    for key in (KEY, None):
        make_writer(provider, llm_api_key=key).write(brief())
    other.close()
    assert (len(server.requests), other.requests) == (2, [])
    assert all("ambient" not in str(request.headers) for request in server.requests)


@pytest.mark.parametrize(
    ("given", "named"),
    [
        ({"llm_provider": "OpenAI"}, "DESKHAND_LLM_MODEL"),
        ({"llm_provider": "openai", "llm_model": "m"}, "DESKHAND_LLM_BASE_URL"),
        ({"llm_provider": "anthropic", "llm_model": "m"}, "DESKHAND_LLM_BASE_URL"),
        ({"llm_provider": "ollama"}, "DESKHAND_LLM_PROVIDER.*'openai'"),
        ({"llm_base_url": "localhost:11434"}, "DESKHAND_LLM_BASE_URL: write a whole address"),
        ({"llm_api_key": "two words"}, "DESKHAND_LLM_API_KEY"),
        ({"llm_effort": "lots"}, "DESKHAND_LLM_EFFORT.*'medium'"),
    ],
)
def test_incomplete_settings_name_their_fix(given, named):
    with pytest.raises(DeskhandError, match=named):
        load_settings(**given)


def test_tokens_are_counted_until_the_budget_is_spent(make_writer, server, provider, database):
    server.answer = GOOD
    replicas = [
        make_writer(provider, Budget(database, 1000), llm_reply_tokens=100) for _ in range(3)
    ]
    briefs = [brief() for _ in replicas]
    drafts = [writer.write(each) for writer, each in zip(replicas, briefs, strict=True)]
    assert [draft.text for draft in drafts] == [GOOD, GOOD, RETURNS]
    assert "DESKHAND_LLM_DAILY_TOKENS" in drafts[2].trace["reason"]
    assert [each.effort.prompt_tokens for each in briefs] == [PROMPT_TOKENS, PROMPT_TOKENS, 0]
    assert Budget(database, None).spent(today()) == 2 * (PROMPT_TOKENS + REPLY_TOKENS)


def test_a_rejected_call_costs_nothing(make_writer, server, database):
    server.answer = error(400, "no")
    make_writer(budget=(budget := Budget(database, 5000))).write(brief())
    assert (len(server.requests), budget.spent(today())) == (1, 0)


def test_replicas_cannot_overspend_together_and_each_day_starts_afresh(database):
    granted = []

    def reserve():
        granted.append(Budget(database, 1000).reserve("2030-01-01", 300))

    threads = [threading.Thread(target=reserve) for _ in range(8)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert (granted.count(True), granted.count(False)) == (3, 5)
    assert Budget(database, 1000).reserve("2030-01-02", 300)
