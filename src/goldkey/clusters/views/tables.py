"""The tables of a cluster evaluation, as the terminal, the page and a paper show them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from goldkey.clusters.findings import ClassFigures, Clustering, LabelSetFit, Verdict
from goldkey.display.table import Cell, DisplayTable, Number, cell_text, decimals
from goldkey.display.text import p_value
from goldkey.errors import listed

if TYPE_CHECKING:
    from goldkey.clusters.result import ClusterResult

VERDICTS: dict[Verdict | None, str] = {
    "fits": "fits",
    "narrow": "too narrow",
    "broad": "too broad",
    "partial": "partial fit",
    "misplaced": "fits another",
    "no_fit": "no fit",
    "too_small": "too few",
    "no_labels": "no labels",
}
CLASS_FIGURES = {
    "ami": "AMI",
    "nmi": "NMI",
    "ari": "ARI",
    "purity": "Purity",
    "inverse_purity": "Inverse purity",
    "bcubed_f": "B-cubed F",
    "accuracy": "Accuracy",
}
HELD_OUT = "goldkey made the labels; each half of the documents judged the other half's."
_MEANS = {"auc": "AUC", "average_precision": "AP", "npmi": "NPMI", "c_v": "C_V"}
_NOTES = {
    "is_too_close": "† Too close to the best quality to call.",
    "quality": "Quality favours models that were built on the embeddings that it uses.",
    "outliers": "Quality and AMI of all count outliers against a run; the other figures skip them.",
}
"""Each is shown if some run has that attribute."""


def rounded(value: float | None, places: int = 3) -> str:
    return cell_text(decimals(value, places))


def ranking_table(runs: Sequence[Clustering]) -> DisplayTable:
    """A row for each clustering: its quality, and its agreement with the known classes."""
    has_outliers = any(run.outliers for run in runs)
    columns: dict[str, Sequence[Cell]] = {
        "Clustering": [run.name for run in runs],
        "Clusters": [len(run.clusters) for run in runs],
        "Outliers": [run.outliers if has_outliers else None for run in runs],
        "Quality": list(map(_quality, runs)),
        "AMI of all": [decimals(run.ami_all) if has_outliers else None for run in runs],
    }
    notes = (note for key, note in _NOTES.items() if any(getattr(run, key) for run in runs))
    return DisplayTable.of_columns(columns | _figures(runs, CLASS_FIGURES), " ".join(notes))


def _quality(run: Clustering) -> Number | None:
    mark = "†" if run.is_too_close else ""
    return None if run.quality is None else Number(rounded(run.quality), mark=mark)


def _figures(records: Sequence[object], headings: dict[str, str]) -> dict[str, Sequence[Cell]]:
    return {head: [decimals(getattr(x, key)) for x in records] for key, head in headings.items()}


def runs_by_method(runs: Sequence[Clustering]) -> dict[str, list[Clustering]]:
    """Each method's runs, by their number of clusters."""
    methods = defaultdict(list)
    for run in runs:
        methods[run.method].append(run)
    return {name: sorted(some, key=lambda x: len(x.clusters)) for name, some in methods.items()}


def method_table(runs: Sequence[Clustering]) -> DisplayTable:
    """A line for each method, with its quality at each number of clusters."""
    rows = [
        [name, "  ".join(f"{len(run.clusters):,}: {rounded(run.quality, 2)}" for run in some)]
        for name, some in runs_by_method(runs).items()
    ]
    return DisplayTable(["Method", "Clusters: quality"], rows)


def cluster_table(
    run: Clustering, labels: LabelSetFit | None, places: Sequence[int]
) -> DisplayTable:
    """Some clusters of a clustering, with the figures of one of its label sets."""
    profiles = [run.clusters[place] for place in places]
    fits = [labels.clusters[place] for place in places] if labels else []
    # Rare made labels seldom meet in the other half, so even good clusters score far below 0.
    coherent = [] if labels and labels.is_held_out and labels.auc is not None else fits
    columns: dict[str, Sequence[Cell]] = {
        "Cluster": [c.cluster for c in profiles],
        "Labels": [", ".join(c.labels) for c in fits] or [c.name or None for c in profiles],
        "Verdict": [VERDICTS.get(c.verdict) for c in fits],
        "Size": [c.size for c in profiles],
        "AUC": [decimals(c.auc) for c in fits],
        "95%": [c.auc_ci and Number("{:.2f}–{:.2f}".format(*c.auc_ci)) for c in fits],
        "AP": [decimals(c.average_precision) for c in fits],
        "Rival": [c.rival for c in fits],
        "NPMI": [decimals(c.npmi) for c in coherent],
        "C_V": [decimals(c.c_v) for c in coherent],
        "Mixed": [decimals(c.mixed, 2) for c in profiles],
        "Stability": [decimals(c.stability, 2) for c in profiles],
    }
    notes = [HELD_OUT] if labels and labels.is_held_out else []
    if run.peers:
        notes.append(f"Stability is against the like runs: {listed(run.peers, 5)}.")
    elif run.clusters[0].stability is not None:
        notes.append("Stability is low, as every other run is unrelated or very different in size.")
    filled = {heading: cells for heading, cells in columns.items() if cells}
    return DisplayTable.of_columns(filled, " ".join(notes))


def closest_table(run: Clustering, most: int) -> DisplayTable:
    names = {cluster.cluster: cluster.title for cluster in run.clusters}
    rows = [[names[x.a], names[x.b], decimals(x.closeness, 2)] for x in run.closest[:most]]
    note = "These are candidates to merge, closest first. No closeness proves that a pair is one."
    return DisplayTable(["Cluster", "Closest to", "Closeness"], rows, note)


def leaderboard_table(result: "ClusterResult") -> DisplayTable:
    def fitting(one: LabelSetFit) -> Cell:
        count = sum(cluster.verdict == "fits" for cluster in one.clusters)
        return None if one.auc is None else Number(f"{count:,} of {len(one.clusters):,}")

    sets = result.leaderboard()
    runs = list(map(result.clustering_of, sets))
    columns: dict[str, Sequence[Cell]] = {
        "Labels": [one.name for one in sets],
        "Quality": [decimals(run.quality) if len(result.clusterings) > 1 else None for run in runs],
        "AMI": [decimals(run.ami_all if len(result.clusterings) > 1 else run.ami) for run in runs],
        "Fit": list(map(fitting, sets)),
    }
    return DisplayTable.of_columns(columns | _figures(sets, _MEANS | {"diversity": "Diversity"}))


def comparison_table(result: "ClusterResult") -> DisplayTable:
    rows = [
        [x.better, x.worse, decimals(x.difference), x.wins, x.losses, Number(p_value(x.p_holm))]
        for x in result.comparisons
    ]
    p = "p (Holm)" if len(rows) > 1 else "p"
    return DisplayTable(["Better", "Worse", "AUC lead", "Wins", "Losses", p], rows)


def side_by_side_table(sets: Sequence[LabelSetFit], places: Sequence[int]) -> DisplayTable:
    """Some clusters' AUC and verdict under each of several sets that label one clustering."""
    fits = ([one.clusters[place] for one in sets] for place in places)
    rows = [[x[0].cluster, *(f"{rounded(c.auc)} {VERDICTS[c.verdict]}" for c in x)] for x in fits]
    return DisplayTable(["Cluster", *(one.name for one in sets)], rows)


def cluster_by_class_table(figures: ClassFigures) -> DisplayTable:
    """The cells of the one-to-one mapping are in brackets."""

    def cell(cluster: str, name: str) -> Number:
        count = f"{figures.table[cluster].get(name, 0):,}"
        return Number(f"[{count}]" if figures.mapping.get(cluster) == name else count + " ")

    names = figures.class_names
    rows: list[list[Cell]] = [[c, *(cell(c, name) for name in names)] for c in figures.table]
    return DisplayTable(["Cluster", *names], rows)


def paper_table(result: "ClusterResult") -> DisplayTable:
    run, sets = result.clusterings[0], result.label_sets
    if not sets or (len(result.clusterings) > 1 and sets[0].is_held_out):
        return ranking_table(result.ranking())
    if len(sets) > 1:
        return leaderboard_table(result)
    return cluster_table(run, sets[0], range(len(run.clusters)))
