import itertools
import json

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from goldkey import evaluate_labels, text_overlap
from goldkey.corpus.tokens import tokens
from goldkey.labels.mapping import UNMATCHED, one_to_one


def plain_lesk(first, second):
    """The definition, word for word. None is a gap."""
    first, second, runs = list(first), list(second), []
    while True:
        length, i, j = 0, 0, 0
        for a, b in itertools.product(range(len(first)), range(len(second))):
            pairs = zip(first[a:], second[b:], strict=False)
            n = len(list(itertools.takewhile(lambda p: p[0] == p[1] is not None, pairs)))
            if n > length:
                length, i, j = n, a, b
        if not length:
            return runs
        runs.append(" ".join(first[i : i + length]))
        first[i : i + length] = second[j : j + length] = [None] * length


def squares(runs):
    return sum(len(run.split()) ** 2 for run in runs)


def phrases(most):
    return st.lists(st.sampled_from("xxxyyz"), min_size=1, max_size=most).map(" ".join)


label_lists = st.lists(st.lists(phrases(5), max_size=4), min_size=1, max_size=4)
texts = st.lists(phrases(16), min_size=1, max_size=4)


@settings(max_examples=400)
@given(phrases(30), phrases(30))
def test_overlap_equals_the_definition(a, b):
    runs = plain_lesk(a.split(), b.split())
    found = text_overlap(a, b, stoplist="none")
    assert list(found.phrases) == runs
    assert (found.raw, found.raw_lesk) == (len(" ".join(runs).split()), squares(runs))


@pytest.mark.parametrize("scorer", ["lesk", "lesk-classic"])
@given(label_lists, texts)
def test_the_matrix_equals_the_definition(scorer, lists, texts):
    def words(labels):
        if scorer == "lesk-classic":
            return " ".join(labels).split()
        return [word for label in sorted(set(labels)) for word in (*label.split(), None)]

    gold = {f"T{number}": text for number, text in enumerate(texts)}
    assume(any(lists))
    result = evaluate_labels(dict(enumerate(lists)), gold, scorer=scorer, weight=0, stoplist="none")
    expected = [[squares(plain_lesk(words(x), text.split())) for text in texts] for x in lists]
    assert result.matrix.tolist() == expected


@pytest.mark.parametrize("scorer", ["lesk", "tfidf"])
@given(label_lists, texts, st.randoms(use_true_random=False))
def test_input_order_changes_nothing(scorer, lists, texts, random):
    assume(any(lists))

    def shuffled(values):
        return random.sample(list(values), len(values))

    labels, gold = dict(enumerate(lists)), {f"T{n}": text for n, text in enumerate(texts)}
    mixed = {cluster: shuffled(labels[cluster]) for cluster in shuffled(labels)}
    first = evaluate_labels(labels, gold, scorer=scorer)
    second = evaluate_labels(mixed, dict(shuffled(gold.items())), scorer=scorer)
    assert first.to_dict() | {"inputs": None} == second.to_dict() | {"inputs": None}


@given(st.integers(1, 5), st.integers(1, 5), st.data())
def test_the_mapping_equals_brute_force(rows, columns, data):
    cells = st.lists(st.integers(0, 6), min_size=rows * columns, max_size=rows * columns)
    matrix = np.reshape(data.draw(cells), (rows, columns)).astype(float)
    side = max(rows, columns)
    square = np.pad(matrix, [(0, side - rows), (0, side - columns)])
    best = max(square[range(side), order].sum() for order in itertools.permutations(range(side)))
    pairs = [(row, column) for row, column in enumerate(one_to_one(matrix)) if column != UNMATCHED]
    assert sum(matrix[pair] for pair in pairs) == best
    assert len({column for _, column in pairs}) == len(pairs)
    assert all(matrix[pair] > 0 for pair in pairs)


@pytest.mark.parametrize(
    ("labels", "text", "score"),
    [
        (["weapons mass"], "Weapons of mass destruction", 4),
        (["red", "wine"], "red wine", 1 + 1),
        (["red wine", "Red  WINE"], "red wine, red wine", 4),
        (["order <head>pizza</head> online"], "order pizza online head", 1 + 1),
        (["STRASSE café"], "Straße cafe\u0301", 4),
        (["東京"], "私は東京に", 4),
    ],
)
def test_what_matches(labels, text, score):
    assert evaluate_labels({0: labels}, {"T": text}, scorer="lesk", weight=0).matrix[0, 0] == score


def test_tokens():
    assert tokens("Don't ﬁx 3.5_km—हिन्दी 東京x") == [
        *["don", "t", "fix", "3", "5", "km", "हिन्दी", "東", "京", "x"]
    ]


def test_weight_unmatched_clusters_and_explanations():
    labels = {0: ["green tea", "cup"], 1: ["cup", "leaf"]}
    result = evaluate_labels(
        labels, {"Tea": "a cup of green tea leaf"}, scorer="lesk", mapping="automate", explain=True
    )
    assert result.matrix.tolist() == [[(4 + 1) + 10 * 4], [(1 + 1) + 10 * 1]]
    assert (result.mapping, result.accuracy) == ({"0": "Tea", "1": None}, 45 / 57)
    assert result.explanations[0].descriptive == [("green tea", 4), ("cup", 1)]
    assert "discriminating: green tea (4)" in str(result)


def test_a_direct_mapping_may_share_a_topic_and_leave_a_cluster_out():
    labels, gold = [["tea"], ["leaf"], ["bean"]], {"Tea": "tea leaf", "Coffee": "bean"}
    result = evaluate_labels(labels, gold, scorer="lesk", mapping={0: "tea", 1: "Tea"})
    assert (result.mapping, result.accuracy) == ({"0": "Tea", "1": "Tea", "2": None}, 2 / 3)


@pytest.mark.parametrize(
    ("length", "kept"), [(9, "green tea"), (8, "green"), (99, "green tea leaf")]
)
def test_length_cuts_at_a_word(length, kept):
    assert evaluate_labels([["x"]], {"T": "green tea leaf"}, length=length).texts == {"T": kept}


@pytest.mark.parametrize("stoplist", ["Tea\r\nleaf\r\n", "@stop.mode=OR\n/\\btea\\b/\n/^le/\n"])
def test_both_styles_of_stop_list(write, stoplist):
    found = text_overlap("the tea leaf pot", "the pot", stoplist=write("stop.txt", stoplist))
    assert found.phrases == ("the pot",)


def test_the_overlap_command(write, run):
    found = json.loads(run("overlap", write("a", "x y z"), write("b", "z x y w"), "--json").stdout)
    assert (found["raw"], found["raw_lesk"], found["phrases"]) == (3, 5, ["x y", "z"])
    assert (found["precision"], found["recall"], found["lesk"]) == (3 / 4, 1, 5 / 12)


def test_overlap_reads_a_string_that_names_a_file(write):
    assert text_overlap(str(write("a.txt", "the tea")), "the tea", stoplist=False).raw_lesk == 4
