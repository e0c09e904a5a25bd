"""Frequency lists: words or n-grams, each with its count."""

import re
from collections.abc import Mapping
from numbers import Real
from typing import Any, NamedTuple

import polars as pl

from goldkey.collocations.readers.counts import MOST_COUNT, Counts, whole_numbers
from goldkey.corpus.readers.table import KNOWN_NAMES as TEXT_NAMES
from goldkey.corpus.spelling import normalize_word
from goldkey.corpus.words import TokenRules
from goldkey.errors import InputError, listed, option, quoted
from goldkey.tables.input_file import InputFile
from goldkey.tables.inputs import InputSummary
from goldkey.tables.marginals import marginal_names, marginal_positions
from goldkey.tables.names import ITEM_COLUMNS, column_key
from goldkey.tables.strings import transformed
from goldkey.tables.table import Table

_COUNT_NAMES = (("count", "freq", "frequency"), ("counts", "occurrences", "f", "n"))
_ITEM_NAMES = (*ITEM_COLUMNS, ("word", "words", "type", "token", "form", "lemma"))
KNOWN_COLUMNS = [name for tier in (*_COUNT_NAMES, *_ITEM_NAMES) for name in tier]

_MOST_WORDS = 5  # Longer cells are texts that happen to stand beside a number.
_SAMPLE_LINES, _LONGEST_LINE = 200, 300
_ENOUGH = 0.75  # The share of a sample that must fit. A few odd lines do not change the format.
_MOST_CLASSES = 100
_NUMBER = r"(?P<count>\d+|\d{1,3}(?:,\d{3})+)"
# A quick test, for folders of many thousand texts: the first line opens or ends with a number.
_FIRST_LINE_MAY_FIT = re.compile(r'\s*+(?:\d|.{1,300}+(?<=[\d"\s])$)', re.MULTILINE)
# Without a header: as `uniq -c` writes it, or the count last.
_LAYOUTS = (
    rf'^\s*(?P<ngram>\S.*?)(?:\s*[;,]\s*|\s+)"?{_NUMBER}"?\s*$',
    rf"^\s*{_NUMBER}(?:\s*[;,]\s*|\s+)(?P<ngram>\S.*?)\s*$",
)


class FrequencyList(NamedTuple):
    frame: pl.DataFrame
    """Columns `ngram` and `count`."""
    summary: InputSummary
    notes: tuple[str, ...] = ()

    def counts(self, size: int | None = None) -> Counts:
        """Its n-grams of one size, with the marginals that they add up to."""
        words = pl.col("ngram").str.split(" ")
        frame = self.frame.group_by("ngram", maintain_order=True).sum()
        sizes = frame.select(words.list.len()).to_series()
        found = sizes.unique().sort().to_list()
        if size is None and len(found) == 1:
            size = found[0]
        if size is None or size not in found or size > 4:
            raise InputError(
                f"{self.summary.name} lists items of {', '.join(map(str, found[:9]))} words; "
                f"give {option('ngram')} one of these, up to 4"
            )
        marginals = {
            name: pl.sum("count").over([words.list.get(p).alias(str(p)) for p in positions])
            for name, positions in zip(marginal_names(size), marginal_positions(size), strict=True)
        }
        frame = frame.filter(sizes == size).with_columns(**marginals, N=pl.sum("count"))
        note = (
            f"the marginals and N are sums over {self.summary.name}, so it must list every n-gram"
        )
        return Counts(frame, size, self.summary, (*self.notes, *[note] * (size > 1)))

    def word_counts(self, rules: TokenRules) -> pl.DataFrame:
        """Columns `word` and `count`: its single words, as this run spells them."""
        words = self.frame.filter(~pl.col("ngram").str.contains(" ", literal=True))
        if words.is_empty():
            raise InputError(f"{self.summary.name} lists no single words; give a list of those")
        return words.select("count", word=rules.folded(words["ngram"])).group_by("word").sum()


def holds_frequencies(table: Table) -> bool:
    return all(_columns(table))


def is_bare_list(file: InputFile) -> bool:
    """Lines of a short item and a number that is neither an id nor a class."""
    matches = _bare_sample(file)
    if len(matches) < (2 if matches and file.is_table else 3):
        return False
    items = [match["ngram"] for match in matches]
    counts = [int(match["count"].replace(",", "")[:18]) for match in matches]
    are_ids = counts == list(range(counts[0], counts[0] + len(counts)))
    are_classes = max(counts) <= 1 or (min(counts) == 0 and max(counts) < _MOST_CLASSES)
    plain = {item for item in items if _is_short(item) and not re.search(r"\t|[;,]\S", item)}
    return len(plain) >= _ENOUGH * len(items) and not are_ids and not are_classes


def is_count_mapping(data: Any) -> bool:
    return isinstance(data, Mapping) and isinstance(next(iter(data.values()), None), Real)


def read_frequency_table(table: Table) -> FrequencyList:
    count, items = _columns(table)
    if count is None or not items:
        raise InputError(
            f"{table.name} has the columns {listed(table.frame.columns)}; "
            "a frequency list needs one named ngram or word, and one named count"
        )
    summary = table.summary({"item": items, "count": count})
    return _checked(table.joined(items), whole_numbers(table, count), summary, table.notes)


def read_bare_list(file: InputFile) -> FrequencyList:
    matches = _bare_sample(file)
    layout = matches[0].re.pattern if matches else _LAYOUTS[0]
    lines = pl.Series([file.text]).str.split("\n").explode()
    cells = lines.str.extract_groups(layout).struct.unnest()
    counts = cells["count"].str.replace_all(",", "").cast(pl.Int64, strict=False)
    is_filled = lines.str.strip_chars() != ""
    if (unfit := (is_filled & (counts <= MOST_COUNT).not_().fill_null(True)).arg_true()).len():
        raise InputError(
            f"{file.path}, line {unfit[0] + 1}: {quoted(lines[unfit[0]])} is no item with its "
            f"count; fix it, or if this is running text give {option('format', 'text')}"
        )
    items = cells["ngram"].str.replace(r'^"(.+)"$', "$1").filter(is_filled)
    return _checked(items, counts.filter(is_filled), InputSummary(file.path, ""))


def read_count_mapping(data: Mapping[Any, Any], name: str) -> FrequencyList:
    """A dict or `Counter` from words, or tuples of words, to their counts."""
    items = [" ".join(map(str, key)) if isinstance(key, tuple) else str(key) for key in data]
    counts = pl.Series(list(data.values()), strict=False)
    return read_frequency_table(Table(pl.DataFrame({"ngram": items, "count": counts}), name))


def _columns(table: Table) -> tuple[str | None, list[str]]:
    """That of the counts, and those of the items."""
    count = next((found[0] for found in map(table.columns_named, _COUNT_NAMES) if found), None)
    named = next(filter(None, map(table.columns_named, _ITEM_NAMES)), [])[:1]
    if count and (items := table.word_columns() or named) and not table.columns_named(["text"]):
        return count, items
    # Under other names, the items are the only words, are short, and are not called texts.
    numeric = list(filter(table.is_numeric, table.frame.columns))
    wordy = [column for column in table.frame.columns if column not in numeric]
    if len(wordy) != 1 or table.columns_named(TEXT_NAMES):
        return None, []
    sample = table.first_rows(_SAMPLE_LINES)
    if sum(map(_is_short, sample.text(wordy[0]))) < _ENOUGH * len(sample.frame):
        return None, []
    return count or next((c for c in numeric if _is_sorted_by_count(sample, c)), None), wordy


def _is_sorted_by_count(sample: Table, column: str) -> bool:
    counts = sample.text(column).cast(pl.UInt64, strict=False)
    falls = counts.is_sorted(descending=True) and counts.n_unique() > 2
    return falls and not counts.has_nulls() and column_key(column) not in ("id", "year")


def _is_short(item: str) -> bool:
    return len(item.split()) <= _MOST_WORDS


def _bare_sample(file: InputFile) -> list[re.Match[str]]:
    """The first lines that fit a layout, if the very first and most others do."""
    if not _FIRST_LINE_MAY_FIT.match(file.opening):
        return []
    lines = file.opening.split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES]
    lines = [line[:_LONGEST_LINE] for line in lines if line.strip()]
    for layout in _LAYOUTS:
        if lines and re.match(layout, lines[0]):
            matches = [match for line in lines if (match := re.match(layout, line))]
            if len(matches) >= _ENOUGH * len(lines):
                return matches
    return []


def _checked(
    items: pl.Series, counts: pl.Series, summary: InputSummary, notes: tuple[str, ...] = ()
) -> FrequencyList:
    if counts.cast(pl.Float64).sum() > MOST_COUNT:
        raise InputError(f"{summary.name}: its counts add up to more than {MOST_COUNT:.0e}")
    if items.is_empty():
        raise InputError(f"{summary.name} lists no items")
    items = transformed(items, r"[^\x00-\x7f]", normalize_word)
    frame = pl.DataFrame({"ngram": items.str.replace_all(r"\s+", " "), "count": counts})
    summary = InputSummary(summary.name, "frequencies", summary.columns, {"items": len(frame)})
    return FrequencyList(frame, summary, notes)
