"""The bot's fixed wording, with the team's own changes laid over it."""

import re
import tomllib
from difflib import get_close_matches
from importlib.resources import files
from pathlib import Path

from storage.errors import DeskhandError
from storage.text import encoding_of

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
# Filled in for a team that wants them, although the built-in wording leaves them out.
_OPTIONAL = {"footnote": ["id"], "quoted_footnote": ["id"]}


class Phrases:
    def __init__(self, overrides: Path | None = None) -> None:
        built_in = files("bot").joinpath("phrases.toml").read_text(encoding="utf-8")
        self._phrases: dict[str, str] = tomllib.loads(built_in)
        self.reworded: set[str] = set()
        if overrides is not None:
            for name, wording in _read(overrides).items():
                if wording != self._phrases.get(name):  # a copy of the whole file is fine
                    self._phrases[name] = self._checked(overrides, name, wording)
                    self.reworded.add(name)

    def __call__(self, phrase: str, /, **values: object) -> str:
        return _PLACEHOLDER.sub(lambda found: str(values[found[1]]), self._phrases[phrase])

    def _checked(self, path: Path, name: str, wording: object) -> str:
        if name not in self._phrases:
            close = get_close_matches(name, self._phrases, n=1)
            fix = f"Did you mean '{close[0]}'?" if close else f"Use: {', '.join(self._phrases)}."
            raise DeskhandError(f"{path}: there is no phrase '{name}'. {fix}")
        if not isinstance(wording, str) or not wording.strip():
            raise DeskhandError(f"{path}: '{name}' has no text. Write it as {name} = \"words\".")
        if name == "weekdays" and wording.count(",") != 6:
            raise DeskhandError(f"{path}: 'weekdays' needs seven names with commas, from Monday.")
        offered = _PLACEHOLDER.findall(self._phrases[name]) + _OPTIONAL.get(name, [])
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
