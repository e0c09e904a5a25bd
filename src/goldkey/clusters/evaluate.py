"""`evaluate_clusters`: judging clusters and their labels with no reference texts."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, Literal

from numpy.typing import ArrayLike

from goldkey.arguments import Frame, several
from goldkey.clusters import defaults
from goldkey.clusters.readers.documents import open_documents
from goldkey.clusters.readers.models import unpack_model
from goldkey.clusters.result import ClusterResult
from goldkey.clusters.steps import Evaluator
from goldkey.corpus.language import choose_language
from goldkey.corpus.stoplist_files import StopListSource
from goldkey.errors import GoldkeyError, InputError, option, require_known, require_range
from goldkey.labels.defaults import LANGUAGE
from goldkey.labels.scorers.base import Model, Scorer
from goldkey.labels.scorers.registry import ChosenScorer, make_scorer
from goldkey.progress import Progress, silent
from goldkey.tables.defaults import ENCODING
from goldkey.tables.files import FilePath

Part = Literal["fit", "coherence", "classes"]
_PARTS = ("fit", "coherence", "classes")


def evaluate_clusters(
    documents: FilePath | Frame | Mapping[Any, Any] | Iterable[Any] | None,
    clusters: object = None,
    *,
    labels: object = None,
    classes: Iterable[Any] | None = None,
    scorer: str | Scorer | None = None,
    model: Model | None = None,
    embeddings: ArrayLike | None = None,
    reference: FilePath | Frame | Iterable[Any] | None = None,
    only: Part | Sequence[Part] | None = None,
    top: int | None = None,
    outliers: bool = False,
    stoplist: StopListSource = None,
    language: str = LANGUAGE,
    cluster_column: str | Sequence[str] | None = None,
    text_column: str | None = None,
    class_column: str | None = None,
    label_column: str | None = None,
    format: str | None = None,
    labels_format: str | None = None,
    reference_column: str | None = None,
    encoding: str = ENCODING,
    save_documents: FilePath | None = None,
    progress: Progress = silent,
) -> ClusterResult:
    """Judge labels against their own documents, and clusters against known classes.

    Args:
        documents: A path, a data frame, a dict from cluster to texts, or the texts alone.
        clusters: With the texts alone: each one's cluster, a document-topic matrix, or a fitted
            BERTopic, Top2Vec, gensim or tomotopy model or scikit-learn clusterer.
        labels: Anything that `evaluate_labels` takes; or several such, in a list or in a dict by
            name. None takes a topic model's own keywords, or else those of `describe_clusters`.
        classes: With `clusters`, each document's known class. `documents` may then be None.
        scorer: How labels score a document. None is "tfidf" for keywords, and "hybrid" for
            English names (one label a cluster) or with a `model`.
        model: The embedding model: a hub name, a folder, or an object with `encode`.
        embeddings: The documents' vectors by that model, a row each, if you have them already.
        reference: The corpus to count coherence on, in place of the documents.
        only: Compute just these of "fit", "coherence" and "classes".
        top: Use each cluster's first labels only.
        outliers: Count cluster -1 as a cluster. Otherwise its documents are left out.
        stoplist: A file, the words themselves, or False for none. None is the language's list.
        language: The documents' language, which picks the stemmer and the stop list.
        cluster_column: The column of cluster ids. Several columns are compared.
        text_column: The column of texts, if its name is not obvious.
        class_column: The column of known classes.
        label_column: The column of labels in `labels`, or without those in `documents`.
        format: The format of the documents' file, to overrule the one that is detected.
        labels_format: The same for the labels.
        reference_column: The column of texts in `reference`, if its name is not obvious.
        encoding: The encoding of the input files.
        save_documents: Write the documents here, with `score`, `rival` and `rival_score`.
        progress: Called as `progress(task, done, total)` during long work.

    Returns:
        Each label set's figures, cluster by cluster, and each clustering's against the classes.

    Example:
        >>> texts = ["green tea", "black tea", "roast beans", "ground beans"]
        >>> keywords = {0: ["tea", "leaf"], 1: ["roast", "coffee"]}
        >>> result = evaluate_clusters(texts, [0, 0, 1, 1], labels=keywords)
        >>> [cluster.auc for cluster in result.label_sets[0].clusters]
        [1.0, 0.75]
    """
    parts = several(only) or list(_PARTS)
    for part in parts:
        require_known("part", part, _PARTS)
    require_range("top", top, 1)
    has_classes = class_column is not None or classes is not None
    uses: dict[str, dict[str, Any]] = {
        "fit": {"scorer": scorer, "model": model, "save_documents": save_documents},
        "coherence": {"reference": reference},
        "classes": {"class_column": class_column, "classes": classes},
    }
    needs_text = _check_parts(parts, bool(only), uses) or labels is not None or not has_classes
    if embeddings is not None and model is None:
        raise InputError(f"give {option('model')} the model that made the embeddings")
    if reference_column and reference is None:
        raise InputError(f"{option('reference_column')} has no use without {option('reference')}")

    run = Evaluator(outliers, top, encoding, progress)
    documents, clusters, labels = unpack_model(documents, clusters, labels, run.notes)
    source = open_documents(
        documents,
        clusters,
        classes=classes,
        cluster_columns=several(cluster_column),
        text_column=text_column,
        class_column=class_column,
        label_column=label_column if labels is None else None,
        needs_text=needs_text and parts != ["classes"],
        takes_labels=labels is None,
        format=format,
        encoding=encoding,
    )
    judges_labels = source.text_column is not None and parts != ["classes"]
    run.read(
        source if judges_labels else source.without_texts(), every_column=save_documents is not None
    )
    if has_classes:
        run.compare_with_classes()
    if judges_labels:
        if labels is None:
            run.take_own_labels(stoplist, language)
        else:
            run.take_labels(labels, labels_format, label_column)
        if "coherence" in parts:
            run.count_coherence(reference, reference_column, fit_follows="fit" in parts)
        if "fit" in parts:
            make = partial(
                make_scorer,
                stoplist=stoplist,
                language=language,
                model=model,
                encoding=encoding,
                progress=progress,
            )
            if scorer is not None:
                chosen = make(scorer)
            elif model is not None:
                chosen = make(defaults.BY_MEANING)
            elif run.has_names() and choose_language(language).is_english:
                chosen = _scorer_for_names(make, progress, run.notes)
            else:
                chosen = make(defaults.BY_WORDS)
            run.judge_fit(chosen, embeddings)
    result = run.result()
    if save_documents is not None:
        result.save_documents(save_documents)
    return result


def _scorer_for_names(
    make: Callable[..., ChosenScorer], progress: Progress, notes: list[str]
) -> ChosenScorer:
    """A good name may share no word with its documents. Embedding needs an extra and a model."""
    advice = f"({option('scorer', defaults.BY_WORDS)} is far quicker)"

    def with_advice(task: str, done: int, total: int | None) -> None:
        progress(f"{task} {advice}", done, total)

    try:
        return make(defaults.BY_MEANING, progress=with_advice)
    except GoldkeyError as error:
        notes.append(f"judged the names by {defaults.BY_WORDS}, not {defaults.BY_MEANING}: {error}")
        return make(defaults.BY_WORDS)


def _check_parts(parts: list[str], is_chosen: bool, uses: dict[str, dict[str, Any]]) -> bool:
    """Refuse options of a part that is left out. Returns whether any asks for the texts."""
    given = {part: [x for x in uses[part] if uses[part][x] is not None] for part in _PARTS}
    for part, names in given.items():
        if names and part not in parts:
            raise InputError(f"{option(names[0])} has no use without {option('only', part)}")
    if is_chosen and "classes" in parts and not given["classes"]:
        raise InputError(f"{option('only', 'classes')} needs {option('class_column')}")
    return bool(given["fit"] or given["coherence"]) or (is_chosen and parts != ["classes"])
