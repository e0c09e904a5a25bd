import json
import random

import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from support import EXAMPLES

from goldkey import compare_labels, evaluate_labels

NONE = {"junk": [], "missing": [], "fused": {}, "split": {}}


def planted(seed, size=8):
    """Topics with words of their own over a common background, and a cluster for each."""
    rng = random.Random(seed)
    common = [f"{n}common" for n in range(30)]
    own = {f"T{t}": [f"{t}x{n}own" for n in range(30)] for t in range(size)}
    gold = {t: " ".join(rng.sample(words + rng.sample(common, 10), 40)) for t, words in own.items()}

    def labels(*topics):
        drawn = [w for topic in topics for w in rng.sample(own[topic], 8 // len(topics))]
        return drawn + rng.sample(common, 2)

    return gold, {str(n): labels(topic) for n, topic in enumerate(own)}, labels


@pytest.mark.parametrize("scorer", ["lesk", "tfidf"])
@pytest.mark.parametrize("seed", range(10))
def test_planted_faults_are_found_and_clean_cases_raise_none(scorer, seed):
    gold, clean, labels = planted(seed)

    def found(clusters):
        return evaluate_labels(clusters, gold, scorer=scorer).to_dict()["diagnosis"]

    without_last = {cluster: words for cluster, words in clean.items() if cluster != "7"}
    assert found(clean) == NONE
    assert found({**clean, "8": ["login", "password", "0common"]}) == {**NONE, "junk": ["8"]}
    assert found(without_last) == {**NONE, "missing": ["T7"]}
    assert found({**without_last, "6": labels("T6", "T7")}) == {
        **NONE,
        "fused": {"6": ["T6", "T7"]},
    }
    assert found({**clean, "8": labels("T2")}) == {**NONE, "split": {"T2": ["2", "8"]}}


@pytest.mark.parametrize("scorer", ["lesk", "tfidf", "semantic", "hybrid"])
def test_faults_in_real_words(scorer):
    def found(labels):
        return evaluate_labels(EXAMPLES / labels, EXAMPLES / "topics.gold", scorer=scorer)

    assert found("clusters.label").to_dict()["diagnosis"] == NONE
    assert found("topic_info.csv").to_dict()["diagnosis"] == {**NONE, "junk": ["4"]}


def test_margins_ranks_and_the_cells_roc():
    labels = {0: ["x", "y", "z"], 1: ["x", "y", "w"]}
    result = evaluate_labels(labels, {"A": "x q y q z", "B": "w"}, weight=0)
    assert result.matrix.tolist() == [[3, 0], [2, 1]]
    assert [(p.topic, p.runner_up, p.margin, p.rank) for p in result.pairs] == [
        ("A", None, 3, 1),
        ("B", "A", -1, 2),
    ]
    assert (result.mean_reciprocal_rank, result.even_spread) == ((1 + 1 / 2) / 2, 1 / 2)
    assert result.cell_auc == roc_auc_score([1, 0, 0, 1], [3, 0, 2, 1])


def test_random_labels_are_significant_one_time_in_twenty():
    gold, clean, _ = planted(0, size=4)
    words, rng = sorted(set(" ".join(gold.values()).split())), random.Random(1)
    ps = []
    for seed in range(200):
        drawn = rng.sample(words, 24)
        labels = [drawn[start::4] for start in range(4)]
        ps.append(evaluate_labels(labels, gold, weight=0, shuffles=39, seed=seed).chance.p)
    # The 99% range of 200 trials at 5%.
    assert 3 <= sum(p <= 0.05 for p in ps) <= 19
    assert evaluate_labels(clean, gold, shuffles=99).chance.p == 1 / 100


def test_shuffles_are_seeded():
    gold, clean, _ = planted(0)
    chances = [evaluate_labels(clean, gold, shuffles=9, seed=seed).chance for seed in (1, 1, 2)]
    assert chances[0] == chances[1] != chances[2]


def test_several_label_sets_are_compared(run):
    files = [EXAMPLES / "topic_info.csv", EXAMPLES / "clusters.label"]
    alone = {file.name: evaluate_labels(file, EXAMPLES / "topics.gold").accuracy for file in files}
    rows = json.loads(run("labels", *files, EXAMPLES / "topics.gold", "--json").stdout)[
        "comparison"
    ]
    assert {row["labels"]: row["accuracy"] for row in rows} == alone
    assert "90.91%" in str(compare_labels(files, EXAMPLES / "topics.gold"))


def test_the_saved_mapping_joins_onto_documents(run, tmp_path):
    run("labels", EXAMPLES / "clusters.label", EXAMPLES / "topics.gold", "--save-mapping", "m.csv")
    joined = pd.read_csv(EXAMPLES / "documents.csv").merge(pd.read_csv(tmp_path / "m.csv"))
    assert list(joined["topic"][::5]) == ["Baking", "Astronomy", "Gardening", "Cycling"]


def test_five_hundred_clusters_stay_readable():
    gold, clean, _ = planted(0, size=500)
    lines = str(evaluate_labels(clean, gold)).split("\n")
    assert len(lines) < 60
    assert max(map(len, lines)) <= 120
