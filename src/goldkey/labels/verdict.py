"""What a mapping and its probabilities amount to: each cluster's status, and what went wrong."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Literal

import numpy as np

from goldkey.arrays import Bools, Floats, Ints
from goldkey.labels.mapping import UNMATCHED, best_of_each, mapped_cells
from goldkey.labels.probability import CLEAR, NOT_CLEAR, POSSIBLE, PROBABLE, Probabilities

Status = Literal["clear", "doubtful", "unmatched"]
STATUSES: tuple[Status, ...] = ("clear", "doubtful", "unmatched")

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


def likeliest(probabilities: Probabilities) -> Ints:
    """The many-to-one mapping: each cluster's most probable topic, if any is possible."""
    topics = probabilities.topics
    return np.where(topics.max(axis=1) >= POSSIBLE, topics.argmax(axis=1), UNMATCHED)


@dataclass(frozen=True, eq=False)
class Matches:
    """Clusters (rows) mapped to topics (columns). Every verdict derives from these."""

    clusters: tuple[str, ...]
    topics: tuple[str, ...]
    scores: Floats
    columns: Ints
    probabilities: Probabilities

    @cached_property
    def pairs(self) -> tuple[Pair, ...]:
        return tuple(map(self._pair, self.clusters, self.scores, self.columns.tolist()))

    @cached_property
    def probability(self) -> dict[str, float | None]:
        """A topic that is not the cluster's highest is never clear, unless it is its twin."""
        found: dict[str, float | None] = {}
        cells = mapped_cells(self.probabilities.topics, self.columns).tolist()
        for pair, cell in zip(self.pairs, cells, strict=True):
            ceiling = 1 if pair.rank == 1 or cell == 1 else NOT_CLEAR
            found[pair.cluster] = None if pair.topic is None else min(cell, ceiling)
        return found

    @cached_property
    def status(self) -> dict[str, Status]:
        return {cluster: _status(p or 0) for cluster, p in self.probability.items()}

    @cached_property
    def diagnosis(self) -> Diagnosis:
        clear = {
            topic: tuple(cluster for cluster in some if self.status[cluster] == "clear")
            for topic, some in self._holders.items()
        }
        return Diagnosis(
            junk=tuple(compress(self.clusters, self.probabilities.topics.max(axis=1) < POSSIBLE)),
            missing=tuple(topic for topic, some in self._holders.items() if not some),
            fused=self._fused(),
            split={topic: some for topic, some in clear.items() if len(some) > 1},
        )

    def verdicts(self, compares_runs: bool) -> TopicMapping:
        return TopicMapping(
            topics=self.topics,
            mapping={pair.cluster: pair.topic for pair in self.pairs},
            status=self.status,
            probability=self.probability,
            pairs=self.pairs,
            diagnosis=self.diagnosis,
            moved=self._moved(),
            changes=self._changes() if compares_runs else None,
        )

    def _moved(self) -> dict[str, str]:
        def reason(highest: str) -> str:
            if holders := self._holders[highest]:
                return f"{highest} scores higher, but is the topic of cluster {holders[0]}"
            return (
                f"{highest} scores higher, but suits other clusters too or has fewer of its words"
            )

        outscored = (pair for pair in self.pairs if (pair.margin or 0) < 0)
        return {pair.cluster: reason(pair.runner_up) for pair in outscored if pair.runner_up}

    def contradicted(self) -> dict[str, str]:
        """Each mapped cluster that probably has a topic with a higher score, with that topic."""
        is_probable = mapped_cells(self.probabilities.topics, best_of_each(self.scores)) >= PROBABLE
        return {
            pair.cluster: pair.runner_up
            for pair in compress(self.pairs, is_probable)
            if pair.runner_up and (pair.margin or 0) < 0
        }

    def _changes(self) -> Changes:
        """A topic is carried on by the clusters that cover it, or by one that fuses it."""
        found = self.diagnosis
        merged = {topic for topics in found.fused.values() for topic in topics}
        is_new = self.probabilities.topics.max(axis=1) < PROBABLE
        return Changes(
            survived={
                t: cs[0] for t, cs in self._holders.items() if len(cs) == 1 and t not in merged
            },
            split={t: tuple(cs) for t, cs in self._holders.items() if len(cs) > 1},
            merged=found.fused,
            vanished=tuple(topic for topic in found.missing if topic not in merged),
            new=tuple(c for c in compress(self.clusters, is_new) if c not in found.fused),
        )

    @cached_property
    def _holders(self) -> dict[str, list[str]]:
        """Each topic's probable clusters."""
        holders: dict[str, list[str]] = {topic: [] for topic in self.topics}
        for pair in self.pairs:
            if pair.topic is not None and (self.probability[pair.cluster] or 0) >= PROBABLE:
                holders[pair.topic].append(pair.cluster)
        return holders

    def _fused(self) -> dict[str, tuple[str, ...]]:
        """A missing topic is part of its best cluster if, without rivals, it would be clear."""

        def are_parts(rows: Ints, columns: Ints) -> Bools:
            own, none = self.probabilities.topics[rows, columns], self.probabilities.none[rows]
            is_clear_alone = own >= CLEAR * (own + none)
            is_large = self.scores[rows, columns] >= _LARGE_PART * highest[rows]
            parts: Bools = is_clear_alone & is_large & (self.columns[rows] != UNMATCHED)
            return parts

        highest, best_rows = self.scores.max(axis=1), self.scores.argmax(axis=0)
        has_own = are_parts(np.arange(len(self.clusters)), self.columns)
        parts: dict[int, set[int]] = defaultdict(set)
        for column in np.flatnonzero(are_parts(best_rows, np.arange(len(self.topics)))).tolist():
            if has_own[row := best_rows[column]] and not self._holders[self.topics[column]]:
                parts[row] |= {column, self.columns[row]}
        return {
            self.clusters[row]: tuple(self.topics[column] for column in sorted(parts[row]))
            for row in sorted(parts)
            if len(parts[row]) > 1
        }

    def _pair(self, cluster: str, row: Floats, column: int) -> Pair:
        others = row.copy()
        if column != UNMATCHED:
            others[column] = 0
        rival = int(others.argmax())
        runner_up = self.topics[rival] if others[rival] else None
        if column == UNMATCHED:
            return Pair(cluster, None, None, runner_up, None, None)
        score, rank = float(row[column]), int(np.count_nonzero(row >= row[column]))
        margin = score - float(others[rival])
        return Pair(cluster, self.topics[column], score, runner_up, margin, rank)


def _status(probability: float) -> Status:
    if probability >= CLEAR:
        return "clear"
    return "doubtful" if probability >= POSSIBLE else "unmatched"
