"""`find_collocations`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from goldkey.api.options import several
from goldkey.api.result import Result
from goldkey.collocations.counting import Candidates, Shape, candidates_of, count_ngrams
from goldkey.collocations.measures import chosen_measures
from goldkey.collocations.scoring import ranked, visible, visible_counts
from goldkey.errors import InputError, counted, require_range
from goldkey.formats.corpus import Part, blocks
from goldkey.formats.corpus_inputs import CorpusReader
from goldkey.formats.counts import read_counts
from goldkey.formats.export import write_table, write_tsv
from goldkey.formats.files import FilePath, suffix, write_text, writing
from goldkey.formats.kinds import COLLOCATION_SUFFIXES, require_suffix
from goldkey.formats.nsp import format_nsp
from goldkey.formats.stoplist import StopListSource, load_stoplist
from goldkey.progress import Progress, silent
from goldkey.signature import digest, signature
from goldkey.text.bulk_tokens import TokenRules
from goldkey.text.stoplist import StopList

_MIN_COUNT = 3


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

    def __str__(self) -> str:
        from goldkey.report.collocations import collocations_text

        return collocations_text(self)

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
    corpus: Any,
    *,
    measure: str | Iterable[str] = "ll",
    ngram: int | None = None,
    window: int | None = None,
    min_count: int | None = None,
    stoplist: StopListSource = None,
    top: int | None = None,
    keep_case: bool = False,
    token: str | None = None,
    cross_punctuation: bool = False,
    text_column: str | None = None,
    encoding: str = "utf-8",
    scheduler: Any = None,
    progress: Progress = silent,
) -> CollocationResult:
    """Count n-grams, or take counts made elsewhere, and rank them by association.

    `corpus` is a path or several, texts in any iterable, or a data frame of texts or of counts.
    `scheduler` is a Dask client, a scheduler's address or "local". The options are those of
    `goldkey collocations`.
    """
    require_range("--min-count", min_count, 0)
    require_range("--top", top, 1)
    require_range("--ngram", ngram, 2, 4)
    rules = TokenRules(keep_case, token, cross_punctuation)
    size = 2 if ngram is None else ngram
    shape = Shape(size, size if window is None else window)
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
        least = _MIN_COUNT if min_count is None else min_count
        rules.compiled()
        candidates = _count(reader.parts, shape, rules, least, scheduler, progress)
        total = candidates.total
        frame = visible(candidates, size, stop).with_columns(N=pl.lit(total, pl.Int64))
        del candidates
        if frame.is_empty():
            notes.append(
                f"none of the corpus's {counted(total, 'n-gram')} is left; "
                "try --min-count 1 or --stoplist none"
            )
    signed = signature(
        "collocations",
        ngram=size,
        window=None if reader.counts else shape.window,
        min_count=least,
        stop=stop.name,
        case="kept" if keep_case else None,
        token=digest([token]) if token else None,
        punctuation="crossed" if cross_punctuation else None,
    )
    scored = ranked(frame, size, measures)
    return CollocationResult(scored[:top], tuple(measures), size, tuple(notes), signed)


def _count(
    parts: Sequence[Part],
    shape: Shape,
    rules: TokenRules,
    min_count: int,
    scheduler: Any,
    progress: Progress,
) -> Candidates:
    if scheduler is not None:
        from goldkey.api.cluster import count_on_cluster

        return count_on_cluster(parts, shape, rules, min_count, scheduler, progress)

    def reported() -> Iterator[bytes]:
        sizes, done = [part.size() for part in parts], 0
        total = None if None in sizes else sum(filter(None, sizes)) // 10**6
        for block in blocks(parts):
            progress("counting (MB)", (done := done + len(block)) // 10**6, total)
            yield block

    return candidates_of(*count_ngrams(reported(), shape, rules), min_count)
