"""What is asked of a language model's API, and the ways in which it fails."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Protocol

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


class UnusableReply(Fault):
    """The server works, but this one reply was refused, cut off or empty."""


class Provider(Protocol):
    def complete(self, prompt: Prompt, seconds: float) -> Completion:
        """One attempt. Raises `Fault`."""

    def close(self) -> None: ...


def too_slow() -> Fault:
    return Fault(
        "The model did not reply in time. Raise DESKHAND_LLM_SECONDS, lower DESKHAND_LLM_EFFORT, "
        "or use a faster model.",
        billed=True,
    )


@contextmanager
def faults_of(sdk: Any, any_error: type[Exception], address: str, key: str) -> Iterator[None]:
    """Raises an SDK's errors as `Fault`. Both SDKs give them the same names."""
    try:
        yield
    except sdk.APITimeoutError as error:
        raise too_slow() from error
    except sdk.APIConnectionError as error:
        fix = "Start the server, or mend DESKHAND_LLM_BASE_URL."
        raise Fault(f"Nothing answers at {address}. {fix}") from error
    except sdk.APIStatusError as error:
        raise _turned_down(error.status_code, error.response.headers, error.body, key) from None
    except (any_error, AttributeError, LookupError, TypeError, ValueError) as error:
        # An SDK does not validate what a server sends with status 200.
        fix = "Check DESKHAND_LLM_BASE_URL and DESKHAND_LLM_PROVIDER."
        raise Fault(f"What {address} sent is not a model's reply. {fix}") from error


def _turned_down(status: int, headers: Mapping[str, str], body: object, key: str) -> Fault:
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
    if "anthropic-workspace-id" in str(body):
        return Fault(f"{said} Set DESKHAND_LLM_WORKSPACE_ID to the workspace that is to pay.")
    if status in (401, 403):
        return Fault(f"{said} Check DESKHAND_LLM_API_KEY.")
    if status in (400, 413, 422):
        return Fault(
            f"{said} Check DESKHAND_LLM_MODEL, and that the model accepts the values of "
            "DESKHAND_LLM_PROMPT_TOKENS, _REPLY_TOKENS, _EFFORT and _TEMPERATURE."
        )
    return Fault(f"{said} Check DESKHAND_LLM_MODEL and DESKHAND_LLM_BASE_URL.")
