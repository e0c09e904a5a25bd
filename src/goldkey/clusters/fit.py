"""Label fit: a cluster's labels rank all the documents, and should put its own first."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from goldkey.arrays import Floats, distinct, runs
from goldkey.clusters.findings import ClusterFit, LabelSetFit, Verdict
from goldkey.clusters.partition import LEFT_OUT, DocumentSample, SampledPartition
from goldkey.clusters.texts import JudgedTexts
from goldkey.labels.scorers.base import LabelLists, Score, checked_scores
from goldkey.progress import Progress
from goldkey.stats.intervals import Z_95, auc_interval
from goldkey.stats.sweep import Curve
from goldkey.threads import ordered_map

_CELLS_PER_BLOCK = 2**21
_EXAMPLES = 5
_ROC_POINTS = 40

_FEWEST_DOCUMENTS = 3
_SURE_AUC = 0.6
"""Where the interval reaches lower, a few lucky words can make the fit of a few documents."""
# Chosen on four collections, each with good, sibling, unrelated and vague names.
_FOUND_TO_FIT, _FOUND_TO_FIT_PARTLY = 0.3, 0.15
_AUC_TO_FIT, _RIVAL_AUC_TO_FIT = 0.8, 0.55
# These only say how a label falls short.
_MOSTLY, _NEARLY_ALL = 0.5, 0.75


class _Ranking(NamedTuple):
    """How some labels rank one cluster's members among the other documents."""

    curve: Curve
    member_weight: float
    """What a member counts for beside an outsider: under 1 if more than their share was drawn."""

    def precision(self, share: float = 1) -> float:
        """Of the top `share` × cluster size places. Inside a tie, the expectation."""
        hits = self.member_weight * self.curve.tp
        places = share * hits[-1]
        return float(np.interp(places, hits + self.curve.fp, hits) / places)

    def found(self, share: float = 1) -> float:
        """`precision`, scaled so that chance gives 0."""
        members = self.member_weight * self.curve.positives
        chance = members / (members + self.curve.negatives)
        return (self.precision(share) - chance) / (1 - chance)

    def beats_chance(self) -> bool:
        """By Mann and Whitney's test. Unlike the AUC's interval, it gains from ties at 0."""
        m, n, ties = self.curve.positives, self.curve.negatives, runs(self.curve.ordered)[1]
        untied = 1 - float(((ties / (m + n)) ** 3).sum())
        return self.curve.auc - 0.5 > Z_95 * math.sqrt(untied * (m + n + 1) / (12 * m * n))

    def average_precision(self) -> float:
        hits, misses = self.member_weight * self.curve.tp[2::2], self.curve.fp[2::2]
        return float(np.diff(hits, prepend=0) @ (hits / (hits + misses)) / hits[-1])


def with_fit(
    sets: Sequence[LabelSetFit], score: Score, sample: DocumentSample, texts: JudgedTexts
) -> tuple[list[LabelSetFit], dict[str, pl.DataFrame]]:
    """The sets with their figures of fit, and by each set's name the documents' scores."""
    judged, scores, count = list(sets), {}, len(sample.rows)
    for place, one in enumerate(sets):
        if len(one.clusters) < 2:
            texts.log.notes.append("label fit needs at least two clusters, to tell them apart")
            continue
        blocks = _score_blocks(score, one.lists, count)
        if one.is_held_out:  # Each half of the documents is scored by the other half's labels.
            first, second = (_score_blocks(score, x, count) for x in texts.by_half[one.clustering])
            blocks = (np.where(sample.halves, b, a) for a, b in zip(first, second, strict=True))
        partition = next(x for x in sample.partitions if x.name == one.clustering)
        judge = _LabelFit(sample, partition, one.is_held_out)
        fits, scores[one.name] = judge.every_cluster(one.clusters, blocks, texts.options.progress)
        # A cluster that no set labels counts in no mean. One that only some label counts as
        # chance for the others, or silence would raise their means.
        alike = [other.lists for other in sets if other.clustering == one.clustering]
        clusters = tuple(
            fit if any(lists) else ClusterFit(fit.cluster, fit.size, (), "no_labels")
            for fit, *lists in zip(fits, *alike, strict=True)
        )
        judged[place] = replace(one, clusters=clusters)
    return judged, scores


def _score_blocks(score: Score, lists: LabelLists, documents: int) -> Iterator[Floats]:
    """Each list's score for every document, some rows at a time. The whole is never held."""
    step = max(_CELLS_PER_BLOCK // documents, 1)
    for start in range(0, len(lists), step):
        yield checked_scores(score, lists[start : start + step], documents)


class _LabelFit:
    """Judges labels against one clustering of the sample."""

    def __init__(
        self, sample: DocumentSample, partition: SampledPartition, is_held_out: bool
    ) -> None:
        self._sample, self._partition = sample, partition
        self._members = [rows[partition.is_drawn[rows]] for rows in partition.members()]
        self._sizes = np.array(list(map(len, self._members)))
        texts = sample.distinct_texts(partition) if is_held_out else self._sizes
        self._is_too_small = np.minimum(self._sizes, texts) < _FEWEST_DOCUMENTS
        self._by_cluster = np.concatenate(self._members)
        # Outsiders come from the uniform draw, or small clusters would count for too much.
        self._is_outsider = sample.is_uniform & (partition.numbers != LEFT_OUT)
        if len(distinct(partition.numbers[self._is_outsider])) < 2:
            self._is_outsider[self._by_cluster] = True

    def every_cluster(
        self, clusters: Sequence[ClusterFit], blocks: Iterator[Floats], progress: Progress
    ) -> tuple[list[ClusterFit], pl.DataFrame]:
        """The clusters with their figures of fit, and the sampled documents' scores.

        Args:
            clusters: Each cluster with its labels.
            blocks: A row for each cluster, of every sampled document's score by those labels.
            progress: Told of each block.
        """
        numbers = self._partition.numbers
        own, rival_score = np.full(len(numbers), np.nan), np.zeros(len(numbers))
        fits, rival = list[ClusterFit](), np.full(len(numbers), LEFT_OUT)

        def judge(block: Floats) -> None:
            for number, scores in enumerate(block, len(fits)):
                fits.append(self._fit(clusters[number], number, scores))
                is_member = numbers == number
                own[is_member] = scores[is_member] if clusters[number].labels else np.nan
                best = np.flatnonzero((scores > rival_score) & ~is_member)
                rival[best], rival_score[best] = number, scores[best]

        for _ in ordered_map(judge, blocks, threads=1):  # Meanwhile this thread scores the next.
            progress("judging labels", len(fits), len(clusters))
        rivals = pl.Series([None, *self._partition.ids], dtype=pl.String).gather(rival + 1)
        columns = {"score": own, "rival": rivals, "rival_score": rival_score}
        return fits, pl.DataFrame(columns, nan_to_null=True)

    def _fit(self, cluster: ClusterFit, number: int, scores: Floats) -> ClusterFit:
        ranking, members = self._ranking(number, scores), self._members[number]
        rival, against_rival = self._rival(number, scores), None
        if rival is not None:
            against_rival = _curve(scores[members], scores[self._members[rival]])
        verdict: Verdict = "too_small"
        if not self._is_too_small[number]:
            verdict = _verdict(ranking, against_rival, lambda: self._ranking(rival or 0, scores))
        tp, fp = ranking.curve.outline(_ROC_POINTS)
        # An outsider that scores nothing is no example of anything.
        least = max(ranking.curve.ordered[-len(members) - _EXAMPLES :][0], math.ulp(0))
        best = np.flatnonzero((scores >= least) & self._is_outsider)
        best = best[self._partition.numbers[best] != number]
        examples = partial(self._sample.examples, self._partition, _EXAMPLES)
        return replace(
            cluster,
            verdict=verdict if cluster.labels else "no_labels",
            auc=ranking.curve.auc,
            auc_ci=auc_interval(ranking.curve),
            average_precision=ranking.average_precision(),
            r_precision=ranking.precision(),
            rival=None if rival is None else self._partition.ids[rival],
            rival_auc=against_rival.auc if against_rival else None,
            roc=tuple(zip((fp / fp[-1]).tolist(), (tp / tp[-1]).tolist(), strict=True)),
            worst_members=examples(members, scores[members], lowest=True),
            best_outsiders=examples(best, scores[best]),
        )

    def _ranking(self, number: int, scores: Floats) -> _Ranking:
        outsiders = scores.compress(self._is_outsider & (self._partition.numbers != number))
        curve = _curve(scores[self._members[number]], outsiders)
        size, total = self._partition.full_sizes[number], self._partition.full_sizes.sum()
        return _Ranking(curve, float(size * curve.negatives / ((total - size) * curve.positives)))

    def _rival(self, number: int, scores: Floats) -> int | None:
        """By mean score, with one average document added, lest a tiny cluster win by luck."""
        sums = np.add.reduceat(scores.take(self._by_cluster), self._sizes.cumsum() - self._sizes)
        means = np.where(sums > 0, (sums + sums.sum() / self._sizes.sum()) / (self._sizes + 1), 0)
        means[number] = 0
        return int(means.argmax()) if means.any() else None


def _curve(members: Floats, others: Floats) -> Curve:
    scores = np.append(members, others)
    return Curve.of(np.arange(len(scores)) < len(members), scores)


def _verdict(
    own: _Ranking, against_rival: Curve | None, rival_ranking: Callable[[], _Ranking]
) -> Verdict:
    """First whether the labels fit, fit in part or do not fit; and only then how."""
    interval = auc_interval(own.curve)
    if interval is None:
        return "too_small"
    found = own.found()
    leads_rival = against_rival is None or against_rival.auc >= _RIVAL_AUC_TO_FIT
    misses_few = own.curve.auc >= _AUC_TO_FIT
    if found >= _FOUND_TO_FIT and leads_rival and misses_few:
        is_sure = interval[0] >= _SURE_AUC or own.curve.auc == 1
        return "fits" if is_sure else "too_small"
    lead = against_rival and auc_interval(against_rival)
    if lead and lead[1] < 0.5 and rival_ranking().found() >= max(_MOSTLY, 2 * found):
        return "misplaced"
    if found < _FOUND_TO_FIT_PARTLY or not own.beats_chance():
        return "no_fit"
    if own.found(share=0.25) >= _NEARLY_ALL and not misses_few:
        return "narrow"
    return "broad" if misses_few else "partial"
