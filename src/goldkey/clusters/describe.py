"""Making labels for clustered documents."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import polars as pl

from goldkey.arguments import Frame
from goldkey.clusters import defaults
from goldkey.clusters.readers.documents import DocumentReader
from goldkey.clusters.terms import ClusteredText, Options, by_association, by_contrast
from goldkey.collocations.measures import MEASURES, chosen_measures
from goldkey.corpus.parts import Texts, regrouped
from goldkey.corpus.stoplist_files import StopListSource, load_stoplist
from goldkey.display.result import Result
from goldkey.display.text import printable_lines
from goldkey.errors import InputError, listed, option, require_known, require_range
from goldkey.labels.cluster_labels import OUTLIERS, ClusterLabels, completed, natural_order
from goldkey.labels.readers.senseclusters import format_labels
from goldkey.progress import Progress, silent
from goldkey.signature import signature
from goldkey.tables.defaults import ENCODING
from goldkey.tables.export import write_table
from goldkey.tables.files import FilePath, is_path, suffix, write_text
from goldkey.tables.kinds import EXPORT_SUFFIXES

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

    def text(self) -> str:
        return printable_lines(format_labels(self.labels).rstrip())

    def _repr_html_(self) -> str:
        return self.table._repr_html_()

    def _content(self) -> dict[str, Any]:
        return {"labels": self.labels}

    def export(self, path: FilePath) -> None:
        """A table if the extension names one; otherwise a label file."""
        if suffix(path) in EXPORT_SUFFIXES:
            write_table(self.table, path)
        else:
            write_text(path, format_labels(self.labels))


def describe_clusters(
    documents: FilePath | Frame | Mapping[Any, Any] | Iterable[Any],
    clusters: Iterable[Any] | None = None,
    *,
    method: str = defaults.METHOD,
    top: int = defaults.TOP,
    measure: str = defaults.MEASURE,
    ngram: int = defaults.NGRAM,
    min_count: int = defaults.MIN_COUNT,
    stoplist: StopListSource = None,
    outliers: bool = False,
    cluster_column: str | None = None,
    text_column: str | None = None,
    encoding: str = ENCODING,
    progress: Progress = silent,
) -> Description:
    """Make descriptive and discriminating labels for clustered documents.

    Args:
        documents: A path, a data frame, a dict from cluster to texts, or the texts alone.
        clusters: Each text's cluster, if `documents` is the texts alone.
        method: "contrast" (what sets a cluster apart) or "senseclusters" (its best collocations).
        top: The number of labels for each cluster.
        measure: The association measure that ranks the labels.
        ngram: The words in a label; for "contrast", at most.
        min_count: Skip labels that occur less often.
        stoplist: A file, the words themselves, or False for none. None is the built-in list.
        outliers: Keep cluster -1, which is otherwise left out.
        cluster_column: The column of cluster ids, if its name is not obvious.
        text_column: The column of texts, if its name is not obvious.
        encoding: The encoding of the input files.
        progress: Called as `progress(task, done, total)` during long work.

    Returns:
        Each cluster's labels, which `evaluate_labels` takes as they are.

    Example:
        >>> made = describe_clusters(["green tea", "tea leaf", "roast beans"], [0, 0, 1], top=1)
        >>> made.labels["0"].descriptive
        ('tea',)
    """
    require_known("method", method, _METHODS)
    make_labels, fewest_words = _METHODS[method]
    require_range("top", top, 1, 10**6)
    require_range("ngram", ngram, fewest_words, 4)
    require_range("min_count", min_count, 0)
    require_known("measure", measure, MEASURES)
    chosen_measures([measure], 2 if method == "contrast" else ngram)
    stop = load_stoplist(stoplist, encoding)
    reader = DocumentReader(cluster_column, text_column, encoding)
    reader.add(documents, clusters)
    texts, notes = reader.texts, reader.notes
    if not outliers and texts.pop(OUTLIERS, None) is not None:
        notes.append(f"left out cluster -1, the outliers; {option('outliers', True)} keeps it")
    if not (ids := sorted(texts, key=natural_order)):
        raise InputError(f"{documents if is_path(documents) else 'the input'} holds no documents")

    def pieces() -> Iterator[bytes]:
        for done, cluster in enumerate(ids):
            progress("reading clusters", done, len(ids))
            yield b"\0".join(Texts(texts.pop(cluster)).pieces()) + b"\0"

    sizes = [max(len(texts[cluster]), 1) for cluster in ids]
    text = ClusteredText(regrouped(pieces()), sizes, stop)
    scored = make_labels(text, Options(ngram, MEASURES[measure], min_count, top))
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
