"""Answers worked by hand, which need no outside data."""

import math

import pytest

from goldkey import evaluate_labels, evaluate_ranking, text_overlap


@pytest.mark.parametrize(
    ("labels", "text", "classic", "lesk"),
    [
        # The Perl tool joins the labels into one string: one run of 3, not runs of 2 and 1.
        (["green tea", "cup"], "one green tea cup", 9, 5),
        (["cup", "green tea"], "one green tea cup", 5, 5),
        # It folds only ASCII letters, keeps a hyphen inside a word, and parts at two.
        (["CAFÉ noir"], "café noir", 1, 4),
        (["ice cold"], "ice-cold", 0, 4),
        (["ice cold"], "ice--cold", 4, 4),
        # It keeps an apostrophe inside a word, and drops one beside it.
        (["cat's 'paw'"], "cat's paw", 4, 9),
        # It drops a whole word that holds a stop word, and closes the gap.
        (["old well-known inn"], "old inn known", 4, 3),
        # It reads the tags around a head word as words.
        (["<head>tea</head> pot"], "head tea", 4, 0),
        # The longest run is struck first, and each word is used once: 3² + 1.
        (["x y z x"], "x y z w x x", 10, 10),
    ],
)
def test_a_cell_of_each_lesk_scorer(labels, text, classic, lesk):
    for scorer, cell in (("lesk-classic", classic), ("lesk", lesk)):
        result = evaluate_labels([labels], {"T": text}, scorer=scorer, stoplist=["well"], weight=0)
        assert result.matrix.tolist() == [[cell]]


def test_the_original_method():
    labels = {0: ["green tea", "hot cup"], 1: ["roast beans", "hot cup"]}
    gold = {"Tea": "green tea, fine hot cup", "Coffee": "roast dark beans, cup"}
    result = evaluate_labels(labels, gold, scorer="lesk-classic", mapping="automate")
    # Only the first labels discriminate, and they count ten times more.
    assert result.topics == ("Coffee", "Tea")
    assert result.matrix.tolist() == [[1, 8 + 10 * 4], [3 + 10 * 2, 4]]
    assert result.accuracy == (48 + 23) / 76


def test_the_measures_of_text_similarity():
    found = text_overlap("x y z w", "y z v x u", classic=True, stoplist=False)
    assert (found.raw, found.raw_lesk, found.lesk) == (3, 5, 5 / 20)
    assert (found.precision, found.recall, found.dice) == (3 / 5, 3 / 4, 6 / 9)
    assert found.cosine == pytest.approx(3 / math.sqrt(20))


def test_delongs_interval_and_paired_test():
    # Each positive beats 1, 2/3 and 1/3 of the negatives under a, and 1, 1 and 2/3 under b.
    # The negatives' placements mirror those, so var(a) = 2 (1/9) / 3.
    scores = {"a": [6, 4, 2, 5, 3, 1], "b": [6, 5, 3, 4, 2, 1]}
    result = evaluate_ranking(scores, truth=[1, 1, 1, 0, 0, 0], score=["a", "b"])
    assert (result["a"].auc, result["b"].auc) == pytest.approx((2 / 3, 8 / 9))
    reach = 1.959964 * math.sqrt(2 / 27) / (2 / 3 * 1 / 3)  # On the scale of log-odds.
    ends = [1 / (1 + math.exp(-math.log(2) - side * reach)) for side in (-1, 1)]
    assert result["a"].auc_ci == pytest.approx(ends)
    # With each item 100 times, var(b - a) = 2 (2/81) / 299.
    scores = {name: values * 100 for name, values in scores.items()}
    (test,) = evaluate_ranking(scores, truth=[1, 1, 1, 0, 0, 0] * 100, score=["a", "b"]).comparisons
    assert abs(test.z) == pytest.approx(math.sqrt(299))
