"""The top of a list of collocations, for a terminal."""

from typing import TYPE_CHECKING

from goldkey.errors import counted
from goldkey.report.text import number, text_table

if TYPE_CHECKING:
    from goldkey.api.collocations import CollocationResult

_ROWS, _MEASURES = 25, 6


def collocations_text(result: "CollocationResult", rows: int | None = None) -> str:
    rows = rows or _ROWS
    top = result.table.select("ngram", "count", *result.measures[:_MEASURES]).head(rows)
    table = text_table(
        top.columns, ([ngram, *map(number, rest)] for ngram, *rest in top.rows()), "<>"
    )
    summary = counted(len(result), "candidate")
    if len(result) > rows or len(result.measures) > _MEASURES:
        summary += f" and {counted(len(result.measures), 'measure')}; -o FILE writes them all"
    return f"{table}\n\n{summary}\n{result.signature}"
