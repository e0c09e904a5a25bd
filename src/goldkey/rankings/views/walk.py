"""The running totals down each ranking, as text."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import polars as pl

from goldkey.printable import printable
from goldkey.rankings.views.frames import walk_frame
from goldkey.tables.strings import transformed

if TYPE_CHECKING:
    from goldkey.rankings.result import RankingResult

_SLICE, _WIDEST = 100_000, 60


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
