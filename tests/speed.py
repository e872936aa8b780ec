"""Spares the suite waits and repeated work. Everything that is tested still runs for real."""

import asyncio
import gc
import os
import tempfile
from functools import cache
from types import SimpleNamespace

import pytest

MEMORY_DISK, ROOM_NEEDED = "/dev/shm", 2**31


def pytest_configure():
    # Each worker has a core at most, and a library's spare threads would spin on the other's.
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    # There a commit waits for no disk, which only a power cut could tell from the real thing.
    if "TMPDIR" not in os.environ and _is_usable(MEMORY_DISK):
        os.environ["TMPDIR"] = tempfile.tempdir = MEMORY_DISK
    gc.set_threshold(50_000)


def pytest_collection_finish():
    gc.freeze()  # or every full collection walks all that was imported


def pytest_sessionfinish():
    gc.collect()
    gc.freeze()  # pytest and Python collect several times more on their way out


def _is_usable(folder):
    if not os.access(folder, os.W_OK):
        return False
    disk = os.statvfs(folder)
    return disk.f_bavail * disk.f_frsize > ROOM_NEEDED and not disk.f_flag & os.ST_NOEXEC


@pytest.fixture(scope="session", autouse=True)
def _work_done_once():
    import httpcore2
    import httpx._transports.default as transports

    from retrieval.models import onnx_models

    @cache
    class RememberingNetwork(onnx_models.Network):
        """A model loads once and reads each text once, since most tests ask the same questions."""

        def run(self, *texts):
            return self._first_run(*texts).copy()

        _first_run = cache(onnx_models.Network.run)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(onnx_models, "Network", RememberingNetwork)
        # Every new client would read all the certificates again.
        patch.setattr(transports, "create_ssl_context", cache(transports.create_ssl_context))
        patch.setattr(httpcore2, "default_ssl_context", cache(httpcore2.default_ssl_context))
        yield


@pytest.fixture
def fresh_models(monkeypatch):
    """For tests of the models themselves."""
    from retrieval.models import onnx_models

    monkeypatch.setattr(onnx_models, "Network", onnx_models.Network.__wrapped__.__base__)


@pytest.fixture(scope="session", autouse=True)
def _shorter_pauses():
    """Libraries pause to spare a remote server, or between two looks at a flag."""
    hurried = SimpleNamespace(**vars(asyncio) | {"sleep": lambda s: asyncio.sleep(s / 20)})
    with pytest.MonkeyPatch.context() as patch:
        for module in ("uvicorn.server", "discord.client"):
            patch.setattr(f"{module}.asyncio", hurried)
        yield
