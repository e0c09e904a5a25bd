"""What a text's first rows show: whether it is a table, and its separator and header."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from goldkey.errors import InputError
from goldkey.tables.cells import NO_SEPARATOR, Row, UnclosedQuoteError, read_row, split_rows
from goldkey.tables.header import (
    SAMPLE_ROWS,
    Header,
    column_kind,
    count_known,
    find_header,
    is_header,
    usual_width,
)
from goldkey.tables.names import MARKS
from goldkey.tables.numbers import NUMBER

_SEPARATORS = ("\t", ";", ",")
_EXCEL_HINT = re.compile(r"sep=([\t;,|])\n")
_ENDS_IN_DECIMAL_COMMA = re.compile(rf"[^,]*\s[+−-]?(?=\d+,\d){NUMBER}(?:\s+\w+)?")
_FIRST_LINES = re.compile(r"(?:(?:#.*+\n|\s)*+.*+\n?){12}")
# A tab; or a comma or semicolon beside a number, before a mark, or with no space after it.
_CELL_BORDER = re.compile(
    rf"\t|[,;](?:\S|(?<=\d.)| [\d+−.-]| (?i:{'|'.join(MARKS)})$)|\|(?<=sep=\|)", re.MULTILINE
)


def may_be_table(opening: str) -> bool:
    """A quick look that rules out most prose, for folders of many thousand files."""
    first_lines = _FIRST_LINES.match(opening)
    return bool(first_lines and _CELL_BORDER.search(first_lines[0]))


@dataclass(frozen=True)
class Dialect:
    separator: str
    width: int
    """The cells of a usual row. Those beyond the header's must be empty."""
    header: Header
    lines_above: int
    """The lines to skip: the titles and the header, which may hold line breaks."""
    format: str


@dataclass(frozen=True)
class _Split:
    """The first rows as one separator splits them."""

    separator: str
    numbered: Sequence[tuple[int, Row]]

    @cached_property
    def rows(self) -> list[Row]:
        return [row for _, row in self.numbered]

    @property
    def regularity(self) -> float:
        width = usual_width(self.rows)
        return sum(len(row) == width > 1 for row in self.rows) / max(len(self.rows), 1)

    @property
    def typed_share(self) -> float:
        """The share of columns that hold numbers or marks."""
        width = min(usual_width(self.rows), 20)
        return sum(column_kind(self.rows, column) != "text" for column in range(width)) / width


class Sample:
    """The first lines of a text; `is_whole` if there are no more."""

    def __init__(self, text: str, is_whole: bool, is_named_tsv: bool) -> None:
        hint = _EXCEL_HINT.match(text)
        self._text = (text[hint.end() - 1 :] if hint else text).removesuffix("\n") + "\n"
        self.is_whole = is_whole
        self.hint = hint[1] if hint else None
        separators = [self.hint] if self.hint else [s for s in _SEPARATORS if s in text]
        self._splits = list(map(self._split, separators or ","))
        self._best = max(self._splits, key=_merit)
        self._expects_tabs = is_named_tsv and not self.table_format
        self.separator = "\t" if self._expects_tabs else self._best.separator

    @cached_property
    def table_format(self) -> str | None:
        """csv or tsv; None for prose and plain lists, though those hold commas too."""
        if self._best.separator == "\t":
            return "tsv" if self.hint or _is_tabbed(self._best) else None
        return "csv" if self.hint or self._is_csv(self._best) else None

    def dialect(self, name: str, known: Collection[str], has_header: bool | None) -> Dialect:
        split = self._split("\t") if self._expects_tabs else self._best
        if not split.numbered:
            raise InputError(f"{name} is empty")
        if not split.regularity:  # One column, unless most rows leave out their last cells.
            wide = (s for s in self._splits if s.rows and len(s.rows[0]) > 1)
            headed = (s for s in wide if count_known(s.rows[0], known))
            if found := next(headed, None):
                header = find_header(found.numbered[:1], name, known, has_header)
                return self._dialect(found.separator, len(found.rows[0]), header)
        header = find_header(split.numbered, name, known, has_header)
        if self._is_one_named_column(split, header, known, has_header):
            lines = self._split(NO_SEPARATOR).numbered
            return self._dialect(NO_SEPARATOR, 1, find_header(lines, name, known, True))
        width = usual_width(split.rows)
        if header.cells and len(header.cells) == width - 1 and self._has_row_names(header):
            header = replace(header, cells=["", *header.cells])
        return self._dialect(split.separator, max(width, len(header.cells or ())), header)

    def _dialect(self, separator: str, width: int, header: Header) -> Dialect:
        lines_above = header.line
        if header.cells:
            text = self._text.split("\n", header.line - 1)[-1]
            with suppress(UnclosedQuoteError):
                lines_above += text.count("\n", 0, read_row(text, 0, separator, width, True)[1]) - 1
        is_tsv = separator == "\t" or (self._expects_tabs and width == 1)
        return Dialect(separator, width, header, lines_above, "tsv" if is_tsv else "csv")

    def _is_csv(self, split: _Split) -> bool:
        rows, width = _without_comments(split), usual_width(split.rows)
        lines = [split.separator.join(row) for row in rows]
        if 2 * sum(bool(_ENDS_IN_DECIMAL_COMMA.fullmatch(line)) for line in lines) > len(lines):
            # `full moon 0,9` is an item and its score, unless a header names two columns.
            return split.separator == ";" or _has_sure_header(split)
        if _has_sure_header(split):
            return True
        if width == 1 or 2 * sum(len(row) == width for row in rows) <= len(rows):
            return False
        kinds = [column_kind(rows, column) for column in range(width)]
        if "number" in (kinds[0], kinds[-1]) or kinds[-1] == "mark":
            return True
        # Prose has a space after a comma, except inside a number; programs write none.
        tight = re.compile(rf"(?<!\d){split.separator}\S|{split.separator}[^\s\d]")
        raw = self._text.split("\n")
        written = [
            "\n".join(raw[line - 1 : line + "".join(row).count("\n")])
            for line, row in split.numbered
            if len(row) == width
        ]
        return sum(bool(tight.search(text)) for text in written) >= max(2, 0.9 * len(written))

    def _is_one_named_column(
        self, split: _Split, header: Header, known: Collection[str], has_header: bool | None
    ) -> bool:
        """Under a single name, separators are part of the text."""
        if header.cells and not header.is_guess and len(header.cells) == 1:
            return True
        if has_header is False or len(split.rows[0]) > 1 or split.separator == "\t":
            return False
        below = [row for line, row in split.numbered if line > header.line]
        if header.cells and is_header(header.cells, below, known):
            return False
        return bool(has_header or count_known(split.rows[0], known))

    def _has_row_names(self, header: Header) -> bool:
        """R's `write.table` quotes its row names, and gives their column no header cell."""
        lines = self._text.split("\n", header.line + 1)[header.line - 1 :][:2]
        return all(line.startswith('"') for line in lines) and lines[0].endswith('"')

    def _split(self, separator: str) -> _Split:
        def rows(width: int, is_last: bool) -> _Split:
            found = split_rows(self._text, separator, width, is_last=is_last)
            return _Split(separator, list(islice(found, SAMPLE_ROWS)))

        split = rows(0, self.is_whole)
        if '"' not in self._text:
            return split
        # A stray quote would swallow rows, unless the width shows that they are whole.
        lines = islice(filter(str.strip, self._text.split("\n", 2 * SAMPLE_ROWS)), SAMPLE_ROWS)
        width = usual_width([line.split(separator) for line in lines])
        readings = [rows(width, self.is_whole), split]
        best = max(readings, key=lambda reading: reading.regularity)
        return best if best.numbered else rows(width, True)


def _merit(split: _Split) -> tuple[bool, bool, float, float]:
    """Tabs are rare in text, so they yield only to a separator that fits every row."""
    regularity = split.regularity
    return regularity == 1, _is_tabbed(split), regularity, split.typed_share


def _without_comments(split: _Split) -> list[Row]:
    return [row for row in split.rows if len(row) > 1 or not row[0].startswith("#")]


def _is_tabbed(split: _Split) -> bool:
    """Tabs that only indent paragraphs do not count."""
    if split.separator != "\t":
        return False
    rows = _without_comments(split)
    return 2 * sum(sum(map(bool, row)) > 1 for row in rows) > len(rows) or _has_sure_header(split)


def _has_sure_header(split: _Split) -> bool:
    """A row of names over numbers or marks, and no line of prose below."""
    rows = _without_comments(split)
    start = next((number for number, row in enumerate(rows[:10]) if any(row[1:])), len(rows))
    body = rows[start + 1 :]
    is_split = 2 * sum(len(row) > 1 and bool(row[0]) for row in body) > len(body)
    return (
        is_split and all(len(c) < 100 for c in rows[start]) and bool(is_header(rows[start], body))
    )
