"""`describe_clusters`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import polars as pl

from goldkey.api.result import Result
from goldkey.collocations.measures import MEASURES, chosen_measures
from goldkey.errors import InputError, listed, require_known, require_range
from goldkey.formats.corpus import Texts, regrouped
from goldkey.formats.documents import DocumentReader
from goldkey.formats.export import write_table
from goldkey.formats.files import FilePath, is_path, suffix, write_text
from goldkey.formats.kinds import EXPORT_SUFFIXES
from goldkey.formats.senseclusters import format_labels
from goldkey.formats.stoplist import StopListSource, load_stoplist
from goldkey.labels.clusters import OUTLIERS, ClusterLabels, completed, natural_order
from goldkey.labels.describe import ClusteredText, Options, by_association, by_contrast
from goldkey.progress import Progress, silent
from goldkey.signature import signature

_METHODS = {"contrast": (by_contrast, 1), "senseclusters": (by_association, 2)}


@dataclass(frozen=True, eq=False)
class Description(Result):
    """Pass it to `evaluate_labels` as it is."""

    labels: dict[str, ClusterLabels]
    table: pl.DataFrame
    """A row for each label: `cluster`, `label` and `score`."""
    notes: tuple[str, ...]
    signature: str

    def __repr__(self) -> str:
        return f"Description(clusters={len(self.labels):,}, signature={self.signature!r})"

    def __str__(self) -> str:
        return format_labels(self.labels)

    def _repr_html_(self) -> str:
        return self.table._repr_html_()

    def _content(self) -> dict[str, Any]:
        return {"labels": self.labels}

    def export(self, path: FilePath) -> None:
        """A table if the extension names one; otherwise a label file."""
        if suffix(path) in EXPORT_SUFFIXES:
            write_table(self.table, path)
        else:
            write_text(path, str(self))


def describe_clusters(
    documents: Any,
    clusters: Iterable[Any] | None = None,
    *,
    method: str = "contrast",
    top: int = 10,
    measure: str = "ll",
    ngram: int = 2,
    min_count: int = 1,
    stoplist: StopListSource = None,
    outliers: bool = False,
    cluster_column: str | None = None,
    text_column: str | None = None,
    encoding: str = "utf-8",
    progress: Progress = silent,
) -> Description:
    """Make descriptive and discriminating labels for clustered documents.

    `documents` is a path, a data frame, or a dict from cluster to texts; or the texts alone, with
    each one's cluster in `clusters`. The options are those of `goldkey describe`.
    """
    require_known("method", method, _METHODS)
    make_labels, fewest_words = _METHODS[method]
    require_range("--top", top, 1, 10**6)
    require_range("--ngram", ngram, fewest_words, 4)
    require_range("--min-count", min_count, 0)
    require_known("measure", measure, MEASURES)
    chosen_measures([measure], 2 if method == "contrast" else ngram)
    stop = load_stoplist(stoplist, encoding)
    reader = DocumentReader(cluster_column, text_column, encoding)
    reader.add(documents, clusters)
    texts, notes = reader.texts, reader.notes
    if not outliers and texts.pop(OUTLIERS, None) is not None:
        notes.append("left out cluster -1, the outliers; --outliers keeps it")
    if not (ids := sorted(texts, key=natural_order)):
        raise InputError(f"{documents if is_path(documents) else 'the input'} holds no documents")

    def pieces() -> Iterator[bytes]:
        for done, cluster in enumerate(ids):
            progress("reading clusters", done, len(ids))
            yield b"\0".join(Texts(texts.pop(cluster)).pieces()) + b"\0"

    sizes = [max(len(texts[cluster]), 1) for cluster in ids]
    text = ClusteredText(regrouped(pieces()), sizes, stop)
    scored = make_labels(text, Options(ngram, measure, min_count, top))
    found = {cluster: scored.get(number, {}) for number, cluster in enumerate(ids)}
    if bare := [cluster for cluster, labels in found.items() if not labels]:
        notes.append(f"found no labels for the clusters {listed(bare, 8)}")
    # A cluster without labels keeps a row, or the table would lose it.
    rows = [(c, *pair) for c, some in found.items() for pair in some.items() or [(None, None)]]
    schema = {"cluster": pl.String, "label": pl.String, "score": pl.Float64}
    labels = completed({cluster: ClusterLabels(tuple(some)) for cluster, some in found.items()})
    signed = signature(
        "describe",
        method=method,
        measure=measure,
        ngram=ngram,
        min_count=min_count,
        top=top,
        stop=stop.name,
        outliers="kept" if outliers else None,
    )
    return Description(labels, pl.DataFrame(rows, schema, orient="row"), tuple(notes), signed)
