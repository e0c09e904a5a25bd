"""From clusters' labels to their scores against a gold, and to each one's topic."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from goldkey.arrays import Floats, Ints
from goldkey.labels.cluster_labels import ClusterLabels
from goldkey.labels.defaults import DIRECT, ONE_TO_ONE
from goldkey.labels.evidence import (
    SharedWords,
    label_cues,
    meaning_scale,
    text_cues,
    unrelated_lists,
)
from goldkey.labels.inputs import Topics
from goldkey.labels.mapping import UNMATCHED, best_of_each, mapped_cells, one_to_one
from goldkey.labels.probability import (
    CLEAR,
    POSSIBLE,
    CandidateTopics,
    MatchEvidence,
    Probabilities,
)
from goldkey.labels.scorers.base import LabelLists, Scorer, WordScorer, checked_scores
from goldkey.labels.scorers.semantic import Hybrid, Semantic
from goldkey.labels.scorers.tfidf import TfIdf, TfIdfIndex
from goldkey.labels.verdict import Matches, likeliest
from goldkey.tables.names import fold_name

_CELLS_PER_BLOCK = 2**22

Clusters = Mapping[str, ClusterLabels]


class MatrixScorer:
    """A scorer, prepared for the topics. A topic of many documents scores their mean."""

    def __init__(self, scorer: Scorer, documents: Sequence[Sequence[str]], weight: float) -> None:
        self.scorer, self.weight = scorer, weight
        self.score = scorer.against([text for texts in documents for text in texts])
        self._sizes = np.array([len(texts) for texts in documents])

    def matrix(self, clusters: Sequence[ClusterLabels]) -> Floats:
        """The descriptive labels' scores, plus `weight` times the discriminating labels'."""
        descriptive = self.scores([cluster.descriptive for cluster in clusters])
        if not self.weight:
            return descriptive.view()
        matrix = self.weight * self.scores([cluster.discriminating or () for cluster in clusters])
        matrix += descriptive
        return matrix

    def scores(self, lists: LabelLists) -> Floats:
        if self._sizes.max() == 1:
            return self._by_document(lists)
        starts = self._sizes.cumsum() - self._sizes
        step = max(_CELLS_PER_BLOCK // int(self._sizes.sum()), 1)
        sums = [
            np.add.reduceat(self._by_document(lists[start : start + step]), starts, axis=1)
            for start in range(0, len(lists), step)
        ]
        means: Floats = np.vstack(sums) / self._sizes
        return means

    def _by_document(self, lists: LabelLists) -> Floats:
        return checked_scores(self.score, lists, self._sizes.sum())


class Matcher:
    """A scorer and a gold, prepared once for any number of label sets.

    Lesk's scores and those of a user's scorer have no fitted scale. They choose the topics, and
    `words` says how likely each choice is.
    """

    def __init__(self, scorer: Scorer, words: TfIdf, weight: float, topics: Topics) -> None:
        self.topics, self._documents = topics, list(topics.documents.values())
        self.scorer = MatrixScorer(scorer, self._documents, weight)
        self._has_scale = isinstance(scorer, TfIdf | Semantic | Hybrid)
        self.has_probability = self._has_scale or isinstance(scorer, WordScorer)
        """Shared words cannot confirm all that a user's scorer finds, so theirs would mislead."""
        if isinstance(scorer, Semantic):
            self._meaning = self.scorer
            self._meaning_scale = meaning_scale(scorer.embed)
            return
        if isinstance(scorer, Hybrid):
            self._meaning = MatrixScorer(scorer.by_meaning, self._documents, weight)
            self._meaning_scale = meaning_scale(scorer.by_meaning.embed)
        if isinstance(self.scorer.score, TfIdfIndex) and not topics.has_several_texts:
            self._whole_texts = self.scorer.score
        else:
            self._whole_texts = words.against(list(topics.texts.values()))

    def match(self, clusters: Clusters) -> Matches:
        matrix = self.scorer.matrix(list(clusters.values()))
        matrix.flags.writeable = False
        probabilities = CandidateTopics(self.evidence(clusters, matrix)).probabilities()
        preferences = matrix
        if getattr(self.scorer.scorer, "scores_unrelated_texts", False):
            floor = np.quantile(_unrelated_scores(self.scorer, clusters), 0.95)
            preferences = np.where(matrix > floor, matrix, 0)
        if not self.has_probability:
            at_least_possible = probabilities.topics.clip(min=POSSIBLE) * (preferences > 0)
            probabilities = replace(probabilities, topics=at_least_possible)
        if self.topics.run:
            rows, columns = _twins(clusters, self.topics.run)
            preferences = preferences.copy()
            preferences[rows, columns] = 2 * matrix.max() + 1
            probabilities.topics[rows], probabilities.none[rows] = 0, 1
            probabilities.topics[rows, columns] = 1
        mapping = self._mapping(clusters, preferences, probabilities)
        return Matches(
            tuple(clusters), tuple(self.topics.documents), matrix, mapping, probabilities
        )

    def evidence(self, clusters: Clusters, matrix: Floats) -> MatchEvidence:
        scorer, weight = self.scorer.scorer, self.scorer.weight
        lists = [cluster.descriptive for cluster in clusters.values()]
        kind = f"{scorer.name if self._has_scale else TfIdf.name}, "
        kind += "another run" if self.topics.run else "texts"
        cues = {} if self.topics.run else {**label_cues(lists), **text_cues(self._documents)}
        if not isinstance(scorer, Semantic):
            is_scored = self._whole_texts is self.scorer.score and not weight
            words = SharedWords(self._whole_texts, lists, matrix if is_scored else None)
            cues |= words.cues
        if not isinstance(scorer, Semantic | Hybrid):
            strength = words.root_tfidf
            if self._has_scale and not is_scored:
                strength = np.sqrt(matrix / (1 + weight))
            return MatchEvidence(kind, strength, cues, words.ceiling(bool(self.topics.run)))

        is_hybrid = isinstance(scorer, Hybrid)
        meaning = self._meaning.matrix(list(clusters.values())) if is_hybrid else matrix
        above_unrelated = meaning - _unrelated_scores(self._meaning, clusters).mean()
        by_words = (matrix - meaning) / (1 + weight)
        strength = above_unrelated * self._meaning_scale / (1 + weight) + by_words
        if is_hybrid:
            cues["words' part"] = by_words
        return MatchEvidence(kind, strength.clip(min=0), cues)

    def _mapping(self, clusters: Clusters, preferences: Floats, found: Probabilities) -> Ints:
        if self.topics.mapping_name == DIRECT:
            column_of = {topic: column for column, topic in enumerate(self.topics.documents)}
            given = {cluster: column_of[t] for cluster, t in self.topics.given_mapping.items()}
            return np.array([given.get(cluster, UNMATCHED) for cluster in clusters])
        if self.topics.mapping_name == ONE_TO_ONE:
            return one_to_one(preferences)
        if self._has_scale:
            return likeliest(found)
        mapping = best_of_each(preferences)
        if found.is_one_to_one:
            may_move = mapped_cells(found.topics, mapping) < CLEAR
            mapping = np.where(may_move, one_to_one(preferences), mapping)
        return np.where(mapped_cells(found.topics, mapping) >= POSSIBLE, mapping, UNMATCHED)


def _unrelated_scores(scorer: MatrixScorer, clusters: Clusters) -> Floats:
    """What lists as long as these clusters' score, if they are on other subjects."""
    size = max(round(np.median([len(x.descriptive) for x in clusters.values()])), 1)
    return scorer.matrix([ClusterLabels(tuple(x), tuple(x)) for x in unrelated_lists(size)])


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
