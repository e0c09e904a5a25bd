"""Sorting the inputs of `collocations` into texts to count and counts made elsewhere."""

from collections.abc import Callable, Iterator, Mapping
from itertools import chain, islice
from numbers import Real
from typing import Any

from goldkey.collocations.readers import frequencies
from goldkey.collocations.readers.counts import COUNT_COLUMNS, Counts, holds_counts, read_counts
from goldkey.collocations.readers.frequencies import FrequencyList, read_frequency_table
from goldkey.corpus.opening import (
    FORMATS,
    Corpus,
    Paths,
    corpus_of_data,
    corpus_of_files,
    sort_source,
)
from goldkey.corpus.readers.conllu import is_conllu
from goldkey.corpus.sources import named_files
from goldkey.errors import InputError, option, require_known
from goldkey.tables.formats import Format, choose_format
from goldkey.tables.input_file import InputFile
from goldkey.tables.nsp import is_nsp, parse_nsp
from goldkey.tables.options import ReadOptions
from goldkey.tables.table import Table

Input = Corpus | Counts | FrequencyList

_KNOWN = [*COUNT_COLUMNS, *frequencies.LIST_COLUMNS, "text"]


def _head(file: InputFile) -> Table | None:
    try:
        return file.head(_KNOWN) if file.is_table and not is_conllu(file) else None
    except InputError:  # It may be prose. If not, the reader of tables will say what is wrong.
        return None


def _is_frequencies(file: InputFile) -> bool:
    return bool((head := _head(file)) and frequencies.frequency_columns(head)) or _is_bare(file)


def _is_bare(file: InputFile) -> bool:
    return frequencies.is_bare_list(file) and not ((head := _head(file)) and head.has_header)


def _read_frequencies(file: InputFile) -> FrequencyList:
    is_bare = _is_bare(file) or not _head(file)
    return read_frequency_table(frequencies.bare_list(file) if is_bare else file.table(_KNOWN))


# Any other format is that of a corpus to count.
_FORMATS: list[Format[InputFile, Callable[[InputFile], Counts | FrequencyList] | None]] = [
    Format("nsp", lambda f: is_nsp(f.opening), lambda f: read_counts(parse_nsp(f.text, f.path))),
    Format("counts", lambda f: holds_counts(_head(f)), lambda f: read_counts(f.table(_KNOWN))),
    Format("frequencies", _is_frequencies, _read_frequencies),
]
_FORMATS += (Format(format.name, lambda file: True, None) for format in FORMATS)
FORMAT_NAMES = tuple(format.name for format in _FORMATS)


def open_input(
    source: Any,
    *,
    format: str | None = None,
    text_column: str | None = None,
    reading: ReadOptions | None = None,
    is_main: bool = True,
    spacy: str | None = None,
) -> Input:
    """Counts made elsewhere, or else a corpus. `spacy` names a model that annotates text."""
    if format is not None:
        require_known("format", format, FORMAT_NAMES)
    if isinstance(source, Mapping) and isinstance(next(iter(source.values()), None), Real):
        items = [" ".join(map(str, key)) if isinstance(key, tuple) else str(key) for key in source]
        source = {"ngram": items, "count": list(source.values())}
    found = sort_source(source)
    opened = (
        _open_files(named_files(found, reading or ReadOptions(), is_main), format, text_column)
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
    if len(first) == 1 and (read := choose_format(_FORMATS, first[0][1], given).read):
        if given is None and read is _read_frequencies:
            frequencies.require_no_prose(first[0][1])
        return read(first[0][1])

    def texts() -> Iterator[tuple[str, InputFile]]:
        for name, file in chain(first, files):
            if choose_format(_FORMATS, file, given).read:
                raise InputError(
                    f"{file.path} holds counts, which add to nothing; give it alone, "
                    f"or if it is running text give {option('format', 'text')}"
                )
            yield name, file

    return corpus_of_files(texts(), format, column)


def _open_data(data: Any, format: str | None, column: str | None) -> Input:
    if isinstance(data, Table) and column is None:
        if format == "counts" or (format is None and holds_counts(data)):
            return read_counts(data)
        if format == "frequencies" or (format is None and frequencies.frequency_columns(data)):
            return read_frequency_table(data)
    return corpus_of_data(data, format, column)
