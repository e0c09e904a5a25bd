"""TREC's runs (`query Q0 doc rank score tag`) and qrels (`query 0 doc relevance`)."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from goldkey.errors import InputError, listed, option
from goldkey.rankings.readers.plain import with_fields
from goldkey.rankings.readers.source import ListOptions, Source
from goldkey.tables.defaults import ENCODING
from goldkey.tables.input_file import InputFile
from goldkey.tables.lines import line_table
from goldkey.tables.table import Table

_RUN = ("query", "iteration", "doc", "rank", "score", "tag")
_QRELS = ("query", "iteration", "doc", "relevance")
_RUN_LINE = re.compile(r"\S+\s+([Qq]0|0)\s+\S+\s+\d+\s+[+-]?[\d.]\S*\s+(\S+).*")
# Ids are no fractions, as a table's scores are.
_ID = r"(?![+-]?\d*\.\d+\s)\S+"
_QRELS_LINE = re.compile(rf"({_ID})\s+(Q?\d+(?:\.\d+)?)\s+{_ID}\s+-?\d+(?:\.\d+)?(\s.*)?")
_HEADER = r"(?i)^\S+\s+(q?0|iter\w*)\s+\S+\s+[a-z]"


def matches(file: InputFile) -> bool:
    lines = _first_records(file)
    if lines and (run := _RUN_LINE.fullmatch(lines[0])):
        tags = {found and found[2] for found in map(_RUN_LINE.fullmatch, lines)}
        return run[1] != "0" or len(tags) == 1
    qrels = [found for found in map(_QRELS_LINE.fullmatch, lines) if found]
    if 2 * len(qrels) <= len(lines) or not _QRELS_LINE.fullmatch(lines[0]):
        return False
    # Some collections put the round of judging in the second field.
    is_bare = "\t" not in lines[0] and not qrels[0][3]
    has_rounds = is_bare and len({found[1] for found in qrels}) < len(qrels)
    return has_rounds or all(found[2] in ("0", "Q0") for found in qrels)


def read(file: InputFile, options: ListOptions) -> Source:
    first = next(iter(_first_records(file)), "")
    is_run = bool(_RUN_LINE.fullmatch(first))
    if is_run == options.is_gold and (is_run or _QRELS_LINE.fullmatch(first)):
        raise InputError(
            f"{file.path} holds {'a TREC run' if is_run else 'TREC qrels'}; "
            f"give the run first, and the qrels as {option('gold')}"
        )
    fields = _QRELS if options.is_gold else _RUN
    table = _evenly_spaced(file, fields, first) or _spaced_anyhow(file, fields)
    table = replace(table, has_header=False, format="trec")
    return Source(table, [] if options.is_gold else ["score"], "doc", "query", has_ids=True)


def _first_records(file: InputFile) -> list[str]:
    lines = (line.strip() for line in file.opening.split("\n", 50)[:50])
    records = [line for line in lines if line and not line.startswith("#")]
    return records[1:] if records and re.match(_HEADER, records[0]) else records


def _evenly_spaced(file: InputFile, fields: Sequence[str], first: str) -> Table | None:
    """The usual file, with one space or tab between fields, parsed at once. None for others."""
    if len(first.split()) != len(fields) or not file.opening.startswith(first):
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
    return Table(frame, file.path, pl.int_range(1, len(frame) + 1, dtype=pl.UInt32, eager=True))


def _spaced_anyhow(file: InputFile, fields: Sequence[str]) -> Table:
    table = line_table(file.text, file.path, skip="^#")
    if len(table) and re.match(_HEADER, table.frame["item"][0]):
        table = table.take(slice(1, None))
    # Further fields are ignored, as in trec_eval, unless a space in an id has moved the others.
    opening, rest = r"^(\S+)\s+(\S+)\s+(\S+)\s+([+-]?[\d.]+)", r"\s+(\S+)" * (len(fields) - 4)
    frame = (table := with_fields(table, fields, opening + rest + r"(?:\s|$)")).frame
    # Some runs give each line its own tag; runs that were joined share their queries' top rank.
    is_mixed = "tag" in fields and frame["tag"].n_unique() > 1
    if is_mixed and frame.n_unique(["query", "rank"]) < frame.n_unique(["query", "rank", "tag"]):
        tags = listed(frame["tag"].unique(maintain_order=True), 4)
        raise InputError(f"{file.path} holds several runs ({tags}); give each its own file")
    return table
