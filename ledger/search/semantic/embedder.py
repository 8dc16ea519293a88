"""A sentence-embedding model in ONNX, with mean pooling."""

import hashlib
import re
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import tokenizers
from numpy.typing import NDArray

_MOST_TOKENS = 256
_MOST_CHARACTERS = 4000
_WEIGHTS = ("onnx/model.onnx", "model.onnx")


class Embedder:
    def __init__(self, model: str) -> None:
        """`model` is a folder, or else the name of a model on Hugging Face."""
        folder = _folder_of(model)
        weights = next((folder / name for name in _WEIGHTS if (folder / name).is_file()), None)
        if weights is None:
            raise FileNotFoundError(f"it has no {' or '.join(_WEIGHTS)}")
        self._tokenizer = _tokenizer(folder / "tokenizer.json")
        options = onnxruntime.SessionOptions()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]
        probe = self.vector("Each model gives this sentence its own vector.")
        self.width = len(probe)
        self.fingerprint = hashlib.sha256((probe > 0).tobytes()).hexdigest()[:16]

    def vector(self, text: str) -> NDArray[np.float32]:
        """Of length one. Only the start of a long text counts."""
        ids = self._tokenizer.encode(text[:_MOST_CHARACTERS]).ids
        if len(ids) > _MOST_TOKENS:
            ids = [*ids[: _MOST_TOKENS - 1], ids[-1]]
        tokens = np.array([ids], np.int64)
        given = {"input_ids": tokens, "attention_mask": np.ones_like(tokens)}
        inputs = {name: given.get(name, np.zeros_like(tokens)) for name in self._inputs}
        pooled = self._session.run(None, inputs)[0][0].mean(axis=0)
        return np.asarray(pooled / np.linalg.norm(pooled), np.float32)


def _folder_of(model: str) -> Path:
    if (folder := Path(model).expanduser()).is_dir():
        return folder
    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", model):
        raise FileNotFoundError("there is no such folder")
    from huggingface_hub import snapshot_download

    files = ["tokenizer.json", *_WEIGHTS]
    try:
        kept = Path(snapshot_download(model, allow_patterns=files, local_files_only=True))
        if (kept / files[0]).exists() and any((kept / name).exists() for name in _WEIGHTS):
            return kept
    except FileNotFoundError:
        pass  # Not downloaded yet.
    return Path(snapshot_download(model, allow_patterns=files))


def _tokenizer(path: Path) -> Any:
    tokenizer: Any = tokenizers.Tokenizer.from_file(str(path))
    if hasattr(tokenizer, "compile"):  # Since tokenizers 1.0.
        tokenizer.padding = tokenizer.truncation = None
        return tokenizer.compile()
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer
