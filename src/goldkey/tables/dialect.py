"""What a text's first rows show: whether it is a table, and its separator and header."""

import re
from dataclasses import replace
from functools import cached_property
from itertools import islice

from goldkey.errors import InputError
from goldkey.tables.delimited import NO_SEPARATOR, DelimitedReader, RowReader
from goldkey.tables.header import (
    Header,
    HeaderFinder,
    column_kind,
    count_known,
    is_header,
    usual_width,
)
from goldkey.tables.names import MARKS, most
from goldkey.tables.numbers import NUMBER
from goldkey.tables.table import HEAD_ROWS

_EXCEL_HINT = re.compile(r"sep=([\t;,|])\n")
_ENDS_IN_DECIMAL_COMMA = rf"[^,]*\s[+−-]?(?=\d+,\d){NUMBER}(?:\s+\w+)?"
_FIRST_LINES = r"(?:(?:#.*+\n|\s)*+.*+\n?){12}"
# A tab; or a comma or semicolon beside a number, before a mark, or with no space after it.
_CELL_BORDER = rf"(?m)\t|[,;](?:\S|(?<=\d.)| [\d+−.-]| (?i:{'|'.join(MARKS)})$)|\|(?<=sep=\|)"


def may_be_table(opening: str) -> bool:
    """A quick look that rules out most prose, for folders of many thousand files."""
    first_lines = re.match(_FIRST_LINES, opening)
    return bool(first_lines and re.search(_CELL_BORDER, first_lines[0]))


class _Split:
    """The first rows as one separator splits them."""

    def __init__(self, text: str, separator: str, is_whole: bool) -> None:
        self.separator = separator
        self.numbered = list(islice(RowReader(separator).rows(text, is_whole), HEAD_ROWS))
        if not self.numbered:  # The first row may open a quote that never closes.
            self.numbered = list(islice(RowReader(separator).rows(text), HEAD_ROWS))
        self.rows = [row for _, row in self.numbered]
        self.uncommented = [row for row in self.rows if len(row) > 1 or not row[0].startswith("#")]
        self.width = usual_width(self.rows)
        whole_rows = sum(len(row) == self.width > 1 for row in self.rows)
        self.regularity = whole_rows / max(len(self.rows), 1)

    def merit(self) -> tuple[bool, bool, float, float]:
        """Tabs are rare in text, so they yield only to a separator that fits every row."""
        typed = [column_kind(self.rows, column) != "text" for column in range(self.width)[:20]]
        return self.regularity == 1, self.is_tsv(), self.regularity, sum(typed) / len(typed)

    def is_tsv(self) -> bool:
        """Tabs that only indent paragraphs do not count."""
        is_split = most(sum(map(bool, row)) > 1 for row in self.uncommented)
        return self.separator == "\t" and (is_split or self.has_sure_header())

    def is_csv(self, text: str) -> bool:
        rows, separator = self.uncommented, self.separator
        if self.has_sure_header():
            return True
        # `full moon 0,9` is an item and its score.
        if most(bool(re.fullmatch(_ENDS_IN_DECIMAL_COMMA, separator.join(x))) for x in rows):
            return separator == ";"
        if self.width == 1 or not most(len(row) == self.width for row in rows):
            return False
        first, last = column_kind(rows, 0), column_kind(rows, self.width - 1)
        if first == "number" or last in ("number", "mark"):
            return True
        # Prose has a space after a comma, except inside a number; programs write none.
        tight, lines = re.compile(rf"(?<!\d){separator}\S|{separator}[^\s\d]"), text.split("\n")
        are_tight = [
            bool(tight.search(lines[number - 1])) or "\n" in "".join(row)
            for number, row in self.numbered
            if len(row) == self.width
        ]
        return sum(are_tight) >= max(2, 0.9 * len(are_tight))

    def has_sure_header(self) -> bool:
        """A row of names over numbers or marks, and no line of prose below."""
        rows = self.uncommented
        start = next((number for number, row in enumerate(rows[:10]) if any(row[1:])), len(rows))
        body = rows[start + 1 :]
        is_split = most(len(row) > 1 and bool(row[0]) for row in body)
        return is_split and max(map(len, rows[start])) < 100 and bool(is_header(rows[start], body))


class FirstLines:
    """The first lines of a text; `is_whole` if there are no more."""

    def __init__(self, text: str, is_whole: bool, is_named_tsv: bool) -> None:
        self._hint = hint = _EXCEL_HINT.match(text)
        self._text = (text[hint.end() - 1 :] if hint else text).removesuffix("\n") + "\n"
        self.is_whole = is_whole
        separators = hint[1] if hint else [s for s in "\t;," if s in text] or ","
        self._splits = [_Split(self._text, separator, is_whole) for separator in separators]
        self.split = max(self._splits, key=_Split.merit)
        if is_named_tsv and not self.table_format:
            self.split = _Split(self._text, "\t", is_whole)

    @cached_property
    def table_format(self) -> str | None:
        """csv or tsv; None for prose and plain lists, though those hold commas too."""
        if self.split.separator == "\t":
            return "tsv" if self._hint or self.split.is_tsv() else None
        return "csv" if self._hint or self.split.is_csv(self._text) else None

    def reader(self, finder: HeaderFinder) -> DelimitedReader:
        split, separator = self.split, self.split.separator
        if not split.rows:
            raise InputError(f"{finder.name} is empty")
        header, width = finder.find(split.numbered), split.width
        headed = [s for s in self._splits if s.rows and len(s.rows[0]) > 1]
        headed = [s for s in headed if count_known(s.rows[0], finder.known)]
        if headed and not split.regularity:  # Most rows leave out their last cells.
            separator, header = headed[0].separator, finder.find(headed[0].numbered[:1])
            width = len(headed[0].rows[0])
        elif self._is_one_named_column(header, finder):
            lines = _Split(self._text, NO_SEPARATOR, self.is_whole).numbered
            separator, width, header = NO_SEPARATOR, 1, replace(finder, has_header=True).find(lines)
        elif header.cells and len(header.cells) == width - 1 and self._has_row_names(header.line):
            header = replace(header, cells=["", *header.cells])
        width = max(width, len(header.cells or ()))
        format = "tsv" if (split.separator if width == 1 else separator) == "\t" else "csv"
        return DelimitedReader(separator, width, name=finder.name, header=header, format=format)

    def _is_one_named_column(self, header: Header, finder: HeaderFinder) -> bool:
        """Under a single name, separators are part of the text."""
        if header.cells and not header.is_guess and len(header.cells) == 1:
            return True
        if finder.has_header is False or self.split.rows[0][1:] or self.split.separator == "\t":
            return False
        below = [row for line, row in self.split.numbered if line > header.line]
        if header.cells and is_header(header.cells, below, finder.known):
            return False
        return bool(finder.has_header or count_known(self.split.rows[0], finder.known))

    def _has_row_names(self, header_line: int) -> bool:
        """R's `write.table` quotes its row names, and gives their column no header cell."""
        lines = self._text.split("\n", header_line + 1)[header_line - 1 :][:2]
        return all(line.startswith('"') for line in lines) and lines[0].endswith('"')
