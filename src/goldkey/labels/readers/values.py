"""Each cluster's labels from the value that a reader found for it. Nothing is evaluated."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from numbers import Integral, Real
from typing import Any

from goldkey.errors import InputError, option, quoted
from goldkey.labels.cluster_labels import ClusterLabels, cluster_id
from goldkey.labels.readers.headings import KEYWORDS, NAME, topic_number
from goldkey.labels.readers.source import Clusters, LabelInput
from goldkey.labels.readers.splitting import (
    GENSIM_TERM,
    SEPARATOR,
    Split,
    keyword_splitter,
    known_splitter,
    most,
)
from goldkey.tables.kinds import as_text, is_frame, is_missing
from goldkey.tables.names import column_key
from goldkey.tables.numbers import NUMBER, is_number, parse_numbers
from goldkey.tables.printed import parse_printed_values

Labels = tuple[str, ...]
Weighted = tuple[Any, float | None]

_MAY_BE_STRUCTURED = re.compile(r"""[\d\[({'"]""")
# A bare number is a weight only if it has a point, as `apollo 11` is a label.
_DECIMAL = r"-?\d++\.\d++(?:[eE][+-]?\d++)?"
_WEIGHT_AFTER = re.compile(
    rf"(?: ?[:=*] ?({NUMBER})| ?[(\[]({NUMBER})[)\]]|(?<![\s,])[\s,]++({_DECIMAL}))"
    r"(?:[\s,;|+]++|$)"
)
_WEIGHT_BEFORE = re.compile(rf"(?:^|[\n,;])\s*+({_DECIMAL})[\s:]++")
_ENDS_IN_WEIGHT = re.compile(rf"(?:\({_DECIMAL}\)|: ?{_DECIMAL})$")


def clusters_of(
    source: LabelInput, entries: Iterable[tuple[Any, Any]], heading: str = "", fewest_words: int = 4
) -> Clusters:
    """From pairs of an id and its labels. The other arguments are those of `label_lists`."""
    found: dict[str, Any] = {}
    for key, value in entries:
        if (cluster := cluster_id(key)) in found:
            raise InputError(
                f"{source.name}: cluster {cluster} stands twice; keep one, "
                "and give each run a file of its own"
            )
        found[cluster] = value
    values = [parse_value(source, x, f"{source.name}, cluster {c}", c) for c, x in found.items()]
    lists = label_lists(source, values, heading, fewest_words)
    return dict(zip(found, map(ClusterLabels, lists), strict=True))


def label_lists(
    source: LabelInput, values: Sequence[str | Labels], heading: str = "", fewest_words: int = 4
) -> list[Labels]:
    """Each plain text as one name, or each as keywords. `heading` is their column's or field's."""
    texts = dict.fromkeys(value for value in values if isinstance(value, str) and value)
    split = _splitter(source, texts, column_key(heading), fewest_words) if texts else None
    lists = {text: _cleaned(split(text) if split else [text.rstrip(",")]) for text in texts}
    return [lists.get(value, ()) if isinstance(value, str) else value for value in values]


def _splitter(source: LabelInput, texts: Collection[str], key: str, fewest: int) -> Split | None:
    if source.labels_are:
        return known_splitter(texts) if source.labels_are == "keywords" else None
    if NAME.fullmatch(key):
        return None
    is_plain = most(text[0].islower() and " " in text for text in texts)
    if KEYWORDS.fullmatch(key) and (is_plain or any(map(SEPARATOR.search, texts))):
        return keyword_splitter(texts, fewest) or known_splitter(texts)
    split = keyword_splitter(texts, fewest)
    example = max(texts, key=len)
    if split is str.split and example.count(" ") < fewest + 2:
        advice = f"if each is one name, give {option('labels_are', 'names')}"
        source.notes.append(f"{source.name}: split texts like {quoted(example)} up; {advice}")
    elif not split and most(text.islower() and text.count(" ") > 2 for text in texts):
        advice = f"if they are lists of words, give {option('labels_are', 'keywords')}"
        source.notes.append(f"{source.name}: kept texts like {quoted(example)} whole; {advice}")
    return split


def parse_value(source: LabelInput, value: Any, where: str, cluster: str = "") -> str | Labels:
    """The labels of a value that lists them by its form; or else its plain text."""
    if isinstance(value, str):
        value = value.strip()
        if not _MAY_BE_STRUCTURED.search(value):
            return str(value)
        value = _parse_text(value, where, cluster, source.labels_are != "names")
        if isinstance(value, str):
            return value
    entries = _entries(value, where)
    weights = [weight for _, weight in entries if weight is not None]
    # LSI's negative weights rise towards zero, and the first is still the strongest.
    rises = len(weights) > 1 and 0 <= weights[0] < weights[-1] and weights == sorted(weights)
    if rises and source.top and source.top < len(entries):
        raise InputError(
            f"{where}: the weights rise, so {option('top', source.top)} would keep the lightest "
            "words; list the best first"
        )
    return _cleaned(label for label, _ in entries)


def _parse_text(text: str, where: str, cluster: str, may_split: bool) -> Any:
    heading, colon, rest = text.partition(":")
    number = topic_number(heading) if colon and not heading.isdecimal() else None
    if number and number == topic_number(cluster):  # `Topic 3: tea, cup`, beside the id 3.
        text = rest.strip()
    printed = parse_printed_values(text, where) if re.search("""['"]""", text) else None
    if printed and all(isinstance(part, Iterable) for part in printed):
        return printed[0] if len(printed) == 1 else printed
    if re.match(r"""\[['"]""", text):
        raise InputError(f"{where}: the list {quoted(text)} holds more than words and weights")
    if GENSIM_TERM.match(text):
        return list(map(gensim_word, GENSIM_TERM.finditer(text)))
    if re.fullmatch(r"\[[^\[\]]*\]", text) and ("," in text or not text[1:-1].strip()):
        return text[1:-1].split(",")
    if may_split and cluster and text.startswith(f"{cluster}_"):  # BERTopic's Name
        return text.split("_")[1:]
    return (may_split and weighted_words(text)) or text


def gensim_word(term: re.Match[str]) -> str:
    return (term["word"] or term["bare"] or "").replace("\\'", "'").replace("_", " ")


def weighted_words(text: str) -> list[Weighted]:
    """`tea (0.3), cup (0.2)` and its kin. Each word must have a weight, so `web 2.0` is safe."""
    *parts, rest = _WEIGHT_AFTER.split(text)
    words = parts[::4]
    weights = [weight for place, weight in enumerate(parts) if place % 4 and weight]
    if rest or not words:
        rest, *parts = _WEIGHT_BEFORE.split(text)
        words, weights = parts[1::2], parts[::2]
    if rest or len(words) < 2 or any(SEPARATOR.search(word.strip()) for word in words):
        return []
    return list(zip(words, parse_numbers([w.rstrip(",") for w in weights]), strict=True))


def _entries(value: Any, where: str) -> list[Weighted]:
    """The labels in a Python value, each with its weight if it has one."""
    if is_frame(value):
        value = zip(*(value[column] for column in value.columns), strict=True)
    elif is_weights(value):
        return sorted(((str(word), x) for word, x in value.items()), key=lambda pair: -pair[1])
    elif isinstance(value, Mapping):
        raise InputError(f"{where} holds a whole set of labels; give each set on its own")
    entries = list(value) if isinstance(value, Iterable) else [value]
    if set(map(type, entries)) <= {str}:
        is_weighted = entries and all(map(_ENDS_IN_WEIGHT.search, entries))
        return (is_weighted and weighted_words("\n".join(entries))) or [(x, None) for x in entries]
    if len(entries) == 2 and isinstance(entries[0], str) and _is_fraction(entries[1]):
        return [(entries[0], None)]
    if len(entries) == 2 and _all_are(entries[0], str) and _all_are(entries[1], Real):
        return list(zip(*entries, strict=False))  # Words, then their weights.
    if any(map(_is_fraction, entries)):
        raise InputError(f"{where}: {quoted(entries)} holds weights where labels should be")
    return [_entry(entry, where) for entry in entries]


def _entry(entry: Any, where: str) -> Weighted:
    """A label and perhaps its weight, which may come in either order."""
    if isinstance(entry, str | Integral) or is_missing(entry):
        return "" if is_missing(entry) else str(entry), None
    if isinstance(entry, Mapping):
        entry = next(iter(entry.items())) if len(entry) == 1 else entry.values()
    parts = list(entry) if isinstance(entry, Iterable) else []
    words = [part for part in parts if isinstance(part, str)]
    if len(words) == 2 and is_number(words[1]):
        words.pop()
    if len(words) != 1:
        raise InputError(f"{where}: {quoted(entry)} must be a label, or a label with its weight")
    return words[0], next((float(part) for part in parts[::-1] if isinstance(part, Real)), None)


def is_weights(value: Any) -> bool:
    """A dict, or a pandas Series, from word to weight."""
    return hasattr(value, "items") and all(isinstance(w, Real) for _, w in value.items())


def _is_fraction(value: Any) -> bool:
    return not isinstance(value, str | Integral) and isinstance(value, Real) and value == value


def _all_are(values: Any, kind: type) -> bool:
    is_sequence = isinstance(values, Iterable) and not isinstance(values, str | Mapping)
    return is_sequence and all(isinstance(value, kind) for value in values)


def _cleaned(labels: Iterable[str]) -> Labels:
    texts = tuple(filter(None, map(str.strip, labels)))
    return texts if "".join(texts).isascii() else tuple(map(as_text, texts))
