"""Counting n-grams, and ranking them by association."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from goldkey.arguments import Frame, several
from goldkey.collocations import defaults
from goldkey.collocations.counting import Candidates, NgramWindow, candidates_of, count_ngrams
from goldkey.collocations.measures import Measure, chosen_measures
from goldkey.collocations.readers.counts import read_counts
from goldkey.collocations.readers.inputs import CorpusReader
from goldkey.collocations.scoring import ranked, visible, visible_counts
from goldkey.corpus.parts import Part, blocks
from goldkey.corpus.stoplist import StopList
from goldkey.corpus.stoplist_files import StopListSource, load_stoplist
from goldkey.corpus.token_ids import Tokenizer, TokenRules
from goldkey.display.result import Result
from goldkey.display.text import number, text_table
from goldkey.errors import InputError, counted, option, require_range
from goldkey.progress import Progress, silent
from goldkey.signature import digest, signature
from goldkey.tables.defaults import ENCODING
from goldkey.tables.export import write_table, write_tsv
from goldkey.tables.files import FilePath, suffix, write_text, writing
from goldkey.tables.kinds import COLLOCATION_SUFFIXES, require_suffix
from goldkey.tables.nsp import format_nsp

_ROWS, _MEASURES = 25, 6


@dataclass(frozen=True, eq=False)
class CollocationResult(Result):
    table: pl.DataFrame
    """`ngram`, `count`, the marginals, `N` and a column for each measure; best first."""
    measures: tuple[str, ...]
    ngram: int
    notes: tuple[str, ...] = field(repr=False)
    signature: str

    def __len__(self) -> int:
        return len(self.table)

    def __repr__(self) -> str:
        top = self.table["ngram"].head(3).to_list()
        return (
            f"CollocationResult(candidates={len(self):,}, top={top}, signature={self.signature!r})"
        )

    def text(self, rows: int | None = None) -> str:
        rows = rows or _ROWS
        top = self.table.select("ngram", "count", *self.measures[:_MEASURES]).head(rows)
        table = text_table(
            top.columns, ([ngram, *map(number, rest)] for ngram, *rest in top.rows()), "<>"
        )
        summary = counted(len(self), "candidate")
        if len(self) > rows or len(self.measures) > _MEASURES:
            summary += f" and {counted(len(self.measures), 'measure')}; -o FILE writes them all"
        return f"{table}\n\n{summary}\n{self.signature}"

    def _repr_html_(self) -> str:
        return self.table._repr_html_()

    def _content(self) -> dict[str, Any]:
        return {"measures": self.measures, "collocations": self.table.to_dicts()}

    def export(self, path: FilePath) -> None:
        """Write the table by extension; `.nsp` as NSP's statistic.pl, `.cnt` as count.pl."""
        require_suffix(path, COLLOCATION_SUFFIXES)
        if suffix(path) in (".nsp", ".cnt"):
            measure = self.measures[0] if suffix(path) == ".nsp" else None
            write_text(path, format_nsp(self.table, self.ngram, measure))
        elif suffix(path) == ".txt":
            with writing(path) as stream:
                write_tsv(self.table, stream)
        else:
            write_table(self.table, path)


def find_collocations(
    corpus: FilePath | Frame | Iterable[Any],
    *,
    measure: str | Measure | Iterable[str | Measure] = defaults.MEASURE,
    ngram: int | None = None,
    window: int | None = None,
    min_count: int | None = None,
    stoplist: StopListSource = None,
    top: int | None = None,
    keep_case: bool = False,
    token: str | None = None,
    cross_punctuation: bool = False,
    text_column: str | None = None,
    encoding: str = ENCODING,
    scheduler: Any = None,
    progress: Progress = silent,
) -> CollocationResult:
    """Count n-grams, or take counts made elsewhere, and rank them by association.

    Args:
        corpus: A path or several, texts in any iterable, or a data frame of texts or of counts.
        measure: A name such as "ll", "pmi" or "all", your own `Measure`, or several of these.
        ngram: The words in an n-gram, from 2 to 4. None is 2, or what the counts hold.
        window: Let an n-gram's words spread over this many tokens.
        min_count: Hide rarer n-grams. None is 3 for text, and hides none of a table of counts.
        stoplist: A file, the words themselves, or False for none. None is the built-in list.
        top: Keep only the best so many.
        keep_case: Do not fold case.
        token: A regular expression that says what a token is.
        cross_punctuation: Let n-grams cross punctuation.
        text_column: The column of texts, if its name is not obvious.
        encoding: The encoding of the input files.
        scheduler: Count on Dask: a client, a scheduler's address or "local".
        progress: Called as `progress(task, done, total)` during long work.

    Returns:
        A table of n-grams with their counts and scores, best first by the first measure.

    Example:
        >>> found = find_collocations(["green tea, green tea", "hot tea"], min_count=2)
        >>> found.table.select("ngram", "count").rows()
        [('green tea', 2)]
    """
    require_range("min_count", min_count, 0)
    require_range("top", top, 1)
    require_range("ngram", ngram, 2, 4)
    rules = TokenRules(keep_case, token, cross_punctuation)
    size = defaults.NGRAM if ngram is None else ngram
    ngrams = NgramWindow(size, size if window is None else window)
    reader = CorpusReader(text_column, encoding)
    reader.add(corpus)
    stop = StopList() if reader.counts and stoplist is None else load_stoplist(stoplist, encoding)
    notes: list[str] = []
    if reader.counts:
        frame, size = read_counts(table := reader.counts[0])
        if window or scheduler or ngram not in (None, size) or rules != TokenRules():
            raise InputError(
                f"{table.name} holds counts of {size}-grams; drop the counting options"
            )
        measures, least = chosen_measures(several(measure), size), min_count or 0
        frame = frame.filter(pl.col("count") >= least)
        if stoplist is not None:
            frame = visible_counts(frame, size, stop)
        notes += table.notes
    else:
        measures = chosen_measures(several(measure), size)
        least = defaults.MIN_COUNT if min_count is None else min_count
        rules.compiled()
        candidates = _count(reader.parts, ngrams, rules, least, scheduler, progress)
        total = candidates.total
        frame = visible(candidates, size, stop).with_columns(N=pl.lit(total, pl.Int64))
        del candidates
        if frame.is_empty():
            notes.append(
                f"none of the corpus's {counted(total, 'n-gram')} is left; "
                f"try {option('min_count', 1)} or {option('stoplist', 'none')}"
            )
    signed = signature(
        "collocations",
        ngram=size,
        window=None if reader.counts else ngrams.window,
        min_count=least,
        stop=stop.name,
        case="kept" if keep_case else None,
        token=digest([token]) if token else None,
        punctuation="crossed" if cross_punctuation else None,
    )
    scored = ranked(frame, size, measures)
    return CollocationResult(
        scored[:top], tuple(m.name for m in measures), size, tuple(notes), signed
    )


def _count(
    parts: Sequence[Part],
    ngrams: NgramWindow,
    rules: TokenRules,
    min_count: int,
    scheduler: Any,
    progress: Progress,
) -> Candidates:
    if scheduler is not None:
        from goldkey.collocations.distributed.cluster import count_on_cluster

        return count_on_cluster(parts, ngrams, rules, min_count, scheduler, progress)

    def reported() -> Iterator[bytes]:
        sizes, done = [part.size() for part in parts], 0
        total = None if None in sizes else sum(filter(None, sizes)) // 10**6
        for block in blocks(parts):
            progress("counting (MB)", (done := done + len(block)) // 10**6, total)
            yield block

    tokenize = Tokenizer(rules)
    tally = count_ngrams(map(tokenize, reported()), ngrams)
    return candidates_of(tally, tokenize.words(), min_count)
