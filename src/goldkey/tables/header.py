"""Finding a table's header below any titles, by how it differs from the rows under it."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile

from goldkey.errors import quoted
from goldkey.tables.names import MARKS, are_repeated, column_key
from goldkey.tables.numbers import MISSING, is_number

_MOST_TITLES = 10
_KIND_ROWS = 60
_NUMBERED = re.compile(r"(\D{0,30}?)(\d{1,9})")
_ID = re.compile(r"(?:topic|cluster|component)[ _.#]{0,2}-?\d+")
_LIST_OR_PROSE = re.compile(r"""[\[(]+['"]|[^,;|]*+[,;|][^,;|]*+[,;|]|(?:\S++\s++){3}""")
Row = list[str]


@dataclass(frozen=True)
class Header:
    cells: Row | None
    """None if the table has no header."""
    line: int
    """The last line above the data."""
    notes: tuple[str, ...] = ()
    is_guess: bool = False
    """The first row could be either, since all cells are words and none is a known name."""

    def names(self, width: int) -> list[str]:
        """Unnamed columns go by their number, and a repeated name gets its number added."""
        cells = self.cells or [""] * width
        given, names = set(cells), dict[str, None]()
        for number, cell in enumerate(cells, 1):
            name = cell or (f"column {number}" if str(number) in given else str(number))
            while name in names:
                name = f"{name} ({number})"
            names[name] = None
        return list(names)


@dataclass(frozen=True)
class HeaderFinder:
    """Finds the header of one file. `InputFile.table` and `head` explain the attributes."""

    name: str
    known: Collection[str]
    has_header: bool | None
    ragged: bool = False
    in_doubt: bool = True
    of_texts: bool = False

    def find(self, numbered: Sequence[tuple[int, Row]]) -> Header:
        """`numbered` holds the first filled rows, each with its line."""
        used = {column for _, row in numbered for column, cell in enumerate(row) if cell}
        rows = [[cell for column, cell in enumerate(row) if column in used] for _, row in numbered]
        width = usual_width(rows)
        place, is_guess = (None, False) if self.has_header is False else self._place(rows, width)
        # With no header to stand above, a short first row is data and not a title.
        comments = _leading(_is_comment(row, width) for row in rows[:-1])
        titles = comments if place is None else place
        if is_guess and not self._is_likelier(rows[titles], rows[titles + 1 :]):
            place = None
        if place is None and self.ragged:
            titles = comments + _is_title_of_lists(rows[comments:])
        notes = tuple(
            f"{self.name}, line {line}: read {quoted(' '.join(row).strip())} as a title"
            for line, row in numbered[:titles]
        )
        if titles > _MOST_TITLES:
            notes = (f"{self.name}: read the first {titles} lines as titles",)
        if place is None:
            return Header(None, numbered[titles][0] - 1, notes, is_guess)
        (line, (first, *rest)), *below = numbered[place:]
        cells = [first.removeprefix("# ") if rest else first, *rest]  # As NumPy writes a header.
        last_line = below[0][0] - 1 if below else line + "".join(cells).count("\n")
        return Header(cells, last_line, notes, is_guess)

    def _is_likelier(self, row: Row, below: Sequence[Row]) -> bool:
        """Whether a row that could be either is taken for the header."""
        columns = [(top, _column(below, column)) for column, top in enumerate(row)]
        classes = [(top, cells) for top, cells in columns if are_repeated(cells)]
        # Over a column of a few classes, a value that never comes again is the column's name.
        # But topics share words, so in lists it has to be a known name.
        if self.ragged:
            names_classes = count_known([top for top, _ in classes], self.known) > 0
        else:
            names_classes = bool(classes) and not any(top in cells for top, cells in classes)
        is_name_and_text = len(row) == 2 and row[1].count(" ") > 1
        return names_classes or (self.in_doubt and not is_name_and_text)

    def _place(self, rows: Sequence[Row], width: int) -> tuple[int | None, bool]:
        """The header's row, and whether that is a guess."""
        comments = _leading(row[0].startswith("#") for row in rows[:-1])
        may_be_titles = rows[comments:-1][:_MOST_TITLES]
        last = comments + _leading(
            row[0].startswith("#") or len(row) != width or not all(row[1:]) for row in may_be_titles
        )
        known = [count_known(row, self.known) for row in rows[: last + 2]]
        # Of a header in two rows, the lower has the names.
        if rows[last + 2 :] and known[last] < known[last + 1]:
            last += all(is_header(row, rows[last + 2 :]) for row in rows[last : last + 2])
        places = [
            p for p in range(max(comments - 1, 0), last + 1) if width == 1 or any(rows[p][1:])
        ]
        verdicts = {p: is_header(rows[p], rows[max(p + 1, last) :], self.known) for p in places}
        if sure := [place for place in places if verdicts[place]]:
            # Titles stand above a header, but a known name below one is data.
            best = [place for place in sure if known[place] == max(known[p] for p in sure)]
            return best[0] if known[best[0]] and best[0] >= comments else best[-1], False
        first = next((place for place in places if not _is_comment(rows[place], width)), last)
        is_guess = not self.has_header and width > 1 and verdicts.get(first, False) is None
        names_texts = self.of_texts and width == 1 and len(rows[first][0].split()) == 1
        return first if is_guess or self.has_header or names_texts else None, is_guess


def _leading(flags: Iterable[bool]) -> int:
    return len(list(takewhile(bool, flags)))


def _is_title_of_lists(rows: Sequence[Row]) -> bool:
    """A lone word is a short list. A lone phrase is a title, over long lists or numbered names."""
    first, *below = (list(filter(None, row)) for row in rows)
    are_whole = (len(row) > 2 or (len(row) == 2 and _kind(row[0]) != "text") for row in below)
    is_phrase = len(first) == 1 and " " in first[0] and _kind(first[0]) == "text"
    return is_phrase and bool(below) and all(are_whole)


def _is_comment(row: Row, width: int) -> bool:
    """A hashtag in a whole row is data."""
    if width == 1:
        return row[0].startswith("# ")
    return row[0].startswith("#") and (len(row) != width or not any(row[1:]))


def usual_width(rows: Sequence[Row]) -> int:
    """The most common number of cells, leaving out `#` lines and the titles above a header."""
    rows = [row for row in rows if not row[0].startswith("#")] or rows
    titles = _leading(len(row) == 1 for row in rows[:-1])
    if 0 < titles <= _MOST_TITLES and is_header(rows[titles], rows[titles + 1 :]):
        rows = rows[titles:]
    widths = Counter(map(len, rows))
    return max(widths, key=lambda width: (widths[width], width), default=1)


def count_known(row: Row, known: Collection[str]) -> int:
    return sum(len(cell) < 100 and column_key(cell.removeprefix("# ")) in known for cell in row)


def is_header(row: Row, below: Sequence[Row], known: Collection[str] = ()) -> bool | None:
    """Whether `row` names the columns below it; None if they are all words, and none is known."""
    if len(row) == 1:
        return count_known(row, known) > 0 or (row == ["0"] and column_kind(below, 0) == "text")
    tops = list(map(_kind, row))
    if not below and "number" not in tops and (count_known(row, known) > 2 or _is_series(row)):
        return True
    kinds = [column_kind(below, column) for column in range(len(row))] if below else tops
    pairs = list(zip(tops, kinds, strict=True))
    over_numbers = [
        cell
        for column, (cell, pair) in enumerate(zip(row, pairs, strict=True))
        if pair in (("text", "number"), ("text", "id"))
        or (pair == ("mark", "number") and not set(_column(below, column)) <= MARKS.keys())
    ]
    unlike = len(over_numbers) + pairs.count(("text", "mark")) + (not row[0] and all(row[1:]))
    alike = pairs.count(("number", "number")) + pairs.count(("mark", "mark"))
    if unlike > alike or (below and _numbers_its_columns(row, below, kinds, unlike > 0)):
        return True
    if unlike:  # Some names are numbers, as in `item,score,2020`, or some items are.
        words = [cell for cell, kind in zip(row, tops, strict=True) if kind == "text"]
        return count_known(over_numbers, known) > 0 or count_known(words, known) > 1
    # A first row with a missing score is a fault to report, not a header to skip.
    if alike or ("missing", "number") in pairs or ("missing", "mark") in pairs:
        return False
    if 2 * count_known(row, known) >= min(len(row), 4) or _heads_long_cells(row, below, known):
        return True
    return False if {"number", "id"} & set(tops) else None


def _heads_long_cells(row: Row, below: Sequence[Row], known: Collection[str]) -> bool:
    """Whether short names stand over a column of nothing but lists or prose."""
    if not all(row) or any(map(_LIST_OR_PROSE.match, row)):
        return False
    for place, name in enumerate(row):
        cells = _column(below[:_KIND_ROWS], place)
        is_known = count_known([name], known)
        is_name = is_known or (len(cells) > 1 and re.fullmatch(r"[\w.-]+", name))
        are_long = all(_LIST_OR_PROSE.match(x) or (is_known and ", " in x) for x in cells)
        if is_name and cells and are_long:
            return True
    return False


def _numbers_its_columns(row: Row, below: Sequence[Row], kinds: Row, has_name: bool) -> bool:
    """As in pandas's `0,1` and `,0,1`, in `topic,1,2,3`, or in `Word 1,Word 2`."""
    if _is_series(row) and not _is_series(below[0]) and not any(map(is_number, row)):
        return True
    start = 0 if row[0].isdecimal() else 1
    if not all(cell.isdecimal() and len(cell) < 10 for cell in row[start:]):
        return False
    numbers = list(map(int, row[start:]))
    if len(numbers) > 1 and set(kinds[start:]) == {"text"}:
        return True
    if numbers != list(range(numbers[0], numbers[0] + len(numbers))):
        return False
    if not row[0] or len(numbers) == 1:
        return not row[0] and numbers[0] <= 1
    if "text" in kinds[start:]:
        return numbers[0] == 0
    is_over_fractions = any("." in cell for other in below for cell in other[start:])
    return is_over_fractions and (has_name or (len(numbers) > 2 and numbers[0] == 0))


def _is_series(row: Row) -> bool:
    """Whether most cells are one word with a number each, as in `V1,V2`."""
    numbered = filter(None, map(_NUMBERED.fullmatch, set(row)))
    stems = Counter(found[1] for found in numbered if re.search(r"[^\W\d]", found[1]))
    return max(stems.values(), default=0) >= max(2, len(row) / 2)


def column_kind(rows: Sequence[Row], column: int) -> str:
    return kind_of_cells(_column(rows[:_KIND_ROWS], column))


def kind_of_cells(cells: Iterable[str]) -> str:
    """What most of a column's first cells are: number, mark, id (`Topic 3`) or text."""
    kinds = Counter(map(_kind, islice(cells, _KIND_ROWS)))
    filled = kinds.total() - kinds["missing"]
    return next((kind for kind in ("number", "mark", "id") if 2 * kinds[kind] > filled), "text")


def _column(rows: Sequence[Row], column: int) -> list[str]:
    return [row[column] for row in rows if column < len(row)]


def _kind(cell: str) -> str:
    cell = cell[:100].lower()
    if cell in MISSING:
        return "missing"
    if is_number(cell) or cell.isdecimal():  # Digits of any script are no name.
        return "number"
    return "mark" if cell in MARKS else "id" if _ID.fullmatch(cell) else "text"
