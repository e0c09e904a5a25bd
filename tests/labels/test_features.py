import math
from collections import Counter, defaultdict
from itertools import pairwise

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldkey.arrays import sort_together
from goldkey.labels.scorers.documents import TermIds, text_words
from goldkey.labels.scorers.tfidf import Features

PIECES = ["teapot", "Teapots", "cup", "the", "ß", "茶", "1.5", "n't", "<head>", "</head>"]
TEXTS = st.lists(
    st.lists(st.sampled_from([*PIECES, " ", " ", "\n", "\r", "\0", ",", "-", "\ud800"])).map(
        "".join
    ),
    min_size=1,
)


@pytest.fixture(autouse=True)
def always_in_bulk(monkeypatch):
    monkeypatch.setattr("goldkey.labels.scorers.documents._WORTH_BULK_CHARACTERS", -1)
    monkeypatch.setattr("goldkey.labels.scorers.tfidf._TOKENS_PER_BLOCK", 8)
    monkeypatch.setattr("goldkey.labels.scorers.tfidf._TOKENS_PER_SEGMENT", 11)


def vocabulary():
    return TermIds(lambda token: None if token == "the" else token)


@given(TEXTS, st.booleans())
def test_texts_pack_as_their_words_do(texts, as_column):
    given = pl.Series([text.replace("\ud800", "?") for text in texts]) if as_column else texts
    quick, plain = vocabulary().pack_texts(given), vocabulary().pack(map(text_words, texts))
    assert quick.terms.tolist() == plain.terms.tolist()
    assert quick.owners.tolist() == plain.owners.tolist()


def enumerated(texts):
    """By document and feature: its weight, which here also tells its first place."""
    places = defaultdict(list)
    for owner, text in enumerate(texts):
        words = [word for word in text_words(text) if word != "the"]
        for place, (word, second) in enumerate(pairwise([*words, None])):
            if word:
                places[owner, "word", word].append(place)
                places[owner, "beginning", word[:4]].append(place)
            if word and second:
                places[owner, "pair", f"{word} {second}"].append(place)
    return {key: (1 + math.log(len(own))) * (1 + own[0]) for key, own in places.items()}


@given(TEXTS, TEXTS)
def test_counts_equal_a_plain_enumeration(texts, labels):
    features = Features(known := vocabulary())

    def indexed(some):
        return features.index(known.pack_texts(some), lambda at: 1.0 + at)

    def entries(found):
        spelled = features.spelled(found.keys.repeat(found.holders))
        return {(o, *f): w for o, f, w in zip(found.owners, spelled, found.weights, strict=True)}

    index, expected = indexed(texts), enumerated(texts)
    assert entries(index.every()) == pytest.approx(expected)
    asked = {key[1:] for key in enumerated(labels)}
    shared = {key: weight for key, weight in expected.items() if key[1:] in asked}
    assert entries(index.only(indexed(labels).every().keys)) == pytest.approx(shared)
    holders, squares = Counter(key[1:] for key in expected), np.zeros(len(texts))
    for key, weight in expected.items():
        squares[key[0]] += (weight * math.log((len(texts) + 1) / holders[key[1:]])) ** 2
    assert index.lengths() == pytest.approx(np.sqrt(squares))


def test_keys_too_wide_to_be_packed_with_their_values():
    sort_together(keys := np.array([2**62, 5, 2**62]), values := np.array([2, 1, 0], np.int32))
    assert (keys.tolist(), values.tolist()) == ([5, 2**62, 2**62], [1, 0, 2])
