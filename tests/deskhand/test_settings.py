import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from deskhand.settings import load_settings
from storage.errors import DeskhandError

CLEAN = "DESKHAND_COMPANY_NAME=Café Nord\nDESKHAND_HTTP_PORT=9000\n"


@pytest.fixture
def load(tmp_path):
    def load(content):
        (tmp_path / ".env").write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_settings()

    return load


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-le"),
        CLEAN.encode("cp1252"),
        "DESKHAND_COMPANY_NAME=\"Café Nord\"\nDESKHAND_HTTP_PORT='9000'",
        "  DESKHAND_COMPANY_NAME = Café Nord  \n\nexport deskhand_http_port=9000 # mine\n",
        "DESKHAND_COMPANY_NAME=“Café Nord”\nDESKHAND_HTTP_PORT=9000\nDESKHAND_TONE= # none",
        "if true; then\n# DESKHAND_TONE: dry\n" + CLEAN,
        CLEAN + 'DESKHAND_THRESHOLD=\nDESKHAND_SLACK_BOT_TOKEN=""\nDESKHAND_TONE= \nOTHER=1\n',
    ],
)
def test_every_way_of_saving_the_file_gives_the_same_settings(load, content, caplog):
    assert load(content) == load(CLEAN)
    assert (load(content).company_name, load(content).http_port) == ("Café Nord", 9000)
    assert not caplog.records


@pytest.mark.parametrize(
    "lines",
    [
        "DESKHAND_LLM_API_KEY: hunter2",
        "DESKHAND_COMPANY_NAME: hunter2",
        "set DESKHAND_LLM_API_KEY=hunter2",
        'DESKHAND_LLM_API_KEY="hunter2\nDESKHAND_LANGUAGE=de\nDESKHAND_TONE="dry"',
        'DESKHAND_LLM_API_KEY="hunter2\nDESKHAND_TONE=dry"',
        r'DESKHAND_HOME="C:\new\hunter2"',
    ],
)
def test_a_line_that_would_be_misread_is_named_without_its_value(load, lines):
    with pytest.raises(DeskhandError, match=r"line 4: .*DESKHAND_") as refusal:
        load(f"{CLEAN}\n{lines}")
    assert "hunter2" not in str(refusal.value)


def test_a_value_may_span_lines_and_is_not_expanded(load):
    assert load('DESKHAND_TONE="dry,\nlike ${HOME}"\nOTHER=1').tone == "dry,\nlike ${HOME}"


def test_the_environment_wins_and_can_unset(load, monkeypatch):
    monkeypatch.setenv("DESKHAND_HTTP_PORT", "9001")
    monkeypatch.setenv("DESKHAND_COMPANY_NAME", "")
    assert load(CLEAN) == load("DESKHAND_HTTP_PORT=1")


def test_a_misspelt_name_is_pointed_out_without_its_value(load, monkeypatch, caplog):
    monkeypatch.setenv("DESKHAND_SLAK_BOT_TOKEN", "hunter2")
    load("DESKHAND_HTTP_PROT=hunter2")
    assert "Did you mean DESKHAND_SLACK_BOT_TOKEN?" in caplog.text
    assert "Did you mean DESKHAND_HTTP_PORT?" in caplog.text and "hunter2" not in caplog.text


def test_a_wrong_value_names_its_setting(load):
    with pytest.raises(DeskhandError, match=r"DESKHAND_HTTP_PORT: .*integer"):
        load("DESKHAND_HTTP_PORT=eighty")


NAMES = ["SLACK_CHANNELS", "SUPPORT_HOURS", "SUPPORT_TIMEZONE", "PUBLIC_URL", "WEBHOOK_URL", "HOME"]
PIECES = [*"\"'\\#=:,+-~[ \n\x00²", "mon", "9", "25:61", "C1", "http://", "shadow", "../"]


@settings(
    derandomize=True,
    deadline=None,
    max_examples=200,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.sampled_from(NAMES), st.lists(st.sampled_from(PIECES), max_size=8))
def test_any_value_is_read_or_explained(load, name, pieces):
    try:
        load(f"DESKHAND_{name}={''.join(pieces)}")
    except DeskhandError as error:
        assert "DESKHAND_" in str(error) or ".env" in str(error)
