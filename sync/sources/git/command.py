"""Runs git apart from this machine's settings, under limits, and until it is told to stop."""

import os
import re
import shutil
import signal
import subprocess
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event

from storage.values import storable
from sync.source import SourceFailed, Stopped
from sync.sources.git import GitSettings
from sync.sources.limits import MB, READER_BYTES

# The first that can be held to an address which was checked.
OLDEST_FOR_CONSOLE = (2, 37)
# The first that takes settings from the environment.
OLDEST = (2, 31)

_POLL_SECONDS = 0.1
_INHERITED = ("PATH", "GIT_SSL_CAINFO", "GIT_SSL_CAPATH")
_SETTINGS = {
    "core.hooksPath": os.devnull,
    "maintenance.auto": "false",
    # One pack, whose size can be watched.
    "fetch.unpackLimit": "1",
}


class Refused(SourceFailed):
    """git failed. The message is its own, and may quote the server."""


class OverLimit(SourceFailed):
    pass


@dataclass(frozen=True)
class Command:
    scratch: Path
    url: str
    settings: GitSettings
    stop: Event

    @property
    def git_dir(self) -> Path:
        return self.scratch / "git"

    @property
    def most_bytes(self) -> int:
        return int(self.settings.git_max_mb * MB)

    def too_large(self) -> OverLimit:
        return OverLimit(
            f"{self.url} is larger than {self.settings.git_max_mb:g} MB. Raise "
            "DESKHAND_GIT_MAX_MB, or keep the docs in a repository of their own."
        )

    def require(self, oldest: tuple[int, int]) -> None:
        version = re.findall(rb"\d+", self.run("version")) if shutil.which("git") else []
        if tuple(map(int, version)) < oldest:
            fault = "is too old" if version else "is not installed, or not on the PATH"
            raise SourceFailed(f"git {fault}. Install git {oldest[0]}.{oldest[1]} or newer.")

    def run(self, *arguments: str, config: Mapping[str, str] | None = None) -> bytes:
        """`config` travels in the environment, since any user can read a command line."""
        output, errors = self.scratch / "output", self.scratch / "errors"
        with output.open("wb") as stdout, errors.open("wb") as stderr:
            process = subprocess.Popen(
                ["git", *arguments],
                cwd=self.scratch,
                env=self._environment({**_SETTINGS, **(config or {})}),
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                start_new_session=True,
            )
        try:
            self._watch(process, output, errors)
        finally:
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)
                process.wait()
        if process.returncode:
            raise Refused(storable(errors.read_text("utf-8", "replace")))
        return output.read_bytes()

    def _watch(self, process: subprocess.Popen[bytes], *outputs: Path) -> None:
        seconds = self.settings.git_timeout_seconds
        deadline = time.monotonic() + seconds
        while True:
            with suppress(subprocess.TimeoutExpired):
                process.wait(_POLL_SECONDS)
            if self.stop.is_set():
                raise Stopped
            is_flooding = sum(map(_size, outputs)) > READER_BYTES // 10
            if (
                is_flooding
                or sum(map(_size, self.git_dir.glob("objects/pack/*"))) > self.most_bytes
            ):
                raise self.too_large()
            if process.returncode is not None:
                return
            if time.monotonic() > deadline:
                raise OverLimit(
                    f"{self.url} took more than {seconds:g} s. Check the network, or raise "
                    "DESKHAND_GIT_TIMEOUT_SECONDS."
                )

    def _environment(self, config: Mapping[str, str]) -> dict[str, str]:
        environment = {
            # Without settings there is no filter, LFS, credential helper or .netrc.
            "HOME": str(self.scratch),
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_ATTR_NOSYSTEM": "1",
            "GIT_DIR": str(self.git_dir),
            "GIT_ALLOW_PROTOCOL": self.url.partition(":")[0],
            "GIT_TERMINAL_PROMPT": "0",
            "GIT_ALLOC_LIMIT": str(READER_BYTES),
            "GIT_CONFIG_COUNT": str(len(config)),
            "LC_ALL": "C",
        }
        for number, (key, value) in enumerate(config.items()):
            environment |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
        if certificates := os.environ.get("SSL_CERT_FILE"):
            environment["GIT_SSL_CAINFO"] = certificates
        return environment | {name: os.environ[name] for name in _INHERITED if name in os.environ}


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:  # git has renamed it meanwhile
        return 0
