import pytest

from bot.answering.writer import Brief, Quoter
from bot.answers import Citation, Question
from bot.llm.composer import Composer
from bot.llm.model import LanguageModel
from deskhand.application import Application
from deskhand.settings import Settings
from retrieval.documents import Kind
from tests.servers.language_model import LanguageModelServer

RETURNS = (
    "You can return a lamp within 30 days of delivery. Shipping it back costs $4.50.\n\n"
    "Print the label at https://shop.example.com/labels and stick it on the box."
)
BULBS = "Bulbs last about 15,000 hours. A dimmer shortens their life."


def source(number, title, quote):
    url = f"https://help.example.com/{title.lower()}"
    return Citation(number, title.lower(), "help", "", Kind.ARTICLE, "v1", title, "", url, quote)


def brief(question="How long do I have to return a lamp?", history=(), **changes):
    sources = (source(1, "Returns", RETURNS), source(2, "Bulbs", BULBS))
    return Brief(**{"question": Question(question, history), "sources": sources} | changes)


@pytest.fixture
def server():
    server = LanguageModelServer()
    yield server
    server.close()


@pytest.fixture
def make_writing_app(sample_home, make_app, server):
    return lambda **changes: make_app(
        **server.settings("openai") | {"llm_check": "words"} | changes
    )


@pytest.fixture(params=["openai", "anthropic"])
def provider(request):
    return request.param


@pytest.fixture
def make_writer(server, tmp_path):
    """A model's writer as the application builds it, with no database and no local model."""
    apps = []

    def make(provider="openai", budget=None, **changes):
        chosen = server.settings(provider) | {"llm_check": "words", "home": tmp_path} | changes
        apps.append(app := Application(Settings(**chosen)))
        model = LanguageModel(app.provider, budget, app.settings)
        return Composer(model, app.check, Quoter(app.phrases), app.settings)

    yield make
    for app in apps:
        app.close()
