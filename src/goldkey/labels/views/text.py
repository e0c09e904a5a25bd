"""A label evaluation as the terminal shows it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from goldkey.display.table import DisplayTable, Number, decimals
from goldkey.display.text import input_lines, shortened
from goldkey.labels.explain import Evidence
from goldkey.labels.verdict import Pair, TopicMapping
from goldkey.labels.views import wording
from goldkey.labels.views.wording import score_text
from goldkey.printable import printable

if TYPE_CHECKING:
    from goldkey.labels.result import LabelResult

_WHOLE_MATRIX_ROWS, _WHOLE_MATRIX_COLUMNS, _CORNER = 30, 10, 8
_ALL_PAIRS_UP_TO, _PAIRS_AT_EACH_END = 40, 10
_LINE_WIDTH = 100


def labels_text(result: LabelResult, everything: bool = False) -> str:
    """`everything` lists every pair and every case of the diagnosis, however many."""
    verdict = wording.headline(result) + wording.contradiction_lines(result, everything)
    verdict += wording.diagnosis_lines(result, everything)
    sections = [
        "\n".join(map(printable, verdict)),
        input_lines(result.inputs),
        _sources(result, everything),
        *_matrices(result),
        mapping_text(result, wording.MAPPING_TITLES[result.mapping_name], everything),
        "\n".join(map(_evidence, result.explanations)),
        "\n".join(map(printable, wording.figure_lines(result))),
        printable(result.signature),
    ]
    return "\n\n".join(filter(None, sections))


def _sources(result: LabelResult, everything: bool) -> str:
    if not result.sources or (len(result.sources) > _ALL_PAIRS_UP_TO and not everything):
        return ""
    rows = [(topic, wording.origin_text(origin)) for topic, origin in result.sources.items()]
    return DisplayTable(["Topic", "Text from"], rows).text(widest=70)


def _matrices(result: LabelResult) -> list[str]:
    rows, columns = result.diagonal_order()
    if len(rows) > _WHOLE_MATRIX_ROWS or len(columns) > _WHOLE_MATRIX_COLUMNS:
        title = (
            f"A corner of the {len(rows):,} × {len(columns):,} matrix, with the mapping on its "
            "diagonal (--export or --report has it all)"
        )
        return [_matrix(result, title, rows[:_CORNER], columns[:_CORNER], marked=True)]
    return [
        _matrix(result, "Scores", sorted(rows), sorted(columns), marked=False),
        _matrix(result, "With the mapping on the diagonal", rows, columns, marked=True),
    ]


def _matrix(
    result: LabelResult, title: str, rows: Sequence[int], columns: Sequence[int], marked: bool
) -> str:
    largest = result.matrix.max()

    def cell(row: int, column: int) -> Number:
        text = score_text(result.matrix[row, column], largest)
        is_mapped = marked and result.pairs[row].topic == result.topics[column]
        return Number(f"[{text}]" if is_mapped else f"{text} " if marked else text)

    width = (_LINE_WIDTH - 10) // len(columns) - 2
    header = ["Cluster", *(shortened(result.topics[column], width) for column in columns)]
    body: list[list[str | Number]] = [
        [result.clusters[row], *(cell(row, column) for column in columns)] for row in rows
    ]
    return f"{title}\n{DisplayTable(header, body).text()}"


def mapping_table(result: TopicMapping, pairs: Sequence[Pair] | None = None) -> DisplayTable:
    """A row for each of `pairs`, or for every cluster."""
    pairs = result.pairs if pairs is None else pairs
    largest = max(max(pair.score or 0, -(pair.margin or 0)) for pair in result.pairs)

    def score(value: float | None) -> Number | None:
        return None if value is None else Number(score_text(value, largest))

    return DisplayTable.of_columns(
        {
            "Cluster": [pair.cluster for pair in pairs],
            "Topic": [pair.topic or "(unmatched)" for pair in pairs],
            "Score": [score(pair.score) for pair in pairs],
            "Rank": [pair.rank for pair in pairs],
            "Margin": [score(pair.margin) for pair in pairs],
            "Runner-up": [pair.runner_up for pair in pairs],
            "Status": [result.status[pair.cluster] for pair in pairs],
            "Probability": [decimals(result.probability[pair.cluster], 2) for pair in pairs],
        }
    )


def mapping_text(result: TopicMapping, title: str, everything: bool) -> str:
    pairs, ends = list(result.pairs), _PAIRS_AT_EACH_END
    if not everything and len(pairs) > _ALL_PAIRS_UP_TO:
        pairs = [pair for pair in pairs if pair.topic is not None]
        pairs.sort(key=lambda pair: (-(result.probability[pair.cluster] or 0), -(pair.margin or 0)))
        if len(pairs) > 2 * ends:
            title += f": the {ends} surest and the {ends} least sure"
            del pairs[ends:-ends]
        title += " (--all lists every cluster)"
    return f"{title}\n{mapping_table(result, pairs).text(widest=32)}" if pairs else ""


def _evidence(evidence: Evidence) -> str:
    role = "mapped" if evidence.mapped else "nearest rival"
    score = score_text(evidence.score, evidence.score)
    lines = [f"Cluster {evidence.cluster} and {evidence.topic} ({role}): {score}"]
    for kind in ("descriptive", "discriminating"):
        if phrases := getattr(evidence, kind):
            parts = (f"{text} ({score_text(n, evidence.score or n)})" for text, n in phrases)
            lines.append(f"  {kind}: {', '.join(parts)}")
    return "\n".join(map(printable, lines))
