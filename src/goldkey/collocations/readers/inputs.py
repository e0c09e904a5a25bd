"""Sorting the inputs of `collocations` into texts to count and counts made elsewhere."""

from collections.abc import Iterable, Iterator, Mapping
from numbers import Real
from typing import Any

from goldkey.collocations.options import CorpusOptions
from goldkey.collocations.readers import counts
from goldkey.corpus import opening
from goldkey.corpus.readers.conllu import is_conllu
from goldkey.errors import InputError, option, require_known
from goldkey.tables.input_file import InputFile
from goldkey.tables.nsp import is_nsp, parse_nsp
from goldkey.tables.table import Table

NamedFile = tuple[str, InputFile]

_KNOWN = [*counts.COUNT_COLUMNS, *counts.COUNT_NAMES, *counts.WORD_NAMES, "text"]
_COUNT_FORMATS = ("nsp", "counts", "frequencies")


def open_input(
    source: Any, options: CorpusOptions, is_main: bool = True
) -> opening.Corpus | counts.Counts:
    """Counts made elsewhere, or else a corpus."""
    format, text_column, spacy = options.format, options.text_column, options.spacy
    if format is not None:
        require_known("format", format, [*_COUNT_FORMATS, *(f.name for f in opening.FORMATS)])
    if isinstance(source, Mapping) and isinstance(next(iter(source.values()), None), Real):
        items = [" ".join(map(str, key)) if isinstance(key, tuple) else str(key) for key in source]
        source = {"ngram": items, "count": list(source.values())}
    found: Any = opening.sort_source(source)
    given = format or ("table" if text_column else None)
    if isinstance(found, opening.Paths):
        first, files = opening.peeked(opening.named_files(found, options, is_main))
        found = first[0][1]
        if len(first) > 1 or not (kind := _count_format(found, given)):
            texts = _only_texts(files, given) if len(first) > 1 else files
            return opening.corpus_of_files(texts, format, text_column).annotated(spacy)
    elif not isinstance(found, Table) or not (kind := _count_format(found, given)):
        return opening.corpus_of_data(found, format, text_column).annotated(spacy)
    table = found if isinstance(found, Table) else _table_in(found, kind, is_sure=bool(given))
    if spacy is not None:
        raise InputError(f"{table.name} holds counts, not text; drop {option('spacy')}")
    return counts.read_frequencies(table) if kind == "frequencies" else counts.read_counts(table)


def _count_format(source: InputFile | Table, given: str | None) -> str | None:
    """None for a corpus."""
    if given:
        return given if given in _COUNT_FORMATS else None
    if isinstance(source, InputFile) and is_nsp(source.opening):
        return "nsp"
    head = source if isinstance(source, Table) else _head(source)
    if head and len(head.columns_named(counts.COUNT_COLUMNS)) > 1:
        return "counts"
    is_bare = isinstance(source, InputFile) and counts.is_bare_list(source, head)
    return "frequencies" if is_bare or (head and counts.frequency_columns(head)) else None


def _table_in(file: InputFile, format: str, is_sure: bool) -> Table:
    if format == "nsp":
        return parse_nsp(file.text, file.path)
    if format == "counts" or ((head := _head(file)) and not counts.is_bare_list(file, head)):
        return file.table(_KNOWN)
    return counts.bare_list(file, is_sure)


def _head(file: InputFile) -> Table | None:
    try:
        return file.head(_KNOWN) if file.is_table and not is_conllu(file) else None
    except InputError:  # It may be prose. If not, the reader of tables will say what is wrong.
        return None


def _only_texts(files: Iterable[NamedFile], given: str | None) -> Iterator[NamedFile]:
    for name, file in files:
        if _count_format(file, given):
            raise InputError(
                f"{file.path} holds counts, which add to nothing; give it alone, "
                f"or if it is running text give {option('format', 'text')}"
            )
        yield name, file
