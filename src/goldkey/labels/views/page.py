"""The HTML report of a label evaluation, or of a comparison."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from goldkey.arrays import Floats, Ints
from goldkey.display.page import Limit, Page, PageTable, Share, cut_note, render, shown, sparse_row
from goldkey.labels.explain import points_as_phrases
from goldkey.labels.scorers.base import Points
from goldkey.labels.views import page_tables, wording
from goldkey.labels.views.comparison import comparison_table, verdict_lines
from goldkey.labels.views.page_tables import TONES, Places
from goldkey.labels.views.page_words import Words, topic_texts

if TYPE_CHECKING:
    from goldkey.labels.comparison import LabelComparison
    from goldkey.labels.result import LabelResult

# Of all the sets of labels together.
_MOST_CLUSTERS, _MOST_CELLS, _MOST_LABELS, _MOST_TRACED = 10_000, 300_000, 100_000, 2500
_MOST_TOPICS, _MOST_POINTS = 10_000, 60


def label_page(results: list[LabelResult], comparison: LabelComparison | None = None) -> str:
    page = partial(_page, results, comparison)
    return render("goldkey.labels.views", comparison or results[0], page)


def _page(results: list[LabelResult], comparison: LabelComparison | None, limit: Limit) -> Page:
    first = results[0]
    each = Limit(limit.share / len(results))
    rows = [_kept_rows(result, each(_MOST_CLUSTERS)) for result in results]
    columns = _kept_columns(results, rows, limit(_MOST_TOPICS))
    places = [Places.of(result, kept, columns) for result, kept in zip(results, rows, strict=True)]
    words = Words(first.word_matcher)
    data = {
        "sets": [_label_set(*one, words, each) for one in zip(results, places, strict=True)],
        "topics": topic_texts(first, list(places[0].column_of), words, limit),
        **words.data(),
        "tones": TONES,
        "isAnotherRun": first.changes is not None,
        "differences": page_tables.differences(comparison, places) if comparison else [],
    }
    reference = "another run" if first.changes else "the gold"
    sets = comparison and PageTable("Sets of labels", comparison_table(comparison))
    return Page(
        title="Sets of labels compared" if comparison else f"Cluster labels against {reference}",
        verdict=verdict_lines(comparison) if comparison else wording.headline(first),
        tables={"sets": sets} if sets else {},
        quotes="the other run's labels" if first.changes else "your reference texts",
        data=data,
        context={
            "is_comparison": comparison is not None,
            "sets": [_summary(result) for result in results],
            "scorer": first.scorer,
            "word_scorer": first.word_matcher and first.word_matcher.name,
            "has_beginnings": bool(words.beginning),
            "has_probability": any(first.probability.values()),
            "has_shuffles": first.chance is not None,
            "topics_cut": cut_note(len(columns), len(first.topics), "topics"),
        },
    )


def _kept_rows(result: LabelResult, most: int) -> Ints:
    """If not all fit, those that need a look come first."""
    is_clear = np.array([status == "clear" for status in result.status.values()])
    return np.sort(is_clear.argsort(kind="stable")[:most])


def _kept_columns(results: Sequence[LabelResult], rows: Sequence[Ints], most: int) -> Ints:
    """If not all fit, the kept clusters' topics and runners-up come first."""
    pairs = [result.pairs[row] for result, kept in zip(results, rows, strict=True) for row in kept]
    mapped, rivals = {pair.topic for pair in pairs}, {pair.runner_up for pair in pairs}
    need = [2 * (topic in mapped) + (topic in rivals) for topic in results[0].topics]
    return np.sort(np.negative(need).argsort(kind="stable")[:most])


def _summary(result: LabelResult) -> dict[str, Any]:
    return {
        "name": result.name,
        "headline": wording.headline(result),
        "remarks": page_tables.remarks(result),
        "shares": [
            Share(status, count, TONES[status], wording.STATUS_MEANINGS[status])
            for status, count in result.status_counts.items()
        ],
        "mapping": wording.MAPPING_TITLES[result.mapping_name],
        "figures": wording.figure_lines(result),
    }


def _label_set(result: LabelResult, places: Places, words: Words, limit: Limit) -> dict[str, Any]:
    count, topics = len(places.row_of), list(places.column_of)
    most_cells, most_labels = limit(_MOST_CELLS // count, 2), limit(_MOST_LABELS // count, 10)
    most_traced = limit(_MOST_TRACED // count, 2)
    decimals = len(wording.score_text(0.5, result.matrix.max() or 1).partition(".")[2])
    clusters: list[dict[str, Any]] = []
    traced = []
    for row in places.rows:
        pair, cells = result.pairs[row], result.matrix[row, places.columns]
        labels = result.labels[pair.cluster]
        column, rival = places.column_of.get(pair.topic), places.column_of.get(pair.runner_up)
        kept = _best_cells(cells, most_cells, column)
        cluster: dict[str, Any] = {
            "id": shown(pair.cluster),
            "name": shown(page_tables.title(result, pair.cluster)),
            "status": result.status[pair.cluster],
            "summary": shown(page_tables.pair_sentence(result, pair), 1000),
            "column": column,
            "rival": rival,
            "cells": sparse_row(kept, _rounded(cells[kept], decimals)),
            "isWhole": len(kept) == int(np.count_nonzero(cells)),
            "labels": [
                (words.split(shown(label)), label in (labels.discriminating or ()))
                for label in labels.all_labels[:most_labels]
            ],
            "labelsLeftOut": len(labels.all_labels[most_labels:]),
            "points": {},
        }
        clusters.append(cluster)
        best = _best_cells(cells, most_traced, column).tolist()
        traced += [(cluster, pair.cluster, column) for column in best]
    found = result.points([(name, topics[column]) for _, name, column in traced])
    for (entry, _, column), points in zip(traced, found, strict=True):
        entry["points"][str(column)] = _sum(points, limit(_MOST_POINTS, 10), decimals + 1)
    return {
        "name": shown(result.name),
        "clusters": clusters,
        "decimals": decimals,
        "tracedCells": most_traced if result.word_matcher else 0,
        "cases": page_tables.cases(result, places),
        "pairs": page_tables.pairs(result, places),
    }


def _sum(points: Sequence[Points], most: int, decimals: int) -> dict[str, Any]:
    """The points of one cell, as `--explain` words them."""
    phrases = points_as_phrases(points)
    return {
        "parts": [(shown(text), round(value, decimals) or value) for text, value in phrases[:most]],
        "count": len(phrases),
        "total": round(sum(value for _, value in phrases), decimals),
        "terms": list(dict.fromkeys(shown(part.term) for part in points[: 2 * most])),
    }


def _rounded(cells: Floats, decimals: int) -> Floats:
    """0 means no evidence, so a score that would round to it keeps its digits."""
    return np.where(rounded := cells.round(decimals), rounded, cells)


def _best_cells(cells: Floats, most: int, mapped: int | None) -> Ints:
    """The columns of a row's highest cells, and of its mapped one."""
    columns = np.flatnonzero(cells)
    if len(columns) <= most:
        return columns
    columns = columns[cells[columns] >= np.partition(cells[columns], -most)[-most]]
    best = columns[np.argsort(-cells[columns], kind="stable")[:most]]
    return np.union1d(best, best[:1] if mapped is None or not cells[mapped] else [mapped])
