"""Estimates from 500 marks, with known golds as the annotator; and the cost of sampling."""

import numpy as np
import polars as pl

from benchmarks.harness import GOLDKEY, SCRATCH, SHARED, duration, heading, processes, row
from goldkey import draw_sample, evaluate_clusters, evaluate_ranking, find_collocations

SAMPLES, MARKS = 300, 500
FIGURES = {
    "AUC": "auc",
    "AP": "average_precision",
    "P@10": "precision_at_10",
    "P@100": "precision_at_100",
    "P@1000": "precision_at_1000",
    "R@100": "recall_at_100",
    "R@1000": "recall_at_1000",
}


def krenn():
    """The seven measures whose precision Evert published."""
    pairs = pl.read_csv(SHARED / "krenn/pp-verb.tsv", separator="\t", infer_schema_length=None)
    f, f1, f2, n = (pl.col(name) for name in ("f", "f1", "f2", "N"))
    return pairs.select(
        item=pl.col("l1") + " " + pl.col("l2"),
        right=pl.col("b.TP") == 1,
        ll="am.log.likelihood",
        x2="am.chi.squared.corr",
        tscore="am.t.score",
        pmi="am.MI",
        dice="am.Dice",
        odds=(f + 0.5) * (n - f1 - f2 + f + 0.5) / ((f1 - f + 0.5) * (f2 - f + 0.5)),
        freq=f,
    )


def acter(domain):
    reference = SHARED / "wikipedia/w500.documents.jsonl"
    found = find_collocations(
        SHARED / "acter" / domain, ngram="1-4", reference=reference, measure="all", min_count=1
    )
    lines = (SHARED / f"acter/{domain}-terms.tsv").read_text("utf-8").splitlines()
    is_term = pl.col("ngram").is_in([line.split("\t")[0].lower() for line in lines])
    return found.table.select(
        pl.col("ngram").alias("item"), is_term.alias("right"), "keyness", "cvalue", "freq"
    )


def marked(listed, scores, seed):
    sheet = draw_sample(listed, score=scores, size=MARKS, seed=seed).table
    return sheet.with_columns(mark=pl.col("item").is_in(listed.filter("right")["item"].to_list()))


def uniform_errors(listed, scores, seed):
    """In P@100, as Evert and Krenn (2005) estimate it; NaN where the top has no mark."""
    rows = np.random.default_rng(seed).choice(len(listed), MARKS, replace=False)
    right, errors = listed["right"].to_numpy(), []
    for name in scores:
        is_top = listed[name].to_numpy() >= listed[name].top_k(100).min()
        seen = right[rows][is_top[rows]]
        errors.append(seen.mean() - right[is_top].mean() if len(seen) else np.nan)
    return errors


def estimates(case, listed, drawn_for=None):
    """`drawn_for` has the scores that the samples follow, if not those that are judged."""
    scores = [name for name in listed.columns[2:] if name not in (drawn_for or ())]
    truth = evaluate_ranking(listed, truth="right", score=scores, by="ap")
    columns = {c.name: c for c in truth.settings.columns}
    errors, covered, losses, totals = {}, {}, [], []
    for seed in range(SAMPLES):
        result = evaluate_ranking(listed, marked(listed, drawn_for or scores, seed), score=scores)
        for label, key in FIGURES.items():
            true = np.array([one.value(columns[key]) for one in truth.rankings])
            low, high = np.array([one.interval(columns[key]) for one in result.rankings]).T
            errors.setdefault(label, []).append(
                [x.value(columns[key]) for x in result.rankings] - true
            )
            covered.setdefault(label, []).append((low - 1e-9 <= true) & (true <= high + 1e-9))
        losses.append(truth.best.average_precision - truth[result.best.name].average_precision)
        totals.append([result.estimate.positives, *result.estimate.positives_ci])

    for label in FIGURES:
        bias, error = np.mean(errors[label], axis=0), np.sqrt(np.mean(np.square(errors[label])))
        noise = np.std(errors[label], axis=0)[abs(bias).argmax()] / SAMPLES**0.5
        measured = f"error ±{error:.3f}; noise of the bias ±{100 * noise:.2f}"
        row(
            f"{case}, {label}: worst bias",
            measured,
            100 * abs(bias).max(),
            at_most=1,
            unit=" points",
        )
        cover = 100 * np.mean(covered[label], axis=0)
        row(
            f"{case}, {label}: worst coverage",
            f"mean {cover.mean():.1f}%",
            cover.min(),
            at_least=90,
            unit="%",
        )
    (found, low, high), true = np.transpose(totals), truth.best.positives
    measured = f"{found.mean():,.0f} ±{found.std():,.0f}, truly {true:,}"
    row(
        f"{case}, positives: coverage",
        measured,
        100 * np.mean((low <= true) & (true <= high)),
        at_least=90,
        unit="%",
    )

    if drawn_for:
        return
    uniform = [uniform_errors(listed, scores, seed) for seed in range(SAMPLES)]
    ours, theirs = (np.sqrt(np.nanmean(np.square(x), axis=0)) for x in (errors["P@100"], uniform))
    measured = f"±{ours.mean():.3f}; uniform ±{theirs.mean():.3f}"
    row(
        f"{case}: a uniform sample's error in P@100 over ours, at worst",
        measured,
        min(theirs / ours),
        at_least=3,
    )
    first, second = (one.average_precision for one in truth.leaderboard()[:2])
    nearly = np.mean(np.less(losses, 0.01))
    measured = f"true APs {first:.3f} and {second:.3f}; one within 0.01 of it in {nearly:.1%}"
    row(
        f"{case}: the best by AP is found",
        measured,
        100 * np.mean(np.equal(losses, 0)),
        at_least=95,
        unit="%",
    )


def equal_rankings(listed):
    """Two rankings that are the log-likelihood's, each with noise of its own."""
    random, logs, differ = (
        np.random.default_rng(0),
        np.log(listed["ll"].rank(descending=True).to_numpy()),
        {},
    )
    for seed in range(SAMPLES):
        twins = listed.with_columns(**{x: random.normal(size=len(logs)) - logs for x in "ab"})
        result = evaluate_ranking(twins, marked(twins, ["a", "b"], seed), score=["a", "b"])
        for figure, (pair,) in result.tests.items():
            differ.setdefault(figure, []).append(pair.winner is not None)
    for label, key in FIGURES.items():
        if key in differ:
            row(
                f"Krenn: equal rankings differ in {label}",
                "",
                100 * np.mean(differ[key]),
                at_most=7,
                unit="%",
            )


def names():
    """Banking77's categories as clusters, a tenth of whose members belong elsewhere.

    The annotator says Y where the name is a good one, and the document is of its category.
    """
    documents = pl.read_csv(SHARED / "clusterings/banking77.csv", columns=["text", "category"])
    table = pl.read_csv(SHARED / "clusterings/banking77-names.csv")
    named = dict(table.select("category", pl.coalesce("bad", "good")).rows())
    good = dict(table["category", "good"].rows())
    is_moved = pl.int_range(pl.len()) % 10 == 0
    moved = pl.when(is_moved).then(pl.col("category").shuffle(0)).otherwise("category")
    clustered = documents.select("text", cluster=moved)
    right = {(good[category], " ".join(text.split())) for text, category in documents.rows()}
    true = np.mean([(named[x], " ".join(text.split())) in right for text, x in clustered.rows()])
    options, found = {"labels": named, "labels_are": "names", "scorer": "tfidf"}, []
    for seed in range(SAMPLES // 3):
        sheet = draw_sample(clustered, size=MARKS, seed=seed, **options).table
        fits = [(name, text.strip()) in right for name, text in sheet["name", "item"].rows()]
        marks = sheet.with_columns(mark=pl.Series(fits))
        result = evaluate_clusters(clustered, marks=marks, only="fit", **options).marks
        found.append([result.share, *result.share_ci])
    share, low, high = np.transpose(found)
    measured = f"{share.mean():.3f} ±{share.std():.3f}, truly {true:.3f}; {len(share)} samples"
    covered = 100 * np.mean((low <= true) & (true <= high))
    row(
        "Banking77, the share that 77 names fit: coverage", measured, covered, at_least=90, unit="%"
    )


def cost(items=10_000_000):
    scored, sheet = SCRATCH / f"sampled-{items}.tsv", SCRATCH / "sheet.csv"
    if not scored.exists():
        random = np.random.default_rng(0)
        right = random.random(items) < 0.05
        columns = {
            "item": pl.int_range(items, eager=True),
            "gold": right.astype(int),
            "score": random.normal(right),
        }
        pl.DataFrame(columns).with_columns(item=pl.format("word {}", "item")).write_csv(
            scored, separator="\t"
        )
    ours, roc = processes([*GOLDKEY, "sample", scored, "-o", sheet], [*GOLDKEY, "roc", scored])
    measured = "; `roc` ".join(f"{duration(x.seconds)}, {x.megabytes:,.0f} MB" for x in (ours, roc))
    row(
        f"`sample` from {items:,} items, over `roc`",
        measured,
        ours.seconds / roc.seconds,
        at_most=1,
    )


def main():
    heading(f"Estimates from {MARKS} marks, over {SAMPLES} samples")
    estimates("Krenn", krenn())
    estimates("Krenn, `ll` by samples for `pmi`", krenn()["item", "right", "ll", "pmi"], ["pmi"])
    equal_rankings(krenn())
    for domain in ("corp", "wind"):
        estimates(f"ACTER {domain}", acter(domain))
    names()
    cost()
