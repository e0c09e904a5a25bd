"""All the documents at once, as an evaluation needs them."""

from dataclasses import dataclass

import polars as pl

from goldkey.clusters.readers.documents import Documents
from goldkey.errors import InputError, counted, option, quoted
from goldkey.progress import Progress


@dataclass(frozen=True)
class LoadedDocuments:
    frame: pl.DataFrame
    """The columns that were read, as they were."""
    clusters: list[pl.Series]
    texts: pl.Series
    """Empty unless they were asked for."""
    classes: pl.Series | None
    labels: pl.DataFrame | None
    """A row for each cluster, if a column of the documents holds their cluster's labels."""


def load_documents(
    source: Documents, every_column: bool, notes: list[str], progress: Progress
) -> LoadedDocuments:
    frames, clusters, texts, classes = [], [], [pl.Series(dtype=pl.String)], []
    done = 0
    for part in source.parts(every_column):
        notes += part.notes
        frames.append(part.frame)
        clusters.append(pl.DataFrame([source.clusters(part, x) for x in source.cluster_columns]))
        if source.text_column:
            texts.append(source.texts(part))
        if source.class_column:
            classes.append(source.classes(part))
        progress("reading documents", done := done + len(part.frame), None)
    if not done:
        raise InputError(f"{source.name} holds no documents")
    if source.text_column:
        blank = sum(int((part.str.len_bytes() == 0).sum()) for part in texts)
        if blank == done:
            raise InputError(f"{source.name}: every text is empty; check {option('text_column')}")
        if blank:
            notes.append(f"found no text in {counted(blank, 'document')}, which no label can fit")
    frame, ids = pl.concat(frames, how="diagonal_relaxed"), pl.concat(clusters).get_columns()
    labels = _labels(ids, frame[source.label_column]) if source.label_column else None
    return LoadedDocuments(
        frame, ids, pl.concat(texts), pl.concat(classes) if classes else None, labels
    )


def _labels(clusters: list[pl.Series], cells: pl.Series) -> pl.DataFrame:
    table = pl.DataFrame([clusters[0].rename("cluster"), cells]).drop_nulls()
    table = table.unique(maintain_order=True)
    if clusters[1:] or table["cluster"].is_duplicated().any():
        raise InputError(
            f"the documents' column {quoted(cells.name)} does not hold one value for each "
            f"cluster; give the labels with {option('labels')}"
        )
    return table
