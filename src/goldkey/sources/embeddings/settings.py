"""What a model's own files say about how it is to be run."""

from collections.abc import Mapping
from typing import Any

from goldkey.errors import InputError
from goldkey.sources.embeddings.files import MODEL, ModelFiles
from goldkey.tables.input_file import InputFile

_USUAL_TOKENS = 256
# Transformers writes a huge number for "no limit known".
_NO_LIMIT = 10**6
_POOLING_FLAGS = {"cls_token": "cls", "mean_tokens": "mean", "max_tokens": "max"}
_ONNX_POOLINGS = ("mean", "cls", "max", "lasttoken")
_ONNX_MODULES = ("Transformer", "Pooling", "Normalize")


def prompts_of(prompts: Mapping[Any, str] | None, default: str | None) -> tuple[str, str]:
    """What the model wants before a label, and before a text."""

    def first(*names: str | None) -> str:
        return next(filter(None, map((prompts or {}).get, names)), "")

    return first("query", default), first("document", "passage", "corpus", default)


class ModelSettings:
    """`unsupported` names what the model has that only sentence-transformers can run."""

    def __init__(self, files: ModelFiles) -> None:
        # The default model's ONNX copy leaves out the original's settings, which are the usual.
        is_default = files.name == MODEL

        def settings(name: str) -> Any:
            path = files.folder / name
            return InputFile(str(path)).json if path.is_file() and not is_default else {}

        modules = {m["type"].rpartition(".")[2]: m["path"] for m in settings("modules.json")}
        pooling = settings(f"{modules.get('Pooling', '1_Pooling')}/config.json")
        if "Pooling" in modules and not pooling:
            raise InputError(f"{files.folder} lacks {modules['Pooling']}/config.json; copy it too")
        transformer = settings("sentence_bert_config.json")
        whole = settings("config_sentence_transformers.json")
        limits = (
            settings("tokenizer_config.json").get("model_max_length"),
            settings("config.json").get("max_position_embeddings"),
        )
        limit = min((n for n in limits if n and 0 < n < _NO_LIMIT), default=_USUAL_TOKENS)
        self.max_tokens = int(transformer.get("max_seq_length") or limit)
        self.lower_case = bool(transformer.get("do_lower_case"))
        self.dimensions: int | None = whole.get("truncate_dim")
        self.prompts = prompts_of(whole.get("prompts"), whole.get("default_prompt_name"))
        self.pooling = "+".join(_pooling_modes(pooling))
        self.declares_pooling = bool(pooling or modules or is_default)
        self.unsupported = [f"a {kind} layer" for kind in modules if kind not in _ONNX_MODULES]
        if self.pooling not in _ONNX_POOLINGS:
            self.unsupported.append(f"{self.pooling} pooling")
        if any(self.prompts) and not pooling.get("include_prompt", True):
            self.unsupported.append("pooling that leaves out its prompt")


def _pooling_modes(pooling: Mapping[str, Any]) -> list[str]:
    """Newer files name the mode; older ones have a flag for each."""
    if named := pooling.get("pooling_mode"):
        return [named] if isinstance(named, str) else list(named)
    flags = (key for key, is_on in pooling.items() if is_on and key.startswith("pooling_mode_"))
    modes = (flag.removeprefix("pooling_mode_") for flag in flags)
    return [_POOLING_FLAGS.get(mode, mode) for mode in modes] or ["mean"]
