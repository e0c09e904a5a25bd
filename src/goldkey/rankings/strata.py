"""Splitting the judged items by a column, such as frequency, to judge each band alone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from goldkey.arrays import Array, Bools, runs
from goldkey.errors import InputError, option, quoted
from goldkey.rankings.judged import Judged

_BANDS, _FEW_VALUES, _MOST_STRATA = 4, 6, 50


def strata_of(column: pl.Series, bands: Sequence[float]) -> Iterator[tuple[str, Bools]]:
    """Each stratum's name and rows: a band of numbers, or one value of a text column."""
    if column.dtype.is_numeric():
        values = column.to_numpy()
        starts = np.array(sorted(set(bands))) if bands else _even_bands(values)
        _require_few(len(starts) + 1, column.name)
        band = starts.searchsorted(values, "right")
        for number in np.bincount(band).nonzero()[0]:
            rows = band == number
            low, high = (_number(x) for x in (values[rows].min(), values[rows].max()))
            yield low if low == high else f"{low} to {high}", rows
        return
    if bands:
        raise InputError(f"{option('bands')} needs numbers, but {quoted(column.name)} holds text")
    names = column.unique().sort()
    _require_few(len(names), column.name)
    for name in names:
        yield str(name), (column == name).to_numpy()


def _even_bands(values: Array) -> Array:
    """Where each band but the first starts: bands as equal in size as equal values allow."""
    levels, counts = runs(np.sort(values))
    if len(levels) <= _FEW_VALUES:
        return levels[1:]
    below, starts = counts.cumsum() - counts, [0]
    for left in range(_BANDS, 1, -1):
        if later := below[starts[-1] + 1 :].size:
            aim = below[starts[-1]] + (len(values) - below[starts[-1]]) / left
            starts.append(starts[-1] + 1 + int(np.abs(below[-later:] - aim).argmin()))
    return levels[starts[1:]]


def _number(value: np.number) -> str:
    return f"{value:,.0f}" if abs(value) < 1e15 and value == int(value) else f"{value:.6g}"


def _require_few(count: int, column: str) -> None:
    if count > _MOST_STRATA:
        raise InputError(
            f"{quoted(column)} gives {count:,} strata, and the most is {_MOST_STRATA}; "
            f"for a list of its own for each value, use {option('group')}"
        )


def within(judged: Judged, rows: Bools) -> tuple[Judged, Bools]:
    """Only these rows, and only the groups that have a positive among them; and the rows kept.

    Gold items that no list holds have no stratum, so none is missing. In a sample, `rows` go on
    over the unmarked items.
    """
    groups, others = judged.groups, judged.unjudged_rows if judged.is_sample else None
    rows, unmarked = np.split(rows, [len(judged.truth)])
    if groups is not None:
        rows = rows & np.isin(groups.ids, groups.ids[rows & judged.truth])
        kept, ids = np.unique(groups.ids[rows], return_inverse=True)
        groups = replace(groups, ids=ids, names=groups.names.gather(kept))
    part = Judged(
        items=None if judged.items is None else judged.items.filter(rows),
        truth=judged.truth[rows],
        rankings=[ranking.taking(rows) for ranking in judged.rankings],
        missing_gold=0,
        unjudged=0,
        gold_digest=judged.gold_digest,
        grades=None if judged.grades is None else judged.grades[rows],
        groups=groups,
        is_trec=judged.is_trec,
        inclusion=None if judged.inclusion is None else judged.inclusion[rows],
        unjudged_rows=others.taking(unmarked) if others and unmarked.any() else None,
    )
    return part, rows
