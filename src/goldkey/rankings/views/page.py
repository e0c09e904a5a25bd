"""The HTML report of a ranking evaluation."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
import polars as pl

from goldkey.arrays import distinct
from goldkey.display.page import render
from goldkey.display.styles import line_style
from goldkey.rankings.evaluation import Evaluation
from goldkey.rankings.views import cells, verdict

_MISTAKES, _ALL_PAIRS_UP_TO, _POINTS_IN_ALL = 20, 500, 8000


def ranking_page(result: Evaluation, notes: Sequence[str], signature: str) -> str:
    board, by = result.leaderboard(), result.settings.by
    points = min(_POINTS_IN_ALL // len(board), 400)
    only_best = len(result.comparisons) > _ALL_PAIRS_UP_TO
    charts = {}
    if (curve := result.curves.get(board[0].name)) and curve.negatives:
        charts = {
            "positives": curve.positives,
            "negatives": curve.negatives,
            "found": board[0].positives,
            "rankings": [_ranking(result, r.name, place, points) for place, r in enumerate(board)],
        }
    return render(
        "ranking.html",
        charts,
        has_charts=bool(charts),
        title="Rankings against the gold standard",
        verdict=verdict.verdict_lines(result),
        summary=verdict.summary_lines(result),
        leaderboard=cells.leaderboard_cells(result),
        cuts=cells.figure_cells(result, list(chain(*cells.other_columns(result)))),
        tests=cells.paired_cells(result, by, only_best) if result.comparisons else None,
        test_title=cells.test_title(result, by),
        only_best=only_best,
        notes=notes,
        signature=signature,
    )


def _ranking(result: Evaluation, name: str, place: int, points: int) -> dict[str, Any]:
    curve, ranking = result.curves[name], result.ranking(name)
    lengths, expected = curve.trace(points)
    scores = distinct(curve.ordered[-lengths])[::-1]
    tp, fp = curve.cut_after(scores)
    return {
        "name": name,
        **dict(zip(("colour", "dashes"), line_style(place), strict=True)),
        "lengths": lengths,
        "expected": expected.round(3),
        "cuts": list(zip(_as_text(ranking.shown(scores)), tp.tolist(), fp.tolist(), strict=True)),
        "false": _mistakes(result, name, are_true=False),
        "true": _mistakes(result, name, are_true=True),
    }


def _mistakes(result: Evaluation, name: str, are_true: bool) -> list[tuple[Any, ...]]:
    """The lowest positives or the highest negatives: rank, item and score."""
    curve, ranking, judged = result.curves[name], result.ranking(name), result.judged
    if are_true:
        tp = curve.tp[-1]
        corner = curve.tp.searchsorted(max(tp - _MISTAKES, 0), "right")
        within = judged.truth & (ranking.scores <= curve.ordered[-curve.passed[corner]])
    else:
        fp = min(_MISTAKES, curve.negatives)
        corner = curve.fp.searchsorted(fp)
        length = curve.passed[corner] if corner % 2 == 0 else curve.tp[corner] + fp
        within = ~judged.truth & (ranking.scores >= curve.ordered[-length])
    rows = np.flatnonzero(within)
    items = pl.Series(rows + 1) if judged.items is None else judged.items.gather(rows)
    frame = pl.DataFrame({"score": ranking.scores[rows], "item": items})
    frame = frame.sort("score", "item", descending=[not are_true, False]).head(_MISTAKES)
    scores = frame["score"].to_numpy()
    ranks = len(curve.ordered) - curve.ordered.searchsorted(scores, "right") + 1
    names = (f"row {item}" if judged.items is None else item[:200] for item in frame["item"])
    return list(zip(ranks.tolist(), names, _as_text(ranking.shown(scores)), strict=True))


def _as_text(scores: pl.Series) -> list[str]:
    """JavaScript would round large integers, and JSON has no infinity."""
    return [
        "unlisted" if s is None else f"{s:.8g}" if isinstance(s, float) else str(s) for s in scores
    ]
