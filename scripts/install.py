"""Installs the project in the working directory into a venv. `make install` runs it.

It uses the standard library only, and syntax that Python 3.6 can read, so that any Python gets as
far as being told which ones are supported.
"""

import argparse
import ast
import os
import platform
import re
import shutil
import subprocess
import sys
import threading
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

# What the pinned onnxruntime and torch both have wheels for.
SUPPORTED = (
    "Deskhand needs Python 3.11 to 3.14, on Linux (x86-64 or arm64, glibc 2.28 or newer) "
    "or on macOS 14 or newer with Apple silicon."
)

# Before the definitions, whose annotations an old Python cannot evaluate.
if not (3, 11) <= sys.version_info[:2] <= (3, 14):
    sys.exit(
        f"{SUPPORTED}\n{sys.executable} is Python {sys.version_info[0]}.{sys.version_info[1]}. "
        "Install a supported one and name it, as in: make demo PYTHON=python3.13"
    )

PATIENCE_SECONDS = 5
PROGRESS_SECONDS = 20

# uv reads none of pip's settings.
UV_VARIABLES = {
    "index-url": "UV_INDEX_URL",
    "extra-index-url": "UV_EXTRA_INDEX_URL",
    "trusted-host": "UV_INSECURE_HOST",
    "client-cert": "SSL_CLIENT_CERT",
    "cert": "SSL_CERT_FILE",
}


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def why_unsupported() -> str | None:
    system, machine = platform.system(), platform.machine()
    container = "Use the container image instead (docs/operations.md)."
    if system == "Darwin" and machine != "arm64":
        return (
            f"This Python is for Intel Macs, for which onnxruntime has no wheel. {container} "
            "On Apple silicon, name an arm64 Python: make demo PYTHON=/opt/homebrew/bin/python3.13"
        )
    # By the kernel, since some builds of Python call every recent macOS 10.16.
    if system == "Darwin" and numbers_in(platform.release()) < [23]:
        return f"onnxruntime has no wheel for macOS 13 or older. Update macOS. Or: {container}"
    if system == "Darwin":
        return None
    if system != "Linux":
        return f"This is {system}. {container} On Windows, WSL 2 serves too."
    if machine not in ("x86_64", "aarch64") or sys.maxsize < 2**32:
        return f"torch has no wheel for this Python on {machine}. Use a 64-bit Intel or Arm system."
    library, version = platform.libc_ver()
    if library != "glibc" or numbers_in(version) < [2, 28]:
        found = f"glibc {version}" if library == "glibc" else "a Linux without glibc"
        return f"onnxruntime and torch have no wheels for {found}. {container}"
    return None


def numbers_in(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]


def wants_cpu_torch() -> bool:
    """Only on Linux does the ordinary torch bring CUDA, and only an NVIDIA GPU uses that."""
    if platform.system() != "Linux":
        return False
    try:
        gpus = subprocess.run(["nvidia-smi", "-L"], capture_output=True, timeout=30, check=False)
    except (OSError, subprocess.TimeoutExpired):
        return not any(Path("/dev").glob("nvidia[0-9]*"))
    return not gpus.stdout.startswith(b"GPU ")


def share_pip_settings(python: Path) -> list[str]:
    """Let uv reach what pip reaches. Returns the options for what has no variable."""
    listed = subprocess.run([python, "-m", "pip", "config", "list"], capture_output=True, text=True)
    found = dict(re.findall(r"^(\S+?)=(['\"].*)$", listed.stdout, re.MULTILINE))
    settings = {"cert": os.getenv("REQUESTS_CA_BUNDLE") or os.getenv("CURL_CA_BUNDLE") or ""}
    for section in ("global.", "install.", ":env:."):
        for key in found:
            if key.startswith(section):
                settings[key.removeprefix(section)] = ast.literal_eval(found[key]).strip()
    for name, variable in UV_VARIABLES.items():
        if settings.get(name):
            os.environ.setdefault(variable, settings[name].replace("\n", " "))
    if settings.get("proxy"):
        os.environ["http_proxy"] = os.environ["https_proxy"] = settings["proxy"]
    options = [f"--find-links={place}" for place in settings.get("find-links", "").split()]
    if settings.get("no-index", "").lower() in ("1", "true", "yes", "on"):
        options.append("--no-index")
    return options


def answers_in_time(url: str) -> bool:
    """Installers wait anew for each address of a host, and without limit for its name."""

    def ask() -> None:
        # An error is an answer: the installer may have a certificate or a login that this lacks.
        with suppress(Exception):
            urllib.request.build_opener().open(url, timeout=2 * PATIENCE_SECONDS).close()

    asking = threading.Thread(target=ask, daemon=True)
    asking.start()
    asking.join(PATIENCE_SECONDS)
    return not asking.is_alive()


class Installer:
    """uv where it is on the PATH, and pip for whatever uv cannot do."""

    def __init__(self, python: Path) -> None:
        self.pip = [str(python), "-m", "pip", "install", "--disable-pip-version-check"]
        options = share_pip_settings(python)
        uv = shutil.which("uv")
        self.uv = uv and [uv, "pip", "install", "--python", str(python), *options]

    def install(self, *wanted: str, index: str | None = None) -> bool:
        """Given an index, take nothing else from it, and give up on it early."""
        for_uv, for_pip, variables = [], [], {}
        if index:
            seconds = str(2 * PATIENCE_SECONDS)
            for_uv = ["--no-deps", "--index", index]
            for_pip = ["--no-deps", "--index-url", index, "--retries=0", "--timeout", seconds]
            variables = dict.fromkeys(("UV_HTTP_RETRIES", "PIP_RESUME_RETRIES"), "0")
            variables["UV_HTTP_TIMEOUT"] = seconds
        environment = os.environ | variables
        if self.uv:
            if subprocess.call([*self.uv, *for_uv, *wanted], env=environment) == 0:
                return True
            say("uv failed. Trying pip.")
        started = time.monotonic()
        # pip is silent for a minute or more while it unpacks.
        with subprocess.Popen([*self.pip, *for_pip, *wanted], env=environment, stdout=2) as pip:
            while pip.poll() is None:
                try:
                    pip.wait(PROGRESS_SECONDS)
                except subprocess.TimeoutExpired:
                    say(f"\n   Still installing ({time.monotonic() - started:.0f} s).")
        return pip.returncode == 0


def install_cpu_torch(installer: Installer, venv: Path, index: str) -> None:
    [version] = re.findall(r"^torch==([\w.]+)", Path("constraints.txt").read_text(), re.MULTILINE)
    if any(venv.glob(f"lib/*/site-packages/torch-{version}[.+]*dist-info")):
        return
    say("== No NVIDIA GPU here, so torch comes from PyTorch's CPU index (TORCH_INDEX=off: PyPI).")
    # Asked for as +cpu, so that no other index can answer. It still meets the plain pin.
    if not answers_in_time(f"{index.rstrip('/')}/torch/"):
        failure = f"did not answer within {PATIENCE_SECONDS} seconds"
    elif not installer.install(f"torch=={version}+cpu", index=index):
        failure = f"did not deliver torch {version}"
    else:
        return
    say(f"== The CPU index {failure}. Taking the ordinary torch, which is 3.5 GB larger.")


def install_packages(venv: Path, torch_index: str) -> bool:
    installer = Installer(venv / "bin" / "python")
    if torch_index not in ("", "off") and wants_cpu_torch():
        install_cpu_torch(installer, venv, torch_index)
    tool = "uv" if installer.uv else "pip"
    say(f"== Installing the packages with {tool}. The first time, this can take a few minutes.")
    return installer.install("--constraint", "constraints.txt", "--editable", ".[dev]")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("venv", type=Path)
    parser.add_argument("torch_index", help="where the CPU build of torch is, or 'off'")
    options = parser.parse_args()
    say(SUPPORTED)
    problem = why_unsupported()
    if problem:
        sys.exit(problem)
    started = time.monotonic()
    say(f"== Preparing {options.venv}.")
    if subprocess.call([sys.executable, "-m", "venv", options.venv]):
        sys.exit(f"{options.venv} could not be made. On Debian and Ubuntu, install python3-venv.")
    if not install_packages(options.venv.absolute(), options.torch_index):
        sys.exit("Installing failed for the reason above. Run make again to go on from there.")
    say(f"== Installed in {time.monotonic() - started:.0f} s.")


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
