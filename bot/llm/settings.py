from ipaddress import ip_address
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, SecretStr, model_validator

from storage.settings import AnyCase

_USUAL_ADDRESSES = {
    "openai": "https://api.openai.com/v1 for OpenAI, or http://localhost:11434/v1 for Ollama",
    "anthropic": "https://api.anthropic.com",
}

ANSWER_TOKENS = 1000
# By effort. Many models think unasked, and every API counts that against the reply's limit.
_THINKING_TOKENS = {"none": 0, "high": 7000, "xhigh": 15_000, "max": 15_000}
_USUAL_THINKING_TOKENS = 3000

_Effort = Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]


def _base_url(written: str) -> str:
    parts = urlsplit(written)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("write a whole address, such as http://localhost:11434/v1")
    if parts.username or parts.password or parts.query:
        raise ValueError("leave out credentials and query, and set DESKHAND_LLM_API_KEY instead")
    return written.rstrip("/").removesuffix("/chat/completions").removesuffix("/v1/messages")


def _header_value(written: str) -> str:
    if not all("!" <= character <= "~" for character in written):
        raise ValueError("it holds a space or an unusual character; copy it again")
    return written


def _api_key(key: SecretStr) -> SecretStr:
    _header_value(key.get_secret_value())
    return key


_AutoIsNone = BeforeValidator(lambda value: None if str(value).lower() == "auto" else value)


class WritingSettings(BaseModel):
    llm_provider: Annotated[Literal["openai", "anthropic"], AnyCase] | None = None
    llm_model: str = ""
    llm_base_url: Annotated[str, AfterValidator(_base_url)] = ""
    llm_api_key: Annotated[SecretStr, AfterValidator(_api_key)] | None = None
    llm_workspace_id: Annotated[str, AfterValidator(_header_value)] = ""
    llm_seconds: float = Field(default=30, gt=0, le=3600)
    llm_prompt_tokens: int = Field(default=4500, ge=600)
    llm_reply_tokens: int | None = Field(default=None, ge=16)
    llm_effort: Annotated[_Effort, AnyCase] | None = None
    llm_daily_tokens: int | None = Field(default=None, ge=0)
    llm_temperature: float | None = Field(default=None, ge=0, le=2)
    # A server that wants the newer name says so, whereas Ollama ignores it without a word.
    llm_length_field: Literal["max_completion_tokens", "max_tokens"] = "max_tokens"
    llm_second_look: bool = True
    llm_below_threshold: Annotated[bool | None, _AutoIsNone] = None
    """None leaves it to the reading test."""
    llm_check: Literal["strict", "full", "words", "off"] = "full"
    nli_model: str = "cross-encoder/nli-deberta-v3-xsmall"
    company_name: str = Field(default="", max_length=100)
    tone: str = Field(default="friendly and plain", max_length=300)

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.llm_provider is None:
            return self
        if not self.llm_model:
            raise ValueError("DESKHAND_LLM_MODEL: name the model that is to write the answers")
        # No default, so that a forgotten line cannot send customers' words to a third party.
        if not self.llm_base_url:
            usual = _USUAL_ADDRESSES[self.llm_provider]
            raise ValueError(f"DESKHAND_LLM_BASE_URL: say where the model runs, such as {usual}")
        return self

    @property
    def llm_reply_limit(self) -> int:
        """Thinking included."""
        thinking = _THINKING_TOKENS.get(self.llm_effort or "", _USUAL_THINKING_TOKENS)
        return self.llm_reply_tokens or ANSWER_TOKENS + thinking

    @property
    def llm_is_local(self) -> bool:
        host = urlsplit(self.llm_base_url).hostname or ""
        try:
            return ip_address(host).is_loopback
        except ValueError:
            return host == "localhost"

    @property
    def llm_key(self) -> str:
        """The SDKs insist on a key, and would look for one elsewhere. Local servers ignore it."""
        return (self.llm_api_key and self.llm_api_key.get_secret_value()) or "unset"
