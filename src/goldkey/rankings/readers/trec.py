"""TREC's runs (`query Q0 doc rank score tag`) and qrels (`query 0 doc relevance`)."""

import re

import polars as pl

from goldkey.errors import InputError, listed, option, quoted
from goldkey.rankings.readers.source import Hints, Source
from goldkey.tables.input_file import InputFile
from goldkey.tables.lines import line_table
from goldkey.tables.table import Table

_RUN = {
    "query": pl.String,
    "iteration": pl.String,
    "doc": pl.String,
    "rank": pl.String,
    "score": pl.Float64,
    "tag": pl.String,
}
_QRELS = {"query": pl.String, "iteration": pl.String, "doc": pl.String, "relevance": pl.Int64}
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
    schema = _QRELS if hints.is_gold else _RUN
    table = _evenly_spaced(file, schema) or _spaced_anyhow(file, list(schema))
    if hints.is_gold:
        return Source(table, item="doc", group="query", is_trec=True)
    tags = table.frame["tag"]
    if (tags != tags[0]).any() and tags.n_unique() < len(tags) / 2 + 1:
        pairs = table.frame.select("query", "doc")
        if pairs.n_unique() < len(pairs):
            raise InputError(
                f"{file.path} holds several runs ({listed(tags.unique(maintain_order=True), 4)}); "
                "give each its own file"
            )
    return Source(table, ["score"], "doc", "query", is_trec=True)


def _first_lines(file: InputFile) -> list[str]:
    lines = (line.strip() for line in file.opening.split("\n", 50)[:50])
    return [line for line in lines if line and not line.startswith("#")]


def _evenly_spaced(file: InputFile, schema: dict[str, type[pl.DataType]]) -> Table | None:
    """The usual file, with one space or tab between fields, parsed at once. None for others."""
    first = file.opening.partition("\n")[0]
    if (
        file.size is None
        or file.encoding.lower() not in ("utf-8", "utf8")
        or "#" in file.opening[:1]
    ):
        return None
    used = [column for column in schema if column not in ("iteration", "rank")]
    try:
        frame = pl.scan_csv(
            file.path,
            has_header=False,
            separator="\t" if "\t" in first else " ",
            quote_char=None,
            schema=schema,
            glob=False,
        ).collect()
    except pl.exceptions.PolarsError:
        return None
    if frame.is_empty() or any(column.has_nulls() for column in frame):
        return None
    lines = pl.int_range(1, len(frame) + 1, dtype=pl.UInt32, eager=True)
    return Table(frame.select(used), file.path, lines, has_header=False, format="trec")


def _spaced_anyhow(file: InputFile, columns: list[str]) -> Table:
    table = line_table(file.text, file.path, skip="^#")
    lines = table.frame["item"]
    if lines.is_empty():
        raise InputError(f"{file.path} is empty")
    fields = lines.str.extract_all(r"[^ \t]+")
    if (misfits := fields.list.len() != len(columns)).any():
        row = misfits.arg_true()[0]
        raise InputError(
            f"{table.where(row)}: {quoted(lines[row])} must have the fields {', '.join(columns)}; "
            "fix or remove it"
        )
    frame = pl.DataFrame({name: fields.list.get(place) for place, name in enumerate(columns)})
    frame = frame.drop("iteration", "rank", strict=False)
    return Table(frame, file.path, table.lines, has_header=False, format="trec")
