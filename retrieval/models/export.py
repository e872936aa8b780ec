"""Converts a model to int8 ONNX, once. Runs as a child process, so torch's memory leaves with it.

python -m retrieval.models.export embedder|headings|reranker|entailer MODEL FOLDER
"""

import json
import sys
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic

from retrieval.models.entailment import OnnxEntailer, TorchEntailer
from retrieval.models.onnx_models import MODEL_UNAVAILABLE, OnnxEmbedder, OnnxReranker
from retrieval.models.torch_models import ModelUnavailable, load_cross_encoder, load_embedder

MAX_TOKENS = 512

_QUERY = "How do I change the address on an invoice?"
_PASSAGES = [
    "Billing > Invoices\nOpen the invoice, choose Edit, and type the new billing address. "
    "Invoices that were sent before 1 March 2024 are locked; ask an owner to reopen them.",
    "Passwords need twelve characters.",
]
_CALIBRATION = [
    *_PASSAGES,
    "why cant i log in?? it says ERROR 0x80070005: access denied (see /var/log/app/auth.log)",
    "Steps\n1. Stop the server.\n2. Run `install.sh --repair -v 8.5.2`.\n3. Start it again.",
    "| Plan | Seats | Price |\n| Basic | 5 | $12.50 a month |\nSee https://example.com/plans.",
    "You may be eligible for benefits if you are 62 or older, unless your employer, or the "
    "state in which you live, has already paid them; in that case, NOTHING is due.",
    "¿Dónde está mi pedido? Die Rechnung fehlt. 請求書を送ってください。",
]


class _WholeModel(torch.nn.Module):  # type: ignore[misc]
    """Takes the tokenizer's outputs by position, and includes the model's own pooling or head."""

    def __init__(self, model: Any, inputs: list[str], output: str) -> None:
        super().__init__()
        self.model, self.inputs, self.output = model, inputs, output

    def forward(self, *tensors: Any) -> Any:
        return self.model(dict(zip(self.inputs, tensors, strict=True)))[self.output]


def export_embedder(location: str, folder: Path, role: str = "embedder") -> None:
    model = load_embedder(location, "cpu", role)
    expected = [
        model.encode_query(_QUERY, normalize_embeddings=True),
        *model.encode_document(_PASSAGES, normalize_embeddings=True),
    ]
    _export(model, "sentence_embedding", folder)
    onnx = OnnxEmbedder(folder, threads=1)
    vectors = [onnx.embed_query(_QUERY), *onnx.embed_passages(_PASSAGES)]
    if (np.array(vectors) * np.array(expected)).sum(axis=1).min() < 0.97:
        sys.exit("the converted model's vectors differ from the original's")


def export_reranker(location: str, folder: Path) -> None:
    model = load_cross_encoder(location, "cpu")
    expected = model.predict([(_QUERY, text) for text in _PASSAGES], activation_fn=lambda x: x)
    _export(model, "scores", folder)
    if not np.allclose(OnnxReranker(folder, threads=1).score(_QUERY, _PASSAGES), expected, atol=1):
        sys.exit("the converted model's scores differ from the original's")


def export_entailer(location: str, folder: Path) -> None:
    original = TorchEntailer(location, "cpu")
    claims = ["The address can be edited.", "No invoice is ever locked.", "Invoices are free."]
    pairs = [(_PASSAGES[0], claim) for claim in claims]
    expected = original.judge(pairs)
    # int8 changes DeBERTa's verdicts.
    _export(original.model, "scores", folder, int8=False, labels=original.labels)
    if not np.allclose(OnnxEntailer(folder, threads=1).judge(pairs), expected, atol=0.02):
        sys.exit("the converted model's verdicts differ from the original's")


def _smooth_outliers(model: Any, run: Callable[[str], Any]) -> None:
    """Shift the few huge activations into the weights, or they use up int8's whole range."""
    peaks: dict[Any, Any] = {}

    def record(layer: Any, inputs: Any) -> None:
        peak = inputs[0].abs().flatten(0, -2).amax(0)
        peaks[layer] = torch.maximum(peaks.get(layer, peak), peak)

    layers = [layer for layer in model.modules() if isinstance(layer, torch.nn.Linear)]
    hooks = [layer.register_forward_pre_hook(record) for layer in layers]
    for text in _CALIBRATION:
        run(text)
    for hook in hooks:
        hook.remove()
    for layer, peak in peaks.items():
        usual = peak.median().clamp(min=0.1)
        if peak.max() > 6 * usual:
            scale = peak.clamp(min=usual).sqrt()
            layer.weight.data *= scale
            layer.register_forward_pre_hook(lambda _, inputs, by=1 / scale: (inputs[0] * by,))


def _finish_first_token_only(transformer: Any, run: Callable[[str], Any]) -> None:
    """Where only the first token is read, the last layer need not compute the others."""
    try:
        after_attention = transformer.encoder.layer[-1].attention.output
    except AttributeError:
        return
    whole = run(_PASSAGES[0])
    hook = after_attention.register_forward_pre_hook(
        lambda _, inputs: tuple(tensor[:, :1] for tensor in inputs)
    )
    try:
        unchanged = torch.allclose(run(_PASSAGES[0]), whole, atol=1e-4)
    except RuntimeError:
        unchanged = False
    if not unchanged:
        hook.remove()


def _export(model: Any, output: str, folder: Path, int8: bool = True, **more_facts: Any) -> None:
    transformer = model[0].auto_model
    transformer.set_attn_implementation("eager")
    example = model.tokenizer(_QUERY, _PASSAGES[1], return_tensors="pt")
    inputs = list(example)
    whole_model = _WholeModel(model, inputs, output).eval()

    def run(text: str) -> Any:
        with torch.no_grad():
            return whole_model(*model.tokenizer(text, return_tensors="pt").values())

    if int8:
        _smooth_outliers(model, run)
    _finish_first_token_only(transformer, run)
    full_precision = folder / ("float32.onnx" if int8 else "model.onnx")
    torch.onnx.export(
        whole_model,
        tuple(example.values()),
        full_precision,
        input_names=inputs,
        output_names=[output],
        dynamic_axes={name: {1: "tokens"} for name in inputs},
        opset_version=17,
        dynamo=False,
    )
    if int8:
        quantize_dynamic(
            full_precision,
            folder / "model.onnx",
            weight_type=QuantType.QInt8,
            per_channel=True,
            reduce_range=True,  # full-range weights overflow on CPUs without VNNI
            op_types_to_quantize=["MatMul"],
        )
        full_precision.unlink()
    model.tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"))
    prompts = getattr(model, "prompts", None) or {}
    facts = {
        "max_tokens": min(model.max_seq_length or MAX_TOKENS, MAX_TOKENS),
        "query_prompt": prompts.get("query") or "",
        "passage_prompt": prompts.get("document") or prompts.get("passage") or "",
    }
    (folder / "facts.json").write_text(json.dumps(facts | more_facts))


_EXPORTERS: dict[str, Callable[[str, Path], None]] = {
    "embedder": export_embedder,
    "headings": partial(export_embedder, role="headings"),
    "reranker": export_reranker,
    "entailer": export_entailer,
}

if __name__ == "__main__":
    role, model_location, destination = sys.argv[1:]
    warnings.simplefilter("ignore")
    try:
        _EXPORTERS[role](model_location, Path(destination))
    except ModelUnavailable as error:
        print(error, file=sys.stderr)
        sys.exit(MODEL_UNAVAILABLE)
