"""The items of a ranking report: as many as fit, their ranks, and each ranking's mistakes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from goldkey.arrays import Array, Ints, reversed_order
from goldkey.display.page import Room, cut_note, shown
from goldkey.errors import InputError, counted
from goldkey.rankings.contexts import FindLines
from goldkey.rankings.judged import Judged, Ranking
from goldkey.rankings.views.tables import distinct_rankings

if TYPE_CHECKING:
    from goldkey.rankings.result import RankingResult

_MOST_RANKS, _MOST_ITEMS = 250_000, 100_000
_MISTAKES, _MOST_IN_CONTEXT = 50, 300


def item_data(result: RankingResult, find_lines: FindLines | None, room: Room) -> dict[str, Any]:
    judged, board = result.judged, distinct_rankings(result)
    rankings = [result.ranking(figures.name) for figures in board.values()]
    standings = [_standing(judged, ranking) for ranking in rankings]
    most = room(min(_MOST_RANKS // len(rankings), _MOST_ITEMS))
    depth, rows = len(judged.truth), np.arange(len(judged.truth))
    if len(rows) > most:
        depth = max(most // (3 * len(rankings)), 1)
        rows = _ends(judged, rankings, standings, depth)
    rows = rows[reversed_order(standings[0][rows]).argsort(kind="stable")]
    truth = judged.truth[rows]
    names = (
        [f"row {row + 1}" for row in rows] if judged.items is None else judged.items[rows].to_list()
    )

    lists = []
    for title, ranking, standing in zip(board, rankings, standings, strict=True):
        ranks = _ranks(result, ranking, standing[rows])
        is_held = np.ones(len(rows), dtype=bool) if ranking.held is None else ranking.held[rows]
        order = np.where(is_held, ranks, np.inf).argsort(kind="stable")
        is_too_low = truth & (_is_outranked(judged, ranking, rows) | ~is_held)
        mistakes = min(_MISTAKES, depth)
        lists.append(
            {
                "name": shown(title),
                "ranks": ranks * is_held,
                "scores": score_texts(ranking.shown(ranking.scores[rows])),
                "falsePositives": order[(~truth & is_held)[order]][:mistakes].tolist(),
                "lowestPositives": order[is_too_low[order]][::-1][:mistakes].tolist(),
            }
        )
    groups = judged.groups
    which = (
        f": each ranking's {depth:,} highest wrong items, "
        f"and its {depth:,} highest and lowest right ones. --table prints them all"
    )
    remarks = [
        cut_note(len(rows), len(judged.truth), "items", which),
        judged.unjudged
        and f"Not here: {counted(judged.unjudged, 'item')} that the gold does not judge.",
        judged.missing_gold
        and f"Not here: {counted(judged.missing_gold, 'gold item')} that no list holds.",
    ]
    return {
        "names": list(map(shown, names)),
        "truth": truth,
        "groupColumn": groups and shown(groups.column),
        "groups": groups and [shown(str(name)) for name in groups.names[groups.ids[rows]]],
        "lists": lists,
        "cut": " ".join(remark for remark in remarks if remark),
        **_contexts(names, [one["falsePositives"] for one in lists], find_lines),
    }


def score_texts(scores: pl.Series) -> list[str | None]:
    """JavaScript would round large integers, and JSON has no infinity."""
    style = ".7g" if scores.dtype.is_float() else ""
    return [None if score is None else format(score, style) for score in scores.to_list()]


def _standing(judged: Judged, ranking: Ranking) -> Array:
    """Higher is nearer the top of its own list: the score, or with groups minus the rank."""
    if judged.groups is None:
        return ranking.scores
    frame = pl.DataFrame({"score": ranking.scores, "group": judged.groups.ids})
    ranks = frame.select(pl.col("score").rank("min", descending=True).over("group"))
    return -ranks.to_series().to_numpy().astype(np.int64)


def _is_outranked(judged: Judged, ranking: Ranking, rows: Ints) -> Array:
    """For each of the rows, whether a wrong item of its group scores at least as high."""
    frame = pl.DataFrame({"score": ranking.scores, "truth": judged.truth})
    highest = pl.col("score").filter(~pl.col("truth")).max()
    if judged.groups:
        highest = highest.over(pl.Series(judged.groups.ids))
    is_outranked = frame.select(pl.col("score") <= highest).to_series()
    return is_outranked.gather(rows).fill_null(False).to_numpy()


def _ranks(result: RankingResult, ranking: Ranking, standing: Array) -> Array:
    """Tied items all have the first of their places."""
    if result.groups:
        return -standing
    ordered = result.curves[ranking.name].ordered
    return len(ordered) - ordered.searchsorted(standing, "right") + 1


def _ends(
    judged: Judged, rankings: Sequence[Ranking], standings: Sequence[Array], depth: int
) -> Ints:
    """The rows of each ranking's highest negatives, and of its highest and lowest positives."""

    def highest(rows: Ints, values: Array) -> Ints:
        return rows if len(rows) <= depth else rows[values.argpartition(-depth)[-depth:]]

    is_kept = np.zeros(len(judged.truth), dtype=bool)
    positives, all_negatives = np.flatnonzero(judged.truth), np.flatnonzero(~judged.truth)
    for ranking, standing in zip(rankings, standings, strict=True):
        held = ranking.held
        negatives = all_negatives if held is None else all_negatives[held[all_negatives]]
        is_kept[highest(negatives, standing[negatives])] = True
        is_kept[highest(positives, standing[positives])] = True
        is_kept[highest(positives, reversed_order(standing[positives]))] = True
    return np.flatnonzero(is_kept)


def _contexts(
    names: Sequence[str], false_positives: Sequence[Any], find_lines: FindLines | None
) -> dict[str, Any]:
    """The lines of the highest false positives, by their place on the page."""
    by_height = sorted(pair for places in false_positives for pair in enumerate(places))
    places = list(dict.fromkeys(place for _, place in by_height))[:_MOST_IN_CONTEXT]
    try:
        found = find_lines([names[place] for place in places]) if find_lines and places else {}
    except (InputError, OSError) as error:  # The corpus may be gone; the figures still hold.
        return {"contexts": None, "contextError": shown(f"There is no context: {error}")}
    lines = {
        str(place): [list(map(shown, line)) for line in found.get(names[place], ())]
        for place in places
    }
    return {"contexts": lines if found else None, "contextError": None}
