"""Counting occurrences in a stream, in memory that follows the number of distinct ones."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from goldkey.arrays import Array
from goldkey.collocations.pickers import Picker, Tokens
from goldkey.collocations.running_tally import RunningTally
from goldkey.corpus.blocks import TokenBlock, TokenReader
from goldkey.corpus.opening import Corpus
from goldkey.corpus.tagsets import Tag
from goldkey.corpus.token_ids import BREAK
from goldkey.corpus.words import TokenRules
from goldkey.progress import Progress
from goldkey.tables.marginals import Positions, marginal_names, marginal_positions

_OCCURRENCES_AT_ONCE = 2_000_000


class Request(NamedTuple):
    """One table to count."""

    picker: Picker
    min_count: int = 1
    has_marginals: bool = False

    def marginals(self) -> dict[str, Positions]:
        size = self.picker.size if self.has_marginals else 0
        return dict(zip(marginal_names(size), marginal_positions(size), strict=True))


class Job(NamedTuple):
    """Everything to count in one pass over a corpus, here or on a cluster."""

    requests: dict[str, Request]
    rules: TokenRules
    needs_tags: bool = False
    needs_relations: bool = False

    def reader(self) -> TokenReader:
        return TokenReader(self.rules, tags=self.needs_tags, relations=self.needs_relations)


class Seen(NamedTuple):
    """What a reader met: the counts for `Corpus.inputs`, and the names of tags and relations."""

    counts: Counter[Any]
    tags: set[Tag]
    relations: set[str]

    @classmethod
    def by(cls, reader: TokenReader) -> "Seen":
        return cls(reader.counts, set(reader.tags()), set(reader.relations()))

    def plus(self, other: "Seen") -> "Seen":
        counts = self.counts.copy()
        counts.update(other.counts)  # Unlike +, this keeps the counts of 0.
        return Seen(counts, self.tags | other.tags, self.relations | other.relations)


class Counted(NamedTuple):
    """The answer to a `Job`."""

    tables: dict[str, pl.DataFrame]
    """By request: `w1`, `w2`… as places in `words`; `count`; and the marginals."""
    totals: dict[str, int]
    """By request: all its occurrences, the rare ones too."""
    words: pl.Series
    seen: Seen


def word_names(size: int) -> list[str]:
    return [f"w{position + 1}" for position in range(size)]


def count_locally(corpus: Corpus, job: Job, progress: Progress) -> Counted:
    reader, size = job.reader(), corpus.size()

    def blocks() -> Iterator[TokenBlock]:
        for block in reader.blocks(corpus.parts):
            progress("counting (MB)", reader.bytes_read // 10**6, size and size // 10**6)
            yield block

    tallies = tally_blocks(job, reader, blocks())
    totals = {name: tally.total for name, tally in tallies.items()}
    tables = {name: _table(tallies.pop(name), request) for name, request in job.requests.items()}
    return Counted(tables, totals, reader.words(), Seen.by(reader))


def tally_blocks(
    job: Job,
    reader: TokenReader,
    blocks: Iterable[TokenBlock],
    lookahead: Iterable[TokenBlock] = (),
) -> dict[str, RunningTally]:
    """The occurrences that start in these blocks. They may end in the `lookahead`."""
    pickers = {name: request.picker for name, request in job.requests.items()}
    with ThreadPoolExecutor(1) as pool:  # One batch is sorted while the next is read.
        running = {name: RunningTally(picker.size, pool) for name, picker in pickers.items()}
        for tokens in _overlapping(blocks, lookahead, list(pickers.values()), reader):
            for name, picker in pickers.items():
                running[name].add(list(map(tokens.words.take, picker.places(tokens))))
        for tally in running.values():
            tally.finish()
    return running


def _overlapping(
    blocks: Iterable[TokenBlock],
    lookahead: Iterable[TokenBlock],
    pickers: Sequence[Picker],
    reader: TokenReader,
) -> Iterator[Tokens]:
    """The blocks, each with as much of the next as an occurrence can reach into."""
    if not (reach := max(picker.reach for picker in pickers)):
        for b in blocks:
            yield Tokens(b.words, b.tags, b.heads, b.relations, len(b.words), reader)
        return
    step = max(_OCCURRENCES_AT_ONCE // max(picker.choices for picker in pickers), 1)
    words = tags = np.empty(0, np.int32)
    for more_words, more_tags in _with_ending(blocks, lookahead, reach):
        words = np.append(words, more_words)
        tags = tags if more_tags is None else np.append(tags, more_tags)
        while (starts := min(len(words) - reach, step)) > 0:
            yield Tokens(
                words[: starts + reach], tags[: starts + reach], None, None, starts, reader
            )
            words, tags = words[starts:], tags[starts:]


def _with_ending(
    blocks: Iterable[TokenBlock], lookahead: Iterable[TokenBlock], length: int
) -> Iterator[tuple[Array, Array | None]]:
    """The words and tags of each block, and then of `length` more tokens, or else of breaks."""
    for block in blocks:
        yield block.words, block.tags
    for block in lookahead:
        yield block.words[:length], None if block.tags is None else block.tags[:length]
        if (length := length - len(block.words)) <= 0:
            return
    yield np.full(length, BREAK, np.int32), np.zeros(length, np.int32)


def _table(tally: RunningTally, request: Request) -> pl.DataFrame:
    marginals = request.marginals()
    frequent, sums = tally.with_marginals(request.min_count, list(marginals.values()))
    names = [*word_names(request.picker.size), "count", *marginals]
    return pl.DataFrame(dict(zip(names, [*frequent.columns, frequent.counts, *sums], strict=True)))
