"""Clusters mapped to a gold's topics by their documents, which say more than ten keywords do."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from goldkey.arrays import Array, in_rows, unit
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
        keywords, means = texts.keywords(partition, partition.is_drawn, KEYWORDS), None
        if vectors is not None:
            means = np.array([vectors[rows].mean(axis=0) for rows in partition.members()])
        matches.append(matcher.match(partition.name, partition.ids, keywords, means))
    return tuple(matches)


class DocumentMatcher:
    """A gold, prepared once for any number of clusterings of the same documents.

    A score is the cosine of the cluster's mean vector with the topic's, above what unrelated texts
    give, plus a part for the words that its keywords share with the topic.
    """

    def __init__(self, topics: Topics, words: TfIdf, embed: Embed | None) -> None:
        self._topics = topics
        self._whole_texts = words.against(list(topics.texts.values()))
        self._topic_vectors = None
        if embed is not None:
            documents = topics.documents.values()
            vectors = embed.documents([text for texts in documents for text in texts])
            starts = np.cumsum([0, *map(len, documents)])[:-1]
            self._topic_vectors = unit(np.add.reduceat(vectors, starts))
            unrelated = embed.documents(list(map(" ".join, unrelated_lists())))
            self._unrelated_cosine = (unrelated @ self._topic_vectors.T).mean()
            self._scale = meaning_scale(embed)

    def match(
        self, name: str, ids: Sequence[str], keywords: LabelLists, means: Array | None
    ) -> GoldMatch:
        """`means` has the mean vector of each cluster's documents."""
        check_size(len(ids), len(self._topics.documents))
        evidence, topics = self.evidence(keywords, means), tuple(self._topics.documents)
        probabilities, of_none = evidence.probabilities()
        mapping = likeliest(probabilities)
        found = Matches(tuple(ids), topics, evidence.strength, mapping, probabilities, of_none)
        verdicts = found.verdicts(compares_runs=bool(self._topics.run))
        return GoldMatch(**vars(verdicts), clustering=name, uses_embeddings=means is not None)

    def evidence(self, keywords: LabelLists, means: Array | None) -> MatchEvidence:
        words = SharedWords(self._whole_texts, keywords)
        strength, by_words = words.root_tfidf, True
        if means is not None and self._topic_vectors is not None:
            meaning = (unit(means) @ self._topic_vectors.T - self._unrelated_cosine) * self._scale
            strength, by_words = (meaning + _WORDS_WEIGHT * strength).clip(min=0), False
        candidates = candidates_by(strength)
        word_cues, most = words.of(candidates)
        is_far_behind = in_rows(strength < _NEAR_THE_BEST * strength.max(axis=0), candidates)
        ceiling = np.where(is_far_behind, NOT_CLEAR, 1).clip(max=most if by_words else 1)
        cues = {**text_cues(self._topics.documents.values()), **word_cues}
        kind = "documents, by words" if by_words else "documents"
        return MatchEvidence(kind, strength, candidates, cues, ceiling)
