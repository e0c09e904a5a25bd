"""Running sentence-transformers, or any other object with `encode`."""

import io
import math
from collections.abc import Sequence
from contextlib import redirect_stderr
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from goldkey.arrays import Array
from goldkey.errors import InputError, quoted
from goldkey.sources.embeddings.files import ModelFiles


class Encoder:
    def __init__(self, model: Any) -> None:
        self._model = model
        # As sentence-transformers does.
        self._takes_prompts = hasattr(model, "max_seq_length") and hasattr(model, "prompts")

    def __call__(self, texts: Sequence[str], prompt: str) -> list[Array]:
        windows = [self._windows(text, prompt) for text in texts]
        flat = [window for of_text in windows for window in of_text]
        options = {"prompt": prompt, "show_progress_bar": False} if self._takes_prompts else {}
        vectors = np.asarray(self._model.encode(flat, **options))
        if vectors.ndim != 2 or len(vectors) != len(flat) or vectors.dtype.kind not in "iuf":
            raise InputError("the model's encode(texts) must return a row of numbers for each text")
        return np.split(vectors, list(accumulate(map(len, windows[:-1]))))

    def _windows(self, text: str, prompt: str) -> list[str]:
        """Parts that fit, since sentence-transformers drops the rest of a text without a word."""
        tokenizer: Any = getattr(self._model, "tokenizer", None)
        if not self._takes_prompts or not getattr(tokenizer, "is_fast", False):
            return [text]
        room = max(self._model.max_seq_length - len(tokenizer(prompt)["input_ids"]), 1)
        cut = tokenizer(text, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
        spans = cut["offset_mapping"]
        count = math.ceil(len(spans) / room)
        cuts = [spans[len(spans) * part // count][0] for part in range(1, count)]
        return [text[start:end] for start, end in pairwise([0, *cuts, len(text)])]


def load_sentence_transformer(files: ModelFiles) -> Encoder:
    try:
        from sentence_transformers import SentenceTransformer

        # Never a pickle, and never code that comes with the model.
        safe: dict[str, Any] = {
            "trust_remote_code": False,
            "model_kwargs": {"use_safetensors": True},
        }
        with redirect_stderr(io.StringIO()):  # Its progress bar is drawn even into a log file.
            return Encoder(SentenceTransformer(str(files.folder), **safe))
    except Exception as error:  # Its loaders' errors share no narrower base.
        raise InputError(f"cannot load the model {files.name!r}: {quoted(error, 300)}") from error


def encoder_name(model: Any) -> str:
    """For signatures: the object's class, and the model that it was loaded from if it says."""
    card = getattr(model, "model_card_data", None)
    origin = [getattr(card, key, None) for key in ("base_model", "base_model_revision")]
    return "@".join([type(model).__name__, *(str(part) for part in origin if part)])
