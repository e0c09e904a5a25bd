"""AntConc's saved collocates, clusters, n-grams, keywords and word lists."""

import re
from dataclasses import replace

import polars as pl

from goldkey.errors import InputError, quoted
from goldkey.rankings.readers.source import Hints, Source
from goldkey.tables.input_file import InputFile
from goldkey.tables.lines import line_table

# Version 3 names its tool in `#` lines and has no header. Version 4 saves a table.
_TOOL = re.compile(
    r"\s*#(?:Total No\. of )?(collocate|cluster|n-gram|keyword|word|types before cut)s?( types)?:",
    re.IGNORECASE,
)
_HEADER = re.compile(r'\s*"?(Collocate|Cluster|Type)"?[\t,;].*\bRank\b.*\bFreq.*\bRange')
_PHRASES = (("rank", "freq", "range", "item"), ("rank", "freq", "item"))
_KEYWORDS = (
    ("rank", "freq", "sign", "keyness", "effect", "item"),
    ("rank", "freq", "keyness", "item"),
)
_LAYOUTS = {
    "collocate": (
        ("rank", "freq", "freq left", "freq right", "stat", "item"),
        ("rank", "freq", "freq left", "freq right", "item"),
    ),
    "cluster": _PHRASES,
    "n-gram": _PHRASES,
    "keyword": _KEYWORDS,
    "types before cut": _KEYWORDS,
    "word": (("rank", "freq", "item"),),
}


def matches(file: InputFile) -> bool:
    return bool(_TOOL.match(file.opening) or _HEADER.match(file.opening))


def read(file: InputFile, hints: Hints) -> Source:
    if tool := _TOOL.match(file.opening):
        return _version_3(file, tool[1].lower())
    if not _HEADER.match(file.opening):
        raise InputError(
            f"{file.path} opens with neither AntConc's # lines nor its header; keep them"
        )
    table = replace(file.table(header=True), format="antconc")
    scores = [c for c in table.frame.columns if re.search("Likelihood|Effect", c)]
    return Source(table, scores or [table.column("freq", "score")], table.frame.columns[0])


def _version_3(file: InputFile, tool: str) -> Source:
    table = line_table(file.text, file.path, skip="^#")
    lines = table.frame["item"]
    if lines.is_empty():
        raise InputError(f"{file.path} has no items")
    cells = lines.str.split("\t")
    width = len(cells[0])
    layout = next((names for names in _LAYOUTS[tool] if len(names) <= width), _LAYOUTS[tool][-1])
    # A word list may go on with each lemma's forms.
    misfits = cells.list.len() < len(layout) if tool == "word" else cells.list.len() != len(layout)
    if misfits.any():
        row = misfits.arg_true()[0]
        raise InputError(
            f"{table.where(row)}: {quoted(lines[row])} must have {', '.join(layout)}, "
            "with tabs between; fix or remove it"
        )
    frame = pl.DataFrame({name: cells.list.get(place) for place, name in enumerate(layout)})
    if "sign" in layout:  # A negative keyword is one that the corpus avoids.
        signed = pl.col("sign").str.strip_chars() + pl.col("keyness").str.strip_chars_start(" +-")
        frame = frame.with_columns(keyness=signed)
    score = next(name for name in ("stat", "keyness", "freq") if name in layout)
    return Source(replace(table, frame=frame, format="antconc"), [score], "item")
