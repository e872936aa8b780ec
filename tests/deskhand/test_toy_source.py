"""A new type of source, added through the seam alone."""

import logging
import subprocess
import sys
from contextlib import nullcontext
from dataclasses import dataclass

import pytest
from pydantic import BaseModel, SecretStr
from typer.testing import CliRunner

from bot.answers import Question
from deskhand.application import Application
from deskhand.cli import app as cli
from deskhand.logs import configure_logs
from deskhand.settings import Settings, load_settings
from deskhand.sources import SOURCES
from retrieval.documents import Document, Kind
from storage.errors import DeskhandError
from sync.source import SourceFailed, SourceType, Upsert
from sync.sources.registry import Registry

KEY = "open-sesame"


class BoardSettings(BaseModel):
    board_key: SecretStr | None = None


@dataclass
class Notes:
    notes: dict[str, str]
    base_url: str
    lists_everything = True

    def read(self, checkpoint):
        for title, text in self.notes.items():
            yield Upsert(Document(title, title, text, url=f"{self.base_url}/{title.lower()}"))


class Board(SourceType):
    """The notes on a pinboard, added as board://ROOM."""

    name = "board"
    kinds = (Kind.ARTICLE,)
    options = ("--base-url",)
    settings = BoardSettings

    def __init__(self, rooms):
        self.rooms = rooms

    def recognises(self, typed):
        return typed.startswith("board://")

    def locate(self, typed):
        return "board://" + typed.removeprefix("board://").lower()

    def open(self, context):
        if context.settings.board_key != SecretStr(KEY):
            raise SourceFailed("Set DESKHAND_BOARD_KEY.")
        room = context.spec.location.removeprefix("board://")
        return nullcontext(Notes(self.rooms[room], context.spec.base_url))


class ToySettings(Settings, BoardSettings):
    pass


@pytest.fixture
def notes():
    return {"Parking": "Visitors park behind the bakery.", "Coffee": "Descale it on Fridays."}


@pytest.fixture
def app(notes, tmp_path):
    (tmp_path / ".env").write_text(f"DESKHAND_BOARD_KEY={KEY}")
    sources = Registry(*SOURCES.types.values(), Board({"lobby": notes}))
    with Application(load_settings(ToySettings), sources=sources) as app:
        yield app


def test_it_is_added_synced_and_asked(app, notes):
    spec = app.sources.describe("board://Lobby", base_url="https://board.example")
    assert (spec.type, spec.location, spec.name) == ("board", "board://lobby", "board-lobby")
    assert app.syncer.add(spec).added == 2

    notes["Parking"] = "Visitors park in the garage on Mill Street."
    assert app.syncer.run("board-lobby").changed == 1
    answer = app.ask(Question("Where do visitors park?"), origin="python")
    assert answer.citations[0].url == "https://board.example/parking"

    with Application(app.settings) as older:
        report = older.syncer.run("board-lobby", allow_mass_delete=True)
        assert "no source type 'board'" in report.error
        assert older.library.counts() == {"board-lobby": 2}


def test_it_takes_only_the_options_that_it_declares(app):
    assert app.sources.describe("Lobby", type="board").location == "board://lobby"
    with pytest.raises(DeskhandError, match="--column is for files"):
        app.sources.describe("board://lobby", columns={"title": "Name"})
    with pytest.raises(DeskhandError, match="holds articles, not tickets"):
        app.sources.describe("board://lobby", kind="tickets")
    with pytest.raises(DeskhandError, match=r"Choose from: files, .*, board\."):
        app.sources.describe("lobby", type="bored")


def test_its_settings_are_like_any_others(app, capsys):
    assert "board_key" in app.sources.settings_model().model_fields
    with pytest.raises(DeskhandError, match="Did you mean board_key"):
        load_settings(ToySettings, bord_key=KEY)
    configure_logs(app.settings)
    logging.getLogger("sync").error("It refused %s.", KEY)
    assert "It refused [secret]." in capsys.readouterr().err


def test_the_help_lists_the_registered_types():
    shown = " ".join(CliRunner().invoke(cli, ["add", "--help"]).stdout.split())
    assert ", ".join(SOURCES.types) in shown


def test_the_registry_loads_no_reader():
    code = "import sys, deskhand.sources; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"sync.cleaning", "lxml", "protego", "dateutil", "sqlalchemy"} & set(loaded)
