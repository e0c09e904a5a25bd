"""Counts made elsewhere: frequency signatures, contingency tables' cells, and frequency lists."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

import polars as pl

from goldkey.collocations.contingency import Contingency
from goldkey.corpus.tagsets import are_tags
from goldkey.corpus.tokens import normalize_word
from goldkey.corpus.words import TokenRules
from goldkey.errors import InputError, flag, listed, option, quoted
from goldkey.tables.input_file import InputFile
from goldkey.tables.inputs import InputSummary, record_text
from goldkey.tables.lines import line_table
from goldkey.tables.names import ITEM_COLUMNS, column_key, marginal_names, marginal_positions, most
from goldkey.tables.numbers import NUMBER, parse_numbers
from goldkey.tables.roles import TEXT, first_named, holds_words, known_names
from goldkey.tables.series import transformed
from goldkey.tables.table import HEAD_ROWS, Table

MOST_COUNT = 10**15

_COUNT_NAMES = ("f", "o11", "n11", "count", "freq", "frequency")
_CELLS = ("o11", "o12", "o21", "o22")
COUNT_COLUMNS = ("f1", "f2", *_CELLS)
ITEM_NAMES = (*ITEM_COLUMNS[0], *ITEM_COLUMNS[1], "ngrams", "bigrams", "trigrams")

_FREQUENCY_NAMES = ("freq", "frequency")
COUNT_NAMES = ("count", *_FREQUENCY_NAMES, "counts", "occurrences", "f", "n")
WORD_NAMES = (*ITEM_NAMES, "word", "words", "type", "token", "form", "lemma")

_MOST_WORDS = 5  # Longer cells are texts that happen to stand beside a number.
_MOST_CLASSES = 100  # Numbers from 0 to below this are the classes of labelled texts.
_MOST_TITLES, _LONGEST_LINE = 3, 300
_ENOUGH = 0.75  # The share of a sample that must fit. A few odd lines do not change the format.
_CELL_BORDER = re.compile(r'\t|[;,](?! )|^".*"$')
_ITEM, _COUNT = r"(?P<item>\S.*?)", rf"(?P<count>{NUMBER})\b"


@dataclass(frozen=True)
class Counts:
    frame: pl.DataFrame
    """`ngram`, `count`, the marginals and `N`, then the columns that pass through."""
    summary: InputSummary
    notes: tuple[str, ...]
    size: int = 0
    """The words in an n-gram. A frequency list has 0, and only `ngram` and `count`."""

    def with_marginals(self, size: int | None = None) -> "Counts":
        """A frequency list's n-grams of one size, with the marginals that they add up to."""
        name, words = self.summary.name, pl.col("ngram").str.split(" ")
        frame = self.frame.group_by("ngram", maintain_order=True).sum()
        sizes = frame.select(words.list.len()).to_series()
        found = sizes.unique().sort().to_list()
        size = size or (found[0] if len(found) == 1 else 0)
        if size not in found or size > 4:
            raise InputError(
                f"{name} lists items of {', '.join(map(str, found[:9]))} words; "
                f"give {option('ngram')} one of these, up to 4"
            )
        marginals = {
            column: pl.sum("count").over([words.list.get(p).alias(str(p)) for p in places])
            for column, places in zip(marginal_names(size), marginal_positions(size), strict=True)
        }
        frame = frame.filter(sizes == size).with_columns(**marginals, N=pl.sum("count"))
        note = f"the marginals and N are sums over {name}, so it must list every n-gram"
        return Counts(frame, self.summary, (*self.notes, *[note] * (size > 1)), size)

    def word_counts(self, rules: TokenRules) -> pl.DataFrame:
        """Columns `word` and `count`: its single words, as this run spells them."""
        words = self.frame.filter(~pl.col("ngram").str.contains(" ", literal=True))
        if self.size or words.is_empty():
            remedy = f"give {flag('reference')} a corpus, or a list of single words with counts"
            raise InputError(f"{self.summary.name} holds counts of n-grams; {remedy}")
        return words.select("count", word=rules.folded(words["ngram"])).group_by("word").sum()


def read_counts(table: Table) -> Counts:
    size = 2 + len(table.columns_named(["f3", "f4"]))
    if table.columns_named(["f1", "f2"]):
        used = [_column(table, *_COUNT_NAMES)]
        used += [_column(table, name) for name in (*marginal_names(size), "n")]
        counts = [whole_numbers(table, column) for column in used]
    else:
        used = [_column(table, cell) for cell in _CELLS]
        a, b, c, d = (whole_numbers(table, column) for column in used)
        counts = [a, a + b, a + c, a + b + c + d]
    columns = dict(zip(["count", *marginal_names(size), "N"], counts, strict=True))
    count, *marginals, total = (column.to_numpy() for column in counts)
    if (impossible := Contingency(size, count, marginals, total).impossible()).any():
        row = int(impossible.argmax())
        values = ", ".join(f"{name} = {column[row]}" for name, column in columns.items())
        raise InputError(
            f"{table.where(row)}: impossible counts ({values}); each marginal must hold the "
            "n-gram's count, and N all of them: count n-grams by position, not words"
        )
    others = [c for c in table.columns if c not in used and c not in columns]
    words = [named] if (named := first_named(table, ITEM_NAMES)) else table.word_columns()
    words = words or [column for column in others if holds_words(table, column)][:2]
    # Rows that name no words go by their number.
    ngrams = table.joined(words) if words else pl.int_range(1, pl.len() + 1).cast(pl.String)
    passed = [table.frame[column] for column in others if column != "ngram"]
    frame = pl.DataFrame(columns).select(ngram=ngrams, **columns).hstack(passed)
    summary = table.summary({"n-gram": words, "counts": used}, None, **{"n-grams": len(frame)})
    return Counts(frame, summary, table.notes, size)


def whole_numbers(table: Table, column: str) -> pl.Series:
    numbers = table.numbers(column, are_counts=True)
    unfit = (numbers < 0) | (numbers > float(MOST_COUNT)) | (numbers != numbers.round())
    table.refuse(unfit, column, f"a count is a whole number from 0 to {MOST_COUNT:.0e}")
    return numbers.cast(pl.Int64)


def _column(table: Table, *names: str) -> str:
    if not (found := first_named(table, names)):
        raise InputError(
            f"{table.name} has no column {names[0]!r} among {listed(table.columns)}; "
            "counts need f, f1, f2 and N, or O11, O12, O21 and O22"
        )
    return found


def frequency_columns(table: Table) -> tuple[list[str], str] | None:
    """The columns of the items and that of the counts, if the table is a frequency list."""
    count, item = first_named(table, COUNT_NAMES), first_named(table, WORD_NAMES)
    named = table.word_columns() or ([item] if item else [])
    if count and named and not table.columns_named(["text"]):
        return named, count
    if table.columns_named(known_names([TEXT])) and not table.columns_named(_FREQUENCY_NAMES):
        return None
    numeric = list(filter(table.is_numeric, table.columns))
    items = [column for column in table.columns if column not in numeric]
    # Under a header, or beside other numbers, only their order shows that numbers are counts.
    if table.has_header or len(numeric) > 1:
        numeric = [column for column in numeric if _falls(table, column)]
    count = count or next((c for c in numeric if _may_be_counts(table.sample(c))), None)
    if len(items) == 1:
        is_list = _are_short(table.sample(items[0]))
    else:  # A column for each word
        is_list = all(_are_short(table.sample(c), 1) for c in items) and not table.has_header
        is_list = is_list and bool(items) and not are_tags(table.sample(items[-1]), known=False)
    return (items, count) if count and is_list else None


def read_frequencies(table: Table) -> Counts:
    if not (found := frequency_columns(table)):
        raise InputError(
            f"{table.name} has the columns {listed(table.columns)}; "
            "a frequency list needs one named ngram or word, and one named count"
        )
    items, counts = table.joined(found[0]), whole_numbers(table, found[1])
    if items.is_empty():
        raise InputError(f"{table.name} lists no items")
    if counts.cast(pl.Float64).sum() > MOST_COUNT:
        raise InputError(f"{table.name}: its counts add up to more than {MOST_COUNT:.0e}")
    items = transformed(items, r"[^\x00-\x7f]", normalize_word).str.replace_all(r"\s+", " ")
    roles = {"item": found[0], "count": found[1]} if table.has_header else {}
    summary = table.summary(roles, record_text(items[0], counts[0]), items=len(items))
    frame = pl.DataFrame({"ngram": items, "count": counts})
    return Counts(frame, replace(summary, format="frequencies"), table.notes)


def is_bare_list(file: InputFile, head: Table | None) -> bool:
    """Lines of a short item and a number that is neither an id nor a class, with no header."""
    found = [] if head and head.has_header and not head.header_is_guess else _layout(file)[1]
    items = [x["item"] for x in found if ":" in x["gap"] or not _CELL_BORDER.search(x["item"])]
    is_list = len(found) > 2 and len(items) >= _ENOUGH * len(found) and _are_short(items)
    return is_list and _may_be_counts([match["count"] for match in found])


def bare_list(file: InputFile, is_sure: bool) -> Table:
    """On each line an item, and its count after it, or before it as `uniq -c` writes."""
    pattern, found, titles = _layout(file)
    if found and not is_sure and _may_be_prose(found):
        raise InputError(
            f"{file.path} has lines such as {quoted(found[0][0])}, in no order; if the numbers "
            f"are counts give {option('format', 'frequencies')}, or else {option('format', 'text')}"
        )
    table = line_table(file.text, file.path)
    lines = table.frame["item"]
    notes = [f"{table.where(n)}: read {quoted(lines[n])} as a title" for n in range(titles)]
    cells = lines[titles:].str.extract_groups(pattern).struct.unnest().drop("gap")
    cells = cells.with_columns(pl.col("item").str.replace_all(r"(\D),(\D)", "$1 $2"))
    table = table.take(slice(titles, None))
    remedy = f"fix it, or if this is running text give {option('format', 'text')}"
    table.refuse_line(cells["count"].is_null(), f"is no item with its count; {remedy}")
    return replace(table, data=cells, notes=tuple(notes), has_header=False).without_totals()


def _layout(file: InputFile) -> tuple[str, list[re.Match[str]], int]:
    """The pattern of a bare list's lines, the first that fit it, and the titles above those."""
    lines = file.opening.split("\n", HEAD_ROWS)[:HEAD_ROWS]
    lines = [line[:_LONGEST_LINE] for line in lines if line.strip()]
    is_tabbed = most("\t" in line for line in lines)
    gap = r"(?P<gap> *\t\s*)" if is_tabbed else r"(?P<gap>\s*[;,]\s*|\s*:\s+|\s+)"
    patterns = rf"^\s*{_ITEM}{gap}{_COUNT}\s*$", rf"^\s*{_COUNT}{gap}{_ITEM}\s*$"
    # A quick test, for folders of many thousand texts.
    ends = [(line[0], line[-1]) for line in map(str.strip, lines[: _MOST_TITLES + 1])]
    for pattern in patterns if any(a.isdigit() or b.isdigit() for a, b in ends) else ():
        matches = [re.match(pattern, line) for line in lines]
        starts = (n for n, line in enumerate(lines) if matches[n] or _CELL_BORDER.search(line))
        titles = max(next(starts, HEAD_ROWS), int(bool(file.header)))
        found = list(filter(None, matches[titles:]))
        if titles <= _MOST_TITLES and len(found) >= _ENOUGH * (len(lines) - titles):
            return pattern, found, titles
    return patterns[0], [], 0


def _are_short(items: list[str], most_words: int = _MOST_WORDS) -> bool:
    return sum(len(item.split()) <= most_words for item in items) >= _ENOUGH * len(items)


def _may_be_counts(cells: list[str]) -> bool:
    """Whole numbers that are neither ids nor classes."""
    counts = [int(n) for n in parse_numbers(cells, are_counts=True) if n is not None and n % 1 == 0]
    if len(counts) < max(2, _ENOUGH * len(cells)) or min(counts) < 0:
        return False
    are_classes = min(counts) == 0 and max(counts) < _MOST_CLASSES
    return not are_classes and counts != list(range(counts[0], counts[0] + len(counts)))


def _falls(table: Table, column: str) -> bool:
    counts = [n or 0 for n in parse_numbers(table.sample(column), are_counts=True)]
    falls = counts == sorted(counts, reverse=True) and len(set(counts)) > 2
    return falls and column_key(column) not in ("id", "year")


def _may_be_prose(found: list[re.Match[str]]) -> bool:
    """Lines such as `Toy Story 3` are a list only if they are sorted, or are alike in length."""
    items, counts = [m["item"] for m in found], [m["count"].zfill(18) for m in found]
    is_spaced = all(match["gap"] == " " and match[0][0] != " " for match in found)
    is_varied = len({item.count(" ") for item in items}) > 1 or all(i[0].isupper() for i in items)
    return is_spaced and is_varied and not _is_sorted(counts) and not _is_sorted(items)


def _is_sorted(cells: list[str]) -> bool:
    """Either way, and nearly: sorters differ on signs and accents."""
    steps = [1 if a < b else -1 for a, b in pairwise(map(str.lower, cells)) if a != b]
    return abs(sum(steps)) >= _ENOUGH * len(steps)
