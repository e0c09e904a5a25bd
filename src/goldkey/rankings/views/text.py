"""A ranking evaluation for the terminal: the verdict, then tables and a character plot."""

import math
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, zip_longest

import numpy as np

from goldkey.display.text import input_lines, shortened, text_table
from goldkey.printable import printable
from goldkey.rankings.evaluation import Evaluation
from goldkey.rankings.figures import Column
from goldkey.rankings.views import cells
from goldkey.rankings.views.verdict import summary_lines, verdict_lines
from goldkey.tables.inputs import InputSummary

_COLUMNS, _ROWS = 51, 17
_MARKERS = "●ox+"
_WIDTH = 100
_MOST_GROUPS = 10


def ranking_text(
    result: Evaluation, inputs: Sequence[InputSummary], signature: str, everything: bool
) -> str:
    """More rankings than the plot can draw get only the main figures, unless `everything`."""
    count = len(cells.distinct_rankings(result))
    is_brief = count > len(_MARKERS) and not everything
    sections = [
        input_lines(inputs),
        _paragraph(verdict_lines(result)),
        text_table(*cells.leaderboard_cells(result), "<>", widest=60),
        _paragraph(summary_lines(result)),
        *_strata(result),
        *_blend(result),
    ]
    if is_brief:
        sections.append(f"--all adds the other figures, and tests of {_pairs(result, count)}.")
    else:
        sections += _details(result, everything)
    return "\n\n".join(filter(None, [*sections, printable(signature)]))


def _pairs(result: Evaluation, distinct: int) -> str:
    pairs = f"the {len(result.comparisons):,} pairs"
    if distinct == len(result.rankings):
        return pairs
    return f"{pairs} ({math.comb(distinct, 2):,} distinct)"


def _paragraph(lines: Iterable[str]) -> str:
    return "\n".join(
        textwrap.fill(printable(line), _WIDTH, subsequent_indent="  ", break_on_hyphens=False)
        for line in lines
    )


def _details(result: Evaluation, everything: bool) -> Iterator[str]:
    main = cells.main_columns(result)
    if len(cells.distinct_rankings(result)) > 1:
        for column in main if everything else main[:1]:
            table = text_table(*cells.paired_cells(result, column), "<<>>>><", widest=60)
            yield f"{cells.test_title(result, column)}\n{table}"
    if everything:
        yield from _wrapped(result, list(filter(result.has_interval, main)), intervals=True)
    yield from _other_figures(result)
    if result.groups and (everything or len(result.groups.table) <= _MOST_GROUPS):
        yield text_table(*cells.group_cells(result), "<<>")
    if result.best.auc is not None and not result.groups:
        yield _plot(result)


def _other_figures(result: Evaluation) -> Iterator[str]:
    """One table with a column for each ranking, if that fits the width."""
    kinds = cells.other_columns(result)
    header, rows = cells.figure_cells(result, list(chain(*kinds)))
    titles, *figures = zip(["Other figures", *header[1:]], *rows, strict=True)
    table = text_table(titles, figures, "<")
    if max(map(len, table.splitlines())) <= _WIDTH:
        yield table
    else:
        for columns in kinds:
            yield from _wrapped(result, columns)


def _wrapped(result: Evaluation, columns: list[Column], intervals: bool = False) -> Iterator[str]:
    """As few tables as fit the width, of about equal size."""

    def table(part: list[Column]) -> str:
        return text_table(*cells.figure_cells(result, part, part if intervals else ()), "<>")

    for count in range(1, len(columns) + 1):
        size = -(-len(columns) // count)
        tables = [table(columns[start : start + size]) for start in range(0, len(columns), size)]
        if size == 1 or max(text.index("\n") for text in tables) <= _WIDTH:
            yield from tables
            return


def _strata(result: Evaluation) -> Iterator[str]:
    if result.strata:
        title = cells.strata_title(result)
        if len(cells.distinct_rankings(result)) > 1:
            title += " (* leads; † significantly worse)"
        yield f"{printable(title)}\n{text_table(*cells.strata_cells(result), '<>')}"


def _blend(result: Evaluation) -> Iterator[str]:
    if result.blend:
        weights = ", ".join(map(" ".join, cells.blend_cells(result.blend.weights).rows))
        yield _paragraph(
            [
                f"The blend is judged by {result.blend.folds}-fold cross-validation.",
                f"Its weights, on standardised signed logarithms: {weights}",
            ]
        )


def _plot(result: Evaluation) -> str:
    grid, board = np.full((_ROWS, _COLUMNS), " "), cells.distinct_rankings(result)

    def draw(x: np.ndarray, y: np.ndarray, marker: str) -> None:
        along = np.linspace(0, x[-1] + y[-1], 8 * _COLUMNS)
        columns, rows = (np.interp(along, x + y, axis) for axis in (x, y))
        grid[
            (rows * (_ROWS - 1)).round().astype(int), (columns * (_COLUMNS - 1)).round().astype(int)
        ] = marker

    grid[np.arange(_ROWS), np.linspace(0, _COLUMNS - 1, _ROWS).round().astype(int)] = "·"
    shown = list(zip(_MARKERS, board, strict=False))
    for marker, title in reversed(shown):
        draw(*result.study.roc(board[title].name), marker)

    legend = [f"{marker} {shortened(title, 30)}" for marker, title in shown]
    if hidden := len(board) - len(shown):
        legend.append(f"  ({hidden} more in --plot)")
    legend += ["· chance", "┌ best case: left and top edges", "┘ worst case: bottom and right"]
    ticks = {0: "1.0", _ROWS // 2: "0.5", _ROWS - 1: "0.0"}
    rows = [
        f"{ticks.get(number, ''):3} │{''.join(row)}│  {key}".rstrip()
        for number, (row, key) in enumerate(zip_longest(grid[::-1], legend, fillvalue=""))
    ]
    axis = f"0.0{'false positive rate':^{_COLUMNS - 4}}1.0"
    rule = "─" * _COLUMNS
    return "\n".join(["True positive rate", f"    ┌{rule}┐", *rows, f"    └{rule}┘", f"    {axis}"])
