import itertools
import random
import re
import unicodedata
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goldkey import find_collocations
from goldkey.collocations import counting
from goldkey.collocations.counting import NgramWindow, count_ngrams
from goldkey.collocations.tally import Tally
from goldkey.corpus import parts as corpus
from goldkey.corpus import token_ids
from goldkey.corpus.token_ids import BORDER, Tokenizer, TokenRules
from goldkey.corpus.tokens import split_at_heads, tokens
from goldkey.tables.marginals import marginal_names, marginal_positions

EVERYTHING = {"min_count": 1, "stoplist": "none"}


def enumerated(text, size, window):
    found = Counter()
    for stretch in split_at_heads(text):
        for clause in re.split(r"[.,;:?!。\n\r]", unicodedata.normalize("NFKC", stretch)):
            words = tokens(clause)
            for start, first in enumerate(words):
                for rest in itertools.combinations(words[start + 1 : start + window], size - 1):
                    found[first, *rest] += 1
    return found


def counts(text, **options):
    return dict(
        find_collocations([text], **{**EVERYTHING, **options}).table["ngram", "count"].rows()
    )


pieces = [
    "a",
    "b",
    "B",
    "é",
    "e\u0301",
    "東",
    "京",
    "ß",
    "…",
    "。",
    "—",
    ".",
    "\n",
    "<head>a b</head>",
]
texts = st.lists(st.sampled_from(pieces + [" "] * 6 + [" a ", " b "] * 5), max_size=60).map("".join)
shapes = st.tuples(st.integers(2, 4), st.integers(0, 3)).map(lambda pair: (pair[0], sum(pair)))


@settings(max_examples=200)
@given(texts, shapes, st.integers(1, 40), st.integers(20, 60))
def test_counts_and_marginals_equal_an_enumeration(monkeypatch, text, shape, block, batch):
    size, window = shape
    monkeypatch.setattr(counting, "_LEAST_BATCH", batch)
    monkeypatch.setattr(corpus, "CUT_REACH", 1)
    monkeypatch.setattr(corpus.blocks, "__defaults__", (block,))
    table = find_collocations([text], ngram=size, window=window, **EVERYTHING).table
    expected = enumerated(text, size, window)
    assert len(table) == len(expected)
    for row in table.rows(named=True):
        words = tuple(row["ngram"].split(" "))
        assert (row["count"], row["N"]) == (expected[words], expected.total())
        for name, positions in zip(marginal_names(size), marginal_positions(size), strict=True):
            sharing = (n for g, n in expected.items() if all(g[p] == words[p] for p in positions))
            assert row[name] == sum(sharing)


@given(texts, shapes, st.integers(1, 30))
def test_stretches_of_a_file_add_up_to_the_whole(write, text, shape, length):
    found = Counter()
    for part in corpus.TextFile(str(write("a.txt", text)), "utf-8").split(length):
        tokenize = Tokenizer(TokenRules())
        blocks, lookahead = map(tokenize, corpus.blocks([part])), map(tokenize, part.lookahead())
        tally, words = count_ngrams(blocks, NgramWindow(*shape), lookahead), tokenize.words()
        for *ids, count in zip(*tally.columns, tally.counts, strict=True):
            found[tuple(words[number] for number in ids)] += count
    assert found == enumerated(text, *shape)


long_words = st.text("ab", min_size=6, max_size=30)


@settings(max_examples=300)
@given(
    st.lists(st.one_of(st.text(), long_words, st.sampled_from([" ", "<\u0338", "\1", "\2"]))).map(
        "".join
    )
)
def test_bulk_tokens_are_the_one_definition(monkeypatch, text):
    monkeypatch.setattr(token_ids, "_CACHE_BITS", 3)  # So that words do collide.
    monkeypatch.setattr(token_ids, "_MOST_REMEMBERED", 40)
    tokenize = Tokenizer(TokenRules())
    for _ in range(3):
        ids = tokenize(text.encode())
        assert [tokenize.words()[number] for number in ids if number > BORDER] == tokens(text)


@given(st.lists(st.sampled_from(["a", "b", "é—é", "—", "x" * 24 + "y", "x" * 24 + "z", "."])))
def test_new_words_that_recur_in_a_block_or_differ_only_late(words):
    tokenize, text = Tokenizer(TokenRules()), " ".join(words)
    ids = tokenize(text.encode())
    assert [tokenize.words()[number] for number in ids if number > BORDER] == tokens(text)


def test_rows_too_wide_for_one_key():
    rng = random.Random(0)
    values = [rng.randrange(2**31) for _ in range(4)]
    rows = [tuple(rng.choices(values, k=4)) for _ in range(900)]
    halves = [Tally.of(list(np.array(half, np.int32).T)) for half in (rows[:300], rows[300:])]
    tally = halves[0].plus(halves[1])
    assert dict(zip(zip(*tally.columns, strict=True), tally.counts, strict=True)) == Counter(rows)
    shared = Counter((row[0], row[2]) for row in rows)
    expected = [shared[pair] for pair in zip(tally.columns[0], tally.columns[2], strict=True)]
    assert tally.marginal([0, 2], np.arange(len(expected))).tolist() == expected


def test_windows():
    assert counts("a b a b", window=3) == {"a b": 2, "a a": 1, "b a": 1, "b b": 1}
    table = find_collocations("a a a b", window=3, **EVERYTHING).table
    assert table["ngram", "count", "N", "ll"].rows() == [("a a", 3, 5, 0), ("a b", 2, 5, 0)]


def test_token_options():
    assert counts("New York. new york", keep_case=True) == {"New York": 1, "new york": 1}
    assert counts("a, b\nc", cross_punctuation=True) == {"a b": 1}
    assert counts("Don't stop. Go", token=r"[\w']+") == {"don't stop": 1}
    assert counts("Big old Ben", token=r"([A-Z])\w+") == {"big ben": 1}
    assert counts("a b\nc", token=r"[^ ]*") == {"a b": 1}


def test_filters_hide_candidates_and_change_no_count(write):
    text = ["cup of tea", "red wine", "red wine", "red wine", "red pen", "red pen"]
    assert find_collocations(text).table["ngram", "count", "f1", "N"].rows() == [
        ("red wine", 3, 5, 7)
    ]
    assert len(find_collocations(text, top=1, **EVERYTHING)) == 1
    assert counts("the cup of tea", ngram=3, stoplist=None) == {"cup of tea": 1}
    rules = "/^of$/\n/^the$/"
    assert counts("cup of tea", ngram=3, stoplist=write("s", "@stop.mode=OR\n" + rules)) == {}
    assert counts("of the cup", stoplist=write("s", "@stop.mode=AND\n" + rules)) == {"the cup": 1}


def test_the_order_is_the_first_measure_and_then_the_ngram():
    table = find_collocations(
        ["z z", "b c", "b c", "a d"], measure=["freq", "pmi"], **EVERYTHING
    ).table
    assert table["ngram"].to_list() == ["b c", "a d", "z z"]


@pytest.mark.parametrize("unit", ["one two ", "one,two-", "東京"])
def test_one_enormous_line_is_read_in_blocks(write, unit):
    path = write("line.txt", unit * 600_000)
    assert max(map(len, corpus.blocks([corpus.TextFile(str(path), "utf-8")]))) < 2**20
    table = find_collocations(path, cross_punctuation=True, stoplist="none").table
    assert sorted(table["count"]) == [599_999, 600_000]
