"""Each cluster's labels from the value that a reader found for it. Nothing is evaluated.

One rule decides whether a file's plain texts are all names or all lists of keywords. A name that
is cut up scores far worse than a list that is left whole, so doubt means names.
"""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from numbers import Integral, Real
from statistics import median_low
from typing import Any

from goldkey.arguments import is_container, is_frame, is_missing
from goldkey.errors import InputError, option, quoted
from goldkey.labels.cluster_labels import ClusterLabels, cluster_id
from goldkey.labels.readers.headings import GENSIM_TERM, KEYWORDS, NAME, topic_number
from goldkey.labels.readers.source import Clusters, LabelInput
from goldkey.tables.names import as_text, most
from goldkey.tables.numbers import NUMBER, is_number, parse_numbers
from goldkey.tables.printed import parse_printed_values

Labels = tuple[str, ...]
Weighted = tuple[Any, float | None]

_MAY_BE_STRUCTURED = re.compile(r"""[\d\[({'"*•]|^- """)
_MARKDOWN = re.compile(r"^[-*•] ++|\*\*")
# A bare number is a weight only if it has a point, as `apollo 11` is a label.
_DECIMAL = r"-?\d++\.\d++(?:[eE][+-]?\d++)?"
_WEIGHT = rf"(?: ?[:=*] ?({NUMBER})| ?[(\[]({NUMBER})[)\]]|(?<![\s,])[\s,]++({_DECIMAL}))"
_WEIGHT_AFTER = re.compile(rf"{_WEIGHT}(?:[\s,;|+]++|$)")
_WEIGHT_BEFORE = re.compile(rf"(?:^|[\n,;])\s*+({_DECIMAL})[\s:]++")
_ENDS_IN_WEIGHT = re.compile(rf"(?:\({_DECIMAL}\)|: ?{_DECIMAL})$")

Split = Callable[[str], list[str]]

# Not the comma in `1,000`, a plus with no spaces around it, or any mark between round brackets.
_EXCEPTIONS = r"(?<!\d,(?=\d{3}\b))(?:(?<!\+)|(?<= \+) )(?![^()]{0,200}+\))"
SEPARATOR = re.compile(rf"[,;，、；،؛|\t\n+]{_EXCEPTIONS}")
_SPACED_MARK = re.compile(" [/–-] ")
_SPACE, _GAP = re.compile(r"\s"), re.compile(r"[\s_-]")
_AND = "and|&|or|und|sowie|et|ou|y|e|ed|en|och|og|i|ja|ve|dan|và|и|і|και|और|و"
# Chinese and Japanese set no spaces around theirs, and Arabic none after.
_CONJUNCTION = re.compile(rf"(?i)(?:^| )(?:{_AND}) |\w[和与與及とや]\w|\w وال")
_LINKING_WORD = re.compile(" (?:and|&|or|of|in|on|for|with|to|the|a|about|und|et|de|di|y|para) ")

_NEARLY_ALL = 0.79
"""Four in five, so that one short topic or odd name does not turn a small file."""
_LONGEST_KEYWORD = 3
"""In words, on average: vectorizers and keyphrase tools seldom go beyond trigrams."""
_LONGER_THAN_A_NAME = 8
_USUAL_KEYWORDS = 10
"""What BERTopic, gensim and tomotopy give by default."""
_MOST_JUDGED = 500
"""Of more texts, an even sample of this many decides, with shares right to a few points."""


def clusters_of(source: LabelInput, entries: Iterable[Any], heading: str = "") -> Clusters:
    """From pairs of an id and its labels. `heading` is that of their column or field."""
    found: dict[str, str | Labels] = {}
    for key, value in entries:
        if (cluster := cluster_id(key)) in found:
            raise source.error(f"cluster {cluster} stands twice; give each run a file of its own")
        found[cluster] = parse_value(source, value, f"{source.name}, cluster {cluster}", cluster)
    lists = label_lists(source, found.values(), heading)
    return dict(zip(found, map(ClusterLabels, lists), strict=True))


def label_lists(source: LabelInput, values: Collection[str | Labels], heading: str) -> list[Labels]:
    """Each plain text as one name, or each as keywords."""
    texts = dict.fromkeys(value for value in values if isinstance(value, str) and value)
    split = _splitter(source, texts, heading) if texts else None
    lists = {text: _cleaned(split(text) if split else [text.rstrip(",")]) for text in texts}
    return [lists.get(value, ()) if isinstance(value, str) else value for value in values]


def _splitter(source: LabelInput, texts: Collection[str], heading: str) -> Split | None:
    """The option decides; else the heading; else the texts, with a note if they leave doubt."""
    if source.labels_are or heading in NAME:
        return known_splitter(texts) if source.labels_are == "keywords" else None
    split = keyword_splitter(texts, 3 if source.text and not heading else 4)
    are_plain = (text[0].islower() and _GAP.search(text) for text in texts)
    if heading in KEYWORDS and (any(map(SEPARATOR.search, texts)) or most(are_plain)):
        return split or known_splitter(texts)
    longest, gaps = max(texts, key=len), {text.count(" ") for text in texts}
    # So few parts may well be a name's.
    doubtful = 5 if split is str.split else 3 if longest[0].isupper() and "\n" not in longest else 0
    if split and len(split(longest)) <= doubtful:
        advice = f"if each is one name, give {option('labels_are', 'names')}"
        source.note(f"split texts like {quoted(longest)} up; {advice}")
    elif not split and min(gaps) > 2 and (longest.islower() or (len(gaps) == 1 and len(texts) > 4)):
        advice = f"if they are lists of words, give {option('labels_are', 'keywords')}"
        source.note(f"kept texts like {quoted(longest)} whole; {advice}")
    return split


def parse_value(source: LabelInput, value: Any, where: str, cluster: str = "") -> str | Labels:
    """The labels of a value that lists them by its form; or else its plain text."""
    if isinstance(value, str) and _MAY_BE_STRUCTURED.search(value):
        value = _parse_text(value.strip(), where, cluster, source.labels_are != "names")
    if isinstance(value, str):
        return str(value).strip()
    entries = _entries(value, where)
    weights = [weight for _, weight in entries if weight is not None] if source.top else []
    # LSI's negative weights rise towards zero, and the first is still the strongest.
    rises = len(weights) > 1 and 0 <= weights[0] < weights[-1] and weights == sorted(weights)
    if rises and (source.top or 0) < len(entries):
        problem = f"the weights rise, so {option('top', source.top)} would keep the lightest words"
        raise InputError(f"{where}: {problem}; list the best first")
    return _cleaned([label for label, _ in entries])


def _parse_text(text: str, where: str, cluster: str, may_split: bool) -> Any:
    heading, colon, rest = (text := _MARKDOWN.sub("", text)).partition(":")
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


def gensim_word(term: re.Match[str]) -> Weighted:
    word = term["word"] or term["bare"] or ""
    return word.replace("\\'", "'").replace("_", " "), float(term["weight"])


def weighted_words(text: str) -> list[Weighted]:
    """`tea (0.3), cup (0.2)` and its kin. Each word must have a weight, so `web 2.0` is safe."""
    *parts, rest = _WEIGHT_AFTER.split(text)
    words, weights = parts[::4], [x for place, x in enumerate(parts) if place % 4 and x]
    if rest or not words:
        rest, *parts = _WEIGHT_BEFORE.split(text)
        words, weights = parts[1::2], parts[::2]
    if rest or len(words) < 2 or any(SEPARATOR.search(word.strip()) for word in words):
        return []
    return list(zip(words, parse_numbers([w.rstrip(",") for w in weights]), strict=True))


def _entries(value: Any, where: str) -> Sequence[Weighted]:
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
    match entries:
        case [str(word), Real() as weight] if not isinstance(weight, Integral):
            return [(word, None)]
        case [words, weights] if _all_are(words, str) and _all_are(weights, Real):
            return list(zip(words, weights, strict=False))
    return [_entry(entry, where) for entry in entries]


def _entry(entry: Any, where: str) -> Weighted:
    """A label and perhaps its weight, which may come in either order."""
    if isinstance(entry, str | Integral) or is_missing(entry):
        return "" if is_missing(entry) else str(entry), None
    if isinstance(entry, Mapping):
        entry = next(iter(entry.items())) if len(entry) == 1 else entry.values()
    parts = list(entry) if isinstance(entry, Iterable) else []
    words = [part for part in parts if isinstance(part, str)]
    if not words or not all(map(is_number, words[1:])):
        raise InputError(f"{where}: {quoted(entry)} must be a label, or one with its weight")
    return words[0], next((float(part) for part in parts[::-1] if isinstance(part, Real)), None)


def is_weights(value: Any) -> bool:
    """A dict, or a pandas Series, from word to weight."""
    return hasattr(value, "items") and all(isinstance(w, Real) for _, w in value.items())


def _all_are(values: Any, kind: type) -> bool:
    is_sequence = is_container(values) and not isinstance(values, Mapping)
    return is_sequence and all(isinstance(value, kind) for value in values)


def _cleaned(labels: Iterable[str]) -> Labels:
    texts = tuple(filter(None, map(str.strip, labels)))
    return texts if "".join(texts).isascii() else tuple(map(as_text, texts))


def keyword_splitter(texts: Collection[str], fewest_words: int = 4) -> Split | None:
    """What splits these texts into keywords; None if they are names.

    `fewest_words` is the length from which words with only spaces between are keywords.
    """
    texts = sorted(texts)[:: 1 + len(texts) // _MOST_JUDGED]  # In any order, the same ones.
    parts = [_keywords_in(text, SEPARATOR) for text in texts]
    # Two parts may be a name, as `Bread, Cakes` is. Programs write theirs in lower case.
    are_plain = (x.lstrip("0123456789, ")[:1].islower() or "\n" in x for x in texts)
    if most(count > 2 for count in parts) or (all(parts) and most(are_plain)):
        return SEPARATOR.split
    if most(_keywords_in(text, _SPACED_MARK) > 2 for text in texts):
        return _SPACED_MARK.split
    if any(map(SEPARATOR.search, texts)):
        return None
    lengths = [len(text.split()) for text in texts]
    usual = median_low(lengths)
    # A program gives each topic as many words, unless a few topics run short.
    is_even = most((length == usual for length in lengths), _NEARLY_ALL)
    if most((text[0].isupper() or _LINKING_WORD.search(text) for text in texts), _NEARLY_ALL):
        return str.split if is_even and usual >= _USUAL_KEYWORDS else None
    return str.split if usual >= (fewest_words if is_even else _LONGER_THAN_A_NAME) else None


def known_splitter(texts: Collection[str]) -> Split:
    """For texts that are known to be keywords: at the widest kind of gap that any of them has."""
    marks = (mark for mark in (SEPARATOR, _SPACED_MARK, _SPACE) if any(map(mark.search, texts)))
    return next(marks, _GAP).split


def are_lists(texts: Collection[str]) -> bool:
    """Whether a column's cells each hold several labels, in any form."""
    is_printed = most(x[0] + x[-1] in ("[]", "()", "{}") or GENSIM_TERM.match(x) for x in texts)
    return is_printed or bool(texts and keyword_splitter(texts))


def _keywords_in(text: str, mark: re.Pattern[str]) -> int:
    """The number of parts; 0 for a phrase such as `Sky: stars, moons` or `Tea, milk and sugar`."""
    if len(parts := list(filter(str.strip, mark.split(text)))) < 2:
        return 0
    is_short = len(" ".join(parts).split()) <= _LONGEST_KEYWORD * len(parts)
    opens_long = re.search(": | [–—-] ", parts[0]) or len(parts[0].split()) > _LONGEST_KEYWORD + 1
    return len(parts) if is_short and not (opens_long or _CONJUNCTION.search(parts[-1])) else 0
