from ipaddress import ip_address
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, SecretStr, model_validator

_USUAL_ADDRESSES = {
    "openai": "https://api.openai.com/v1 for OpenAI, or http://localhost:11434/v1 for Ollama",
    "anthropic": "https://api.anthropic.com",
}


def _base_url(written: str) -> str:
    parts = urlsplit(written)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("write a whole address, such as http://localhost:11434/v1")
    if parts.username or parts.password or parts.query:
        raise ValueError("leave out credentials and query, and set DESKHAND_LLM_API_KEY instead")
    return written.rstrip("/").removesuffix("/chat/completions").removesuffix("/v1/messages")


def _api_key(key: SecretStr) -> SecretStr:
    if not all("!" <= character <= "~" for character in key.get_secret_value()):
        raise ValueError("it holds a space or an unusual character; copy the key again")
    return key


_AnyCase = BeforeValidator(lambda value: str(value).lower())


class WritingSettings(BaseModel):
    llm_provider: Annotated[Literal["openai", "anthropic"], _AnyCase] | None = None
    llm_model: str = ""
    llm_base_url: Annotated[str, AfterValidator(_base_url)] = ""
    llm_api_key: Annotated[SecretStr, AfterValidator(_api_key)] | None = None
    llm_seconds: float = Field(default=30, gt=0, le=3600)
    llm_prompt_tokens: int = Field(default=2000, ge=600)
    llm_reply_tokens: int = Field(default=1000, ge=16)
    llm_daily_tokens: int | None = Field(default=None, ge=0)
    llm_temperature: float | None = Field(default=None, ge=0, le=2)
    llm_length_field: Literal["max_completion_tokens", "max_tokens"] = "max_completion_tokens"
    llm_second_look: bool = True
    llm_below_threshold: bool = False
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
