"""Reading a sheet that `goldkey sample` wrote and someone has marked."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import polars as pl

from goldkey.errors import InputError, counted, option, quoted
from goldkey.sheets.code import Code, checksum
from goldkey.tables.table import Table

ITEM, MARK, CODE = "item", "mark", "sample_code"
_UNLIKELY_Z = 4
"""Random gaps pass each test of them in all but 1 of 15,000 sheets."""


@dataclass(frozen=True, eq=False)
class Sheet:
    table: Table
    """As it was read, with every column."""
    codes: list[Code]
    marks: pl.Series
    """Each row's mark as it was typed; empty for none."""
    notes: tuple[str, ...]

    @property
    def marked(self) -> Table:
        """The rows that have a mark, with each `item` spelled as it was drawn."""
        has_mark, lines = self.marks != "", self.table.lines
        frame = pl.DataFrame({ITEM: [code.key for code in self.codes], MARK: self.marks})
        if lines is None:  # So that an error still names the right row.
            lines = pl.int_range(1, len(frame) + 1, eager=True)
        return replace(self.table, frame=frame.filter(has_mark), lines=lines.filter(has_mark))


def is_sheet(table: Table) -> bool:
    return bool(table.columns_named(["sample code"]))


def read_sheet(table: Table, truth: str | None = None) -> Sheet:
    """`truth` names the column of marks, if that is not `mark`."""
    if not is_sheet(table):
        raise InputError(f"{table.name} has no column {CODE!r}; give a sheet from goldkey sample")
    column = table.only(table.columns_named(["sample code"]), "gold") or CODE
    parsed = [Code.parse(text) for text in table.text(column)]
    remedy = "restore the code that goldkey wrote there, or remove the row"
    table.refuse(pl.Series([code is None for code in parsed], dtype=pl.Boolean), column, remedy)
    codes = [code for code in parsed if code]
    if not codes:
        raise InputError(f"{table.name} has no rows")
    is_repeat = ~pl.Series([code.key for code in codes]).is_first_distinct()
    table.refuse(is_repeat, column, "an earlier row has the same item, so remove one")
    marks = table.text(table.column(truth or MARK, "truth")).str.strip_chars()
    return Sheet(table, codes, marks, _retyped_items(table, codes))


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


def marked_codes(sheets: Sequence[Sheet]) -> list[Code]:
    """The rows that anyone has marked, of sheets that must be copies of one sample."""
    first = sheets[0]
    marked: dict[str, Code] = {}
    for sheet in sheets:
        name, given = sheet.table.name, set(sheet.marks.str.to_lowercase()) - {""}
        if not given:
            raise InputError(f"{name} has no marks yet; write Y or N in its column {MARK!r}")
        if len(given) == 1 and len(sheet.marked.frame) < sheet.codes[0].size:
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


def chances(sheets: Sequence[Sheet], listed: pl.Series) -> tuple[dict[str, float], list[str]]:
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
    return {x.key: x.chance * len(rounds[x.round]) / x.round_size for x in marked}, notes


def _check_population(sheet: Sheet, listed: pl.Series) -> list[str]:
    """An item that had no chance of being drawn is one that the marks say nothing about."""
    name, population = sheet.table.name, sheet.codes[0].population
    if not population:
        raise InputError(f"{name} is a sheet of names; give it to goldkey clusters --marks")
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
