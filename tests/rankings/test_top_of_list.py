"""Figures of the top of a list, their intervals and tests, and what the verdict makes of them."""

import itertools
import math
import re

import numpy as np
import polars as pl
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn import metrics

from goldkey import InputError, evaluate_ranking
from goldkey.rankings import metrics as figures

OWN = ("average_precision", "precision_at", "recall_at", "f1_at", "ndcg", "ndcg_at")
OWN += ("reciprocal_rank", "best_f1", "average_precision_ci", "precision_at_ci")
LETTERS = st.sampled_from("abcdefghijkl")
SCORED = st.dictionaries(LETTERS, st.integers(0, 4), min_size=1)


def sample(seed=0, size=2000, **strengths):
    random = np.random.default_rng(seed)
    truth = random.random(size) < 0.15
    scores = {name: random.normal(size=size) + s * truth for name, s in strengths.items()}
    return pl.DataFrame({"truth": truth, **scores})


def words(result):
    return " ".join(result.text().split())


@given(SCORED, SCORED, st.sets(LETTERS, min_size=1))
def test_a_list_does_not_depend_on_the_lists_beside_it(mine, other, gold):
    assume(gold & set(mine))
    options = {"gold": sorted(gold), "missing": "count", "at": [1, 3, 20], "resamples": 100}
    alone = evaluate_ranking({"mine": mine}, **options)["mine"]
    beside = evaluate_ranking({"other": other, "mine": mine}, **options)["mine"]
    assert [beside.figures[key] for key in OWN] == [alone.figures[key] for key in OWN]
    assert beside.precision_at_range == alone.precision_at_range


def test_a_list_gets_no_credit_for_items_that_it_lacks():
    lists = {"short": ["a", "x"], "long": list("yzbcd"), "empty": ["q"]}
    for missing in ("ignore", "count"):
        result = evaluate_ranking(lists, list("abcd"), missing=missing, at=7)
        assert [r.recall_at[7] for r in result.rankings] == [0.25, 0.75, 0]
        assert [r.average_precision for r in result.rankings] == pytest.approx([0.25, 43 / 120, 0])
        assert [r.best_f1.n for r in result.rankings] == [1, 5, 0]
        assert result.study.trace("short").recall.max() == 0.25


def test_a_list_of_hits_alone():
    result = evaluate_ranking(list("ace"), list("abcde"), missing="count")
    assert (result.by, result.best.average_precision) == ("average_precision", 0.6)
    assert result.best.auc is result.to_dict()["rankings"][0]["auc"] is None
    assert "there is no AUC" in result.text()
    assert len(result.figure().axes) == 2
    with pytest.raises(InputError, match="AUC needs a list with both"):
        evaluate_ranking(list("ace"), list("abcde"), by="auc")


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 2)), min_size=2, max_size=6))
def test_ndcg_and_reciprocal_rank_are_means_over_tie_orders(rows):
    grades, scores = map(np.array, zip(*rows, strict=True))
    assume(grades.any() and not grades.all())
    items = [f"item {n}" for n in range(len(rows))]
    found = evaluate_ranking(
        {"item": items, "score": scores}, {"item": items, "grade": grades}, at=3, resamples=100
    ).best
    assert found.ndcg == pytest.approx(metrics.ndcg_score([grades], [scores]))
    assert found.ndcg_at[3] == pytest.approx(metrics.ndcg_score([grades], [scores], k=3))
    orders = [list(order) for order in itertools.permutations(range(len(rows)))]
    firsts = [(grades[sorted(x, key=lambda row: -scores[row])] > 0).argmax() + 1 for x in orders]
    assert found.reciprocal_rank == pytest.approx(np.mean(1 / np.array(firsts)))
    shuffled = [metrics.average_precision_score(grades > 0, order) for order in orders[:24]]
    if len(orders) <= 24:
        assert found.chance_average_precision == pytest.approx(np.mean(shuffled))


def test_intervals_and_tests_agree_with_a_plain_bootstrap():
    frame = sample(size=3000, a=1.2, b=1)
    truth, a, b = frame["truth"].to_numpy(), frame["a"].to_numpy(), frame["b"].to_numpy()

    def of(scores, rows):
        hits = truth[rows][np.argsort(-scores[rows])]
        return (hits.cumsum() / np.arange(1, len(hits) + 1))[hits].mean(), hits[:300].mean()

    draws = np.random.default_rng(1).integers(3000, size=(1000, 3000))
    first, second = (np.array([of(scores, rows) for rows in draws]) for scores in (a, b))
    result = evaluate_ranking(frame, score=["a", "b"], at=300, resamples=4000)
    intervals = result["a"].average_precision_ci, result["a"].precision_at_ci[300]
    widths = [(high - low) / 3.92 for low, high in intervals]
    assert widths == pytest.approx(first.std(axis=0), rel=0.1)
    tests = (result.tests[name][0] for name in ("average_precision", "precision_at_300"))
    errors = [test.difference / test.z for test in tests]
    assert errors == pytest.approx((first - second).std(axis=0), rel=0.1)


def test_only_the_seed_changes_a_permutation_test():
    frame = sample(a=1, b=0.8).with_columns(pl.col("a", "b").round(1))

    def drawn(frame, score=("a", "b"), **options):
        result = evaluate_ranking(frame, score=score, by="ap", **options)
        return abs(result.comparisons[0].z), result.comparisons[0].p

    assert drawn(frame) == drawn(frame.reverse()) == drawn(frame, score=["b", "a"])
    assert all(x != y for x, y in zip(drawn(frame), drawn(frame, seed=1), strict=True))


def test_a_perfect_top_still_has_an_interval():
    found = evaluate_ranking(-np.arange(200), truth=np.arange(200) < 50, at=10).best
    assert found.precision_at_ci[10] == pytest.approx((10 / (10 + 1.96**2), 1), abs=1e-4)
    assert found.average_precision_ci == pytest.approx((50 / (50 + 1.96**2), 1), abs=1e-4)


def test_a_gap_that_no_permutation_reaches():
    scores = {"right": -np.arange(400), "wrong": np.arange(400)}
    result = evaluate_ranking(scores, truth=np.arange(400) < 200, score=list(scores), by="p@10")
    (test,) = result.comparisons
    assert test.winner == "right"
    assert test.p < 1e-4  # Below what a count of 1,000 permutations can give.


def test_less_than_half_a_hit_in_the_top_is_not_significant():
    truth = np.arange(400) < 100
    scores = {"a": np.arange(400) < 100, "b": np.arange(400) < 104}  # P@10 is 1 and 100 / 104.
    scores = {name: tied.astype(int) for name, tied in scores.items()}
    assert evaluate_ranking(scores, truth=truth, score=["a", "b"], by="p@10").comparisons[0].p == 1


def test_one_swap_deep_in_a_list_is_not_significant():
    scores = {"a": -np.arange(4000), "b": -np.arange(4000)}
    scores["b"][[2000, 2001]] = -2001, -2000
    result = evaluate_ranking(scores, truth=np.arange(4000) % 2 == 0, score=["a", "b"], by="ap")
    assert result.comparisons[0].p > 0.3


@pytest.mark.parametrize("key", figures.METRICS)
def test_every_figure_can_order_and_be_tested(key):
    by = f"{key}_50" if key.endswith("_at") else key
    result = evaluate_ranking(sample(weak=0, strong=3), score=["weak", "strong"], by=by)
    assert result.table()[by].is_sorted(descending=True)
    assert (result.best.name, result.comparisons[0].figure) == ("strong", by)
    # A single first hit is too little to test.
    assert result.comparisons[0].winner == (None if key == "reciprocal_rank" else "strong")


def test_the_spellings_of_by():
    for by in ("P@50", "p_50", "precision@50", "precision_at_50", "precision-at-50"):
        assert evaluate_ranking(sample(score=1), by=by, at=5).by == "precision_at_50"
    for by in ("precision", "ap@5", "p@0"):
        with pytest.raises(InputError, match=r"precision@N|1 or more"):
            evaluate_ranking(sample(score=1), by=by)


def test_a_figure_registers_once(monkeypatch, tmp_path):
    def r_precision(steps, _):
        taken = (steps.each(steps.positives) - steps.above).clip(0, steps.size)
        return steps.total(figures.ratio(steps.hits * taken, steps.size)) / steps.positives

    monkeypatch.setitem(figures.METRICS, "r_precision", figures.Metric("R-prec", r_precision))
    frame = sample(weak=0.3, strong=2)
    result = evaluate_ranking(frame, score=["weak", "strong"], by="r_precision")
    right = frame.top_k(frame["truth"].sum(), by="strong")["truth"].mean()
    assert result.best.r_precision == result.table()["r_precision"][0] == pytest.approx(right)
    assert result.to_dict()["rankings"][1]["r_precision"] == pytest.approx(right)
    assert result.comparisons[0].winner == "strong"
    result.export(tmp_path / "a.md")
    assert "R-prec" in result.text()
    assert "R-prec" in (tmp_path / "a.md").read_text("utf-8")
    halves = frame.with_columns(half=pl.int_range(2000) % 2)
    grouped = evaluate_ranking(halves, score="strong", group="half")
    assert grouped.group_table()["r_precision"].to_list() == pytest.approx([right] * 2, abs=0.05)


def test_the_verdict_says_when_the_auc_and_the_top_disagree(data):
    options = {"truth": "b.TP", "score": ["am.MI", "f"], "at": 100}
    result = evaluate_ranking(data / "krenn/pp-verb.tsv", **options)
    assert "am.MI has the largest AUC" in words(result)
    assert "leaders: f is ahead in P@100 (0.2700 against 0.1900, not significant" in words(result)
    assert "disagree" not in words(result)
    result = evaluate_ranking(data / "krenn/pp-verb.tsv", by="p@100", **options)
    assert "f has the largest P@100" in words(result)
    assert "disagree: am.MI is ahead in AUC (0.7648 against 0.6243, significant)" in words(result)
    assert "disagree" not in evaluate_ranking(sample(a=3, b=0), score=["a", "b"]).text()


def test_rankings_that_are_alike_are_shown_and_counted_once():
    frame = sample(ll=1.4, pmi=1, dice=0.9).with_columns(tmi=pl.col("ll").exp())
    without = evaluate_ranking(frame, score=["ll", "pmi", "dice"])
    result = evaluate_ranking(frame, score=["tmi", "pmi", "dice", "ll"])
    tests = {(pair.a, pair.b): pair for pair in result.comparisons}
    assert tests["tmi", "pmi"].p_adjusted == without.comparisons[0].p_adjusted
    assert (tests["pmi", "ll"].z, tests["pmi", "ll"].winner) == (-tests["tmi", "pmi"].z, "ll")
    assert tests["tmi", "ll"].verdict == "tmi and ll rank alike"
    assert (result["ll"].same_as, result["tmi"].same_as) == ("tmi", None)
    assert "tmi and ll tie for the largest AUC" in result.text()
    assert "tmi = ll " in result.text()
    # Each keeps its own best threshold.
    cuts = [result[name].best_f1.threshold for name in ("ll", "tmi")]
    assert cuts[1] == pytest.approx(math.exp(cuts[0]))
    assert all(f" at {cut:.6g} " in result.text() for cut in cuts)
    assert "tmi = ll  pmi " in result.text()  # Among the paired tests too.


def test_a_significant_gain_too_small_to_see():
    truth = np.arange(4000) % 2 == 0
    first = -np.arange(4000.0)
    second = np.where(truth & (np.arange(4000) >= 3900), first - 1.5, first)
    result = evaluate_ranking({"a": first, "b": second}, truth=truth, score=["a", "b"])
    assert result.comparisons[0].verdict == "a is better than b, but by less than 0.0001"
    assert "than b, but by less than 0.0001: too little to see" in words(result)


def test_sixteen_measures_fit_one_screen():
    strengths = {f"measure{n}": 0.5 + n / 20 for n in range(16)}
    frame = sample(size=400, **strengths)
    result = evaluate_ranking(frame, score=list(strengths), by="ap", at=100, resamples=100)
    lines = result.text().splitlines()
    assert len(lines) <= 35
    assert "has the largest AP" in "".join(lines[:4])
    assert "Paired tests of P@100" in result.text(everything=True)
    found = result.to_dict()
    assert (found["by"], len(found["comparisons"])) == ("average_precision", 120)
    assert found["rankings"][0].keys() >= {"average_precision_ci", "ndcg", "reciprocal_rank"}


def test_the_band_of_the_precision_plot():
    result = evaluate_ranking(sample(score=1), at=2000)
    lengths, low, high = result.study.band("score")
    precision = result.curves["score"].tp_at(lengths) / lengths
    assert ((low <= precision) & (precision <= high)).all()
    share = result.best.precision_at[2000]
    assert high[-1] - low[-1] == pytest.approx(3.92 * math.sqrt(share * (1 - share) / 2000), 0.1)
    assert len(result.figure("precision").axes[0].collections) == 1


def test_a_papers_table_has_the_users_names_and_columns(run, tmp_path):
    frame = sample(a=0.5, b=2)
    frame.write_csv(tmp_path / "a.csv")
    options = "--score=a --score=b --name=RAKE --name=Ours --show=f1@5 --show=f1@300"
    run("roc", "a.csv", *options.split(), "--export", "a.md")
    header, _, first, second, *_ = (tmp_path / "a.md").read_text("utf-8").splitlines()
    assert header == "| Ranking | F1@5 | F1@300 |"
    f1 = 2 * frame.top_k(300, by="a")["truth"].sum() / (300 + frame["truth"].sum())
    assert first.startswith("| Ours | **")
    assert re.fullmatch(rf"\| RAKE \| .* \| {f1:.4f}† \|", second)
    with pytest.raises(InputError, match="each of the 2 rankings, in this order: 'a', 'b'"):
        evaluate_ranking(frame, score=["a", "b"], name="RAKE")


def test_gold_items_in_no_list_are_named(run, tmp_path):
    result = evaluate_ranking(["tea", "cup"], ["tea", "kettle"])
    assert "No list holds 'kettle'" in words(result)
    assert result.to_dict()["missing_items"] == [{"item": "kettle"}]
    (tmp_path / "run.txt").write_text("1 Q0 a 1 2 x\n1 Q0 b 2 1 x\n")
    (tmp_path / "qrels.txt").write_text("1 0 a 1\n1 0 c 1\n")
    run("roc", "run.txt", "--gold", "qrels.txt", "--save-missing", "a.csv")
    assert pl.read_csv(tmp_path / "a.csv").rows() == [(1, "c")]


def test_recall_says_what_it_is_out_of():
    ranked, gold = list("axby"), list("abc")
    caveat = "Recall is out of the 2 listed positives, not the gold's 3."
    assert caveat in evaluate_ranking(ranked, gold).text()
    assert "Recall is" not in evaluate_ranking(ranked, gold, missing="count").text()


def test_tables_for_a_paper(tmp_path):
    frame = sample(a_1=2, b=0.5).with_columns(c=pl.col("a_1") * 2)
    result = evaluate_ranking(frame, score=["b", "a_1", "c"], at=100)
    for name in ("a.tex", "a.md"):
        result.export(tmp_path / name)
    latex, markdown = ((tmp_path / name).read_text("utf-8") for name in ("a.tex", "a.md"))
    assert r"Ranking & AUC & 95\% CI & AP & P@100 \\" in latex
    assert rf"a\_1 = c & \textbf{{{result['c'].auc:.4f}}}" in latex
    assert r"\toprule" in latex
    assert f"| b | {result['b'].auc:.4f}† |" in markdown
    assert "† Worse than the best" in markdown


def test_a_random_list_is_not_taken_for_a_good_one():
    sentence = "holds 0.5, which is what the same items get in random order"
    assert sentence in words(evaluate_ranking(sample(score=0)))
    assert sentence not in words(evaluate_ranking(sample(score=1)))


def test_the_hint_to_reverse_one_ranking_spares_the_others():
    frame = sample(good=1, backwards=-1)
    (alone,) = evaluate_ranking(frame, score="backwards").notes
    (beside,) = evaluate_ranking(frame, score=["good", "backwards"]).notes
    assert alone.endswith("add lower_is_better=True")
    assert beside.endswith("name the file or column in lower_is_better")


def test_many_rankings_are_tested_only_by_the_verdicts_figure():
    frame = sample(size=400, **{f"m{n}": 1 for n in range(21)})
    # One ranking has the best top, and the worst of the rest.
    frame = frame.with_columns(m0=(pl.int_range(400) < 100) * pl.col("truth").cast(float))
    result = evaluate_ranking(frame, score=frame.columns[1:], at=10)
    assert re.search(r"is ahead in \S+ \([\d.]+ against [\d.]+\)", words(result))
    assert [column.name for column in result._compared] == ["auc"]
