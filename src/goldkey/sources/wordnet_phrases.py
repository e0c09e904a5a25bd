"""WordNet's multi-word entries as a gold list, with the inflections that texts have them in."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import cache

import polars as pl

from goldkey.sources.wordnet import ENDINGS, PARTS_OF_SPEECH, WordNet

# What comes before a phrase's head, the head, and the rest. A verb's is its first word, and a
# noun's its last, or the one before a preposition: "points of view".
_VERB = re.compile(r"^()([^_]*)(.*)")
_NOUN = re.compile(r"^((?:[^_]*_)*?)([^_]*)($|_(?:of|in|on|at|to|for|by|with|from)_.*)")


def multiword_forms(wordnet: WordNet) -> pl.DataFrame:
    """Each `form` with the `entry` that it belongs to."""
    forms, entries = [], []
    for pos in PARTS_OF_SPEECH:
        inflections = _inflector(wordnet, pos)
        lemmas = (line[: line.find(b" ")] for line in wordnet.index(pos))
        for lemma in (lemma.decode() for lemma in lemmas if b"_" in lemma):
            found = [lemma]
            if pos in "nv":
                before, head, after = (_VERB if pos == "v" else _NOUN).findall(lemma)[0]
                found += [before + form + after for form in inflections(head)]
                found += inflections(lemma)  # Listed whole, as "amici curiae" is.
            forms += found
            entries += [lemma] * len(found)
    table = pl.DataFrame({"form": forms, "entry": entries})
    return table.select(pl.all().str.replace_all("_", " "))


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
