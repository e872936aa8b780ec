"""scripts/install.py with real pip and uv, toy wheels, and both indexes on loopback.

The slower cases run when DESKHAND_TEST_INSTALL is set, and then uv must be on the PATH.
"""

import ast
import io
import os
import platform
import runpy
import shutil
import socket
import subprocess
import sys
import threading
import venv
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote, unquote

import pip
import pytest

from scripts import install

CHECKOUT = Path(__file__).parent.parent
UV = shutil.which("uv")
THOROUGH = bool(os.environ.get("DESKHAND_TEST_INSTALL"))
slow = pytest.mark.skipif(not THOROUGH, reason="DESKHAND_TEST_INSTALL is not set")
needs_uv = pytest.mark.skipif(not UV and not THOROUGH, reason="uv is not on the PATH")
TOOLS = ["pip", pytest.param("uv", marks=needs_uv)]

LIGHT = {"toy-1", "torch-2.0+cpu", "filelock-1"}
HEAVY = {"toy-1", "torch-2.0", "filelock-1", "nvidia_cublas-1"}


def wheel(name, version, *requires):
    file, folder = io.BytesIO(), f"{name}-{version}.dist-info"
    fields = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    fields += ["Provides-Extra: dev", *(f"Requires-Dist: {each}" for each in requires)]
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(f"{folder}/METADATA", "\n".join(fields) + "\n")
        archive.writestr(f"{folder}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        archive.writestr(f"{folder}/RECORD", "")
    return {f"{name}-{version}-py3-none-any.whl": file.getvalue()}


class Index(BaseHTTPRequestHandler):
    """Laid out like PyTorch's: a page for each project, and links in which + is escaped."""

    def do_GET(self):
        index, name = self.server, unquote(self.path.strip("/")).replace("/", "")
        index.requests.append(name)
        is_wheel = name in index.wheels
        files = [file for file in index.wheels if file.startswith(name.replace("-", "_") + "-")]
        page = "".join(f'<a href="/{quote(file)}">{file}</a>' for file in files)
        body = index.wheels.get(name, page.encode())
        if index.fault == "hangs":
            index.closing.wait()
            return
        self.send_response(int(index.fault) if index.fault.isdigit() else 200 if body else 404)
        self.send_header("Content-Type", "application/zip" if is_wheel else "text/html")
        self.send_header("Content-Length", len(body))
        self.end_headers()
        if self.command == "GET":
            cut = is_wheel and index.fault in ("breaks off", "stalls")
            self.wfile.write(body[: len(body) // 2] if cut else body)
            if cut and index.fault == "stalls":
                index.closing.wait()

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def serve():
    started = []

    def serve(wheels):
        index = ThreadingHTTPServer(("127.0.0.1", 0), Index)
        index.wheels, index.requests, index.fault, index.closing = wheels, [], "", threading.Event()
        index.url = f"http://127.0.0.1:{index.server_port}"
        threading.Thread(target=index.serve_forever, args=(0.01,)).start()
        started.append(index)
        return index

    yield serve
    for index in started:
        index.closing.set()
        index.shutdown()
        index.server_close()


@pytest.fixture
def ordinary(serve):
    torch = wheel("torch", "2.0", "filelock", "nvidia-cublas")
    return serve(torch | wheel("filelock", "1") | wheel("nvidia_cublas", "1"))


@pytest.fixture
def cpu(serve):
    torches = wheel("torch", "2.0+cpu", "filelock") | wheel("torch", "2.1+cpu", "filelock")
    return serve(torches | wheel("filelock", "2"))


@pytest.fixture
def tool():
    return "pip"


@pytest.fixture
def project(tool, ordinary, tmp_path, monkeypatch):
    """A project that needs torch, on a Linux whose pip.conf names the ordinary index."""
    monkeypatch.chdir(tmp_path)
    [(name, content)] = wheel("toy", "1", "torch").items()
    Path(name).write_bytes(content)
    Path("backend.py").write_text(
        "import shutil\n"
        "def build_editable(folder, *_, **__):\n"
        f"    shutil.copy({name!r}, folder)\n"
        f"    return {name!r}\n"
    )
    Path("pyproject.toml").write_text(
        '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
    )
    Path("constraints.txt").write_text("nvidia-cublas==1\ntorch==2.0\n")
    configure_pip(f"index-url = {ordinary.url}")
    Path("bin").mkdir()
    program("nvidia-smi", "echo No devices were found; exit 6")
    if tool == "uv":
        Path("bin/uv").symlink_to(UV)

    environment = dict(os.environ)
    os.environ.clear()
    os.environ.update(HOME=str(tmp_path), PATH=str(tmp_path / "bin"), UV_NO_CONFIG="1")
    os.environ.update(PIP_CONFIG_FILE=str(tmp_path / "pip.conf"), no_proxy="127.0.0.1")
    monkeypatch.setattr(platform, "system", lambda: "Linux")
    yield tmp_path
    os.environ.clear()
    os.environ.update(environment)


def configure_pip(lines):
    """The blank settings hide those of the machine's own pip.conf."""
    Path("pip.conf").write_text(f"[global]\nextra-index-url =\nfind-links =\n{lines}\n")


def program(name, script):
    Path("bin", name).write_text(f"#!/bin/sh\n{script}\n")
    Path("bin", name).chmod(0o755)


def installed():
    found = {folder.stem for folder in Path("venv").glob("lib/*/*/*.dist-info")}
    return {name for name in found if not name.startswith(("pip-", "setuptools-"))}


def run(torch_index):
    if not Path("venv").exists():
        venv.create("venv", symlinks=True)  # with a borrowed pip, which saves seconds
        [packages] = Path("venv").glob("lib/*/site-packages")
        (packages / "pip").symlink_to(Path(pip.__file__).parent)
    assert install.install_packages(Path("venv").absolute(), torch_index)
    return installed()


def installers():
    return {file.read_text().strip() for file in Path("venv").glob("lib/*/*/*/INSTALLER")}


@pytest.mark.parametrize("tool", TOOLS)
def test_torch_and_nothing_else_comes_from_the_cpu_index(project, cpu, tool):
    assert run(cpu.url) == LIGHT
    assert all(name.startswith("torch") for name in cpu.requests)
    assert installers() == {tool}


def test_an_index_that_hangs_is_given_up(project, cpu, monkeypatch, capfd):
    monkeypatch.setattr(install, "PATIENCE_SECONDS", 0.2)
    monkeypatch.setattr(install, "PROGRESS_SECONDS", 0.01)
    cpu.fault = "hangs"
    assert run(cpu.url) == HEAVY
    said = capfd.readouterr().err
    assert "did not answer" in said and "Still installing" in said


@slow
@pytest.mark.parametrize("tool", TOOLS)
@pytest.mark.parametrize("fault", ["refuses", "403", "404", "no wheel", "breaks off", "stalls"])
def test_the_ordinary_index_serves_when_the_cpu_index_fails(
    project, cpu, tool, fault, monkeypatch, capfd
):
    monkeypatch.setattr(install, "PATIENCE_SECONDS", 1)
    cpu.fault = fault
    if fault == "no wheel":
        cpu.wheels = wheel("torch", "2.1+cpu")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}" if fault == "refuses" else cpu.url
        assert run(url) == HEAVY
    assert "Taking the ordinary torch" in capfd.readouterr().err
    assert installers() == {tool}


@slow
@pytest.mark.parametrize("tool", TOOLS)
@pytest.mark.parametrize("setting", ["extra-index-url", "find-links"])
def test_pips_other_places_are_used_but_not_for_cpu_torch(
    project, ordinary, cpu, serve, tool, setting
):
    Path("wheels").mkdir()
    for name, content in ordinary.wheels.items():
        Path("wheels", name).write_bytes(content)
    place = ordinary.url if setting == "extra-index-url" else project / "wheels"
    configure_pip(f"index-url = {serve({}).url}\n[install]\n{setting} =\n  {place}")
    assert run(cpu.url) == LIGHT
    assert installers() == {tool}


@slow
def test_pip_takes_over_when_uv_fails(project, cpu):
    program("uv", "exit 2")
    assert run(cpu.url) == LIGHT


@slow
@pytest.mark.parametrize("tool", TOOLS)
def test_a_torch_that_is_installed_stays(project, cpu):
    assert run("off") == run(cpu.url) == HEAVY
    assert not cpu.requests


@slow
def test_make_installs_once_and_leaves_pip_in_the_venv(project, cpu):
    (project / "scripts").symlink_to(CHECKOUT / "scripts")
    make = ["make", "-f", CHECKOUT / "Makefile", "install", f"PYTHON={sys.executable}", "VENV=venv"]
    os.environ["PATH"] += os.pathsep + os.defpath
    said = [
        subprocess.run([*make, "TORCH_INDEX=off"], capture_output=True, text=True, check=True)
        for _ in range(2)
    ]
    assert install.SUPPORTED in said[0].stderr and not said[1].stderr
    assert installed() == HEAVY
    assert Path("venv/bin/pip").exists()


def test_pips_certificates_and_proxy_are_handed_on(project):
    configure_pip("cert = file.pem\nproxy = http://127.0.0.1:1")
    os.environ.update(PIP_CERT="variable.pem", PIP_NO_INDEX="yes")
    assert install.share_pip_settings(Path(sys.executable)) == ["--no-index"]
    assert os.environ["SSL_CERT_FILE"] == "variable.pem"
    assert os.environ["https_proxy"] == "http://127.0.0.1:1"


@pytest.mark.parametrize(
    ("system", "nvidia_smi", "wanted"),
    [
        ("Linux", "echo 'GPU 0: NVIDIA L4 (UUID: GPU-1)'", False),
        ("Linux", "echo 'NVIDIA-SMI has failed'; exit 9", True),
        ("Darwin", "exit 1", False),
    ],
)
def test_cpu_torch_is_for_linux_without_a_gpu(project, monkeypatch, system, nvidia_smi, wanted):
    monkeypatch.setattr(platform, "system", lambda: system)
    program("nvidia-smi", nvidia_smi)
    assert install.wants_cpu_torch() is wanted


@pytest.mark.parametrize(
    ("system", "machine", "release", "libc_ver", "problem"),
    [
        ("Linux", "x86_64", "6.1.0", ("glibc", "2.28"), None),
        ("Linux", "aarch64", "6.1.0", ("glibc", "2.36"), None),
        ("Linux", "x86_64", "3.10.0", ("glibc", "2.17"), "glibc 2.17"),
        ("Linux", "x86_64", "6.1.0", ("", ""), "without glibc"),
        ("Linux", "armv7l", "6.1.0", ("glibc", "2.36"), "armv7l"),
        ("Darwin", "arm64", "23.0.0", ("", ""), None),
        ("Darwin", "arm64", "22.6.0", ("", ""), "macOS 13"),
        ("Darwin", "x86_64", "24.1.0", ("", ""), "Intel Macs"),
        ("Windows", "AMD64", "11", ("", ""), "WSL"),
    ],
)
def test_a_machine_without_wheels_is_told_why(
    monkeypatch, system, machine, release, libc_ver, problem
):
    facts = {"system": system, "machine": machine, "release": release, "libc_ver": libc_ver}
    for name, fact in facts.items():
        monkeypatch.setattr(platform, name, lambda fact=fact: fact)
    found = install.why_unsupported()
    assert problem in found if problem else found is None


@pytest.mark.parametrize("minor", [6, 10, 15])
def test_an_unsupported_python_is_told_which_to_use(monkeypatch, minor):
    ast.parse(Path(install.__file__).read_text(), feature_version=(3, 6))
    with monkeypatch.context() as patch, pytest.raises(SystemExit) as stop:
        patch.setattr(sys, "version_info", (3, minor, 0))
        runpy.run_path(install.__file__)
    assert f"is Python 3.{minor}." in str(stop.value) and "PYTHON=" in str(stop.value)
