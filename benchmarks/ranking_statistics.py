"""Whether intervals cover the truth, tests keep their size, and the blend finds only signal."""

import numpy as np

from benchmarks.harness import SHARED, heading, row
from goldkey import evaluate_ranking

ITEMS, SHARE = 5102, 566 / 5102  # As in Krenn's PP-verb pairs.
FIGURES = {
    "AUC": "auc",
    "AP": "average_precision",
    "P@10": "precision_at_10",
    "P@100": "precision_at_100",
    "P@1000": "precision_at_1000",
}


def twins(random, correlation, items=ITEMS, share=SHARE):
    """Two rankings that are equally good, with an AUC of about 0.76."""
    truth = random.random(items) < share
    a, noise = random.normal(size=(2, items))
    b = correlation * a + np.sqrt(1 - correlation**2) * noise
    return truth, {"a": a + truth, "b": b + truth}


def true_figures(items=ITEMS, share=SHARE):
    """Of that model, by integration. Precision at n is its mean over samples of this size."""
    from scipy.stats import binom, norm

    scores = np.linspace(-7, 9, 40_001)
    hits = share * norm.sf(scores - 1)
    above = hits + (1 - share) * norm.sf(scores)
    density = norm.pdf(scores - 1) * (scores[1] - scores[0])
    at = {
        f"precision_at_{n}": items * share * density @ binom.cdf(n - 1, items - 1, above) / n
        for n in (10, 100, 1000)
    }
    return {"auc": norm.cdf(0.5**0.5), "average_precision": density @ (hits / above), **at}


def simulate(runs, correlation, seed, items=ITEMS, share=SHARE):
    """For each figure: how often its interval covers the truth, and how often its test rejects."""
    random, right = np.random.default_rng(seed), true_figures(items, share)
    covered, rejected = ({name: [] for name in right} for _ in range(2))
    for run in range(runs):
        truth, scores = twins(random, correlation, items, share)
        result = evaluate_ranking(
            scores, truth=truth, score=["a", "b"], at=[10, 100, 1000], seed=run
        )
        table = result.table()
        for name, value in right.items():
            covered[name] += (
                (table[f"{name}_low"] <= value) & (table[f"{name}_high"] >= value)
            ).to_list()
            rejected[name].append(result.tests[name][0].winner is not None)
    return [{name: np.mean(runs) for name, runs in found.items()} for found in (covered, rejected)]


def noise_blend(seed, items=ITEMS):
    random = np.random.default_rng(seed)
    scores = {f"noise {n}": random.normal(size=items) for n in range(60)}
    truth = random.random(items) < SHARE
    return evaluate_ranking(scores, truth=truth, blend=True, resamples=100)["blend"]


def percent(case, measured, share, low, high):
    """A row whose target is a range."""
    bound = {"at_least": low} if 100 * share < (low + high) / 2 else {"at_most": high}
    row(case, measured, 100 * share, unit="%", **bound)


def main(runs=1000):
    heading("Rankings: intervals, tests and the blend")
    found = {
        correlation: simulate(runs, correlation, seed=100 + n)
        for n, correlation in enumerate((0.3, 0.95))
    }
    for label, name in FIGURES.items():
        covered = np.mean([coverage[name] for coverage, _ in found.values()])
        percent(
            f"95% interval of {label} covers", f"{4 * runs:,} lists of {ITEMS:,}", covered, 93, 97
        )
    for correlation, (_, rejected) in found.items():
        for label, name in FIGURES.items():
            measured = f"{runs:,} pairs, correlation {correlation}"
            percent(f"Test of {label} rejects a true null", measured, rejected[name], 3, 7)
    blends = [noise_blend(seed) for seed in range(max(runs // 200, 1))]
    lift = np.mean([blend.average_precision / blend.baseline_precision for blend in blends])
    measured = f"mean AUC {np.mean([blend.auc for blend in blends]):.3f} in {len(blends)} samples"
    row("Blend of 60 noise columns, AP over chance", measured, lift, at_most=1.1)
    for truth, target in (("b.TP", 0.45), ("b.fvg", 0.3)):
        result = evaluate_ranking(SHARED / "krenn/pp-verb.tsv", truth=truth, blend=True, by="ap")
        single = next(ranking for ranking in result.leaderboard() if ranking.name != "blend")
        measured = f"{single.name} alone {single.average_precision:.2f}"
        found = result["blend"].average_precision
        row(f"Blend's AP on Krenn, `{truth}`", measured, found, at_least=target, unit="")
