"""What is asked of a language model's API, and the ways in which it fails."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

from storage.errors import DeskhandError

USUAL_PAUSE_SECONDS = 0.5


@dataclass(frozen=True)
class Prompt:
    system: str
    user: str


@dataclass(frozen=True)
class Completion:
    text: str
    prompt_tokens: int | None
    reply_tokens: int | None
    cut_off: bool = False
    refused: bool = False


class Fault(DeskhandError):
    """The model gave no usable reply."""

    def __init__(
        self, message: str, retry_after: float | None = None, billed: bool = False
    ) -> None:
        super().__init__(message)
        self.retry_after = retry_after
        self.billed = billed
        """The server may have done the work all the same."""


class Provider(Protocol):
    def complete(self, prompt: Prompt, seconds: float) -> Completion:
        """One attempt. Raises `Fault`."""

    def close(self) -> None: ...


def too_slow() -> Fault:
    return Fault(
        "The model did not reply in time. Raise DESKHAND_LLM_SECONDS, or use a faster model.",
        billed=True,
    )


def unreachable(address: str) -> Fault:
    return Fault(f"Nothing answers at {address}. Start the server, or mend DESKHAND_LLM_BASE_URL.")


def not_a_completion(address: str) -> Fault:
    return Fault(
        f"What {address} sent is not a model's reply. Check DESKHAND_LLM_BASE_URL and "
        "DESKHAND_LLM_PROVIDER."
    )


def turned_down(status: int, headers: Mapping[str, str], body: object, key: str) -> Fault:
    error = body.get("error", body) if isinstance(body, dict) else body
    detail = error.get("message", error) if isinstance(error, dict) else error
    words = " ".join(str(detail or "").replace(key, "…").split())[:200].rstrip(".")
    said = f"The model's server answered {status}" + (f" ({words})." if words else ".")
    if "insufficient_quota" in str(body):
        return Fault(f"{said} The account's credit is used up; add some.")
    if status in (408, 429) or status >= 500:
        pause = headers.get("retry-after", "")
        seconds = float(pause) if pause.replace(".", "", 1).isdecimal() else USUAL_PAUSE_SECONDS
        return Fault(f"{said} If this lasts, check the provider's limits and status.", seconds)
    if status in (401, 403):
        return Fault(f"{said} Check DESKHAND_LLM_API_KEY.")
    if status in (400, 413, 422):
        return Fault(
            f"{said} Check DESKHAND_LLM_MODEL, and that the model accepts the values of "
            "DESKHAND_LLM_PROMPT_TOKENS, _REPLY_TOKENS and _TEMPERATURE."
        )
    return Fault(f"{said} Check DESKHAND_LLM_MODEL and DESKHAND_LLM_BASE_URL.")
