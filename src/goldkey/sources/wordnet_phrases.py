"""WordNet's multi-word entries as a gold list, with the inflections that texts have them in."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache

import polars as pl

from goldkey.sources.wordnet import ENDINGS, PARTS_OF_SPEECH, WordNet

_PREPOSITIONS = frozenset(["of", "in", "on", "at", "to", "for", "by", "with", "from"])


def multiword_forms(wordnet: WordNet) -> pl.DataFrame:
    """Each `form` with the `entry` that it belongs to."""
    forms, entries = [], []
    for pos in PARTS_OF_SPEECH:
        inflections = _inflector(wordnet, pos)
        lemmas = (line[: line.find(b" ")] for line in wordnet.index(pos))
        for lemma in (lemma.decode() for lemma in lemmas if b"_" in lemma):
            words = lemma.split("_")
            found = [lemma]
            if pos in "nv":
                head = 0 if pos == "v" else _head_noun(words)
                for form in inflections(words[head]):
                    words[head] = form
                    found.append("_".join(words))
                found += inflections(lemma)  # Listed whole, as "amici curiae" is.
            forms += found
            entries += [lemma] * len(found)
    return pl.DataFrame({"form": forms, "entry": entries}).select(
        pl.all().str.replace_all("_", " ")
    )


def _head_noun(words: list[str]) -> int:
    """The last word, or the one before a preposition: "points of view"."""
    if _PREPOSITIONS.isdisjoint(inner := words[1:-1]):
        return -1
    return next(place for place, word in enumerate(inner) if word in _PREPOSITIONS)


def _inflector(wordnet: WordNet, pos: str) -> Callable[[str], list[str]]:
    exceptions, irregular = wordnet.exceptions(pos), defaultdict(list)
    for form, bases in exceptions.items():
        for base in bases:
            irregular[base].append(form)

    @cache
    def regular(word: str) -> list[str]:
        if pos == "n" and len(word) < 3:  # "World War I" has no plural "world war is".
            return []
        forms = (word.removesuffix(old) + new for old, new in ENDINGS[pos] if word.endswith(old))
        return [form for form in forms if form not in exceptions]

    return lambda word: irregular.get(word, []) + ([] if "_" in word else regular(word))
