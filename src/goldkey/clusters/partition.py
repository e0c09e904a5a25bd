"""Which group each document is in: its cluster, or its known class."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import polars as pl

from goldkey.arrays import Array, Ints
from goldkey.corpus.tokens import fold
from goldkey.labels.cluster_labels import cluster_id, natural_order

LEFT_OUT = -1


@dataclass(frozen=True)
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

    def look_alikes(self) -> list[str]:
        """Ids that differ only in case, width or a final stop, and so may be slips of the pen."""
        keys = [fold(name).rstrip(".") for name in self.ids]
        counts = Counter(keys)
        return [name for name, key in zip(self.ids, keys, strict=True) if counts[key] > 1]

    def words_among_numbers(self) -> list[str]:
        """Where most ids are numbers, the others, which may come from a stray row."""
        words = [name for name in self.ids if not name.removeprefix("-").isdecimal()]
        return words if 2 * len(words) < len(self.ids) else []

    def sizes(self) -> Ints:
        return np.bincount(self.numbers - LEFT_OUT, minlength=len(self.ids) + 1)[1:]


class Numbering:
    """Numbers ids as they are met, one column or part of a column at a time."""

    def __init__(self) -> None:
        self.ids: dict[str, int] = {}

    def __call__(self, names: pl.Series) -> Array:
        spellings, ids = names.unique(), self.ids
        numbers = [ids.setdefault(cluster_id(name), len(ids)) for name in spellings.to_list()]
        places = names.cast(pl.Enum(spellings)).to_physical().to_numpy()
        return np.array(numbers, np.int32).take(places)
