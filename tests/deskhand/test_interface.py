"""What people's scripts and settings rely on. Adding to it is free; removing from it fails here.

To pin additions, or to accept a removal: python -m tests.deskhand.test_interface
"""

import inspect
import tempfile
from dataclasses import fields, is_dataclass
from enum import Enum
from pathlib import Path

import typer.main
from fastapi.openapi.utils import get_openapi

import deskhand
from adapters.web.monitoring import Metrics
from deskhand.application import Application
from deskhand.cli import app as cli
from deskhand.runtime.web import web_app
from deskhand.runtime.workflow import Workflow
from deskhand.settings import Settings, variable

PINNED = Path(__file__).with_name("interface.txt")


def commands():
    root = typer.main.get_command(cli)
    for name, command in {"": root, **root.commands}.items():
        yield f"command deskhand {name}".strip()
        for parameter in command.params:
            for spelling in (*parameter.opts, *parameter.secondary_opts):
                shown = spelling if spelling.startswith("-") else spelling.upper()
                yield " ".join(f"command deskhand {name} {shown}".split())


def routes():
    with tempfile.TemporaryDirectory() as home, Application(Settings(home=home)) as app:
        served = web_app(app, Workflow(app), dict, Metrics(int, app.catalog), connections=None)
        paths = get_openapi(title="Deskhand", version="0", routes=served.routes)["paths"]
    return [f"route {method.upper()} {path}" for path in paths for method in paths[path]]


def exports():
    for name in deskhand.__all__:
        exported = getattr(deskhand, name)
        yield f"export {name}"
        members = {key: value for key, value in vars(exported).items() if key[0] != "_"}
        if is_dataclass(exported):
            members |= dict.fromkeys(field.name for field in fields(exported))
        if issubclass(exported, Enum):
            members = dict.fromkeys(member.name for member in exported)
        for member, value in members.items():
            yield f"export {name}.{member}"
            if inspect.isfunction(value):
                for parameter in list(inspect.signature(value).parameters)[1:]:
                    yield f"export {name}.{member}({parameter})"


def interface():
    settings = [f"setting {variable(name)}" for name in Settings.model_fields]
    return {*commands(), *settings, *routes(), *exports()}


def test_nothing_public_has_gone():
    pinned = set(PINNED.read_text().splitlines())
    assert {"route POST /api/ask", "command deskhand ask --json"} <= pinned
    assert sorted(pinned - interface()) == [], __doc__


if __name__ == "__main__":
    PINNED.write_text("".join(f"{line}\n" for line in sorted(interface())))
