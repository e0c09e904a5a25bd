"""What needs attention in each cluster: whether it is mixed, and which others it is close to."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from goldkey.arrays import Array, Bools, Floats, Ints, unit
from goldkey.clusters.findings import (
    ClosePair,
    ClusterHalf,
    Clustering,
    ClusterProfile,
    ScoredDocument,
)
from goldkey.clusters.neighbours import Neighbourhood
from goldkey.clusters.partition import Partition
from goldkey.clusters.quality import cluster_sums, least_lead, quality
from goldkey.clusters.sample import Sample
from goldkey.clusters.tokenised import TokenisedTexts

_PAIRS, _EXAMPLES, _WORDS = 50, 3, 5
_SPLIT_ROUNDS = 10
# Chosen on four collections with known categories; the benchmarks give the error rates.
_FEWEST_TO_CALL_MIXED = 10
_NEIGHBOUR_WEIGHT = 0.25
_MIXED_FROM, _MIXED_FROM_BY_WORDS = 0.7, 0.75


def with_quality(
    runs: list[Clustering], sample: Sample, text: TokenisedTexts, vectors: Array | None
) -> list[Clustering]:
    """Without embeddings there is no `quality`: by words alone it picks little above chance."""
    space, judged = Neighbourhood.of(sample.texts, text, vectors), list[Clustering]()
    for run, partition in zip(runs, sample.partitions, strict=True):
        text.progress("judging clusterings", len(judged), len(runs))
        profiler = _Profiler(space, sample, partition)
        judged.append(
            replace(
                run,
                quality=None if vectors is None else quality(space, partition),
                clusters=tuple(profiler.profiles(run.clusters, has_embeddings=vectors is not None)),
                closest=profiler.closest(),
            )
        )
    if vectors is None:
        return judged
    best = max(judged, key=lambda run: run.quality or 0)
    least = (best.quality or 0) - least_lead(len(vectors))
    return [replace(x, is_too_close=x is not best and (x.quality or 0) > least) for x in judged]


class _Profiler:
    """Describes the clusters of one clustering of the sample."""

    def __init__(self, space: Neighbourhood, sample: Sample, partition: Partition) -> None:
        self._space, self._sample, self._partition = space, sample, partition
        sizes = partition.sizes()
        sums = cluster_sums(space.smoothed, partition)
        self._directions = unit(sums)
        # The root of the mean cosine of two members. Unlike the length of their mean, which it
        # estimates, it is no higher for a small cluster.
        cosines = ((sums**2).sum(axis=1) - sizes) / (sizes * (sizes - 1)).clip(min=1)
        self._tightness: Floats = np.sqrt(cosines.clip(0, 1))

    def profiles(
        self, clusters: Sequence[ClusterProfile], has_embeddings: bool
    ) -> Iterator[ClusterProfile]:
        numbers, least = (
            self._partition.numbers,
            _MIXED_FROM if has_embeddings else _MIXED_FROM_BY_WORDS,
        )
        for cluster, rows, tightness in zip(
            clusters, self._partition.members(), self._tightness.tolist(), strict=True
        ):
            inside = float((numbers[self._space.nearest[rows]] == numbers[rows[0]]).mean())
            positions = self._along_main_axis(rows)
            # The first term finds a cluster of many subjects, the second one of just two.
            looseness = 1 - (1 - _NEIGHBOUR_WEIGHT) * tightness - _NEIGHBOUR_WEIGHT * inside
            mixed = looseness + float(positions.var())
            is_mixed = mixed >= least and len(rows) >= _FEWEST_TO_CALL_MIXED
            typical, atypical = self._nearest_and_furthest(rows)
            yield replace(
                cluster,
                name=cluster.name or ", ".join(self._words(rows, self._space.usual_weights)[:3]),
                mixed=mixed if len(rows) > 1 else 0.0,
                is_mixed=is_mixed,
                halves=self._halves(rows, positions > 0) if is_mixed else (),
                typical=typical,
                atypical=atypical,
            )

    def closest(self) -> tuple[ClosePair, ...]:
        """Two mixed clusters have alike means too, so the looser one's tightness scales a pair."""
        ids, pairs = self._partition.ids, []
        for a, (direction, tightness) in enumerate(
            zip(self._directions, self._tightness, strict=True)
        ):
            closeness = self._directions[:a] @ direction * self._tightness[:a].clip(max=tightness)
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
                typical=self._nearest_and_furthest(own)[0],
            )
            for own, other in ((larger, smaller), (smaller, larger))
        )

    def _words(self, rows: Ints, usual: Array) -> tuple[str, ...]:
        """Those whose mean weight in these documents is furthest above `usual`."""
        lift = self._space.mean_weights(rows) - usual
        raised = np.flatnonzero(lift > 0)
        best = raised[np.argsort(-lift[raised], kind="stable")[:_WORDS]]
        return tuple(self._space.words[word] for word in best.tolist())

    def _nearest_and_furthest(self, rows: Ints) -> list[tuple[ScoredDocument, ...]]:
        vectors = self._space.vectors[rows]
        cosines = vectors @ unit(vectors.sum(axis=0))
        order = np.argsort(-cosines, kind="stable")
        return [
            tuple(
                self._sample.document(rows[x], self._partition, cosines[x])
                for x in some[:_EXAMPLES]
            )
            for some in (order, order[::-1])
        ]
