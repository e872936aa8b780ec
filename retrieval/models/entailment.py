"""The model that says whether a passage supports a sentence, on either runtime."""

import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from retrieval.models.protocols import Entailment
from retrieval.models.torch_models import ModelUnavailable, load_cross_encoder


class OnnxEntailer:
    def __init__(self, folder: Path, threads: int) -> None:
        from retrieval.models.onnx_models import Network

        self._network = Network(folder, threads)

    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Entailment]:
        outputs = self._network.workers.map(lambda pair: self._network.run(*pair), pairs)
        return [_verdict(logits, self._network.facts["labels"]) for logits in outputs]


class TorchEntailer:
    def __init__(self, location: str, device: str | None = None) -> None:
        self.model = load_cross_encoder(location, device, "NLI")
        self._busy = threading.Lock()
        names = self.model[0].auto_model.config.id2label
        self.labels = {name.lower(): int(index) for index, name in names.items()}
        if not {"entailment", "contradiction"} <= self.labels.keys():
            raise ModelUnavailable(
                f"{location} has no labels 'entailment' and 'contradiction'. Set "
                "DESKHAND_NLI_MODEL to a cross-encoder trained for natural language inference."
            )

    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Entailment]:
        if not pairs:
            return []
        with self._busy:
            outputs = self.model.predict(
                list(pairs), batch_size=4, activation_fn=lambda x: x, show_progress_bar=False
            )
        return [_verdict(logits, self.labels) for logits in outputs]


def _verdict(logits: Any, labels: Mapping[str, int]) -> Entailment:
    chances = np.exp(logits - logits.max())
    chances /= chances.sum()
    return Entailment(float(chances[labels["entailment"]]), float(chances[labels["contradiction"]]))
