"""Clusters against a gold, in sentences and tables."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from goldkey.display.table import DisplayTable, Number
from goldkey.errors import quoted
from goldkey.labels.verdict import STATUSES
from goldkey.labels.views.text import mapping_text
from goldkey.labels.views.wording import diagnosis_lines, headline

if TYPE_CHECKING:
    from goldkey.clusters.gold import GoldMatch
    from goldkey.clusters.result import ClusterResult


def best_match(result: "ClusterResult") -> "GoldMatch":
    """That of the clustering that the rest of the verdict describes."""
    best = result.ranking()[0].name
    return next(match for match in result.gold_matches if match.clustering == best)


def gold_sentences(result: "ClusterResult", everything: bool = False) -> list[str]:
    if not result.gold_matches:
        return []
    match = best_match(result)
    first, *rest = *headline(match), *diagnosis_lines(match, everything)
    return [f"In {quoted(match.clustering)}: {first}" if result.gold_matches[1:] else first, *rest]


def coverage_table(result: "ClusterResult") -> DisplayTable:
    """A row for each clustering."""
    matches = result.gold_matches
    return DisplayTable.of_columns(
        {
            "Clustering": [match.clustering for match in matches],
            "Topics covered": [
                Number(f"{len(match.covered_topics()):,} of {len(match.topics):,}")
                for match in matches
            ],
            "Clearly": [len(match.covered_topics(clearly=True)) for match in matches],
            **{status.title(): [x.status_counts[status] for x in matches] for status in STATUSES},
        }
    )


def gold_blocks(result: "ClusterResult", everything: bool) -> Iterator[str]:
    if result.gold_matches[1:]:
        yield coverage_table(result).text()
    if result.gold_matches:
        yield mapping_text(best_match(result), "Topics of the gold, by the documents", everything)
