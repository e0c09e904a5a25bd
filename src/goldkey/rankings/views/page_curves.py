"""The curves of a ranking report, and the cuts that can be read off them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from goldkey.arrays import Array, distinct
from goldkey.display.page import Room, shown
from goldkey.display.styles import line_style
from goldkey.rankings.study import Trace
from goldkey.rankings.views.curves import CASE_DASHES, PANELS, reference_curves, trace_points
from goldkey.rankings.views.page_items import score_texts
from goldkey.rankings.views.tables import distinct_rankings
from goldkey.rankings.views.verdict import figure_text

if TYPE_CHECKING:
    from goldkey.rankings.result import RankingResult

_POINTS_IN_ALL, _MOST_BANDS = 20_000, 20


def chart_data(result: RankingResult, room: Room) -> dict[str, Any]:
    board = distinct_rankings(result)
    panels = [panel for panel in PANELS if panel != "roc" or result.best.auc is not None]
    points = room(_POINTS_IN_ALL // len(board), 20)
    traces = [result.study.trace(ranking.name) for ranking in board.values()]

    def lines(roc: tuple[Array, Array], trace: Trace) -> list[list[Array]]:
        return [_thinned(roc if x == "roc" else trace_points(trace, x), points) for x in panels]

    rankings = [
        {
            "name": shown(title),
            "figure": figure_text(ranking.value(result.settings.by)),
            **dict(zip(("colour", "dashes"), line_style(place), strict=True)),
            "lines": lines(result.study.roc(ranking.name), trace),
            "band": _band(result, ranking.name) if place < _MOST_BANDS else None,
            "cuts": _cuts(result, ranking.name, Trace(*_thinned(trace, points, digits=12))),
        }
        for place, ((title, ranking), trace) in enumerate(zip(board.items(), traces, strict=True))
    ]
    return {
        "panels": [(panel, *PANELS[panel]) for panel in panels],
        "longest": max(int(trace.lengths.max(initial=2)) for trace in traces),
        "rankings": rankings,
        "references": [
            {"name": case, "dashes": CASE_DASHES[case], "lines": lines(*curves)}
            for case, curves in reference_curves(result, traces[0]).items()
            if "roc" in panels
        ],
    }


def _thinned(columns: tuple[Array, ...], most: int, digits: int = 4) -> list[Array]:
    size = len(columns[0])
    kept = np.linspace(0, size - 1, min(size, most)).round().astype(np.int64)
    return [column[kept].round(digits) for column in columns]


def _band(result: RankingResult, name: str) -> list[Array] | None:
    band = result.study.band(name)
    return None if np.isnan(band.low).any() else _thinned(band, len(band.lengths))


def _cuts(result: RankingResult, name: str, trace: Trace) -> dict[str, Any]:
    """With groups, means at some lengths. Without, whole ties are kept, as a threshold would."""
    if result.groups:
        return {"n": trace.lengths, "precision": trace.precision, "recall": trace.recall}
    curve = result.curves[name]
    scores = distinct(curve.ordered[-trace.lengths])[::-1]
    tp, fp = curve.cut_after(scores)
    return {
        "n": tp + fp,
        "precision": (tp / (tp + fp)).round(6),
        "recall": (tp / curve.positives).round(6),
        "fpr": (fp / curve.negatives).round(6) if curve.negatives else None,
        "tp": tp,
        "threshold": score_texts(result.ranking(name).shown(scores)),
    }
