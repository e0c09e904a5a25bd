"""The Perl tools' figures, and none of their faults."""

import json

import numpy as np
import pytest
from support import tsv_rows

from goldkey import InputError, evaluate_labels, text_overlap

TVS = [[72, 74, 61], [17, 22, 29], [173, 70, 45]]


@pytest.fixture
def classic(data):
    return {"scorer": "lesk-classic", "stoplist": data / "senseclusters/stoplist.txt"}


@pytest.mark.parametrize(
    ("gold", "is_automatic"), [("TVSUserData.txt", True), ("TVSMappingUserData.txt", False)]
)
def test_tvs(data, classic, gold, is_automatic):
    folder = data / "senseclusters"
    result = evaluate_labels(folder / "TVS.label", folder / gold, **classic)
    assert result.topics == ("Saddam Hussein", "Tony Blair", "Vladimir Putin")
    assert result.matrix.tolist() == TVS
    assert result.mapping == {"0": "Tony Blair", "1": "Vladimir Putin", "2": "Saddam Hussein"}
    assert result.is_automatic == is_automatic
    assert result.accuracy == 276 / 563


def test_tvs_from_the_command(data, classic, run):
    folder = data / "senseclusters"
    command = ["labels", folder / "TVS.label", folder / "TVSUserData.txt"]
    command += [
        "--scorer",
        "lesk-classic",
        "--stoplist",
        classic["stoplist"],
        "--mapping",
        "automate",
    ]
    assert "Accuracy: 49.02%" in run(*command).stdout
    assert "Accuracy: 40.71%" in run(*command, "--weight", 0).stdout
    assert json.loads(run(*command, "--json").stdout)["matrix"] == TVS


def test_w30(data, classic):
    folder = data / "wikipedia"
    result = evaluate_labels(
        folder / "w30.label", folder / "w30.gold", mapping="automate", **classic
    )
    printed = {row["cluster"]: row for row in tsv_rows(folder / "w30.classic-matrix.tsv")}
    expected = [[float(printed[c][topic]) for topic in result.topics] for c in result.clusters]
    assert result.matrix.size == 900
    assert result.matrix.tolist() == expected
    assert f"{result.accuracy:.2%}" == "42.54%"


def test_text_similarity_pairs(data):
    rows = tsv_rows(data / "reference/text-similarity-pairs.tsv")
    assert len(rows) == 500
    for row in rows:
        found = text_overlap(row["first"], row["second"], classic=True, stoplist="none")
        assert found.lengths == (int(row["wc1"]), int(row["wc2"]))
        for name in ("raw", "raw_lesk", "precision", "recall", "F", "dice", "cosine", "lesk"):
            assert getattr(found, name.lower()) == pytest.approx(float(row[name])), (name, row)


class Fixed:
    name, default_weight = "fixed", 0

    def __init__(self, cells):
        self.cells = cells

    def against(self, texts):
        return lambda lists: self.cells


def with_cells(cells, **options):
    rows, columns = np.shape(cells)
    gold = {f"T{column}": "text" for column in range(columns)}
    labels = [[f"x{row}", f"y{row}"] for row in range(rows)]
    return evaluate_labels(labels, gold, scorer=Fixed(cells), **options)


def test_a_users_scorer_is_clear_only_where_words_bear_it_out():
    gold = {"Tea": "green tea leaves", "Coffee": "roast beans", "Wine": "red grapes"}
    labels = [["green", "tea"], ["login"], ["roast", "beans"]]
    result = evaluate_labels(labels, gold, scorer=Fixed([[1, 9, 1], [900, 0, 0], [0, 0, 0]]))
    assert result.mapping == {"0": "Tea", "1": "Coffee", "2": None}
    assert list(result.status.values()) == ["clear", "doubtful", "unmatched"]
    assert set(result.probability.values()) == {None}
    assert result.covered_topics() == ("Tea",)


@pytest.mark.parametrize(("weight", "kinds"), [(0, 1), (2, 2)])
def test_a_users_scorer_gets_only_the_clusters_own_lists(weight, kinds):
    calls = []

    class Counted(Fixed):
        def against(self, texts):
            return lambda lists: calls.append(list(map(list, lists))) or self.cells

    labels = [["green", "tea"], ["roast", "beans"]]
    evaluate_labels(labels, {"A": "a", "B": "b"}, scorer=Counted([[9, 1], [2, 3]]), weight=weight)
    assert calls == [labels] * kinds


def test_a_users_scorer_gets_one_text_for_a_topic_of_many_documents():
    gold = dict.fromkeys("AB", ("A document that is too long to be a keyword.",) * 3)
    assert evaluate_labels([["x"]], gold, scorer=Fixed([[1, 2]])).matrix.tolist() == [[1, 2]]


def test_the_total_is_maximised():
    assert with_cells([[100, 10], [10, 1]], mapping="automate").accuracy == 101 / 121
    result = with_cells([[54, 48], [31, 16]], mapping="automate")
    assert (result.mapping, result.accuracy) == ({"0": "T1", "1": "T0"}, 79 / 149)


def test_a_cluster_is_not_paired_with_a_topic_it_shares_nothing_with():
    assert with_cells([[5, 0], [1, 0]], mapping="automate").mapping == {"0": "T0", "1": None}
    assert with_cells([[5, 0], [1, 0]]).mapping == {"0": "T0", "1": "T0"}


def test_an_all_zero_matrix_says_why():
    result = with_cells([[0, 0], [0, 0]])
    assert (result.accuracy, result.mapping) == (0, {"0": None, "1": None})
    assert "every cell is 0" in result.notes[0]


def test_a_second_colon_is_part_of_a_label(write):
    labels = write("a.label", "Cluster 0 (Descriptive): breaking: news, tea\n")
    assert evaluate_labels(labels, {"News": "breaking news"}, scorer="lesk").matrix.tolist() == [
        [4]
    ]


@pytest.mark.parametrize(
    ("mapping", "message"),
    [("Cluster0:::Tee", "line 1: the topic 'Tee' has no text"), ("Cluster7:::Tea", "no cluster")],
)
def test_a_mapping_to_something_unknown_is_an_error(write, mapping, message):
    with pytest.raises(InputError, match=message):
        evaluate_labels({0: ["tea"]}, write("gold.txt", f"{mapping}\nTea::: green tea"))
