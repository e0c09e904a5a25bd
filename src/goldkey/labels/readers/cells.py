"""The labels in one cell or value, in whichever way they are listed. Nothing is evaluated."""

import ast
import re
import warnings
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

from goldkey.errors import InputError, quoted
from goldkey.labels.readers.topic_models import GENSIM_TERM, gensim_words

COMMAS = ",;，、；،؛"

_STRING = re.compile(r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+\"""")
_OPENS_LIST = re.compile(r"""(?:\[[\s(\[]*+|\(|c\()(?:np\.str_\()?['"]""")
_LIST_FRAME = re.compile(r"(?:[\s,()\[\]]|np\.\w++|[\d.e+-]++|nan|None|null|^c)*+")


def labels_of(value: Any, cluster: str, where: str, separators: str = COMMAS) -> tuple[str, ...]:
    """`separators` split plain text; lists, and lists written as text, need none."""
    if isinstance(value, str):
        labels: Iterable[Any] = _split(value.strip(), cluster, where, separators)
    elif isinstance(value, Iterable):
        labels = (_word(entry, where) for entry in value)
    else:
        labels = [value]
    texts = (str(label).strip() for label in labels if label is not None and label == label)
    # JSON and Python spell some characters as two halves; join them, and replace any lone half.
    whole = (t.encode("utf-16", "surrogatepass").decode("utf-16", "replace") for t in texts)
    return tuple(filter(None, whole))


def _word(entry: Any, where: str) -> Any:
    """A label, from itself or from its pair with a weight."""
    if isinstance(entry, str) or not isinstance(entry, Iterable):
        return entry
    parts = list(entry.values() if isinstance(entry, Mapping) else entry)
    words = [part for part in parts if isinstance(part, str)]
    if len(parts) == 2 and words and (len(words) == 1 or _is_number(parts[1])):
        return words[0]
    raise InputError(f"{where}: {quoted(entry)} must be a label, or a label with its weight")


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) or bool(re.fullmatch(r"[\d.e+-]+", str(value)))


def _split(text: str, cluster: str, where: str, separators: str) -> Iterable[str]:
    if _OPENS_LIST.match(text):
        return _quoted_strings(text, where)
    if GENSIM_TERM.match(text):
        return gensim_words(text)
    if text.startswith(f"{cluster}_"):  # BERTopic's Name
        return text.split("_")[1:]
    if re.fullmatch(r"\[[^\[\]]*\]", text) and ("," in text or not text[1:-1].strip()):
        return text[1:-1].split(",")
    return re.split(f"[{separators}\n]", text)


def _quoted_strings(text: str, where: str) -> list[str]:
    problem = InputError(f"{where}: the list {quoted(text)} is cut short or broken; save it whole")
    frame = _STRING.sub("", text)
    if not _LIST_FRAME.fullmatch(frame) or "..." in frame or not text.endswith(("]", ")")):
        raise problem
    try:
        with warnings.catch_warnings(action="ignore"):
            return [ast.literal_eval(s) if "\\" in s else s[1:-1] for s in _STRING.findall(text)]
    except (SyntaxError, ValueError) as error:
        raise problem from error
