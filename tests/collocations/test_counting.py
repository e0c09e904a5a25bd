"""Plain text: n-grams, windows, nodes and mixed lengths against a plain enumeration."""

import itertools
import math
import random
import re
from collections import Counter

import numpy as np
import pytest
from corpus_reading import open_as_text
from hypothesis import given, settings
from hypothesis import strategies as st

from goldkey import InputError, Measure, find_collocations
from goldkey.collocations import counting, tally
from goldkey.collocations.counting import Job, TableRequest, tally_blocks
from goldkey.collocations.selection import Selection
from goldkey.collocations.tally import RunningTally
from goldkey.corpus import blocks
from goldkey.corpus.words import TokenRules
from goldkey.tables.names import marginal_names, marginal_positions

EVERYTHING = {"min_count": 1, "stoplist": "none"}

pieces = ["a ", "b ", "B ", "c ", "é ", "x-y "] * 3 + [", ", "( ", "\n"]
texts = st.lists(st.sampled_from(pieces), max_size=40).map("".join)
shapes = st.tuples(st.integers(2, 4), st.integers(0, 3)).map(lambda pair: (pair[0], sum(pair)))


def enumerated(text, size, window):
    found = Counter()
    for clause in re.split(r"[,(\n]", text.lower()):
        words = clause.split()
        for start, first in enumerate(words):
            for rest in itertools.combinations(words[start + 1 : start + window], size - 1):
                found[first, *rest] += 1
    return found


def counts(text, **options):
    found = find_collocations([text], **{**EVERYTHING, **options})
    return dict(found.table["ngram", "count"].rows())


@pytest.fixture
def tiny_batches(monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 16)
    monkeypatch.setattr(counting, "_OCCURRENCES_AT_ONCE", 7)
    monkeypatch.setattr(counting, "_BATCH_ROWS", 5)
    monkeypatch.setattr(tally, "_SHARD_ROWS", 2)


@settings(max_examples=50)
@given(texts, shapes, st.integers(1, 2))
def test_counts_and_marginals_equal_an_enumeration(tiny_batches, text, shape, least):
    (size, window), text = shape, text + text[: len(text) // 2].rpartition(" ")[0]
    table = find_collocations(
        [text], ngram=size, window=window, min_count=least, stoplist=False
    ).table
    expected = enumerated(text, size, window)
    assert len(table) == sum(count >= least for count in expected.values())
    for row in table.rows(named=True):
        words = tuple(row["ngram"].split(" "))
        assert (row["count"], row["N"]) == (expected[words], expected.total())
        for name, positions in zip(marginal_names(size), marginal_positions(size), strict=True):
            sharing = (n for g, n in expected.items() if all(g[p] == words[p] for p in positions))
            assert row[name] == sum(sharing)


@given(texts, st.integers(2, 6), st.integers(1, 4))
def test_a_nodes_collocates_equal_an_enumeration(tiny_batches, text, window, least):
    forward = enumerated(text, 2, window)
    pairs = forward + Counter({(b, a): n for (a, b), n in forward.items()})
    expected = {
        (
            f"{other} b" if forward[other, "b"] > forward["b", other] else f"b {other}",
            other,
            count,
            sum(n for pair, n in pairs.items() if pair[0] == "b"),
            sum(n for pair, n in pairs.items() if pair[1] == other),
            pairs.total(),
        )
        for (node, other), count in pairs.items()
        if node == "b" and count >= least
    }
    table = find_collocations(
        [text], node="B", window=window, min_count=least, stoplist=False
    ).table
    assert set(table["ngram", "collocate", "count", "f1", "f2", "N"].rows()) == expected


@pytest.mark.parametrize("window", [2, 5, 10])
def test_a_nodes_logdice_does_not_fall_as_the_window_widens(window):
    texts = ["a b c d green tea e f g h", "green hills far away", "tea", "tea"]
    found = find_collocations(texts, node="tea", window=window, measure="logdice", min_count=1)
    scores = dict(found.table["collocate", "logdice"].rows())
    assert scores["green"] == pytest.approx(14 + math.log2(2 * 1 / (3 + 2)))


def test_a_node_is_no_stop_word_and_filters_longer_ngrams():
    assert counts(
        "far far x y z up near the", node="up", stoplist=["up", "the", "x", "y", "z"]
    ) == {
        "far up": 1,
        "up near": 1,
    }
    assert counts("a b c d", node="d", ngram="2-3") == {"c d": 1, "b c d": 1}


@given(texts, st.integers(1, 3), st.integers(1, 2))
def test_mixed_lengths_and_their_cvalues_equal_an_enumeration(tiny_batches, text, shortest, least):
    found = {
        " ".join(words): count
        for size in range(shortest, 6)
        for words, count in enumerated(text, size, size).items()
        if count >= least and "c" not in (words[0], words[-1])
    }
    table = find_collocations([text], ngram=(shortest, 5), min_count=least, stoplist=["c"]).table
    assert dict(table["ngram", "count"].rows()) == found
    for term, length, count, cvalue in table.rows():
        longer = [n for other, n in found.items() if f" {term} " in f" {other} " and other != term]
        weight = math.log2(len(term.split()) + (shortest == 1))
        assert length == len(term.split())
        assert cvalue == pytest.approx(weight * (count - sum(longer) / max(len(longer), 1)))


def test_an_association_measure_scores_each_length_by_its_own_marginals():
    text = ["a b c", "a b d", "b c", "a b c d"]
    ratio = Measure("ratio", lambda table: table.o / table.e, serves_any_size=True)
    options = {"measure": ["split", ratio], **EVERYTHING}
    mixed = find_collocations(text, ngram="2-3", **options).table
    apart = [find_collocations(text, ngram=size, **options).table for size in (2, 3)]
    assert mixed.columns == ["ngram", "length", "count", "split", "ratio"]
    assert set(mixed.drop("length").rows()) == {
        row for table in apart for row in table["ngram", "count", "split", "ratio"].rows()
    }


@given(texts, shapes, st.integers(1, 30))
def test_shares_of_a_file_add_up_to_the_whole(write, text, shape, length):
    size, window = shape
    request = TableRequest(Selection((size,), window), size)
    found, job = Counter(), Job({"all": request}, TokenRules())
    for share in open_as_text(write("a.txt", text)).shares(length):
        reader = job.reader()
        running, _ = tally_blocks(job, reader, reader.blocks(share), reader.lookahead(share))
        part, words = running["all"].frequent(1), reader.words().to_list()
        for *ids, count in zip(*part.columns, part.counts, strict=True):
            found[tuple(words[number] for number in ids)] += count
    assert found == enumerated(text, *shape)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ngram": "4-2"}, "a range such as 1-4"),
        ({"ngram": 2.5}, "a range such as 1-4"),
        ({"ngram": "1-7"}, "at most 6"),
        ({"ngram": "1-4", "window": 5}, "needs one length"),
        ({"ngram": "1-4", "measure": "ll"}, "ll scores only candidates of 2 to 4 words"),
        ({"measure": "keyness"}, "compares two corpora"),
        ({"measure": "ll", "reference": ["a b"]}, "add measure='keyness'"),
        ({"reference": [""]}, "holds no words"),
        ({"relation": "obj", "window": 3}, "drop window"),
        ({"pattern": "ADJ NOUN"}, "has no parts of speech"),
        ({"pattern": "ADJ NOUN", "ngram": 3}, "fits no candidate of 3 words"),
        ({"pattern": "(ADJ NOUN"}, "never closed"),
        ({"pattern": "ADJ |"}, "a tag is missing"),
        ({"pattern": "NOUN{2}"}, "knows only"),
    ],
)
def test_options_that_do_not_fit(options, message):
    with pytest.raises(InputError, match=re.escape(message)):
        find_collocations(["a b c"], **options)


def test_the_note_counts_what_the_stop_list_hid():
    found = find_collocations(["give up", "of the", "green tea"], min_count=1)
    assert found.notes == ("the stop list hid 2 candidates; stoplist='none' shows them",)


def test_rows_too_wide_for_one_key(tiny_batches):
    rng = random.Random(0)
    values = [rng.randrange(2**31) for _ in range(4)]
    rows = [tuple(rng.choices(values, k=4)) for _ in range(900)]
    running = RunningTally(4)
    for some in np.array(rows, np.int32).reshape(9, 100, 4):
        running.add([list(some.T)])
    tally = running.frequent(1)
    assert dict(zip(zip(*tally.columns, strict=True), tally.counts, strict=True)) == Counter(rows)
    shared = Counter((row[0], row[2]) for row in rows)
    expected = [shared[pair] for pair in zip(tally.columns[0], tally.columns[2], strict=True)]
    assert running.marginal(tally, [0, 2]).tolist() == expected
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
