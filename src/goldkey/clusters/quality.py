"""A figure that ranks clusterings without known classes, and which clusters are mixed or close.

All are judged on one `Neighbourhood` of the documents. The constants were chosen on collections
with known categories; the benchmarks give the results there and on others.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from goldkey.arrays import Array, Bools, Floats, Ints, distinct, unit
from goldkey.clusters.classes import ami_of, entropy, fair_figures
from goldkey.clusters.findings import ClosePair, ClusterHalf, Clustering, ClusterProfile
from goldkey.clusters.partition import LEFT_OUT, Partition
from goldkey.clusters.terms import TokenisedTexts
from goldkey.clusters.texts import JudgedTexts
from goldkey.corpus.vocabulary import BORDER
from goldkey.errors import InputError, option
from goldkey.progress import Progress
from goldkey.threads import ordered_map

_NEIGHBOURS, _WALK_STEPS = 10, 3
_WORD_DIMENSIONS, _WORD_WEIGHT = 128, 0.7
_MOST_HOLDERS = 1000  # Commoner words say little about who is nearest, and cost the most time.
_MOST_DOCUMENTS = 200_000  # Every pair is compared.
_CELLS_PER_BLOCK = 2**22
_ROUNDING = 1e-4  # Copies of one text are this far apart at most.

_PAIRS, _EXAMPLES, _WORDS = 50, 3, 5
_SPLIT_ROUNDS = 10
# Chosen on four collections with known categories; the benchmarks give the error rates.
_FEWEST_TO_CALL_MIXED = 10
_NEIGHBOUR_WEIGHT = 0.25
_MIXED_FROM, _MIXED_FROM_BY_WORDS = 0.7, 0.75
_LEAST_LEAD = 0.1  # Or 1/√n, as few documents add noise.


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    """Where the sampled documents lie among each other, whatever their clusters.

    Attributes:
        word_weights: Each document's unit TF-IDF vector over the vocabulary.
        vectors: Unit vectors: the embedding if there is one, beside the reduced `word_weights`.
        smoothed: `vectors` less their mean, averaged twice over each document's neighbours. That
            keeps a document's subject, and drops most of what is peculiar to it.
        nearest: Each document's nearest neighbours.
        walks: The starts and the ends of short random walks from neighbour to neighbour.
    """

    word_weights: csr_array
    vectors: Array
    smoothed: Array
    nearest: Ints
    walks: tuple[Ints, Ints]

    @classmethod
    def of(cls, texts: JudgedTexts, embeddings: Array | None) -> "Neighbourhood":
        text = texts.tokenised
        if (count := len(text.ends)) > _MOST_DOCUMENTS:
            raise InputError(
                f"quality takes at most {_MOST_DOCUMENTS:,} documents, not {count:,}; "
                f"give a smaller {option('sample')}, or leave quality out with {option('only')}"
            )
        weights = _tf_idf(text)
        vectors = _reduced(weights)
        # Copies of a text would be each other's only neighbours, so the first stands for all.
        firsts, copy_of = texts.sample.copies
        by_meaning = vectors if embeddings is None else embeddings
        nearest = firsts[_nearest(by_meaning[firsts], weights[firsts], text.progress)][copy_of]
        if embeddings is not None:
            vectors = unit(np.hstack([embeddings, _WORD_WEIGHT * vectors]))
        smoothed = unit(vectors - vectors.mean(axis=0))
        for _ in range(2):
            smoothed = sum((smoothed[column] for column in nearest.T), np.zeros_like(smoothed))
        return cls(weights, vectors, unit(smoothed), nearest, _walks(nearest))

    def mean_weights(self, rows: Ints) -> Array:
        """Each word's mean weight in these documents."""
        chosen = self.word_weights[rows]
        return np.bincount(chosen.indices, chosen.data, chosen.shape[1]) / len(rows)

    def quality(self, partition: Partition) -> float:
        """Neighbours should share a cluster, and each document should be nearest to its own.

        Outliers are passed over, so this alone must not rank runs; see `fair_figures`.
        """
        if len(partition.ids) < 2:
            return 0.0
        first, last = (partition.numbers[ends] for ends in self.walks)
        agreement = ami_of(first, last) if (first == last)[first != LEFT_OUT].any() else 0.0
        # AMI is relative to the entropy, so it is high for a run that picks out a few easy groups
        # and lumps the rest. Pielou's evenness puts the entropy of equal clusters in its place.
        evenness = entropy(partition.sizes()) / math.log(len(partition.ids))
        return agreement * evenness + _silhouette(self.vectors, partition)


def cluster_sums(values: Array, partition: Partition) -> Array:
    """For each cluster, the sum of its members' rows of `values`."""
    rows = np.flatnonzero(partition.numbers != LEFT_OUT)
    entries = np.ones(len(rows), np.float32), (partition.numbers[rows], rows)
    sums: Array = csr_array(entries, (len(partition.ids), len(partition.numbers))) @ values
    return sums


def _silhouette(vectors: Array, partition: Partition) -> float:
    """The mean silhouette (Rousseeuw, 1987) by cosine distance. No document adds less than 0."""
    sizes, sums = partition.sizes(), cluster_sums(vectors, partition)
    means = sums / sizes[:, None].astype(np.float32)
    counted = np.flatnonzero((partition.numbers != LEFT_OUT) & (sizes[partition.numbers] > 1))
    total = 0.0
    for rows in np.array_split(counted, len(counted) * len(sizes) // _CELLS_PER_BLOCK + 1):
        # The mean cosine with a cluster's members is the product with their mean.
        distances = 1 - vectors[rows] @ means.T
        own, size = (np.arange(len(rows)), partition.numbers[rows]), sizes[partition.numbers[rows]]
        inside = distances[own] * size / (size - 1)  # Without its distance of 0 from itself.
        distances[own] = np.inf
        outside = distances.min(axis=1).clip(min=_ROUNDING)
        total += float((1 - inside.clip(min=_ROUNDING) / outside).clip(0, 1).sum())
    return total / int(sizes.sum())


def _tf_idf(text: TokenisedTexts) -> csr_array:
    count, is_word = len(text.ends), text.ids > BORDER
    owners = np.arange(count).repeat(text.lengths)[is_word]
    ones = np.ones(len(owners), np.float32)
    weights = csr_array((ones, (owners, text.ids[is_word])), (count, len(text.words)))
    holders = np.bincount(weights.indices)[weights.indices]
    weights.data[:] = (1 + np.log(weights.data)) * np.log((count + 1) / holders)
    weights.data /= np.sqrt(weights.power(2).sum(axis=1)).repeat(np.diff(weights.indptr))
    return weights


def _reduced(weights: csr_array) -> Array:
    """Latent semantic analysis, by the range finder of Halko, Martinsson and Tropp (2011)."""
    count = weights.shape[0]
    basis = np.random.default_rng(0).standard_normal((count, _WORD_DIMENSIONS), np.float32)
    for _ in range(2):
        basis = np.linalg.qr(weights @ (weights.T @ basis)).Q
    strengths, directions = np.linalg.eigh(basis.T @ (weights @ (weights.T @ basis)))
    return unit(basis @ directions * np.sqrt(strengths.clip(min=0)))


def _nearest(vectors: Array, weights: csr_array, progress: Progress) -> Ints:
    """By the sum of two cosines: of these vectors, and of the words."""
    count = len(vectors)
    # In a small collection, ten neighbours would be more than a whole cluster.
    wanted = min(math.isqrt(count) // 2 or 1, _NEIGHBOURS)
    rarer = weights[:, np.bincount(weights.indices, minlength=weights.shape[1]) <= _MOST_HOLDERS]
    by_word, step = rarer.T.tocsr(), max(_CELLS_PER_BLOCK // count, 1)

    def of_block(start: int) -> Ints:
        rows = slice(start, start + step)
        likeness = (rarer[rows] @ by_word).toarray()
        likeness += vectors[rows] @ vectors.T
        np.fill_diagonal(likeness[:, start:], -np.inf)
        return np.array(likeness.argpartition(-wanted)[:, -wanted:])

    blocks = []
    for block in ordered_map(of_block, range(0, count, step)):
        blocks.append(block)
        progress("finding neighbours", len(blocks), math.ceil(count / step))
    return np.concatenate(blocks)


def _walks(nearest: Ints) -> tuple[Ints, Ints]:
    """A pair counts once, and no document pairs with itself, or tiny clusters would gain."""
    (count, width), random, ends = nearest.shape, np.random.default_rng(0), nearest
    for _ in range(_WALK_STEPS - 1):
        ends = nearest[ends, random.integers(width, size=ends.shape)]
    starts, ends = np.divmod(distinct((count * np.arange(count)[:, None] + ends).ravel()), count)
    return starts[starts != ends], ends[starts != ends]


def with_quality(runs: Sequence[Clustering], texts: JudgedTexts) -> list[Clustering]:
    """Without embeddings there is no `quality`: by words alone it picks little above chance."""
    vectors, judged = texts.vectors_for_quality(), list[Clustering]()
    space = Neighbourhood.of(texts, vectors)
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
        self._has_several = texts.sample.distinct_texts(partition) > 1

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
        ids, pairs, tightness = self._partition.ids, [], self._tightness * self._has_several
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
        """Those whose mean weight in these documents is furthest above `usual`; ties by name."""
        lift = self._space.mean_weights(rows) - usual
        raised = np.flatnonzero(lift > 0)
        words = pl.DataFrame({"order": -lift[raised], "word": self._vocabulary.gather(raised)})
        return tuple(words.sort("order", "word")["word"][:_WORDS])

    def _cosines_with_mean(self, rows: Ints) -> Array:
        vectors = self._space.vectors[rows]
        return np.asarray(vectors @ unit(vectors.sum(axis=0)))
