import random

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from support import EXAMPLES

from goldkey import evaluate_labels
from goldkey.labels.probability import MatchEvidence, candidates_by
from goldkey.labels.verdict import STATUSES
from goldkey.labels.views.text import score_text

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
@pytest.mark.parametrize("seed", range(4))
def test_planted_faults_are_found_and_clean_cases_raise_none(scorer, seed):
    gold, clean, labels = planted(seed)

    def found(clusters):
        return evaluate_labels(clusters, gold, scorer=scorer).to_dict()["diagnosis"]

    without_last = {cluster: words for cluster, words in clean.items() if cluster != "7"}
    assert found(clean) == NONE
    assert found({**clean, "8": ["login", "password"]}) == {**NONE, "junk": ["8"]}
    assert found(without_last) == {**NONE, "missing": ["T7"]}
    fusing = {**without_last, "6": labels("T6", "T7")}
    fused = found(fusing)
    assert {**fused, "missing": []} == {**NONE, "fused": {"6": ["T6", "T7"]}}
    assert set() < set(fused["missing"]) <= {"T6", "T7"}
    assert found({**clean, "8": labels("T2")}) == {**NONE, "split": {"T2": ["2", "8"]}}


@pytest.mark.parametrize("scorer", ["lesk", "tfidf", "semantic", "hybrid"])
def test_faults_in_real_words(scorer, request):
    if scorer in ("semantic", "hybrid"):
        request.getfixturevalue("model")

    def found(labels):
        return evaluate_labels(EXAMPLES / labels, EXAMPLES / "topics.gold", scorer=scorer)

    assert found("clusters.label").to_dict()["diagnosis"] == NONE
    assert found("topic_info.csv").to_dict()["diagnosis"] == {**NONE, "junk": ["4"]}


def test_margins_ranks_and_the_cells_roc():
    labels = {0: ["x", "y", "z"], 1: ["x", "y", "w"]}
    result = evaluate_labels(
        labels, {"A": "x q y q z", "B": "w"}, scorer="lesk", weight=0, mapping="automate"
    )
    assert result.matrix.tolist() == [[3, 0], [2, 1]]
    assert [(p.topic, p.runner_up, p.margin, p.rank) for p in result.pairs] == [
        ("A", None, 3, 1),
        ("B", "A", -1, 2),
    ]
    assert (result.mean_reciprocal_rank, result.even_spread) == ((1 + 1 / 2) / 2, 1 / 2)
    assert result.mean_margin == (3 - 1) / 2
    assert result.cell_auc == roc_auc_score([1, 0, 0, 1], [3, 0, 2, 1])


def test_random_labels_are_significant_one_time_in_twenty():
    gold, clean, _ = planted(0, size=4)
    words, rng = sorted(set(" ".join(gold.values()).split())), random.Random(1)
    ps = []
    for seed in range(100):
        drawn = rng.sample(words, 24)
        labels = [drawn[start::4] for start in range(4)]
        ps.append(evaluate_labels(labels, gold, weight=0, shuffles=19, seed=seed).chance.p)
    # The 99% range of 100 trials at 5%.
    assert 1 <= sum(p <= 0.05 for p in ps) <= 11
    assert evaluate_labels(clean, gold, shuffles=99).chance.p == 1 / 100


def test_shuffles_are_seeded():
    gold, clean, _ = planted(0)
    chances = [evaluate_labels(clean, gold, shuffles=9, seed=seed).chance for seed in (1, 1, 2)]
    assert chances[0] == chances[1] != chances[2]


def test_the_saved_mapping_joins_onto_documents(run, tmp_path):
    run("labels", EXAMPLES / "clusters.label", EXAMPLES / "topics.gold", "--save-mapping", "m.csv")
    joined = pd.read_csv(EXAMPLES / "documents.csv").merge(pd.read_csv(tmp_path / "m.csv"))
    assert list(joined["topic"][::5]) == ["Baking", "Astronomy", "Gardening", "Cycling"]
    assert set(joined["status"]) == {"clear"}


def test_five_hundred_clusters_stay_readable():
    gold, clean, _ = planted(0, size=500)
    lines = str(evaluate_labels(clean, gold)).split("\n")
    assert len(lines) < 60
    assert max(map(len, lines[:-1])) <= 120


@pytest.mark.parametrize("mapping", ["many-to-one", "automate"])
@pytest.mark.parametrize("scorer", ["lesk", "tfidf"])
def test_status_agrees_with_everything_else(scorer, mapping):
    gold, clean, labels = planted(1)
    clusters = {**clean, "8": ["login"], "9": labels("T1", "T2"), "10": labels("T3")}
    result = evaluate_labels(clusters, gold, scorer=scorer, mapping=mapping)
    assert (result.status["0"], result.status["8"]) == ("clear", "unmatched")
    assert result.status["9"] != "clear"
    for pair in result.pairs:
        probability = result.probability[pair.cluster]
        assert (probability is None) == (pair.topic is None)
        assert (result.status[pair.cluster] == "unmatched") == ((probability or 0) < 0.07)
        assert (result.status[pair.cluster] == "clear") == ((probability or 0) >= 0.8)
        assert result.status[pair.cluster] != "clear" or pair.margin > 0
    assert result.diagnosis.junk == ("8",)
    probable = [(result.mapping[c], c) for c, p in result.probability.items() if (p or 0) >= 0.5]
    assert (
        set(result.covered_topics()) == set(dict(probable)) == {*gold} - {*result.diagnosis.missing}
    )
    assert {(t, c) for t, some in result.diagnosis.split.items() for c in some} <= set(probable)
    assert all(result.mapping[c] in topics for c, topics in result.diagnosis.fused.items())
    assert dict(result.mapping_table()["cluster", "status"].rows()) == {
        int(cluster): status for cluster, status in result.status.items()
    }
    clear, doubtful, unmatched = map(list(result.status.values()).count, STATUSES)
    assert result.text().startswith(
        f"{clear} of 11 clusters match a topic clearly, {doubtful} doubtfully and {unmatched} not"
    )


@pytest.mark.parametrize("topics", [2, 8, 100])
def test_random_clusters_are_seldom_clear_and_real_ones_are(topics):
    gold, _, labels = planted(0, size=topics)
    words, rng = sorted(set(" ".join(gold.values()).split())), random.Random(1)
    words += [f"{n}other" for n in range(2 * len(words))]
    random_counts = evaluate_labels([rng.sample(words, 10) for _ in range(300)], gold).status_counts
    assert random_counts["clear"] <= 30
    real = evaluate_labels([labels(topic) for topic in gold], gold)
    assert real.status_counts["clear"] == topics


@pytest.mark.parametrize(
    ("labels", "gold", "expected"),
    [
        ([["green tea", "cup"]], {"Tea": "a cup of green tea"}, ["clear"]),
        ([["tea"], ["beans"]], {"Tea": "green tea", "Coffee": "roast beans"}, ["clear"] * 2),
        ([["tea", "leaf"]] * 3, {"Tea": "tea leaf", "Coffee": "roast beans"}, ["clear"] * 3),
        ([["cup"]], {"Tea": "cup of tea", "Coffee": "cup of coffee"}, ["doubtful"]),
        ([["cup", "final", "goal", "league"]], {"Tea": "cup of tea"}, ["doubtful"]),
        ([["The world cup final"]], {"Tea": "cup of tea", "Coffee": "beans"}, ["doubtful"]),
        ([["All about brewing tea"]], {"Tea": "cup of tea", "Coffee": "beans"}, ["clear"]),
        ([["login"], []], {"Tea": "cup of tea"}, ["unmatched"] * 2),
    ],
)
def test_the_smallest_cases(labels, gold, expected):
    assert list(evaluate_labels(labels, gold).status.values()) == expected


def test_a_direct_mapping_that_the_scores_contradict_is_called_out():
    gold = {"Tea": "a cup of green tea", "Coffee": "a cup of roast beans"}
    labels = [["green tea"], ["roast beans", "cup"], ["beans"], ["tea"]]
    result = evaluate_labels(labels, gold, mapping={0: "Coffee", 1: "Tea", 2: "Coffee"})
    assert list(result.status.values()) == ["unmatched", "unmatched", "clear", "unmatched"]
    assert result.contradicted == {"0": "Tea", "1": "Coffee"}
    assert "contradict your mapping of 2 clusters: 0 fits Tea better than Coffee" in result.text()
    assert result.diagnosis.junk == ()


def test_no_cluster_is_moved_just_to_fill_a_topic():
    gold = {"Tea": "green tea leaf pot", "Coffee": "roast beans in a mug"}
    result = evaluate_labels([["green", "tea"], ["tea", "leaf", "pot", "mug"]], gold)
    assert (result.mapping, result.moved) == ({"0": "Tea", "1": "Tea"}, {})
    assert result.diagnosis.missing == ("Coffee",)


def test_where_clusters_have_a_topic_each_a_doubtful_one_moves_and_says_why():
    gold, clean, labels = planted(0, size=100)
    torn = [f"0x{n}own" for n in range(6)] + ["99x0own", "99x1own", "99x2own"]
    result = evaluate_labels({**clean, "99": torn, "98": labels("T1")}, gold)
    assert (result.mapping["99"], result.status["99"]) == ("T99", "doubtful")
    assert result.moved == {"99": "T0 scores higher, but is the topic of cluster 0"}
    assert "99 → T99 (T0 scores higher" in result.text()
    assert result.mapping["98"] == result.mapping["1"] == "T1"


@pytest.mark.parametrize("scorer", ["tfidf", "lesk"])
def test_the_beginnings_of_words_alone_cover_no_topic(scorer, cases):
    cases = cases / "0.2.0"
    result = evaluate_labels(cases / "prefix.csv", EXAMPLES / "topics.gold", scorer=scorer)
    assert (result.status["0"] != "clear", result.diagnosis.missing) == (True, ("Gardening",))
    runs = cases / "run-new.csv", cases / "run-old.csv"
    changes = evaluate_labels(*runs, source="labels", scorer=scorer).changes
    assert (changes.vanished, changes.new, len(changes.survived)) == (("0",), ("0",), 3)


@pytest.mark.parametrize("scorer", ["semantic", "hybrid"])
def test_politics_does_not_survive_as_police_by_meaning_either(scorer, cases, model):
    runs = cases / "0.2.0/run-new.csv", cases / "0.2.0/run-old.csv"
    changes = evaluate_labels(*runs, source="labels", scorer=scorer).changes
    assert (changes.vanished, changes.new, len(changes.survived)) == (("0",), ("0",), 3)


def test_crowding_is_the_pairs_that_share_a_topic_over_those_that_chance_gives():
    def crowding(strength):
        evidence = MatchEvidence("tfidf, texts", strength, candidates_by(strength), {}, 1)
        terms = evidence.whole_terms(np.zeros((4, 3)))
        return np.exp(terms["log crowding"])

    # Of six pairs, chance gives two the same one of three topics. Two are added to each count.
    assert crowding(np.eye(3)[[0, 0, 0, 0]]) == pytest.approx((6 + 2) / (2 + 2))
    assert crowding(np.eye(3)[[0, 0, 1, 2]]) == pytest.approx((1 + 2) / (2 + 2))


def test_a_doubtful_survival_is_listed_apart():
    old = {"beer": ["hops", "malt", "keg", "ale"], "wine": ["grape", "cork", "red", "cellar"]}
    text = evaluate_labels(
        [old["beer"], ["grape", "hops", "malt", "cork"]], old, source="labels"
    ).text()
    assert "Topics that survived (1): beer → 0" in text
    assert "Topics that may have survived, in a doubtful cluster (1): wine → 1" in text


def test_a_small_score_is_not_shown_as_no_score():
    assert [score_text(x, 0.5) for x in (0.0004, -0.0004, 0)] == ["0.0004", "-0.0004", "0"]
