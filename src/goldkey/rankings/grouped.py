"""The steps of a ranking that holds a list for each document or query."""

import numpy as np
import polars as pl

from goldkey.arrays import Array, Ints, distinct, ranges, starts_run
from goldkey.rankings.judged import Groups, Judged, Ranking
from goldkey.stats.steps import Steps, ideal_steps


class GroupedLists:
    """What the rankings of one grouped input share.

    With `counts_absent`, the groups that only the gold has follow the others, as empty lists.
    """

    def __init__(self, judged: Judged, counts_missing: bool, counts_absent: bool) -> None:
        groups = judged.groups
        assert groups is not None
        self._judged, self._ids = judged, groups.ids
        self.has_broken_ties = False
        self.names = pl.concat([groups.names, groups.absent]) if counts_absent else groups.names
        self.items = self._count(groups.ids)
        self.found = self._count(groups.ids[judged.truth])
        self.ideal, self.positives = self._ideal(groups, counts_missing)
        if counts_absent:
            self.positives[len(groups.names) :] = groups.absent_positives

    def _count(self, ids: Array) -> Ints:
        return np.bincount(ids, minlength=len(self.names))

    def _ideal(self, groups: Groups, counts_missing: bool) -> tuple[Steps, Ints]:
        ids, grades, judged = groups.gold_ids, groups.gold_grades, self._judged
        if not counts_missing:
            ids = groups.ids[judged.truth]
            grades = np.ones(len(ids)) if judged.grades is None else judged.grades[judged.truth]
        order = order_in_groups(ids, grades)
        ids, grades = ids[order].astype(np.int64), grades[order]
        starts = (starts_run(ids) | starts_run(grades)).nonzero()[0]
        counts = np.diff(starts, append=len(ids))
        return ideal_steps(grades[starts], counts, ids[starts], len(self.names)), self._count(ids)

    def steps(self, ranking: Ranking) -> Steps:
        ids, scores, truth = self._ids, ranking.scores, self._judged.truth
        grades, lengths = self._judged.grades, self.items
        if (held := ranking.held) is None:
            order = order_in_groups(ids, scores)
        else:
            order = held.nonzero()[0][order_in_groups(ids[held], scores[held])]
            lengths = self._count(ids[held])
        ids, scores, rows = ids[order], scores[order], truth[order].nonzero()[0]

        tie_starts = np.append((starts_run(ids) | starts_run(scores)).nonzero()[0], len(ids))
        tie_of_hit = tie_starts.searchsorted(rows, "right") - 1
        if self._judged.is_trec and (tie_starts[tie_of_hit + 1] - tie_starts[tie_of_hit] > 1).any():
            self.has_broken_ties = True
            order = self._by_name_in_ties(order, tie_starts, distinct(tie_of_hit))
            tie_starts = np.arange(len(ids) + 1)
            tie_of_hit = rows = truth[order].nonzero()[0]
        firsts = starts_run(tie_of_hit).nonzero()[0]  # Each step's first, among all the hits.
        ties, owner = tie_of_hit[firsts], ids[rows[firsts]].astype(np.int64)
        hits = gain = np.diff(firsts, append=len(rows))
        if grades is not None:
            gain = np.bincount(np.arange(len(hits)).repeat(hits), grades[order][rows], len(hits))
        found, negatives = self._count(ids[rows]), self.items - self.found
        return Steps(
            hits=hits,
            size=tie_starts[ties + 1] - tie_starts[ties],
            gain=gain,
            above=tie_starts[ties] - (lengths.cumsum() - lengths)[owner],
            hits_above=firsts - (found.cumsum() - found)[owner],
            positives=self.positives,
            negatives=negatives,
            unlisted_hits=self.found - found,
            unlisted_misses=negatives - (lengths - found),
            ideal=self.ideal,
            owner=owner,
        )

    def _by_name_in_ties(self, order: Ints | slice, tie_starts: Ints, ties: Ints) -> Ints:
        """`order`, with the rows of these ties as trec_eval has them: the last name first."""
        assert self._judged.items is not None
        rows, sizes = np.arange(len(self._ids))[order], tie_starts[ties + 1] - tie_starts[ties]
        places = ranges(tie_starts[ties], sizes)
        tied = rows[places]
        frame = pl.DataFrame(
            {"tie": ties.repeat(sizes), "name": self._judged.items.gather(tied), "row": tied}
        )
        rows[places] = frame.sort("tie", "name", descending=[False, True])["row"].to_numpy()
        return rows


def order_in_groups(ids: Array, scores: Array) -> Ints | slice:
    """The order by group, and in each group by falling score. Runs usually come in it already."""
    is_later = ids[1:] > ids[:-1]
    if (is_later | ((ids[1:] == ids[:-1]) & (scores[1:] <= scores[:-1]))).all():
        return slice(None)
    by_score = scores.argsort()[::-1]
    # Sorting values is several times as fast as a stable sort of indices.
    keys = (ids[by_score].astype(np.int64) << 32) | np.arange(len(ids))
    keys.sort()
    return by_score.take(keys & (2**32 - 1))
