from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldkey.labels.scorers.documents import TermIds, text_words
from goldkey.labels.scorers.tfidf import Features, _grouped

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
    monkeypatch.setattr("goldkey.labels.scorers.tfidf._PLACES_PER_BLOCK", 8)


def vocabulary():
    return TermIds(lambda token: None if token == "the" else token)


@given(TEXTS)
def test_texts_pack_as_their_words_do(texts):
    quick, plain = vocabulary().pack_texts(texts), vocabulary().pack(map(text_words, texts))
    assert quick.terms.tolist() == plain.terms.tolist()
    assert quick.owners.tolist() == plain.owners.tolist()


@given(TEXTS)
def test_counts_equal_a_plain_enumeration(texts):
    expected = Counter()
    for owner, text in enumerate(texts):
        words = [word for word in text_words(text) if word != "the"]
        expected.update((owner, "word", word) for word in words if word)
        expected.update((owner, "beginning", word[:4]) for word in words if word)
        expected.update((owner, "pair", f"{a} {b}") for a, b in pairwise(words) if a and b)
    features = Features(known := vocabulary())
    index = features.index(known.pack_texts(texts))
    spelled = features.spelled(index.keys)
    for parts in ([index.counts(index.keys)], index.by_block(lambda x: x)):
        entries = (entry for part in parts for entry in zip(*part, strict=True))
        assert {(owner, *spelled[f]): count for f, owner, count, _ in entries} == expected


def test_values_too_wide_to_share_a_key_with_their_places():
    grouped = _grouped(np.array([2**62, 5, 2**62]), np.array([0, 1, 2], np.int32))
    assert [part.tolist() for part in grouped] == [[5, 2**62], [1, 2], [1, 0, 2]]
