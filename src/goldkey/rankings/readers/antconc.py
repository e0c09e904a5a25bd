"""AntConc's saved collocates, clusters, n-grams, keywords and word lists."""

import re
from collections.abc import Sequence
from dataclasses import replace

from goldkey.errors import InputError, quoted
from goldkey.rankings.readers.source import Request, Source
from goldkey.tables.input_file import InputFile
from goldkey.tables.table import Table

# Version 3 names its tool in `#` lines and has no header. Version 4 saves a table.
_TOOL = re.compile(
    r'[\s"]*#(?:Total No\. of )?'
    r"(collocate|cluster|n-gram|keyword|word|types before cut)s?(?: types)?:",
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


def read(file: InputFile, request: Request) -> Source:
    if tool := _TOOL.match(file.opening):
        return _version_3(file, tool[1].lower())
    if not _HEADER.match(file.opening):
        raise InputError(
            f"{file.path} opens with neither AntConc's # lines nor its header; keep them"
        )
    table = replace(file.table(header=True), format="antconc")
    scores = [c for c in table.columns if re.search("Likelihood|Effect", c)]
    return Source(table, scores or [table.column("freq", "score")], table.columns[0])


def _version_3(file: InputFile, tool: str) -> Source:
    numbered = [(line, row) for line, row in file.rows() if not row[0].startswith("#")]
    if not numbered:
        raise InputError(f"{file.path} has no items")
    width = _filled_width(numbered[0][1])
    layout = next((names for names in _LAYOUTS[tool] if len(names) <= width), _LAYOUTS[tool][-1])
    for line, row in numbered:
        # A word list may go on with each lemma's forms.
        if _filled_width(row[: len(layout)] if tool == "word" else row) != len(layout):
            raise InputError(
                f"{file.path}, line {line}: {quoted(' '.join(row))} must have the cells "
                f"{', '.join(layout)}; fix or remove it"
            )
    cells = {name: [row[n] for _, row in numbered] for n, name in enumerate(layout)}
    if "sign" in layout:  # A negative keyword is one that the corpus avoids.
        signed = zip(cells["sign"], cells["keyness"], strict=True)
        cells["keyness"] = [sign + keyness.lstrip(" +-") for sign, keyness in signed]
    score = next(name for name in ("stat", "keyness", "freq") if name in layout)
    table = Table(cells, file.path, [line for line, _ in numbered], format="antconc")
    return Source(table, [score], "item")


def _filled_width(row: Sequence[str]) -> int:
    return max((place for place, cell in enumerate(row, 1) if cell), default=0)
