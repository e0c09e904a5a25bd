"""The verdicts of a cluster evaluation, in words."""

from collections import Counter
from typing import TYPE_CHECKING

from goldkey.clusters.findings import ClusterFit, Clustering, LabelSetFit, Verdict
from goldkey.clusters.views.tables import VERDICTS, rounded
from goldkey.display.text import p_value
from goldkey.errors import counted, listed, option, quoted
from goldkey.stats.intervals import LEVEL

if TYPE_CHECKING:
    from goldkey.clusters.result import ClusterResult

_SHARED_NAMES = 3
_FEWEST_TO_TEST = 6  # With fewer pairs, the sign-flip test cannot reach 5%.
_WORD_SCORERS = ("tfidf", "lesk", "lesk-classic")
# The worst first. Each follows a number of clusters.
FAULTS: dict[Verdict, str] = {
    "misplaced": "they fit another cluster better",
    "no_fit": "they show no clear fit",
    "broad": "they are too broad",
    "narrow": "they are too narrow",
    "partial": "they fit only in part",
}


def verdict(result: "ClusterResult") -> list[str]:
    """What a reader in a hurry should know. Of several clusterings, it describes the best."""
    runs = result.ranking()
    sets = [one for one in result.leaderboard() if one.clustering == runs[0].name]
    choice = [*_classes(runs), *_quality(runs)]
    detail = [*_labels(result, sets), *_attention(runs[0])]
    if runs[1:] and detail:
        detail.insert(0, f"What follows is about {quoted(runs[0].name)}.")
    lines = choice + detail if runs[1:] else detail + choice
    if result.why_words_only:
        lines.append(f"Judged by words alone, which is less sure: {result.why_words_only}.")
    if result.sampled:
        lines.append(
            f"Judged on a seeded sample of {result.sampled:,} documents; "
            f"{option('sample', 'all')} takes every one."
        )
    return lines


def _quality(runs: list[Clustering]) -> list[str]:
    best = max(runs, key=lambda run: run.quality or 0)
    if best.quality is None:
        if not runs[1:] or best.class_names:
            return []
        return [
            f"goldkey cannot choose among the {len(runs)} clusterings without known classes or "
            "quality, which needs embeddings. Label fit and coherence do not tell which is better."
        ]
    figure = f"{rounded(best.quality)} (random clusters get about 0)"
    if not runs[1:]:
        return [f"Quality {figure}; compare it only with other clusterings of these documents."]
    if close := [run.name for run in runs if run.is_too_close]:
        lead = f"Too close to call: {quoted(best.name)} has the highest quality, {figure}, "
        lead += f"but {listed(close, 5)} may be as good."
    else:
        lead = f"{quoted(best.name)} has the best quality of {len(runs)} clusterings: {figure}."
    return [lead, "Quality favours models that were built on the embeddings that it uses."]


def _attention(run: Clustering) -> list[str]:
    mixed = [c.title for c in sorted(run.clusters, key=lambda c: -(c.mixed or 0)) if c.is_mixed]
    if not mixed:
        return []
    share = f"{len(mixed):,} of {counted(len(run.clusters), 'cluster')}"
    return [f"{share} {'look' if mixed[1:] else 'looks'} mixed: {listed(mixed, 3)}."]


def _labels(result: "ClusterResult", sets: list[LabelSetFit]) -> list[str]:
    """Of the label sets of one clustering, best first."""
    if not sets:
        return []
    lines = _comparison(result, sets) if sets[1:] else _one_set(sets[0])
    for name, clusters in list(sets[0].shared_names.items())[:_SHARED_NAMES]:
        lines.append(f"The clusters {listed(clusters, 8)} share the name {quoted(name)}.")
    if (more := len(sets[0].shared_names) - _SHARED_NAMES) > 0:
        lines[-1] += f" The JSON has {more:,} more under shared_names."
    if not result.scorer:
        if sets[0].is_held_out:
            lines.append("goldkey made the labels; on documents that did not make them, few meet.")
        return lines
    lines.append(f"Fit was scored by {result.scorer}; other scorers' figures are not comparable.")
    if result.scorer in _WORD_SCORERS and any(one.has_names for one in sets):
        # This comes first, or good names would seem to have failed.
        caveat = f"{result.scorer} sees only shared words, so it rejects many good names"
        lines.insert(0, f"{caveat}; {option('scorer', 'hybrid')} judges their meaning.")
    if sets[0].is_held_out:
        lines.append("goldkey made the labels; each half of the documents judged the other half's.")
    elif own := [one.name for one in sets if one.is_from_documents]:
        whose = f"The labels of {listed(own)}" if sets[1:] else "The labels"
        lines.append(f"{whose} were made from these documents, which flatters their fit.")
    elif len({one.has_names for one in sets}) > 1:
        lines.append("Keywords that were drawn from these documents have a head start on names.")
    return lines


def _one_set(one: LabelSetFit) -> list[str]:
    lines = []
    if one.auc is not None:
        counts = Counter(cluster.verdict for cluster in one.clusters)
        faults = [f"in {counts[key]:,} {words}" for key, words in FAULTS.items() if counts[key]]
        unjudged = {"too_small": "too few documents to judge", "no_labels": "no labels"}
        faults += [
            f"{counts[key]:,} {'has' if counts[key] == 1 else 'have'} {unjudged[key]}"
            for key in counts
            if key in unjudged
        ]
        fitting = f"The labels fit {counts['fits']:,} of {counted(len(one.clusters), 'cluster')}"
        lines += [
            "; ".join([fitting, *faults]) + ".",
            f"Mean AUC {rounded(one.auc)} (chance is 0.5), "
            f"mean average precision {rounded(one.average_precision)}.",
        ]
    if one.npmi is not None and not (lines and one.is_held_out):
        lines.append(
            f"Coherence: NPMI {rounded(one.npmi)} (chance is 0), C_V {rounded(one.c_v)}. "
            f"Diversity {rounded(one.diversity)}."
        )
    return lines or ["There is no coherence: it needs two or more keywords for a cluster."]


def _comparison(result: "ClusterResult", board: list[LabelSetFit]) -> list[str]:
    best, second = board[:2]
    names = quoted(best.name), quoted(second.name)
    if best.auc is None:
        if best.npmi is None:
            return _one_set(best)
        return [f"{names[0]} is the most coherent: NPMI {rounded(best.npmi)} (chance is 0)."]
    means = f"mean AUC {rounded(best.auc)} against {rounded(second.auc)}"
    test = result.comparisons[0]
    evidence = (
        f"{means}, better in {test.wins:,} of {counted(test.clusters, 'cluster')} "
        f"and worse in {test.losses:,} (p {p_value(test.p_holm)})."
    )
    if test.p_holm is not None and test.p_holm < LEVEL:
        return [f"{names[0]} fits best, clearly ahead of {names[1]}:", evidence]
    if test.wins > test.losses and test.clusters < _FEWEST_TO_TEST:
        few = f"{test.clusters} clusters are too few to be sure"
        return [f"{names[0]} is ahead of {names[1]}, but {few}:", evidence]
    return [f"{names[0]} and {names[1]} cannot be told apart on these clusters:", evidence]


def _classes(runs: list[Clustering]) -> list[str]:
    if not (best := runs[0]).class_names:
        return []
    subject = f"{quoted(best.name)} agrees best" if runs[1:] else "Agreement"
    classes = f"{len(best.class_names):,} known class{'es' if best.class_names[1:] else ''}"
    lines = [
        f"{subject} with the {classes}: AMI {rounded(best.ami)} (chance is 0, perfect 1).",
        f"{best.purity:.0%} of the documents are in their cluster's largest class.",
    ]
    if best.outliers:
        share = best.outliers / (best.outliers + best.documents)
        lines[-1] += f" These figures leave out {counted(best.outliers, 'outlier')} ({share:.0%})."
    if runs[1:] and any(run.outliers for run in runs):
        lines.append(
            "The ranking is by AMI times the share of the documents that are in a cluster, "
            f"here {rounded(best.ami_all)}."
        )
    return lines


def explanation(cluster: ClusterFit, one: LabelSetFit) -> str:
    """Why a cluster has its verdict, as a phrase that follows its labels."""
    if cluster.verdict in (None, "no_labels", "too_small"):
        return "too few documents to judge" if cluster.verdict == "too_small" else "not judged"
    rival = next((c for c in one.clusters if c.cluster == cluster.rival), None)
    named = f"cluster {rival.cluster} ({quoted(', '.join(rival.labels), 30)})" if rival else ""
    top = (
        f"{cluster.r_precision or 0:.0%} of the {cluster.size:,} best-scoring documents are members"
    )
    confused = f"; most confused with {named}" if rival else ""
    if cluster.verdict == "misplaced":
        return f"fits {named} better"
    if cluster.verdict == "narrow":
        return f"too narrow, as it misses many: {top}"
    if cluster.verdict == "broad":
        return f"too broad, as it fits {named or 'others'} too: {top}"
    if cluster.verdict in ("fits", "partial"):
        return f"{VERDICTS[cluster.verdict]}: {top}{confused}"
    if not cluster.best_outsiders and cluster.auc == 0.5:
        return "no fit: it matches no document"
    return f"no clear fit: {top}{confused}"
