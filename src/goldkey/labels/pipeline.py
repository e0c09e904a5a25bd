"""The steps of a label evaluation: read the inputs, prepare the scorer, evaluate each set."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any
from unicodedata import normalize

from goldkey.errors import InputError, counted, option
from goldkey.labels import defaults
from goldkey.labels.evaluator import Evaluator
from goldkey.labels.figures import differences_from_best
from goldkey.labels.label_set import LabelSet
from goldkey.labels.mapping import AUTOMATIC_MAPPINGS, DIRECT, ONE_TO_ONE
from goldkey.labels.readers.gold import Gold, format_gold, read_gold
from goldkey.labels.result import LabelComparison, LabelResult
from goldkey.labels.scorers.lesk import ClassicLesk, Lesk
from goldkey.labels.settings import ANOTHER_RUN, Settings
from goldkey.labels.topics import Topics, resolve_topics
from goldkey.signature import digest
from goldkey.tables.files import check_outputs, is_path, suffix, write_text

# The share of clusters without a clear match at which a Lesk scorer's user is told of the others.
_MANY_UNCLEAR = 0.2


def evaluate_sets(
    sources: Mapping[str, Any], gold_source: Any, settings: Settings
) -> LabelComparison:
    if not sources:
        raise InputError("give at least one set of labels")
    check_outputs([settings.save_gold], [*sources.values(), gold_source, settings.stoplist])
    chosen = settings.make_scorer()
    scorer = chosen.scorer

    # The labels first: their reader recognises a gold file, and so swapped arguments.
    label_sets = [LabelSet.read(name, source, settings) for name, source in sources.items()]
    run = _read_run(gold_source, sources, settings) if settings.source == ANOTHER_RUN else None
    gold = (
        _gold_of(run)
        if run
        else read_gold(gold_source, settings.topic_column, settings.text_column, settings.encoding)
    )
    mapping = _choose_mapping(gold, settings.mapping)
    for label_set in label_sets:
        label_set.check_size(gold)
        if mapping == DIRECT:
            label_set.check_mapping(gold)

    # Lesk's method and a user's scorer take one text for each topic.
    joins_documents = isinstance(scorer, Lesk) or settings.has_own_scorer or run is not None
    topics = resolve_topics(gold, settings.fetcher(), settings.length, joins_documents)
    given = {cluster: gold.names[topic] for cluster, topic in gold.mapping.items()}
    if settings.save_gold:
        if run or topics.has_documents:
            raise InputError(
                f"a gold file has one text for each topic, so it cannot stand in for {gold.name}; "
                f"keep that, and leave out {option('save_gold')}"
            )
        write_text(settings.save_gold, format_gold(topics.texts, given))

    direct = given if mapping == DIRECT else {}
    weight = scorer.default_weight if settings.weight is None else float(settings.weight)
    fingerprint = _fingerprint(topics, direct, is_exact=isinstance(scorer, ClassicLesk))
    signature = settings.signature(chosen.signature, weight, mapping, fingerprint)
    evaluator = Evaluator(
        settings, scorer, weight, topics, mapping, direct, run.clusters if run else None
    )
    gold_summary = run.summary if run else gold.summary
    results = []
    for label_set in label_sets:
        result = evaluator.evaluate(label_set, (label_set.summary, gold_summary), signature)
        results.append(replace(result, notes=(*label_set.notes, *_advice(result, settings))))

    notes = [*chosen.notes, *topics.notes, *(note for result in results for note in result.notes)]
    if len({len(result.clusters) for result in results}) > 1:
        notes.append(
            "the sets differ in their number of clusters; the mean margin falls as clusters get "
            "finer, so it cannot choose that number"
        )
    return LabelComparison(
        results=tuple(results),
        differences=differences_from_best(results),
        inputs=(*(label_set.summary for label_set in label_sets), gold_summary),
        notes=tuple(dict.fromkeys(notes)),
        signature=signature,
    )


def _read_run(source: Any, others: Mapping[str, Any], settings: Settings) -> LabelSet:
    """The gold run is read as the labels are, unless its own columns are named."""
    is_alike = is_path(source) and any(
        is_path(other) and suffix(other) == suffix(source) for other in others.values()
    )
    own = replace(
        settings,
        format=settings.format if is_alike else None,
        cluster_column=settings.topic_column or settings.cluster_column,
        label_column=settings.text_column or settings.label_column,
    )
    return LabelSet.read("the gold", source, own)


def _gold_of(run: LabelSet) -> Gold:
    gold = Gold(run.summary.name, notes=list(run.notes))
    for cluster, labels in run.clusters.items():
        gold.add_topic(cluster, ", ".join(labels.all_labels) or "–", gold.name)
    return gold


def _choose_mapping(gold: Gold, mapping: str | Mapping[Any, str | None] | None) -> str:
    """The mapping's name. One that is given as a dict takes the place of the gold's own."""
    if mapping is None:
        return DIRECT if gold.mapping else defaults.AUTOMATIC_MAPPING
    if not isinstance(mapping, str):
        gold.mapping.clear()
        for cluster, topic in mapping.items():
            if topic is not None:
                gold.add_mapping(cluster, str(topic), "the mapping")
    elif mapping in AUTOMATIC_MAPPINGS:
        return mapping
    if not gold.mapping:
        raise InputError(
            f"{gold.name} maps no cluster to a topic; add lines like 'Cluster0:::Topic', "
            f"or use {option('mapping', defaults.AUTOMATIC_MAPPING)} or {ONE_TO_ONE}"
        )
    return DIRECT


def _fingerprint(topics: Topics, direct: Mapping[str, str], is_exact: bool) -> str:
    """Of the gold. Only `lesk-classic` depends on its spacing and on how accents are stored."""
    parts = [*topics.texts, *(text for texts in topics.documents.values() for text in texts)]
    if not is_exact:
        parts = [" ".join(normalize("NFC", part).split()) for part in parts]
    return digest([*parts, *(part for pair in sorted(direct.items()) for part in pair)])


def _advice(result: LabelResult, settings: Settings) -> Iterator[str]:
    if not result.matrix.any():
        yield (
            f"{result.name}: the accuracy is 0 because every cell is 0: "
            "no label shares anything with any reference text, stop words aside"
        )
    clusters, counts = len(result.clusters), result.status_counts
    unclear = counts["doubtful"] + len(result.diagnosis.junk)
    if unclear > _MANY_UNCLEAR * clusters and result.word_matcher and not result.contradicted:
        found = f"no clear match for {unclear:,} of {counted(clusters, 'cluster')}"
        if settings.source == "names" and result.scorer == result.word_matcher.name:
            better = option("scorer", "semantic")
            yield f"{result.name}: words shared with the names give {found}; try {better} or hybrid"
        elif isinstance(result.word_matcher, Lesk):
            better = option("scorer", "tfidf")
            yield f"{result.name}: exact overlap gives {found}; try {better} or hybrid"
    sizes = (len(cluster.descriptive) for cluster in result.labels.values())
    if result.chance and result.is_automatic and max(sizes) < 2:
        yield "with one label a cluster, shuffling only renames the clusters: p is 1"
