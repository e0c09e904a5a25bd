"""The items of a ranking report: as many as fit, their ranks, and each ranking's mistakes."""

from collections.abc import Sequence
from itertools import chain, zip_longest
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from goldkey.arrays import Array, Bools, Ints, reversed_order
from goldkey.display.page import Limit, cut_note, shown
from goldkey.errors import InputError, counted
from goldkey.rankings.contexts import FindLines
from goldkey.rankings.judged import Judged, Ranking

if TYPE_CHECKING:
    from goldkey.rankings.result import RankingResult

_MOST_RANKS, _MOST_ITEMS, _MOST_IN_CONTEXT = 250_000, 100_000, 300


def item_data(result: "RankingResult", limit: Limit) -> dict[str, Any]:
    """Rankings that are alike have scores of their own, so each has its list here."""
    judged = result.judged
    rankings = [result.ranking(figures.name) for figures in result.leaderboard()]
    standings = [_standing(judged, ranking) for ranking in rankings]
    most = limit(min(_MOST_RANKS // len(rankings), _MOST_ITEMS))
    depth, rows = len(judged.truth), np.arange(len(judged.truth))
    if len(rows) > most:
        depth = max(most // (3 * len(rankings)), 1)
        rows = _ends(judged, rankings, standings, depth)
    rows = rows[reversed_order(standings[0][rows]).argsort(kind="stable")]
    names = (
        [f"row {row + 1}" for row in rows] if judged.items is None else judged.items[rows].to_list()
    )

    def one_list(ranking: Ranking, standing: Array) -> dict[str, Any]:
        is_held = np.ones(len(judged.truth), bool) if ranking.held is None else ranking.held
        ranks = _ranks(result, ranking, standing[rows])
        order = np.where(is_held[rows], ranks, np.inf).argsort(kind="stable")

        def mistakes(is_mistake: Bools, order: Ints) -> dict[str, Any]:
            places = order[is_mistake[rows[order]]][:depth].tolist()
            return {"items": places, "cut": cut_note(len(places), is_mistake.sum(), "such items")}

        scores = ranking.shown(ranking.scores[rows])
        is_too_low = judged.truth & (_is_outranked(judged, ranking) | ~is_held)
        return {
            "name": shown(ranking.name),
            "ranks": ranks * is_held[rows],
            "scores": score_texts(scores) if ranking.has_scores else [],
            "falsePositives": mistakes(~judged.truth & is_held, order),
            "lowestPositives": mistakes(is_too_low, order[::-1]),
        }

    lists, groups = list(map(one_list, rankings, standings)), judged.groups
    which = (
        f": each ranking's {depth:,} highest wrong items, "
        f"and its {depth:,} highest and lowest right ones. --table prints them all"
    )
    unjudged = f"Not here: {counted(judged.unjudged, 'item')} that the gold does not judge."
    remarks = [cut_note(len(rows), len(judged.truth), "items", which), judged.unjudged and unjudged]
    return {
        "names": list(map(shown, names)),
        "truth": judged.truth[rows],
        "groupColumn": groups and shown(groups.column),
        "groups": groups and [shown(str(name)) for name in groups.names[groups.ids[rows]]],
        "lists": lists,
        "cut": " ".join(remark for remark in remarks if remark),
        **_contexts(names, [one["falsePositives"]["items"] for one in lists], result.find_lines),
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


def _is_outranked(judged: Judged, ranking: Ranking) -> Bools:
    """For each row, whether a wrong item of its group scores at least as high."""
    frame = pl.DataFrame({"score": ranking.scores, "truth": judged.truth})
    highest = pl.col("score").filter(~pl.col("truth")).max()
    if judged.groups:
        highest = highest.over(pl.Series(judged.groups.ids))
    return frame.select(pl.col("score") <= highest).to_series().fill_null(False).to_numpy()


def _ranks(result: "RankingResult", ranking: Ranking, standing: Array) -> Array:
    """Tied items all have the first of their places. A sample's items have their true ranks."""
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
    names: Sequence[str], false_positives: Sequence[list[int]], find_lines: FindLines | None
) -> dict[str, Any]:
    """The lines of the highest false positives, by their place on the page."""
    by_height = chain.from_iterable(zip_longest(*(x[:_MOST_IN_CONTEXT] for x in false_positives)))
    places = [place for place in dict.fromkeys(by_height) if place is not None][:_MOST_IN_CONTEXT]
    try:
        found = find_lines([names[place] for place in places]) if find_lines and places else {}
    except (InputError, OSError):  # The figures still hold. The error would name the folder.
        return {"contexts": None, "contextNote": "There is no context: the corpus cannot be read."}
    lines = {
        str(place): [list(map(shown, line)) for line in found.get(names[place], ())]
        for place in places
    }
    is_cut = found and len(places) == _MOST_IN_CONTEXT
    note = f"Only the {_MOST_IN_CONTEXT} highest of all rankings have context." if is_cut else None
    return {"contexts": lines if found else None, "contextNote": note}
