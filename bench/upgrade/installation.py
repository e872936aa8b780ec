"""One home and one set of settings, run by whichever version's code is named."""

import asyncio
import re
import subprocess
from pathlib import Path

from bench.commands import DESKHAND, environment
from tests.models import embedding_model
from tests.servers.chat_driver import ChatServer, until

CHECKOUT = Path(__file__).absolute().parents[2]
# The first start converts the models.
START_SECONDS = 600


def unpacked(commit: str, folder: Path) -> Path:
    archive = subprocess.run(["git", "archive", commit], cwd=CHECKOUT, capture_output=True)
    if archive.returncode:
        raise SystemExit(f"Git has no commit {commit} here. Fetch the whole history.")
    folder.mkdir()
    subprocess.run(["tar", "-x"], cwd=folder, input=archive.stdout, check=True)
    return folder


class Installation:
    def __init__(self, folder: Path, code: Path, servers: list[ChatServer], stores: dict[str, str]):
        self.code, self.servers, self.log = code, servers, folder / "run.log"
        self._folder, self._bot = folder, None
        settings = {"http_port": 0, "burst_seconds": 0, "embedding_model": embedding_model()}
        self._environment = environment(folder / "home") | {
            f"DESKHAND_{name.upper()}": str(value) for name, value in (settings | stores).items()
        }
        for server in servers:
            server.patience = 90
            channels = f"{server.support},{server.forum},{server.other}:shadow"
            self._environment |= server.environment(channels=channels)

    async def command(self, *words: str | Path) -> str:
        process = await self._spawn(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        output, errors = await process.communicate()
        assert process.returncode == 0, (output + errors).decode()
        return output.decode()

    async def start(self) -> None:
        with self.log.open("w") as log:
            self._bot = await self._spawn(["run"], stdout=log, stderr=log)

        def ready() -> re.Match[str] | None:
            assert self._bot.returncode is None, self.log.read_text()
            return re.search(r"Ready: .*serving (http://[\d.:]+)", self.log.read_text())

        self.url = (await until(ready, "the start", START_SECONDS))[1]
        # The same address after the upgrade, for the browser that stays signed in.
        self._environment["DESKHAND_HTTP_PORT"] = self.url.rpartition(":")[2]
        for server in self.servers:
            await server.wait_connected()

    async def kill(self) -> None:
        if self._bot and self._bot.returncode is None:
            self._bot.kill()
            await self._bot.wait()
            for server in self.servers:
                await server.until(lambda s=server: not s.connections, "its sockets to close")

    async def _spawn(self, words, **streams) -> asyncio.subprocess.Process:
        variables = self._environment | {"PYTHONPATH": str(self.code)}
        return await asyncio.create_subprocess_exec(
            *DESKHAND, *words, cwd=self._folder, env=variables, **streams
        )
