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
    # Each worker has a core at most, and numpy's spare threads would spin on the other's.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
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
    import httpx._transports.default
    import httpx2._transports.default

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
        for module in (httpx._transports.default, httpx2._transports.default):
            patch.setattr(module, "create_ssl_context", cache(module.create_ssl_context))
        yield


@pytest.fixture(scope="session", autouse=True)
def _statements_compiled_once():
    """SQLAlchemy keeps them by engine and dialect, and each test has an engine of its own."""
    from storage import database

    create_engine, compiled = database.create_engine, {}
    first = create_engine("sqlite://")
    first.connect().close()

    def sharing(url, **options):
        engine = create_engine(url, **options)
        if engine.name == "sqlite":
            engine.dialect = first.dialect
            engine.update_execution_options(compiled_cache=compiled)
        return engine

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(database, "create_engine", sharing)
        yield
    first.dispose()


@pytest.fixture
def fresh_models(monkeypatch):
    """For tests of the models themselves."""
    from retrieval.models import onnx_models

    monkeypatch.setattr(onnx_models, "Network", onnx_models.Network.__wrapped__.__base__)


@pytest.fixture(scope="session", autouse=True)
def _shorter_pauses():
    """Libraries pause to spare a remote server, or between two looks at a flag."""

    def asyncio_with(**changes):
        return SimpleNamespace(**vars(asyncio) | changes)

    naps = asyncio_with(sleep=lambda seconds: asyncio.sleep(seconds / 20))
    # Its wait for further servers. The loopback Discord has one, and sends it with the session.
    glances = asyncio_with(wait_for=lambda work, timeout: asyncio.wait_for(work, timeout / 20))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("uvicorn.server.asyncio", naps)
        patch.setattr("discord.client.asyncio", naps)
        patch.setattr("discord.state.asyncio", glances)
        yield
