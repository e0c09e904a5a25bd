"""A sentence-embedding model in ONNX form, from the Hugging Face hub or a folder."""

import json
import math
from collections.abc import Callable, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from goldkey.arrays import Array, unit
from goldkey.errors import InputError, SourceError, needs_extra, option, quoted
from goldkey.progress import Progress
from goldkey.tables.files import parse_json, read_text

with needs_extra("semantic"):
    import onnxruntime
    from tokenizers import Tokenizer

_WINDOW_TOKENS = 256
_BATCH_TOKENS = 1024
_WEIGHTS = ("onnx/model.onnx", "model.onnx")
_POOLING = "1_Pooling/config.json"

Finder = Callable[[str], Path | None]


class Embedder:
    """Embeds each distinct text once. A long text is the mean of windows that cover all of it."""

    def __init__(self, model: Any, progress: Progress) -> None:
        model = str(model)
        self.name = Path(model).resolve().name if Path(model).is_dir() else model
        find = _in_folder(Path(model)) if Path(model).is_dir() else _on_hub(model)
        weights, vocabulary = next(filter(None, map(find, _WEIGHTS)), None), find("tokenizer.json")
        if not weights or not vocabulary:
            problem = InputError if Path(model).is_dir() else SourceError
            raise problem(
                f"cannot get onnx/model.onnx and tokenizer.json of {quoted(model, 200)}; "
                f"check the name and the network, or give {option('model')} a folder with them"
            )
        try:
            rules = {**json.loads(vocabulary.read_bytes()), "truncation": None, "padding": None}
            tokenizer: Any = Tokenizer.from_str(json.dumps(rules))
            # From tokenizers 1.0 on, a tokenizer is compiled before use.
            self._tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
            self._session = onnxruntime.InferenceSession(weights)
        except Exception as error:  # ONNX Runtime's errors share no narrower base.
            raise InputError(f"cannot load the model {quoted(model, 200)}: {error}") from error
        pooling = find(_POOLING)
        settings = parse_json(read_text(pooling), str(pooling)) if pooling else {}
        self._pools_first_token = bool(settings.get("pooling_mode_cls_token"))
        self._progress = progress
        self._vectors: dict[str, Array] = {}

    def queries(self, texts: Sequence[str]) -> Array:
        """A unit vector for each label."""
        return self._embed(texts)

    def documents(self, texts: Sequence[str]) -> Array:
        """A unit vector for each text that labels are scored against."""
        return self._embed(texts)

    def _embed(self, texts: Sequence[str]) -> Array:
        new = sorted(set(texts).difference(self._vectors))
        windows = [(window, text) for text in new for window in self._windows(text)]
        windows.sort(key=lambda pair: len(pair[0]))
        sums: dict[str, Array] = {}
        done = 0
        # Windows of one length need no padding, which would be wasted work.
        for length, same in groupby(windows, key=lambda pair: len(pair[0])):
            group, size = list(same), max(_BATCH_TOKENS // max(length, 1), 1)
            for start in range(0, len(group), size):
                ids, owners = zip(*group[start : start + size], strict=True)
                for text, vector in zip(owners, self._run(np.array(ids)), strict=True):
                    sums[text] = sums.get(text, 0) + vector
                self._progress("embedding", done := done + len(ids), len(windows))
        self._vectors.update((text, unit(total)) for text, total in sums.items())
        return np.array([self._vectors[text] for text in texts])

    def _windows(self, text: str) -> list[list[int]]:
        whole = list(self._tokenizer.encode(text).ids)
        if len(whole) <= _WINDOW_TOKENS:
            return [whole]
        body = list(self._tokenizer.encode(text, add_special_tokens=False).ids)
        start = next(at for at in range(len(whole)) if whole[at : at + len(body)] == body)
        opening, closing = whole[:start], whole[start + len(body) :]
        count = math.ceil(len(body) / (_WINDOW_TOKENS - len(opening) - len(closing)))
        return [[*opening, *part.tolist(), *closing] for part in np.array_split(body, count)]

    def _run(self, ids: Array) -> Array:
        ids = ids.astype(np.int64)
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids)}
        inputs = {i.name: known.get(i.name, np.zeros_like(ids)) for i in self._session.get_inputs()}
        output = self._session.run(None, inputs)[0]
        if output.ndim == 3:
            output = output[:, 0] if self._pools_first_token else output.mean(axis=1)
        return unit(output.astype(np.float64))


def _in_folder(folder: Path) -> Finder:
    return lambda name: folder / name if (folder / name).is_file() else None


def _on_hub(model: str) -> Finder:
    with needs_extra("semantic"):
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

    def cached(name: str) -> Path | None:
        path = try_to_load_from_cache(model, name)
        return Path(path) if isinstance(path, str) else None

    def fetched(name: str) -> Path | None:
        try:
            return Path(hf_hub_download(model, name))
        except Exception:  # The hub's errors, and its HTTP client's, share no narrower base.
            return None

    try:
        is_cached = cached("tokenizer.json") and any(map(cached, _WEIGHTS))
    except ValueError as error:
        raise InputError(
            f"{option('model')} {quoted(model, 200)} is neither a folder nor a hub name"
        ) from error
    return cached if is_cached else fetched
