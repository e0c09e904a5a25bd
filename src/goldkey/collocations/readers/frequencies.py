"""Frequency lists: words or n-grams, each with its count."""

from collections.abc import Mapping
from numbers import Real
from typing import Any, NamedTuple

import polars as pl

from goldkey.collocations.readers.counts import MOST_COUNT, Counts, whole_numbers
from goldkey.corpus.readers.table import KNOWN_NAMES as TEXT_NAMES
from goldkey.corpus.spelling import normalize_word
from goldkey.corpus.words import TokenRules
from goldkey.errors import InputError, listed, option
from goldkey.tables.inputs import InputSummary
from goldkey.tables.marginals import marginal_names, marginal_positions
from goldkey.tables.names import ITEM_COLUMNS, column_key
from goldkey.tables.strings import transformed
from goldkey.tables.table import Table

FREQUENCY_NAMES = ("freq", "frequency")
_COUNT_NAMES = (("count", *FREQUENCY_NAMES), ("counts", "occurrences", "f", "n"))
_ITEM_NAMES = (*ITEM_COLUMNS, ("word", "words", "type", "token", "form", "lemma"))
KNOWN_COLUMNS = [name for tier in (*_COUNT_NAMES, *_ITEM_NAMES) for name in tier]

_MOST_WORDS = 5  # Longer cells are texts that happen to stand beside a number.
SAMPLE_LINES = 200
ENOUGH = 0.75  # The share of a sample that must fit. A few odd lines do not change the format.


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
    return checked_list(table.joined(items), whole_numbers(table, count), summary, table.notes)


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
    # Under other names, the items are the only words, and are short.
    numeric = list(filter(table.is_numeric, table.frame.columns))
    wordy = [column for column in table.frame.columns if column not in numeric]
    is_counted = table.columns_named(FREQUENCY_NAMES)
    if len(wordy) != 1 or (table.columns_named(TEXT_NAMES) and not is_counted):
        return None, []
    sample = table.first_rows(SAMPLE_LINES)
    if sum(map(is_short, sample.text(wordy[0]))) < ENOUGH * len(sample.frame):
        return None, []
    return count or next((c for c in numeric if _is_sorted_by_count(sample, c)), None), wordy


def _is_sorted_by_count(sample: Table, column: str) -> bool:
    counts = sample.text(column).cast(pl.UInt64, strict=False)
    falls = counts.is_sorted(descending=True) and counts.n_unique() > 2
    return falls and not counts.has_nulls() and column_key(column) not in ("id", "year")


def is_short(item: str) -> bool:
    return len(item.split()) <= _MOST_WORDS


def checked_list(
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
