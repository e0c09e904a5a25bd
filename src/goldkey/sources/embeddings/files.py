"""A model's files, in a folder or from the Hugging Face hub."""

import hashlib
import re
from collections.abc import Collection
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from goldkey.errors import InputError, SourceError, needs_extra, option, quoted
from goldkey.signature import digest
from goldkey.sources.cache import Entry

MODEL = "Xenova/all-MiniLM-L6-v2"

# The default model is pinned, and runs with 8-bit weights: twice as fast, and no worse at mapping.
_DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_DEFAULT_ONNX = "onnx/model_quantized.onnx"
_TOKENIZER = "tokenizer.json"
_SETTINGS = re.compile(r"(\d+_\w+/)?[^/]+\.(json|txt|model)")

NO_ONNX = "no onnx/model.onnx with its tokenizer.json"


class ModelFiles(NamedTuple):
    name: str
    revision: str
    """The hub's commit, or a digest of a folder's files."""
    folder: Path
    names: list[str]
    """The files in it that are needed."""

    @property
    def onnx(self) -> str | None:
        return _DEFAULT_ONNX if _DEFAULT_ONNX in self.names else _onnx_file(self.names)


def locate(model: str) -> ModelFiles:
    if Path(model).is_dir():
        return _in_folder(Path(model).resolve())
    if not re.fullmatch(r"(\w[\w.-]*/)?\w[\w.-]*", model):
        raise InputError(f"{option('model')} {quoted(model, 200)} is no folder and no hub name")
    # Recorded only once every file has arrived, so that half a model is never used.
    record = Entry("models", model)
    revision, folder, names = record.read() or ("", "", [])
    if not names or not all(Path(folder, name).is_file() for name in names):
        try:
            revision, folder, names = _download(model)
        except SourceError:
            if cached := _in_hub_cache(model):
                return cached
            raise
        record.write([revision, folder, names])
    return ModelFiles(model, revision, Path(folder), names)


def require_sentence_transformers(model: str, reason: str) -> None:
    if not find_spec("sentence_transformers"):
        remedy = "to run it: pip install sentence-transformers"
        raise InputError(f"the model {quoted(model, 200)} has {reason}; {remedy}")


def _in_hub_cache(model: str) -> ModelFiles | None:
    """What another program has downloaded. Without the hub's listing, it is taken as it is."""
    from huggingface_hub import try_to_load_from_cache

    for name in ("config.json", _TOKENIZER):
        if isinstance(path := try_to_load_from_cache(model, name), str):
            folder = Path(path).parent
            if names := _needed_in(folder):
                return ModelFiles(model, folder.name, folder, names)
    return None


def _needed_in(folder: Path) -> list[str]:
    paths = (path for pattern in ("*", "*/*") for path in folder.glob(pattern) if path.is_file())
    return _needed([path.relative_to(folder).as_posix() for path in paths])


def _in_folder(folder: Path) -> ModelFiles:
    names = _needed_in(folder)
    if not names:
        raise InputError(
            f"{folder} holds no model; give a folder with model.onnx and {_TOKENIZER}, "
            "or one that sentence-transformers saved"
        )
    revision = digest(name + _content_digest(folder / name) for name in sorted(names))
    return ModelFiles(folder.name, revision, folder, names)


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
    # An ONNX file's weights may lie beside it, as model.onnx_data.
    weights = [name for name in names if onnx and name.startswith(onnx)]
    if not weights or any(re.match(r"\d+_Dense/", name) for name in names):
        weights += [name for name in names if name.endswith(".safetensors")]
    # The weights come last, so that a download that has them is whole.
    return [*sorted(filter(_SETTINGS.fullmatch, names)), *sorted(weights)] if weights else []


def _download(model: str) -> tuple[str, str, list[str]]:
    with needs_extra("semantic"):
        from huggingface_hub import hf_hub_download, model_info

    try:
        if model == MODEL:
            revision, names = _DEFAULT_REVISION, [_DEFAULT_ONNX, _TOKENIZER]
        else:
            listing = model_info(model)
            revision = str(listing.sha)
            names = _needed([file.rfilename for file in listing.siblings or ()])
            if names and not _onnx_file(names):  # Before a download that would be of no use.
                require_sentence_transformers(model, NO_ONNX)
        paths = [hf_hub_download(model, name, revision=revision) for name in names]
    except InputError:
        raise
    except Exception as error:  # The hub's errors, and its HTTP client's, share no narrower base.
        raise SourceError(
            f"cannot download the model {quoted(model, 200)}; "
            f"check the name and the network, or give {option('model')} a folder"
        ) from error
    if not names:
        raise InputError(f"the model {quoted(model, 200)} has no ONNX or safetensors weights")
    return revision, str(Path(paths[0]).parents[names[0].count("/")]), names
