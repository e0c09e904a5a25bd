"""The formats of ranked lists and gold lists, in the order in which they are tried."""

from collections.abc import Callable
from dataclasses import replace

from goldkey.rankings.readers import antconc, nltk, plain, table, trec
from goldkey.rankings.readers.source import Hints, Source
from goldkey.tables.formats import Formats
from goldkey.tables.input_file import InputFile
from goldkey.tables.nsp import is_nsp, parse_nsp

FORMATS: Formats[Callable[[InputFile, Hints], Source]] = Formats("ranked items")


@FORMATS.register("nsp", lambda file: is_nsp(file.opening))
def _read_nsp(file: InputFile, hints: Hints) -> Source:
    found = replace(parse_nsp(file.text, file.path), format="nsp")
    return Source(found, ["score" if "score" in found.frame.columns else "count"], "ngram")


FORMATS.register("antconc", antconc.matches)(antconc.read)
FORMATS.register("trec", trec.matches)(trec.read)
FORMATS.register("nltk", nltk.matches)(nltk.read)
FORMATS.register("table", table.matches)(table.read)
FORMATS.register("list", lambda file: True)(plain.read)
