"""One call to the language model: in time, within the budget, counted, and complete."""

import math
import re
import threading
import time
from concurrent.futures import Future

from bot.answering.writer import Effort
from bot.llm.budget import Budget, today
from bot.llm.provider import Completion, Fault, Prompt, Provider, UnusableReply, too_slow
from bot.llm.settings import WritingSettings
from storage.values import storable


def tokens_in(text: str) -> int:
    """An estimate on the high side, since each model has a tokenizer of its own."""
    return math.ceil(len(text.encode(errors="replace")) / 3.5)


class LanguageModel:
    def __init__(
        self, provider: Provider, budget: Budget | None, settings: WritingSettings
    ) -> None:
        self._provider = provider
        self._budget = budget
        self._settings = settings

    def ask(self, prompt: Prompt, effort: Effort, share_of_time: float = 1.0) -> str:
        """The reply without its reasoning. Raises `Fault`."""
        deadline = effort.started + share_of_time * self._settings.llm_seconds
        try:
            completion = self._counted(prompt, effort, deadline)
        except Fault as fault:
            if fault.retry_after is None or time.monotonic() + fault.retry_after >= deadline:
                raise
            time.sleep(fault.retry_after)
            completion = self._counted(prompt, effort, deadline)
        return _text_of(completion)

    def _counted(self, prompt: Prompt, effort: Effort, deadline: float) -> Completion:
        if time.monotonic() >= deadline:
            raise too_slow()
        day, sent = today(), tokens_in(prompt.system + prompt.user)
        most = sent + self._settings.llm_reply_limit
        if self._budget and not self._budget.reserve(day, most):
            raise Fault(
                "Today's tokens are used up. Raise DESKHAND_LLM_DAILY_TOKENS, or wait for "
                "midnight UTC."
            )
        effort.calls += 1
        read = written = 0
        try:
            completion = self._by(deadline, prompt)
            read = _reported(completion.prompt_tokens) or sent
            written = _reported(completion.reply_tokens) or tokens_in(completion.text)
            return completion
        except Fault as fault:
            if fault.billed:
                read, written = sent, most - sent
            raise
        finally:
            effort.prompt_tokens += read
            effort.reply_tokens += written
            if self._budget:
                self._budget.settle(day, most, read + written)

    def _by(self, deadline: float, prompt: Prompt) -> Completion:
        # An HTTP time-out starts again with every byte, so it cannot hold a deadline alone.
        outcome: Future[Completion] = Future()
        seconds = max(deadline - time.monotonic(), 0.001)

        def call() -> None:
            try:
                outcome.set_result(self._provider.complete(prompt, seconds))
            except Exception as error:
                outcome.set_exception(error)

        threading.Thread(target=call, name="language model", daemon=True).start()
        try:
            return outcome.result(seconds)
        except TimeoutError:
            raise too_slow() from None


def _reported(tokens: object) -> int:
    return tokens if isinstance(tokens, int) and tokens > 0 else 0


def _text_of(completion: Completion) -> str:
    if completion.refused:
        raise UnusableReply("The model refused to reply. If it often does, choose another model.")
    text = re.split(r"(?i)</think(?:ing)?>", completion.text)[-1].strip()
    fix = "Raise DESKHAND_LLM_REPLY_TOKENS or, if it thinks first, lower DESKHAND_LLM_EFFORT."
    if completion.cut_off or re.search(r"(?i)<think(?:ing)?>", text):
        raise UnusableReply(f"The model's reply was cut off. {fix}")
    if not text:
        raise UnusableReply(f"The model's reply was empty. {fix}")
    return storable(text)
