"""Clusters and their two kinds of label."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from goldkey.tables.names import fold_name

OUTLIERS = "-1"

_INTEGER = re.compile(r"[+-]?\d{1,18}")
_PLAIN_INTEGER = re.compile(r"0|[1-9][0-9]{0,17}")
_SCIENTIFIC = re.compile(r"-?\d(\.\d+)?[eE]\+0\d")
_DIGITS = re.compile(r"(\d{1,18})", re.ASCII)


@dataclass(frozen=True)
class ClusterLabels:
    """One cluster's labels, of the original method's two kinds."""

    descriptive: tuple[str, ...]
    """The labels that describe it, best first."""
    discriminating: tuple[str, ...] | None = None
    """Those that no other cluster has. None until derived, if the source has only one kind."""

    @property
    def all_labels(self) -> tuple[str, ...]:
        """The labels of both kinds, each once."""
        return tuple(dict.fromkeys([*self.descriptive, *(self.discriminating or ())]))


def cluster_id(value: object) -> str:
    """`3`, `3.0`, `"03"`, `" 3"` and NumPy's `"3.00e+00"` are one cluster."""
    if isinstance(value, str) and _PLAIN_INTEGER.fullmatch(value):
        return value
    text = " ".join(unicodedata.normalize("NFC", str(value)).split())
    if _SCIENTIFIC.fullmatch(text) and float(text).is_integer():
        return str(int(float(text)))
    number = re.sub(r"[.,]0+$", "", text).replace("−", "-")
    return str(int(number)) if _INTEGER.fullmatch(number) else text


def natural_order(name: str) -> tuple[object, ...]:
    """A sort key that puts 2 before 10."""
    if _INTEGER.fullmatch(name):
        return ("", int(name), ""), name
    parts = _DIGITS.split(fold_name(name))
    return tuple(int(part) if place % 2 else part for place, part in enumerate(parts)), name


def unique_labels(label_lists: Sequence[Sequence[str]]) -> list[tuple[str, ...]]:
    """Of each list, the labels that no other list has."""
    holders = Counter(label for labels in label_lists for label in set(map(fold_name, labels)))
    return [tuple(x for x in labels if holders[fold_name(x)] == 1) for labels in label_lists]


def completed(clusters: Mapping[str, ClusterLabels]) -> dict[str, ClusterLabels]:
    """In natural order, with discriminating labels derived where none were given."""
    ids = sorted(clusters, key=natural_order)
    if all(cluster.discriminating is not None for cluster in clusters.values()):
        return {name: clusters[name] for name in ids}
    derived = unique_labels([clusters[name].descriptive for name in ids])
    made = {c: ClusterLabels(clusters[c].descriptive, x) for c, x in zip(ids, derived, strict=True)}
    return {c: made[c] if clusters[c].discriminating is None else clusters[c] for c in ids}
