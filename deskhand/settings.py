"""Every package's settings, read from `DESKHAND_*` variables and `.env`.

python-dotenv reads the file and plain pydantic models check it, so that empty can mean unset and a
misspelt name or an unreadable line can be pointed out.
"""

import io
import logging
import os
import re
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from dotenv import dotenv_values
from platformdirs import user_data_path
from pydantic import Field, ValidationError

from adapters.discord.settings import DiscordSettings
from adapters.slack.settings import SlackSettings
from adapters.web.settings import WebSettings
from bot.llm.settings import WritingSettings
from bot.settings import BotSettings
from deskhand.sources import SOURCES
from retrieval.indexes.settings import IndexSettings
from retrieval.settings import RetrievalSettings, UserPath
from storage.errors import DeskhandError
from storage.settings import PREFIX, AnyCase, StorageSettings, variable
from storage.text import encoding_of
from sync.settings import SyncSettings

log = logging.getLogger(__name__)
# Other programs may share `.env`, so only a line of ours that cannot be read is reported.
logging.getLogger("dotenv.main").setLevel(logging.ERROR)

ENV_FILE = Path(".env")

# A line that names a setting, with the lines up to the next such one.
_ENTRY = re.compile(r"(?ims)^[^#=\n]*?\b(DESKHAND_\w+).*?(?=^[^#=\n]*?\bDESKHAND_\w|\Z)")
# In double quotes, the \n and \t of C:\new\table are escapes.
_ESCAPED_PATH = re.compile(r"(?s)[A-Za-z]:.*[\x07-\x0d]")


if TYPE_CHECKING:
    SourceSettings = SyncSettings
else:
    SourceSettings = SOURCES.settings_model()


class Settings(
    StorageSettings,
    RetrievalSettings,
    IndexSettings,
    SourceSettings,
    BotSettings,
    WritingSettings,
    SlackSettings,
    DiscordSettings,
    WebSettings,
):
    home: UserPath = Field(default_factory=lambda: user_data_path("deskhand"))
    log_level: Annotated[Literal["debug", "info", "warning", "error"], AnyCase] = "info"
    log_format: Annotated[Literal["text", "json"], AnyCase] = "text"
    retention_days: float = Field(default=365, ge=1, le=36_500)

    @property
    def database_location(self) -> str | Path:
        url = self.database_url
        return url.get_secret_value() if url else self.home / "deskhand.db"


def load_settings(model: type[Settings] = Settings, /, **overrides: Any) -> Settings:
    """Arguments win over the environment, and the environment over `.env`. Empty means unset."""
    for name in overrides.keys() - model.model_fields.keys():
        raise DeskhandError(f"There is no setting '{name}'.{_did_you_mean(name, model, str)}")
    in_file = read_env_file(ENV_FILE.absolute())
    written = _settings_in(in_file, model) | _settings_in(os.environ, model)
    values = {name: value for name, value in written.items() if value}
    try:
        return model.model_validate(values | overrides)
    except ValidationError as error:
        # Values are left out: they may be secrets.
        problems = [
            "".join(f"{variable(str(name))}: " for name in problem["loc"][:1])
            + f"{problem['msg'].removeprefix('Value error, ')}."
            for problem in error.errors()
        ]
        raise DeskhandError(
            " ".join(problems) + " Correct it in .env or the environment."
        ) from None


def env_file_text(path: Path) -> str:
    try:
        raw = path.read_bytes() if path.is_file() else b""
    except OSError as error:
        raise DeskhandError(f"{path}: {error.strerror}. Make it readable.") from error
    text = re.sub(r"\r\n?", "\n", raw.decode(encoding_of(raw), "replace"))
    if "\0" in text:
        raise DeskhandError(f"{path} mixes encodings or is no text. Save it as UTF-8.")
    return text


def read_env_file(path: Path) -> dict[str, str]:
    text = env_file_text(path)
    values = {}
    # One at a time: dotenv drops what it cannot read, and an open quote swallows the next lines.
    for entry in _ENTRY.finditer(text):
        read = dotenv_values(stream=io.StringIO(entry[0]), interpolate=False)
        key, value = next(iter(read.items()), ("", None))
        if value is None or entry[1] not in key or _ESCAPED_PATH.match(value):
            line = text.count("\n", 0, entry.start()) + 1
            # The line itself is left out: it may hold a secret.
            raise DeskhandError(
                f"{path}, line {line}: {entry[1]} cannot be read. Write it as NAME=value, close "
                "any quote that it opens, and put a path with backslashes in single quotes."
            )
        values[key] = re.sub(r"\A[“„‘](.*)[”“’]\Z", r"\1", value)
    return values


def _settings_in(variables: Mapping[str, str], model: type[Settings]) -> dict[str, str]:
    found = {}
    for key, value in variables.items():
        if not key.upper().startswith(PREFIX) or key.startswith(f"{PREFIX}TEST_"):
            continue
        name = key[len(PREFIX) :].lower()
        if name in model.model_fields:
            found[name] = value.strip()
        else:
            hint = _did_you_mean(name, model, variable)
            log.warning("%s is not a setting and is ignored.%s", key, hint)
    return found


def _did_you_mean(name: str, model: type[Settings], spell: Any) -> str:
    close = get_close_matches(name, model.model_fields, n=1)
    return f" Did you mean {spell(close[0])}?" if close else " .env.example lists them all."
