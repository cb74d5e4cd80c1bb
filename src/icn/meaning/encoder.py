"""Turn text into vectors with an ONNX sentence model. It needs the extra `semantic`, so import it late."""

from __future__ import annotations

import os
from collections.abc import Sequence

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # else the import itself writes a device id and queues telemetry

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

Vectors = NDArray[np.float32]

_CHARACTERS_PER_TOKEN = 12  # generous; it only spares splitting what would be cut
_FATAL_ONLY = 4
_STORED = np.dtype("<f2")


class Encoder:
    """Any number of threads may use one."""

    def __init__(self, weights: str, tokenizer: str) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a text on each core is faster than all cores on one text
        options.log_severity_level = _FATAL_ONLY
        onnxruntime.disable_telemetry_events()
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        self._inputs = [it.name for it in self._session.get_inputs()]
        splitter = Tokenizer.from_file(tokenizer)
        splitter.padding = splitter.truncation = None
        self._tokenizer = splitter.compile()

    def encode(self, text: str, tokens: int) -> Vectors:
        """Of length 1, from the first tokens. One text a run: in a batch, quantisation lets neighbours change it."""
        start = text[: tokens * _CHARACTERS_PER_TOKEN].encode("utf-8", "replace").decode()
        *body, closing = self._tokenizer.encode(start).ids
        ids = np.array([[*body[: tokens - 1], closing]], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        by_token = self._session.run(None, {name: given[name] for name in self._inputs})[0][0]
        mean: Vectors = np.atleast_2d(by_token).mean(0)
        return mean / np.linalg.norm(mean)

    @staticmethod
    def pack(vector: Vectors) -> bytes:
        return vector.astype(_STORED).tobytes()

    @staticmethod
    def unpack(packed: Sequence[bytes]) -> Vectors:
        """A row for each."""
        return np.frombuffer(b"".join(packed), _STORED).reshape(len(packed), -1).astype(np.float32)
