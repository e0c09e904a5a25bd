"""The steps of a cluster evaluation, and what they have found so far."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import polars as pl
from numpy.typing import ArrayLike

from goldkey.clusters.classes import class_figures
from goldkey.clusters.coherence import C_V_WINDOW, NPMI_WINDOW, coherences
from goldkey.clusters.describe import Description, default_labels, language_stoplist
from goldkey.clusters.figures import ClassFigures, are_names
from goldkey.clusters.fit import DocumentScores, LabelFit
from goldkey.clusters.label_sets import LabelSet, drop_unlabelled, matched, paired_tests
from goldkey.clusters.partition import Partition
from goldkey.clusters.readers.documents import Documents
from goldkey.clusters.readers.label_sets import named_sets
from goldkey.clusters.readers.loaded import LoadedDocuments, load_documents
from goldkey.clusters.readers.models import has_keywords
from goldkey.clusters.readers.reference import Reference
from goldkey.clusters.result import ClusterResult, ScoredDocuments
from goldkey.corpus.opening import open_corpus
from goldkey.corpus.stoplist_files import StopListSource
from goldkey.errors import InputError, counted, listed, option, quoted
from goldkey.labels.cluster_labels import OUTLIERS, ClusterLabels
from goldkey.labels.readers.labels import ReadLabels, read_labels
from goldkey.labels.scorers.documents import TextColumn
from goldkey.labels.scorers.registry import ChosenScorer
from goldkey.progress import Progress
from goldkey.signature import signature
from goldkey.tables.inputs import InputSummary

MOST_CELLS = 10**10
MOST_LABELS = 200
_FEW_WORDS = 20_000
_BERTOPIC_KEYWORDS = ("Representation", "Top_n_words")


class Evaluator:
    _documents: LoadedDocuments
    _texts: TextColumn
    _partitions: list[Partition]

    def __init__(self, outliers: bool, top: int | None, encoding: str, progress: Progress) -> None:
        self.notes: list[str] = []
        self._keeps_outliers, self._top = outliers, top
        self._encoding, self._progress = encoding, progress
        self._inputs: list[InputSummary] = []
        self._sets: list[LabelSet] = []
        self._clusterings: list[ClassFigures] = []
        self._scores: list[tuple[LabelSet, DocumentScores]] = []
        self._settings: dict[str, object] = {"top": top, "outliers": "kept" if outliers else None}

    def read(self, source: Documents, every_column: bool) -> None:
        self._documents = load_documents(source, every_column, self.notes, self._progress)
        self._texts = TextColumn(self._documents.texts)
        left_out = None if self._keeps_outliers else OUTLIERS
        self._partitions = [Partition.of(ids, left_out) for ids in self._documents.clusters]
        for partition in self._partitions:
            self._note_outliers(partition)
            self._note_odd_ids(partition)
        first = self._partitions[0]
        self._inputs.append(source.summary(documents=len(first.numbers), clusters=len(first.ids)))

    def _note_outliers(self, partition: Partition) -> None:
        where = f" of {quoted(partition.name)}" if len(self._partitions) > 1 else ""
        keep = f"{option('outliers', True)} counts them as a cluster"
        if not partition.ids:
            raise InputError(f"every document is in cluster -1{where}, the outliers; {keep}")
        if count := partition.left_out:
            share = count / len(partition.numbers)
            self.notes.append(
                f"left out {counted(count, 'outlier')} ({share:.0%} of the documents) "
                f"in cluster -1{where}; {keep}"
            )
        elif OUTLIERS in partition.ids:
            self.notes.append(f"counted the outliers, cluster -1{where}, as a cluster")

    def _note_odd_ids(self, partition: Partition) -> None:
        if names := partition.look_alikes():
            self.notes.append(
                f"the column {quoted(partition.name)} has names that look alike and were kept "
                f"apart: {listed(names, 8)}; if they mean the same, spell them the same"
            )
        if names := partition.words_among_numbers():
            self.notes.append(
                f"the column {quoted(partition.name)} has {listed(names, 8)} among its numbers, "
                "and each counts as a group of its own; correct those rows if that is not meant"
            )

    def compare_with_classes(self) -> None:
        assert self._documents.classes is not None
        classes = Partition.of(self._documents.classes, left_out="")
        self._note_odd_ids(classes)
        if count := classes.left_out:
            self.notes.append(
                f"the class figures leave out {counted(count, 'document')} with no class"
            )
        self._clusterings = [class_figures(partition, classes) for partition in self._partitions]

    def take_labels(self, labels: Any, format: str | None, column: str | None) -> None:
        """Every set labels the one clustering; or with several, each labels one, in order."""
        sets = named_sets(labels, {name for some in self._partitions for name in some.ids})
        partitions = self._partitions if self._partitions[1:] else self._partitions * len(sets)
        if len(partitions) != len(sets):
            raise InputError(
                f"{counted(len(sets), 'label set')} for {len(partitions)} cluster columns; "
                f"give {option('labels')} a set for each column, in the same order"
            )
        for (name, source), partition in zip(sets.items(), partitions, strict=True):
            read = self._read_labels(source, name, format, column)
            self._inputs.append(read.summary)
            is_fitted = has_keywords(source) or read.summary.format == "matrix"
            is_own = is_fitted or isinstance(source, Description)
            self._add_set(name, read.clusters, partition, is_from_documents=is_own)

    def take_own_labels(self, stoplist: StopListSource, language: str) -> None:
        """Those in a column of the documents; or else made by `describe`."""
        if (table := self._documents.labels) is not None:
            name = table.columns[1]
            labels = self._read_labels(table, name, None, name).clusters
            is_own = name in _BERTOPIC_KEYWORDS
            self._add_set(name, labels, self._partitions[0], is_from_documents=is_own)
            return
        stop, notes = language_stoplist(stoplist, language, self._encoding)
        self.notes += notes
        for partition in self._partitions:
            name = f"describe {partition.name}" if self._partitions[1:] else "describe"
            made = default_labels(self._documents.texts, partition, self._top, stop, self._progress)
            if not made:
                raise InputError(
                    f"the texts hold no words to make labels of; check {option('text_column')}"
                )
            self._add_set(name, made, partition, is_from_documents=True)

    def _read_labels(
        self, source: Any, name: str, format: str | None, column: str | None
    ) -> ReadLabels:
        read = read_labels(
            source, name, format=format, top=self._top, label_column=column, encoding=self._encoding
        )
        self.notes += read.notes
        return read

    def _add_set(
        self,
        name: str,
        labels: Mapping[str, ClusterLabels],
        partition: Partition,
        is_from_documents: bool,
    ) -> None:
        clusters = matched(name, labels, partition, self.notes)
        self._sets.append(LabelSet(name, partition, is_from_documents, clusters))

    def has_names(self) -> bool:
        return any(are_names(one.clusters) and not one.is_from_documents for one in self._sets)

    def count_coherence(self, corpus: Any, column: str | None, fit_follows: bool) -> None:
        sets = [one for one in self._sets if not are_names(one.clusters)]
        if not sets:
            if corpus is not None:
                self.notes.append("the reference was not read: coherence needs keywords, not names")
            return
        lists = [cluster.labels for one in sets for cluster in one.clusters]
        if (most := max(map(len, lists))) > MOST_LABELS:
            raise InputError(
                f"a cluster has {most:,} labels, and coherence takes at most {MOST_LABELS}; "
                f"keep the first with {option('top', 10)}"
            )
        source = self._documents.texts if corpus is None else corpus
        opened = open_corpus(source, text_column=column, encoding=self._encoding)
        # The scorer splits texts into the same tokens, except that a `<head>` leaves it a gap.
        is_shared = fit_follows and corpus is None and not source.str.contains("(?i)<head>").any()
        reference = Reference(opened, keeps_tokens=is_shared)
        self.notes += opened.notes
        found = iter(coherences(reference.topics(lists), reference.blocks(self._progress)))
        self._texts.tokens = reference.tokens()
        for one in sets:
            one.clusters = [replace(c, **next(found)._asdict()) for c in one.clusters]
            if absent := [label for cluster in one.clusters for label in cluster.absent]:
                self.notes.append(
                    f"{one.name}: coherence found {counted(len(absent), 'label')} nowhere in the "
                    f"{'documents' if corpus is None else 'reference'}: "
                    f"{listed(dict.fromkeys(absent), 8)}"
                )
        inputs = reference.inputs()
        if (words := sum(summary.counts["words"] for summary in inputs)) < _FEW_WORDS:
            self.notes.append(
                f"coherence was counted on only {counted(words, 'word')}, where even good labels "
                f"seldom meet and so score low; give a larger {option('reference')}"
            )
        if corpus is not None:
            self._inputs += inputs
        if reference.lines_are_documents:
            self.notes.append("took each line of the reference as a document")
        self._settings["windows"] = f"{NPMI_WINDOW},{C_V_WINDOW}"
        self._settings["counted_on"] = "documents" if corpus is None else "reference"

    def judge_fit(self, chosen: ChosenScorer, embeddings: ArrayLike | None) -> None:
        sets = [one for one in self._sets if len(one.partition.ids) > 1]
        if len(sets) < len(self._sets):
            self.notes.append("label fit needs at least two clusters, to tell one from the other")
        if not sets:
            return
        count, most = len(self._documents.texts), max(len(one.clusters) for one in sets)
        if count * most > MOST_CELLS:
            raise InputError(
                f"{count:,} documents × {most:,} clusters is over the limit of {MOST_CELLS:,} "
                f"for label fit; take a sample, or leave fit out with {option('only')}"
            )
        from goldkey.clusters.embedding import for_clusters  # Loads SciPy.

        scorer = for_clusters(chosen.scorer, self._partitions, embeddings)
        self._progress("reading documents", count, count)
        score = scorer.against(self._texts)
        for one in sets:
            fit = LabelFit(score, self._documents.texts, one.partition)
            one.clusters, scores = fit.judge(one.clusters, self._progress)
            self._scores.append((one, scores))
        for partition in self._partitions:
            drop_unlabelled([one for one in sets if one.partition is partition])
        if flattered := [one.name for one in sets if one.is_from_documents]:
            self.notes.append(
                f"the labels of {listed(flattered)} were made from these documents, which "
                "flatters them: they would fit new documents less well"
            )
        self.notes += chosen.notes
        given = None if embeddings is None else "given"
        self._settings = {**chosen.signature, "embeddings": given, **self._settings}

    def result(self) -> ClusterResult:
        sets = tuple(one.summed_up() for one in self._sets)
        scores = {one.name: _score_columns(found, one.partition) for one, found in self._scores}
        return ClusterResult(
            label_sets=sets,
            comparisons=paired_tests(sets),
            clusterings=tuple(self._clusterings),
            scorer=str(self._settings["scorer"]) if scores else None,
            inputs=tuple(self._inputs),
            notes=tuple(dict.fromkeys(self.notes)),
            signature=signature("clusters", **self._settings),
            scored=ScoredDocuments(self._documents.frame, scores) if scores else None,
        )


def _score_columns(scores: DocumentScores, partition: Partition) -> pl.DataFrame:
    rivals = pl.Series([None, *partition.ids], dtype=pl.String).gather(scores.rival + 1)
    columns = {"score": scores.own, "rival": rivals, "rival_score": scores.rival_score}
    return pl.DataFrame(columns, nan_to_null=True)
