"""The vertical format of CWB and Sketch Engine: a line for each token, among lines of XML tags."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import polars as pl

from goldkey.corpus.file_span import FileSpan, cut_after
from goldkey.corpus.part import AnnotatedPart, Columns, document_end
from goldkey.corpus.tagsets import are_tags, tag_prefix, universal_tag
from goldkey.tables.input_file import InputFile
from goldkey.tables.strings import transformed

BLOCK_BYTES = 2**22

_MARKUP = r"\s*<[/?!]?[A-Za-z_-][^\t]*>\s*$"
_UNITS = "s|p|u|doc|text|head|sentence|paragraph"  # No n-gram crosses these; it does cross <g/>.
_UNIT_MARKUP = rf"</?(?:{_UNITS})[\s/>]"
_HAS_SENTENCES = re.compile(r"^[ \t]*<(?:s|sentence)[\s>]", re.MULTILINE)
_UNIT_END = rf"\n(?:[ \t]*</(?:{_UNITS})>)?[ \t\r]*\n"
_FULL_STOP = r"[.!?] *(?:[\t\r][^\n]*)?"
_DECLARATION = re.compile(r"<!-- #vrt positional-attributes: (.*?) *-->")
_NAMES = {"form": ("word",), "lemma": ("lemma", "lempos"), "tag": ("upos", "pos", "tag", "xpos")}
_LEMPOS_ENDING = r"-[a-z]$"
_NO_LEMMAS = ["", "_", "<unknown>", "@card@", "@ord@", "[number]", "__UNDEF__"]
_SAMPLE_LINES, _FEWEST_SPACED_ROWS = 500, 6
_LONGEST_WORD = 30  # A line of Chinese prose has no spaces either.


@dataclass(frozen=True)
class VerticalFile(AnnotatedPart):
    """Its `roles` hold each column's number, from 1."""

    span: FileSpan
    marks_sentences: bool
    """If not, a full stop, `?` or `!` ends one."""
    has_lempos: bool
    """Sketch Engine's lemmas end in their part of speech, as `house-n` does."""
    tag_prefix: str
    separator: str

    unit = "sentences"

    @property
    def annotations(self) -> frozenset[str]:
        return frozenset(self.roles) - {"form"}

    def size(self) -> int | None:
        return self.span.size()

    def split(self, length: int) -> Iterator[Self]:
        spans = self.span.split(length, cut_after(self._sentence_end))
        return (replace(self, span=span) for span in spans)

    def frames(self, columns: Columns) -> Iterator[pl.DataFrame]:
        for block in self.span.sentence_blocks(BLOCK_BYTES, self._sentence_end):
            yield self._rows(block.decode(), columns)
        if self.span.stop is None:
            yield document_end(columns)

    @property
    def _sentence_end(self) -> re.Pattern[bytes]:
        return re.compile((_UNIT_END + rf"|\n{_FULL_STOP}\n" * (not self.marks_sentences)).encode())

    def _rows(self, text: str, columns: Columns) -> pl.DataFrame:
        line = pl.col("line")
        is_markup = line.str.contains(f"^{_MARKUP}")
        is_end = (line.str.strip_chars() == "") | (is_markup & line.str.contains(_UNIT_MARKUP))
        if not self.marks_sentences:
            is_end |= line.str.contains(f"^{_FULL_STOP}$")
        fields = (
            pl.when(~is_end)
            .then(line)
            .str.split_exact(self.separator, max(map(int, self.roles.values())))
        )
        cells = {
            role: fields.struct[int(number) - 1].str.strip_chars()
            for role, number in self.roles.items()
        }
        if "tag" in cells:
            cells["tag"] = self.tag_prefix + cells["tag"]
        if "lemma" in cells:
            lemma = cells["lemma"]
            lemma = lemma.str.replace(_LEMPOS_ENDING, "") if self.has_lempos else lemma
            cells["lemma"] = pl.when(~lemma.is_in(_NO_LEMMAS)).then(lemma).otherwise(cells["form"])
        lines = pl.LazyFrame({"line": [text + "\n"]}).select(line.str.split("\n").explode())
        wanted = {name: cells.get(name, pl.lit(None, pl.String)) for name in columns}
        rows = lines.filter(is_end | ~is_markup).select(**wanted).collect()
        return pl.DataFrame([transformed(cells, "&#?[a-z0-9]+;", _unescaped) for cells in rows])


def is_vertical(file: InputFile) -> bool:
    if file.suffix in (".vrt", ".vert"):
        return True
    if _separator(file) == " ":
        return True
    if "\t" not in file.opening and not file.opening.lstrip().startswith("<"):
        return False
    rows = _token_rows(file)
    prose_lines = sum(" " in row[0] or len(row[0]) > _LONGEST_WORD for row in rows)
    if not rows or 10 * prose_lines > len(rows):
        return False
    if re.search(f"^[ \t]*{_UNIT_MARKUP}[^\t<]*$", file.opening, re.MULTILINE):
        return True
    # Taggers write no markup. Unlike a table, their output has no header and no column of counts.
    if len(rows) < 3 or {len(row) for row in rows} not in ({2}, {3}):
        return False
    columns = list(zip(*rows, strict=True))
    if any(all(map(str.isdigit, cells)) for cells in columns[1:]):
        return False
    places = _places_by_content(columns)
    if places.keys() == _NAMES.keys() and columns[places["tag"]][0][:2].isupper():
        return True  # Beside lemmas, the tags may be of any set.
    return any(universal_tag(cells[0]) and are_tags(cells, known=True) for cells in columns[1:])


def read_vertical(file: InputFile, text_column: str | None) -> VerticalFile:
    rows = _token_rows(file)
    width = max(map(len, rows), default=1)
    columns = list(zip(*(row for row in rows if len(row) == width), strict=True))
    if declared := _DECLARATION.search(file.opening):
        places = _declared_places(declared[1].split())
    else:
        places = _places_by_content(columns)
    sample = {role: columns[place] for role, place in places.items() if place < len(columns)}
    lemmas = sample.get("lemma", ())
    return VerticalFile(
        FileSpan(file),
        marks_sentences=bool(_HAS_SENTENCES.search(file.opening)),
        has_lempos=2 * sum(bool(re.search(_LEMPOS_ENDING, cell)) for cell in lemmas) > len(lemmas),
        tag_prefix=tag_prefix(sample.get("tag", ())),
        separator=_separator(file),
        roles={role: str(place + 1) for role, place in places.items()},
    )


def _separator(file: InputFile) -> str:
    """A tab; or a space, as in the CoNLL-2000 and 2003 files, whose second column holds tags."""
    if "\t" in file.opening:
        return "\t"
    rows = [line.split(" ") for line in _token_lines(file)]
    is_columns = len(rows) >= _FEWEST_SPACED_ROWS and len(set(map(len, rows))) == 1 < len(rows[0])
    tags = [row[1] for row in rows] if is_columns else []
    return " " if len(set(tags)) > 2 and are_tags(tags, known=True) else "\t"


def _token_rows(file: InputFile) -> list[list[str]]:
    separator = _separator(file)
    return [[cell.strip() for cell in line.split(separator)] for line in _token_lines(file)]


def _token_lines(file: InputFile) -> list[str]:
    lines = file.opening.split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES]
    return [line.rstrip() for line in lines if line.strip() and not re.match(_MARKUP, line)]


def _declared_places(names: list[str]) -> dict[str, int]:
    found = {role: [names.index(n) for n in some if n in names] for role, some in _NAMES.items()}
    return {"form": 0} | {role: places[0] for role, places in found.items() if places}


def _places_by_content(columns: Sequence[Sequence[str]]) -> dict[str, int]:
    """The format names no columns. The word is first; lemmas resemble it; tags do not."""
    places = {"form": 0}
    for place, cells in enumerate(columns[1:], 1):
        pairs = zip(columns[0], cells, strict=True)
        alike = [a[:2].lower() == b[:2].lower() for a, b in pairs if a[:1].isalpha()]
        if 2 * sum(alike) > len(alike):
            places.setdefault("lemma", place)
        elif are_tags(cells, known=False):
            places.setdefault("tag", place)
    return places


def _unescaped(text: str) -> str:
    """Only whole entities: `html.unescape` alone would also change `R&not`."""
    return re.sub(r"&#?[a-z0-9]+;", lambda entity: html.unescape(entity[0]), text)
