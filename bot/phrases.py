"""The bot's fixed wording, with the team's own changes laid over it."""

import re
import tomllib
from difflib import get_close_matches
from importlib.resources import files
from pathlib import Path

from storage.errors import DeskhandError
from storage.text import encoding_of

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Phrases:
    def __init__(self, overrides: Path | None = None) -> None:
        built_in = files("bot").joinpath("phrases.toml").read_text(encoding="utf-8")
        self._phrases: dict[str, str] = tomllib.loads(built_in)
        if overrides is not None:
            for name, wording in _read(overrides).items():
                self._phrases[name] = self._checked(overrides, name, wording)

    def __call__(self, phrase: str, /, **values: object) -> str:
        return _PLACEHOLDER.sub(lambda found: str(values[found[1]]), self._phrases[phrase])

    def _checked(self, path: Path, name: str, wording: object) -> str:
        if name not in self._phrases:
            close = get_close_matches(name, self._phrases, n=1)
            fix = f"Did you mean '{close[0]}'?" if close else f"Use: {', '.join(self._phrases)}."
            raise DeskhandError(f"{path}: there is no phrase '{name}'. {fix}")
        if not isinstance(wording, str) or not wording.strip():
            raise DeskhandError(f"{path}: '{name}' has no text. Write it as {name} = \"words\".")
        offered = _PLACEHOLDER.findall(self._phrases[name])
        for placeholder in _PLACEHOLDER.findall(wording):
            if placeholder not in offered:
                fix = f"It can use {{{'}, {'.join(offered)}}}." if offered else "Remove it."
                raise DeskhandError(f"{path}: '{name}' cannot fill in {{{placeholder}}}. {fix}")
        return wording


def _read(path: Path) -> dict[str, object]:
    try:
        raw = path.read_bytes()
        return tomllib.loads(raw.decode(encoding_of(raw)))
    except OSError as error:
        raise DeskhandError(f"{path}: {error.strerror}. Check DESKHAND_PHRASES.") from error
    except (tomllib.TOMLDecodeError, UnicodeError) as error:
        raise DeskhandError(
            f'{path}: {error}. Save it as UTF-8, with lines such as thanks = "Gern geschehen!".'
        ) from error
