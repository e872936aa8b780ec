from urllib.parse import urlsplit

from pydantic import BaseModel, Field, SecretStr, ValidationInfo, field_validator

SHORTEST_TOKEN = 16


class WebSettings(BaseModel):
    http_host: str = "127.0.0.1"
    http_port: int = Field(default=8720, ge=0, le=65535)
    public_url: str | None = None
    """Where browsers reach the console, when that is not the address it listens on."""
    console_token: SecretStr | None = None
    """Staff's: it signs in to the console, and opens staff-only material through the API."""
    admin_token: SecretStr | None = None
    """Signs in to the console as an admin."""
    api_token: SecretStr | None = None
    """Lets a front end ask questions of public material."""
    console_session_hours: float = Field(default=12, gt=0, le=24 * 90)

    @field_validator("public_url")
    @classmethod
    def _only_an_origin(cls, written: str | None) -> str | None:
        if written is None:
            return None
        url = urlsplit(written)
        extras = url.path.strip("/") or url.query or url.fragment or url.username
        if url.scheme not in ("http", "https") or not url.hostname or extras:
            raise ValueError("write it as https://deskhand.example.com, without a path")
        return f"{url.scheme}://{url.netloc}"

    @field_validator("console_token", "admin_token", "api_token")
    @classmethod
    def _hard_to_guess(cls, token: SecretStr | None, info: ValidationInfo) -> SecretStr | None:
        if token is None:
            return None
        secret = token.get_secret_value()
        if len(secret) < SHORTEST_TOKEN or not secret.isascii():
            raise ValueError(
                f"it needs at least {SHORTEST_TOKEN} ASCII characters; "
                "`openssl rand -hex 24` makes a good one"
            )
        if token == info.data.get("console_token"):
            raise ValueError("it must differ from the console's token, which is staff's")
        if token == info.data.get("admin_token"):
            raise ValueError("it must differ from the admins' token")
        return token
