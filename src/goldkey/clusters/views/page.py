"""The HTML report of a cluster evaluation: which model to keep, and what to do with it."""

from collections import Counter
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from goldkey.clusters.findings import Clustering, LabelSetFit
from goldkey.clusters.views import tables
from goldkey.clusters.views.gold import coverage_table, gold_sentences
from goldkey.clusters.views.page_clusters import VERDICT_KINDS, Quoted, cluster_view
from goldkey.clusters.views.sentences import verdict
from goldkey.display.page import Limit, Page, PageTable, Share, cut_note, render, shown, sparse_row
from goldkey.display.styles import line_style
from goldkey.display.table import Cell, DisplayTable, Number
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
        | {"gold": _gold(run, matches[run.name]) if matches else None}
        | dict(zip(("colour", "dashes"), line_style(place), strict=True))
        for place, (name, (run, one)) in enumerate(zip(names, pairs, strict=True))
    ]
    overview = {}
    if runs[1:] or result.classes:
        keys = [[x.name for x, _ in pairs].index(run.name) for run in runs]
        overview["models"] = PageTable("Clusterings", tables.ranking_table(runs), keys)
    if board[1:] and not board[0].is_held_out:
        keys = [place for place, (_, one) in enumerate(pairs) if one]
        overview["leaderboard"] = PageTable("Label sets", tables.leaderboard_table(result), keys)
    others = {
        "tests": result.comparisons and ("Paired tests", tables.comparison_table(result)),
        "coverage": result.gold_matches[1:] and ("Topics covered", coverage_table(result)),
        "marks": result.marks and ("The names, by the marks", result.marks.table()),
    }
    opening = [*(result.marks.sentences() if result.marks else ()), *gold_sentences(result)[:2]]
    return Page(
        title="Clusters and their labels" if quoted.places else "Clusters against known classes",
        verdict=[*opening, *verdict(result)],
        quotes="your documents" if quoted.places else None,
        tables={key: PageTable(*named) for key, named in others.items() if named},
        data={"overview": overview, "views": views, "methods": _methods(runs), **quoted.data()},
        context={
            "overview": {key: set(table.table.header) for key, table in overview.items()},
            "columns": {heading for view in views for heading in view["table"].table.header},
            "has_runs": len(runs) > 1,
            "parts": [key for key, named in others.items() if named],
            "diagnoses": [diagnosis_lines(matches[run.name], True) for run, _ in pairs if matches],
            "has_texts": bool(quoted.places),
            "has_classes": result.classes is not None,
            "shares": [_shares(one) for _, one in pairs],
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


def _shares(one: LabelSetFit | None) -> list[Share]:
    counts = Counter(cluster.verdict for cluster in one.clusters) if one else Counter()
    return [
        Share(tables.VERDICTS[kind].replace("fits", "fit"), counts[kind], tone, meaning)
        for kind, (tone, meaning) in VERDICT_KINDS.items()
        if counts[kind]
    ]


def _gold(run: Clustering, match: "GoldMatch") -> PageTable:
    titles = {cluster.cluster: cluster.title for cluster in run.clusters}
    named = {"Cluster": [titles[pair.cluster] for pair in match.pairs]}
    table = mapping_page_table("Topics of the gold", match, match.pairs, named)
    return table._replace(keys=list(map(shown, match.status)), brief=[0])


def _methods(runs: list[Clustering]) -> list[dict[str, Any]]:
    """A line for each method: its quality against its number of clusters."""
    if runs[0].quality is None or not runs[1:]:
        return []
    return [
        {
            "name": shown(method),
            "x": [len(run.clusters) or 1 for run in some],
            "y": [run.quality for run in some],
            **dict(zip(("colour", "dashes"), line_style(place), strict=True)),
        }
        for place, (method, some) in enumerate(tables.runs_by_method(runs).items())
    ]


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
    cuts = [
        cut_note(len(table), len(sizes), "clusters", ": the largest"),
        cut_note(len(names), len(run.class_names), "classes"),
    ]
    return {
        "rows": list(map(map_row, table)),
        "columns": list(map(shown, names)),
        "table": PageTable(
            "Clusters by class", DisplayTable(header, rows), cut=" ".join(filter(None, cuts))
        ),
    }
