"""A ranking evaluation as data frames."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from goldkey.rankings import blend
from goldkey.rankings.judged import Judged

if TYPE_CHECKING:
    from goldkey.rankings.result import RankingFigures, RankingResult


def leaderboard_frame(result: RankingResult) -> pl.DataFrame:
    """With strata, the whole comes first and has no stratum; each stratum's rows follow."""

    def row(ranking: RankingFigures) -> dict[str, str | float | None]:
        cells: dict[str, str | float | None] = {"ranking": ranking.name}
        for column in result.settings.columns:
            cells[column.name] = ranking.value(column)
            if result.has_interval(column):
                low, high = ranking.interval(column) or (None, None)
                cells |= {f"{column.name}_low": low, f"{column.name}_high": high}
        return cells

    rows = [row(ranking) for ranking in result.leaderboard()]
    schema = dict.fromkeys(rows[0], pl.Float64()) | {"ranking": pl.String()}
    if result.strata:
        rows += [
            {"stratum": stratum.name, **row(ranking)}
            for stratum in result.strata
            if stratum.evaluation
            for ranking in stratum.evaluation.leaderboard()
        ]
        schema = {"stratum": pl.String(), **schema}
    return pl.DataFrame(rows, schema)


def walk_frame(result: RankingResult, name: str | None) -> pl.DataFrame:
    """The running totals, with the `positives` and `negatives` that they run towards."""
    ranking, judged = result.ranking(name), result.judged
    frame = pl.DataFrame({"item": _items(judged), "gold": judged.truth, "score": ranking.scores})
    if judged.groups is None or result.groups is None:
        curve = result.curves[ranking.name]
        frame = frame.sort("score", "item", descending=[True, False])
        tp, fp = curve.cut_after(frame["score"].to_numpy())
        frame = frame.with_columns(
            tp=tp, fp=fp, positives=curve.positives, negatives=curve.negatives
        )
    else:
        ids, gold = judged.groups.ids, pl.col("gold")
        frame = (
            frame.with_columns(group=ids, positives=result.groups.table["positives"].gather(ids))
            .sort("group", "score", "item", descending=[False, True, False])
            .with_columns(tp=gold.cum_sum().over("group"), fp=(~gold).cum_sum().over("group"))
            .with_columns(pl.col("tp", "fp").max().over("group", "score").cast(pl.Int64))
            .with_columns(negatives=(~gold).sum().over("group"))
        )
        frame = frame.select(
            judged.groups.names.gather(frame["group"]).alias("group"), pl.exclude("group")
        )
    return frame.with_columns(
        score=ranking.shown(frame["score"].to_numpy()),
        y=(pl.col("tp") / pl.col("positives")).fill_nan(None),
        x=(pl.col("fp") / pl.col("negatives")).fill_nan(None),
    )


def blend_frame(result: RankingResult, fitted: blend.Blend) -> pl.DataFrame:
    """Every item by its probability, best first. `gold` is null for the unjudged."""
    judged, others = result.judged, result.judged.unjudged_rows
    groups = judged.groups and judged.groups.names.gather(judged.groups.ids)
    scores = result.ranking(blend.NAME).scores
    parts = [{"group": groups, "item": _items(judged), blend.NAME: scores, "gold": judged.truth}]
    if others is not None:
        parts.append(
            {"group": others.groups, "item": others.items, blend.NAME: fitted.unjudged_scores}
        )
    frames = [pl.DataFrame({k: v for k, v in part.items() if v is not None}) for part in parts]
    frame = pl.concat(frames, how="diagonal").sort(blend.NAME, "item", descending=[True, False])
    return frame if groups is None else frame.sort("group", maintain_order=True)


def _items(judged: Judged) -> pl.Series:
    """Row numbers stand in where there are no items."""
    return pl.Series(np.arange(len(judged.truth)) + 1) if judged.items is None else judged.items
