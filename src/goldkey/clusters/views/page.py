"""The HTML report of a cluster evaluation."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from goldkey.clusters.findings import (
    ClassFigures,
    ClusterFit,
    LabelSetFit,
    ScoredDocument,
    Verdict,
)
from goldkey.clusters.views import tables
from goldkey.clusters.views.sentences import FAULTS, explanation, verdict
from goldkey.clusters.views.tables import VERDICTS
from goldkey.clusters.views.text import weakness
from goldkey.display.page import Page, Room, Share, Table, Tone, cut_note, render, shown, sparse_row
from goldkey.display.styles import line_style
from goldkey.display.table import cell_text

if TYPE_CHECKING:
    from goldkey.clusters.result import ClusterResult

_MOST_CLUSTERS, _MOST_MAP_ROWS, _MOST_TABLE_CLASSES = 5000, 20_000, 40
_KINDS: dict[Verdict, tuple[Tone, str]] = {
    "fits": ("good", "the best-scoring documents are mostly its members"),
    "broad": ("fair", "many outsiders score as high as its members"),
    "narrow": ("fair", "the labels find only a part of its members"),
    "partial": ("fair", "the labels find some of its members, and outsiders too"),
    "misplaced": ("bad", "another cluster's documents score higher"),
    "no_fit": ("bad", "its members hardly outscore the rest"),
    "too_small": ("neutral", "too few documents to judge"),
    "no_labels": ("neutral", "this set gives it none"),
}
_TONES = {VERDICTS[kind]: tone for kind, (tone, _) in _KINDS.items()}


def clusters_page(result: "ClusterResult") -> str:
    return render("goldkey.clusters.views", partial(_page, result))


def _page(result: "ClusterResult", room: Room) -> Page:
    board = result.leaderboard()
    clusterings = result.ranking() if result.classes else []
    cells = {
        "leaderboard": board[1:] and ("Sets of labels", tables.leaderboard_table(result)),
        "tests": result.comparisons and ("Paired tests", tables.comparison_table(result)),
        "agreement": clusterings
        and ("Agreement with the classes", tables.ranking_table(clusterings)),
    }
    plain = {
        key: Table(x[0], x[1].header, [list(map(cell_text, r)) for r in x[1].rows])
        for key, x in cells.items()
        if x
    }
    sets = [
        _label_set(result, one, place, room(_MOST_CLUSTERS // len(board)))
        for place, one in enumerate(board)
    ]
    classes = [_classes(one, room(_MOST_MAP_ROWS // len(clusterings))) for one in clusterings]
    return Page(
        title="Clusters and their labels" if board else "Clusters against known classes",
        verdict=verdict(result),
        tables=plain,
        data={"sets": sets, "clusterings": classes, "tones": _TONES},
        context={
            "parts": list(plain),
            "sets": [{"name": one.name, "shares": _shares(one)} for one in board],
            "has_fit": any(one.auc is not None for one in board),
            "has_coherence": any(one.npmi is not None for one in board),
            "has_clusterings": len(clusterings) > 1,
        },
        inputs=result.inputs,
        notes=result.notes,
        signature=result.signature,
    )


def _shares(one: LabelSetFit) -> list[Share]:
    counts = Counter(cluster.verdict for cluster in one.clusters)
    return [
        Share(VERDICTS[kind].replace("fits", "fit"), counts[kind], *_KINDS[kind])
        for kind in _KINDS
        if counts[kind]
    ]


def _label_set(result: "ClusterResult", one: LabelSetFit, place: int, most: int) -> dict[str, Any]:
    weakest = {cluster.cluster for cluster in sorted(one.clusters, key=weakness)[:most]}
    kept = [cluster for cluster in one.clusters if cluster.cluster in weakest]
    reasons = [explanation(cluster, one) for cluster in kept]
    faulty = [row for row, cluster in enumerate(kept) if cluster.verdict in FAULTS]
    faulty.sort(key=lambda row: weakness(kept[row]))
    places = [n for n, cluster in enumerate(one.clusters) if cluster.cluster in weakest]
    table = tables.cluster_table(result.clustering_of(one), one, places)
    header, rows = table.header, [list(map(cell_text, row)) for row in table.rows]
    badges = [header.index("Verdict")] if "Verdict" in header else []
    cut = cut_note(len(kept), len(one.clusters), "clusters", ": the weakest")

    def case(row: int) -> list[str]:
        fit = kept[row]
        about = [fit.cluster, ", ".join(fit.labels), VERDICTS[fit.verdict]]
        return [*about, tables.rounded(fit.auc), reasons[row]]

    return {
        "name": shown(one.name),
        "clustering": shown(one.clustering),
        **dict(zip(("colour", "dashes"), line_style(place), strict=True)),
        "clusters": list(map(_cluster, kept, reasons)),
        "cases": Table(
            "Labels that need a look",
            ["Cluster", "Labels", "Verdict", "AUC", "Why"],
            list(map(case, faulty)),
            keys=faulty,
            filter=2,
            badges=[2],
            brief=[1],
            tones=_TONES,
            cut=cut,
        ),
        "table": Table(
            "Every cluster",
            header,
            rows,
            keys=list(range(len(kept))),
            filter=next(iter(badges), None),
            badges=badges,
            brief=[1],
            tones=_TONES,
            cut=cut,
        ),
    }


def _cluster(fit: ClusterFit, reason: str) -> dict[str, Any]:
    def documents(some: Sequence[ScoredDocument]) -> list[tuple[int, str, str, str]]:
        return [
            (x.row + 1, shown(x.cluster), tables.rounded(x.score), shown(x.snippet)) for x in some
        ]

    return {
        "name": shown(fit.cluster),
        "labels": shown(", ".join(fit.labels)),
        "size": fit.size,
        "verdict": fit.verdict and VERDICTS[fit.verdict],
        "reason": shown(reason),
        "auc": tables.rounded(fit.auc),
        "rival": fit.rival and shown(fit.rival),
        "absent": shown(", ".join(fit.absent)),
        "roc": np.reshape(fit.roc, (-1, 2)).T.round(3).tolist(),
        "members": documents(fit.worst_members),
        "outsiders": documents(fit.best_outsiders),
    }


def _classes(figures: ClassFigures, most: int) -> dict[str, Any]:
    """The largest clusters, and the classes that hold most of their documents."""
    sizes = {cluster: sum(row.values()) for cluster, row in figures.table.items()}
    largest = set(sorted(sizes, key=lambda cluster: -sizes[cluster])[:most])
    table = {cluster: row for cluster, row in figures.table.items() if cluster in largest}
    totals = Counter[str]()
    for row in table.values():
        totals.update(row)
    names = [name for name, _ in totals.most_common(most)]
    column_of = {name: column for column, name in enumerate(names)}
    main = {cluster: max(row, key=row.__getitem__) for cluster, row in table.items()}
    counted = names if len(names) <= _MOST_TABLE_CLASSES else []

    def map_row(cluster: str) -> dict[str, Any]:
        cells = sorted((column_of[x], n) for x, n in table[cluster].items() if x in column_of)
        columns, counts = np.reshape(cells, (-1, 2)).T.copy()
        return {
            "name": shown(cluster),
            "size": sizes[cluster],
            "column": column_of.get(main[cluster]),
            "cells": sparse_row(columns, counts),
        }

    def purity(cluster: str) -> float:
        return table[cluster][main[cluster]] / sizes[cluster]

    def table_row(cluster: str) -> list[str | int]:
        counts = (table[cluster].get(name, 0) for name in counted)
        return [cluster, sizes[cluster], main[cluster], f"{purity(cluster):.0%}", *counts]

    cuts = [
        cut_note(len(table), len(sizes), "clusters", ": the largest"),
        cut_note(len(names), len(figures.class_names), "classes"),
    ]
    return {
        "name": shown(figures.name),
        "rows": list(map(map_row, table)),
        "columns": list(map(shown, names)),
        "table": Table(
            "Clusters by class",
            ["Cluster", "Documents", "Largest class", "Its share", *counted],
            [table_row(cluster) for cluster in sorted(table, key=purity)],
            cut=" ".join(filter(None, cuts)),
        ),
    }
