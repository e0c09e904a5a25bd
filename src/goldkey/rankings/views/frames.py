"""A ranking evaluation as data frames, and the longest of them as text."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from goldkey.printable import printable
from goldkey.rankings import blend
from goldkey.rankings.judged import Judged
from goldkey.tables.strings import transformed

if TYPE_CHECKING:
    from goldkey.rankings.result import RankingFigures, RankingResult

_SLICE, _WIDEST = 100_000, 60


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

    parts = [(None, result), *((s.name, s.evaluation) for s in result.strata)]
    rows = [{"stratum": name, **row(r)} for name, x in parts if x for r in x.leaderboard()]
    schema = dict.fromkeys(rows[0], pl.Float64()) | {"stratum": pl.String(), "ranking": pl.String()}
    frame = pl.DataFrame(rows, schema)
    return frame if result.strata else frame.drop("stratum")


def walk_frame(result: RankingResult, name: str | None) -> pl.DataFrame:
    """The running totals, with the `positives` and `negatives` that they run towards."""
    ranking, judged = result.ranking(name), result.judged
    frame = pl.DataFrame({"item": _items(judged), "gold": judged.truth, "score": ranking.scores})
    if judged.groups is None or result.groups is None:
        curve = result.curves[ranking.name]
        frame = frame.sort("score", "item", descending=[True, False])
        tp, fp = curve.cut_after(frame["score"].to_numpy())
        totals = {"positives": curve.positives, "negatives": curve.negatives}
        frame = frame.with_columns(tp=tp, fp=fp, **totals)
    else:
        ids, gold = judged.groups.ids, pl.col("gold")
        frame = (
            frame.with_columns(group=ids, positives=result.groups.table["positives"].gather(ids))
            .sort("group", "score", "item", descending=[False, True, False])
            .with_columns(tp=gold.cum_sum().over("group"), fp=(~gold).cum_sum().over("group"))
            .with_columns(pl.col("tp", "fp").max().over("group", "score").cast(pl.Int64))
            .with_columns(negatives=(~gold).sum().over("group"))
        )
        names = judged.groups.names.gather(frame["group"])
        frame = frame.select(names.alias("group"), pl.exclude("group"))
    return frame.with_columns(
        score=ranking.shown(frame["score"].to_numpy()),
        y=(pl.col("tp") / pl.col("positives")).fill_nan(None),
        x=(pl.col("fp") / pl.col("negatives")).fill_nan(None),
    )


def walk_text(result: RankingResult) -> Iterator[str]:
    """In pieces, since there may be millions of lines."""
    for name in (ranking.name for ranking in result.rankings):
        walk = walk_frame(result, name)
        texts = {c.title(): _printable(walk[c]) for c in ("group", "item") if c in walk.columns}
        cells = walk.select(
            **texts,
            Gold=pl.when("gold").then(pl.lit("Y")).otherwise(pl.lit("N")),
            TP=pl.col("tp").cast(pl.String),
            FP=pl.col("fp").cast(pl.String),
            y=pl.format("{}/{}", "tp", "positives"),
            x=pl.format("{}/{}", "fp", "negatives"),
        )
        longest = cells.select(pl.all().str.len_chars().max()).row(0, named=True)
        widths = {c: min(max(width, len(c)), _WIDEST) for c, width in longest.items()}
        head = pl.DataFrame({column: [column, "─" * width] for column, width in widths.items()})
        padded = [
            pl.col(c).str.pad_end(width) if c in texts else pl.col(c).str.pad_start(width)
            for c, width in widths.items()
        ]
        if len(result.rankings) > 1:
            yield printable(name) + "\n"
        for part in (head, *cells.iter_slices(_SLICE)):
            yield part.select(pl.concat_str(padded, separator="  ").str.join("\n")).item() + "\n"
        yield "\n"


def _printable(values: pl.Series) -> pl.Series:
    def each(joined: str) -> str:
        return "\0".join(map(printable, joined.split("\0")))

    texts = values.cast(pl.String).str.replace_all("\0", " ", literal=True)
    return transformed(texts, r"\p{C}|\p{Zl}|\p{Zp}", each)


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
