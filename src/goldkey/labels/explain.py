"""The words behind each cluster's topic and its runner-up."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from goldkey.labels.matching import MatrixScorer
from goldkey.labels.scorers.base import Points

if TYPE_CHECKING:
    from goldkey.labels.result import LabelResult

Phrases = list[tuple[str, float]]


@dataclass(frozen=True)
class Evidence:
    """The phrases behind one cell, each with what it scores.

    Attributes:
        cluster: The cell's cluster.
        topic: The cell's topic.
        mapped: Whether that is the cluster's topic; if not, it is the runner-up.
        score: The cell.
        descriptive: The descriptive labels' phrases and their points. With a scorer that does not
            only match words, each label and what it scores alone.
        discriminating: The same for the discriminating labels, before their weight is applied.
    """

    cluster: str
    topic: str
    mapped: bool
    score: float
    descriptive: list[tuple[str, float]]
    discriminating: list[tuple[str, float]]


def explanations(result: LabelResult, scorer: MatrixScorer) -> tuple[Evidence, ...]:
    column_of = {topic: column for column, topic in enumerate(result.topics)}
    cells = [
        (pair, topic, float(row[column_of[topic]]))
        for pair, row in zip(result.pairs, result.matrix, strict=True)
        for topic in filter(None, (pair.topic, pair.runner_up))
    ]

    def phrases(kind: str) -> list[Phrases]:
        """The points that add up to each cell; or, if words are not all, each label's own score."""
        lists = [(getattr(result.labels[pair.cluster], kind), column_of[t]) for pair, t, _ in cells]
        if (words := result.word_matcher) and words.name == result.scorer:
            return list(map(points_as_phrases, words.points([*result.documents.values()], lists)))
        return [_scores_alone(scorer, labels, column) for labels, column in lists]

    descriptive = phrases("descriptive")
    discriminating = phrases("discriminating") if result.weight else [[] for _ in cells]
    return tuple(
        Evidence(pair.cluster, topic, topic == pair.topic, score, *kinds)
        for (pair, topic, score), *kinds in zip(cells, descriptive, discriminating, strict=True)
    )


def points_as_phrases(points: Sequence[Points]) -> Phrases:
    """A word that matches whole matches by its beginning too: the two are shown as one."""
    if not any(part.kind == "beginning" for part in points):
        return [(part.words, part.points) for part in points]
    whole = {part.words for part in points if part.kind == "word"}
    sums: dict[str, float] = defaultdict(int)
    for part in points:
        is_partial = part.kind == "beginning" and part.words not in whole
        sums[f"{part.term}…" if is_partial else part.words] += part.points
    return _highest_first(sums.items())


def _scores_alone(scorer: MatrixScorer, labels: Sequence[str], column: int) -> Phrases:
    if not labels:
        return []
    scores = scorer.scores([[label] for label in labels])[:, column]
    return _highest_first(zip(labels, scores.tolist(), strict=True))


def _highest_first(phrases: Iterable[tuple[str, float]]) -> Phrases:
    return sorted((pair for pair in phrases if pair[1]), key=lambda pair: (-pair[1], pair[0]))
