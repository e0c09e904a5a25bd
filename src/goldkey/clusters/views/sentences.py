"""The verdicts of a cluster evaluation, in words."""

from collections import Counter

from goldkey.clusters.figures import ClusterEvaluation, ClusterFit, LabelSetFit, Verdict, are_names
from goldkey.clusters.views.tables import VERDICTS, decimals
from goldkey.display.text import p_value
from goldkey.errors import counted, listed, option, quoted

_LEVEL = 0.05
_WORD_SCORERS = ("tfidf", "lesk", "lesk-classic")
# The worst first. Each follows a number of clusters.
FAULTS: dict[Verdict, str] = {
    "misplaced": "they fit another cluster better",
    "no_fit": "they show no clear fit",
    "broad": "they are too broad",
    "narrow": "they are too narrow",
    "partial": "they fit only in part",
}


def verdict(result: ClusterEvaluation) -> list[str]:
    """What a reader in a hurry should know."""
    board = result.leaderboard()
    lines = _comparison(result, board) if board[1:] else [x for s in board for x in _one_set(s)]
    if result.scorer:
        lines.append(
            f"Fit was scored by {result.scorer}; other scorers' figures are not comparable."
        )
    has_names = any(are_names(one.clusters) and not one.is_from_documents for one in board)
    if has_names and result.scorer in _WORD_SCORERS:
        lines.append(
            f"{result.scorer} sees only shared words, which a good name may lack: "
            f"judge names with {option('scorer', 'hybrid')}."
        )
    if own := [one.name for one in board if one.is_from_documents and one.auc is not None]:
        whose = f"The labels of {listed(own)}" if board[1:] else "The labels"
        lines.append(f"{whose} were made from these documents, which flatters their fit.")
    elif result.scorer and len({are_names(one.clusters) for one in board}) > 1:
        lines.append("Keywords that were drawn from these documents have a head start on names.")
    return lines + _classes(result)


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
            f"Mean AUC {decimals(one.auc)} (chance is 0.5), "
            f"mean average precision {decimals(one.average_precision)}.",
        ]
    if one.npmi is not None:
        lines.append(
            f"Coherence: NPMI {decimals(one.npmi)} (chance is 0), C_V {decimals(one.c_v)}. "
            f"Diversity {decimals(one.diversity)}."
        )
    return lines or ["There is no coherence: it needs keywords, two or more of which occur."]


def _comparison(result: ClusterEvaluation, board: list[LabelSetFit]) -> list[str]:
    best, second = board[:2]
    names = quoted(best.name), quoted(second.name)
    if best.auc is None:
        if best.npmi is None:
            return _one_set(best)
        return [f"{names[0]} is the most coherent: NPMI {decimals(best.npmi)} (chance is 0)."]
    means = f"mean AUC {decimals(best.auc)} against {decimals(second.auc)}"
    if not result.comparisons:
        return [
            f"{names[0]} has the best fit, ahead of {names[1]}: {means}.",
            "They label different clusters, so there is no paired test.",
        ]
    test = result.comparisons[0]
    evidence = (
        f"{means}, better in {test.wins:,} of {counted(test.clusters, 'cluster')} "
        f"and worse in {test.losses:,} (p {p_value(test.p_holm)})."
    )
    if test.p_holm is not None and test.p_holm < _LEVEL:
        return [f"{names[0]} fits best, clearly ahead of {names[1]}:", evidence]
    return [f"{names[0]} and {names[1]} cannot be told apart on these clusters:", evidence]


def _classes(result: ClusterEvaluation) -> list[str]:
    if not result.clusterings:
        return []
    best = max(result.clusterings, key=lambda figures: figures.ami)
    subject = f"{quoted(best.name)} agrees best" if result.clusterings[1:] else "Agreement"
    classes = f"{len(best.class_names):,} known class{'es' if best.class_names[1:] else ''}"
    lines = [
        f"{subject} with the {classes}: AMI {decimals(best.ami)} (chance is 0, perfect 1).",
        f"{best.purity:.0%} of the documents are in their cluster's largest class.",
    ]
    if best.outliers:
        share = best.outliers / (best.outliers + best.documents)
        lines[-1] += f" These figures leave out {counted(best.outliers, 'outlier')} ({share:.0%})."
    if len({figures.outliers for figures in result.clusterings}) > 1:
        lines.append(
            "The clusterings leave out different outliers, which favours those that leave out "
            f"more; {option('outliers', True)} compares them on the same documents."
        )
    return lines


def explanation(cluster: ClusterFit, one: LabelSetFit) -> str:
    """Why a cluster has its verdict, as a phrase that follows its labels."""
    if cluster.verdict in (None, "no_labels", "too_small"):
        return "too few documents to judge" if cluster.verdict == "too_small" else "not judged"
    rival = next((c for c in one.clusters if c.cluster == cluster.rival), None)
    named = f"cluster {rival.cluster} ({quoted(', '.join(rival.labels), 30)})" if rival else ""
    own = round((cluster.r_precision or 0) * cluster.size)
    top = f"{own:,} of the {cluster.size:,} best-scoring documents are members"
    confused = f"; most confused with {named}" if rival else ""
    if cluster.verdict == "misplaced":
        return f"fits {named} better"
    if cluster.verdict == "narrow":
        return f"too narrow, as it misses many: {top}"
    if cluster.verdict == "broad":
        return f"too broad, as it fits {named} too: {top}"
    if cluster.verdict in ("fits", "partial"):
        return f"{VERDICTS[cluster.verdict]}: {top}{confused}"
    if not cluster.best_outsiders and cluster.auc == 0.5:
        return "no fit: it matches no document"
    return f"no clear fit: {top}{confused}"
