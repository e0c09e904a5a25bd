"""`evaluate_labels` and `compare_labels`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from unicodedata import normalize

import numpy as np

from goldkey.arguments import Frame
from goldkey.arrays import Floats, Ints
from goldkey.corpus.stoplist_files import StopListSource
from goldkey.corpus.tokens import tokens
from goldkey.errors import InputError, counted, listed, option, quoted
from goldkey.labels import defaults, verdict
from goldkey.labels.cluster_labels import OUTLIERS, ClusterLabels, completed
from goldkey.labels.figures import Evidence
from goldkey.labels.mapping import UNMATCHED, MatrixScorer, accuracy, shuffle_test
from goldkey.labels.readers.gold import Gold, format_gold, read_gold
from goldkey.labels.readers.labels import LabelReader
from goldkey.labels.result import LabelComparison, LabelResult
from goldkey.labels.scorers.base import Scorer
from goldkey.labels.scorers.named.lesk import Lesk
from goldkey.labels.scorers.named.lesk_classic import ClassicLesk
from goldkey.labels.settings import Settings
from goldkey.labels.topics import Topics, resolve_topics
from goldkey.progress import Progress, silent
from goldkey.signature import digest
from goldkey.tables.defaults import ENCODING
from goldkey.tables.files import FilePath, check_outputs, distinct_names, is_path, write_text

MOST_CELLS = 100_000_000
MOST_LABEL_TOKENS = 1000

_LITTLE_EVIDENCE = 0.2


LabelsInput = FilePath | Frame | Mapping[Any, Any] | Iterable[Any]
GoldInput = FilePath | Frame | Mapping[str, Any] | Iterable[str]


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
    explain: bool = False,
    shuffles: int = defaults.SHUFFLES,
    seed: int = defaults.SEED,
    outliers: bool = False,
    model: FilePath | None = None,
    language: str = defaults.LANGUAGE,
    wiki_url: str | None = None,
    contact: str | None = None,
    refresh: bool = False,
    wordnet: FilePath | None = None,
    save_gold: FilePath | None = None,
    cluster_column: str | None = None,
    label_column: str | None = None,
    topic_column: str | None = None,
    text_column: str | None = None,
    encoding: str = ENCODING,
    progress: Progress = silent,
) -> LabelResult:
    """Score each cluster's labels against each topic's text, and map clusters to topics.

    Args:
        labels: A path, a data frame, or each cluster's labels in a dict or list.
        gold: A path, a data frame, a dict from topic to reference text, or a list of names.
        scorer: "lesk", "lesk-classic", "tfidf", "semantic", "hybrid", or your own `Scorer`.
        mapping: "direct" (the gold's own, and the default if it has one), "automate" (the best
            one-to-one mapping), or a dict from cluster to topic.
        source: Where the texts come from: "user" (the gold), "wikipedia", "wordnet" or "names".
        weight: The weight of the discriminating labels. None takes the scorer's own.
        stoplist: A file, the words themselves, or False for none. None is the built-in list.
        length: Use only the first so many characters of each text.
        explain: Keep the phrases behind each pair and its runner-up, in `explanations`.
        shuffles: Test the accuracy against this many random shuffles of the labels.
        seed: The seed of the shuffles.
        outliers: Keep cluster -1, which is otherwise left out.
        model: The embedding model of "semantic" and "hybrid": a hub name or a folder.
        language: The Wikipedia edition, such as "de".
        wiki_url: The api.php of another MediaWiki.
        contact: Your e-mail or web address, which Wikipedia asks of its clients.
        refresh: Fetch cached Wikipedia pages again.
        wordnet: The folder of WordNet's data, if it is in no usual place.
        save_gold: Write a gold file that repeats this run offline.
        cluster_column: The column of cluster ids, if its name is not obvious.
        label_column: The column of labels, if its name is not obvious.
        topic_column: The gold's column of topic names, if its name is not obvious.
        text_column: The gold's column of texts, if its name is not obvious.
        encoding: The encoding of the input files.
        progress: Called as `progress(task, done, total)` during long work.

    Returns:
        The matrix of scores, the mapping and the accuracy.

    Example:
        >>> gold = {"Tea": "a cup of green tea", "Coffee": "roast beans, ground"}
        >>> evaluate_labels([["green tea", "cup"], ["roast beans"]], gold).mapping
        {'0': 'Tea', '1': 'Coffee'}
    """
    settings = Settings.of(locals())
    name = Path(labels).name if is_path(labels) else "the labels"
    comparison = _evaluate({name: labels}, gold, settings)
    return replace(comparison.results[0], notes=comparison.notes)


def compare_labels(
    labels: Mapping[str, LabelsInput] | Sequence[LabelsInput],
    gold: GoldInput,
    *,
    scorer: str | Scorer = defaults.SCORER,
    mapping: str | Mapping[Any, str | None] | None = None,
    source: str = defaults.SOURCE,
    weight: float | None = None,
    stoplist: StopListSource = None,
    length: int | None = None,
    explain: bool = False,
    shuffles: int = defaults.SHUFFLES,
    seed: int = defaults.SEED,
    outliers: bool = False,
    model: FilePath | None = None,
    language: str = defaults.LANGUAGE,
    wiki_url: str | None = None,
    contact: str | None = None,
    refresh: bool = False,
    wordnet: FilePath | None = None,
    save_gold: FilePath | None = None,
    cluster_column: str | None = None,
    label_column: str | None = None,
    topic_column: str | None = None,
    text_column: str | None = None,
    encoding: str = ENCODING,
    progress: Progress = silent,
) -> LabelComparison:
    """Evaluate several sets of labels against one gold, as `evaluate_labels` does one.

    Args:
        labels: The sets, in a list or by name in a dict.
        gold: A path, a data frame, a dict from topic to reference text, or a list of names.
        scorer: "lesk", "lesk-classic", "tfidf", "semantic", "hybrid", or your own `Scorer`.
        mapping: "direct" (the gold's own, and the default if it has one), "automate" (the best
            one-to-one mapping), or a dict from cluster to topic.
        source: Where the texts come from: "user" (the gold), "wikipedia", "wordnet" or "names".
        weight: The weight of the discriminating labels. None takes the scorer's own.
        stoplist: A file, the words themselves, or False for none. None is the built-in list.
        length: Use only the first so many characters of each text.
        explain: Keep the phrases behind each pair and its runner-up, in `explanations`.
        shuffles: Test the accuracy against this many random shuffles of the labels.
        seed: The seed of the shuffles.
        outliers: Keep cluster -1, which is otherwise left out.
        model: The embedding model of "semantic" and "hybrid": a hub name or a folder.
        language: The Wikipedia edition, such as "de".
        wiki_url: The api.php of another MediaWiki.
        contact: Your e-mail or web address, which Wikipedia asks of its clients.
        refresh: Fetch cached Wikipedia pages again.
        wordnet: The folder of WordNet's data, if it is in no usual place.
        save_gold: Write a gold file that repeats this run offline.
        cluster_column: The column of cluster ids, if its name is not obvious.
        label_column: The column of labels, if its name is not obvious.
        topic_column: The gold's column of topic names, if its name is not obvious.
        text_column: The gold's column of texts, if its name is not obvious.
        encoding: The encoding of the input files.
        progress: Called as `progress(task, done, total)` during long work.

    Returns:
        Each set's `LabelResult`, and a table that compares them.

    Example:
        >>> sets = {"vague": [["cup"], ["ground"]], "good": [["green tea"], ["beans"]]}
        >>> gold = {"Tea": "a cup of ground green tea", "Coffee": "a cup of ground beans"}
        >>> compare_labels(sets, gold).rows()[0]["labels"]
        'good'
    """
    return _evaluate(labels, gold, Settings.of(locals()))


def _evaluate(
    labels: Mapping[str, Any] | Sequence[Any], gold: Any, settings: Settings
) -> LabelComparison:
    if not isinstance(labels, Mapping):
        labels = dict(zip(distinct_names(labels, "labels"), labels, strict=True))
    if not labels:
        raise InputError("give at least one set of labels")
    check_outputs([settings.save_gold], [*labels.values(), gold, settings.stoplist])
    standard = read_gold(gold, settings.topic_column, settings.text_column, settings.encoding)
    is_direct = _choose_mapping(standard, settings.mapping)
    label_sets = [_LabelSet.read(name, given, standard, settings) for name, given in labels.items()]
    for label_set in label_sets if is_direct else ():
        label_set.check_mapping(standard)

    chosen = settings.make_scorer()
    scorer, scorer_settings = chosen.scorer, chosen.signature
    topics = resolve_topics(standard, settings.fetcher(), settings.length)
    given = {cluster: standard.names[topic] for cluster, topic in standard.mapping.items()}
    if settings.save_gold:
        write_text(settings.save_gold, format_gold(topics.texts, given))

    weight = scorer.default_weight if settings.weight is None else float(settings.weight)
    fingerprint = [*topics.texts, *topics.texts.values()]
    if not isinstance(scorer, ClassicLesk):  # Only its scores depend on spacing and accents.
        fingerprint = [" ".join(normalize("NFC", part).split()) for part in fingerprint]
    if is_direct:
        fingerprint += [part for pair in sorted(given.items()) for part in pair]
    signed = settings.signature(scorer_settings, weight, is_direct, digest(fingerprint))
    method = MatrixScorer(
        scorer.against(list(topics.texts.values())), len(topics.texts), weight, None
    )
    evaluator = _Evaluator(settings, scorer, method, topics, given if is_direct else None, signed)
    results = tuple(map(evaluator.evaluate, label_sets))
    notes = [*chosen.notes, *topics.notes, *(note for result in results for note in result.notes)]
    if len({len(result.clusters) for result in results}) > 1:
        notes.append("the sets differ in their number of clusters, which moves the accuracy too")
    return LabelComparison(results, tuple(dict.fromkeys(notes)), signed)


def _choose_mapping(gold: Gold, mapping: str | Mapping[Any, str | None] | None) -> bool:
    """Whether the mapping is direct. One given as a dict takes the place of the gold's own."""
    if isinstance(mapping, Mapping):
        gold.mapping.clear()
        for cluster, topic in mapping.items():
            if topic is not None:
                gold.add_mapping(cluster, topic, "the mapping")
    if mapping not in (None, "automate") and not gold.mapping:
        raise InputError(
            f"{gold.name} maps no cluster to a topic; "
            f"add lines like 'Cluster0:::Topic', or use {option('mapping', 'automate')}"
        )
    return bool(gold.mapping) and mapping != "automate"


@dataclass
class _LabelSet:
    name: str
    clusters: dict[str, ClusterLabels]
    left_out: bool
    notes: list[str]

    @classmethod
    def read(cls, name: str, source: Any, gold: Gold, settings: Settings) -> "_LabelSet":
        where = str(source) if is_path(source) else name
        reader = LabelReader(
            where, settings.cluster_column, settings.label_column, settings.encoding
        )
        clusters = reader.read(source)
        if left_out := not settings.outliers and clusters.pop(OUTLIERS, None) is not None:
            reader.notes.append(
                f"{where}: left out cluster -1, the outliers; {option('outliers', True)} keeps it"
            )
        if not clusters:
            raise InputError(f"{where} holds no clusters; give at least one with its labels")
        if len(clusters) * len(gold.names) > MOST_CELLS:
            raise InputError(
                f"{len(clusters):,} clusters × {len(gold.names):,} topics is over the limit of "
                f"{MOST_CELLS:,} cells; evaluate them in parts"
            )
        for cluster, labels in clusters.items():
            for label in (*labels.descriptive, *(labels.discriminating or ())):
                if len(label) > MOST_LABEL_TOKENS and len(tokens(label)) > MOST_LABEL_TOKENS:
                    raise InputError(
                        f"{where}: cluster {cluster}'s label {quoted(label, 30)} is over the limit "
                        f"of {MOST_LABEL_TOKENS:,} tokens; split it, "
                        f"or choose a {option('label_column')}"
                    )
        return cls(name, completed(clusters), left_out, reader.notes)

    def check_mapping(self, gold: Gold) -> None:
        for cluster in gold.mapping:
            if cluster not in self.clusters and not (cluster == OUTLIERS and self.left_out):
                raise InputError(
                    f"{gold.places['mapping', cluster]}: {self.name} has no cluster "
                    f"{quoted(cluster)}; map one of {listed(self.clusters, 8)}"
                )


@dataclass
class _Evaluator:
    """The gold and the scorer, prepared once for any number of label sets."""

    settings: Settings
    scorer: Scorer
    matrix_scorer: MatrixScorer
    topics: Topics
    direct: dict[str, str] | None
    signature: str
    column_of: dict[str | None, int] = field(init=False)

    def __post_init__(self) -> None:
        self.column_of = {topic: column for column, topic in enumerate(self.topics.texts)}

    def evaluate(self, label_set: _LabelSet) -> LabelResult:
        ids, clusters = tuple(label_set.clusters), list(label_set.clusters.values())
        topics, settings = tuple(self.topics.texts), self.settings
        method = replace(self.matrix_scorer, direct=self._direct_columns(ids))
        descriptive = method.scores([cluster.descriptive for cluster in clusters])
        diagnosis = verdict.diagnose(descriptive, ids, topics)
        matrix = method.matrix(clusters, descriptive)
        del descriptive
        matrix.flags.writeable = False
        mapping = method.mapping(matrix)
        share = accuracy(matrix, mapping)
        pairs = verdict.pairs(matrix, mapping, ids, topics)
        cell_auc, cell_roc = verdict.cell_roc(matrix, mapping)
        mapped = min(matrix.shape) if method.direct is None else int((mapping != UNMATCHED).sum())
        chance = None
        if settings.shuffles:
            chance = shuffle_test(
                method, clusters, share, settings.shuffles, settings.seed, settings.progress
            )
        return LabelResult(
            name=label_set.name,
            clusters=ids,
            topics=topics,
            matrix=matrix,
            mapping={pair.cluster: pair.topic for pair in pairs},
            is_automatic=method.direct is None,
            accuracy=share,
            even_spread=mapped / matrix.size,
            pairs=pairs,
            mean_reciprocal_rank=sum(1 / p.rank for p in pairs if p.rank and p.score) / len(pairs),
            cell_auc=cell_auc,
            cell_roc=cell_roc,
            diagnosis=diagnosis,
            chance=chance,
            explanations=self._explain(label_set, matrix, pairs) if settings.explain else (),
            labels=label_set.clusters,
            texts=self.topics.texts,
            sources=self.topics.origins,
            scorer=self.scorer.name,
            word_matcher=getattr(self.scorer, "word_matcher", None),
            weight=method.weight,
            notes=(*label_set.notes, *self._advice(label_set, matrix, pairs)),
            signature=self.signature,
        )

    def _direct_columns(self, ids: Sequence[str]) -> Ints | None:
        if self.direct is None:
            return None
        return np.array([self.column_of.get(self.direct.get(c), UNMATCHED) for c in ids])

    def _advice(
        self, label_set: _LabelSet, matrix: Floats, pairs: Sequence[verdict.Pair]
    ) -> list[str]:
        advice = []
        if not matrix.any():
            advice.append(
                f"{label_set.name}: the accuracy is 0 because every cell is 0: "
                "no label shares anything with any reference text, stop words aside"
            )
        unclear = sum(not pair.score or (pair.margin or 0) <= 0 for pair in pairs)
        unclear -= sum(pair.topic is None and pair.runner_up is not None for pair in pairs)
        if isinstance(self.scorer, Lesk) and unclear > _LITTLE_EVIDENCE * len(pairs):
            better = "semantic" if self.settings.source == "names" else "tfidf"
            advice.append(
                f"{label_set.name}: exact overlap gives no clear evidence for {unclear:,} of "
                f"{counted(len(pairs), 'cluster')}; try {option('scorer', better)} or hybrid"
            )
        sizes = (len(cluster.descriptive) for cluster in label_set.clusters.values())
        if self.settings.shuffles and self.direct is None and max(sizes) < 2:
            advice.append("with one label a cluster, shuffling only renames the clusters: p is 1")
        return advice

    def _explain(
        self, label_set: _LabelSet, matrix: Floats, pairs: Sequence[verdict.Pair]
    ) -> tuple[Evidence, ...]:
        found = []
        for row, (pair, labels) in enumerate(zip(pairs, label_set.clusters.values(), strict=True)):
            unique = labels.discriminating if self.matrix_scorer.weight else None
            for topic in filter(None, (pair.topic, pair.runner_up)):
                phrases = self._phrases(labels.descriptive, topic), self._phrases(unique, topic)
                cell = float(matrix[row, self.column_of[topic]])
                found.append(Evidence(pair.cluster, topic, topic == pair.topic, cell, *phrases))
        return tuple(found)

    def _phrases(self, labels: Sequence[str] | None, topic: str) -> list[tuple[str, float]]:
        """Lesk's runs; for any other scorer, what each label scores alone."""
        if not labels:
            return []
        if isinstance(self.scorer, Lesk):
            return self.scorer.phrases(labels, self.topics.texts[topic])
        alone = self.matrix_scorer.scores([[label] for label in labels])[:, self.column_of[topic]]
        scored = zip(labels, alone.tolist(), strict=True)
        return sorted((pair for pair in scored if pair[1]), key=lambda pair: (-pair[1], pair[0]))
