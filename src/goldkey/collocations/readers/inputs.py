"""Sorting the inputs of `collocations` into texts to count and counts made elsewhere."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from goldkey.collocations.readers.bare_lists import is_bare_list, read_bare_list
from goldkey.collocations.readers.counts import COUNT_COLUMNS, Counts, holds_counts, read_counts
from goldkey.collocations.readers.frequencies import (
    KNOWN_COLUMNS,
    FrequencyList,
    holds_frequencies,
    is_count_mapping,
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
from goldkey.corpus.readers.conllu import is_conllu
from goldkey.corpus.sources import named_files
from goldkey.errors import InputError, option, require_known
from goldkey.tables.defaults import ENCODING
from goldkey.tables.formats import Formats
from goldkey.tables.input_file import InputFile
from goldkey.tables.nsp import is_nsp, parse_nsp
from goldkey.tables.table import Table

Input = Corpus | Counts | FrequencyList

_KNOWN = [*COUNT_COLUMNS, *KNOWN_COLUMNS, "text"]


def _has_columns(file: InputFile, test: Callable[[Table], bool]) -> bool:
    if not file.is_table or is_conllu(file):
        return False
    try:
        head = file.head(_KNOWN)
    except InputError:  # It may be prose. If not, the reader of tables will say what is wrong.
        return False
    return test(head)


_COUNTED: Formats[Callable[[InputFile], Counts | FrequencyList] | None] = Formats("counts")


@_COUNTED.register("nsp", lambda file: is_nsp(file.opening))
def _read_nsp(file: InputFile) -> Counts:
    return read_counts(replace(parse_nsp(file.text, file.path), format="nsp"))


@_COUNTED.register("counts", lambda file: _has_columns(file, holds_counts))
def _read_counts(file: InputFile) -> Counts:
    return read_counts(file.table(_KNOWN))


@_COUNTED.register("frequencies", lambda f: is_bare_list(f) or _has_columns(f, holds_frequencies))
def _read_frequencies(file: InputFile) -> FrequencyList:
    if _has_columns(file, holds_frequencies) and not is_bare_list(file):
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
