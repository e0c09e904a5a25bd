"""Reading a sheet that `goldkey sample` wrote and someone has marked."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

import polars as pl

from goldkey.errors import InputError, counted, option, quoted
from goldkey.sheets.code import Code, checksum
from goldkey.tables.files import is_path
from goldkey.tables.load import table_of_data
from goldkey.tables.names import column_key
from goldkey.tables.options import ReadOptions
from goldkey.tables.table import Table

ITEM, MARK, CODE = "item", "mark", "sample_code"
_CODE_KEY = column_key(CODE)
_UNLIKELY_Z = 4
"""Random gaps pass each test of them in all but 1 of 15,000 sheets."""


@dataclass(frozen=True, eq=False)
class MarkSheet:
    table: Table
    """As it was read, with every column."""
    codes: list[Code]
    marks: list[str]
    """Each row's mark as it was typed; empty for none."""
    notes: tuple[str, ...]

    @property
    def marked(self) -> Table:
        """The rows that have a mark, with each `item` spelled as it was drawn."""
        cells = {ITEM: [code.key for code in self.codes], MARK: self.marks}
        rows = [row for row, mark in enumerate(self.marks) if mark]
        lines = (
            self.table.lines if self.table.lines is not None else [*range(1, len(self.table) + 1)]
        )
        return replace(self.table, data=cells, lines=lines).take(rows)


def is_sheet(table: Table) -> bool:
    return bool(table.columns_named([_CODE_KEY]))


def open_sheet(source: Any, reading: ReadOptions) -> MarkSheet:
    """From a path or a data frame."""
    if is_path(source):
        return read_sheet(reading.open(source).table([ITEM, MARK, _CODE_KEY]))
    return read_sheet(table_of_data(source, "the sheet"))


def read_sheet(table: Table, truth: str | None = None) -> MarkSheet:
    """`truth` names the column of marks, if that is not `mark`."""
    if not (is_sheet(table) and table.columns_named([ITEM]) and len(table)):
        raise InputError(f"{table.name} needs the {ITEM} and {CODE} cells from goldkey sample")
    column, codes = table.columns_named([_CODE_KEY])[0], dict[str, Code]()
    for row, cell in enumerate(table.cells(column)):
        if (code := Code.parse(str(cell))) is None:
            raise table.bad_cell(row, column, "restore the code that was there, or remove the row")
        if codes.setdefault(code.key, code) is not code:
            raise table.bad_cell(row, column, "an earlier row has the same code, so remove one")
    marks = table.text(table.column(truth or MARK, "truth")).str.strip_chars().to_list()
    return MarkSheet(table, [*codes.values()], marks, _retyped_items(table, [*codes.values()]))


def _retyped_items(table: Table, codes: Sequence[Code]) -> tuple[str, ...]:
    """A spreadsheet may turn `007` into 7, which the code undoes. A row pulled apart is lost."""
    cells = table.text(table.column(ITEM, "item")).to_list()
    changed = [row for row, code in enumerate(codes) if checksum(cells[row]) != code.shown]
    written = {codes[row].shown for row in changed}
    if moved := [row for row in changed if checksum(cells[row]) in written]:
        raise InputError(
            f"{table.where(moved[0])}: {quoted(cells[moved[0]])} stands beside another item's "
            f"{CODE}; undo the sorting, and sort all the columns together"
        )
    return tuple(
        f"{table.where(row)}: the item has changed to {quoted(cells[row])} ({len(changed):,} in "
        "all); each mark counts for the item that was drawn"
        for row in changed[:1]
    )


def marked_codes(sheets: Sequence[MarkSheet], of_names: bool = False) -> list[Code]:
    """The rows that anyone has marked, of sheets that must be copies of one sample."""
    first = sheets[0]
    if of_names == bool(first.codes[0].population):
        kind = "ranked items, for roc --gold" if of_names else "names, for clusters --marks"
        raise InputError(f"{first.table.name} is a sheet of {kind}")
    marked: dict[str, Code] = {}
    for sheet in sheets:
        name, given = sheet.table.name, {mark.lower() for mark in sheet.marks if mark}
        if not given:
            raise InputError(f"{name} has no marks yet; write Y or N in its column {MARK!r}")
        if len(given) == 1 and len(sheet.marked) < sheet.codes[0].size:
            raise InputError(
                f"{name}: every mark is {quoted(given.pop())}, so the unmarked rows cannot be "
                "random ones; mark the rows in their order, each with Y or N"
            )
        known = {code.key: code for code in first.codes} | marked
        for code, mark in zip(sheet.codes, sheet.marks, strict=True):
            if code.sample != first.codes[0].sample or known.get(code.key, code) != code:
                raise InputError(
                    f"{name} and {first.table.name} hold different samples; give copies of one "
                    f"sheet, and add to it with goldkey sample {option('after')}"
                )
            if mark:
                marked[code.key] = code
    return list(marked.values())


def chances(sheets: Sequence[MarkSheet], listed: pl.Series) -> tuple[dict[str, float], list[str]]:
    """Each marked item's probability of having been drawn and then marked; and notes.

    `listed` has the items of the lists that are to be judged.
    """
    marked, name = marked_codes(sheets), sheets[0].table.name
    notes = _check_population(sheets[0], listed)
    rounds: dict[int, list[Code]] = defaultdict(list)
    for code in marked:
        rounds[code.round].append(code)
    if sum(codes[0].round_size for codes in rounds.values()) != (size := marked[0].size):
        raise InputError(
            f"{name}: a whole round of the sample has no marks; "
            "mark its rows, or give the sheet of the round before"
        )
    for codes in rounds.values():
        _require_random_gaps(codes, name)
    if blanks := size - len(marked):
        notes.append(
            f"{name} has no mark in {counted(blanks, 'row')} of {size:,}; the estimates hold if "
            "those were left at random, and not for being hard or wrong"
        )
    return {x.key: x.chance * (len(rounds[x.round]) / x.round_size) for x in marked}, notes


def _check_population(sheet: MarkSheet, listed: pl.Series) -> list[str]:
    """An item that had no chance of being drawn is one that the marks say nothing about."""
    name, population = sheet.table.name, sheet.codes[0].population
    drawn = pl.Series([code.key for code in sheet.codes])
    absent = drawn.filter(~drawn.is_in(listed.filter(listed.is_in(drawn.implode())).implode()))
    if len(absent):
        absent = absent.filter(
            ~absent.str.to_lowercase().is_in(listed.str.to_lowercase().implode())
        )
    if len(listed) + len(absent) > population:
        raise InputError(
            f"the lists hold items that were not among the {population:,} that {name} was drawn "
            f"from; add a round for these lists with goldkey sample {option('after', name)}"
        )
    return [
        f"no list holds {len(absent):,} of the items in {name}, such as {quoted(item)}; the "
        "estimates hold only if the lists are part of those that the sample was drawn from"
        for item in absent[:1]
    ]


def _require_random_gaps(marked: Sequence[Code], name: str) -> None:
    """Wilcoxon's rank-sum test of a round's marked rows against its other rows."""
    count, size = len(marked), marked[0].round_size
    error = math.sqrt((size - count) * (size + 1) / (12 * count))
    mean_places = {
        "the rankings": fmean(code.place_by_chance for code in marked),
        "the alphabet": fmean(code.place_by_key for code in marked),
    }
    for order, mean in mean_places.items():
        if abs(mean - (size - 1) / 2) > _UNLIKELY_Z * error:
            raise InputError(
                f"{name}: the {size - count:,} unmarked rows are not random ones, but follow "
                f"{order}; mark them too, each with Y or N"
            )
