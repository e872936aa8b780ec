"""Which revision of a model is loaded, with a hub on loopback that serves a tiny one."""

import hashlib
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants

from bot.llm.settings import WritingSettings
from retrieval.languages import ENGLISH, MULTILINGUAL, REVISIONS
from retrieval.models.loading import LazyEmbedder
from retrieval.models.priority import Priority
from retrieval.models.torch_models import ModelUnavailable, load_cross_encoder
from retrieval.settings import RetrievalSettings

NAME = ENGLISH.reranker
PINNED, OTHER = REVISIONS[NAME], "1" * 40


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        hub.requests.append(self.path)
        revision, _, name = self.path.partition(f"/{NAME}/resolve/")[2].partition("/")
        commit = OTHER if revision == "main" else revision
        status, body, headers = 404, b"", {}
        if not hub.commits:
            status = 403
        elif self.path.partition("?")[0] == f"/api/models/{NAME}":
            status, body = 200, f'{{"id": "{NAME}", "sha": "{OTHER}"}}'.encode()
        elif commit in hub.commits and (hub.files / name).is_file():
            status, body = 200, (hub.files / name).read_bytes()
            headers = {"X-Repo-Commit": commit, "ETag": hashlib.sha256(body).hexdigest()}
        elif commit in hub.commits or "/tree/" in self.path:
            headers = {"X-Repo-Commit": commit, "X-Error-Code": "EntryNotFound"}
        self.send_response(status)
        for header in (headers | {"Content-Length": len(body)}).items():
            self.send_header(*header)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def tiny_model(tmp_path_factory):
    from transformers import BertConfig, BertForSequenceClassification, BertTokenizer

    folder = tmp_path_factory.mktemp("model")
    sizes = {"hidden_size": 4, "intermediate_size": 4, "num_attention_heads": 1, "vocab_size": 5}
    config = BertConfig(num_hidden_layers=1, num_labels=1, **sizes)
    BertForSequenceClassification(config).save_pretrained(folder)
    BertTokenizer().save_pretrained(folder)
    return folder


@pytest.fixture
def hub(tiny_model, tmp_path, monkeypatch):
    from huggingface_hub import hf_api

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        hub.files, hub.commits, hub.requests = tiny_model, set(), []
        hub.cached = tmp_path / f"models--{NAME.replace('/', '--')}"
        url = f"http://127.0.0.1:{hub.server_port}"
        # The libraries read their variables only once.
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", url)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(hf_api.api, "endpoint", url)
        monkeypatch.setattr("transformers.utils.hub._hf_api", None)
        monkeypatch.delenv("SENTENCE_TRANSFORMERS_HOME", raising=False)
        threading.Thread(target=hub.serve_forever, args=(0.01,)).start()
        yield hub
        hub.shutdown()


def test_every_default_model_is_pinned_and_vectors_keep_the_bare_name():
    pairs = [*vars(ENGLISH).values(), *vars(MULTILINGUAL).values()]
    assert REVISIONS.keys() == {*filter(None, pairs), WritingSettings().nli_model}
    embedder = LazyEmbedder(RetrievalSettings(language="de"), Priority())
    assert embedder.name == MULTILINGUAL.embedder


@pytest.mark.parametrize(
    ("served", "taken"), [({PINNED, OTHER}, PINNED), ({OTHER}, OTHER)], ids=["hub", "mirror"]
)
def test_the_pinned_revision_is_downloaded_where_it_is_served_and_only_once(hub, served, taken):
    hub.commits = served
    load_cross_encoder(NAME, "cpu")
    assert [file.parent.name for file in hub.cached.glob("snapshots/*/*.safetensors")] == [taken]

    hub.requests.clear()
    load_cross_encoder(NAME, "cpu")
    assert not hub.requests


def test_an_earlier_download_of_another_revision_is_kept(hub):
    hub.commits = {PINNED}
    shutil.copytree(hub.files, hub.cached / "snapshots" / OTHER)
    (hub.cached / "refs").mkdir()
    (hub.cached / "refs" / "main").write_text(OTHER)
    load_cross_encoder(NAME, "cpu")
    assert not hub.requests


def test_a_refusal_is_not_reported_as_a_lost_connection(hub):
    with pytest.raises(ModelUnavailable, match=r"403 Forbidden.*HF_TOKEN.*RERANKER_MODEL") as error:
        load_cross_encoder(NAME, "cpu")
    assert "connect" not in str(error.value)
