"""Any server that speaks OpenAI's chat completions: OpenAI, Ollama, llama.cpp, vLLM."""

from typing import Any

import openai
from openai.types.chat import ChatCompletion

from bot.llm.provider import Completion, Prompt, faults_of
from bot.llm.settings import WritingSettings
from bot.llm.transport import http_client

_OTHER_FIELD = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}


class OpenAIProvider:
    def __init__(self, settings: WritingSettings) -> None:
        self._settings = settings
        self._length_field: str = settings.llm_length_field
        self._client = openai.OpenAI(
            api_key=settings.llm_key,
            base_url=settings.llm_base_url,
            max_retries=0,
            http_client=http_client(settings, {"authorization": f"Bearer {settings.llm_key}"}),
        )

    def complete(self, prompt: Prompt, seconds: float) -> Completion:
        address, key = self._settings.llm_base_url, self._settings.llm_key
        with faults_of(openai, openai.OpenAIError, address, key):
            return _completion(self._create_with_either_field(prompt, seconds))

    def close(self) -> None:
        self._client.close()

    def _create_with_either_field(self, prompt: Prompt, seconds: float) -> ChatCompletion:
        field = self._length_field
        try:
            return self._create(prompt, seconds, field)
        except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
            if field not in str(error.body):
                raise
        response = self._create(prompt, seconds, _OTHER_FIELD[field])
        self._length_field = _OTHER_FIELD[field]
        return response

    def _create(self, prompt: Prompt, seconds: float, length_field: str) -> ChatCompletion:
        options: dict[str, Any] = {length_field: self._settings.llm_reply_limit}
        if self._settings.llm_temperature is not None:
            options["temperature"] = self._settings.llm_temperature
        if self._settings.llm_effort:
            options["reasoning_effort"] = self._settings.llm_effort
        return self._client.chat.completions.create(
            model=self._settings.llm_model,
            messages=[
                {"role": "system", "content": prompt.system},
                {"role": "user", "content": prompt.user},
            ],
            timeout=seconds,
            extra_body=options,
        )


def _completion(response: ChatCompletion) -> Completion:
    choice, usage = response.choices[0], response.usage
    return Completion(
        (choice.message.content or "").strip(),
        usage.prompt_tokens if usage else None,
        usage.completion_tokens if usage else None,
        cut_off=choice.finish_reason == "length",
        refused=choice.finish_reason == "content_filter" or bool(choice.message.refusal),
    )
