"""Frequency lists that name no columns: on each line an item, and its count before or after it."""

import re
from itertools import pairwise
from typing import NamedTuple

import polars as pl

from goldkey.collocations.readers.counts import MOST_COUNT
from goldkey.collocations.readers.frequencies import (
    ENOUGH,
    FREQUENCY_NAMES,
    SAMPLE_LINES,
    FrequencyList,
    checked_list,
    is_short,
)
from goldkey.corpus.readers.table import KNOWN_NAMES as TEXT_NAMES
from goldkey.corpus.tagsets import are_tags
from goldkey.errors import InputError, option, quoted
from goldkey.tables.input_file import InputFile
from goldkey.tables.inputs import InputSummary

_LONGEST_LINE, _MOST_TITLES, _MOST_CLASSES = 300, 3, 100
# Also as pandas and R write whole numbers: 500.0, 1e+05.
_NUMBER = r"(?P<count>\d+(?:\.0+)?|\d{1,3}(?:,\d{3})+|\d(?:\.\d+)?[eE]\+?\d\d?)"
_GAP = r"(?P<gap>\s*[;,]\s*|\s+)"
# The count last, or first as `uniq -c` writes it.
_LAYOUTS = (
    re.compile(rf'^\s*(?P<ngram>\S.*?){_GAP}"?{_NUMBER}"?\s*$'),
    re.compile(rf"^\s*{_NUMBER}{_GAP}(?P<ngram>\S.*?)\s*$"),
)
_WORDS_IN_COLUMNS = re.compile(r"(?!\d+\t)\S+(?:\t(?!\d+(?:\.\d+)?(?:\t|$))\S+)+")


class _Sample(NamedTuple):
    """The first lines of a list that fit its layout, and the number of titles above them."""

    matches: list[re.Match[str]]
    titles: int = 0


def is_bare_list(file: InputFile) -> bool:
    """Lines of a short item and a number that is neither an id nor a class."""
    matches = _sample(file).matches
    if len(matches) < (2 if matches and file.is_table else 3):
        return False
    items = [match["ngram"] for match in matches]
    counts = [int(float(match["count"].replace(",", ""))) for match in matches]
    are_ids = counts == list(range(counts[0], counts[0] + len(counts)))
    are_classes = max(counts) <= 1 or (min(counts) == 0 and max(counts) < _MOST_CLASSES)
    plain = {item for item in items if is_short(item) and _is_one_item(item)}
    if len(plain) < ENOUGH * len(items) or are_ids or are_classes or _end_in_tags(items):
        return False
    if _reads_as_prose(matches) and not any(_is_sorted(column) for column in (counts, items)):
        raise InputError(
            f"{file.path} has lines such as {quoted(matches[0][0])}, in no order; if the numbers "
            f"are counts give {option('format', 'frequencies')}, or else {option('format', 'text')}"
        )
    return True


def read_bare_list(file: InputFile) -> FrequencyList:
    matches, titles = _sample(file)
    layout = matches[0].re if matches else _LAYOUTS[0]
    lines = pl.Series([file.text]).str.split("\n").explode().to_frame("line")
    lines = lines.with_row_index("number", 1).filter(pl.col("line").str.strip_chars() != "")
    notes = tuple(
        f"{file.path}, line {number}: read {quoted(line)} as a title"
        for number, line in lines[:titles].rows()
    )
    lines = lines[titles:]
    cells = lines["line"].str.extract_groups(layout.pattern).struct.unnest()
    counts = cells["count"].str.replace_all(",", "").cast(pl.Float64, strict=False)
    is_unfit = (counts > MOST_COUNT) | (counts != counts.round())
    for number, line in lines.filter(is_unfit.fill_null(True))[:1].rows():
        raise InputError(
            f"{file.path}, line {number}: {quoted(line)} is no item with its "
            f"count; fix it, or if this is running text give {option('format', 'text')}"
        )
    items = cells["ngram"].str.replace(r'^"(.+)"$', "$1")
    return checked_list(items, counts.cast(pl.Int64), InputSummary(file.path, ""), notes)


def _sample(file: InputFile) -> _Sample:
    """No matches, unless the first line after any titles fits a layout, and most others do."""
    lines = file.opening.split("\n", SAMPLE_LINES)[:SAMPLE_LINES]
    lines = [line[:_LONGEST_LINE] for line in lines if line.strip()]
    # A quick test, for folders of many thousand texts.
    ends = (line.strip(' \t\r"') for line in lines[: _MOST_TITLES + 1])
    if not any(line[:1].isdigit() or line[-1:].isdigit() for line in ends):
        return _Sample([])
    for layout in _LAYOUTS:
        matches = list(map(layout.match, lines))
        has_tabs = sum("\t" in line for line in lines) > len(lines) / 2
        starts = (
            n for n, line in enumerate(lines) if matches[n] and ("\t" in line or not has_tabs)
        )
        titles = next(starts, SAMPLE_LINES)
        fitting = list(filter(None, matches[titles:]))
        if _are_titles(lines[:titles]) and len(fitting) >= ENOUGH * (len(lines) - titles) > 0:
            return _Sample(fitting, titles)
    return _Sample([])


def _are_titles(lines: list[str]) -> bool:
    """A header is for the reader of tables, unless it has two rows and names a frequency."""
    rows = [re.split(r"\t|[;,](?=\S)", line.strip().lower()) for line in lines]
    cells = {cell.strip('"') for row in rows for cell in row}
    if len(rows) == 2 and set(map(len, rows)) == {2}:
        return not cells.isdisjoint(FREQUENCY_NAMES)
    is_header = any(len(row) > 1 for row in rows) or not cells.isdisjoint(TEXT_NAMES)
    return len(rows) <= _MOST_TITLES and not is_header


def _reads_as_prose(matches: list[re.Match[str]]) -> bool:
    """Only a space sets the numbers off, and the items differ in length or all have a capital."""
    if any(match["gap"] != " " or match[0][0] == " " for match in matches):
        return False
    items = [match["ngram"] for match in matches]
    return len({item.count(" ") for item in items}) > 1 or all(item[0].isupper() for item in items)


def _is_one_item(cell: str) -> bool:
    """Not several cells of a table, unless each holds one of an n-gram's words."""
    return not re.search(r"\t|[;,]\S", cell) or bool(_WORDS_IN_COLUMNS.fullmatch(cell))


def _end_in_tags(items: list[str]) -> bool:
    return are_tags([item.rpartition("\t")[2] * ("\t" in item) for item in items], known=False)


def _is_sorted(column: list[int] | list[str]) -> bool:
    """Either way, and nearly: sorters differ on signs and accents."""
    keys = [f"{cell:018}" if isinstance(cell, int) else cell.lower() for cell in column]
    steps = [(a < b) - (a > b) for a, b in pairwise(keys) if a != b]
    return abs(sum(steps)) >= ENOUGH * len(steps)
