"""One figure that ranks the clusterings of a collection, without known classes.

All are judged on one `Neighbourhood` of the documents. The constants were chosen on collections
with known categories; the benchmarks give the results there and on others.
"""

import math
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from goldkey.arrays import Array, Ints, distinct, unit
from goldkey.clusters.classes import ami_of, entropy
from goldkey.clusters.partition import LEFT_OUT, Partition
from goldkey.clusters.tokenised import TokenisedTexts
from goldkey.corpus.token_ids import BORDER
from goldkey.errors import InputError, option
from goldkey.progress import Progress
from goldkey.threads import ordered_map

_NEIGHBOURS, _WALK_STEPS = 10, 3
_WORD_DIMENSIONS, _WORD_WEIGHT = 128, 0.7
_MOST_HOLDERS = 1000  # Commoner words say little about who is nearest, and cost the most time.
_MOST_DOCUMENTS = 200_000  # Every pair is compared.
_CELLS_PER_BLOCK = 2**22
_ROUNDING = 1e-4  # Copies of one text are this far apart at most.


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
    def of(
        cls, texts: pl.Series, text: TokenisedTexts, embeddings: Array | None
    ) -> "Neighbourhood":
        if (count := len(text.ends)) > _MOST_DOCUMENTS:
            raise InputError(
                f"quality takes at most {_MOST_DOCUMENTS:,} documents, not {count:,}; "
                f"give a smaller {option('sample')}, or leave quality out with {option('only')}"
            )
        weights = _tf_idf(text)
        vectors = _reduced(weights)
        # Copies of a text would be each other's only neighbours, so the first stands for all.
        _, firsts, copy_of = np.unique(
            texts.rank("dense").to_numpy(), return_index=True, return_inverse=True
        )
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
