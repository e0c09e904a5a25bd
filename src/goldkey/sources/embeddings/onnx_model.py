"""Running a model with ONNX Runtime."""

import json
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from goldkey.arrays import Array
from goldkey.errors import InputError, needs_extra, quoted
from goldkey.sources.embeddings.files import ModelFiles
from goldkey.sources.embeddings.settings import ModelSettings
from goldkey.threads import ordered_map, usable_cores

with needs_extra("semantic"):
    import onnxruntime
    from tokenizers import Tokenizer

_POOLINGS: dict[str, Callable[[Array], Array]] = {
    "mean": lambda tokens: tokens.mean(axis=0),
    "max": lambda tokens: tokens.max(axis=0),
    "cls": lambda tokens: tokens[0],
    "lasttoken": lambda tokens: tokens[-1],
}


class OnnxModel:
    """Each core runs one window at a time.

    A quantised model scales its numbers by the whole batch, so in a batch a text's vector would
    depend on the texts beside it.
    """

    def __init__(self, files: ModelFiles, settings: ModelSettings) -> None:
        self._name, self._settings = quoted(files.name, 200), settings
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        try:
            rules = json.loads((files.folder / "tokenizer.json").read_bytes())
            rules |= {"truncation": None, "padding": None}
            tokenizer: Any = Tokenizer.from_str(json.dumps(rules))
            # From tokenizers 1.0 on, a tokenizer is compiled before use.
            self._tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
            self._session = onnxruntime.InferenceSession(files.folder / str(files.onnx), options)
        except Exception as error:  # ONNX Runtime's errors share no narrower base.
            raise InputError(f"cannot load the model {self._name}: {quoted(error, 300)}") from error
        self._inputs = [wanted.name for wanted in self._session.get_inputs()]

    def __call__(self, texts: Sequence[str], prompt: str) -> list[Array]:
        def of_text(text: str) -> Array:
            return np.array([self._run(window) for window in self._windows(text, prompt)])

        return list(ordered_map(of_text, texts, usable_cores()))

    def _ids(self, text: str, special: bool) -> list[int]:
        text = text.lower() if self._settings.lower_case else text
        text = text.encode(errors="replace").decode()
        return list(self._tokenizer.encode(text, add_special_tokens=special).ids)

    def _windows(self, text: str, prompt: str) -> list[list[int]]:
        """Parts of equal length, each with the prompt and the tokenizer's special tokens."""
        whole = self._ids(prompt + text, special=True)
        if len(whole) <= self._settings.max_tokens:
            return [whole]
        body = self._ids(prompt + text, special=False)
        start = next(at for at in range(len(whole)) if whole[at : at + len(body)] == body)
        start, end = start + len(self._ids(prompt.rstrip(), special=False)), start + len(body)
        room = max(self._settings.max_tokens - (len(whole) - (end - start)), 1)
        parts = np.array_split(whole[start:end], math.ceil((end - start) / room))
        return [[*whole[:start], *part.tolist(), *whole[end:]] for part in parts]

    def _run(self, window: list[int]) -> Array:
        ids = np.array([window], dtype=np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.arange(len(window), dtype=np.int64)[None],
        }
        try:
            (output,) = self._session.run(None, {name: inputs[name] for name in self._inputs})[0]
        except Exception as error:
            raise InputError(f"cannot run the model {self._name}: {quoted(error, 300)}") from error
        vector = output if output.ndim == 1 else _POOLINGS[self._settings.pooling](output)
        return np.array(vector[: self._settings.dimensions])
