"""`evaluate_clusters`: judging clusters and their labels by their own documents."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

from numpy.typing import ArrayLike

from goldkey.arguments import ENCODING, Encoding, FilePath, Frame, HasHeader, several
from goldkey.clusters.classes import ami_of, fair_figures, with_class_figures, with_stability
from goldkey.clusters.coherence import with_coherence
from goldkey.clusters.findings import Clustering, ClusterProfile, LabelSetFit
from goldkey.clusters.fit import with_fit
from goldkey.clusters.gold import match_to_gold
from goldkey.clusters.label_sets import given_sets, made_sets, paired_tests, summed_up
from goldkey.clusters.marks import judge_marks
from goldkey.clusters.options import ClusterOptions, Part, RunLog
from goldkey.clusters.partition import Partition, partitions_of
from goldkey.clusters.readers.documents import (
    Documents,
    find_columns,
    open_rows,
    read_documents,
    rows_given_apart,
    unpack_model,
)
from goldkey.clusters.readers.label_sets import LabelSource, given_sources, own_sources
from goldkey.clusters.result import ClusterResult, DocumentScores
from goldkey.clusters.texts import JudgedTexts
from goldkey.corpus.stoplist import StopListSource
from goldkey.display.outputs import protects_inputs
from goldkey.errors import counted
from goldkey.labels.defaults import MANY_TO_ONE, SOURCE
from goldkey.labels.inputs import GoldInput, Topics, read_topics
from goldkey.labels.options import LabelOptions
from goldkey.labels.scorers.base import Model, Scorer
from goldkey.labels.scorers.tfidf import TfIdf
from goldkey.progress import Progress, silent
from goldkey.sheets.sheet import open_sheet
from goldkey.signature import signature


@protects_inputs
def evaluate_clusters(
    documents: FilePath | Frame | Mapping[Any, Any] | Iterable[Any] | None,
    clusters: object = None,
    *,
    labels: object = None,
    classes: Iterable[Any] | None = None,
    marks: FilePath | Frame | Sequence[FilePath | Frame] | None = None,
    gold: GoldInput = None,
    source: str = SOURCE,
    scorer: str | Scorer | None = None,
    model: Model | None = None,
    embeddings: ArrayLike | FilePath | None = None,
    reference: FilePath | Frame | Iterable[Any] | None = None,
    only: Part | Sequence[Part] | None = None,
    sample: int | Literal["all"] | None = None,
    top: int | None = None,
    outliers: bool = False,
    stoplist: StopListSource = None,
    language: str | None = None,
    cluster_column: str | Sequence[str] | None = None,
    text_column: str | None = None,
    class_column: str | None = None,
    label_column: str | None = None,
    labels_are: str | None = None,
    format: str | None = None,
    labels_format: str | None = None,
    reference_column: str | None = None,
    gold_topic_column: str | None = None,
    gold_text_column: str | None = None,
    wiki_url: str | None = None,
    contact: str | None = None,
    wordnet: FilePath | None = None,
    encoding: Encoding = ENCODING,
    header: HasHeader = None,
    save_documents: FilePath | None = None,
    progress: Progress = silent,
) -> ClusterResult:
    """Rank clusterings, find the clusters that need attention, and judge their labels.

    Args:
        documents: A path, a data frame, a dict from cluster to texts, or the texts alone.
        clusters: With the texts alone: each one's cluster, a document-topic matrix, or a fitted
            BERTopic, Top2Vec, gensim or tomotopy model or scikit-learn clusterer.
        labels: Anything that `evaluate_labels` takes; or several such, in a list or in a dict by
            name. None takes the table's or model's own keywords and custom names, or else
            those of `describe_clusters`.
        classes: With `clusters`, each document's known class. `documents` may then be None.
        marks: A marked sheet from `draw_sample`, or a list with one for each annotator.
        gold: The topics that you expect, as `evaluate_labels` takes them. Each cluster is mapped
            to one by its documents.
        source: Where the gold's texts come from, as in `evaluate_labels`.
        scorer: How labels score a document. None is "tfidf" for keywords, and "hybrid" for
            names (one label a cluster) or with a `model`.
        model: The embedding model: a hub name, a folder, or an object with `encode`.
        embeddings: The documents' vectors, a row each, or their .npy file. They serve
            quality; with their `model`, label fit too.
        reference: The corpus to count coherence on, in place of the documents.
        only: Compute just these of "quality", "fit", "coherence", "classes" and "gold".
        sample: How many documents to judge, or "all". None is 20,000, or with `save_documents`
            all; label fit then takes more of each cluster. Coherence and classes count all.
        top: Use each cluster's first labels only.
        outliers: Count cluster -1 as a cluster. Otherwise its documents are left out.
        stoplist: A file, the words themselves, or False for none. None is the language's list.
        language: The documents' language, which picks the stemmer, the stop list and the
            embedding model. None tells it from the texts.
        cluster_column: The column of cluster ids. Several columns are compared.
        text_column: The column of texts, if its name is not obvious.
        class_column: The column of known classes.
        label_column: The column of labels in `labels`, or without those in `documents`.
        labels_are: "names" keeps each cluster's text whole, and "keywords" splits it. None tells
            which from the texts.
        format: The format of the documents' file, to overrule the one that is detected.
        labels_format: The same for the labels.
        reference_column: The column of texts in `reference`, if its name is not obvious.
        gold_topic_column: The gold's column of topic names, if its name is not obvious.
        gold_text_column: The gold's column of texts, if its name is not obvious.
        wiki_url: The api.php of another MediaWiki, for `source="wikipedia"`.
        contact: Your e-mail or web address, which Wikipedia asks of its clients.
        wordnet: The folder of WordNet's data, if it is in no usual place.
        encoding: The encoding of the input files, or a dict of them by file.
        header: Whether the documents' table has a header, or a dict of that by file.
        save_documents: Write the documents here, with `score`, `rival` and `rival_score`.
        progress: Called as `progress(task, done, total)` during long work.

    Returns:
        Each clustering's figures and each label set's, cluster by cluster.

    Example:
        >>> texts = ["green tea", "black tea", "roast beans", "ground beans"]
        >>> keywords = {0: ["tea", "leaf"], 1: ["roast", "coffee"]}
        >>> result = evaluate_clusters(texts, [0, 0, 1, 1], labels=keywords, only="fit")
        >>> [cluster.auc for cluster in result.label_sets[0].clusters]
        [1.0, 0.75]
    """
    options = ClusterOptions.of(locals())
    log = RunLog(settings={"top": top, "outliers": "kept" if outliers else None})
    documents, clusters, fitted = unpack_model(documents, clusters, labels, log.notes)
    own_labels, runs = (
        label_column if labels is None and not fitted else None,
        several(cluster_column),
    )
    named = {"text_column": text_column, "class_column": class_column, "label_column": own_labels}
    if clusters is None and classes is None:
        rows = open_rows(documents, [*runs, *named.values()], format, options)
    else:
        rows = rows_given_apart(documents, clusters, classes)
        named["class_column"] = None if classes is None else "class"
    runs, columns = find_columns(rows.head, runs, options.needs_texts, **named)
    if only and not options.needs_texts:
        columns = {"class": columns["class"]}
    loaded = read_documents(rows, runs, columns, save_documents is not None, log.notes)
    partitions = list(partitions_of(loaded, outliers, log.notes))
    groups = {"clusterings": len(runs)} if runs[1:] else {"clusters": len(partitions[0].ids)}
    log.inputs.append(replace(loaded.summary, counts={**loaded.summary.counts, **groups}))

    result = ClusterResult(clusterings=tuple(_clusterings(loaded, partitions, log.notes)))
    if len(loaded.texts):
        ids = {cluster for partition in partitions for cluster in partition.ids}
        if labels is None:
            sources = own_sources(fitted, loaded.labels, label_column, log.notes)
        else:
            sources = given_sources(labels, ids, label_column)
        texts = JudgedTexts(loaded, partitions, options, log)
        result = _judge_texts(result.clusterings, texts, sources)
    notes, signed = tuple(dict.fromkeys(log.notes)), signature("clusters", **log.settings)
    result = replace(result, inputs=tuple(log.inputs), notes=notes, signature=signed)
    if save_documents is not None:
        result.save_documents(save_documents)
    return result


def _judge_texts(
    runs: Sequence[Clustering], texts: JudgedTexts, labels: list[LabelSource]
) -> ClusterResult:
    """Everything that needs the texts: labels, coherence, fit, the gold and quality."""
    options, log, words = texts.options, texts.log, TfIdf(texts.stoplist, texts.language.code)
    marks = options.marks if isinstance(options.marks, list | tuple) else [options.marks]
    sheets = [open_sheet(one, options) for one in marks if one is not None]
    topics = None if options.gold is None else _read_gold(options, texts.language.code, log)
    sets = list(given_sets(labels, texts))
    if not sets and options.wants("fit", "coherence"):
        sets = list(made_sets(texts))
    if options.wants("coherence"):
        sets = with_coherence(sets, texts)

    scorer, scored = None, None
    if options.wants("fit"):
        scorer, sample = texts.scorer_and_sample(sets)
        # As Python's strings they take twice the room, so only a scorer that needs a list gets one.
        sampled: Any = sample.texts if isinstance(scorer, TfIdf) else sample.texts.to_list()
        sets, scores = with_fit(sets, scorer.against(sampled), sample, texts)
        scored = DocumentScores(texts.documents.frame, sample, scores) if scores else None
    matches = match_to_gold(topics, texts, words) if topics else ()
    runs = [_named_after(sets, run) for run in runs]
    if options.wants("quality"):
        from goldkey.clusters.quality import with_quality  # Loads SciPy.

        runs = with_quality(runs, texts)
    summed = tuple(summed_up(one) for one in sets if options.wants("fit", "coherence"))
    return ClusterResult(
        clusterings=tuple(runs),
        label_sets=summed,
        comparisons=paired_tests(summed),
        marks=judge_marks(sheets, summed, sample, scores, log) if sheets else None,
        gold_matches=matches,
        scorer=scorer.name if scorer and scored else None,
        scored=scored,
        sampled=texts.sampled,
        why_words_only=texts.why_words_only,
        word_matcher=words,
    )


def _clusterings(
    documents: Documents, partitions: list[Partition], notes: list[str]
) -> Iterator[Clustering]:
    """Each run with what needs no texts: its clusters' sizes and stability, and class figures."""
    if classes := None if documents.classes is None else Partition.of(documents.classes, ""):
        notes += classes.notes_on_odd_ids()
        if count := classes.left_out:
            notes.append(f"the class figures leave out {counted(count, 'document')} with no class")
        fair = fair_figures(partitions, lambda own: ami_of(own.numbers, classes.numbers))
    for place, own in enumerate(partitions):
        run = Clustering(
            name=own.name,
            documents=len(own.numbers) - own.left_out,
            outliers=own.left_out,
            method=re.sub(r"[\W_]*\d+(\.\d+)?$", "", own.name),
            clusters=tuple(map(ClusterProfile, own.ids, own.sizes().tolist())),
        )
        if others := [other for other in partitions if other is not own]:
            run = with_stability(run, own, others)
        yield with_class_figures(run, own, classes, fair[place]) if classes else run


def _read_gold(options: ClusterOptions, language: str, log: RunLog) -> Topics:
    same = "source", "wiki_url", "contact", "wordnet", "encoding", "progress"
    reading = LabelOptions(
        **{name: getattr(options, name) for name in same},
        mapping=MANY_TO_ONE,
        language=options.language or language,
        topic_column=options.gold_topic_column,
        text_column=options.gold_text_column,
        header=options.header_by_file,
    )
    topics = read_topics(options.gold, reading)
    log.inputs.append(topics.summary)
    log.notes += topics.notes
    log.settings.update(source=options.source, gold=topics.digest())
    return topics


def _named_after(sets: list[LabelSetFit], run: Clustering) -> Clustering:
    """A cluster is called by its name if some set gives names, or else by three keywords."""
    if not (own := [one for one in sets if one.clustering == run.name]):
        return run
    lists = max(own, key=lambda one: one.has_names).lists
    named = (replace(c, name=", ".join(x[:3])) for c, x in zip(run.clusters, lists, strict=True))
    return replace(run, clusters=tuple(named))
