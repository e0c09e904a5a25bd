"""TREC's runs (`query Q0 doc rank score tag`) and qrels (`query 0 doc relevance`)."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl

from goldkey.errors import InputError, listed, option, quoted
from goldkey.rankings.readers.source import Hints, Source
from goldkey.tables.defaults import ENCODING
from goldkey.tables.input_file import InputFile
from goldkey.tables.lines import line_table
from goldkey.tables.table import Table

_RUN = ("query", "iteration", "doc", "rank", "score", "tag")
_QRELS = ("query", "iteration", "doc", "relevance")
_RUN_LINE = re.compile(r"\S+\s+([Qq]0|0)\s+\S+\s+\d+\s+[+-]?[\d.]\S*\s+(\S+)")
_QRELS_LINE = re.compile(r"(\S+)\s+(Q?\d+(?:\.\d+)?)\s+\S+\s+-?\d+")


def matches(file: InputFile) -> bool:
    lines = _first_lines(file)
    if lines and (run := _RUN_LINE.fullmatch(lines[0])):
        tags = {line.split()[-1] for line in lines}
        return run[1] != "0" or (len(tags) == 1 and all(map(_RUN_LINE.fullmatch, lines)))
    qrels = [found for found in map(_QRELS_LINE.fullmatch, lines) if found]
    if not qrels or 2 * len(qrels) <= len(lines) or not _QRELS_LINE.fullmatch(lines[0]):
        return False
    # Some collections put the round of judging in the second field.
    has_rounds = len({found[1] for found in qrels}) < len(qrels) and "\t" not in lines[0]
    is_all_numbers = all(re.fullmatch(r"[\d\s+-]*\d\.\d[\d\s.eE+-]*", line) for line in lines)
    return not is_all_numbers and (has_rounds or all(found[2] in ("0", "Q0") for found in qrels))


def read(file: InputFile, hints: Hints) -> Source:
    lines = _first_lines(file)
    if lines and len(lines[0].split()) == len(_RUN if hints.is_gold else _QRELS):
        found = "a TREC run" if hints.is_gold else "TREC qrels"
        raise InputError(
            f"{file.path} holds {found}; give the run first, and the qrels as {option('gold')}"
        )
    fields = _QRELS if hints.is_gold else _RUN
    table = _evenly_spaced(file, fields) or _spaced_anyhow(file, fields)
    return Source(table, [] if hints.is_gold else ["score"], "doc", "query", is_trec=True)


def _first_lines(file: InputFile) -> list[str]:
    lines = (line.strip() for line in file.opening.split("\n", 50)[:50])
    return [line for line in lines if line and not line.startswith("#")]


def _evenly_spaced(file: InputFile, fields: Sequence[str]) -> Table | None:
    """The usual file, with one space or tab between fields, parsed at once. None for others."""
    first = file.opening.partition("\n")[0]
    if len(first.split()) != len(fields) or first.startswith("#"):
        return None
    types: dict[str, Any] = {"query": pl.Categorical, "score": pl.Float64, "relevance": pl.Int64}
    is_plain = file.size is not None and file.encoding == ENCODING
    rows = pl.scan_csv(
        Path(file.path).resolve() if is_plain else file.text.encode(errors="replace"),
        has_header=False,
        separator="\t" if "\t" in first else " ",
        quote_char=None,
        schema={field: types.get(field, pl.String) for field in fields},
        glob=False,
    )
    if "tag" in fields:
        # A line with a field too many or too few has something else in the place of the run's tag.
        has_tag = pl.when(pl.col("tag") == first.split()[-1]).then(True)
        rows = rows.select("query", "doc", "score", tag=has_tag)
    try:
        frame = rows.collect(engine="streaming")
    except pl.exceptions.PolarsError:
        return None
    if frame.is_empty() or any(column.has_nulls() for column in frame):
        return None
    lines = pl.int_range(1, len(frame) + 1, dtype=pl.UInt32, eager=True)
    return Table(frame, file.path, lines, has_header=False, format="trec")


def _spaced_anyhow(file: InputFile, fields: Sequence[str]) -> Table:
    table = line_table(file.text, file.path, skip="^#")
    lines = table.frame["item"]
    if lines.is_empty():
        raise InputError(f"{file.path} is empty")
    cells = lines.str.extract_all(r"[^ \t]+")
    if (misfits := cells.list.len() != len(fields)).any():
        row = misfits.arg_true()[0]
        raise InputError(
            f"{table.where(row)}: {quoted(lines[row])} must have the fields {', '.join(fields)}; "
            "fix or remove it"
        )
    frame = pl.DataFrame({field: cells.list.get(place) for place, field in enumerate(fields)})
    # Some runs give each line its own tag; runs that were joined share their queries' top rank.
    if "tag" in fields and frame["tag"].n_unique() > 1:
        places = frame.select("query", "rank")
        if places.n_unique() < frame.select("query", "rank", "tag").n_unique():
            tags = listed(frame["tag"].unique(maintain_order=True), 4)
            raise InputError(f"{file.path} holds several runs ({tags}); give each its own file")
    return Table(frame, file.path, table.lines, has_header=False, format="trec")
