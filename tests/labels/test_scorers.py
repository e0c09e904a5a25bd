import math

import numpy as np
import pytest

from goldkey import InputError, evaluate_labels
from goldkey.labels.defaults import MODEL as DEFAULT_MODEL
from goldkey.labels.scorers.named.semantic import Semantic

UNSHARED = {0: ["puppy", "kitten", "hamster"], 1: ["guitar", "violin", "drums"]}
NAMES = ["Music", "Pets"]


def test_tfidf_by_hand():
    cell = evaluate_labels([["cat"]], {"A": "cats dog", "B": "dog"}, scorer="tfidf").matrix
    rare, common, first, second = math.log(3), math.log(3 / 2), 1 + 10 / 10, 1 + 10 / 11
    # A has cat as a stem and a beginning, the pair, and dog twice over; the label has cat twice.
    length = math.sqrt(3 * (rare * first) ** 2 + 2 * (common * second) ** 2)
    assert cell[0].tolist() == pytest.approx([2 * rare * first / length / math.sqrt(2), 0])


def test_tfidf_is_not_drawn_to_long_texts():
    gold = {"Short": "comet orbit", "Long": "comet people year " + " ".join(map(str, range(99)))}
    labels = [["comets", "orbiting", "people", "year"]]
    assert evaluate_labels(labels, gold).mapping == {"0": "Long"}
    assert evaluate_labels(labels, gold, scorer="tfidf").mapping == {"0": "Short"}


def test_semantic_by_hand():
    vectors = {"cat": [1, 0], "thing": [0, 1], "cat, thing": [0.5**0.5] * 2, "no": [-1, 0]}
    scorer = Semantic(lambda texts: np.array([vectors[text] for text in texts]))
    cells = scorer.against(["cat", "no"])([["thing", "cat"], ["cat"]])
    assert cells == pytest.approx(np.array([[(0.5**0.5 + 0.5**0.25) / 2, 0], [1, 0]]))


def test_lesk_without_evidence_suggests_another_scorer():
    assert "scorer='semantic'" in evaluate_labels(UNSHARED, NAMES, source="names").notes[-1]


@pytest.mark.parametrize("scorer", ["semantic", "hybrid"])
def test_a_real_model_matches_without_shared_words(scorer):
    result = evaluate_labels(
        {**UNSHARED, 2: []}, NAMES, source="names", scorer=scorer, explain=True
    )
    assert result.mapping == {"0": "Pets", "1": "Music", "2": None}
    assert result.matrix.min() >= 0
    assert f"model:{DEFAULT_MODEL}" in result.signature


def test_a_users_scorer_is_checked():
    class Negative:
        name, default_weight = "negative", 0

        def against(self, texts):
            return lambda lists: -np.ones((len(lists), len(texts)))

    with pytest.raises(InputError, match="none negative"):
        evaluate_labels(UNSHARED, NAMES, source="names", scorer=Negative())
