"""A label evaluation in words and text tables."""

from collections.abc import Iterable, Sequence

from goldkey.display.text import number, p_value, printable, shortened, text_table
from goldkey.errors import counted
from goldkey.labels.figures import ComparisonFigures, Evidence, LabelFigures
from goldkey.labels.verdict import Pair

_WHOLE_MATRIX_ROWS, _WHOLE_MATRIX_COLUMNS, _CORNER = 30, 10, 8
_ALL_PAIRS_UP_TO, _PAIRS_AT_EACH_END = 40, 10
_LINE_WIDTH = 100
_NAMES_SHOWN = 6


def labels_text(result: LabelFigures, everything: bool = False) -> str:
    """`everything` lists every pair and every case of the diagnosis, however many."""
    sections = [
        _sources(result, everything),
        *_matrices(result),
        _pairs(result, everything),
        "\n".join(map(_evidence, result.explanations)),
        "\n".join(map(printable, [*figure_lines(result), *diagnosis_lines(result, everything)])),
        printable(result.signature),
    ]
    return "\n\n".join(filter(None, sections))


def figure_lines(result: LabelFigures) -> list[str]:
    first = sum(bool(pair.score) and pair.rank == 1 for pair in result.pairs)
    lines = [
        f"Accuracy: {result.accuracy:.2%} "
        f"(evenly spread cells would give {result.even_spread:.2%})",
        f"Mapped to their own best topic: {first:,} of {counted(len(result.pairs), 'cluster')} "
        f"(mean reciprocal rank {result.mean_reciprocal_rank:.3f})",
    ]
    if result.cell_auc is not None:
        caveat = " (optimistic: the mapping chose those cells)" if result.is_automatic else ""
        lines.append(f"AUC of mapped against unmapped cells: {result.cell_auc:.3f}{caveat}")
    if chance := result.chance:
        verdict = "better than chance" if chance.p < 0.05 else "not shown to be better than chance"
        lines.append(
            f"Labels dealt at random give {chance.expected_accuracy:.2%} "
            f"({counted(chance.shuffles, 'shuffle')}): these are {verdict}, p = {p_value(chance.p)}"
        )
    return lines


def diagnosis_lines(result: LabelFigures, everything: bool = False) -> list[str]:
    def some(names: Iterable[str], separator: str = ", ", most: int = _NAMES_SHOWN) -> str:
        names = list(names)
        shown = names if everything else names[:most]
        rest = f" and {len(names) - len(shown):,} more" if len(shown) < len(names) else ""
        return separator.join(shown) + rest

    def groups(cases: dict[str, tuple[str, ...]]) -> str:
        return some((f"{name} ({some(parts)})" for name, parts in cases.items()), "; ", 3)

    found = result.diagnosis
    lines = {
        "Junk clusters, which match no topic": some(found.junk),
        "Missing topics, which no cluster matches": some(found.missing),
        "Clusters that fuse topics": groups(found.fused),
        "Topics split over clusters": groups(found.split),
    }
    faults = [f"{fault}: {cases}" for fault, cases in lines.items() if cases]
    return faults or ["No junk clusters, and no missing, fused or split topics"]


def origin_text(origin: dict[str, object]) -> str:
    if "page" in origin:
        return f"{origin['page']}, revision {origin['revision']}"
    return f"{origin['synset']}: {origin['gloss']}"


def _sources(result: LabelFigures, everything: bool) -> str:
    if not result.sources or (len(result.sources) > _ALL_PAIRS_UP_TO and not everything):
        return ""
    rows = [(topic, origin_text(origin)) for topic, origin in result.sources.items()]
    return text_table(["Topic", "Text from"], rows, "<", widest=70)


def _matrices(result: LabelFigures) -> list[str]:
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
    result: LabelFigures, title: str, rows: Sequence[int], columns: Sequence[int], marked: bool
) -> str:
    def cell(row: int, column: int) -> str:
        text = number(result.matrix[row, column])
        is_mapped = marked and result.pairs[row].topic == result.topics[column]
        return f"[{text}]" if is_mapped else f"{text} " if marked else text

    width = (_LINE_WIDTH - 10) // len(columns) - 2
    header = ["Cluster", *(shortened(result.topics[column], width) for column in columns)]
    body = [[result.clusters[row], *(cell(row, column) for column in columns)] for row in rows]
    return f"{title}\n{text_table(header, body, '<>')}"


def _pairs(result: LabelFigures, everything: bool) -> str:
    def row(pair: Pair) -> list[str]:
        topic, rival = pair.topic or "(unmatched)", pair.runner_up or "–"
        return [pair.cluster, topic, *map(number, (pair.score, pair.rank, pair.margin)), rival]

    title = "Best one-to-one mapping" if result.is_automatic else "Your mapping"
    rows = list(map(row, result.pairs))
    if len(rows) > _ALL_PAIRS_UP_TO and not everything:
        ends = _PAIRS_AT_EACH_END
        title += f": the {ends} widest and {ends} narrowest margins (--all lists every pair)"
        mapped = (pair for pair in result.pairs if pair.margin is not None)
        rows = list(map(row, sorted(mapped, key=lambda pair: -(pair.margin or 0))))
        if len(rows) > 2 * ends:
            rows[ends:-ends] = [["…", *[""] * 5]]
    header = ["Cluster", "Topic", "Score", "Rank", "Margin", "Runner-up"]
    lines = [title, text_table(header, rows, "<<>>><", widest=32)]
    taken = set(result.mapping.values())
    if spare := [topic for topic in result.topics if topic not in taken]:
        names = printable(", ".join(spare)) if everything else shortened(", ".join(spare), 70)
        lines.append(f"{counted(len(spare), 'topic')} without a cluster: {names}")
    return "\n".join(lines)


def _evidence(evidence: Evidence) -> str:
    role = "mapped" if evidence.mapped else "nearest rival"
    lines = [f"Cluster {evidence.cluster} and {evidence.topic} ({role}): {number(evidence.score)}"]
    for kind in ("descriptive", "discriminating"):
        if phrases := getattr(evidence, kind):
            lines.append(f"  {kind}: " + ", ".join(f"{text} ({number(n)})" for text, n in phrases))
    return "\n".join(map(printable, lines))


def comparison_cells(comparison: ComparisonFigures) -> tuple[list[str], list[list[str]]]:
    renamed = {"mean_reciprocal_rank": "MRR", "cell_auc": "Cell AUC", "p": "p"}
    rows = comparison.rows()
    header = [renamed.get(key, key.replace("_", " ").capitalize()) for key in rows[0]]
    for row in rows:
        row.update({key: f"{row[key]:.2%}" for key in ("accuracy", "even_spread")})
    return header, [[v if isinstance(v, str) else number(v) for v in row.values()] for row in rows]


def comparison_text(comparison: ComparisonFigures, everything: bool = False) -> str:
    """`everything` puts each set's own evaluation ahead of the table."""
    details = [
        f"{printable(result.name)}\n\n{labels_text(result, everything)}"
        for result in comparison.results
        if everything or result.explanations
    ]
    table = text_table(*comparison_cells(comparison), "<>")
    return "\n\n".join([*details, table, printable(comparison.signature)])
