"""Intervals and paired tests of AP, a TREC run, and several scores on many rows."""

import json
import time

import numpy as np
import polars as pl
import rapidstats
from sklearn.metrics import average_precision_score

from benchmarks import inputs
from benchmarks.harness import (
    GOLDKEY,
    SHARED,
    calls,
    duration,
    faster,
    process,
    processes,
    python,
    row,
)
from goldkey import evaluate_ranking

RESAMPLES, DEPTH = 1000, 1000
PYTREC_EVAL = """
import sys, pytrec_eval
run, qrels = pytrec_eval.parse_run(open(sys.argv[1])), pytrec_eval.parse_qrel(open(sys.argv[2]))
measures = {"map", "ndcg", "recip_rank", "P.10", "recall.1000"}
found = pytrec_eval.RelevanceEvaluator(qrels, measures).evaluate(run)
print(sum(figures["map"] for figures in found.values()) / len(found))
"""
RANX = """
import sys, ranx
run, qrels = ranx.Run.from_file(sys.argv[1], "trec"), ranx.Qrels.from_file(sys.argv[2], "trec")
print(ranx.evaluate(qrels, run, ["map", "ndcg", "mrr", "precision@10", "recall@1000"])["map"])
"""
STEMMED_F1 = """
import json, sys
from nltk.stem import PorterStemmer
stem = PorterStemmer().stem
lists, gold = (json.load(open(path)) for path in sys.argv[1:])
stems = lambda phrases: list(dict.fromkeys(" ".join(map(stem, x.split())) for x in phrases))
total = 0
for document, keyphrases in gold.items():
    right = set(stems(forms[0] for forms in keyphrases))
    total += 2 * len(right.intersection(stems(lists[document])[:10])) / (10 + len(right))
print(total / len(gold))
"""


def timed_once(function):
    start = time.perf_counter()
    return function(), time.perf_counter() - start


def resampling(size, peer_resamples):
    """The peers' time grows with their resamples, so on long lists a share of them is timed."""
    truth, a = inputs.scored(size)
    frame = pl.DataFrame({"truth": truth, "a": a, "b": a + inputs.scored(size, seed=1)[1]})
    scale, random = RESAMPLES / peer_resamples, np.random.default_rng(0)

    def loop(names):
        columns = [frame[name].to_numpy() for name in names]
        draws = (random.integers(size, size=size) for _ in range(peer_resamples))
        return [[average_precision_score(truth[x], s[x]) for s in columns] for x in draws]

    def rapid(names):
        """It has no paired test. With one seed, two intervals draw the same rows, as one would."""
        bootstrap = rapidstats.Bootstrap(iterations=peer_resamples, seed=0)
        return [bootstrap.average_precision(frame["truth"], frame[name]) for name in names]

    for names, case, target in ((["a"], "Interval of AP", 15), (["a", "b"], "Paired AP", 10)):
        (ours,) = calls(lambda x=names: evaluate_ranking(frame, score=x, by="ap").comparisons)
        drawn, looped = timed_once(lambda names=names: loop(names))
        low, high = evaluate_ranking(frame, score=names)["a"].average_precision_ci
        assert abs((high - low) / 3.92 / np.std(drawn, axis=0)[0] - 1) < 0.3
        _, rapidly = timed_once(lambda names=names: rapid(names))
        seconds, peer = min((looped, "scikit-learn"), (rapidly, "rapidstats"))
        peer += f" ({scale:g} × {peer_resamples} resamples)" * (scale > 1)
        faster(f"{case}, 1,000 resamples of {size:,} items", ours, peer, seconds * scale, target)


def _retrieved(rows):
    """Each query's documents, best first, of which the higher are more often relevant."""
    random, ranks = np.random.default_rng(10), np.tile(np.arange(1, DEPTH + 1), rows // DEPTH)
    # Distinct documents and falling scores in each query.
    documents = random.integers(1, 8000, (rows // DEPTH, DEPTH)).cumsum(axis=1)
    scores = 40 - random.uniform(0.001, 0.05, documents.shape).cumsum(axis=1)
    return pl.DataFrame(
        {
            "query": np.arange(rows) // DEPTH + 1001,
            "iteration": "Q0",
            "doc": "D" + pl.Series(random.permuted(documents, axis=1).ravel()).cast(pl.String),
            "rank": ranks,
            "score": scores.ravel().round(4),
            "tag": "bm25",
            "grade": (random.random(rows) < 0.6 / ranks**0.6) * random.integers(1, 4, rows),
        }
    )


@inputs.kept(".run")
def trec_run(path, rows):
    _retrieved(rows).drop("grade").write_csv(path, separator=" ", include_header=False)


@inputs.kept(".qrels")
def trec_qrels(path, rows):
    pooled = _retrieved(rows).filter((pl.col("grade") > 0) | (pl.col("rank") <= 30))
    unretrieved = pooled.filter(pl.col("rank") <= 3).with_columns(doc="X" + pl.col("doc"), grade=1)
    judged = pl.concat([pooled, unretrieved], how="vertical_relaxed").sort("query", "doc")
    judged.select("query", 0, "doc", "grade").write_csv(path, separator=" ", include_header=False)


def trec(rows):
    run, qrels = trec_run(rows), trec_qrels(rows)
    command = [*GOLDKEY, "roc", run, "--gold", qrels]
    ours, pytrec_eval = processes(command, python(PYTREC_EVAL, run, qrels))
    process(python(RANX, trec_run(10 * DEPTH), trec_qrels(10 * DEPTH)))  # Fills Numba's cache.
    ranx = process(python(RANX, run, qrels))
    found = json.loads(process([*command, "--json"]).output)["rankings"][0]["average_precision"]
    assert all(abs(float(peer.output) - found) < 1e-9 for peer in (pytrec_eval, ranx))
    seconds, peer = min((pytrec_eval.seconds, "pytrec_eval"), (ranx.seconds, "ranx"))
    faster(f"`goldkey roc`, a TREC run of {rows:,} rows", ours.seconds, peer, seconds, 4)


def keyphrases():
    files = SHARED / "inspec/textrank.json", SHARED / "inspec/gold.json"
    command = [*GOLDKEY, "roc", files[0], "--gold", files[1], "--stem", "--json"]
    ours, script = processes(command, python(STEMMED_F1, *files))
    assert abs(json.loads(ours.output)["rankings"][0]["f1_at"]["10"] - float(script.output)) < 1e-4
    faster("`goldkey roc --stem`, Inspec", ours.seconds, "a script with NLTK", script.seconds, 2)


def three_scores(rows):
    scores = "--score=score", "--score=other1", "--score=other2"
    small, large = processes(
        *(
            [*GOLDKEY, "roc", inputs.ranked(n, 3), "--gold", inputs.gold_list(n), *scores]
            for n in (rows // 10, rows)
        )
    )
    case = f"`goldkey roc`, three scores, {rows:,} rows"
    measured = f"{duration(large.seconds)}; a tenth of them {duration(small.seconds)}"
    row(f"{case}: growth", measured, large.seconds / small.seconds, at_most=11)
    row(f"{case}: memory", "at its peak", large.megabytes / 1024, at_most=1.4, unit=" GB")


def main():
    resampling(5000, RESAMPLES)
    resampling(200_000, RESAMPLES // 10)
    trec(5_000_000)
    keyphrases()
    three_scores(10_000_000)
