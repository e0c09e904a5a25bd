"""What `roc` makes of a marked sample, against hand arithmetic and the whole gold."""

import numpy as np
import polars as pl
import pytest

from goldkey import InputError, draw_sample, evaluate_ranking
from goldkey.sheets.agreement import alpha

SCORES = ["good", "weak", "tied"]


def figures(result):
    return result.table().sort("ranking").drop("ranking").to_numpy()


@pytest.fixture(scope="module")
def sheet(listed, marked):
    return marked(draw_sample(listed, score=SCORES[:2], size=300))


def test_a_uniform_sample_by_hand():
    # The top four hold a marked hit and a marked miss, so half of the other two are hits.
    gold = {"item": list("acegi"), "mark": list("YNYNN")}
    result = evaluate_ranking(list("abcdefghij"), pl.DataFrame(gold), unjudged="sample", at=[1, 4])
    assert (result.best.items, result.best.positives, result.estimate.marks) == (10, 4, 5)
    assert result.best.precision_at == pytest.approx({1: 1, 4: 0.5})
    assert result.best.precision_at_ci[1] == (1, 1)
    assert result.best.precision_at_ci[4] == (0.25, 0.75)


def test_estimates_are_unbiased_and_their_intervals_cover(listed, marked):
    """The tied ranking has no say in the samples."""
    options = {"score": ["good", "tied"], "at": [100, 1000]}
    truth = evaluate_ranking(listed, truth="right", **options).table().sort("ranking")
    sheets = (marked(draw_sample(listed, score="good", size=250, seed=seed)) for seed in range(60))
    tables = pl.concat(evaluate_ranking(listed, x, **options).table() for x in sheets)
    for name in ("auc", "average_precision", "precision_at_100", "precision_at_1000"):
        for ranking, true in truth["ranking", name].rows():
            own = tables.filter(ranking=ranking)
            assert abs(own[name].mean() - true) < 3 * own[name].std() / len(own) ** 0.5
            assert ((own[f"{name}_low"] <= true) & (true <= own[f"{name}_high"])).mean() > 0.85


@pytest.mark.parametrize("missing", ["ignore", "count"])
def test_nearly_every_mark_gives_the_whole_golds_figures(listed, missing):
    """With ties, grades, a list that lacks items, and a right item that no list holds."""
    part = listed.head(400).with_columns(grade=pl.col("right") * (1 + (pl.col("good") > 1)))
    lists = {
        "tied": dict(part["item", "tied"].rows()),
        "cut": dict(part["item", "good"][:250].rows()),
    }
    gold = pl.concat(
        [part["item", "grade"], pl.DataFrame({"item": "lost", "grade": 1})], how="vertical_relaxed"
    )
    last = part.filter(~pl.col("right"))[-1, "item"]
    options = {"truth": "grade", "missing": missing, "at": [10, 100, 300], "by": "ap"}
    whole = evaluate_ranking(lists, gold, **options)
    estimated = evaluate_ranking(lists, gold.remove(item=last), unjudged="sample", **options)
    for column in whole.settings.columns:
        for name in lists:
            assert estimated[name].value(column) == pytest.approx(
                whole[name].value(column), abs=0.006
            )


def test_the_partial_auc_is_that_of_the_weighted_marks(listed, sheet):
    from sklearn.metrics import roc_auc_score

    result = evaluate_ranking(listed, sheet, score="good")
    judged, stand_ins = result.judged, 1 / result.judged.inclusion - 1
    weights = 1 + stand_ins * (3000 - 300) / stand_ins.sum()
    scores = judged.rankings[0].scores
    expected = roc_auc_score(judged.truth, scores, sample_weight=weights, max_fpr=0.1)
    assert result.best.partial_auc_mcclish == pytest.approx(expected)


def test_recall_is_in_doubt_where_the_top_has_no_mark():
    gold = pl.DataFrame({"item": [str(n) for n in range(10, 200, 10)], "mark": [*"YN" * 9, "N"]})
    best = evaluate_ranking(list(map(str, range(200))), gold, unjudged="sample", at=5).best
    assert best.recall_at_ci[5][0] == 0 and best.recall_at_ci[5][1] >= 5 / 95


def test_one_marked_positive_is_too_few_to_correct_a_bias():
    gold = pl.DataFrame({"item": list("bdfhj"), "mark": list("NNYNN")})
    best = evaluate_ranking(list("abcdefghij"), gold, unjudged="sample").best
    assert (best.average_precision, best.auc) == pytest.approx((1 / 3, 0.5))


def test_a_sheet_with_no_yes_is_named_as_the_cause(listed, sheet):
    with pytest.raises(InputError, match="has no Y"):
        evaluate_ranking(listed, sheet.with_columns(mark=pl.lit("N")), score="good")


def test_a_sheet_of_every_item_is_a_whole_gold(listed, marked):
    short = listed.head(200)
    result = evaluate_ranking(short, marked(draw_sample(short, score="good")), score="good")
    assert result.estimate is None
    assert result.best.auc == evaluate_ranking(short, truth="right", score="good").best.auc


def test_the_result_says_that_it_is_estimated(listed, sheet):
    result = evaluate_ranking(listed, sheet, score=SCORES)
    assert "estimates from 300 marks" in result.text()
    assert (result.by, result.best.name, result.best.items) == ("average_precision", "good", 3000)
    assert result.comparisons[0].winner == "good"
    low, high = result.to_dict()["estimate"]["positives_ci"]
    assert low < listed["right"].sum() < high


def test_curves_pages_and_the_walk_are_of_the_whole_list(listed, sheet):
    result = evaluate_ranking(listed, sheet, score=SCORES)
    x, y = result.study.roc("good")
    assert (x[0], y[0], x[-1], y[-1]) == (0, 0, 1, 1)
    assert min(np.diff(x).min(), np.diff(y).min()) >= 0
    assert np.trapezoid(y, x) == pytest.approx(result["good"].auc, abs=0.05)
    walk = result.walk("good")
    ranks = listed.with_columns(rank=pl.col("good").rank(descending=True)).join(walk, "item")
    assert (ranks["tp"] + ranks["fp"]).to_list() == ranks["rank"].to_list()
    assert "300 marks" in result.to_html()


def test_the_order_of_the_rows_changes_nothing(listed, sheet):
    first = evaluate_ranking(listed, sheet, score=SCORES)
    second = evaluate_ranking(listed.reverse(), sheet.sort("mark", "item"), score=SCORES)
    assert figures(second) == pytest.approx(figures(first))


def test_the_blend_learns_from_the_sheet(listed, sheet):
    result = evaluate_ranking(listed, sheet, score=SCORES, blend=True)
    assert len(result.blend_table()) == 3000
    assert result["blend"].average_precision > result["tied"].average_precision


def test_strata_are_estimated_too(listed, sheet):
    halves = listed.with_columns(half=pl.int_range(3000) % 2)
    result = evaluate_ranking(halves, sheet, score="good", strata="half")
    for half, stratum in enumerate(result.strata):
        alone = evaluate_ranking(halves.filter(half=half), sheet, score="good").best
        assert (stratum.items, stratum.positives) == (1500, alone.positives)
        assert stratum.evaluation.best.average_precision == pytest.approx(alone.average_precision)


def test_a_list_with_items_that_had_no_chance_is_refused(listed, sheet):
    others = listed.with_columns(pl.col("item").str.replace(r"phrase (.*[05])$", "word $1"))
    with pytest.raises(InputError, match="were not among the 3,000"):
        evaluate_ranking(others, sheet, score="good")


def test_a_sheet_without_its_codes_does_not_pass_for_a_uniform_sample(listed, sheet):
    with pytest.raises(InputError, match="crowd at one end of 'good'"):
        evaluate_ranking(listed, sheet.drop("sample_code"), score="good", unjudged="sample")


def test_krippendorffs_own_binary_example():
    """From "Computing Krippendorff's Alpha-Reliability" (2011)."""
    votes = np.array([[0, 1, 0, 0, 0, 0, 0, 0, 1, 0], [1, 1, 1, 0, 0, 1, 0, 0, 0, 0]])
    assert alpha(votes) == pytest.approx(1 - 19 * 4 / (14 * 6))


def test_alpha_with_gaps_is_nltks():
    from nltk.metrics.agreement import AnnotationTask

    random = np.random.default_rng(0)
    votes = (random.random(60) + random.random((4, 60)) > 1).astype(int)
    votes[random.random(votes.shape) < 0.4] = -1
    data = [(who, item, vote) for (who, item), vote in np.ndenumerate(votes) if vote >= 0]
    assert alpha(votes) == pytest.approx(AnnotationTask(data).alpha())


def test_the_majority_judges_and_a_dissenter_is_named(listed, sheet):
    liked = listed.sort("weak", descending=True)["item"][:300].to_list()
    other = sheet.with_columns(
        mark=pl.col("item").is_in(liked).replace_strict({True: "Y", False: "N"})
    )
    result = evaluate_ranking(listed, [sheet, sheet, other], score=SCORES[:2])
    assert figures(result) == pytest.approx(
        figures(evaluate_ranking(listed, sheet, score=SCORES[:2]))
    )
    agreement = result.to_dict()["agreement"]
    assert set(agreement["disputed"]) == set(sheet.filter(sheet["mark"] != other["mark"])["item"])
    assert list(agreement["winners"].values()) == ["good", "good", "weak"]
    assert "depends on the annotator" in result.text()


def test_annotators_may_share_a_sheet_between_them(listed, sheet):
    both = evaluate_ranking(listed, [sheet[:160], sheet[140:]], score="good")
    assert figures(both) == pytest.approx(figures(evaluate_ranking(listed, sheet, score="good")))
    assert (both.agreement.shared, both.agreement.alpha) == (20, 1)


def test_different_samples_are_not_annotators(listed, marked, sheet):
    other = marked(draw_sample(listed, score="good", size=300, seed=1))
    with pytest.raises(InputError, match="different samples"):
        evaluate_ranking(listed, [sheet, other], score="good")
