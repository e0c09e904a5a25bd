"""What a mapping and its probabilities amount to: each cluster's status, and what went wrong."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import compress
from typing import Literal

import numpy as np

from goldkey.arrays import Floats, Ints
from goldkey.labels.mapping import UNMATCHED, best_of_each, mapped_cells
from goldkey.labels.probability import CLEAR, NOT_CLEAR, POSSIBLE, PROBABLE

Status = Literal["clear", "doubtful", "unmatched"]
STATUSES: tuple[Status, ...] = ("clear", "doubtful", "unmatched")
Holders = dict[str, list[str]]
"""Each topic's probable clusters."""

# A second topic is part of a cluster from this share of its best score. An even mix gives about 1.
_LARGE_PART = 0.4


@dataclass(frozen=True)
class Pair:
    """A cluster and the topic that it is mapped to.

    Attributes:
        cluster: The cluster's id.
        topic: Its topic; None if it has none, as are then its score, margin and rank.
        score: Their cell of the matrix.
        runner_up: The best other topic, if any scores above 0.
        margin: The score less the runner-up's; negative if the runner-up scores more.
        rank: The topic's place in the cluster's row; in a tie, the last of the tied places.
    """

    cluster: str
    topic: str | None
    score: float | None
    runner_up: str | None
    margin: float | None
    rank: int | None


@dataclass(frozen=True)
class Diagnosis:
    """The four ways in which clusters miss topics, after Chuang et al. (2013).

    Attributes:
        junk: The clusters that match no topic of the gold. Their status is "unmatched".
        missing: The topics that no cluster is mapped to with a probability of a half or more.
        fused: Each cluster that is also the best for missing topics, with its own topic and those.
        split: Each topic that several clusters match clearly, with those clusters.
    """

    junk: tuple[str, ...]
    missing: tuple[str, ...]
    fused: dict[str, tuple[str, ...]]
    split: dict[str, tuple[str, ...]]


@dataclass(frozen=True)
class Changes:
    """What became of the gold run's topics, in the run that is evaluated.

    Attributes:
        survived: Each topic that one cluster carries on alone, with that cluster.
        split: Each topic that several clusters carry on, with those clusters.
        merged: Each cluster that carries on several topics, with those topics.
        vanished: The topics that no cluster probably carries on.
        new: The clusters that probably carry on no topic.
    """

    survived: dict[str, str]
    split: dict[str, tuple[str, ...]]
    merged: dict[str, tuple[str, ...]]
    vanished: tuple[str, ...]
    new: tuple[str, ...]


@dataclass(frozen=True, eq=False, kw_only=True)
class TopicMapping:
    """Clusters mapped to a gold's topics, by their labels or by their documents.

    Attributes:
        topics: The topics' names, in the order of the scores' columns.
        mapping: Each cluster's topic, or None.
        status: For each cluster, "clear" from a probability of 0.8, "unmatched" below 0.07 or
            without a topic, and else "doubtful".
        probability: The chance that each cluster's topic is its true one. None without a topic,
            and with a scorer of your own.
        pairs: Each cluster's topic, score, runner-up, margin and rank.
        diagnosis: The junk and fused clusters, and the missing and split topics.
        moved: Each cluster that was not given the topic that scores highest, with the reason.
        changes: With `source="labels"`, what became of the other run's topics.
    """

    topics: tuple[str, ...]
    mapping: dict[str, str | None]
    status: dict[str, Status]
    probability: dict[str, float | None]
    pairs: tuple[Pair, ...]
    diagnosis: Diagnosis
    moved: dict[str, str]
    changes: Changes | None

    @property
    def status_counts(self) -> dict[Status, int]:
        """How many clusters are clear, doubtful and unmatched."""
        counts = Counter(self.status.values())
        return {status: counts[status] for status in STATUSES}

    def covered_topics(self, clearly: bool = False) -> tuple[str, ...]:
        """The topics that have a probable cluster; with `clearly`, a clear one."""
        clear = {self.mapping[c] for c, status in self.status.items() if status == "clear"}
        covered = clear if clearly else set(self.topics).difference(self.diagnosis.missing)
        return tuple(topic for topic in self.topics if topic in covered)


def likeliest(probabilities: Floats) -> Ints:
    """The many-to-one mapping: each cluster's most probable topic, if any is possible."""
    return np.where(probabilities.max(axis=1) >= POSSIBLE, probabilities.argmax(axis=1), UNMATCHED)


@dataclass(frozen=True, eq=False)
class Matches:
    """Clusters (rows) mapped to topics (columns). Every verdict derives from these.

    Attributes:
        columns: Each cluster's topic.
        probabilities: Of each cell.
        of_none: For each cluster, the probability that no topic is its own.
    """

    clusters: tuple[str, ...]
    topics: tuple[str, ...]
    scores: Floats
    columns: Ints
    probabilities: Floats
    of_none: Floats

    def verdicts(self, compares_runs: bool) -> TopicMapping:
        pairs = tuple(map(self._pair, self.clusters, self.scores, self.columns.tolist()))
        cells = mapped_cells(self.probabilities, self.columns).tolist()
        probability = dict(zip(self.clusters, map(_probability, pairs, cells), strict=True))
        status = {cluster: _status(p or 0) for cluster, p in probability.items()}
        holders: Holders = {topic: [] for topic in self.topics}
        for pair in pairs:
            if pair.topic is not None and (probability[pair.cluster] or 0) >= PROBABLE:
                holders[pair.topic].append(pair.cluster)
        clear = {t: tuple(c for c in some if status[c] == "clear") for t, some in holders.items()}
        diagnosis = Diagnosis(
            junk=self._clusters_below(POSSIBLE),
            missing=tuple(topic for topic, some in holders.items() if not some),
            fused=self._fused(holders),
            split={topic: some for topic, some in clear.items() if len(some) > 1},
        )
        return TopicMapping(
            topics=self.topics,
            mapping={pair.cluster: pair.topic for pair in pairs},
            status=status,
            probability=probability,
            pairs=pairs,
            diagnosis=diagnosis,
            moved={c: _why_not(topic, holders[topic]) for c, topic in _outscoring(pairs).items()},
            changes=self._changes(holders, diagnosis) if compares_runs else None,
        )

    def contradicted(self, pairs: Iterable[Pair]) -> dict[str, str]:
        """Each mapped cluster that probably has a topic with a higher score, with that topic."""
        is_probable = mapped_cells(self.probabilities, best_of_each(self.scores)) >= PROBABLE
        return _outscoring(compress(pairs, is_probable))

    def _clusters_below(self, cut: float) -> tuple[str, ...]:
        return tuple(compress(self.clusters, self.probabilities.max(axis=1) < cut))

    def _changes(self, holders: Holders, found: Diagnosis) -> Changes:
        """A topic is carried on by the clusters that cover it, or by one that fuses it."""
        merged = {topic for topics in found.fused.values() for topic in topics}
        return Changes(
            survived={t: cs[0] for t, cs in holders.items() if len(cs) == 1 and t not in merged},
            split={topic: tuple(some) for topic, some in holders.items() if len(some) > 1},
            merged=found.fused,
            vanished=tuple(topic for topic in found.missing if topic not in merged),
            new=tuple(c for c in self._clusters_below(PROBABLE) if c not in found.fused),
        )

    def _fused(self, holders: Holders) -> dict[str, tuple[str, ...]]:
        """A missing topic is part of its best cluster if, without rivals, it would be clear."""

        def is_part(row: int, column: int) -> bool:
            own, scores = self.probabilities[row, column], self.scores[row]
            is_clear_alone = own >= CLEAR * (own + self.of_none[row])
            return bool(is_clear_alone and scores[column] >= _LARGE_PART * scores.max())

        parts: dict[int, set[int]] = defaultdict(set)
        is_best = self.scores == self.scores.max(axis=0)  # `argmax` would copy the scores.
        for column, row in enumerate(is_best.argmax(axis=0).tolist()):
            is_missing, own = not holders[self.topics[column]], self.columns[row]
            has_another = own not in (UNMATCHED, column)
            if is_missing and has_another and is_part(row, column) and is_part(row, own):
                parts[row] |= {column, own}
        return {
            self.clusters[row]: tuple(self.topics[column] for column in sorted(parts[row]))
            for row in sorted(parts)
        }

    def _pair(self, cluster: str, row: Floats, column: int) -> Pair:
        others = np.where(np.arange(len(row)) == column, 0, row)
        runner_up = self.topics[others.argmax()] if others.any() else None
        if column == UNMATCHED:
            return Pair(cluster, None, None, runner_up, None, None)
        score, rank = float(row[column]), int(np.count_nonzero(row >= row[column]))
        margin = score - float(others.max())
        return Pair(cluster, self.topics[column], score, runner_up, margin, rank)


def _probability(pair: Pair, cell: float) -> float | None:
    """A topic that is not the cluster's highest is never clear, unless it is its twin."""
    if pair.topic is None:
        return None
    return cell if pair.rank == 1 or cell == 1 else min(cell, NOT_CLEAR)


def _status(probability: float) -> Status:
    if probability >= CLEAR:
        return "clear"
    return "doubtful" if probability >= POSSIBLE else "unmatched"


def _outscoring(pairs: Iterable[Pair]) -> dict[str, str]:
    """Each cluster for which another topic scores higher than its own, with that topic."""
    return {p.cluster: p.runner_up for p in pairs if p.runner_up and (p.margin or 0) < 0}


def _why_not(highest: str, holders: list[str]) -> str:
    if holders:
        return f"{highest} scores higher, but is the topic of cluster {holders[0]}"
    return f"{highest} scores higher, but suits other clusters too or has fewer of its words"


def margins(pairs: Iterable[Pair]) -> Floats:
    """Each cluster's margin; 0 if it has no topic."""
    return np.array([pair.margin or 0.0 for pair in pairs])
