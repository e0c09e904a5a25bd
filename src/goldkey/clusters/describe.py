"""Making labels for clustered documents."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

import polars as pl

from goldkey.arguments import ENCODING, Encoding, FilePath, Frame, HasHeader, several
from goldkey.clusters import defaults
from goldkey.clusters.partition import LEFT_OUT, partitions_of
from goldkey.clusters.readers.documents import (
    find_columns,
    open_rows,
    read_documents,
    rows_given_apart,
    unpack_model,
)
from goldkey.clusters.terms import TermOptions, TokenisedTexts, by_association, by_contrast
from goldkey.collocations.measures import MEASURES, association_measure
from goldkey.corpus.language import choose_language
from goldkey.corpus.stoplist import StopListSource, load_stoplist
from goldkey.corpus.words import TokenRules
from goldkey.display.outputs import protects_inputs
from goldkey.display.result import Result, export_table
from goldkey.display.text import printable_lines
from goldkey.errors import listed, require_known, require_range
from goldkey.labels.cluster_labels import ClusterLabels, completed
from goldkey.labels.readers.printouts import format_labels
from goldkey.progress import Progress, silent
from goldkey.signature import signature
from goldkey.tables.files import EXPORT_SUFFIXES, suffix, write_text
from goldkey.tables.input_file import ReadOptions

_METHODS = {"contrast": (by_contrast, 1), "senseclusters": (by_association, 2)}


@dataclass(frozen=True, eq=False)
class Description(Result):
    """Labels made for each cluster. `evaluate_labels` and `evaluate_clusters` take it as it is.

    Attributes:
        labels: For each cluster, its labels, best first, and those that no other cluster has.
        table: A row for each label: `cluster`, `label` and `score`.
    """

    labels: dict[str, ClusterLabels]
    table: pl.DataFrame

    def __repr__(self) -> str:
        return f"Description(clusters={len(self.labels):,}, signature={self.signature!r})"

    def text(self) -> str:
        """A label file. The command prints `inputs` apart, so that this can be saved."""
        return printable_lines(format_labels(self.labels).rstrip())

    def _repr_html_(self) -> str:
        return self.table._repr_html_()

    def _content(self) -> dict[str, Any]:
        return {"labels": self.labels}

    def export(self, path: FilePath) -> None:
        """A table if the extension names one; otherwise a label file."""
        if suffix(path) in EXPORT_SUFFIXES:
            export_table(self.table, path)
        else:
            write_text(path, format_labels(self.labels))


@protects_inputs
def describe_clusters(
    documents: FilePath | Frame | Mapping[Any, Any] | Iterable[Any],
    clusters: object = None,
    *,
    method: str = defaults.METHOD,
    top: int = defaults.TOP,
    measure: str = defaults.MEASURE,
    ngram: int = defaults.NGRAM,
    min_count: int = defaults.MIN_COUNT,
    stoplist: StopListSource = None,
    language: str | None = None,
    split_words: bool = False,
    outliers: bool = False,
    cluster_column: str | None = None,
    text_column: str | None = None,
    format: str | None = None,
    encoding: Encoding = ENCODING,
    header: HasHeader = None,
    progress: Progress = silent,
) -> Description:
    """Make descriptive and discriminating labels for clustered documents.

    Args:
        documents: A path, a data frame, a dict from cluster to texts, or the texts alone.
        clusters: With the texts alone: each one's cluster, a document-topic matrix or a model.
        method: "contrast" (what sets a cluster apart) or "senseclusters" (its best collocations).
        top: The number of labels for each cluster.
        measure: The association measure that ranks the labels.
        ngram: The words in a label; for "contrast", at most.
        min_count: Skip labels that occur less often.
        stoplist: A file, the words themselves, or False for none. None is the language's list.
        language: The documents' language, which picks the stop list. None tells it from the texts.
        split_words: Cut words at every sign, so that `covid-19` is two, and fold case fully.
        outliers: Keep cluster -1, which is otherwise left out.
        cluster_column: The column of cluster ids, if its name is not obvious.
        text_column: The column of texts, if its name is not obvious.
        format: The format of the file, to overrule the one that is detected.
        encoding: The encoding of the input files, or a dict of them by file.
        header: Whether the table has a header, if its structure does not show that.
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
    association_measure(measure, 2 if method == "contrast" else ngram)
    notes: list[str] = []
    documents, clusters, _ = unpack_model(documents, clusters, None, notes)
    if clusters is None:
        rows = open_rows(
            documents, [cluster_column, text_column], format, ReadOptions(encoding, header)
        )
    else:
        rows = rows_given_apart(documents, clusters, None)
    runs, columns = find_columns(rows.head, several(cluster_column), text_column=text_column)
    read = read_documents(rows, runs, {"text": columns["text"]}, False, notes)
    (own,) = partitions_of(read, outliers, notes)
    spoken = choose_language(language, cast(Sequence[str], read.texts))
    stop = load_stoplist(stoplist, encoding, spoken)
    notes += spoken.stoplist_notes() if stoplist is None else []
    rules, is_kept = TokenRules(split_words=split_words, language=spoken), own.numbers != LEFT_OUT
    text = TokenisedTexts.read(
        [read.texts.filter(is_kept)], rules, stop, progress, method == "contrast"
    )
    counts = {**read.summary.counts, "clusters": len(own.ids)}
    inputs = (replace(read.summary, counts=counts, language=spoken.code),)
    del rows, read  # Making the labels takes the most memory, and needs no texts.
    options = TermOptions(top, ngram, MEASURES[measure], min_count)
    scored = make_labels(text, own.numbers[is_kept], options)
    found = {cluster: scored.get(number, {}) for number, cluster in enumerate(own.ids)}
    if bare := [cluster for cluster, labels in found.items() if not labels]:
        notes.append(f"found no labels for the clusters {listed(bare, 8)}")
    # A cluster without labels keeps a row, or the table would lose it.
    cells = [(c, *pair) for c, some in found.items() for pair in some.items() or [(None, None)]]
    schema = {"cluster": pl.String, "label": pl.String, "score": pl.Float64}
    labels = completed({cluster: ClusterLabels(tuple(some)) for cluster, some in found.items()})
    signed = signature(
        "describe",
        method=method,
        measure=measure,
        ngram=ngram,
        min_count=min_count,
        top=top,
        language=spoken.code,
        stop=stop.name,
        words="split" if split_words else "whole",
        outliers="kept" if outliers else None,
    )
    table = pl.DataFrame(cells, schema, orient="row")
    return Description(labels, table, inputs=inputs, notes=tuple(notes), signature=signed)
