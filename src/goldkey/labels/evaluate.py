"""`evaluate_labels` and `compare_labels`: read the inputs, score, map, and sum up."""

import inspect
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import median_high
from typing import Any

import numpy as np

from goldkey.arguments import Frame
from goldkey.arrays import Floats, Ints
from goldkey.corpus.stoplist_files import StopListSource
from goldkey.display.outputs import protects_inputs
from goldkey.errors import InputError, counted, option
from goldkey.labels import defaults, runs, verdict
from goldkey.labels.chance import shuffle_test, unrelated_score
from goldkey.labels.defaults import DIRECT, ONE_TO_ONE
from goldkey.labels.differences import differences_from_best, margins
from goldkey.labels.explain import explanations
from goldkey.labels.inputs import LabelledClusters, Topics, read_label_set, read_topics
from goldkey.labels.mapping import AUTOMATIC_MAPPINGS, UNMATCHED, accuracy
from goldkey.labels.matrix import BestCells, MatrixScorer
from goldkey.labels.options import LabelOptions
from goldkey.labels.readers.labels import is_one_label_set
from goldkey.labels.result import LabelComparison, LabelResult
from goldkey.labels.scorers.base import Model, Scorer
from goldkey.labels.scorers.registry import make_scorer
from goldkey.labels.status import has_clear_best, stands_out, statuses
from goldkey.progress import Progress, silent
from goldkey.signature import signature
from goldkey.tables.defaults import ENCODING
from goldkey.tables.files import FilePath, distinct_names, is_path

_LESK_SCORERS = ("lesk", "lesk-classic")
# The share of clusters without a clear match at which the user is told of a better scorer.
_MANY_UNCLEAR = 0.2

# Fitted models share no base class, hence `object`.
LabelsInput = FilePath | Frame | Mapping[Any, Any] | Iterable[Any] | object
GoldInput = FilePath | Frame | Mapping[str, Any] | Iterable[str] | object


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
    language: str = defaults.LANGUAGE,
    wiki_url: str | None = None,
    contact: str | None = None,
    refresh: bool = False,
    wordnet: FilePath | None = None,
    save_gold: FilePath | None = None,
    format: str | None = None,
    cluster_column: str | None = None,
    label_column: str | None = None,
    topic_column: str | None = None,
    text_column: str | None = None,
    encoding: str = ENCODING,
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
        language: A code such as "de", for the stemmer, the stop list and the Wikipedia edition.
        wiki_url: The api.php of another MediaWiki.
        contact: Your e-mail or web address, which Wikipedia asks of its clients.
        refresh: Fetch cached Wikipedia pages again.
        wordnet: The folder of WordNet's data, if it is in no usual place.
        save_gold: Write a gold file that repeats this run offline.
        format: The format of the label files, to overrule the one that is detected.
        cluster_column: The column of cluster ids, if its name is not obvious.
        label_column: The column of labels, if its name is not obvious.
        topic_column: The gold's column of topic names, if its name is not obvious.
        text_column: The gold's column of texts, if its name is not obvious.
        encoding: The encoding of the input files.
        progress: Called as `progress(task, done, total)` during long work.

    Returns:
        Each cluster's topic and status, the matrix of scores, and the figures that sum it up.

    Example:
        >>> gold = {"Tea": "a cup of green tea", "Coffee": "roast beans, ground"}
        >>> result = evaluate_labels([["green tea", "cup"], ["roast beans"], ["login"]], gold)
        >>> result.mapping
        {'0': 'Tea', '1': 'Coffee', '2': None}
        >>> result.status
        {'0': 'clear', '1': 'clear', '2': 'unmatched'}
    """
    options = {name: value for name, value in locals().items() if name not in ("labels", "gold")}
    name = Path(labels).name if is_path(labels) else "the labels"
    comparison = _evaluate({name: labels}, gold, LabelOptions(**options))
    return replace(comparison.results[0], notes=comparison.notes)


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


# So that `help` and notebooks list the options.
vars(compare_labels)["__signature__"] = inspect.signature(evaluate_labels).replace(
    return_annotation=LabelComparison
)


def _evaluate(sources: Mapping[str, Any], gold: Any, options: LabelOptions) -> LabelComparison:
    chosen = make_scorer(
        options.scorer,
        stoplist=options.stoplist,
        language=options.language,
        model=options.model,
        encoding=options.encoding,
        progress=options.progress,
        compares_runs=options.compares_runs,
    )
    # The labels first: their reader recognises a gold file, and so swapped arguments.
    label_sets = [read_label_set(name, source, options) for name, source in sources.items()]
    topics = read_topics(gold, options, label_sets)
    if options.scorer in _LESK_SCORERS or not isinstance(options.scorer, str):
        topics = topics.joined()  # These scorers take one text for each topic.
    if options.save_gold:
        topics.save(options.save_gold)

    weight = chosen.scorer.default_weight if options.weight is None else float(options.weight)
    scorer = MatrixScorer(chosen.scorer, list(topics.documents.values()), weight)
    signed = signature(
        "labels",
        **chosen.signature,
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
    results = [_evaluate_set(one, topics, scorer, options, signed) for one in label_sets]

    notes = [*chosen.notes, *topics.notes, *(note for result in results for note in result.notes)]
    if len({len(result.clusters) for result in results}) > 1:
        notes.append(
            "the sets differ in their number of clusters; the mean margin falls as clusters get "
            "finer, so it cannot choose that number"
        )
    return LabelComparison(
        results=tuple(results),
        differences=differences_from_best(results),
        inputs=(*(label_set.summary for label_set in label_sets), topics.summary),
        notes=tuple(dict.fromkeys(notes)),
        signature=signed,
    )


def _evaluate_set(
    label_set: LabelledClusters,
    gold: Topics,
    scorer: MatrixScorer,
    options: LabelOptions,
    signed: str,
) -> LabelResult:
    ids, clusters = tuple(label_set.clusters), list(label_set.clusters.values())
    topics = tuple(gold.documents)
    matrix = scorer.matrix(clusters)
    matrix.flags.writeable = False
    floor = 0.0
    if gold.run:
        floor = runs.neighbour_score(scorer, list(gold.run.values()))
    elif getattr(scorer.scorer, "scores_unrelated_texts", False):
        floor = unrelated_score(scorer, max(median_high(len(c.descriptive) for c in clusters), 1))

    def mapping_of(evidence: Floats) -> Ints:
        if gold.mapping_name != DIRECT:
            return AUTOMATIC_MAPPINGS[gold.mapping_name](evidence)
        column_of = {topic: column for column, topic in enumerate(topics)}
        return np.array([column_of.get(gold.given_mapping.get(c, ""), UNMATCHED) for c in ids])

    twins = runs.twins(label_set.clusters, gold.run) if gold.run else None
    evidence = _evidence(matrix, floor, twins)
    mapping = mapping_of(evidence)

    best = BestCells(evidence, floor)
    scored = BestCells(matrix, floor) if gold.run else best
    if not isinstance(options.scorer, str):
        is_decided = stands_out(scored)
    else:
        is_decided = has_clear_best(scorer, clusters, scored, floor)
    if twins is not None:
        is_decided |= twins != UNMATCHED
    status = statuses(evidence, mapping, is_decided & (mapping == best.column))
    pairs = verdict.pairs(matrix, mapping, ids, topics)
    share = accuracy(matrix, mapping)
    cell_auc, cell_roc = verdict.cell_roc(matrix, mapping)
    chance = None
    if options.shuffles:
        chance = shuffle_test(
            scorer,
            lambda shuffled: mapping_of(_evidence(shuffled, floor)),
            clusters,
            share,
            options.shuffles,
            options.seed,
            options.progress,
        )
    is_direct = gold.mapping_name == DIRECT
    mapped = min(matrix.shape) if gold.mapping_name == ONE_TO_ONE else len(ids)
    result = LabelResult(
        name=label_set.name,
        clusters=ids,
        topics=topics,
        matrix=matrix,
        mapping={pair.cluster: pair.topic for pair in pairs},
        mapping_name=gold.mapping_name,
        is_automatic=not is_direct,
        status=dict(zip(ids, status, strict=True)),
        mean_margin=float(margins(pairs).mean()),
        accuracy=share,
        even_spread=(int((mapping != UNMATCHED).sum()) if is_direct else mapped) / matrix.size,
        pairs=pairs,
        mean_reciprocal_rank=sum(1 / p.rank for p in pairs if p.rank and p.score) / len(pairs),
        cell_auc=cell_auc,
        cell_roc=cell_roc,
        diagnosis=verdict.diagnose(evidence, mapping, best, is_decided, ids, topics),
        contradicted=verdict.contradicted(evidence, mapping, ids, topics) if is_direct else {},
        changes=runs.changes(evidence, mapping, ids, topics) if gold.run else None,
        chance=chance,
        explanations=(),
        labels=label_set.clusters,
        texts=gold.texts,
        documents=gold.documents,
        sources=gold.origins,
        scorer=scorer.scorer.name,
        word_matcher=getattr(scorer.scorer, "word_matcher", None),
        weight=scorer.weight,
        inputs=(label_set.summary, gold.summary),
        notes=(),
        signature=signed,
    )
    return replace(
        result,
        explanations=explanations(result, scorer) if options.explain else (),
        notes=(*label_set.notes, *_advice(result, options)),
    )


def _evidence(matrix: Floats, floor: float, twins: Ints | None = None) -> Floats:
    """The matrix with 0 for cells that mean nothing, and with a cluster's twin above all else."""
    if not floor and twins is None:
        return matrix
    evidence = np.where(matrix > floor, matrix, 0)
    if twins is not None:
        rows = np.flatnonzero(twins != UNMATCHED)
        evidence[rows, twins[rows]] = 2 * max(matrix.max(), floor) + 1
    return evidence


def _advice(result: LabelResult, options: LabelOptions) -> Iterator[str]:
    if not result.matrix.any():
        yield (
            f"{result.name}: the accuracy is 0 because every cell is 0: "
            "no label shares anything with any reference text, stop words aside"
        )
    clusters, counts = len(result.clusters), result.status_counts
    unclear = counts["doubtful"] + len(result.diagnosis.junk)
    if unclear > _MANY_UNCLEAR * clusters and result.word_matcher and not result.contradicted:
        found = f"no clear match for {unclear:,} of {counted(clusters, 'cluster')}"
        if options.source == "names" and result.scorer == result.word_matcher.name:
            better = option("scorer", "semantic")
            yield f"{result.name}: words shared with the names give {found}; try {better} or hybrid"
        elif result.scorer in _LESK_SCORERS:
            better = option("scorer", "tfidf")
            yield f"{result.name}: exact overlap gives {found}; try {better} or hybrid"
    sizes = (len(cluster.descriptive) for cluster in result.labels.values())
    if result.chance and result.is_automatic and max(sizes) < 2:
        yield "with one label a cluster, shuffling only renames the clusters: p is 1"
