"""The HTML report of a cluster evaluation: which model to keep, and what to do with it."""

from collections import Counter
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from goldkey.clusters.findings import Clustering, LabelSetFit
from goldkey.clusters.views import tables
from goldkey.clusters.views.gold import coverage_table, gold_sentences
from goldkey.clusters.views.page_clusters import VERDICT_KINDS, Quoted, cluster_view
from goldkey.clusters.views.text import whole_verdict
from goldkey.display.page import Limit, Page, PageTable, Share, cut_note, render, shown, sparse_row
from goldkey.display.styles import count_ticks, stroke
from goldkey.display.table import Cell, DisplayTable, Number, disputes_table
from goldkey.labels.views.page_tables import mapping_page_table
from goldkey.labels.views.wording import diagnosis_lines

if TYPE_CHECKING:
    from goldkey.clusters.gold import GoldMatch
    from goldkey.clusters.result import ClusterResult

_MOST_CLUSTERS, _MOST_MAP_ROWS, _MOST_TABLE_CLASSES = 5000, 20_000, 40


def clusters_page(result: "ClusterResult") -> str:
    return render("goldkey.clusters.views", result, partial(_page, result))


def _page(result: "ClusterResult", limit: Limit) -> Page:
    """A reader chooses among views: each is a clustering, with one of its label sets if any."""
    runs, board = result.ranking(), result.leaderboard()
    pairs = [(run, one) for run in runs for one in _sets_of(run, board) or (None,)]
    names = [_view_name(run, one, runs, board) for run, one in pairs]
    quoted = Quoted(result, limit)
    matches = {match.clustering: match for match in result.gold_matches}
    views: list[dict[str, Any]] = [
        cluster_view(run, one, quoted, limit(_MOST_CLUSTERS // (len(pairs) if place else 1)))
        | {"name": shown(name), "classes": _classes(run, limit(_MOST_MAP_ROWS // len(pairs)))}
        | {"gold": _gold(matches[run.name]) if matches else None}
        | stroke(place)
        for place, (name, (run, one)) in enumerate(zip(names, pairs, strict=True))
    ]
    overview = {}
    if runs[1:] or result.classes:
        keys = [[x.name for x, _ in pairs].index(run.name) for run in runs]
        overview["models"] = PageTable("Clusterings", tables.ranking_table(runs), keys)
    if board[1:] and not board[0].is_held_out:
        keys = [place for place, (_, one) in enumerate(pairs) if one]
        overview["leaderboard"] = PageTable("Label sets", tables.leaderboard_table(result), keys)
    disputed = result.marks and result.marks.agreement and result.marks.agreement.disputed
    others = {
        "tests": result.comparisons and ("Paired tests", tables.comparison_table(result)),
        "coverage": result.gold_matches[1:] and ("Topics covered", coverage_table(result)),
        "marks": result.marks and ("The names, by the marks", result.marks.table()),
        "disputed": disputed and ("Disputed marks", disputes_table(disputed)),
    }
    parts = {key: PageTable(*named) for key, named in others.items() if named}
    has_words = bool(quoted.places or board or matches)
    return Page(
        title="Clusters and their labels" if has_words else "Clusters against known classes",
        verdict=whole_verdict(result, gold_sentences(result)[:2]),
        quotes="your documents" if has_words else None,
        tables=parts,
        data={"overview": overview, "views": views, **_methods(runs), **quoted.data()},
        context={
            "overview": {key: set(table.table.header) for key, table in overview.items()},
            "columns": {heading for view in views for heading in view["table"].table.header},
            "has_runs": len(runs) > 1,
            "parts": parts,
            "diagnoses": [diagnosis_lines(matches[run.name], True) for run, _ in pairs if matches],
            "has_texts": bool(quoted.places),
            "has_classes": result.classes is not None,
            "shares": [_shares(*pair) for pair in pairs],
        },
    )


def _sets_of(run: Clustering, board: list[LabelSetFit]) -> list[LabelSetFit]:
    return [one for one in board if one.clustering == run.name]


def _view_name(
    run: Clustering, one: LabelSetFit | None, runs: list[Clustering], board: list[LabelSetFit]
) -> str:
    if one is None or (runs[1:] and not _sets_of(run, board)[1:]):
        return run.name
    return f"{run.name}, {one.name}" if runs[1:] else one.name


def _shares(run: Clustering, one: LabelSetFit | None) -> list[Share]:
    """As in the verdict, labels that goldkey made count only if there is nothing else to judge."""
    if one is None or (one.is_held_out and run.clusters[0].mixed is not None):
        return []
    counts = Counter(cluster.verdict for cluster in one.clusters)
    return [
        Share(tables.VERDICTS[kind].replace("fits", "fit"), counts[kind], tone, meaning)
        for kind, (tone, meaning) in VERDICT_KINDS.items()
        if counts[kind]
    ]


def _gold(match: "GoldMatch") -> PageTable:
    table = mapping_page_table("Topics of the gold", match, match.pairs, {})
    return table._replace(keys=list(map(shown, match.status)))


def _methods(runs: list[Clustering]) -> dict[str, Any]:
    """A line for each method: its quality against its number of clusters."""
    methods = tables.runs_by_method(runs) if runs[1:] and runs[0].quality is not None else {}
    lines = [
        {"name": shown(method), "points": [(len(x.clusters), x.quality) for x in some], **stroke(n)}
        for n, (method, some) in enumerate(methods.items())
    ]
    return {"methods": lines, "countTicks": count_ticks([len(x.clusters) or 1 for x in runs])}


def _classes(run: Clustering, most: int) -> dict[str, Any] | None:
    """The largest clusters, and the classes that hold most of their documents."""
    if not run.class_names:
        return None
    titles = {cluster.cluster: cluster.title for cluster in run.clusters}
    sizes = {cluster: sum(row.values()) for cluster, row in run.table.items()}
    largest = set(sorted(sizes, key=lambda cluster: -sizes[cluster])[:most])
    table = {cluster: row for cluster, row in run.table.items() if cluster in largest}
    totals = Counter[str]()
    for row in table.values():
        totals.update(row)
    names = [name for name, _ in totals.most_common(most)]
    column_of = {name: column for column, name in enumerate(names)}
    main = {cluster: max(row, key=row.__getitem__) for cluster, row in table.items()}
    purity = {cluster: table[cluster][main[cluster]] / sizes[cluster] for cluster in table}
    counted = names if len(names) <= _MOST_TABLE_CLASSES else []

    def map_row(cluster: str) -> dict[str, Any]:
        cells = sorted((column_of[x], n) for x, n in table[cluster].items() if x in column_of)
        columns, counts = np.reshape(cells, (-1, 2)).T.copy()
        return {
            "name": shown(titles[cluster]),
            "size": sizes[cluster],
            "column": column_of.get(main[cluster]),
            "cells": sparse_row(columns, counts),
        }

    def table_row(cluster: str) -> list[Cell]:
        counts = (table[cluster].get(name, 0) for name in counted)
        share = Number(f"{purity[cluster]:.0%}")
        return [titles[cluster], sizes[cluster], main[cluster], share, *counts]

    header = ["Cluster", "Documents", "Largest class", "Its share", *counted]
    rows = list(map(table_row, sorted(table, key=purity.__getitem__)))
    cut_rows = cut_note(len(table), len(sizes), "clusters", ": the largest")
    cut = " ".join(filter(None, [cut_rows, cut_note(len(names), len(run.class_names), "classes")]))
    return {
        "rows": list(map(map_row, table)),
        "columns": list(map(shown, names)),
        "table": PageTable("Clusters by class", DisplayTable(header, rows), cut=cut),
    }
