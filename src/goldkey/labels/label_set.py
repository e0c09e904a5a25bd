"""One set of labels, read and checked against the limits."""

from dataclasses import dataclass
from typing import Any

from goldkey.corpus.tokens import tokens
from goldkey.errors import InputError, listed, option, quoted
from goldkey.labels.cluster_labels import OUTLIERS, ClusterLabels, completed
from goldkey.labels.readers.gold import Gold
from goldkey.labels.readers.labels import read_labels
from goldkey.labels.settings import Settings
from goldkey.tables.inputs import InputSummary

MOST_CELLS = 100_000_000
MOST_LABEL_TOKENS = 1000


@dataclass(frozen=True)
class LabelSet:
    name: str
    clusters: dict[str, ClusterLabels]
    """In natural order, each with both kinds of label."""
    left_out_outliers: bool
    summary: InputSummary
    notes: tuple[str, ...]

    @classmethod
    def read(cls, name: str, source: Any, settings: Settings) -> "LabelSet":
        read = read_labels(
            source,
            name,
            format=settings.format,
            top=settings.top,
            cluster_column=settings.cluster_column,
            label_column=settings.label_column,
            encoding=settings.encoding,
        )
        where, clusters, notes = read.summary.name, dict(read.clusters), list(read.notes)
        if left_out := not settings.outliers and clusters.pop(OUTLIERS, None) is not None:
            notes.append(
                f"{where}: left out cluster -1, the outliers; {option('outliers', True)} keeps it"
            )
        if not clusters:
            raise InputError(f"{where} holds no clusters; give at least one with its labels")
        for cluster, labels in clusters.items():
            for label in labels.all_labels:
                if len(label) > MOST_LABEL_TOKENS and len(tokens(label)) > MOST_LABEL_TOKENS:
                    raise InputError(
                        f"{where}: cluster {cluster}'s label {quoted(label, 30)} is over the limit "
                        f"of {MOST_LABEL_TOKENS:,} tokens; split it, "
                        f"or choose a {option('label_column')}"
                    )
        return cls(name, completed(clusters), left_out, read.summary, tuple(notes))

    def check_size(self, gold: Gold) -> None:
        if len(self.clusters) * len(gold.names) > MOST_CELLS:
            raise InputError(
                f"{len(self.clusters):,} clusters × {len(gold.names):,} topics is over the limit "
                f"of {MOST_CELLS:,} cells; evaluate them in parts"
            )

    def check_mapping(self, gold: Gold) -> None:
        known = {*self.clusters, *([OUTLIERS] if self.left_out_outliers else [])}
        for cluster in gold.mapping:
            if cluster not in known:
                raise InputError(
                    f"{gold.places['mapping', cluster]}: {self.name} has no cluster "
                    f"{quoted(cluster)}; map one of {listed(self.clusters, 8)}"
                )
