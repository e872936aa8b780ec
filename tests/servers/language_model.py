"""A loopback server that speaks OpenAI's chat completions and Anthropic's messages."""

from dataclasses import dataclass

from bot.llm.comprehension import ITEMS, PASSAGES
from tests.servers.plain_http import PlainHttp, Response

KEY = "loopback-key"
PROMPT_TOKENS, REPLY_TOKENS = 300, 20

_ENDINGS = {
    "openai": {"done": "stop", "cut off": "length", "refused": "content_filter"},
    "anthropic": {"done": "end_turn", "cut off": "max_tokens", "refused": "refusal"},
}


@dataclass(frozen=True)
class Said:
    text: str | None
    ending: str = "done"


@dataclass(frozen=True)
class Call:
    system: str
    user: str

    @property
    def purpose(self):
        if self.system.startswith("Translate"):
            return "translation"
        if "<draft>" in self.user:
            return "mending"
        if all(text in self.user for text in PASSAGES.values()):
            return "reading_test"
        return "rewording" if "Standalone question:" in self.user else "answer"


def careful(call):
    """What a model that passes says in the reading test."""
    [item] = (item for item in ITEMS if item.question in call.user)
    return f"It is {item.fact} [{item.passage}]." if item.passage else "NO_ANSWER"


def error(status, message, code=None, **headers):
    return Response(status, {"error": {"message": message, "code": code}}, headers)


class LanguageModelServer(PlainHttp):
    """An attribute for each `Call.purpose` holds what it says. Without `mending`, it is `answer`.

    Each is text, `Said`, a `Response`, a function of the `Call`, or a list of those to use in turn.
    """

    def __init__(self):
        super().__init__(self._handle)
        self.calls = []
        self.answer = self.rewording = self.translation = self.reading_test = "ready"
        self.mending = None

    def settings(self, provider):
        return {
            "llm_provider": provider,
            "llm_model": "test-model",
            "llm_base_url": f"{self.url}/v1" if provider == "openai" else self.url,
            "llm_api_key": KEY,
        }

    def prompts(self, purpose="answer"):
        return [call.user for call in self.calls if call.purpose == purpose]

    def _handle(self, request):
        body, headers = request.json, request.headers
        if request.path == "/v1/chat/completions":
            provider, key = "openai", headers["Authorization"].removeprefix("Bearer ")
            call = Call(*(message["content"] for message in body["messages"]))
        elif request.path == "/v1/messages":
            if not headers["anthropic-version"] or "max_tokens" not in body:
                return error(400, "anthropic-version and max_tokens are required")
            provider, key = "anthropic", headers["x-api-key"]
            call = Call(body["system"], body["messages"][0]["content"])
        else:
            return error(404, "no such route")
        if key != KEY:
            return error(401, f"Incorrect API key provided: {key}")
        self.calls.append(call)
        said = getattr(self, call.purpose)
        said = self.answer if said is None else said
        said = said.pop(0) if isinstance(said, list) else said
        said = said(call) if callable(said) else said
        if isinstance(said, Response):
            return said
        said = said if isinstance(said, Said) else Said(said)
        write = _chat_completion if provider == "openai" else _message
        return Response(body=write(said.text, _ENDINGS[provider][said.ending]))


def _chat_completion(text, ending):
    message = {"role": "assistant", "content": text}
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "choices": [{"index": 0, "message": message, "finish_reason": ending}],
        "usage": {"prompt_tokens": PROMPT_TOKENS, "completion_tokens": REPLY_TOKENS},
    }


def _message(text, ending):
    thinking = {"type": "thinking", "thinking": "Let me see.", "signature": "s"}
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "content": [thinking, *([{"type": "text", "text": text}] if text else [])],
        "stop_reason": ending,
        "usage": {"input_tokens": PROMPT_TOKENS, "output_tokens": REPLY_TOKENS},
    }
