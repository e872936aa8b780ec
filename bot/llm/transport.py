"""The HTTP client that both SDKs are given."""

from collections.abc import Mapping

import httpx2

from bot.llm.settings import WritingSettings

_KEPT = {"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent"}


def http_client(settings: WritingSettings, headers: Mapping[str, str]) -> httpx2.Client:
    def send_only_ours(request: httpx2.Request) -> None:
        # The SDKs add headers from OPENAI_* and ANTHROPIC_* variables, and cannot be told not to.
        for name in set(request.headers) - _KEPT:
            del request.headers[name]
        request.headers.update(headers)

    return httpx2.Client(
        event_hooks={"request": [send_only_ours]},
        # Neither a redirect nor, for a model on this machine, a proxy may take the text elsewhere.
        follow_redirects=False,
        trust_env=not settings.llm_is_local,
    )
