"""Chat tokens in `.env`, where the console writes them and a running service reads them again."""

import os
import tempfile
import threading
from collections.abc import Mapping
from pathlib import Path

from bot.setup.stored import ChangeRefused
from deskhand.settings import env_file_text, read_env_file
from storage.settings import variable


class EnvTokens:
    def __init__(self, path: Path | None) -> None:
        """Without a path, as in the demo, no token can be given."""
        self._path = path
        self._writing = threading.Lock()

    def is_locked(self, name: str) -> bool:
        """The environment wins over the file, even with an empty value."""
        return self._path is None or variable(name) in map(str.upper, os.environ)

    def changed_at(self) -> int:
        return self._path.stat().st_mtime_ns if self._path and self._path.exists() else 0

    def read(self, names: list[str]) -> dict[str, str]:
        found = {k.upper(): v for k, v in read_env_file(self._path).items()} if self._path else {}
        return {n: found.get(variable(n), "").strip() for n in names if not self.is_locked(n)}

    def write(self, tokens: Mapping[str, str]) -> None:
        """In one step and for the owner only. The file's other lines stay."""
        wanted = " and ".join(map(variable, tokens))
        if self._path is None or any(map(self.is_locked, tokens)):
            raise ChangeRefused(f"Set {wanted} in Deskhand's environment, and restart it.")
        path = self._path.resolve()
        try:
            with self._writing:
                lines = env_file_text(path).splitlines()
                kept = [line for line in lines if _name_in(line) not in map(variable, tokens)]
                kept += [f"{variable(name)}={token}" for name, token in tokens.items()]
                handle, new = tempfile.mkstemp(dir=path.parent, prefix=".env.")
                try:
                    with os.fdopen(handle, "w", encoding="utf-8") as file:
                        file.write("\n".join(kept) + "\n")
                    Path(new).replace(path)
                finally:
                    Path(new).unlink(missing_ok=True)
        except OSError as error:
            raise ChangeRefused(
                f"{path} cannot be written: {error.strerror}. Set {wanted} there or in the "
                "environment yourself."
            ) from error


def _name_in(line: str) -> str:
    return line.partition("=")[0].strip().removeprefix("export ").strip().upper()
