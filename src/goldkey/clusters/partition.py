"""Which group each document is in: its cluster, or its known class."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from goldkey.arrays import Array, Bools, Ints, distinct
from goldkey.corpus.tokens import fold
from goldkey.errors import listed, quoted
from goldkey.labels.cluster_labels import cluster_id, natural_order

LEFT_OUT = -1


@dataclass(frozen=True, eq=False)
class Partition:
    name: str
    ids: list[str]
    """In natural order."""
    numbers: Ints
    """For each document, its group's place in `ids`, or LEFT_OUT."""

    @classmethod
    def of(cls, names: pl.Series, left_out: str | None) -> "Partition":
        numbering = Numbering()
        as_met = numbering(names)
        ids = sorted((name for name in numbering.ids if name != left_out), key=natural_order)
        places = np.full(len(numbering.ids), LEFT_OUT)
        places[[numbering.ids[name] for name in ids]] = np.arange(len(ids))
        return cls(names.name, ids, places[as_met])

    @property
    def left_out(self) -> int:
        return int(np.count_nonzero(self.numbers == LEFT_OUT))

    def notes_on_odd_ids(self) -> Iterator[str]:
        """Ids that may be slips of the pen, or come from a stray row."""
        keys = [fold(name).rstrip(".") for name in self.ids]
        counts = Counter(keys)
        if alike := [name for name, key in zip(self.ids, keys, strict=True) if counts[key] > 1]:
            yield (
                f"the column {quoted(self.name)} has names that look alike and were kept "
                f"apart: {listed(alike, 8)}; if they mean the same, spell them the same"
            )
        words = [name for name in self.ids if not name.removeprefix("-").isdecimal()]
        if 0 < 2 * len(words) < len(self.ids):
            yield (
                f"the column {quoted(self.name)} has {listed(words, 8)} among its numbers, "
                "and each counts as a group of its own; correct those rows if that is not meant"
            )

    def without(self, is_dropped: Bools) -> "Partition":
        """With these documents left out too, and without the groups that are then empty."""
        is_dropped = is_dropped | (self.numbers == LEFT_OUT)
        kept = distinct(self.numbers[~is_dropped])
        numbers = np.where(is_dropped, LEFT_OUT, kept.searchsorted(self.numbers))
        return Partition(self.name, [self.ids[number] for number in kept], numbers)

    def members(self) -> list[Ints]:
        """Each group's documents, ascending."""
        in_order = self.numbers.argsort(kind="stable")[self.left_out :]
        return np.split(in_order, self.sizes().cumsum()[:-1])

    def sizes(self) -> Ints:
        return np.bincount(self.numbers - LEFT_OUT, minlength=len(self.ids) + 1)[1:]


class Numbering:
    """Numbers ids as they are met, one column or part of a column at a time."""

    def __init__(self) -> None:
        self.ids: dict[str, int] = {}

    def __call__(self, names: pl.Series) -> Array:
        spellings, ids = names.unique(), self.ids
        # `07` is cluster 7, unless `7` stands beside it: then they are two codes.
        codes = Counter(cluster_id(name) for name in spellings.to_list() if name.isdecimal())
        names_of = (
            x if x.isdecimal() and codes[cluster_id(x)] > 1 else cluster_id(x) for x in spellings
        )
        numbers = [ids.setdefault(name, len(ids)) for name in names_of]
        places = names.cast(pl.Enum(spellings)).to_physical().to_numpy()
        return np.array(numbers, np.int32).take(places)
