"""`evaluate_clusters`: judging clusters and their labels by their own documents."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, cast

from numpy.typing import ArrayLike

from goldkey.arguments import Frame, several
from goldkey.clusters import defaults
from goldkey.clusters.classes import stabilities, with_class_figures
from goldkey.clusters.coherence import with_coherence
from goldkey.clusters.describe import Description
from goldkey.clusters.findings import Clustering, ClusterProfile, LabelSetFit
from goldkey.clusters.fit import with_fit
from goldkey.clusters.gold import match_to_gold
from goldkey.clusters.label_sets import LabelSet, given_set, made_set, paired_tests
from goldkey.clusters.marks import judge_marks
from goldkey.clusters.options import ClusterOptions, Part, RunLog
from goldkey.clusters.partition import Partition
from goldkey.clusters.readers.documents import LoadedDocuments, load_documents, open_documents
from goldkey.clusters.readers.label_sets import LabelSource, label_sources
from goldkey.clusters.readers.models import unpack_model
from goldkey.clusters.result import ClusterResult, DocumentScores
from goldkey.clusters.sample import Sample
from goldkey.clusters.scoring import (
    EMBEDDING_SCORERS,
    embedding_or_reason,
    given_vectors,
    prepared_scorer,
    wanted_scorer,
)
from goldkey.clusters.tokenised import TokenisedTexts
from goldkey.corpus.language import Language, choose_language
from goldkey.corpus.stoplist_files import StopListSource, load_stoplist
from goldkey.corpus.words import TokenRules
from goldkey.display.outputs import protects_inputs
from goldkey.errors import InputError, counted, option, quoted
from goldkey.labels.cluster_labels import OUTLIERS
from goldkey.labels.defaults import MANY_TO_ONE, SOURCE
from goldkey.labels.inputs import GoldInput, Topics, read_topics
from goldkey.labels.options import LabelOptions
from goldkey.labels.readers.labels import read_labels
from goldkey.labels.scorers.base import Model, Scorer
from goldkey.labels.scorers.tfidf import TfIdf
from goldkey.progress import Progress, silent
from goldkey.sheets.sheet import open_sheet
from goldkey.signature import signature
from goldkey.tables.defaults import ENCODING
from goldkey.tables.files import FilePath
from goldkey.tables.options import OTHERS, Encoding, HasHeader, ReadOptions

_MOST_CELLS = 10**10
_EXCERPT = 3000  # Characters.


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
            all. Small clusters get more. Coherence and the class figures always count all.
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
    sheets = marks if isinstance(marks, list | tuple) else [marks] * (marks is not None)
    options = ClusterOptions(
        only=tuple(several(only)),
        has_classes=class_column is not None or classes is not None,
        marks=[open_sheet(one, ReadOptions(encoding, header)) for one in sheets] or None,
        gold=gold,
        gold_options=LabelOptions(
            source=source,
            mapping=MANY_TO_ONE,
            topic_column=gold_topic_column,
            text_column=gold_text_column,
            wiki_url=wiki_url,
            contact=contact,
            wordnet=wordnet,
            encoding=encoding,
            header=_by_file(header),
            progress=progress,
        ),
        scorer=scorer,
        model=model,
        embeddings=embeddings,
        sample=sample,
        reference=reference,
        reference_column=reference_column,
        top=top,
        outliers=outliers,
        stoplist=stoplist,
        language=language,
        label_column=label_column,
        labels_format=labels_format,
        labels_are=labels_are,
        encoding=encoding,
        header=header,
        save_documents=save_documents,
        progress=progress,
    )
    log = RunLog(settings={"top": top, "outliers": "kept" if outliers else None})
    documents, clusters, fitted = unpack_model(documents, clusters, labels, log.notes)
    is_classes_only = options.only == ("classes",)
    opened = open_documents(
        documents,
        clusters,
        classes,
        reading=ReadOptions(encoding, header),
        format=format,
        needs_text=(options.needs_texts or labels is not None) and not is_classes_only,
        cluster_columns=several(cluster_column),
        text_column=text_column,
        class_column=class_column,
        label_column=label_column if labels is None and not fitted else None,
    )
    if is_classes_only:
        opened = replace(opened, columns={"class": opened.columns["class"]})
    loaded = load_documents(opened, save_documents is not None, log.notes, progress)
    partitions = _partitions(loaded, options, log)
    log.inputs.append(opened.summary(documents=len(loaded.frame), clusters=len(partitions[0].ids)))

    result = ClusterResult(clusterings=_clusterings(loaded, partitions, log))
    if len(loaded.texts):
        ids = {cluster for partition in partitions for cluster in partition.ids}
        sources = label_sources(labels, fitted, loaded.labels, ids, label_column, log.notes)
        result = _judge_texts(result, loaded, partitions, sources, options, log)
    result = replace(
        result,
        inputs=tuple(log.inputs),
        notes=tuple(dict.fromkeys(log.notes)),
        signature=signature("clusters", **log.settings),
    )
    if save_documents is not None:
        result.save_documents(save_documents)
    return result


def _judge_texts(
    result: ClusterResult,
    documents: LoadedDocuments,
    partitions: list[Partition],
    labels: list[LabelSource],
    options: ClusterOptions,
    log: RunLog,
) -> ClusterResult:
    """The result with everything that needs the texts: labels, coherence, fit and quality."""
    language = choose_language(options.language, cast(Sequence[str], documents.texts))
    log.settings["language"] = language.code
    log.inputs[0] = replace(log.inputs[0], language=language.code)
    stoplist = load_stoplist(options.stoplist, options.encoding, language)
    topics = None if options.gold is None else _read_gold(options, language, log)
    sample = _sample(documents, partitions, options, log)
    given = given_vectors(sample, options)
    log.settings["embeddings"] = None if given is None else "given"

    sets = _given_sets(labels, sample, options, log)
    makes_labels = not sets and options.wants("fit", "coherence")
    if makes_labels or topics or options.wants("quality"):
        log.notes += language.stoplist_notes() if options.stoplist is None else []
        log.settings["stop"] = stoplist.name
        rules = TokenRules(language=language)
        text = TokenisedTexts.read([sample.texts], rules, stoplist, options.progress)
    if makes_labels:
        sets = [made_set(sample, partition, text, options.top) for partition in sample.partitions]
    if options.wants("coherence"):
        sets = with_coherence(sets, documents.texts, sample, language, options, log)

    scorer, embedding = wanted_scorer(sets, options), None
    if scorer in EMBEDDING_SCORERS or topics or (options.wants("quality") and given is None):
        embedding, reason = embedding_or_reason(sample, given, language, options, log)
        result = replace(result, why_words_only=reason)
    elif options.model is not None and not options.wants("quality"):
        raise InputError(f"{option('model')} has no use without {option('scorer', 'hybrid')}")
    if options.wants("fit"):
        made = prepared_scorer(scorer, embedding, sample, language, options, log)
        sets, scores = with_fit(
            sets, made.against(sample.texts.to_list()), sample, options.progress
        )
        if scores:
            scored = DocumentScores(documents.frame, sample, scores)
            result = replace(result, scorer=made.name, scored=scored)
        if len(scores) < len(sets):
            log.notes.append("label fit needs at least two clusters, to tell one from the other")

    words = TfIdf(stoplist, language.code)
    if topics:
        result = replace(result, gold_matches=match_to_gold(topics, sample, text, words, embedding))

    runs = [_named_after(sets, run) for run in result.clusterings]
    if options.wants("quality"):
        from goldkey.clusters.profiles import with_quality  # Loads SciPy.

        vectors = embedding.vectors if embedding and given is None else given
        runs = with_quality(runs, sample, text, vectors)
    summed = tuple(one.summed_up() for one in sets if options.wants("fit", "coherence"))
    if options.marks:
        result = replace(result, marks=judge_marks(options.marks, summed, sample, scores, log))
    return replace(
        result,
        clusterings=tuple(runs),
        label_sets=summed,
        comparisons=paired_tests(summed),
        excerpts=_excerpts(documents, runs, summed),
        word_matcher=words,
        sampled=len(sample.rows) if "sample" in log.settings else None,
    )


def _partitions(
    documents: LoadedDocuments, options: ClusterOptions, log: RunLog
) -> list[Partition]:
    left_out = None if options.outliers else OUTLIERS
    partitions = [Partition.of(ids, left_out) for ids in documents.clusters]
    keep = f"{option('outliers', True)} counts them as a cluster"
    for partition in partitions:
        where = f" of {quoted(partition.name)}" if partitions[1:] else ""
        if not partition.ids:
            raise InputError(f"every document is in cluster -1{where}, the outliers; {keep}")
        if count := partition.left_out:
            log.notes.append(
                f"left out {counted(count, 'outlier')} ({count / len(partition.numbers):.0%} of "
                f"the documents) in cluster -1{where}; {keep}"
            )
        elif OUTLIERS in partition.ids:
            log.notes.append(f"counted the outliers, cluster -1{where}, as a cluster")
        log.notes += partition.notes_on_odd_ids()
    return partitions


def _clusterings(
    documents: LoadedDocuments, partitions: list[Partition], log: RunLog
) -> tuple[Clustering, ...]:
    """Each run with what needs no texts: its clusters' sizes and stability, and class figures."""
    runs = []
    for partition, stability in zip(partitions, stabilities(partitions), strict=True):
        names = [""] * len(partition.ids)
        runs.append(
            Clustering(
                name=partition.name,
                documents=len(partition.numbers) - partition.left_out,
                outliers=partition.left_out,
                method=re.sub(r"[\W_]*\d+(\.\d+)?$", "", partition.name),
                clusters=tuple(
                    map(ClusterProfile, partition.ids, names, partition.sizes().tolist(), stability)
                ),
            )
        )
    if documents.classes is None:
        return tuple(runs)
    classes = Partition.of(documents.classes, left_out="")
    log.notes += classes.notes_on_odd_ids()
    if count := classes.left_out:
        log.notes.append(f"the class figures leave out {counted(count, 'document')} with no class")
    return tuple(with_class_figures(*pair, classes) for pair in zip(runs, partitions, strict=True))


def _sample(
    documents: LoadedDocuments, partitions: list[Partition], options: ClusterOptions, log: RunLog
) -> Sample:
    size = options.sample or ("all" if options.save_documents else defaults.SAMPLE)
    size = len(documents.texts) if isinstance(size, str) else int(size)
    sample = Sample.draw(documents.texts, documents.ids, partitions, size)
    count, most = len(sample.rows), max(len(one.ids) for one in partitions)
    if options.wants("fit", "quality") and count * most > _MOST_CELLS:
        raise InputError(
            f"{count:,} documents × {most:,} clusters is over the limit of {_MOST_CELLS:,} for "
            f"label fit and quality; give a smaller {option('sample')}, or use {option('only')}"
        )
    if options.wants("fit", "quality", "gold") and count < sample.total:
        log.settings["sample"] = size
    return sample


def _given_sets(
    sources: list[LabelSource], sample: Sample, options: ClusterOptions, log: RunLog
) -> list[LabelSet]:
    """Every set labels the one clustering; or with several, each labels one, in order."""
    partitions = sample.partitions
    if not partitions[1:]:
        partitions = partitions * len(sources)
    if sources and len(partitions) != len(sources):
        raise InputError(
            f"{counted(len(sources), 'label set')} for {len(partitions)} cluster columns; "
            f"give {option('labels')} a set for each column, in the same order"
        )
    sets = []
    for source, partition in zip(sources, partitions, strict=False):
        read = read_labels(
            source.labels,
            source.name,
            format=options.labels_format if source.is_input else None,
            top=options.top,
            label_column=source.column,
            labels_are=options.labels_are,
            encoding=options.encoding,
            header=_by_file(options.header),
        )
        log.notes += read.notes
        log.inputs.append(read.summary)
        is_own = source.is_from_documents or read.summary.format == "matrix"
        is_own = is_own or isinstance(source.labels, Description)
        sets.append(given_set(source.name, read.clusters, partition, is_own, log.notes))
    return sets


def _by_file(header: HasHeader) -> HasHeader:
    """For the other inputs: the documents' file alone is what a bare `header` speaks of."""
    if not isinstance(header, Mapping):
        return None
    return {file: has for file, has in header.items() if file != OTHERS}


def _read_gold(options: ClusterOptions, language: Language, log: RunLog) -> Topics:
    reading = replace(options.gold_options, language=options.language or language.code)
    topics = read_topics(options.gold, reading)
    log.inputs.append(topics.summary)
    log.notes += topics.notes
    log.settings.update(source=reading.source, gold=topics.digest())
    return topics


def _excerpts(
    documents: LoadedDocuments, runs: Sequence[Clustering], sets: Sequence[LabelSetFit]
) -> dict[int, str]:
    profiles = [cluster for run in runs for cluster in run.clusters]
    examples = [c.typical + c.atypical for c in profiles]
    examples += [half.typical for c in profiles for half in c.halves]
    examples += [c.worst_members + c.best_outsiders for one in sets for c in one.clusters]
    texts = {x.row: documents.texts[x.row] for some in examples for x in some}
    return {row: x[:_EXCERPT] + "…" * (len(x) > _EXCERPT) for row, x in texts.items()}


def _named_after(sets: list[LabelSet], run: Clustering) -> Clustering:
    """A cluster is called by its name if some set gives names, or else by three keywords."""
    own = [one for one in sets if one.partition.name == run.name]
    if not own:
        return run
    lists = max(own, key=lambda one: one.has_names).lists
    named = (replace(c, name=", ".join(x[:3])) for c, x in zip(run.clusters, lists, strict=True))
    return replace(run, clusters=tuple(named))
