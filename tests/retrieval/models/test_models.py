import numpy as np
import pytest

from retrieval.models.loading import LazyEmbedder, LazyReranker
from retrieval.models.priority import Priority
from retrieval.models.torch_models import ModelUnavailable, load_cross_encoder
from retrieval.settings import RetrievalSettings

pytestmark = pytest.mark.usefixtures("fresh_models")

QUERY = "Can I get my money back?"
PASSAGES = ["Refunds are given within 30 days of a payment.", "Invite a colleague from Team.", "é"]


def embedder(**settings):
    return LazyEmbedder(RetrievalSettings(**settings), Priority())


def scores(**settings):
    return LazyReranker(RetrievalSettings(**settings)).score(QUERY, PASSAGES)


@pytest.mark.long
def test_the_onnx_models_agree_with_sentence_transformers():
    onnx, torch = (embedder(runtime=name).embed_passages(PASSAGES) for name in ("onnx", "torch"))
    assert (np.array(onnx) * np.array(torch)).sum(axis=1).min() > 0.98
    assert scores(runtime="onnx") == pytest.approx(scores(runtime="torch"), abs=0.7)


def test_a_text_has_one_vector_whatever_it_is_embedded_with():
    model = embedder()
    assert np.array_equal(model.embed_passages(PASSAGES)[1], model.embed_passages(PASSAGES[1:])[0])


@pytest.mark.long
def test_a_model_loads_from_a_folder_and_runs_on_torch_when_it_cannot_be_converted(
    tmp_path, caplog
):
    load_cross_encoder(RetrievalSettings().reranker, "cpu").save(str(tmp_path / "model"))
    (tmp_path / "cache").write_text("a file where the cache should be")
    settings = {"reranker_model": str(tmp_path / "model"), "cache": tmp_path / "cache"}

    assert scores(**settings) == pytest.approx(scores(runtime="torch"), abs=1e-3)
    assert "runs on torch" in caplog.text
    with pytest.raises(ModelUnavailable, match="DESKHAND_RUNTIME=torch"):
        scores(runtime="onnx", **settings)


def test_a_folder_without_a_model_names_its_setting(tmp_path):
    with pytest.raises(ModelUnavailable, match="DESKHAND_EMBEDDING_MODEL"):
        embedder(embedding_model=str(tmp_path), runtime="torch").embed_query(QUERY)
