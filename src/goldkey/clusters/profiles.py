"""What needs attention in each cluster: whether it is mixed, and which others it is close to."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from goldkey.arrays import Array, Bools, Floats, Ints, unit
from goldkey.clusters.classes import fair_figures
from goldkey.clusters.findings import ClosePair, ClusterHalf, Clustering, ClusterProfile
from goldkey.clusters.partition import Partition
from goldkey.clusters.quality import Neighbourhood, cluster_sums
from goldkey.clusters.texts import JudgedTexts

_PAIRS, _EXAMPLES, _WORDS = 50, 3, 5
_SPLIT_ROUNDS = 10
# Chosen on four collections with known categories; the benchmarks give the error rates.
_FEWEST_TO_CALL_MIXED = 10
_NEIGHBOUR_WEIGHT = 0.25
_MIXED_FROM, _MIXED_FROM_BY_WORDS = 0.7, 0.75
_LEAST_LEAD = 0.1  # Or 1/√n, as few documents add noise.


def with_quality(runs: Sequence[Clustering], texts: JudgedTexts) -> list[Clustering]:
    """Without embeddings there is no `quality`: by words alone it picks little above chance."""
    vectors, judged = texts.vectors_for_quality(), list[Clustering]()
    space = Neighbourhood.of(texts.sample.texts, texts.tokenised, vectors)
    mixed_from = _MIXED_FROM_BY_WORDS if vectors is None else _MIXED_FROM
    for run, partition in zip(runs, texts.sample.partitions, strict=True):
        texts.options.progress("judging clusterings", len(judged), len(runs))
        profiler = _Profiler(space, texts, partition, mixed_from)
        clusters = tuple(map(profiler.profile, run.clusters, partition.members()))
        judged.append(replace(run, clusters=clusters, closest=profiler.closest()))
    if vectors is None:
        return judged
    # Only the pairs of documents that are both in some cluster can agree.
    placed_pairs = [(1 - one.left_out / len(vectors)) ** 2 for one in texts.sample.partitions]
    qualities = np.multiply(fair_figures(texts.sample.partitions, space.quality), placed_pairs)
    is_close = qualities > qualities.max() - max(_LEAST_LEAD, len(vectors) ** -0.5)
    is_close[qualities.argmax()] = False
    figures = zip(judged, qualities.tolist(), is_close.tolist(), strict=True)
    return [replace(run, quality=quality, is_too_close=close) for run, quality, close in figures]


class _Profiler:
    """Describes the clusters of one clustering of the sample."""

    def __init__(
        self, space: Neighbourhood, texts: JudgedTexts, partition: Partition, mixed_from: float
    ) -> None:
        self._space, self._partition, self._mixed_from = space, partition, mixed_from
        self._examples = partial(texts.sample.examples, partition, _EXAMPLES)
        self._vocabulary = texts.tokenised.words
        self._usual_weights = space.mean_weights(np.arange(len(partition.numbers)))
        sizes = partition.sizes()
        sums = cluster_sums(space.smoothed, partition)
        self._directions = unit(sums)
        # The root of the mean cosine of two members. Unlike the length of their mean, which it
        # estimates, it is no higher for a small cluster.
        cosines = ((sums**2).sum(axis=1) - sizes) / (sizes * (sizes - 1)).clip(min=1)
        self._tightness: Floats = np.sqrt(cosines.clip(0, 1))

    def profile(self, cluster: ClusterProfile, rows: Ints) -> ClusterProfile:
        number, positions = self._partition.numbers[rows[0]], self._along_main_axis(rows)
        inside = (self._partition.numbers[self._space.nearest[rows]] == number).mean()
        # The first term finds a cluster of many subjects, the second one of just two.
        cohesion = (1 - _NEIGHBOUR_WEIGHT) * self._tightness[number] + _NEIGHBOUR_WEIGHT * inside
        mixed = float((1 - cohesion) + positions.var())
        is_mixed = mixed >= self._mixed_from and len(rows) >= _FEWEST_TO_CALL_MIXED
        cosines = self._cosines_with_mean(rows)
        return replace(
            cluster,
            name=cluster.name or ", ".join(self._words(rows, self._usual_weights)[:3]),
            mixed=mixed if len(rows) > 1 else 0.0,
            is_mixed=is_mixed,
            halves=self._halves(rows, positions > 0) if is_mixed else (),
            typical=self._examples(rows, cosines),
            atypical=self._examples(rows, cosines, lowest=True),
        )

    def closest(self) -> tuple[ClosePair, ...]:
        """Two mixed clusters have alike means too, so the looser one's tightness scales a pair."""
        ids, pairs, tightness = self._partition.ids, [], self._tightness
        for a, direction in enumerate(self._directions):
            closeness = self._directions[:a] @ direction * tightness[:a].clip(max=tightness[a])
            best = np.argsort(-closeness, kind="stable")[:_PAIRS].tolist()
            pairs += [(-float(closeness[b]), b, a) for b in best]
        return tuple(ClosePair(ids[a], ids[b], -value) for value, a, b in sorted(pairs)[:_PAIRS])

    def _along_main_axis(self, rows: Ints) -> Array:
        """Each member's distance from the mean, in the direction of most spread (Boley, 1998)."""
        vectors = self._space.smoothed[rows]
        vectors = vectors - vectors.mean(axis=0)
        direction = vectors[np.square(vectors).sum(axis=1).argmax()]
        for _ in range(_SPLIT_ROUNDS):  # The power method.
            direction = unit(vectors @ direction @ vectors)
        return np.asarray(vectors @ direction)

    def _halves(self, rows: Ints, is_first: Bools) -> tuple[ClusterHalf, ...]:
        larger, smaller = sorted([rows[is_first], rows[~is_first]], key=len, reverse=True)
        if not len(smaller):
            return ()
        return tuple(
            ClusterHalf(
                share=len(own) / len(rows),
                words=self._words(own, self._space.mean_weights(other)),
                typical=self._examples(own, self._cosines_with_mean(own)),
            )
            for own, other in ((larger, smaller), (smaller, larger))
        )

    def _words(self, rows: Ints, usual: Array) -> tuple[str, ...]:
        """Those whose mean weight in these documents is furthest above `usual`."""
        lift = self._space.mean_weights(rows) - usual
        raised = np.flatnonzero(lift > 0)
        best = raised[np.argsort(-lift[raised], kind="stable")[:_WORDS]]
        return tuple(self._vocabulary.gather(best))

    def _cosines_with_mean(self, rows: Ints) -> Array:
        vectors = self._space.vectors[rows]
        return np.asarray(vectors @ unit(vectors.sum(axis=0)))
