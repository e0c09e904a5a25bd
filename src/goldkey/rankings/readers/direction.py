"""Whether a list's high or low scores are its best. It is never guessed, but it may be asked."""

from collections.abc import Collection
from typing import Any

import numpy as np
import polars as pl

from goldkey.arguments import several
from goldkey.arrays import Array
from goldkey.errors import InputError, option, quoted
from goldkey.rankings.judged import Judged
from goldkey.rankings.readers.source import ListOptions

_FEWEST_RISES = 3
"""Four scores stand in rising order by chance once in 24 times."""


def given_names(setting: Any) -> list[str]:
    return [] if isinstance(setting, bool | np.bool_) else list(map(str, several(setting)))


def is_lower_better(options: ListOptions, names: Collection[str]) -> bool | None:
    """For the ranking with these names; None if the user has not said. A name beats a flag."""
    settings = {True: options.lower_is_better, False: options.higher_is_better}
    said = [low for low, setting in settings.items() if set(given_names(setting)) & set(names)]
    said = said or [
        low for low, setting in settings.items() if setting and not given_names(setting)
    ]
    if len(said) > 1:
        raise InputError(f"give {option('lower_is_better')} or {option('higher_is_better')}")
    return said[0] if said else None


def direction_signature(options: ListOptions) -> str:
    """The usual direction, and the rankings that have the other."""
    if options.lower_is_better and not given_names(options.lower_is_better):
        return "-but-".join(["lower", *given_names(options.higher_is_better)])
    return "-but-".join(["higher", *given_names(options.lower_is_better)])


def rises(scores: Array, groups: pl.Series | None, fewest: int = _FEWEST_RISES) -> bool:
    """Whether the rows stand in the order of rising scores, in each group."""
    for size in 1000, len(scores):  # Most lists fall at once.
        some, names = scores[:size], None if groups is None else groups[:size]
        continues = True if names is None else (names[1:] == names[:-1]).to_numpy()
        if ((some[1:] < some[:-1]) & continues).any():
            return False
    return int(np.count_nonzero((some[1:] > some[:-1]) & continues)) >= fewest


def ask_direction(name: str, reason: str) -> InputError:
    return InputError(
        f"the ranking {quoted(name)} {reason}; if low scores are its best, add "
        f"{option('lower_is_better', name)}; if high ones are, {option('higher_is_better', name)}"
    )


def require_right_way_round(judged: Judged, rising: Collection[str]) -> None:
    """Ask about a list in rising order whose positives stand nearer its start than its end."""
    for ranking in (ranking for ranking in judged.rankings if ranking.name in rising):
        groups = 0 if judged.groups is None else judged.groups.ids
        frame = pl.DataFrame({"score": ranking.scores, "truth": judged.truth, "group": groups})
        frame = frame if ranking.held is None else frame.filter(ranking.held)
        from_middle = (pl.col("score").rank() - (pl.len() + 1) / 2).over("group")
        if frame.select(from_middle.filter("truth").sum()).item() < 0:
            raise ask_direction(
                ranking.name, "is sorted by rising score, and is better in that order"
            )
