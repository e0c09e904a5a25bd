"""From one set of labels to its result, against topics that are prepared once."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from statistics import median_high

import numpy as np

from goldkey.arrays import Floats, Ints
from goldkey.labels import runs, verdict
from goldkey.labels.chance import shuffle_test, unrelated_score
from goldkey.labels.cluster_labels import ClusterLabels
from goldkey.labels.differences import margins
from goldkey.labels.explain import explanations
from goldkey.labels.label_set import LabelSet
from goldkey.labels.mapping import AUTOMATIC_MAPPINGS, DIRECT, ONE_TO_ONE, UNMATCHED, accuracy
from goldkey.labels.matrix import BestCells, MatrixScorer
from goldkey.labels.result import LabelResult
from goldkey.labels.scorers.base import Scorer
from goldkey.labels.settings import Settings
from goldkey.labels.status import has_clear_best, stands_out, statuses
from goldkey.labels.topics import Topics
from goldkey.tables.inputs import InputSummary


class Evaluator:
    def __init__(
        self,
        settings: Settings,
        scorer: Scorer,
        weight: float,
        topics: Topics,
        mapping: str,
        direct: Mapping[str, str],
        run: Mapping[str, ClusterLabels] | None,
    ) -> None:
        """`direct` is the user's own mapping, and `run` the gold if that is another run."""
        self._settings, self._scorer, self._topics = settings, scorer, topics
        self._mapping_name, self._run = mapping, run
        self._matrix_scorer = MatrixScorer(scorer, list(topics.documents.values()), weight)
        column_of = {topic: column for column, topic in enumerate(topics.texts)}
        self._direct = {cluster: column_of[topic] for cluster, topic in direct.items()}
        self._floor = cache(self._no_evidence_up_to)

    def evaluate(
        self, label_set: LabelSet, inputs: tuple[InputSummary, ...], signature: str
    ) -> LabelResult:
        ids, clusters = tuple(label_set.clusters), list(label_set.clusters.values())
        topics, settings, scorer = tuple(self._topics.texts), self._settings, self._matrix_scorer
        matrix = scorer.matrix(clusters)
        matrix.flags.writeable = False
        floor = self._floor(max(median_high(len(cluster.descriptive) for cluster in clusters), 1))
        twins = runs.twins(label_set.clusters, self._run) if self._run else None
        evidence = _evidence(matrix, floor, twins)
        mapping = self._mapping(evidence, ids)

        best = BestCells(evidence, floor)
        scored = BestCells(matrix, floor) if self._run else best
        if settings.has_own_scorer:
            is_decided = stands_out(scored)
        else:
            is_decided = has_clear_best(scorer, clusters, scored, floor)
        if twins is not None:
            is_decided |= twins != UNMATCHED
        status = statuses(evidence, mapping, is_decided & (mapping == best.column))
        pairs = verdict.pairs(matrix, mapping, ids, topics)
        share = accuracy(matrix, mapping)
        cell_auc, cell_roc = verdict.cell_roc(matrix, mapping)
        chance = None
        if settings.shuffles:
            chance = shuffle_test(
                scorer,
                lambda shuffled: self._mapping(_evidence(shuffled, floor), ids),
                clusters,
                share,
                settings.shuffles,
                settings.seed,
                settings.progress,
            )
        is_direct = self._mapping_name == DIRECT
        mapped = min(matrix.shape) if self._mapping_name == ONE_TO_ONE else len(ids)
        result = LabelResult(
            name=label_set.name,
            clusters=ids,
            topics=topics,
            matrix=matrix,
            mapping={pair.cluster: pair.topic for pair in pairs},
            mapping_name=self._mapping_name,
            is_automatic=not is_direct,
            status=dict(zip(ids, status, strict=True)),
            mean_margin=float(margins(pairs).mean()),
            accuracy=share,
            even_spread=(int((mapping != UNMATCHED).sum()) if is_direct else mapped) / matrix.size,
            pairs=pairs,
            mean_reciprocal_rank=sum(1 / p.rank for p in pairs if p.rank and p.score) / len(pairs),
            cell_auc=cell_auc,
            cell_roc=cell_roc,
            diagnosis=verdict.diagnose(evidence, mapping, best, is_decided, ids, topics),
            contradicted=verdict.contradicted(evidence, mapping, ids, topics) if is_direct else {},
            changes=runs.changes(evidence, mapping, ids, topics) if self._run else None,
            chance=chance,
            explanations=(),
            labels=label_set.clusters,
            texts=self._topics.texts,
            documents=self._topics.documents,
            sources=self._topics.origins,
            scorer=self._scorer.name,
            word_matcher=getattr(self._scorer, "word_matcher", None),
            weight=scorer.weight,
            inputs=inputs,
            notes=(),
            signature=signature,
        )
        return (
            replace(result, explanations=explanations(result, scorer))
            if settings.explain
            else result
        )

    def _no_evidence_up_to(self, labels_per_cluster: int) -> float:
        """The score that means nothing: 0, unless things that do not match score more than that."""
        if self._run:
            return runs.neighbour_score(self._matrix_scorer, list(self._run.values()))
        if getattr(self._scorer, "scores_unrelated_texts", False):
            return unrelated_score(self._matrix_scorer, labels_per_cluster)
        return 0.0

    def _mapping(self, evidence: Floats, ids: Sequence[str]) -> Ints:
        if self._mapping_name == DIRECT:
            return np.array([self._direct.get(cluster, UNMATCHED) for cluster in ids])
        return AUTOMATIC_MAPPINGS[self._mapping_name](evidence)


def _evidence(matrix: Floats, floor: float, twins: Ints | None = None) -> Floats:
    """The matrix with 0 for cells that mean nothing, and with a cluster's twin above all else."""
    if not floor and twins is None:
        return matrix
    evidence = np.where(matrix > floor, matrix, 0)
    if twins is not None:
        rows = np.flatnonzero(twins != UNMATCHED)
        evidence[rows, twins[rows]] = 2 * max(matrix.max(), floor) + 1
    return evidence
