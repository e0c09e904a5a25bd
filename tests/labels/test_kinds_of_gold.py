"""Labelled documents, and another run, as the gold."""

import pytest
from support import EXAMPLES

from goldkey import Changes, InputError, evaluate_labels

DOCUMENTS = {
    "Tea": ["Green tea is brewed from dried leaves.", "Black tea is often taken with milk."],
    "Coffee": ["Coffee beans are roasted and then ground."] * 9,
}


def words(topic, numbers=range(10)):
    return [f"{n}{topic}" for n in numbers]


def test_a_category_scores_the_mean_of_its_documents():
    labels = [["green tea", "milk"], ["roast beans", "leaves"]]
    result = evaluate_labels(labels, DOCUMENTS)
    apart = dict(enumerate([*DOCUMENTS["Tea"], *DOCUMENTS["Coffee"]]))
    cells = evaluate_labels(labels, {str(n): text for n, text in apart.items()}).matrix
    assert result.topics == ("Coffee", "Tea")
    assert result.matrix[:, 0] == pytest.approx(cells[:, 2:].mean(axis=1))
    assert result.matrix[:, 1] == pytest.approx(cells[:, :2].mean(axis=1))
    assert sum(p.points for p in result.points([("0", "Tea")])[0]) == pytest.approx(
        result.matrix[0, 1]
    )
    rows = [{"category": c, "text": text} for c, texts in DOCUMENTS.items() for text in texts]
    assert evaluate_labels(labels, rows).matrix.tolist() == result.matrix.tolist()


def test_the_length_of_the_texts_does_not_change_how_they_are_scored():
    for padding in ("", " of" * 40):
        gold = {"Tea": [f"tea{padding}", f"leaf{padding}"]}
        assert evaluate_labels([["tea"]], gold).matrix[0, 0] == pytest.approx((1 + 0) / 2)


def test_documents_are_not_saved_as_a_gold_that_would_score_otherwise(tmp_path):
    with pytest.raises(InputError, match="one text for each topic"):
        evaluate_labels([["tea"]], DOCUMENTS, save_gold=tmp_path / "saved.gold")


@pytest.mark.parametrize("scorer", ["tfidf", "lesk"])
def test_what_became_of_each_topic(scorer):
    old = {name: words(name) for name in ["kept", "parted", "left", "right", "gone"]}
    new = {
        0: [*words("kept", range(8)), "fresh", "words"],
        1: words("parted", range(5)) + words("one", range(5)),
        2: words("parted", range(5, 10)) + words("two", range(5)),
        3: words("left", range(5)) + words("right", range(5)),
        4: [*words("novel", range(9)), "9gone"],
    }
    result = evaluate_labels(new, old, source="labels", scorer=scorer)
    assert result.changes == Changes(
        survived={"kept": "0"},
        split={"parted": ("1", "2")},
        merged={"3": ("left", "right")},
        vanished=("gone",),
        new=("4",),
    )
    assert result.status["0"] == "clear" != result.status["4"]
    assert "Topics that vanished from the labels (1): gone" in result.text()


@pytest.mark.parametrize("mapping", [None, "automate"])
@pytest.mark.parametrize("scorer", ["tfidf", "lesk"])
@pytest.mark.parametrize(
    "labels",
    [
        EXAMPLES / "topic_info.csv",
        EXAMPLES / "clusters.label",
        [["tea"]],
        [words("a"), words("a"), words("a", range(9)), ["the", "of", "and"]],
    ],
)
def test_a_run_against_itself_is_all_clear(labels, scorer, mapping):
    result = evaluate_labels(labels, labels, source="labels", scorer=scorer, mapping=mapping)
    itself = {cluster: cluster for cluster in result.clusters}
    assert set(result.status.values()) == {"clear"}
    assert result.mapping == itself
    assert result.changes == Changes(itself, {}, {}, (), ())


def test_top_cuts_both_runs():
    result = evaluate_labels([["tea", "cup"]], [["tea", "pot"]], source="labels", top=1)
    assert (result.labels["0"].descriptive, result.texts) == (("tea",), {"0": "tea"})
    assert "|top:1|" in result.signature


def test_between_runs_the_first_labels_matter_most():
    old = {"first": ["tea", *words("a")], "last": [*words("b"), "tea"]}
    cells = evaluate_labels(
        [["tea", *words("c")], [*words("d"), "tea"]], old, source="labels"
    ).matrix
    assert (
        cells[0, 0] > max(cells[0, 1], cells[1, 0]) >= min(cells[0, 1], cells[1, 0]) > cells[1, 1]
    )
