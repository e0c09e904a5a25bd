"""From clusters' labels to their scores against a gold, each one's topic, and what chance gives."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import chain

import numpy as np

from goldkey.arrays import Floats, Ints, in_rows
from goldkey.labels.cluster_labels import ClusterLabels
from goldkey.labels.defaults import DIRECT, ONE_TO_ONE
from goldkey.labels.evidence import (
    MOST_WORDS,
    SharedWords,
    meaning_scale,
    text_cues,
    unrelated_lists,
)
from goldkey.labels.inputs import Topics
from goldkey.labels.mapping import UNMATCHED, accuracy, best_of_each, mapped_cells, one_to_one
from goldkey.labels.options import LabelOptions
from goldkey.labels.probability import CLEAR, POSSIBLE, MatchEvidence, candidates_by
from goldkey.labels.scorers.base import LabelLists, Scorer, WordScorer, checked_scores
from goldkey.labels.scorers.semantic import Hybrid, Semantic
from goldkey.labels.scorers.tfidf import TfIdf, TfIdfIndex
from goldkey.labels.verdict import Matches, likeliest
from goldkey.tables.names import fold_name

_CELLS_PER_BLOCK = 2**22
# What one in twenty unrelated lists scores is no sign of a match; the usual level of a test.
_UNRELATED_QUANTILE = 0.95

Clusters = Mapping[str, ClusterLabels]


class MatrixScorer:
    """A scorer, prepared for the topics. A topic of many documents scores their mean."""

    def __init__(self, scorer: Scorer, topics: Topics, weight: float) -> None:
        self.weight = weight
        self.score = scorer.against([text for texts in topics.documents.values() for text in texts])
        self._sizes = np.array([len(texts) for texts in topics.documents.values()])

    def matrix(self, clusters: Collection[ClusterLabels]) -> Floats:
        """The descriptive labels' scores, plus `weight` times the discriminating labels'."""
        descriptive = self.scores([cluster.descriptive for cluster in clusters])
        if not self.weight:
            return descriptive.view()
        return descriptive + self.weight * self.scores([x.discriminating or () for x in clusters])

    def unrelated(self, clusters: Clusters) -> Floats:
        """The matrix of lists that are as long as these clusters', but on other subjects."""
        size = max(round(np.median([len(x.descriptive) for x in clusters.values()])), 1)
        return self.matrix([ClusterLabels(tuple(x), tuple(x)) for x in unrelated_lists(size)])

    def scores(self, lists: LabelLists) -> Floats:
        texts, starts = int(self._sizes.sum()), self._sizes.cumsum() - self._sizes
        if texts == len(starts):
            return checked_scores(self.score, lists, texts)
        step = max(_CELLS_PER_BLOCK // texts, 1)
        parts = (lists[start : start + step] for start in range(0, len(lists), step))
        sums = [np.add.reduceat(checked_scores(self.score, x, texts), starts, 1) for x in parts]
        means: Floats = np.vstack(sums) / self._sizes
        return means


class Matcher:
    """A scorer and a gold, prepared once for any number of label sets.

    Lesk's scores and those of a user's scorer have no fitted scale. They choose the topics, and
    `words` says how likely each choice is.
    """

    def __init__(self, scorer: Scorer, words: TfIdf, weight: float, topics: Topics) -> None:
        self.scorer, self.weight, self.topics = scorer, weight, topics
        self.prepared = self._meaning = MatrixScorer(scorer, topics, weight)
        self._has_scale = isinstance(scorer, TfIdf | Semantic | Hybrid)
        self.has_probability = self._has_scale or isinstance(scorer, WordScorer)
        """Shared words cannot confirm all that a user's scorer finds, so theirs would mislead."""
        if isinstance(scorer, Semantic):
            self._meaning_scale = meaning_scale(scorer.embed)
            return
        if isinstance(scorer, Hybrid):
            self._meaning = MatrixScorer(scorer.by_meaning, topics, weight)
            self._meaning_scale = meaning_scale(scorer.by_meaning.embed)
        if isinstance(self.prepared.score, TfIdfIndex) and not topics.has_several_texts:
            self._whole_texts = self.prepared.score
        else:
            self._whole_texts = words.against(list(topics.texts.values()))

    def match(self, clusters: Clusters) -> Matches:
        matrix = preferences = self.prepared.matrix(clusters.values())
        evidence = self.evidence(clusters, matrix)
        is_exclusive = evidence.exclusivity > 0
        probabilities, of_none = evidence.probabilities(out=evidence.strength)  # Saves a matrix.
        if getattr(self.scorer, "scores_unrelated_texts", False):
            floor = np.quantile(self.prepared.unrelated(clusters), _UNRELATED_QUANTILE)
            preferences = np.where(matrix > floor, matrix, 0)
        if not self.has_probability:
            probabilities = probabilities.clip(min=POSSIBLE) * (preferences > 0)
        if self.topics.run:
            rows, columns = _twins(clusters, self.topics.run)
            preferences = preferences.copy()
            preferences[rows, columns] = 2 * matrix.max() + 1
            probabilities[rows], of_none[rows] = 0, 1
            probabilities[rows, columns] = 1
        mapping = self._mapping(clusters, preferences, probabilities, is_exclusive)
        matrix.flags.writeable = False  # Only now, as `argmax` copies a read-only array.
        names = tuple(self.topics.documents)
        return Matches(tuple(clusters), names, matrix, mapping, probabilities, of_none)

    def evidence(self, clusters: Clusters, matrix: Floats) -> MatchEvidence:
        scorer, weight, compares_runs = self.scorer, self.weight, bool(self.topics.run)
        lists = [cluster.descriptive for cluster in clusters.values()]
        kind = f"{scorer.name if self._has_scale else TfIdf.name}, "
        kind += "another run" if compares_runs else "texts"
        sizes = [[min(len(" ".join(labels).split()), MOST_WORDS)] for labels in lists]
        cues = {"log label words": np.log1p(sizes), **text_cues(self.topics.documents.values())}
        cues = {} if compares_runs else cues
        if not isinstance(scorer, Semantic):
            is_scored = self._whole_texts is self.prepared.score and not weight
            words = SharedWords(self._whole_texts, lists, matrix if is_scored else None)
        if not isinstance(scorer, Semantic | Hybrid):
            strength = words.root_tfidf
            if self._has_scale and not is_scored:
                strength = np.sqrt(matrix / (1 + weight))
            candidates = candidates_by(strength)
            word_cues, ceiling = words.of(candidates, compares_runs)
            return MatchEvidence(kind, strength, candidates, {**cues, **word_cues}, ceiling)

        meaning = self._meaning.matrix(clusters.values()) if isinstance(scorer, Hybrid) else matrix
        unrelated, by_words = self._meaning.unrelated(clusters), (matrix - meaning) / (1 + weight)
        strength = (meaning - unrelated.mean()) * self._meaning_scale / (1 + weight) + by_words
        candidates = candidates_by(strength.clip(min=0, out=strength))
        # A cosine that unrelated lists reach is no evidence; only shared words can then give any.
        ceiling = in_rows(meaning, candidates) > np.quantile(unrelated, _UNRELATED_QUANTILE)
        if isinstance(scorer, Hybrid):
            word_cues, most = words.of(candidates, compares_runs)
            cues |= {**word_cues, "words' part": in_rows(by_words, candidates)}
            ceiling = np.maximum(ceiling, most)
        return MatchEvidence(kind, strength, candidates, cues, ceiling)

    def _mapping(
        self, clusters: Clusters, preferences: Floats, probabilities: Floats, is_exclusive: bool
    ) -> Ints:
        if self.topics.mapping_name == DIRECT:
            column_of = {topic: column for column, topic in enumerate(self.topics.documents)}
            given = {cluster: column_of[t] for cluster, t in self.topics.given_mapping.items()}
            return np.array([given.get(cluster, UNMATCHED) for cluster in clusters])
        if self.topics.mapping_name == ONE_TO_ONE:
            return one_to_one(preferences)
        if self._has_scale:
            return likeliest(probabilities)
        mapping = best_of_each(preferences)
        if is_exclusive:
            may_move = mapped_cells(probabilities, mapping) < CLEAR
            mapping = np.where(may_move, one_to_one(preferences), mapping)
        return np.where(mapped_cells(probabilities, mapping) >= POSSIBLE, mapping, UNMATCHED)


def _twins(clusters: Clusters, run: Clusters) -> tuple[list[int], list[int]]:
    """The rows and columns of clusters that have the very same labels as a topic of the run."""

    def key(labels: ClusterLabels) -> frozenset[str]:
        return frozenset(map(fold_name, labels.all_labels))

    columns: dict[frozenset[str], dict[str, int]] = defaultdict(dict)
    for column, (topic, labels) in enumerate(run.items()):
        if labels.all_labels:
            columns[key(labels)][topic] = column
    twins = {
        row: same.get(cluster, min(same.values()))
        for row, (cluster, labels) in enumerate(clusters.items())
        if (same := columns.get(key(labels)))
    }
    return list(twins), list(twins.values())


@dataclass(frozen=True)
class Chance:
    """What the same labels score when they are shuffled among the clusters.

    Attributes:
        shuffles: How often they were shuffled.
        expected_accuracy: The mean accuracy of the shuffles.
        p: The share of shuffles that are as accurate as the real labels, counting those as one.
    """

    shuffles: int
    expected_accuracy: float
    p: float


def shuffle_test(matcher: Matcher, clusters: Clusters, options: LabelOptions) -> Chance:
    """Each cluster keeps its number of labels, and each label its kinds."""
    by_cluster = [
        [(x, x in one.descriptive, x in (one.discriminating or ())) for x in one.all_labels]
        for one in clusters.values()
    ]
    pool, ends = sorted(chain(*by_cluster)), np.cumsum(list(map(len, by_cluster)))[:-1]
    random, shuffles, accuracies = np.random.default_rng(options.seed), options.shuffles, []

    def drawn(places: Ints) -> ClusterLabels:
        labels = [pool[place] for place in places.tolist()]
        return ClusterLabels(
            tuple(label for label, descriptive, _ in labels if descriptive),
            tuple(label for label, _, discriminating in labels if discriminating),
        )

    def accuracy_of(labels: Clusters) -> float:
        matches = matcher.match(labels)
        return accuracy(matches.scores, matches.columns)

    for round_ in range(1, shuffles + 1):
        shuffled = map(drawn, np.split(random.permutation(len(pool)), ends))
        accuracies.append(accuracy_of(dict(zip(clusters, shuffled, strict=True))))
        options.progress("shuffling", round_, shuffles)
    as_good = int((np.array(accuracies) >= accuracy_of(clusters) - 1e-12).sum())
    return Chance(shuffles, float(np.mean(accuracies)), (as_good + 1) / (shuffles + 1))
