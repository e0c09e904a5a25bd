"""Counting occurrences in a stream, in memory that follows the number of distinct ones."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from typing import Literal, NamedTuple

import numpy as np
import polars as pl

from goldkey.arrays import Array
from goldkey.collocations.selection import Places, Selection, Tokens, kept
from goldkey.collocations.tally import RunningTally
from goldkey.corpus.blocks import Tallies, TokenBlock, TokenReader
from goldkey.corpus.opening import Corpus
from goldkey.corpus.tagsets import Tag
from goldkey.corpus.vocabulary import BREAK
from goldkey.corpus.words import TokenRules
from goldkey.progress import Progress
from goldkey.tables.names import Positions, marginal_names, marginal_positions
from goldkey.threads import ordered_map

_OCCURRENCES_AT_ONCE, _BATCH_ROWS = 2_000_000, 1_000_000


class TableRequest(NamedTuple):
    """One table to count, from a selection's occurrences of one length.

    Attributes:
        of: Their "words"; their words and then their "forms", where those differ; the "second
            word" alone; or the words of the "backward" pairs, whose second word comes first.
    """

    selection: Selection
    length: int
    min_count: int = 1
    has_marginals: bool = False
    of: Literal["words", "forms", "second word", "backward"] = "words"

    @property
    def keys(self) -> list[str]:
        """The names of the table's columns of ids."""
        return word_names({"second word": 1, "forms": 2 * self.length}.get(self.of, self.length))

    def columns(self, block: TokenBlock, places: Places) -> list[Array]:
        if self.of == "second word":
            places = places[1:]
        elif self.of == "backward":
            places = kept(places, places[1] < places[0])
        elif self.of == "forms":
            differs = block.forms != block.words
            places = kept(places, np.logical_or.reduce(list(map(differs.take, places))))
        sources = [block.words, block.forms] if self.of == "forms" else [block.words]
        return [ids.take(column) for ids in sources for column in places]

    def marginals(self) -> dict[str, Positions]:
        size = self.length if self.has_marginals else 0
        return dict(zip(marginal_names(size), marginal_positions(size), strict=True))


WORD_COUNTS = TableRequest(Selection(lengths=(1,)), 1)


class Job(NamedTuple):
    """Everything to count in one pass over a corpus, here or on a cluster."""

    requests: dict[str, TableRequest]
    rules: TokenRules

    def reader(self) -> TokenReader:
        forms = any(request.of == "forms" for request in self.requests.values())
        first = next(iter(self.requests.values())).selection
        reader = TokenReader(self.rules, bool(first.pattern), bool(first.relations), forms)
        if WORD_COUNTS not in self.requests.values():
            reader.columns.only_pairs = first.relations
        return reader


class Seen(NamedTuple):
    """What else was met on the way.

    Attributes:
        totals: By request: all its occurrences, the rare ones too.
        counts: For `Corpus.inputs`.
    """

    totals: Counter[str]
    counts: Tallies
    tags: set[Tag]
    relations: set[str]


class Counted(NamedTuple):
    """The answer to a `Job`."""

    tables: dict[str, pl.DataFrame]
    """By request: `w1`, `w2`… as places in `words`; `count`; and the marginals."""
    words: pl.Series
    seen: Seen

    def by_word(self, request: str) -> pl.Series:
        """A table of single words, as a count for each of the `words`."""
        table = self.tables[request]
        return pl.zeros(len(self.words), pl.Int64, eager=True).scatter(table["w1"], table["count"])


def word_names(size: int) -> list[str]:
    return [f"w{position + 1}" for position in range(size)]


def count_locally(corpus: Corpus, job: Job, progress: Progress) -> Counted:
    reader, size = job.reader(), corpus.size()

    def blocks() -> Iterator[TokenBlock]:
        for block in reader.blocks(corpus.parts):
            progress("counting (MB)", reader.bytes_read // 10**6, size and size // 10**6)
            yield block

    tallies, seen = tally_blocks(job, reader, blocks())
    tables = {}
    for name, request in job.requests.items():
        tally = tallies.pop(name)
        frequent = tally.frequent(request.min_count)
        sums = ordered_map(partial(tally.marginal, frequent), request.marginals().values())
        names = [*request.keys, "count", *request.marginals()]
        tables[name] = pl.DataFrame(
            [*frequent.columns, frequent.counts, *sums], names, orient="col"
        )
    return Counted(tables, reader.words(), seen)


def tally_blocks(
    job: Job,
    reader: TokenReader,
    blocks: Iterable[TokenBlock],
    lookahead: Iterable[TokenBlock] = (),
) -> tuple[dict[str, RunningTally], Seen]:
    """The occurrences that start in these blocks. They may end in the `lookahead`."""
    running = {name: RunningTally(len(request.keys)) for name, request in job.requests.items()}

    def batches() -> Iterator[tuple[str, list[list[Array]]]]:
        waiting, rows = defaultdict[str, list[list[Array]]](list), Counter[str]()
        for tokens in _overlapping(job, reader, blocks, lookahead):
            places = cache(partial(Selection.places, tokens=tokens))  # Requests share them.
            for name, request in job.requests.items():
                found = places(request.selection, request.length)
                waiting[name].append(request.columns(tokens.block, found))
                rows[name] += len(found[0])
                if rows[name] >= _BATCH_ROWS:
                    del rows[name]
                    yield name, waiting.pop(name)
        yield from waiting.items()

    # One batch is sorted while the next is read.
    list(ordered_map(lambda batch: running[batch[0]].add(batch[1]), batches(), threads=1))
    totals = Counter({name: tally.total for name, tally in running.items()})
    return running, Seen(totals, reader.counts, set(reader.tags()), set(reader.relations()))


def _overlapping(
    job: Job, reader: TokenReader, blocks: Iterable[TokenBlock], lookahead: Iterable[TokenBlock]
) -> Iterator[Tokens]:
    """The blocks, each with as much of the next as an occurrence can reach into."""
    selections = [request.selection for request in job.requests.values()]
    if not (reach := max(selection.reach for selection in selections)):
        yield from (Tokens(block, len(block.words), reader) for block in blocks)
        return
    step = max(_OCCURRENCES_AT_ONCE // max(selection.choices for selection in selections), 1)
    held = [np.empty(0, np.int32)] * 3
    for more in _with_ending(blocks, lookahead, reach):
        held = list(map(np.append, held, more))
        while (starts := min(len(held[0]) - reach, step)) > 0:
            words, tags, forms = (column[: starts + reach] for column in held)
            yield Tokens(TokenBlock(words, tags, forms), starts, reader)
            held = [column[starts:] for column in held]


def _with_ending(
    blocks: Iterable[TokenBlock], lookahead: Iterable[TokenBlock], length: int
) -> Iterator[Sequence[Array]]:
    """Each block's words, tags and forms; then those of `length` more tokens, or of breaks."""
    yield from (block[:3] for block in blocks)
    for block in lookahead:
        yield [column[:length] for column in block[:3]]
        if (length := length - len(block.words)) <= 0:
            return
    yield [np.full(length, BREAK, np.int32)] * 3
