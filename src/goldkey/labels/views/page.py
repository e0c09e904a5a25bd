"""The HTML report of a label evaluation, or of a comparison."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from goldkey.arrays import Floats, Ints
from goldkey.display.page import (
    Limit,
    Page,
    PageTable,
    Share,
    Tone,
    cut_note,
    render,
    shown,
    sparse_row,
)
from goldkey.display.table import Cell, DisplayTable
from goldkey.display.text import shortened
from goldkey.labels.explain import points_as_phrases
from goldkey.labels.scorers.base import Points
from goldkey.labels.verdict import Pair, TopicMapping
from goldkey.labels.views import text
from goldkey.labels.views.comparison import comparison_table, verdict_lines
from goldkey.labels.views.page_words import Words, topic_texts
from goldkey.labels.views.text import mapping_columns, score_text
from goldkey.topic_models.adapters import heaviest_words

if TYPE_CHECKING:
    from goldkey.labels.result import Difference, LabelComparison, LabelResult

# Of all the sets of labels together.
_MOST_CLUSTERS, _MOST_CELLS, _MOST_LABELS, _MOST_TRACED = 10_000, 300_000, 100_000, 2500
_MOST_TOPICS, _MOST_POINTS = 10_000, 60

_KINDS_BY_TONE: dict[Tone, tuple[str, ...]] = {
    "good": ("clear",),
    "fair": ("doubtful", "new", "moved"),
    "bad": ("unmatched", "contradicted", "not covered", "vanished"),
    "neutral": ("fused", "merged", "split"),
}
TONES = {kind: tone for tone, kinds in _KINDS_BY_TONE.items() for kind in kinds}


class ShownSet:
    """One set of labels, and the part of its matrix that the page holds."""

    def __init__(self, result: LabelResult, rows: Ints, columns: Ints) -> None:
        self.result, self.rows, self.columns = result, rows, columns
        self.row_of: dict[Any, int] = {result.clusters[row]: n for n, row in enumerate(rows)}
        """Each cluster's place on the page."""
        self.column_of: dict[Any, int] = {result.topics[x]: n for n, x in enumerate(columns)}
        """Each topic's."""


def label_page(results: list[LabelResult], comparison: LabelComparison | None = None) -> str:
    page = partial(_page, results, comparison)
    return render("goldkey.labels.views", comparison or results[0], page)


def _page(results: list[LabelResult], comparison: LabelComparison | None, limit: Limit) -> Page:
    first = results[0]
    each = Limit(limit.share / len(results))
    rows = [_kept_rows(result, each(_MOST_CLUSTERS)) for result in results]
    columns = _kept_columns(results, rows, limit(_MOST_TOPICS))
    best, *others = (ShownSet(x, kept, columns) for x, kept in zip(results, rows, strict=True))
    differences = zip(others, comparison.differences if comparison else (), strict=True)
    words = Words(first.word_matcher)
    data = {
        "sets": [_label_set(one, words, each) for one in (best, *others)],
        "topics": topic_texts(first, list(best.column_of), words, limit),
        **words.data(),
        "tones": TONES,
        "isAnotherRun": first.changes is not None,
        "differences": [_differing(best, other, difference) for other, difference in differences],
    }
    reference = "another run" if first.changes else "the gold"
    sets = comparison and PageTable("Sets of labels", comparison_table(comparison))
    return Page(
        title="Sets of labels compared" if comparison else f"Cluster labels against {reference}",
        verdict=verdict_lines(comparison) if comparison else text.headline(first),
        tables={"sets": sets} if sets else {},
        quotes="the other run's labels" if first.changes else "your reference texts",
        data=data,
        context={
            "is_comparison": comparison is not None,
            "sets": [_summary(result) for result in results],
            "scorer": first.scorer,
            "word_scorer": first.word_matcher and first.word_matcher.name,
            "has_beginnings": bool(words.beginning),
            "has_probability": any(first.probability.values()),
            "has_shuffles": first.chance is not None,
            "topics_cut": cut_note(len(columns), len(first.topics), "topics"),
        },
    )


def _kept_rows(result: LabelResult, most: int) -> Ints:
    """If not all fit, those that need a look come first."""
    is_clear = np.array([status == "clear" for status in result.status.values()])
    return np.sort(is_clear.argsort(kind="stable")[:most])


def _kept_columns(results: Sequence[LabelResult], rows: Sequence[Ints], most: int) -> Ints:
    """If not all fit, the kept clusters' topics and runners-up come first."""
    pairs = [result.pairs[row] for result, kept in zip(results, rows, strict=True) for row in kept]
    mapped, rivals = {pair.topic for pair in pairs}, {pair.runner_up for pair in pairs}
    need = [2 * (topic in mapped) + (topic in rivals) for topic in results[0].topics]
    return np.sort(np.negative(need).argsort(kind="stable")[:most])


def _summary(result: LabelResult) -> dict[str, Any]:
    return {
        "name": result.name,
        "headline": text.headline(result),
        "remarks": remarks(result),
        "shares": [
            Share(status, count, TONES[status], text.STATUS_MEANINGS[status])
            for status, count in result.status_counts.items()
        ],
        "mapping": text.MAPPING_TITLES[result.mapping_name],
        "figures": text.figure_lines(result),
    }


def _label_set(one: ShownSet, words: Words, limit: Limit) -> dict[str, Any]:
    result, count, topics = one.result, len(one.rows), list(one.column_of)
    most_cells, most_labels = limit(_MOST_CELLS // count, 2), limit(_MOST_LABELS // count, 10)
    most_traced = limit(_MOST_TRACED // count, 2)
    decimals = len(text.score_text(0.5, result.matrix.max() or 1).partition(".")[2])
    clusters: list[dict[str, Any]] = []
    traced = []
    for row in one.rows:
        pair, cells = result.pairs[row], result.matrix[row, one.columns]
        labels = result.labels[pair.cluster]
        column, rival = one.column_of.get(pair.topic), one.column_of.get(pair.runner_up)
        best = heaviest_words(cells, range(len(cells)), most_cells)
        own = {column} if column is not None and cells[column] else set()
        kept = np.array(sorted(own.union(best)), int)
        cluster: dict[str, Any] = {
            "id": shown(pair.cluster),
            "name": shown(title(result, pair.cluster)),
            "status": result.status[pair.cluster],
            "summary": shown(pair_sentence(result, pair), 1000),
            "column": column,
            "rival": rival,
            "cells": sparse_row(kept, _rounded(cells[kept], decimals)),
            "isWhole": len(kept) == int(np.count_nonzero(cells)),
            "labels": [
                (words.split(shown(label)), label in (labels.discriminating or ()))
                for label in labels.all_labels[:most_labels]
            ],
            "labelsLeftOut": len(labels.all_labels[most_labels:]),
            "points": {},
        }
        clusters.append(cluster)
        traced += [(cluster, pair.cluster, column) for column in own.union(best[:most_traced])]
    found = result.points([(name, topics[column]) for _, name, column in traced])
    for (entry, _, column), points in zip(traced, found, strict=True):
        entry["points"][str(column)] = _sum(points, limit(_MOST_POINTS, 10), decimals + 1)
    return {
        "name": shown(result.name),
        "clusters": clusters,
        "decimals": decimals,
        "tracedCells": most_traced if result.word_matcher else 0,
        "cases": _cases_table(one),
        "pairs": _pairs_table(one),
    }


def _sum(points: Sequence[Points], most: int, decimals: int) -> dict[str, Any]:
    """The points of one cell, as `--explain` words them."""
    phrases = points_as_phrases(points)
    return {
        "parts": [(shown(text), round(value, decimals) or value) for text, value in phrases[:most]],
        "count": len(phrases),
        "total": round(sum(value for _, value in phrases), decimals),
        "terms": list(dict.fromkeys(shown(part.term) for part in points[: 2 * most])),
    }


def _rounded(cells: Floats, decimals: int) -> Floats:
    """0 means no evidence, so a score that would round to it keeps its digits."""
    return np.where(rounded := cells.round(decimals), rounded, cells)


def pair_sentence(result: LabelResult, pair: Pair) -> str:
    """What became of a cluster."""
    if pair.topic is None:
        closest = f" The closest is {_topic(pair.runner_up)}." if pair.runner_up else ""
        return f"Cluster {pair.cluster} has no topic.{closest}"
    mapped = f"Cluster {pair.cluster} is mapped to {_topic(pair.topic)}"
    if not pair.score:
        return f"{mapped}, with no evidence in its text."
    sentences = [f"{mapped}, {_lead(pair)}."]
    if why := result.moved.get(pair.cluster):
        sentences.append(f"That is its choice number {pair.rank}: {why}.")
    if (probability := result.probability[pair.cluster]) is not None:
        sentences.append(f"The probability that it is right is {probability:.2f}.")
    return " ".join(sentences)


def title(result: LabelResult, cluster: str) -> str:
    return shortened(f"{cluster}: {_labels(result, cluster)}", 60)


def _topic(name: str) -> str:
    """A bare number in a sentence would be read as a score or a cluster."""
    return f"topic {name}" if name.isdecimal() else name


def _lead(pair: Pair) -> str:
    if pair.runner_up is None:
        return "the only topic that it scores against"
    margin, score, rival = pair.margin or 0, pair.score or 0, _topic(pair.runner_up)
    if not margin:
        return f"level with {rival}"
    scores = (score_text(value, max(score, score - margin)) for value in (score, score - margin))
    return f"{'ahead of' if margin > 0 else 'behind'} {rival}: {' against '.join(scores)}"


def remarks(result: LabelResult) -> list[str]:
    """What belongs in the verdict beside the counts."""
    lines = text.contradiction_lines(result)
    if changes := result.changes:
        doubtful = sum(result.status[cluster] != "clear" for cluster in changes.survived.values())
        perhaps = f"{doubtful:,} may have, " if doubtful else ""
        lines.append(
            f"Of the other run's topics, {len(changes.survived) - doubtful:,} survived, {perhaps}"
            f"{len(changes.split):,} split, {sum(map(len, changes.merged.values())):,} merged and "
            f"{len(changes.vanished):,} vanished. New clusters: {len(changes.new):,}."
        )
    return lines


def _cases_table(one: ShownSet) -> PageTable:
    rows: list[list[Cell]] = []
    keys, every = [], list(_cases(one.result))
    for kind, cluster, topic, reason in every:
        if cluster in one.row_of or topic in one.column_of:
            rows.append([kind, cluster, _labels(one.result, cluster), topic, reason])
            keys.append((one.row_of.get(cluster), one.column_of.get(topic)))
    return PageTable(
        "Cases that need a look",
        DisplayTable(["Case", "Cluster", "Its labels", "Topic", "Why"], rows),
        part_of="pairs",
        keys=keys,
        filter=0,
        badges=[0],
        brief=[2],
        tones=TONES,
        cut=cut_note(len(rows), len(every), "cases"),
    )


def _cases(result: LabelResult) -> Iterator[tuple[str, str | None, str | None, str]]:
    """The kind, cluster, topic and reason of each. The gravest kinds come first, and doubtful
    clusters by their probability, the lowest first."""
    found, changes, junk = result.diagnosis, result.changes, set(result.diagnosis.junk)
    topic_of = result.mapping
    for cluster, better in result.contradicted.items():
        yield "contradicted", cluster, topic_of[cluster], f"{_topic(better)} fits better"
    for cluster, status in result.status.items():
        if status == "unmatched" and cluster not in junk:
            yield status, cluster, topic_of[cluster], "the mapping gives it no topic that fits"
        elif status == "unmatched" and not changes:
            yield status, cluster, topic_of[cluster], "too little evidence in the reference texts"
    for cluster in changes.new if changes else ():
        yield "new", cluster, None, "it resembles no topic of the other run"
    for pair in sorted(result.pairs, key=lambda pair: result.probability[pair.cluster] or 0):
        if result.status[pair.cluster] == "doubtful" and pair.cluster not in result.contradicted:
            chance = result.probability[pair.cluster]
            reason = _lead(pair) if chance is None else f"probability {chance:.2f}; {_lead(pair)}"
            yield "doubtful", pair.cluster, pair.topic, reason
    for topic in changes.vanished if changes else found.missing:
        yield "vanished" if changes else "not covered", None, topic, "it has no probable match"
    for cluster, reason in result.moved.items():
        yield "moved", cluster, topic_of[cluster], reason
    for cluster, topics in found.fused.items():
        reason = f"it is the best cluster for {', '.join(map(_topic, topics))}"
        yield "merged" if changes else "fused", cluster, topic_of[cluster], reason
    for topic, clusters in (changes or found).split.items():
        yield "split", None, topic, f"shared by clusters {', '.join(clusters)}"


def _labels(result: LabelResult, cluster: str | None) -> str | None:
    return None if cluster is None else ", ".join(result.labels[cluster].all_labels)


def _pairs_table(one: ShownSet) -> PageTable:
    result = one.result
    kept = [result.pairs[row] for row in one.rows]
    labels = {"Its labels": [_labels(result, pair.cluster) for pair in kept]}
    return mapping_page_table("Every cluster", result, kept, labels)._replace(
        keys=list(one.row_of.values()),
        brief=[1],
        cut=cut_note(len(kept), len(result.pairs), "clusters", ", the unclear ones first"),
    )


def mapping_page_table(
    name: str, result: TopicMapping, pairs: Sequence[Pair], about: Mapping[str, Sequence[Cell]]
) -> PageTable:
    """The terminal's table, with the columns `about` the clusters and the verdict in front."""
    columns = mapping_columns(result, pairs) | dict(about)
    order = ["Cluster", *about, "Topic", "Status", "Probability", *columns]
    table = DisplayTable.of_columns({heading: columns[heading] for heading in order})
    status = table.header.index("Status")
    return PageTable(name, table, filter=status, badges=[status], tones=TONES)


def _differing(best: ShownSet, other: ShownSet, difference: Difference) -> PageTable | None:
    """The clusters whose topic or status is not the same in both; None if they cannot be paired."""
    if difference.p is None:
        return None
    kept = [c for c in difference.clusters if c in best.row_of and c in other.row_of]
    header = ["Cluster"]
    rows: list[list[Cell]] = [[cluster] for cluster in kept]
    for result in (best.result, other.result):
        header += [f"Labels in {result.name}", "Topic", "Status"]
        for row, cluster in zip(rows, kept, strict=True):
            row += [_labels(result, cluster), result.mapping[cluster], result.status[cluster]]
    return PageTable(
        f"{difference.first} against {difference.second}",
        DisplayTable(header, rows),
        keys=[(best.row_of[cluster], other.row_of[cluster]) for cluster in kept],
        badges=[3, 6],
        brief=[1, 4],
        tones=TONES,
        cut=cut_note(len(kept), len(difference.clusters), "clusters that differ"),
    )
