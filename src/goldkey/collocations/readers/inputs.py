"""Sorting the inputs of `collocations` into texts to count and counts made elsewhere."""

import io
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

import polars as pl

from goldkey.collocations.readers.counts import COUNT_COLUMNS, Counts, holds_counts, read_counts
from goldkey.collocations.readers.frequencies import (
    KNOWN_COLUMNS,
    FrequencyList,
    holds_frequencies,
    is_bare_list,
    is_count_mapping,
    read_bare_list,
    read_count_mapping,
    read_frequency_table,
)
from goldkey.corpus.opening import (
    FORMATS,
    IN_MEMORY,
    Corpus,
    Paths,
    corpus_of_data,
    corpus_of_files,
    sort_source,
)
from goldkey.corpus.parts import Part, TableFile, TextFile, Texts, text_column
from goldkey.corpus.readers.conllu import is_conllu
from goldkey.corpus.sources import named_files
from goldkey.errors import InputError, option, require_known
from goldkey.tables.defaults import ENCODING
from goldkey.tables.files import is_path, names_file, read_text, reading, suffix, visible_files
from goldkey.tables.formats import Formats
from goldkey.tables.input_file import InputFile
from goldkey.tables.kinds import BINARY_TABLE_SUFFIXES, TABLE_SUFFIXES, is_frame
from goldkey.tables.load import read_table, table_of_data
from goldkey.tables.names import column_key
from goldkey.tables.nsp import is_nsp, parse_nsp
from goldkey.tables.table import Table

_OPENING_BYTES = 4096


@dataclass
class CorpusReader:
    column: str | None
    encoding: str
    parts: list[Part] = field(default_factory=list)
    counts: list[Table] = field(default_factory=list)

    def add(self, corpus: Any) -> None:
        first = corpus[0] if isinstance(corpus, list | tuple) and corpus else None
        if isinstance(corpus, str) and _is_text(corpus):
            self.parts.append(Texts([corpus]))
        elif is_path(corpus):
            self._add_path(str(corpus))
        elif is_frame(corpus) or isinstance(corpus, Mapping) or isinstance(first, Mapping):
            self._add_table(table_of_data(corpus, "the corpus"))
        elif first is not None and all(map(names_file, corpus)):
            for path in corpus:
                self._add_path(str(path))
        elif isinstance(corpus, Iterable):
            self.parts.append(Texts(corpus))
        else:
            raise InputError("the corpus must be paths, texts, or a table")
        if self.counts and len(self.counts) + len(self.parts) > 1:
            raise InputError(
                f"{self.counts[0].name} holds counts, which add to nothing; give it alone"
            )

    def _add_path(self, path: str) -> None:
        if Path(path).is_dir():
            if not (files := visible_files(path)):
                raise InputError(f"{path} holds no files")
            for file in files:
                self._add_path(str(file))
            return
        if suffix(path) in BINARY_TABLE_SUFFIXES:
            opening = " ".join(_parquet_columns(path)) if suffix(path) == ".parquet" else None
        else:
            opening = self._opening(path)
        is_table = suffix(path) in TABLE_SUFFIXES or self.column is not None
        if opening is not None and is_nsp(opening):
            self.counts.append(parse_nsp(read_text(path, self.encoding), path))
        elif opening is None or _names_counts(opening, is_table):
            self._add_table(read_table(path, self.encoding, [*COUNT_COLUMNS, "text"]))
        elif is_table:
            self.parts.append(TableFile(path, self.encoding, self.column))
        else:
            self.parts.append(TextFile(path, self.encoding))

    def _add_table(self, table: Table) -> None:
        if holds_counts(table) and self.column is None:
            self.counts.append(table)
        else:
            self.parts.append(Texts(table.text(text_column(table, self.column)).to_list()))

    def _opening(self, path: str) -> str:
        """The file's start, without using up a pipe."""
        if path != "-" and Path(path).exists() and not Path(path).is_file():
            return ""
        with reading(path, self.encoding) as stream:
            if path == "-":
                raw = stream.peek() if isinstance(stream, io.BufferedReader) else b""
            else:
                raw = stream.read(_OPENING_BYTES)
            text = raw[:_OPENING_BYTES].decode(self.encoding, errors="ignore")
        return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _is_text(corpus: str) -> bool:
    return len(corpus.split(maxsplit=1)) != 1 and not names_file(corpus) and not _exists(corpus)


def _exists(path: str) -> bool:
    return os.path.exists(path) or (len(path) < 300 and suffix(path) in (".txt", *TABLE_SUFFIXES))  # noqa: PTH110


def _names_counts(opening: str, is_table: bool) -> bool:
    separators = r'[\t,;" ]' if is_table else r"[\t,;]"
    lines = opening.split("\n")
    if opening.lstrip().startswith(("[", "{")) and is_table:
        lines = [" ".join(lines)]
    cells = ({column_key(cell) for cell in re.split(separators, line)} for line in lines[:6])
    return any(len(names.intersection(COUNT_COLUMNS)) > 1 for names in cells)


def _parquet_columns(path: str) -> list[str]:
    with reading(path) as stream, suppress(pl.exceptions.PolarsError):
        return list(pl.read_parquet_schema(stream))
    return []  # Reading the file will say what is wrong with it.


Input = Corpus | Counts | FrequencyList

_KNOWN = [*COUNT_COLUMNS, *KNOWN_COLUMNS, "text"]


def _has_columns(file: InputFile, test: Callable[[Table], bool]) -> bool:
    if not file.is_table or is_conllu(file):
        return False
    try:
        head = file.head(_KNOWN)
    except InputError:  # It may be prose. If not, the reader of tables will say what is wrong.
        return False
    return head.has_header and test(head)


_COUNTED: Formats[Callable[[InputFile], Counts | FrequencyList] | None] = Formats("counts")


@_COUNTED.register("nsp", lambda file: is_nsp(file.opening))
def _read_nsp(file: InputFile) -> Counts:
    return read_counts(replace(parse_nsp(file.text, file.path), format="nsp"))


@_COUNTED.register("counts", lambda file: _has_columns(file, holds_counts))
def _read_counts(file: InputFile) -> Counts:
    return read_counts(file.table(_KNOWN))


@_COUNTED.register("frequencies", lambda f: _has_columns(f, holds_frequencies) or is_bare_list(f))
def _read_frequencies(file: InputFile) -> FrequencyList:
    if _has_columns(file, holds_frequencies):
        return read_frequency_table(file.table(_KNOWN))
    return read_bare_list(file)


for _name in reversed(FORMATS.names):  # Anything else is a corpus to count.
    _COUNTED.register(_name, lambda file: True)(None)

FORMAT_NAMES = tuple(_COUNTED.names)


def open_input(
    source: Any,
    *,
    format: str | None = None,
    text_column: str | None = None,
    encoding: str = ENCODING,
    spacy: str | None = None,
) -> Input:
    """Counts made elsewhere, or else a corpus. The arguments are those of `open_corpus`."""
    if format is not None:
        require_known("format", format, FORMAT_NAMES)
    found = source if is_count_mapping(source) else sort_source(source)
    opened = (
        _open_files(named_files(found, encoding), format, text_column)
        if isinstance(found, Paths)
        else _open_data(found, format, text_column)
    )
    if isinstance(opened, Corpus):
        return opened.annotated(spacy)
    if spacy is not None:
        raise InputError(f"{opened.summary.name} holds counts, not text; drop {option('spacy')}")
    return opened


def _open_files(
    files: Iterator[tuple[str, InputFile]], format: str | None, column: str | None
) -> Input:
    given = format or ("table" if column else None)
    first = list(islice(files, 2))
    if len(first) == 1 and (read := _COUNTED.choose(first[0][1], given)[1]):
        return read(first[0][1])

    def texts() -> Iterator[tuple[str, InputFile]]:
        for name, file in chain(first, files):
            if _COUNTED.choose(file, given)[1]:
                raise InputError(
                    f"{file.path} holds counts, which add to nothing; give it alone, "
                    f"or if it is running text give {option('format', 'text')}"
                )
            yield name, file

    return corpus_of_files(texts(), format, column)


def _open_data(data: Any, format: str | None, column: str | None) -> Input:
    if is_count_mapping(data):
        return read_count_mapping(data, IN_MEMORY)
    if isinstance(data, Table) and column is None:
        if format == "counts" or (format is None and holds_counts(data)):
            return read_counts(data)
        if format == "frequencies" or (format is None and holds_frequencies(data)):
            return read_frequency_table(data)
    return corpus_of_data(data, format, column)
