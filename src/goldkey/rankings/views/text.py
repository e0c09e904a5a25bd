"""A ranking evaluation for the terminal: the verdict, then tables and a character plot."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import TYPE_CHECKING

import numpy as np

from goldkey.display.table import DisplayTable
from goldkey.display.text import input_lines, printable, shortened
from goldkey.rankings.views import tables
from goldkey.rankings.views.verdict import label, main_columns, summary_lines, verdict_lines

if TYPE_CHECKING:
    from goldkey.rankings.result import RankingResult

_COLUMNS, _ROWS = 51, 17
_MARKERS = "●ox+"
_WIDTH, _WIDEST_CELL = 100, 60
_MOST_GROUPS = 10


def ranking_text(result: RankingResult, everything: bool) -> str:
    """More rankings than the plot can draw get only the main figures, unless `everything`."""
    count = len(tables.distinct_rankings(result))
    sections = [
        input_lines(result.inputs),
        _paragraph(verdict_lines(result)),
        tables.leaderboard_table(result).text(_WIDEST_CELL),
        _paragraph(summary_lines(result)),
    ]
    if result.strata:
        title = printable(tables.strata_title(result))
        sections.append(f"{title}\n{tables.strata_table(result).text()}")
    if result.blend:
        method = f"The blend is judged by {result.blend.folds}-fold cross-validation."
        weights = tables.blend_table(result.blend.weights).text(_WIDEST_CELL)
        sections.append(f"{method}\nIts weights, on standardised signed logarithms:\n{weights}")
    if count > len(_MARKERS) and not everything:
        pairs = f"the {len(result.comparisons):,} pairs"
        pairs += f" ({math.comb(count, 2):,} distinct)" * (count < len(result.rankings))
        sections.append(f"--all adds the other figures, and tests of {pairs}.")
    else:
        sections += _details(result, everything)
    return "\n\n".join(filter(None, [*sections, printable(result.signature)]))


def _paragraph(lines: Iterable[str]) -> str:
    return "\n".join(
        textwrap.fill(printable(line), _WIDTH, subsequent_indent="  ", break_on_hyphens=False)
        for line in lines
    )


def _details(result: RankingResult, everything: bool) -> Iterator[str]:
    if len(tables.distinct_rankings(result)) > 1:
        for column in main_columns(result) if everything else [result.settings.by]:
            table = tables.paired_table(result, column).text(_WIDEST_CELL)
            tests = tables.test_names(result, [column])
            yield f"Paired tests of {label(result, column)} ({tests})\n{table}"
    if everything:
        yield from _turned(tables.interval_table(result), "Main figures")
    yield from _turned(tables.figure_table(result, tables.other_columns(result)), "Other figures")
    if cuts := tables.cut_table(result):
        yield cuts.text(_WIDEST_CELL)
    if result.groups and (everything or len(result.groups.table) <= _MOST_GROUPS):
        yield tables.group_table(result).text()
    if result.best.auc is not None and not result.groups:
        yield _plot(result)


def _turned(table: DisplayTable, corner: str) -> Iterator[str]:
    """With a column for each ranking, and a few of those at a time."""
    for start in range(0, len(table.rows), len(_MARKERS)):
        part = table.rows[start : start + len(_MARKERS)]
        header, *rows = zip([corner, *table.header[1:]], *part, strict=True)
        yield DisplayTable(header, rows, table.note).text()


def _plot(result: RankingResult) -> str:
    grid, board = np.full((_ROWS, _COLUMNS), " "), tables.distinct_rankings(result)

    def draw(x: np.ndarray, y: np.ndarray, marker: str) -> None:
        along = np.linspace(0, x[-1] + y[-1], 8 * _COLUMNS)
        columns = np.interp(along, x + y, x * (_COLUMNS - 1)).round().astype(int)
        rows = np.interp(along, x + y, y * (_ROWS - 1)).round().astype(int)
        grid[rows, columns] = marker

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
