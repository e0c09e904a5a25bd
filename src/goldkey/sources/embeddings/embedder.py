"""Choosing how a model is run, and embedding each distinct text once."""

import io
import math
import os
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from goldkey.arrays import Array, unit
from goldkey.corpus.language import DEFAULT_LANGUAGE, Language
from goldkey.errors import InputError, option, quoted
from goldkey.progress import Progress
from goldkey.sources.embeddings.files import (
    MODEL,
    NO_ONNX,
    ModelFiles,
    locate,
    require_sentence_transformers,
)
from goldkey.sources.embeddings.settings import ModelSettings, prompts_of
from goldkey.sources.embeddings.vector_cache import VectorCache

_TEXTS_AT_ONCE = 256
# The languages that the multilingual model was trained on, as its model card lists them.
_MULTILINGUAL = """
ar bg ca cs da de el es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr ms my
nl no pl pt ro ru sk sl sq sr sv th tr uk ur vi zh
"""
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


class Embedder:
    """Unit vectors for labels and texts. A long text is the mean of windows that cover it.

    Without a `model`, the language picks one. If that cannot run, a `GoldkeyError` gives the
    reason and the remedy at once. `name` holds the model's revision, for signatures.
    """

    def __init__(
        self, model: Any, progress: Progress, language: Language = DEFAULT_LANGUAGE
    ) -> None:
        model = _default_model(language) if model is None else model
        self._progress = progress
        self._by_prompt: dict[str, dict[str, Array]] = {}
        self.notes: tuple[str, ...] = ()
        self._load: Callable[[], Callable[[Sequence[str], str], list[Array]]]
        if isinstance(model, str | os.PathLike):
            self._use_files(str(model))
        elif hasattr(model, "encode"):
            self.name, self._load = encoder_name(model), lambda: Encoder(model)
            named = (getattr(model, name, None) for name in ("prompts", "default_prompt_name"))
            self._query_prompt, self._document_prompt = prompts_of(*named)
            self._on_disk = VectorCache(None)  # An object has no revision to file vectors under.
        else:
            raise InputError(
                f"give {option('model')} a hub name, a folder or an object with an encode(texts) "
                f"method, not {quoted(type(model).__name__)}"
            )

    def queries(self, texts: Sequence[str]) -> Array:
        """A unit vector for each label."""
        return self._embed(texts, self._query_prompt)

    def documents(self, texts: Sequence[str]) -> Array:
        """A unit vector for each text that labels are scored against."""
        return self._embed(texts, self._document_prompt)

    def _use_files(self, model: str) -> None:
        files = locate(model)
        try:
            settings = ModelSettings(files)
        except (AttributeError, KeyError, TypeError) as error:
            raise InputError(f"{files.folder} has damaged settings; save it again") from error
        self.name = f"{files.name}@{files.revision[:10]}"
        self._query_prompt, self._document_prompt = settings.prompts
        if files.onnx and not settings.unsupported:
            from goldkey.sources.embeddings.onnx_model import OnnxModel

            self._load, runner = lambda: OnnxModel(files, settings), "onnx"
        else:
            require_sentence_transformers(model, " and ".join(settings.unsupported) or NO_ONNX)
            self._load, runner = lambda: load_sentence_transformer(files), "torch"
        if not settings.declares_pooling:
            self.notes = (f"{files.name} declares no pooling, so its tokens are averaged",)
        self._on_disk = VectorCache(f"{files.revision} {runner}")

    @cached_property
    def _window_vectors(self) -> Callable[[Sequence[str], str], list[Array]]:
        """For each text, a row for each window. The model is loaded only when this is needed."""
        return self._load()

    def _embed(self, texts: Sequence[str], prompt: str) -> Array:
        vectors = self._by_prompt.setdefault(prompt, {})
        vectors |= self._on_disk.read(set(texts).difference(vectors), prompt)
        new = sorted(set(texts).difference(vectors), key=lambda text: (len(text), text))
        for start in range(0, len(new), _TEXTS_AT_ONCE):
            self._progress("embedding", start, len(new))
            batch = new[start : start + _TEXTS_AT_ONCE]
            means = map(_mean_direction, self._window_vectors(batch, prompt))
            made = dict(zip(batch, means, strict=True))
            self._on_disk.write(made, prompt)
            vectors |= made
        return np.array([vectors[text] for text in texts], dtype=np.float64)


def _default_model(language: Language) -> str:
    if language.is_english:
        return MODEL
    if language.code not in _MULTILINGUAL.split():
        raise InputError(
            f"no default embedding model knows the language {quoted(language.code)}; "
            f"give {option('model')} one that does"
        )
    return MULTILINGUAL_MODEL


def _mean_direction(windows: Array) -> Array:
    """In single precision, as the cache holds it, so that a rerun gives the same figures."""
    if not np.isfinite(windows).all():
        raise InputError("the embedding model gave a vector that is not finite; choose another")
    return unit(unit(windows.astype(np.float64)).sum(axis=0)).astype(np.float32)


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
