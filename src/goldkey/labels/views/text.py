"""A label evaluation as the terminal shows it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from goldkey.display.text import input_lines, number, shortened, text_table
from goldkey.labels.defaults import ONE_TO_ONE
from goldkey.labels.verdict import Pair
from goldkey.labels.views.wording import (
    MAPPING_TITLES,
    diagnosis_lines,
    figure_lines,
    headline,
    origin_text,
    score_text,
)
from goldkey.printable import printable

if TYPE_CHECKING:
    from goldkey.labels.explain import Evidence
    from goldkey.labels.result import LabelResult

_WHOLE_MATRIX_ROWS, _WHOLE_MATRIX_COLUMNS, _CORNER = 30, 10, 8
_ALL_PAIRS_UP_TO, _PAIRS_AT_EACH_END = 40, 10
_LINE_WIDTH = 100


def labels_text(result: "LabelResult", everything: bool = False) -> str:
    """`everything` lists every pair and every case of the diagnosis, however many."""
    sections = [
        "\n".join(map(printable, [*headline(result), *diagnosis_lines(result, everything)])),
        input_lines(result.inputs),
        _sources(result, everything),
        *_matrices(result),
        _pairs(result, everything),
        "\n".join(map(_evidence, result.explanations)),
        "\n".join(map(printable, figure_lines(result))),
        printable(result.signature),
    ]
    return "\n\n".join(filter(None, sections))


def _sources(result: "LabelResult", everything: bool) -> str:
    if not result.sources or (len(result.sources) > _ALL_PAIRS_UP_TO and not everything):
        return ""
    rows = [(topic, origin_text(origin)) for topic, origin in result.sources.items()]
    return text_table(["Topic", "Text from"], rows, "<", widest=70)


def _matrices(result: "LabelResult") -> list[str]:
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
    result: "LabelResult", title: str, rows: Sequence[int], columns: Sequence[int], marked: bool
) -> str:
    largest = result.matrix.max()

    def cell(row: int, column: int) -> str:
        text = score_text(result.matrix[row, column], largest)
        is_mapped = marked and result.pairs[row].topic == result.topics[column]
        return f"[{text}]" if is_mapped else f"{text} " if marked else text

    width = (_LINE_WIDTH - 10) // len(columns) - 2
    header = ["Cluster", *(shortened(result.topics[column], width) for column in columns)]
    body = [[result.clusters[row], *(cell(row, column) for column in columns)] for row in rows]
    return f"{title}\n{text_table(header, body, '<>')}"


def _pairs(result: "LabelResult", everything: bool) -> str:
    header = ["Cluster", "Topic", "Score", "Rank", "Margin", "Runner-up"]
    # The original method keeps the original table.
    has_status = result.mapping_name != ONE_TO_ONE
    header += ["Status"] if has_status else []
    largest = result.matrix.max()

    def row(pair: Pair) -> list[str]:
        return [
            pair.cluster,
            pair.topic or "(unmatched)",
            score_text(pair.score, largest),
            number(pair.rank),
            score_text(pair.margin, largest),
            pair.runner_up or "–",
            *([result.status[pair.cluster]] if has_status else []),
        ]

    title = MAPPING_TITLES[result.mapping_name]
    if everything or len(result.pairs) <= _ALL_PAIRS_UP_TO:
        rows = list(map(row, result.pairs))
    else:
        ends = _PAIRS_AT_EACH_END
        title += f": the {ends} widest and {ends} narrowest margins (--all lists every pair)"
        mapped = (pair for pair in result.pairs if pair.margin is not None)
        by_margin = sorted(mapped, key=lambda pair: -(pair.margin or 0))
        rows = list(map(row, by_margin[:ends]))
        if len(by_margin) > 2 * ends:
            rows.append(["…", *[""] * (len(header) - 1)])
        rows += map(row, by_margin[ends:][-ends:])
    return f"{title}\n{text_table(header, rows, '<<>>><', widest=32)}"


def _evidence(evidence: "Evidence") -> str:
    role = "mapped" if evidence.mapped else "nearest rival"
    score = score_text(evidence.score, evidence.score)
    lines = [f"Cluster {evidence.cluster} and {evidence.topic} ({role}): {score}"]
    for kind in ("descriptive", "discriminating"):
        if phrases := getattr(evidence, kind):
            parts = (f"{text} ({score_text(n, evidence.score or n)})" for text, n in phrases)
            lines.append(f"  {kind}: {', '.join(parts)}")
    return "\n".join(map(printable, lines))
