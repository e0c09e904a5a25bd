"""What `find_collocations` returns."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import polars as pl

from goldkey.arguments import FilePath
from goldkey.collocations import defaults
from goldkey.collocations.contexts import Contexts
from goldkey.display.result import Result, export_table
from goldkey.display.table import DisplayTable, decimals
from goldkey.display.text import input_lines
from goldkey.errors import InputError, counted
from goldkey.tables.export import write_tsv
from goldkey.tables.files import COLLOCATION_SUFFIXES, require_suffix, suffix, write_text, writing
from goldkey.tables.nsp import format_nsp

_PRINTED_ROWS, _PRINTED_MEASURES = 25, 6


@dataclass(frozen=True, eq=False)
class CollocationResult(Result):
    """Candidates, ranked.

    Attributes:
        table: `ngram`, `count`, the marginals, `N` and a column for each measure; best first.
            With mixed lengths it has `length`, and no marginals or `N`. A relation's pairs also
            have `head` and `dependent`, and a node's have `collocate`. Lemmas have their
            commonest `form`.
        measures: The names of the measures. The first one ranks.
        ngram: The words in a candidate; with mixed lengths, in the longest.
        notes: What to know when reading the table, such as what the stop list hid.
    """

    table: pl.DataFrame
    measures: tuple[str, ...]
    ngram: int
    _spaced_words: pl.Series | None = None
    _search: Callable[..., Contexts] | None = None

    def __len__(self) -> int:
        return len(self.table)

    def __repr__(self) -> str:
        top = self.table["ngram"].head(3).to_list()
        return (
            f"CollocationResult(candidates={len(self):,}, top={top}, signature={self.signature!r})"
        )

    def text(self, rows: int | None = None) -> str:
        """The inputs, and the best `rows` candidates."""
        rows = rows or _PRINTED_ROWS
        top = self.table[["ngram", "count", *self.measures[:_PRINTED_MEASURES]]].head(rows)
        shown = [(ngram, count, *map(decimals, scores)) for ngram, count, *scores in top.rows()]
        table = DisplayTable(top.columns, shown).text(widest=60)
        summary = counted(len(self), "candidate")
        if len(self) > rows or len(self.measures) > _PRINTED_MEASURES:
            summary += f" and {counted(len(self.measures), 'measure')}; -o FILE writes them all"
        return f"{input_lines(self.inputs)}\n\n{table}\n\n{summary}\n{self.signature}"

    def contexts(
        self, candidates: str | Iterable[str], lines: int = defaults.CONTEXT_LINES
    ) -> Contexts | None:
        """`find_contexts` in the same corpus, read again with the same settings.

        None if the input was counts, or cannot be read twice, as a pipe or a generator cannot.
        """
        return None if self._search is None else self._search(candidates, lines=lines)

    def export(self, path: FilePath) -> None:
        """Write the table by extension; `.nsp` as NSP's statistic.pl, `.cnt` as count.pl."""
        require_suffix(path, COLLOCATION_SUFFIXES)
        if suffix(path) in (".nsp", ".cnt"):
            write_text(path, self._as_nsp(self.measures[0] if suffix(path) == ".nsp" else None))
        elif suffix(path) == ".txt":
            with writing(path) as stream:
                write_tsv(self.table, stream)
        else:
            export_table(self.table, path)

    def _as_nsp(self, measure: str | None) -> str:
        if "f1" not in self.table.columns or {"dependent", "collocate"} & set(self.table.columns):
            raise InputError(
                "NSP's files hold n-grams of one length, 2 to 4 words in a fixed order; write .tsv"
            )
        return format_nsp(self.table.with_columns(ngram=self._spaced_words), self.ngram, measure)

    def _repr_html_(self) -> str:
        return self.table._repr_html_()

    def _content(self) -> dict[str, Any]:
        return {"measures": self.measures, "collocations": self.table.to_dicts()}
