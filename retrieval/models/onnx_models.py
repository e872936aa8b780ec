"""The fast CPU path: int8 models on ONNX Runtime, with no torch in the process.

Texts run one at a time, several side by side. Nothing is padded, and a text's result does not
depend on its neighbours, as it would with int8 scales chosen for a whole batch.
"""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Encoding, Tokenizer

from retrieval.models.protocols import Vector

MODEL_UNAVAILABLE = 3
"""The exporter's exit status when there is no model to convert."""


class Network:
    def __init__(self, folder: Path, threads: int) -> None:
        self.facts = json.loads((folder / "facts.json").read_text())
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            str(folder / "model.onnx"), options, providers=["CPUExecutionProvider"]
        )
        self._inputs = [tensor.name for tensor in self._session.get_inputs()]
        self.workers = ThreadPoolExecutor(threads, thread_name_prefix="model")

    def run(self, first: str, second: str | None = None) -> Vector:
        tokens = self._encode(first, second)
        columns = {
            "input_ids": tokens.ids,
            "attention_mask": tokens.attention_mask,
            "token_type_ids": tokens.type_ids,
        }
        feed = {name: np.array([columns[name]], dtype=np.int64) for name in self._inputs}
        return np.asarray(self._session.run(None, feed)[0], dtype=np.float32).ravel()

    def _encode(self, first: str, second: str | None) -> Encoding:
        room = self.facts["max_tokens"] - self.tokenizer.num_special_tokens_to_add(bool(second))
        tokens = self.tokenizer.encode(first, add_special_tokens=False)
        tokens.truncate(room // 2 if second else room)
        if not second:
            return self.tokenizer.post_process(tokens)
        rest = self.tokenizer.encode(second, add_special_tokens=False)
        rest.truncate(room - len(tokens))
        return self.tokenizer.post_process(tokens, rest)


class OnnxEmbedder:
    def __init__(self, folder: Path, threads: int) -> None:
        self._network = Network(folder, threads)

    def count_tokens(self, text: str) -> int:
        return len(self._network.tokenizer.encode(text, add_special_tokens=False))

    def embed_query(self, text: str) -> Vector:
        return self._embed(self._network.facts["query_prompt"] + text)

    def embed_passages(self, texts: Sequence[str]) -> list[Vector]:
        prompted = [self._network.facts["passage_prompt"] + text for text in texts]
        return list(self._network.workers.map(self._embed, prompted))

    def _embed(self, text: str) -> Vector:
        vector = self._network.run(text)
        vector /= np.linalg.norm(vector)
        return vector


class OnnxReranker:
    def __init__(self, folder: Path, threads: int) -> None:
        self._network = Network(folder, threads)

    def score(self, query: str, passages: Sequence[str]) -> list[float]:
        outputs = self._network.workers.map(lambda text: self._network.run(query, text), passages)
        return [float(output[0]) for output in outputs]
