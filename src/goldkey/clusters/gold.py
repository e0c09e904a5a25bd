"""Clusters mapped to a gold's topics by their documents, which say more than ten keywords do."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from goldkey.arrays import Array, Ints, in_rows, unit
from goldkey.clusters.partition import Partition
from goldkey.clusters.texts import JudgedTexts
from goldkey.labels.evidence import SharedWords, meaning_scale, text_cues, unrelated_lists
from goldkey.labels.inputs import Topics, check_size
from goldkey.labels.probability import NOT_CLEAR, MatchEvidence, candidates_by
from goldkey.labels.scorers.base import Embed, LabelLists
from goldkey.labels.scorers.tfidf import TfIdf
from goldkey.labels.verdict import Matches, TopicMapping, likeliest

KEYWORDS = 10
"""For each cluster, as in the calibration."""
# The keywords' part of the score. It matters little, as the probability weighs them again.
_WORDS_WEIGHT = 0.5
# A cluster with less than this share of a topic's best score is mostly about a neighbouring topic
# that the gold lacks. In the calibration's data, three in four of its clear matches were wrong.
_NEAR_THE_BEST = 0.8
_ABSTAINING = 3  # Added to each cluster's size, so that one or two documents are no majority.


@dataclass(frozen=True, eq=False, kw_only=True)
class GoldMatch(TopicMapping):
    """One clustering against the gold.

    Attributes:
        clustering: The name of the cluster column.
        uses_embeddings: If not, it rests on the clusters' keywords alone.
    """

    clustering: str
    uses_embeddings: bool


def match_to_gold(topics: Topics, texts: JudgedTexts, words: TfIdf) -> tuple[GoldMatch, ...]:
    """A match for each clustering. Its keywords are made here, as a user's labels may be wrong."""
    vectors = texts.embedded(texts.sample)
    matcher, matches = DocumentMatcher(topics, words, texts.model), []
    for partition in texts.sample.partitions:
        keywords = texts.keywords(partition, partition.is_drawn, KEYWORDS)
        matches.append(matcher.match(partition, keywords, vectors))
    return tuple(matches)


class DocumentMatcher:
    """A gold, prepared once for any number of clusterings of the same documents.

    A score is the cosine of the cluster's mean vector with the topic's, above what unrelated texts
    give, plus a part for the words that its keywords share with the topic.
    """

    def __init__(self, topics: Topics, words: TfIdf, embed: Embed | None) -> None:
        self._topics = topics
        self._whole_texts = words.against(list(topics.texts.values()))
        if embed is not None:
            documents = topics.documents.values()
            vectors = embed.documents([text for texts in documents for text in texts])
            starts = np.cumsum([0, *map(len, documents)])[:-1]
            self._topic_vectors = unit(np.add.reduceat(vectors, starts))
            unrelated = embed.documents(list(map(" ".join, unrelated_lists())))
            self._unrelated_cosine = (unrelated @ self._topic_vectors.T).mean()
            self._scale = meaning_scale(embed)

    def match(self, partition: Partition, keywords: LabelLists, vectors: Array | None) -> GoldMatch:
        name, ids = partition.name, partition.ids
        check_size(len(ids), len(self._topics.documents))
        evidence = self.evidence(keywords, partition.members(), vectors)
        topics = tuple(self._topics.documents)
        probabilities, of_none = evidence.probabilities()
        mapping = likeliest(probabilities)
        found = Matches(tuple(ids), topics, evidence.strength, mapping, probabilities, of_none)
        verdicts = found.verdicts(compares_runs=bool(self._topics.run))
        return GoldMatch(**vars(verdicts), clustering=name, uses_embeddings=vectors is not None)

    def evidence(
        self, keywords: LabelLists, members: Sequence[Ints], vectors: Array | None
    ) -> MatchEvidence:
        """`members` has each cluster's rows of `vectors`, which is None without a model."""
        words = SharedWords(self._whole_texts, keywords)
        strength = words.root_tfidf
        if vectors is not None:
            means = unit(np.array([vectors[rows].mean(axis=0) for rows in members]))
            meaning = (means @ self._topic_vectors.T - self._unrelated_cosine) * self._scale
            strength = (meaning + _WORDS_WEIGHT * strength).clip(min=0)
        candidates = candidates_by(strength)
        word_cues, most = words.of(candidates)
        if vectors is not None:
            by_cluster = (vectors[rows] for rows in members)  # One copy at a time.
            most = np.where(list(map(self._has_majority, by_cluster, candidates)), 1, NOT_CLEAR)
        is_far_behind = in_rows(strength < _NEAR_THE_BEST * strength.max(axis=0), candidates)
        ceiling = np.where(is_far_behind, NOT_CLEAR, 1).clip(max=most)
        cues = {**text_cues(self._topics.documents.values()), **word_cues}
        kind = "documents, by words" if vectors is None else "documents"
        return MatchEvidence(kind, strength, candidates, cues, ceiling)

    def _has_majority(self, vectors: Array, candidates: Array) -> Array:
        """Whether half of the documents are nearest to each. Their mean hides any disagreement."""
        nearest = (vectors @ self._topic_vectors[candidates].T).argmax(axis=1)
        return 2 * np.bincount(nearest, minlength=len(candidates)) >= len(vectors) + _ABSTAINING
