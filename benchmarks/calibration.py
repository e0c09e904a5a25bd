"""Fits the probability of a match, and measures how often each verdict is then true.

    python dev.py bench calibration             prints the figures
    python -m benchmarks.calibration --write    also writes src/goldkey/labels/calibration.json

Each corpus is judged by coefficients that were fitted without it.
"""

import json
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np
import polars as pl

from benchmarks import match_trials
from benchmarks.match_trials import CORPORA, TABLES, Clustering
from goldkey import describe_clusters
from goldkey.clusters.gold import KEYWORDS, DocumentMatcher
from goldkey.labels.cluster_labels import ClusterLabels
from goldkey.labels.inputs import read_topics
from goldkey.labels.matching import Matcher
from goldkey.labels.options import LabelOptions
from goldkey.labels.probability import CALIBRATION, MatchEvidence, log_odds
from goldkey.labels.scorers.registry import make_scorer
from goldkey.labels.verdict import Matches, likeliest

# How much each trial counts in the fit, which amounts to how often users are taken to meet it.
# Golds of documents and keywords are made from the clustered documents, which flatters them.
WEIGHTS = {"three": 0.3, "unrelated": 0.5, "documents": 0.4, "keywords": 0.4}
FROM_THE_DOCUMENTS = ("documents", "keywords", "their own texts")
RIDGE = 1e-5
# Its matches are right far more often than their low scores would be elsewhere, so that with it
# shared words would match unrelated golds. `semantic` has no other trial of weak but true matches.
UNFITTED = "dictionary"


@dataclass
class Trial:
    corpus: str
    case: str
    gold_kind: str
    clustering: Clustering
    truth: dict[str, str]
    topics: tuple[str, ...]
    scores: np.ndarray
    evidence: MatchEvidence

    @property
    def is_possible(self):
        return self.evidence.strongest > 0

    def true_places(self):
        """Where among its candidates each cluster's true topic is. A row may have none."""
        columns = {topic: column for column, topic in enumerate(self.topics)}
        true = [columns.get(self.truth.get(cluster), -1) for cluster in self.clustering.labels]
        return (self.evidence.candidates == np.c_[true]) & self.is_possible

    def verdicts(self, coefficients):
        found, of_none = self.evidence.probabilities(coefficients)
        ids = tuple(self.clustering.labels)
        matches = Matches(ids, self.topics, self.scores, likeliest(found), found, of_none)
        return matches.verdicts(compares_runs=False)


def label_trials(scorer_name, compares_runs=False, model=None):
    source = "labels" if compares_runs else "user"
    options = LabelOptions(source=source, scorer=scorer_name, model=model)
    scorer, words, *_ = make_scorer(options)
    for name in CORPORA:
        for case, kind, gold, judged in (_other_runs if compares_runs else _golds)(name):
            matcher = Matcher(scorer, words, 0, read_topics(gold, options))
            for clustering, truth in judged:
                labels = {c: ClusterLabels(tuple(x)) for c, x in clustering.labels.items()}
                scores = matcher.prepared.matrix(labels.values())
                evidence = matcher.evidence(labels, scores)
                topics = tuple(matcher.topics.documents)
                yield Trial(name, case, kind, clustering, truth, topics, scores, evidence)


def document_trials(uses_embeddings):
    words = make_scorer(LabelOptions()).scorer
    embed = make_scorer(LabelOptions(scorer="semantic")).scorer.embed if uses_embeddings else None
    for name in CORPORA:
        if (texts := match_trials.corpus(name).texts) is None:
            continue
        vectors, described = embed and embed.documents(texts), []
        for one in match_trials.corpus(name).clusterings:
            if one.members and not one.is_relabelled:
                by_cluster = {c: [texts[row] for row in rows] for c, rows in one.members.items()}
                made = describe_clusters(by_cluster, top=KEYWORDS, language="en").labels
                members = list(map(np.array, one.members.values()))
                described.append((one, [made[c].descriptive for c in one.members], members))
        for case, kind, gold in match_trials.golds(name):
            topics = read_topics(gold, LabelOptions())
            matcher, names = DocumentMatcher(topics, words, embed), tuple(topics.documents)
            for one, keywords, members in described:
                found = matcher.evidence(keywords, members, vectors)
                yield Trial(name, case, kind, one, one.truth, names, found.strength, found)


def _golds(name):
    judged = [(one, one.truth) for one in match_trials.corpus(name).clusterings]
    return [(*gold, judged) for gold in match_trials.golds(name)]


def _other_runs(name):
    """Each run against others: whole, with half of their topics, and those of another corpus."""
    runs = match_trials.comparable_runs(name)
    for old in runs:
        judged = [(new, match_trials.overlaps(new, old)) for new in runs if new is not old]
        yield "full", "run", old.labels, judged
        yield "half", "run", dict(list(old.labels.items())[::2]), judged
    if runs:
        foreign = match_trials.comparable_runs(match_trials.unrelated_to(name))[0]
        yield "unrelated", "run", foreign.labels, [(new, {}) for new in runs]


def fit(trials):
    """The coefficients of both rounds."""
    kind = trials[0].evidence.kind
    trials = [t for t in trials if t.corpus != UNFITTED or kind.startswith("semantic")]
    pair = _conditional_logit(trials, [trial.evidence.pair_terms for trial in trials])
    if kind.startswith("documents"):  # The second round sets how sure the verdicts are.
        trials = [trial for trial in trials if trial.gold_kind not in FROM_THE_DOCUMENTS]
    terms = [t.evidence.whole_terms(log_odds(t.evidence.pair_terms, pair)) for t in trials]
    return {"pair": pair, "whole": _conditional_logit(trials, terms)}


def _weights(trials):
    """Of each cluster. Each corpus counts alike."""
    sizes = Counter()
    for trial in trials:
        sizes[trial.corpus] += len(trial.scores)
    each = [WEIGHTS.get(t.case, 1) * WEIGHTS.get(t.gold_kind, 1) / sizes[t.corpus] for t in trials]
    weights = np.repeat(each, [len(trial.scores) for trial in trials])
    return weights / weights.sum()


def _conditional_logit(trials, terms):
    """Maximum likelihood by Newton's method, over arrays of clusters × candidates × terms."""
    widest = max(trial.evidence.candidates.shape[1] for trial in trials)

    def stacked(arrays):
        padding = ([(0, 0), (0, widest - x.shape[1]), *[(0, 0)] * (x.ndim - 2)] for x in arrays)
        return np.concatenate(list(map(np.pad, arrays, padding)))

    x = stacked([np.stack(np.broadcast_arrays(*some.values()), axis=-1) for some in terms])
    is_possible = stacked([trial.is_possible for trial in trials])
    chosen = np.einsum("nk,nkt->nt", stacked([trial.true_places() for trial in trials]), x)
    weights = _weights(trials)
    beta = np.zeros(x.shape[2])
    for _ in range(100):
        odds = np.exp((x @ beta).clip(max=50)) * is_possible
        shares = odds / (1 + odds.sum(axis=1, keepdims=True))
        expected = np.einsum("nk,nkt->nt", shares, x)
        spread = (x * np.sqrt(shares * weights[:, None])[..., None]).reshape(-1, len(beta))
        curvature = spread.T @ spread - (expected.T * weights) @ expected
        slope = weights @ (chosen - expected) - RIDGE * beta
        step = np.linalg.solve(curvature + RIDGE * np.eye(len(beta)), slope)
        beta += step * min(1, 10 / abs(x @ step).max())  # A long step can overshoot.
        if abs(step).max() < 1e-3:
            return dict(zip(terms[0], beta.round(2).tolist(), strict=True))
    raise RuntimeError("the fit did not converge")


def outcomes(trials, coefficients_of):
    """A row for each cluster, and one for each topic."""
    clusters, topics = [], []
    for trial in trials:
        found, one = trial.verdicts(coefficients_of[trial.corpus]), trial.clustering
        about = {"corpus": trial.corpus, "case": trial.case, "gold": trial.gold_kind}
        about |= {"run": one.name, "random": one.is_random, "relabelled": one.is_relabelled}
        for pair in found.pairs:
            true = trial.truth.get(pair.cluster)
            is_fair = true in trial.topics and (
                pair.cluster in one.pure or trial.gold_kind == "run"
            )
            verdict = {"p": found.probability[pair.cluster], "status": found.status[pair.cluster]}
            clusters.append(
                {**about, **verdict, "right": (pair.topic or "") == true, "fair": is_fair}
            )
        present, missing = set(trial.truth.values()), set(found.diagnosis.missing)
        pure = present if trial.gold_kind == "run" else {one.truth[c] for c in one.pure}
        topics += [
            {**about, "present": t in present, "pure": t in pure, "covered": t not in missing}
            for t in trial.topics
            if trial.case != "unrelated"
        ]
    return pl.DataFrame(clusters, schema_overrides={"p": pl.Float64}), pl.DataFrame(topics)


def diagnoses(trials, coefficients_of):
    """How often each diagnosis is true, against whole and half golds."""
    cases = defaultdict(list)
    for trial in trials:
        one, truth = trial.clustering, trial.truth
        if trial.case not in ("full", "half") or not one.parts or trial.gold_kind == "run":
            continue
        found = trial.verdicts(coefficients_of[trial.corpus]).diagnosis
        cases["junk"] += [c not in one.pure or truth[c] not in trial.topics for c in found.junk]
        cases["split"] += [sum(truth[c] == t for c in cs) > 1 for t, cs in found.split.items()]
        cases["fused"] += [len(one.parts[c] & {*ts}) > 1 for c, ts in found.fused.items()]
    return "; ".join(f"{name} {np.mean(x):.0%} of {len(x):,}" for name, x in cases.items())


def figures(clusters, topics):
    is_clear, right, fair = pl.col("status") == "clear", pl.col("right"), pl.col("fair")
    case, covered = pl.col("case"), pl.col("covered")
    shares = clusters.select(
        right.filter(fair, case == "full").mean().alias("Mapped rightly"),
        right.filter(is_clear).mean().alias("Clear is right"),
        (is_clear & right).filter(fair).mean().alias("Right is clear"),
        is_clear.filter(case == "unrelated").mean().alias("Unrelated gold: clear"),
        (pl.col("status") == "unmatched").filter(case == "unrelated").mean().alias("Unmatched"),
    ).row(0, named=True) | topics.select(
        covered.filter(~pl.col("present")).mean().alias("Falsely covered"),
        covered.filter("pure").mean().alias("Rightly covered"),
    ).row(0, named=True)
    rated = clusters.drop_nulls("p")
    gaps = rated.group_by((pl.col("p") * 5).floor()).agg(gap=(pl.col("p") - right).sum().abs())
    cells = {name: "" if share is None else f"{share:.1%}" for name, share in shares.items()}
    return cells | {"Calibration error": f"{gaps['gap'].sum() / max(len(rated), 1):.3f}"}


def subsets(kind):
    corpus, gold, case = pl.col("corpus"), pl.col("gold"), pl.col("case")
    usual = ~pl.col("random") & ~pl.col("relabelled")
    if kind.endswith("another run"):
        return {"All corpora": usual}
    tables = corpus.is_in(TABLES) & usual & (case != "three")
    described = usual & (gold == "texts") & (case == "full")
    return {
        "Four tables; a text or a name": tables & gold.is_in(["texts", "names"]),
        "Four tables; documents or keywords": tables & gold.is_in(["documents", "keywords"]),
        "Names or three keywords as labels": pl.col("relabelled") & (case != "three"),
        "A gold of three topics": usual & (case == "three"),
        **{f"{name}, full gold": described & (corpus == name) for name in CORPORA[4:]},
    }


def report(kind, clusters, topics):
    rows = {
        name: figures(clusters.filter(wanted), topics.filter(wanted))
        for name, wanted in subsets(kind).items()
        if len(clusters.filter(wanted))
    }
    header = ["Data", *next(iter(rows.values()))]
    print(f"\n### {kind}\n\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for name, cells in rows.items():
        print(f"| {name} | {' | '.join(cells.values())} |")
    by_case = clusters.filter("random").group_by("case", maintain_order=True)
    shares = by_case.agg((pl.col("status") == "clear").mean()).rows()
    print(
        "\nRandom clusters that are clear:",
        "; ".join(f"{c} {x:.1%}" for c, x in shares),
        flush=True,
    )


def all_trials():
    for scorer in ("tfidf", "semantic", "hybrid"):
        yield list(label_trials(scorer))
        yield list(label_trials(scorer, compares_runs=True))
    yield list(document_trials(uses_embeddings=True))
    yield list(document_trials(uses_embeddings=False))


def fits_without_each(trials):
    names = dict.fromkeys(trial.corpus for trial in trials)
    return {name: fit([t for t in trials if t.corpus != name]) for name in names}


def main(writes=False):
    by_kind = {}
    for trials in all_trials():
        kind = trials[0].evidence.kind
        by_kind[kind] = fit(trials)
        held_out = fits_without_each(trials)
        report(kind, *outcomes(trials, held_out))
        if true := diagnoses(trials, held_out):
            print("Diagnoses that are true:", true)
    if writes:
        CALIBRATION.write_text(json.dumps(by_kind, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main(writes="--write" in sys.argv)
