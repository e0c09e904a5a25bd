import json

import numpy as np
import polars as pl
import pytest
from scipy.stats import chi2
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.preprocessing import scale

from goldkey import InputError, evaluate_ranking

SCORES = ["dice", "pmi"]


def sample(size=2000):
    """Dice is the better among rare pairs, and PMI among frequent ones."""
    random = np.random.default_rng(0)
    truth, count = random.random(size) < 0.2, random.zipf(1.7, size).clip(max=500)
    dice, pmi = (random.normal(size=size) + 2 * truth * side for side in (count < 3, count >= 3))
    items = [f"pair {n}" for n in range(size)]
    return pl.DataFrame({"item": items, "truth": truth, "count": count, "dice": dice, "pmi": pmi})


def test_each_stratum_is_judged_alone():
    frame = sample()
    result = evaluate_ranking(frame, score=SCORES, strata="count", bands=[3])
    assert [(s.name, s.evaluation.best.name) for s in result.strata] == [
        ("1 to 2", "dice"),
        ("3 to 500", "pmi"),
    ]
    rare = frame.filter(pl.col("count") < 3)
    right = roc_auc_score(rare["truth"], rare["pmi"])
    assert result.table().filter(stratum="1 to 2")["auc"][1] == pytest.approx(right)
    assert result.to_dict()["strata"][0]["rankings"][1]["auc"] == pytest.approx(right)
    assert "the lead goes to dice for 1 to 2; pmi for 3 to 500." in result.text()
    assert "dice is significantly behind for 3 to 500." in result.text()


def test_bands_are_even_and_keep_equal_values_together():
    frame = sample()
    strata = evaluate_ranking(frame, score=SCORES, strata="count").strata
    assert (strata[0].name, strata[0].items) == ("1", (frame["count"] == 1).sum())
    assert (len(strata), sum(stratum.items for stratum in strata)) == (4, 2000)
    assert min(stratum.items for stratum in strata) > 250


def test_strata_of_text_and_of_one_class(tmp_path):
    frame = {"item": list("abcdef"), "truth": [1, 0, 0, 0, 1, 1], "kind": list("xxyyzz")}
    result = evaluate_ranking({**frame, "score": [6, 5, 4, 3, 2, 1]}, strata="kind")
    mixed, barren, hits = result.strata
    assert (mixed.evaluation.best.auc, barren.evaluation, hits.evaluation.best.auc) == (
        1,
        None,
        None,
    )
    assert "score 1.0000 – –" in " ".join(result.text().split())
    result.export(tmp_path / "a.md")
    assert "| z | score | – |" in (tmp_path / "a.md").read_text("utf-8")


def test_strata_within_groups():
    frame = sample().with_columns(doc=pl.int_range(2000) % 10)
    result = evaluate_ranking(frame, score=SCORES, group="doc", strata="count", bands=3)
    rare = evaluate_ranking(frame.filter(pl.col("count") < 3), score=SCORES, group="doc")
    found = result.strata[0].evaluation["dice"].average_precision
    assert found == pytest.approx(rare["dice"].average_precision)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"score": SCORES, "bands": 3}, "no use without strata="),
        ({"score": SCORES, "strata": "count", "bands": range(99)}, "the most is 50"),
        ({"score": "pmi", "blend": True}, "two rankings or more"),
        ({"score": "pmi", "resamples": 5}, "100 or more"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(InputError, match=message):
        evaluate_ranking(sample(), **options)


def test_too_many_rankings_for_their_strata():
    random = np.random.default_rng(0)
    frame = {f"s{n}": random.random(100) for n in range(30)} | {"kind": np.arange(100) % 50}
    with pytest.raises(InputError, match="30 rankings in 50 strata make 21,750 pairs"):
        evaluate_ranking(
            frame,
            truth=np.arange(100) < 50,
            score=list(frame)[:30],
            strata="kind",
            bands=range(1, 50),
        )


def test_the_blends_test_is_the_likelihood_ratios():
    frame = sample().with_columns(pmi=pl.col("pmi").shuffle(0) + 0.2 * pl.col("truth"))
    scores, truth = frame.select(SCORES).to_numpy(), frame["truth"].to_numpy()
    logs = np.sign(scores) * np.log1p(np.abs(scores))
    alone, both = (
        log_loss(truth, LogisticRegression(C=1e9).fit(x, truth).predict_proba(x), normalize=False)
        for x in (logs[:, :1], logs)
    )
    result = evaluate_ranking(frame, score=SCORES, blend=True)
    test = result.against("blend", result.settings.by)["dice"]
    assert test.z is None
    assert test.p == pytest.approx(chi2.sf(2 * (alone - both), 1), rel=0.1)


def test_the_blends_weights_equal_scikit_learns():
    frame = sample()
    result = evaluate_ranking(frame, score=SCORES, blend=True)
    scores = frame.select(SCORES).to_numpy()
    logs = scale(np.sign(scores) * np.log1p(np.abs(scores)))
    theirs = LogisticRegression(tol=1e-10).fit(logs, frame["truth"])
    assert list(result.blend.weights.values()) == pytest.approx(theirs.coef_[0], abs=1e-5)
    assert result.best.name == "blend"
    backwards = evaluate_ranking(frame.reverse(), score=SCORES, blend=True)
    assert backwards["blend"].auc == pytest.approx(result["blend"].auc, abs=1e-9)


def test_a_blend_of_noise_stays_at_chance():
    random = np.random.default_rng(0)
    scores = {f"noise {n}": random.normal(size=600) for n in range(60)}
    result = evaluate_ranking(scores, truth=random.random(600) < 0.2, blend=True, resamples=100)
    low, high = result["blend"].auc_ci
    assert low < 0.5 < high
    assert result["blend"].auc < 0.55  # On the items that it was fitted on, it would get 0.73.


def test_the_blend_takes_infinite_constant_and_unlisted_scores():
    frame = sample(300)
    lists = {
        "flat": dict.fromkeys(frame["item"], 1.0),
        "odds": {**dict(frame.select("item", "dice").rows()), "pair 0": np.inf, "pair 1": -np.inf},
        "short": dict(frame.select("item", "pmi").rows()[:200]),
    }
    result = evaluate_ranking(lists, frame.filter("truth")["item"].to_list(), blend=True)
    assert result.blend.weights["flat"] == 0
    assert np.isfinite(result.blend_table()["blend"].to_numpy()).all()
    assert result["blend"].auc_ci[0] > 0.5


def test_the_blend_ranks_the_unjudged_items(run, tmp_path):
    frame = sample()
    frame.select("item", *SCORES).write_csv(tmp_path / "scored.csv")
    frame.select("item", "truth").head(1000).write_csv(tmp_path / "gold.csv")
    options = "--gold", "gold.csv", "--blend", "--save-blend", "a.tsv", "--json"
    found = json.loads(run("roc", "scored.csv", *options, "--unjudged", "drop").stdout)
    assert [ranking["name"] for ranking in found["rankings"]] == [*SCORES, "blend"]
    assert found["blend"]["weights"].keys() == set(SCORES)
    saved = pl.read_csv(tmp_path / "a.tsv", separator="\t")
    unjudged = saved.filter(pl.col("gold").is_null()).join(frame, on="item")
    assert (len(unjudged), saved["blend"].is_sorted(descending=True)) == (1000, True)
    assert roc_auc_score(unjudged["truth"], unjudged["blend"]) > 0.78


@pytest.mark.parametrize(("truth", "least"), [("b.TP", 0.45), ("b.fvg", 0.3)])
def test_the_blend_on_krenn(data, truth, least):
    result = evaluate_ranking(data / "krenn/pp-verb.tsv", truth=truth, blend=True, by="ap")
    assert (result.best.name, result.best.average_precision >= least) == ("blend", True)
    assert all(x.winner == "blend" for x in result.against("blend", result.settings.by).values())
