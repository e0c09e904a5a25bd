"""The labels in one cell or value, in whichever way they are listed. Nothing is evaluated."""

import ast
import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from numbers import Integral, Real
from operator import itemgetter
from typing import Any

from goldkey.errors import InputError, quoted
from goldkey.labels.readers.names import topic_number

Labels = tuple[str, ...]
Weighted = tuple[Any, float | None]

_SEPARATOR = re.compile(r"[,;，、；،؛|\t\n]| \+ ")
_PLAIN_WORDS = re.compile(r"[A-Za-z ,]*+")
_NUMBER = r"[+−-]?(?:\d++(?:[.,]\d++)?|\.\d++)(?:[eE][+-]?\d++)?"
_DECIMAL = r"-?\d++\.\d++(?:[eE][+-]?\d++)?"
_NUMBER_CELL = re.compile(rf"{_NUMBER} ?%?")

GENSIM_TERM = re.compile(
    r"""(?P<plus>\+[\s'"]{0,40})?-?\d{1,9}\.\d{1,20} ?\* ?(?:"(?P<word>[^"\n]*)"|"""
    r"""(?P<bare>[^\s*][^\n*]{0,200}?)(?= \+|['"] ?[,)\]]|[ '"]{0,9}$))""",
    re.MULTILINE,
)

STRING = re.compile(r"""('(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+")""")
_OPENS_LIST = re.compile(
    rf"""(?:[\[({{][\s(\[]*+|c\()(?:(?:np\.\w++\()?{_DECIMAL}\)?, )?(?:np\.str_\(|[bu])?['"]"""
)
_PRINTED_PAIR = re.compile(rf"[(\[]{STRING.pattern}, (?:np\.\w++\()?{_DECIMAL}\)?[)\]]")
_LIST_FRAME = re.compile(r"(?:[\s,:()\[\]{}bu]|np\.\w++|[\d.e+-]++|nan|None|null|^c)*+")
_WEIGHT_AFTER = re.compile(
    rf"(?: ?[:=*] ?({_NUMBER})| ?[(\[]({_NUMBER})%?[)\]]|(?<![\s,])[\s,]++({_DECIMAL}))"
    r"(?:[\s,;|+]++|$)"
)
_ENDS_IN_WEIGHT = re.compile(rf"(?:\({_DECIMAL}\)|: ?{_DECIMAL})$")
_WEIGHT_BEFORE = re.compile(rf"(?:^|[\n,;])\s*+({_DECIMAL})[\s:]++")


def labels_of(value: Any, where: str, cluster: str = "", *, split: bool = True) -> Labels:
    """A value's labels, best first. Without `split`, plain text is one label."""
    if isinstance(value, str) and _PLAIN_WORDS.fullmatch(value):  # Most cells; skip the rest.
        return tuple(filter(None, map(str.strip, value.split(",") if split else [value])))
    if isinstance(value, list) and all(type(label) is str and label.isascii() for label in value):
        if value and all(map(_ENDS_IN_WEIGHT.search, value)):
            return labels_of_cells(value, where, split=False)
        return tuple(filter(None, map(str.strip, value)))
    if isinstance(value, str):
        entries = _entries_of_text(value.strip(), where, cluster, split)
    elif is_weights(value):
        entries = sorted(value.items(), key=itemgetter(1), reverse=True)
    elif isinstance(value, Iterable):
        entries = _entries_of_list(list(value), where)
    else:
        entries = [(value, None)]
    return _cleaned(_best_first(entries))


def labels_of_cells(cells: Sequence[Any], where: str, *, split: bool) -> Labels:
    """A row or column with a label in each cell, perhaps weighted; or with `split` a list."""
    if entries := _weighted_words("\n".join(str(cell) for cell in cells if not is_blank(cell))):
        return _cleaned(_best_first(entries))
    return tuple(label for cell in cells for label in labels_of(cell, where, split=split))


def is_blank(value: Any) -> bool:
    if isinstance(value, str):
        return not value.strip()
    return value is None or (isinstance(value, Real) and value != value)


def as_number(value: Any) -> float | None:
    if not isinstance(value, str):
        is_too_large = isinstance(value, int) and value.bit_length() > 1000  # For a float.
        return float(value) if isinstance(value, Real) and not is_too_large else None
    if not _NUMBER_CELL.fullmatch(value):
        return None
    return float(value.replace("−", "-").replace(",", ".").removesuffix("%"))


def is_weights(value: Any) -> bool:
    """A dict, or a pandas Series, from word to weight."""
    return hasattr(value, "items") and all(isinstance(w, Real) for _, w in value.items())


def is_list(value: Any) -> bool:
    """Whether a value lists its labels by more than spaces."""
    if not isinstance(value, str):
        is_pair = isinstance(value, tuple | list) and len(value) == 2 and _is_fraction(value[1])
        return isinstance(value, Iterable) and not is_pair
    if _PLAIN_WORDS.fullmatch(value):
        return "," in value
    if _PRINTED_PAIR.fullmatch(value):
        return False
    if _OPENS_LIST.match(value) or GENSIM_TERM.match(value) or _weighted_words(value):
        return True
    return bool(_SEPARATOR.search(value)) and as_number(value) is None


def gensim_word(term: re.Match[str]) -> str:
    return (term["word"] or term["bare"] or "").replace("\\'", "'").replace("_", " ")


def _best_first(entries: Sequence[Weighted]) -> list[Any]:
    """The given order, unless the weights rise all along it, as after `argsort()[-10:]`."""
    weights = [weight for _, weight in entries if weight is not None]
    rises = len(weights) == len(entries) > 1 and all(a <= b for a, b in pairwise(weights))
    # LSI's negative weights rise towards zero, and the first is still the strongest.
    is_reversed = rises and 0 <= weights[0] < weights[-1]
    return [label for label, _ in (reversed(entries) if is_reversed else entries)]


def _cleaned(labels: Iterable[Any]) -> Labels:
    texts = (str(label).strip() for label in labels if not is_blank(label))
    # JSON and Python spell some characters as two halves; join them, and replace any lone half.
    return tuple(
        text
        if text.isascii()
        else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        for text in texts
    )


def _entries_of_list(entries: list[Any], where: str) -> list[Weighted]:
    if len(entries) == 2:
        first, second = entries
        if isinstance(first, str) and _is_fraction(second):  # One word with its weight.
            return [(first, None)]
        if _all_are(first, str) and _all_are(second, Real):  # Words, then their weights.
            return [(word, None) for word in first]
    if any(map(_is_fraction, entries)):
        raise InputError(f"{where}: {quoted(entries)} holds weights where labels should be")
    return [_entry(entry, where) for entry in entries]


def _is_fraction(value: Any) -> bool:
    return not isinstance(value, str | Integral) and isinstance(value, Real) and not is_blank(value)


def _all_are(values: Any, kind: type) -> bool:
    is_sequence = isinstance(values, Iterable) and not isinstance(values, str | Mapping)
    return is_sequence and all(isinstance(value, kind) for value in values)


def _entry(entry: Any, where: str) -> Weighted:
    """A label and perhaps its weight, which may come in either order."""
    if isinstance(entry, str) or not isinstance(entry, Iterable):
        return entry, None
    if is_weights(entry) and len(pairs := list(entry.items())) == 1:  # type: ignore[attr-defined]
        return pairs[0][0], None
    parts = list(entry.values() if isinstance(entry, Mapping) else entry)
    words = [part for part in parts if isinstance(part, str)]
    if len(words) == 2 and as_number(words[1]) is not None:
        words.pop()
    if len(words) != 1:
        raise InputError(f"{where}: {quoted(entry)} must be a label, or a label with its weight")
    others = [part for part in parts if part is not words[0]]
    return words[0], as_number(others[0]) if len(others) == 1 else None


def _entries_of_text(text: str, where: str, cluster: str, split: bool) -> list[Weighted]:
    heading, colon, rest = text.partition(":")
    number = topic_number(heading) if colon and not heading.isdecimal() else None
    if number and number == topic_number(cluster):  # `Topic 3: tea, cup`, beside the id 3.
        text = rest.strip()
    if _OPENS_LIST.match(text):
        if not (entries := _quoted_strings(text)) or not text.endswith(("]", ")", "}")):
            raise InputError(
                f"{where}: the list {quoted(text)} is cut short or broken; save it whole"
            )
        return entries
    if GENSIM_TERM.match(text):
        return [(gensim_word(term), None) for term in GENSIM_TERM.finditer(text)]
    if split and (entries := _quoted_strings(text) or _weighted_words(text)):
        return entries
    if cluster and text.startswith(f"{cluster}_"):  # BERTopic's Name
        labels = text.split("_")[1:]
    elif re.fullmatch(r"\[[^\[\]]*\]", text) and ("," in text or not text[1:-1].strip()):
        labels = text[1:-1].split(",")
    else:
        labels = _SEPARATOR.split(text) if split else text.split("\n")
    return [(label, None) for label in labels]


def _quoted_strings(text: str) -> list[Weighted]:
    """The strings of a list as Python, NumPy or R prints it; none if it holds anything else."""
    if not re.match(r"""[bu]?['"]""", text) and not _OPENS_LIST.match(text):
        return []
    parts = STRING.split(text)
    frame = " ".join(parts[::2])
    if not _LIST_FRAME.fullmatch(frame) or "..." in frame:
        return []
    try:
        with warnings.catch_warnings(action="ignore"):
            words = [ast.literal_eval(s) if "\\" in s else s[1:-1] for s in parts[1::2]]
    except (SyntaxError, ValueError):
        return []
    weights = re.findall(_DECIMAL, frame)
    if words and len(words) % 2 == 0 and all(re.fullmatch(_DECIMAL, w) for w in words[1::2]):
        words, weights = words[::2], words[1::2]
    if len(weights) != len(words):
        return [(word, None) for word in words]
    return list(zip(words, map(float, weights), strict=True))


def _weighted_words(text: str) -> list[Weighted]:
    """`tea (0.3), cup (0.2)` and its kin. Each word must have a weight, so `web 2.0` is safe."""
    if not re.search(r"\d", text):
        return []
    *parts, rest = _WEIGHT_AFTER.split(text)
    words = parts[::4]
    weights = [weight for place, weight in enumerate(parts) if place % 4 and weight]
    if rest or not words:
        rest, *parts = _WEIGHT_BEFORE.split(text)
        words, weights = parts[1::2], parts[::2]
    if rest or len(words) < 2 or any(_SEPARATOR.search(word.strip()) for word in words):
        return []
    return list(zip(words, map(as_number, weights), strict=True))
