"""Whether each cluster matches its topic clearly, doubtfully or not at all."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from goldkey.arrays import Bools, Floats, Ints
from goldkey.labels.chance import CONFIDENCE, RANDOM_CLUSTERS, random_clusters
from goldkey.labels.cluster_labels import ClusterLabels
from goldkey.labels.mapping import mapped_cells
from goldkey.labels.matrix import BestCells, MatrixScorer
from goldkey.labels.scorers.base import LabelLists, Scorer, WordScorer
from goldkey.labels.scorers.documents import row_blocks

Status = Literal["clear", "doubtful", "unmatched"]
STATUSES: tuple[Status, ...] = ("clear", "doubtful", "unmatched")

# The gaps between the highest of many chance scores are about exponential, and an exponential
# value exceeds this many times its mean (about 3) in only one case of twenty.
_UNUSUAL_GAP = -np.log(1 - CONFIDENCE)


def statuses(matrix: Floats, mapping: Ints, is_clear: Bools) -> list[Status]:
    has_score = mapped_cells(matrix, mapping) > 0
    return [
        "clear" if clear else "doubtful" if scored else "unmatched"
        for clear, scored in zip(is_clear, has_score, strict=True)
    ]


def stands_out(best: BestCells) -> Bools:
    """`has_clear_best` from the matrix alone, for a user's scorer, whose calls may cost money."""
    return _has_unusual_lead(best) & (best.first >= 2 * best.second)


def has_clear_best(
    scorer: MatrixScorer, clusters: Sequence[ClusterLabels], best: BestCells, floor: float
) -> Bools:
    """Whether each cluster's best topic leads the rest by more than chance gives.

    Either of two tests will do. It beats the lead of random clusters; or, where there are too few
    labels or clusters for shuffling to tell anything, half of its labels choose it each alone.
    """
    may_vote = _has_unusual_lead(best)
    is_clear = np.zeros(len(clusters), dtype=bool)

    def vote() -> None:
        rows = np.flatnonzero(may_vote & ~is_clear)
        voters = [_voters(clusters[row], scorer.scorer) for row in rows.tolist()]
        is_clear[rows] = _half_agree(scorer, voters, best.column[rows], floor)

    def shuffle() -> None:
        # With one label each, random clusters are the real ones again.
        if sizes.max() > 1 and (best.first > best.second)[~is_clear].any():
            by_chance = BestCells(scorer.matrix(random_clusters(clusters)), floor)
            is_clear[_root_lead(best) > np.quantile(_root_lead(by_chance), CONFIDENCE)] = True

    # The cheaper test goes first, and often leaves little to the other.
    sizes = np.array([len(cluster.all_labels) for cluster in clusters])
    for test in (vote, shuffle) if sizes[may_vote].sum() < RANDOM_CLUSTERS else (shuffle, vote):
        test()
    return is_clear


def _has_unusual_lead(best: BestCells) -> Bools:
    is_unusual: Bools = best.first - best.second > _UNUSUAL_GAP * np.mean(best.second - best.third)
    return is_unusual


def _root_lead(best: BestCells) -> Floats:
    """Higher scores vary more, as counts do. Between their roots, equal leads are equally firm."""
    return np.sqrt(best.first) - np.sqrt(best.second)


def _voters(cluster: ClusterLabels, scorer: Scorer) -> list[str]:
    """Its labels. A lone name's words vote instead, where a single word could make its score."""
    labels = list(cluster.all_labels)
    if len(labels) == 1 and isinstance(scorer, WordScorer):
        return [word for word in scorer.label_words(labels) if word and scorer.term_of(word)]
    return labels


def _half_agree(scorer: MatrixScorer, voters: LabelLists, columns: Ints, floor: float) -> Bools:
    """Whether at least half of each list's voters, scored alone, put its column first."""
    sizes = np.array(list(map(len, voters)), dtype=np.int64)
    alone = [[voter] for some in voters if len(some) > 1 for voter in some]
    owners = np.flatnonzero(sizes > 1).repeat(sizes[sizes > 1])
    agrees = np.zeros(len(alone), dtype=bool)
    for block in row_blocks(len(alone), scorer.topics):
        best = BestCells(scorer.scores(alone[block]), floor)
        agrees[block] = (best.column == columns[owners[block]]) & (best.first > best.second)
    votes = np.bincount(owners[agrees], minlength=len(voters))
    enough: Bools = (sizes == 1) | (2 * votes >= sizes)
    return enough
