"""Counting occurrences in a stream, in memory that follows the number of distinct ones."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np
import polars as pl

from goldkey.arrays import Array
from goldkey.collocations.pickers import Picker, Tokens
from goldkey.collocations.tally import RunningTally
from goldkey.corpus.blocks import Tallies, TokenBlock, TokenReader
from goldkey.corpus.opening import Corpus
from goldkey.corpus.tagsets import Tag
from goldkey.corpus.token_ids import BREAK
from goldkey.corpus.words import TokenRules
from goldkey.progress import Progress
from goldkey.tables.marginals import Positions, marginal_names, marginal_positions
from goldkey.threads import ordered_map

_OCCURRENCES_AT_ONCE, _BATCH_ROWS = 2_000_000, 1_000_000


class TableRequest(NamedTuple):
    """One table to count."""

    picker: Picker
    min_count: int = 1
    has_marginals: bool = False
    forms_of: str | None = None
    """Count the words followed by their forms, for the candidates of the request of this name."""
    only: Literal["backward", "second word"] | None = None
    """Of pairs: those whose second word comes first in the text; or that word on its own."""

    @property
    def width(self) -> int:
        return 1 if self.only == "second word" else self.picker.size * (2 if self.forms_of else 1)

    def columns(self, tokens: Tokens) -> list[Array]:
        places, block = self.picker.places(tokens), tokens.block
        if self.only == "second word":
            places = places[1:]
        elif self.only == "backward":
            places = [column[places[1] < places[0]] for column in places]
        return [
            *map(block.words.take, places),
            *map(block.forms.take, places if self.forms_of else ()),
        ]

    def marginals(self) -> dict[str, Positions]:
        size = self.picker.size if self.has_marginals else 0
        return dict(zip(marginal_names(size), marginal_positions(size), strict=True))


class Job(NamedTuple):
    """Everything to count in one pass over a corpus, here or on a cluster."""

    requests: dict[str, TableRequest]
    rules: TokenRules
    needs_tags: bool = False
    needs_relations: bool = False

    def reader(self) -> TokenReader:
        forms = any(request.forms_of for request in self.requests.values())
        return TokenReader(self.rules, self.needs_tags, self.needs_relations, forms)


class Seen(NamedTuple):
    """What a reader met: the counts for `Corpus.inputs`, and the names of tags and relations."""

    counts: Tallies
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
    pickers = [request.picker for request in job.requests.values()]
    running = {name: RunningTally(request.width) for name, request in job.requests.items()}

    def batches() -> Iterator[tuple[str, list[list[Array]]]]:
        waiting, rows = defaultdict[str, list[list[Array]]](list), Counter[str]()
        for tokens in _overlapping(blocks, lookahead, pickers, reader):
            for name, request in job.requests.items():
                waiting[name].append(columns := request.columns(tokens))
                rows[name] += len(columns[0])
                if rows[name] >= _BATCH_ROWS:
                    del rows[name]
                    yield name, waiting.pop(name)
        yield from waiting.items()

    # One batch is sorted while the next is read.
    list(ordered_map(lambda batch: running[batch[0]].add(batch[1]), batches(), threads=1))
    return running


def _overlapping(
    blocks: Iterable[TokenBlock],
    lookahead: Iterable[TokenBlock],
    pickers: Sequence[Picker],
    reader: TokenReader,
) -> Iterator[Tokens]:
    """The blocks, each with as much of the next as an occurrence can reach into."""
    if not (reach := max(picker.reach for picker in pickers)):
        yield from (Tokens(block, len(block.words), reader) for block in blocks)
        return
    step = max(_OCCURRENCES_AT_ONCE // max(picker.choices for picker in pickers), 1)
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


def _table(tally: RunningTally, request: TableRequest) -> pl.DataFrame:
    marginals = request.marginals()
    frequent, sums = tally.with_marginals(request.min_count, list(marginals.values()))
    names = [*word_names(request.width), "count", *marginals]
    return pl.DataFrame(dict(zip(names, [*frequent.columns, frequent.counts, *sums], strict=True)))
