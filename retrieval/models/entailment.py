"""The model that says whether a passage supports a sentence, on either runtime."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from retrieval.models.protocols import Entailment
from retrieval.models.torch_models import ModelUnavailable, TorchCrossEncoder


class OnnxEntailer:
    def __init__(self, folder: Path, threads: int) -> None:
        from retrieval.models.onnx_models import Network

        self._network = Network(folder, threads)

    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Entailment]:
        outputs = self._network.workers.map(lambda pair: self._network.run(*pair), pairs)
        return [_entailment(logits, self._network.facts["labels"]) for logits in outputs]


class TorchEntailer(TorchCrossEncoder):
    def __init__(self, location: str, device: str | None = None) -> None:
        super().__init__(location, device, "NLI")
        names = self.model[0].auto_model.config.id2label
        self.labels = {name.lower(): int(index) for index, name in names.items()}
        if not {"entailment", "contradiction"} <= self.labels.keys():
            raise ModelUnavailable(
                f"{location} has no labels 'entailment' and 'contradiction'. Set "
                "DESKHAND_NLI_MODEL to a cross-encoder trained for natural language inference."
            )

    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Entailment]:
        return [_entailment(logits, self.labels) for logits in self.logits(pairs)] if pairs else []


def _entailment(logits: Any, labels: Mapping[str, int]) -> Entailment:
    chances = np.exp(logits - logits.max())
    chances /= chances.sum()
    return Entailment(float(chances[labels["entailment"]]), float(chances[labels["contradiction"]]))
