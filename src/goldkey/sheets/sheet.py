"""Reading a sheet that `goldkey sample` wrote and someone has marked."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from goldkey.arguments import is_path
from goldkey.errors import InputError, counted, option, quoted
from goldkey.sheets.code import Code, checksum
from goldkey.tables.input_file import ReadOptions
from goldkey.tables.load import table_of_data
from goldkey.tables.names import MARKS, column_key
from goldkey.tables.table import Table

NAME, ITEM, MARK, CONTEXT, CODE = "name", "item", "mark", "context", "sample_code"
_UNLIKELY_Z = 4
"""A random choice passes `are_random` in all but 1 of 15,000 tries."""


class MarkSheet(NamedTuple):
    table: Table
    """As it was read, with every column."""
    codes: list[Code]
    marked: Table
    """The rows that have a mark, with each one's key as its `item`. It has all the notes."""


def is_sheet(table: Table) -> bool:
    return bool(table.columns_named([column_key(CODE)]))


def open_sheet(source: Any, reading: ReadOptions) -> MarkSheet:
    """From a path or a data frame."""
    if is_path(source):
        return read_sheet(reading.open(source).table([ITEM, MARK, column_key(CODE)]))
    return read_sheet(table_of_data(source, "the sheet"))


def read_sheet(table: Table, truth: str | None = None) -> MarkSheet:
    """`truth` names the column of marks, if that is not `mark`."""
    if not (is_sheet(table) and table.columns_named([ITEM]) and len(table)):
        raise InputError(f"{table.name} needs the {ITEM} and {CODE} cells from goldkey sample")
    column, by_key = table.column(CODE, "gold"), dict[str, Code]()
    for row, cell in enumerate(table.cells(column)):
        if (code := Code.parse(str(cell))) is None:
            raise table.bad_cell(row, column, "restore the code that was there, or remove the row")
        if by_key.setdefault(code.key, code) is not code:
            raise table.bad_cell(row, column, "an earlier row has the same code, so remove one")
    codes = list(by_key.values())
    marks = table.text(table.column(truth or MARK, "truth")).str.strip_chars().to_list()
    lines = list(range(1, len(table) + 1)) if table.lines is None else table.lines
    notes = *table.notes, *_retyped_items(table, codes)
    keyed = replace(table, data={ITEM: list(by_key), MARK: marks}, lines=lines, notes=notes)
    return MarkSheet(table, codes, keyed.take([row for row, mark in enumerate(marks) if mark]))


def _retyped_items(table: Table, codes: Sequence[Code]) -> list[str]:
    """A spreadsheet may turn `007` into 7, which the code undoes. A row pulled apart is lost."""
    cells = table.text(column := table.column(ITEM, "item")).to_list()
    changed = [row for row, code in enumerate(codes) if checksum(cells[row]) != code.shown]
    written = {codes[row].shown for row in changed}
    if moved := [row for row in changed if checksum(cells[row]) in written]:
        remedy = "that is another row's, so undo the sorting, and sort all the columns together"
        raise table.bad_cell(moved[0], column, remedy)
    remedy = f"({len(changed):,} in all); each mark counts for the item that was drawn"
    return [f"{table.where(x)}: the item is now {quoted(cells[x])} {remedy}" for x in changed[:1]]


def marked_codes(sheets: Sequence[MarkSheet], of_names: bool = False) -> list[Code]:
    """The rows that anyone has marked, of sheets that must be copies of one sample."""
    first, known = sheets[0].codes[0], dict[str, Code]()
    if of_names == bool(first.population):
        kind = "ranked items, for roc --gold" if of_names else "names, for clusters --marks"
        raise InputError(f"{sheets[0].table.name} is a sheet of {kind}")
    for table, codes, marked in sheets:
        if not (given := {mark.lower() for mark in marked.cells(MARK)}):
            raise InputError(f"{table.name} has no marks yet; write Y or N in its column {MARK!r}")
        meanings = {MARKS.get(mark, mark) for mark in given}
        if len(meanings) == 1 and len(marked) < first.size:
            raise InputError(
                f"{table.name}: every mark is {quoted(min(given))}, so the unmarked rows cannot be "
                "random ones; mark the rows in their order, each with Y or N"
            )
        if meanings == {False} and not of_names and len(sheets) == 1:
            raise InputError(
                f"{table.name} has no Y, so nothing tells a good ranking from a bad one; "
                f"to mark more, use goldkey sample {option('after', table.name)}"
            )
        if any(x.sample != first.sample or known.setdefault(x.key, x) != x for x in codes):
            raise InputError(
                f"{table.name} and {sheets[0].table.name} hold different samples; give copies of "
                f"one sheet, and add to it with goldkey sample {option('after')}"
            )
    keys = {key for sheet in sheets for key in sheet.marked.frame[ITEM]}
    return [known[key] for key in sorted(keys)]


def chances(
    marked: Sequence[Code], name: str, found: int, others: int, notes: list[str]
) -> list[float]:
    """Each marked item's probability of having been drawn and then marked.

    The lists that are to be judged hold `found` of the marked items, and some `others`.
    """
    size, population, _ = marked[0].sample
    # The marks say nothing of an item that had no chance of being drawn.
    if len(marked) + others > population:
        raise InputError(
            f"the lists hold items that were not among the {population:,} that {name} was drawn "
            f"from; add a round for these lists with goldkey sample {option('after', name)}"
        )
    if absent := len(marked) - found:
        caveat = "the estimates hold only if the lists are part of those that it was drawn from"
        notes.append(f"no list holds {absent:,} of the items in {name}; {caveat}")
    if blanks := size - len(marked):
        caveat = "the estimates hold if those were left at random, and not for being hard or wrong"
        notes.append(f"{name} has no mark in {counted(blanks, 'row')} of {size:,}; {caveat}")

    sizes = {code.round: code.round_size for code in marked}
    if sum(sizes.values()) != size:
        remedy = "mark its rows, or give the sheet of the round before"
        raise InputError(f"{name}: a whole round of the sample has no marks; {remedy}")
    shares = {n: _marked_share([x for x in marked if x.round == n], name) for n in sizes}
    return [code.chance * shares[code.round] for code in marked]


def _marked_share(marked: Sequence[Code], name: str) -> float:
    """Of one round's rows, if its gaps may be random."""
    by_chance, by_key = [x.place_by_chance for x in marked], [x.place_by_key for x in marked]
    for order, places in ("the rankings", by_chance), ("the alphabet", by_key):
        if not are_random(places, marked[0].round_size):
            remedy = "mark them too, each with Y or N"
            raise InputError(f"{name}: the unmarked rows follow {order}, not chance; {remedy}")
    return len(marked) / marked[0].round_size


def are_random(places: ArrayLike, size: int) -> bool:
    """Wilcoxon's rank-sum test of some of the places from 0 to `size` − 1, against the others."""
    variance = (size - np.size(places)) * (size + 1) / (12 * np.size(places))
    return bool(abs(np.asarray(places).mean() - (size - 1) / 2) <= _UNLIKELY_Z * variance**0.5)
