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
        self._is_sentence_transformer = hasattr(model, "max_seq_length") and hasattr(
            model, "prompts"
        )

    def window_vectors(self, texts: Sequence[str], prompt: str) -> list[Array]:
        windows = [self._windows(text, prompt) for text in texts]
        flat = [window for of_text in windows for window in of_text]
        options = {"prompt": prompt, "show_progress_bar": False}
        vectors = np.asarray(
            self._model.encode(flat, **options if self._is_sentence_transformer else {})
        )
        if vectors.ndim != 2 or len(vectors) != len(flat) or vectors.dtype.kind not in "iuf":
            raise InputError("the model's encode(texts) must return a row of numbers for each text")
        return np.split(vectors, list(accumulate(map(len, windows[:-1]))))

    def _windows(self, text: str, prompt: str) -> list[str]:
        """Parts that fit, since sentence-transformers drops the rest of a text without a word."""
        tokenizer: Any = getattr(self._model, "tokenizer", None)
        if not self._is_sentence_transformer or not getattr(tokenizer, "is_fast", False):
            return [text]
        room = max(self._model.max_seq_length - len(tokenizer(prompt)["input_ids"]), 1)
        spans = tokenizer(
            text, add_special_tokens=False, return_offsets_mapping=True, verbose=False
        )["offset_mapping"]
        count = math.ceil(len(spans) / room)
        cuts = [spans[len(spans) * part // count][0] for part in range(1, count)]
        return [text[start:end] for start, end in pairwise([0, *cuts, len(text)])]


def load_sentence_transformer(files: ModelFiles) -> Encoder:
    try:
        from sentence_transformers import SentenceTransformer

        # Never a pickle, and never code that comes with the model.
        options = {"use_safetensors": True}
        with redirect_stderr(io.StringIO()):  # Its progress bar is drawn even into a log file.
            model = SentenceTransformer(
                str(files.folder), trust_remote_code=False, model_kwargs=options
            )
        return Encoder(model)
    except Exception as error:  # Its loaders' errors share no narrower base.
        raise InputError(
            f"sentence-transformers cannot load {quoted(files.name, 200)}: {quoted(error, 300)}"
        ) from error


def encoder_name(model: Any) -> str:
    """For signatures: the object's class, and the model that it was loaded from if it says."""
    card = getattr(model, "model_card_data", None)
    origin = [getattr(card, key, None) for key in ("base_model", "base_model_revision")]
    return "@".join([type(model).__name__, *(str(part) for part in origin if part)])
