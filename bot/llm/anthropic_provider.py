"""Anthropic's Messages API."""

from typing import Any

import anthropic
from anthropic.types import Message

from bot.llm.provider import Completion, Prompt, faults_of
from bot.llm.settings import WritingSettings
from bot.llm.transport import http_client

API_VERSION = "2023-06-01"


class AnthropicProvider:
    def __init__(self, settings: WritingSettings) -> None:
        self._settings = settings
        headers = {"x-api-key": settings.llm_key, "anthropic-version": API_VERSION}
        if settings.llm_workspace_id:
            headers["anthropic-workspace-id"] = settings.llm_workspace_id
        self._client = anthropic.Anthropic(
            api_key=settings.llm_key,
            base_url=settings.llm_base_url.removesuffix("/v1"),  # the SDK adds it
            max_retries=0,
            open_telemetry=False,
            http_client=http_client(settings, headers),
        )

    def complete(self, prompt: Prompt, seconds: float) -> Completion:
        address, key = self._settings.llm_base_url, self._settings.llm_key
        with faults_of(anthropic, anthropic.AnthropicError, address, key):
            return _completion(self._create(prompt, seconds))

    def close(self) -> None:
        self._client.close()

    def _create(self, prompt: Prompt, seconds: float) -> Message:
        options: dict[str, Any] = {}
        if self._settings.llm_temperature is not None:
            options["temperature"] = self._settings.llm_temperature
        # This API's scale of effort starts at "low".
        if (effort := self._settings.llm_effort) == "none":
            options["thinking"] = {"type": "disabled"}
        elif effort:
            options["output_config"] = {"effort": "low" if effort == "minimal" else effort}
        return self._client.messages.create(
            model=self._settings.llm_model,
            max_tokens=self._settings.llm_reply_limit,
            system=prompt.system,
            messages=[{"role": "user", "content": prompt.user}],
            timeout=seconds,
            extra_body=options,
        )


def _completion(message: Message) -> Completion:
    usage = message.usage
    return Completion(
        "".join(block.text for block in message.content if block.type == "text").strip(),
        usage.input_tokens if usage else None,
        usage.output_tokens if usage else None,
        cut_off=message.stop_reason in ("max_tokens", "model_context_window_exceeded"),
        refused=message.stop_reason == "refusal",
    )
