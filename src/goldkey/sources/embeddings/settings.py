"""What a model's own files say about how it is to be run."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from goldkey.errors import InputError
from goldkey.sources import defaults
from goldkey.sources.embeddings.files import ModelFiles
from goldkey.tables.input_file import InputFile

_USUAL_TOKENS = 256
# Transformers writes a huge number for "no limit known".
_NO_LIMIT = 10**6
_POOLING_FLAGS = {"cls_token": "cls", "mean_tokens": "mean", "max_tokens": "max"}
_ONNX_POOLINGS = ("mean", "cls", "max", "lasttoken")
_ONNX_MODULES = ("Transformer", "Pooling", "Normalize")


class Prompts(NamedTuple):
    """What the model wants before a label, and before a text."""

    query: str
    document: str

    @classmethod
    def of(cls, prompts: Mapping[Any, str] | None, default: str | None) -> "Prompts":
        def first(*names: str | None) -> str:
            return next(filter(None, map((prompts or {}).get, names)), "")

        return cls(first("query", default), first("document", "passage", "corpus", default))


@dataclass(frozen=True)
class ModelSettings:
    prompts: Prompts
    pooling: str = "mean"
    declares_pooling: bool = True
    max_tokens: int = _USUAL_TOKENS
    lower_case: bool = False
    dimensions: int | None = None
    unsupported: str | None = None
    """What the model has that only sentence-transformers can run."""

    @classmethod
    def read(cls, files: ModelFiles) -> "ModelSettings":
        if files.name == defaults.MODEL:  # Its ONNX copy leaves out the original's settings.
            return cls(Prompts("", ""))
        try:
            return cls._of_files(files)
        except (AttributeError, KeyError, TypeError) as error:
            raise InputError(f"{files.folder} has damaged settings; save it again") from error

    @classmethod
    def _of_files(cls, files: ModelFiles) -> "ModelSettings":
        def settings(name: str) -> Any:
            path = files.folder / name
            return InputFile(str(path)).json if path.is_file() else {}

        modules = {m["type"].rpartition(".")[2]: m["path"] for m in settings("modules.json")}
        pooling = settings(f"{modules.get('Pooling', '1_Pooling')}/config.json")
        if "Pooling" in modules and not pooling:
            raise InputError(f"{files.folder} lacks {modules['Pooling']}/config.json; copy it too")
        transformer = settings("sentence_bert_config.json")
        whole = settings("config_sentence_transformers.json")
        prompts = Prompts.of(whole.get("prompts"), whole.get("default_prompt_name"))
        limits = (
            settings("tokenizer_config.json").get("model_max_length"),
            settings("config.json").get("max_position_embeddings"),
        )
        limit = min((n for n in limits if n and 0 < n < _NO_LIMIT), default=_USUAL_TOKENS)

        mode = "+".join(_pooling_modes(pooling))
        unsupported = [f"a {kind} layer" for kind in modules if kind not in _ONNX_MODULES]
        if mode not in _ONNX_POOLINGS:
            unsupported.append(f"{mode} pooling")
        if any(prompts) and not pooling.get("include_prompt", True):
            unsupported.append("pooling that leaves out its prompt")
        return cls(
            pooling=mode,
            declares_pooling=bool(pooling or modules),
            max_tokens=int(transformer.get("max_seq_length") or limit),
            prompts=prompts,
            lower_case=bool(transformer.get("do_lower_case")),
            dimensions=whole.get("truncate_dim"),
            unsupported=" and ".join(unsupported) or None,
        )


def _pooling_modes(pooling: Mapping[str, Any]) -> list[str]:
    """Newer files name the mode; older ones have a flag for each."""
    if named := pooling.get("pooling_mode"):
        return [named] if isinstance(named, str) else list(named)
    flags = (key for key, is_on in pooling.items() if is_on and key.startswith("pooling_mode_"))
    modes = (flag.removeprefix("pooling_mode_") for flag in flags)
    return [_POOLING_FLAGS.get(mode, mode) for mode in modes] or ["mean"]
