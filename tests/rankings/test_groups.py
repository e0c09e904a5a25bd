"""A list for each document or query."""

import json
import re

import numpy as np
import polars as pl
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics

from goldkey import InputError, evaluate_ranking

DOCUMENTS = st.sampled_from([f"d{n}" for n in range(8)])
QUERIES = st.sampled_from(["q1", "q2", "q3", "q4"])
RUNS = st.dictionaries(QUERIES, st.lists(DOCUMENTS, min_size=1, unique=True), min_size=1)
QRELS = st.dictionaries(QUERIES, st.dictionaries(DOCUMENTS, st.integers(0, 3), min_size=1))
TREC_NAMES = {
    "average_precision": "map",
    "precision_at_5": "P_5",
    "recall_at_5": "recall_5",
    "ndcg": "ndcg",
    "ndcg_at_5": "ndcg_cut_5",
    "reciprocal_rank": "recip_rank",
}


def scored(lists):
    return {q: {item: -float(rank) for rank, item in enumerate(x)} for q, x in lists.items()}


def matches(lists, qrels):
    return any(set(docs) & set(qrels.get(query, ())) for query, docs in lists.items())


def sample(groups=30, size=20):
    random = np.random.default_rng(0)
    truth = np.tile(np.arange(size) < 4, groups)
    scores = {
        name: random.normal(size=len(truth)) + s * truth for name, s in (("a", 1.5), ("b", 1))
    }
    frame = pl.DataFrame({"doc": np.arange(groups).repeat(size), "truth": truth, **scores})
    return frame.with_columns(pl.col("a", "b").round(1)).sample(fraction=1, shuffle=True, seed=0)


@given(RUNS, QRELS)
def test_figures_equal_pytrec_evals(lists, qrels):
    pytrec_eval = pytest.importorskip("pytrec_eval")
    assume(matches(lists, qrels) and any(any(grades.values()) for grades in qrels.values()))
    theirs = pytrec_eval.RelevanceEvaluator(qrels, set(TREC_NAMES.values())).evaluate(scored(lists))
    result = evaluate_ranking(scored(lists), qrels, at=5)
    rows = {row["group"]: row for row in result.group_table().iter_rows(named=True)}
    assert rows.keys() == theirs.keys()
    for ours, name in TREC_NAMES.items():
        assert [rows[q][ours] for q in theirs] == pytest.approx([x[name] for x in theirs.values()])
        assert result.table()[ours][0] == pytest.approx(np.mean([x[name] for x in theirs.values()]))


@given(RUNS, RUNS, QRELS)
def test_a_run_does_not_depend_on_the_runs_beside_it(mine, other, qrels):
    qrels = {query: {**grades, "d0": 1} for query, grades in qrels.items()}
    assume(matches(mine, qrels) and set(other) & set(qrels))
    alone, beside = (
        evaluate_ranking(runs, qrels, missing="count", at=5).rankings[-1]
        for runs in (scored(mine), {"other": scored(other), "mine": scored(mine)})
    )
    for key in ("average_precision", "precision_at", "recall_at", "ndcg", "reciprocal_rank"):
        assert beside.figures[key] == pytest.approx(alone.figures[key])


def test_tied_groups_equal_each_judged_alone():
    frame = sample(groups=5)
    table = evaluate_ranking(frame, score="a", group="doc", at=3).group_table()
    for row in table.iter_rows(named=True):
        alone = evaluate_ranking(frame.filter(doc=int(row["group"])).drop("doc"), score="a", at=3)
        right = alone.table().select(pl.exclude("ranking", "^.*_(low|high)$")).row(0, named=True)
        assert {name: row[name] for name in right} == pytest.approx(right)


def test_many_groups_give_about_students_interval_and_a_permutation_test():
    frame = sample()
    result = evaluate_ranking(frame, score=["a", "b"], group="doc")
    parts = frame.partition_by("doc")
    a, b = ([metrics.average_precision_score(x["truth"], x[name]) for x in parts] for name in "ab")
    students = tuple(stats.ttest_1samp(a, 0).confidence_interval())
    assert result["a"].average_precision_ci == pytest.approx(students, abs=0.01)
    theirs = stats.permutation_test([np.subtract(a, b)], np.sum, permutation_type="samples", rng=0)
    assert result.comparisons[0].p == pytest.approx(theirs.pvalue, abs=0.005)
    assert "a has the largest mean AP" in result.text()
    fpr, tpr = result.study.roc("a")
    assert np.trapezoid(tpr, fpr) == pytest.approx(result["a"].auc, abs=0.005)
    assert len(result.figure().axes) == 2  # No ROC curve.


def test_groups_that_all_differ_alike_get_a_sign_test():
    qrels = {f"q{n}": {"x": 1} for n in range(8)}
    runs = {name: scored(dict.fromkeys(qrels, name)) for name in ("xy", "yx")}
    result = evaluate_ranking(runs, qrels)
    assert (result.comparisons[0].p, result.comparisons[0].winner) == (2 / 2**8, "xy")
    assert result["xy"].average_precision_ci[0] < 0.7


def test_two_queries_are_too_few_to_be_significant():
    runs = {"a": scored({"1": "xyz", "2": "xyz"}), "b": scored({"1": "yzx", "2": "yxz"})}
    result = evaluate_ranking(runs, {"1": {"x": 1}, "2": {"x": 1}})
    assert result.comparisons[0].p == 0.5
    assert "No difference can be significant in fewer than 6 groups" in result.text()


def test_short_lists_show_only_what_their_rivals_cannot_change():
    runs = {"a": scored({"1": "abcde", "2": "abcde"}), "b": scored({"1": "vwxyz", "2": "vwxyc"})}
    result = evaluate_ranking(runs, {"1": {"a": 1}, "2": {"c": 1}})
    assert not re.search("AUC|Best F1|Youden|@10", result.text(everything=True))
    assert result.study.trace("a").lengths.max() == result.study.band("b").lengths.max() == 5


def test_groups_with_nothing_to_find_and_groups_in_no_list():
    run = scored({"found": "ab", "barren": "ab"})
    qrels = {"found": {"a": 1}, "barren": {"a": 0}, "skipped": {"a": 1}}
    result = evaluate_ranking(run, qrels)
    assert (result.best.average_precision, result.best.auc) == (1 / 2, 1)
    assert (result.groups.without_positives, result.groups.absent) == (("barren",), ("skipped",))
    assert "in 1 group: 'barren'" in result.text()
    counted = evaluate_ranking(run, qrels, missing="count")
    assert (counted.best.average_precision, counted.groups.without_positives) == (
        1 / 3,
        ("barren",),
    )
    assert counted.group_table()["positives"].to_list() == [1, 0, 1]


def test_unfound_keyphrases_count_unless_ignored():
    ranked = {"doc": ["A", "A"], "term": ["tea", "cup"], "score": [2, 1]}
    gold = {"doc": ["A", "A"], "term": ["tea", "kettle"]}
    assert evaluate_ranking(ranked, gold, group="doc").best.average_precision == 0.5
    assert evaluate_ranking(ranked, gold, group="doc", missing="ignore").best.average_precision == 1
    lexicon = evaluate_ranking(ranked, ["tea", "kettle"], group="doc")
    assert (lexicon.missing, lexicon.best.average_precision) == ("ignore", 1)


def test_the_command(run, cases, tmp_path):
    files = cases / "rankings/per-document.tsv", "--gold", cases / "rankings/per-document-gold.tsv"
    assert "'doc'" in run("roc", *files, status=2).stderr
    options = "--group", "doc", "--json", "--table", "--save-groups", "a.csv", "--report", "a.html"
    found = json.loads(run("roc", *files, *options).stdout)
    assert found["rankings"][0]["average_precision"] == 0.5
    assert [row["auc"] for row in found["groups"]["figures"]] == [0.5, 0]
    assert [row["tp"] for row in found["tables"]["score"]] == [0, 1, 1, 0, 1]
    assert pl.read_csv(tmp_path / "a.csv")["group"].to_list() == ["A", "B"]


def test_there_is_no_group_table_without_groups():
    with pytest.raises(InputError, match="group="):
        evaluate_ranking(["a", "b"], ["a"]).group_table()


TIED = st.dictionaries(
    st.sampled_from(["d1", "d10", "d2", "D3", "é", "z"]), st.integers(0, 2), min_size=1
)


@given(TIED, TIED, TIED, TIED)
def test_tied_runs_equal_pytrec_evals(first, second, other, grades):
    pytrec_eval = pytest.importorskip("pytrec_eval")
    qrels = {"1": {**grades, "d2": 1}, "2": {"z": 2, "d1": 1}}
    run = {"1": first, "2": second}
    assume(matches(run, qrels))
    theirs = pytrec_eval.RelevanceEvaluator(qrels, set(TREC_NAMES.values())).evaluate(run)
    runs = {"a": run, "b": {"1": other}}
    table = evaluate_ranking(runs, qrels, at=5).group_table().filter(ranking="a")
    for ours, name in TREC_NAMES.items():
        assert table[ours].to_list() == pytest.approx([theirs[q][name] for q in table["group"]])


def test_the_figure_that_orders_groups_has_an_interval():
    result = evaluate_ranking(sample(), score="a", group="doc", by="ndcg@10")
    values = result.group_table()["ndcg_at_10"].to_numpy()
    low, high = stats.ttest_1samp(values, 0).confidence_interval()
    assert result.best.ndcg_at_ci[10] == pytest.approx((low, high), abs=0.01)
    low, high = result.best.ndcg_at_ci[10]
    assert f"(95% interval {low:.4f}–{high:.4f})" in result.text()
