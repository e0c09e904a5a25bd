"""A model's files, in a folder or from the Hugging Face hub."""

import hashlib
import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from goldkey.errors import InputError, SourceError, needs_extra, option, quoted
from goldkey.signature import digest
from goldkey.sources import defaults
from goldkey.sources.cache import Entry

# The default model is pinned, and runs with 8-bit weights: twice as fast, and no worse at mapping.
_DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_DEFAULT_ONNX = "onnx/model_quantized.onnx"
_TOKENIZER = "tokenizer.json"
_SETTINGS = re.compile(r"(\d+_\w+/)?[^/]+\.(json|txt|model)")


class ModelFiles(NamedTuple):
    name: str
    revision: str
    """The hub's commit, or a digest of a folder's files."""
    folder: Path
    onnx: str | None
    """The ONNX file inside the folder, if there is one."""


def locate(model: str) -> ModelFiles:
    if Path(model).is_dir():
        return _in_folder(Path(model).resolve())
    if not re.fullmatch(r"(\w[\w.-]*/)?\w[\w.-]*", model):
        raise InputError(f"{option('model')} {quoted(model, 200)} is no folder and no hub name")
    # Recorded only once every file has arrived, so that half a model is never used.
    record = Entry("models", model)
    revision, folder, names = record.read() or ("", "", [])
    if not names or not all(Path(folder, name).is_file() for name in names):
        revision, folder, names = _download(model)
        record.write([revision, folder, names])
    onnx = _DEFAULT_ONNX if model == defaults.MODEL else _onnx_file(names)
    return ModelFiles(model, revision, Path(folder), onnx)


def _in_folder(folder: Path) -> ModelFiles:
    paths = (path for pattern in ("*", "*/*") for path in folder.glob(pattern) if path.is_file())
    names = _needed([path.relative_to(folder).as_posix() for path in paths])
    if not names:
        raise InputError(
            f"{folder} holds no model; give a folder with model.onnx and {_TOKENIZER}, "
            "or one that sentence-transformers saved"
        )
    revision = digest(name + _content_digest(folder / name) for name in names)
    return ModelFiles(folder.name, revision, folder, _onnx_file(names))


def _content_digest(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error


def _onnx_file(names: Collection[str]) -> str | None:
    found = (name for name in ("onnx/model.onnx", "model.onnx") if name in names)
    return next(found, None) if _TOKENIZER in names else None


def _needed(names: Collection[str]) -> list[str]:
    """The settings and one form of the weights; nothing if there are no weights."""
    onnx = _onnx_file(names)
    has_dense_layer = any(re.match(r"\d+_Dense/", name) for name in names)
    safetensors = [name for name in names if name.endswith(".safetensors")]
    # An ONNX file's weights may lie beside it, as model.onnx_data.
    weights = [name for name in names if onnx and name.startswith(onnx)]
    if not weights or has_dense_layer:
        weights += safetensors
    return sorted([*weights, *filter(_SETTINGS.fullmatch, names)]) if weights else []


def _download(model: str) -> tuple[str, str, list[str]]:
    with needs_extra("semantic"):
        from huggingface_hub import hf_hub_download, model_info

    try:
        if model == defaults.MODEL:
            revision, names = _DEFAULT_REVISION, [_DEFAULT_ONNX, _TOKENIZER]
        else:
            listing = model_info(model)
            revision = str(listing.sha)
            names = _needed([file.rfilename for file in listing.siblings or ()])
        paths = [hf_hub_download(model, name, revision=revision) for name in names]
    except Exception as error:  # The hub's errors, and its HTTP client's, share no narrower base.
        raise SourceError(
            f"cannot download the model {quoted(model, 200)}; "
            f"check the name and the network, or give {option('model')} a folder"
        ) from error
    if not names:
        raise InputError(f"the model {quoted(model, 200)} has no ONNX or safetensors weights")
    return revision, str(Path(paths[0]).parents[names[0].count("/")]), names
