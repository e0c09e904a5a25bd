"""ROC figures and the paired test."""

import itertools

import numpy as np
import polars as pl
import polars_ds
import rapidstats
import scors
from MLstatkit import Delong_test
from sklearn import metrics

from benchmarks import inputs, ranking_statistics, ranking_studies
from benchmarks.harness import GOLDKEY, SCRATCH, calls, faster, heading, process, processes, python
from goldkey import evaluate_ranking, roc_auc, roc_curve

PANDAS = """
import sys, pandas as pd
from sklearn.metrics import average_precision_score, roc_auc_score
table = pd.read_csv(sys.argv[1], sep="\\t")
truth = table["item"].isin(set(open(sys.argv[2]).read().splitlines()))
print(roc_auc_score(truth, table["score"]), average_precision_score(truth, table["score"]))
"""
PROC = """
suppressMessages(library(pROC))
d <- read.csv(commandArgs(TRUE)[1])
curve <- function(scores) roc(d$truth, scores, direction = "<", quiet = TRUE)
cat(system.time(roc.test(curve(d$a), curve(d$b), method = "delong"))[["elapsed"]])
"""


def tied_counts(size, share):
    """Frequencies as a corpus has them: most are 1, and a few are huge."""
    random = np.random.default_rng(9)
    truth = random.random(size) < share
    return truth, random.zipf(2, size) + truth * random.integers(3, size=size)


def against_the_fastest(case, truth, scores, target):
    frame = pl.DataFrame({"truth": truth, "score": scores}).cast({"truth": pl.UInt32})
    functions = {
        "goldkey": lambda: roc_auc(truth, scores),
        "scors": lambda: scors.roc_auc(truth, scores.astype(float, copy=False)),
        "rapidstats": lambda: rapidstats.metrics.roc_auc(truth, scores),
        "polars-ds": lambda: frame.select(polars_ds.query_roc_auc("truth", "score")).item(),
    }
    assert all(abs(f() - roc_auc(truth, scores)) < 1e-5 for f in functions.values())
    ours, *theirs = calls(*functions.values())
    seconds, peer = min(zip(theirs, list(functions)[1:], strict=True))
    faster(case, ours, peer, seconds, target)


def against_scikit_learn(case, ours, theirs, truth, scores, target):
    seconds = calls(lambda: ours(truth, scores), lambda: theirs(truth, scores), runs=1)
    faster(case, seconds[0], "scikit-learn", seconds[1], target)


def paired_test():
    truth, a = inputs.scored(10**6)
    b = a + inputs.scored(10**6, seed=1)[1]
    frame = pl.DataFrame({"truth": truth, "a": a, "b": b})
    frame.cast({"truth": pl.Int8}).write_csv(path := SCRATCH / "paired.csv")
    ours, mlstatkit = calls(
        lambda: evaluate_ranking(frame, score=["a", "b"]).comparisons,
        lambda: Delong_test(truth.astype(int), a, b),
        runs=3,
    )
    proc = min(float(process(["Rscript", "-e", PROC, path]).output) for _ in range(3))
    seconds, peer = min((mlstatkit, "MLstatkit"), (proc, "pROC"))
    faster("Paired test, 1M rows", ours, peer, seconds, 8)


def main():
    heading("Rankings")
    for share, is_tied in itertools.product((0.05, 0.5), (False, True)):
        truth, scores = inputs.scored(10**7, share)
        scores = scores.round(2) if is_tied else scores
        case = f"10M, {share:.0%} positive" + ", tied" * is_tied
        against_the_fastest(f"`roc_auc`, {case}", truth, scores, 4)
        against_scikit_learn(
            f"`roc_auc`, {case}", roc_auc, metrics.roc_auc_score, truth, scores, 10
        )
        against_scikit_learn(f"`roc_curve`, {case}", roc_curve, metrics.roc_curve, truth, scores, 5)
    truth, scores = inputs.scored(10**7, 0.5)
    against_the_fastest("`roc_auc`, 10M, 50% positive, four decimals", truth, scores.round(4), 4)
    for share, kind in itertools.product((0.05, 0.5), (np.int64, np.float64)):
        truth, counts = tied_counts(10**7, share)
        case = f"`roc_auc`, 10M, {share:.0%} positive, counts as {kind.__name__}"
        against_the_fastest(case, truth, counts.astype(kind), 4)
    paired_test()
    files = inputs.ranked(5_000_000), inputs.gold_list(5_000_000)
    ours, theirs = processes(
        [*GOLDKEY, "roc", files[0], "--gold", files[1]], python(PANDAS, *files)
    )
    faster("`goldkey roc`, 5M rows", ours.seconds, "pandas and scikit-learn", theirs.seconds, 4)
    ranking_studies.main()
    ranking_statistics.main()
