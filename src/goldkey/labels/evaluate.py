"""`evaluate_labels` and `compare_labels`: read the inputs, score, map, and sum up."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from goldkey.arguments import ENCODING, Encoding, FilePath, Frame, HasHeader, is_path
from goldkey.arrays import Floats, Ints
from goldkey.corpus.stoplist import StopListSource
from goldkey.display.outputs import Parameters, protects_inputs
from goldkey.errors import InputError, counted, option
from goldkey.labels import defaults
from goldkey.labels.defaults import DIRECT, LESK_SCORERS, ONE_TO_ONE
from goldkey.labels.explain import explanations
from goldkey.labels.inputs import GoldInput, read_label_set, read_topics
from goldkey.labels.mapping import accuracy
from goldkey.labels.matching import Matcher, shuffle_test
from goldkey.labels.options import LabelOptions
from goldkey.labels.readers.labels import LabelSet, is_one_label_set
from goldkey.labels.result import LabelComparison, LabelResult
from goldkey.labels.scorers.base import Model, Scorer
from goldkey.labels.scorers.registry import make_scorer
from goldkey.labels.verdict import margins
from goldkey.progress import Progress, silent
from goldkey.signature import signature
from goldkey.stats.sweep import Curve
from goldkey.tables.files import distinct_names

# The share of clusters without a clear match at which the user is told of a better scorer.
_MANY_UNCLEAR = 0.2

# Fitted models share no base class, hence `object`.
LabelsInput = FilePath | Frame | Mapping[Any, Any] | Iterable[Any] | object


@protects_inputs
def evaluate_labels(
    labels: LabelsInput,
    gold: GoldInput,
    *,
    scorer: str | Scorer = defaults.SCORER,
    mapping: str | Mapping[Any, str | None] | None = None,
    source: str = defaults.SOURCE,
    weight: float | None = None,
    stoplist: StopListSource = None,
    length: int | None = None,
    top: int | None = None,
    explain: bool = False,
    shuffles: int = defaults.SHUFFLES,
    seed: int = defaults.SEED,
    outliers: bool = False,
    model: Model | None = None,
    language: str | None = None,
    wiki_url: str | None = None,
    contact: str | None = None,
    refresh: bool = False,
    wordnet: FilePath | None = None,
    save_gold: FilePath | None = None,
    format: str | None = None,
    labels_are: str | None = None,
    header: HasHeader = None,
    cluster_column: str | None = None,
    label_column: str | None = None,
    topic_column: str | None = None,
    text_column: str | None = None,
    encoding: Encoding = ENCODING,
    progress: Progress = silent,
) -> LabelResult:
    """Score each cluster's labels against each topic's text, and map clusters to topics.

    Args:
        labels: A path, a data frame, a fitted model, or each cluster's labels in a dict or list.
        gold: A path, a data frame, a dict from topic to reference text, or a list of names.
            A topic may have many labelled documents. With `source="labels"`, another run's labels.
        scorer: "tfidf", "lesk", "lesk-classic", "semantic", "hybrid", or your own `Scorer`.
        mapping: "direct" (the gold's own, and the default if it has one), "many-to-one" (else
            the default), "automate" (the best one-to-one mapping), or a dict from cluster to topic.
        source: Where the texts come from: "user" (the gold), "wikipedia", "wordnet", "names",
            or "labels" (the gold is another run).
        weight: The weight of the discriminating labels. None takes the scorer's own.
        stoplist: A file, the words themselves, or False for none. None is the language's.
        length: Use only the first so many characters of each text.
        top: Use only the first so many labels of each cluster.
        explain: Keep the phrases behind each pair and its runner-up, in `explanations`.
        shuffles: Test the accuracy against this many random shuffles of the labels.
        seed: The seed of the shuffles.
        outliers: Keep cluster -1, which is otherwise left out.
        model: The embedding model of "semantic" and "hybrid": a hub name, a folder, or any
            object with an `encode` method.
        language: A code such as "de", for the stemmer, the stop list, the embedding model and
            the Wikipedia edition. None tells it from the texts and the labels.
        wiki_url: The api.php of another MediaWiki.
        contact: Your e-mail or web address, which Wikipedia asks of its clients.
        refresh: Fetch cached Wikipedia pages again.
        wordnet: The folder of WordNet's data, if it is in no usual place.
        save_gold: Write a gold file that repeats this run offline.
        format: The format of the label files, to overrule the one that is detected.
        labels_are: "names" keeps each cluster's text whole, and "keywords" splits it. None tells
            which from the texts.
        header: Whether a table of labels has a header, or a dict of that by file.
        cluster_column: The column of cluster ids, if its name is not obvious.
        label_column: The column of labels, if its name is not obvious.
        topic_column: The gold's column of topic names, if its name is not obvious.
        text_column: The gold's column of texts, if its name is not obvious.
        encoding: The encoding of the input files, or a dict of those by file.
        progress: Called as `progress(task, done, total)` during long work.

    Returns:
        Each cluster's topic, how likely that is, and the scores behind both.

    Example:
        >>> gold = {"Tea": "a cup of green tea", "Coffee": "roast beans, ground"}
        >>> result = evaluate_labels([["green tea", "cup"], ["roast beans"], ["login"]], gold)
        >>> result.mapping
        {'0': 'Tea', '1': 'Coffee', '2': None}
        >>> result.status
        {'0': 'clear', '1': 'clear', '2': 'unmatched'}
    """
    name = Path(labels).name if is_path(labels) else "the labels"
    comparison = _evaluate({name: labels}, gold, LabelOptions.of(locals()))
    return replace(comparison.results[0], notes=comparison.notes)


def _takes_parameters_of(
    model: Callable[Parameters, LabelResult],
) -> Callable[[Callable[..., LabelComparison]], Callable[Parameters, LabelComparison]]:
    """So that type checkers, `help` and notebooks know the options."""

    def marked(function: Callable[..., LabelComparison]) -> Callable[Parameters, LabelComparison]:
        listed = inspect.signature(model).replace(return_annotation=LabelComparison)
        vars(function)["__signature__"] = listed
        return function

    return marked


@_takes_parameters_of(evaluate_labels)
@protects_inputs
def compare_labels(
    labels: Mapping[str, LabelsInput] | Sequence[LabelsInput], gold: GoldInput, **options: Any
) -> LabelComparison:
    """Evaluate several sets of labels against one gold, as `evaluate_labels` does one.

    Args:
        labels: The sets, in a list or by name in a dict.
        gold: As in `evaluate_labels`, whose other parameters all apply too.

    Returns:
        Each set's `LabelResult`, a table by mean margin, and tests of the best against the rest.

    Example:
        >>> sets = {"vague": [["cup"], ["ground"]], "good": [["green tea"], ["beans"]]}
        >>> gold = {"Tea": "a cup of ground green tea", "Coffee": "a cup of ground beans"}
        >>> compare_labels(sets, gold).rows()[0]["labels"]
        'good'
    """
    if not isinstance(labels, Mapping):
        labels = [labels] if is_one_label_set(labels) else labels
        labels = dict(zip(distinct_names(labels, "labels"), labels, strict=True))
    if not labels:
        raise InputError("give at least one set of labels")
    return _evaluate(labels, gold, LabelOptions(**options))


def _evaluate(sources: Mapping[str, Any], gold: Any, options: LabelOptions) -> LabelComparison:
    # The labels first: their reader recognises a gold file, and so swapped arguments.
    label_sets = [read_label_set(name, source, options) for name, source in sources.items()]
    topics = read_topics(gold, options, label_sets)
    if options.save_gold:
        topics.save(options.save_gold)

    chosen = make_scorer(options, topics.language)
    weight = chosen.scorer.default_weight if options.weight is None else float(options.weight)
    matcher = Matcher(chosen.scorer, chosen.words, weight, topics)
    signed = signature(
        "labels",
        **chosen.signature,
        language=topics.language.code,
        weight=f"{weight:.15g}",
        mapping=topics.mapping_name,
        source=options.source,
        length=options.length,
        top=options.top,
        outliers="kept" if options.outliers else None,
        shuffles=options.shuffles or None,
        seed=options.seed if options.shuffles else None,
        gold=topics.digest(keeps_spelling=options.scorer == "lesk-classic"),
    )
    results = [_evaluate_set(one, matcher, options, signed) for one in label_sets]

    notes = [*chosen.notes, *topics.notes, *(note for result in results for note in result.notes)]
    if len({len(result.clusters) for result in results}) > 1:
        notes.append(
            "the sets differ in their number of clusters; the mean margin falls as clusters get "
            "finer, so it cannot choose that number"
        )
    inputs = (*(label_set.summary for label_set in label_sets), topics.summary)
    distinct = tuple(dict.fromkeys(notes))
    return LabelComparison(tuple(results), inputs=inputs, notes=distinct, signature=signed)


def _evaluate_set(
    label_set: LabelSet, matcher: Matcher, options: LabelOptions, signed: str
) -> LabelResult:
    gold, found = matcher.topics, matcher.match(label_set.clusters)
    verdicts = found.verdicts(options.compares_runs)
    matrix, pairs, is_direct = found.scores, verdicts.pairs, gold.mapping_name == DIRECT
    mapped = min(matrix.shape) if gold.mapping_name == ONE_TO_ONE else len(pairs)
    if is_direct:
        mapped, verdicts = sum(x.topic is not None for x in pairs), replace(verdicts, moved={})
    if not matcher.has_probability:
        verdicts = replace(verdicts, probability=dict.fromkeys(found.clusters))
    cell_auc, cell_roc = _cell_roc(matrix, found.columns)
    result = LabelResult(
        **vars(verdicts),
        name=label_set.name,
        clusters=found.clusters,
        matrix=matrix,
        mapping_name=gold.mapping_name,
        is_automatic=not is_direct,
        mean_margin=float(margins(pairs).mean()),
        accuracy=accuracy(matrix, found.columns),
        even_spread=mapped / matrix.size,
        mean_reciprocal_rank=sum(1 / p.rank for p in pairs if p.rank and p.score) / len(pairs),
        cell_auc=cell_auc,
        cell_roc=cell_roc,
        contradicted=found.contradicted(pairs) if is_direct else {},
        chance=shuffle_test(matcher, label_set.clusters, options) if options.shuffles else None,
        labels=label_set.clusters,
        texts=gold.texts,
        documents=gold.documents,
        sources=gold.origins,
        scorer=matcher.scorer.name,
        word_matcher=getattr(matcher.scorer, "word_matcher", None),
        weight=matcher.weight,
        inputs=(label_set.summary, gold.summary),
        signature=signed,
    )
    explained = explanations(result, matcher.prepared) if options.explain else ()
    notes = (*label_set.notes, *_advice(result, options))
    return replace(result, explanations=explained, notes=notes)


def _cell_roc(matrix: Floats, mapping: Ints) -> tuple[float | None, dict[str, list[float]] | None]:
    """How well the cells' values tell the mapped cells from the rest: the AUC and its curve."""
    is_mapped = mapping[:, None] == np.arange(matrix.shape[1])
    if is_mapped.all() or not is_mapped.any():
        return None, None
    curve = Curve.of(is_mapped.ravel(), matrix.ravel())
    tp, fp = curve.outline()
    return curve.auc, {"fpr": (fp / fp[-1]).tolist(), "tpr": (tp / tp[-1]).tolist()}


def _advice(result: LabelResult, options: LabelOptions) -> Iterator[str]:
    if not result.matrix.any():
        yield (
            f"{result.name}: the accuracy is 0 because every cell is 0: "
            "no label shares anything with any reference text, stop words aside"
        )
    if not isinstance(options.scorer, str) and not any(result.probability.values()):
        yield (
            f"the scorer {result.scorer} has no known scale, so its matches have no probability; "
            "one is clear, or covers its topic, only as far as shared words bear it out"
        )
    clusters, counts = len(result.clusters), result.status_counts
    unclear = counts["doubtful"] + len(result.diagnosis.junk)
    if unclear > _MANY_UNCLEAR * clusters and result.word_matcher and not result.contradicted:
        found = (
            f"no clear match for {clusters - counts['clear']:,} of {counted(clusters, 'cluster')}"
        )
        if options.source == "names" and result.scorer == result.word_matcher.name:
            better = option("scorer", "semantic")
            yield f"{result.name}: words shared with the names give {found}; try {better} or hybrid"
        elif result.scorer in LESK_SCORERS:
            better = option("scorer", "tfidf")
            yield f"{result.name}: exact overlap gives {found}; try {better} or hybrid"
    sizes = (len(cluster.descriptive) for cluster in result.labels.values())
    if result.chance and result.is_automatic and max(sizes) < 2:
        yield "with one label a cluster, shuffling only renames the clusters: p is 1"
