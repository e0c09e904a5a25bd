"""The tables of a cluster evaluation: rounded cells for people, and frames for programs."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from goldkey.clusters.figures import (
    ClassFigures,
    ClusterEvaluation,
    ClusterFit,
    LabelSetFit,
    Verdict,
)
from goldkey.display.table import DisplayTable, Number
from goldkey.display.text import p_value

VERDICTS: dict[Verdict | None, str] = {
    "fits": "fits",
    "narrow": "too narrow",
    "broad": "too broad",
    "partial": "partial fit",
    "misplaced": "fits another",
    "no_fit": "no fit",
    "too_small": "too few",
    "no_labels": "no labels",
    None: "–",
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
_MEANS = {"auc": "AUC", "average_precision": "AP", "npmi": "NPMI", "c_v": "C_V"}
_NOTHING = "–"


class Cells(NamedTuple):
    header: list[str]
    rows: list[list[str]]
    align: str
    """For each column, `<` if it holds words and `>` if figures."""


def decimals(value: float | None, places: int = 3) -> str:
    return _NOTHING if value is None else f"{value:z.{places}f}"


def _cells(words: dict[str, list[str]], figures: dict[str, list[str]]) -> Cells:
    """From columns. One in which nothing was computed is left out."""
    words, figures = (
        {name: cells for name, cells in columns.items() if set(cells) != {_NOTHING}}
        for columns in (words, figures)
    )
    rows = [list(row) for row in zip(*words.values(), *figures.values(), strict=True)]
    return Cells([*words, *figures], rows, "<" * len(words) + ">" * len(figures))


def cluster_cells(clusters: Sequence[ClusterFit]) -> Cells:
    words = {
        "Cluster": [c.cluster for c in clusters],
        "Labels": [", ".join(c.labels) for c in clusters],
        "Verdict": [VERDICTS[c.verdict] for c in clusters],
    }
    figures = {
        "Size": [f"{c.size:,}" for c in clusters],
        "AUC": [decimals(c.auc) for c in clusters],
        "95%": [_interval(c.auc_ci) for c in clusters],
        "AP": [decimals(c.average_precision) for c in clusters],
        "Rival": [_NOTHING if c.rival is None else c.rival for c in clusters],
        "NPMI": [decimals(c.npmi) for c in clusters],
        "C_V": [decimals(c.c_v) for c in clusters],
    }
    return _cells(words, figures)


def leaderboard_cells(sets: Sequence[LabelSetFit]) -> Cells:
    def fitting(one: LabelSetFit) -> str:
        count = sum(cluster.verdict == "fits" for cluster in one.clusters)
        return _NOTHING if one.auc is None else f"{count:,} of {len(one.clusters):,}"

    means = {**_MEANS, "diversity": "Diversity"}
    figures = {head: [decimals(getattr(one, key)) for one in sets] for key, head in means.items()}
    return _cells({"Labels": [x.name for x in sets]}, {"Fit": list(map(fitting, sets)), **figures})


def test_cells(result: ClusterEvaluation) -> Cells:
    tests = result.comparisons
    figures = {
        "AUC lead": [decimals(test.difference) for test in tests],
        "Wins": [f"{test.wins:,}" for test in tests],
        "Losses": [f"{test.losses:,}" for test in tests],
        "p (Holm)" if tests[1:] else "p": [p_value(test.p_holm) for test in tests],
    }
    words = {"Better": [test.better for test in tests], "Worse": [test.worse for test in tests]}
    return _cells(words, figures)


def side_by_side_cells(sets: Sequence[LabelSetFit], places: Sequence[int]) -> Cells:
    """Some clusters' AUC and verdict under each of several sets that label one clustering."""
    rows = [
        [
            sets[0].clusters[place].cluster,
            *(
                f"{decimals(c.auc)} {VERDICTS[c.verdict]}"
                for c in (s.clusters[place] for s in sets)
            ),
        ]
        for place in places
    ]
    return Cells(["Cluster", *(one.name for one in sets)], rows, "<" * (len(sets) + 1))


def class_cells(clusterings: Sequence[ClassFigures]) -> Cells:
    ranked = sorted(clusterings, key=lambda figures: -figures.ami)
    figures = {"Clusters": [f"{len(x.table):,}" for x in ranked]}
    if any(x.outliers for x in ranked):
        figures["Outliers"] = [f"{x.outliers:,}" for x in ranked]
    for key, heading in CLASS_FIGURES.items():
        figures[heading] = [decimals(getattr(x, key)) for x in ranked]
    return _cells({"Clustering": [x.name for x in ranked]}, figures)


def cluster_by_class_cells(figures: ClassFigures) -> Cells:
    """The cells of the one-to-one mapping are in brackets."""

    def cell(cluster: str, name: str) -> str:
        count = f"{figures.table[cluster].get(name, 0):,}"
        return f"[{count}]" if figures.mapping.get(cluster) == name else count + " "

    names = figures.class_names
    rows = [[cluster, *(cell(cluster, name) for name in names)] for cluster in figures.table]
    return Cells(["Cluster", *names], rows, "<" + ">" * len(names))


def paper_table(result: ClusterEvaluation) -> DisplayTable:
    if len(result.label_sets) == 1:
        header, rows, align = cluster_cells(result.label_sets[0].clusters)
    elif result.label_sets:
        header, rows, align = leaderboard_cells(result.leaderboard())
    else:
        header, rows, align = class_cells(result.clusterings)
    return DisplayTable(
        header,
        [[Number(x) if a == ">" else x for x, a in zip(row, align, strict=True)] for row in rows],
    )


def fit_frame(result: ClusterEvaluation) -> pl.DataFrame:
    rows = [
        {
            "label_set": one.name,
            "cluster": c.cluster,
            "size": c.size,
            "labels": ", ".join(c.labels),
            "verdict": c.verdict,
            "auc": c.auc,
            "auc_low": c.auc_ci and c.auc_ci[0],
            "auc_high": c.auc_ci and c.auc_ci[1],
            "average_precision": c.average_precision,
            "r_precision": c.r_precision,
            "rival": c.rival,
            "rival_auc": c.rival_auc,
            "npmi": c.npmi,
            "c_v": c.c_v,
            "absent": ", ".join(c.absent),
        }
        for one in result.label_sets
        for c in one.clusters
    ]
    words = ("label_set", "cluster", "labels", "verdict", "rival", "absent")
    schema = {key: pl.String if key in words else pl.Float64 for key in rows[0]}
    return pl.DataFrame(rows, {**schema, "size": pl.Int64})


def class_frame(result: ClusterEvaluation) -> pl.DataFrame:
    keys = ("documents", "outliers", *CLASS_FIGURES)
    return pl.DataFrame(
        {"clustering": x.name, "clusters": len(x.table), **{key: getattr(x, key) for key in keys}}
        for x in result.clusterings
    )


def cluster_by_class_frame(figures: ClassFigures) -> pl.DataFrame:
    first = "cluster"
    while first in figures.class_names:
        first += "_id"
    rows = figures.table.values()
    counts = {name: [row.get(name, 0) for row in rows] for name in figures.class_names}
    return pl.DataFrame({first: list(figures.table), **counts})


def _interval(ends: tuple[float, float] | None) -> str:
    """One of no width, as for a perfect fit, would claim a certainty that no sample gives."""
    return "{:.2f}–{:.2f}".format(*ends) if ends and ends[0] < ends[1] else _NOTHING
