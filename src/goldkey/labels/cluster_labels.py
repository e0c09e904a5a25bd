"""Clusters and their two kinds of label."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from goldkey.tables.names import fold_name

OUTLIERS = "-1"

_INTEGER = re.compile(r"[+-]?\d{1,18}")
_WHOLE_NUMBER = re.compile(r"([+-]?\d{1,18})(?:\.0+|,(?!000$)0+)?")  # `1,000` is not 1.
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
    text = " ".join(str(value).split())
    if number := _WHOLE_NUMBER.fullmatch(text.replace("−", "-")):
        return str(int(number[1]))
    if _SCIENTIFIC.fullmatch(text) and float(text).is_integer():
        return str(int(float(text)))
    return unicodedata.normalize("NFC", text)


def natural_order(name: str) -> tuple[object, ...]:
    """A sort key that puts 2 before 10."""
    if _INTEGER.fullmatch(name):
        return ("", int(name), ""), name
    parts = _DIGITS.split(fold_name(name))
    return tuple(int(part) if place % 2 else part for place, part in enumerate(parts)), name


def completed(clusters: Mapping[str, ClusterLabels]) -> dict[str, ClusterLabels]:
    """In natural order. Where none were given, a cluster's discriminating labels are those that
    no other cluster has."""
    done = {cluster: clusters[cluster] for cluster in sorted(clusters, key=natural_order)}
    if lacking := {c: one.descriptive for c, one in done.items() if one.discriminating is None}:
        holders = Counter(x for one in done.values() for x in set(map(fold_name, one.descriptive)))
        for cluster, labels in lacking.items():
            unique = tuple(label for label in labels if holders[fold_name(label)] == 1)
            done[cluster] = ClusterLabels(labels, unique)
    return done
