"""The vertical format of CWB and Sketch Engine: a line for each token, among lines of XML tags."""

import html
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import polars as pl

from goldkey.corpus.part import WantedColumns
from goldkey.corpus.readers.annotated_file import AnnotatedFile
from goldkey.corpus.tagsets import IOB_TAG, are_tags, tag_prefix, universal_tag
from goldkey.tables.input_file import InputFile
from goldkey.tables.names import most
from goldkey.tables.series import split, transformed

_MARKUP = r"\s*<[/?!]?[A-Za-z_-][^\t]*>\s*$|-DOCSTART-"
_UNITS = "s|p|u|doc|text|head|sentence|paragraph"  # No n-gram crosses these; it does cross <g/>.
_UNIT_MARKUP = rf"</?(?:{_UNITS})[\s/>]|-DOCSTART-"
_HAS_SENTENCES = re.compile(r"^[ \t]*<(?:s|sentence)[\s>]", re.MULTILINE)
_UNIT_END = rf"\n(?:[ \t]*</(?:{_UNITS})>)?[ \t\r]*\n"
_FULL_STOP = r"[.!?](?:[ \t\r][^\n]*)?"
_DECLARATION = re.compile(r"<!-- #vrt positional-attributes: (.*?) *-->")
_NAMES = {"form": ("word",), "lemma": ("lemma", "lempos"), "tag": ("upos", "pos", "tag", "xpos")}
_LEMPOS_ENDING = r"-[a-z]$"
_NO_LEMMAS = ["", "_", "<unknown>", "@card@", "@ord@", "[number]", "__UNDEF__"]
_REFERENCE = "&#?[A-Za-z0-9]+;"
_PROSE_LINE = re.compile(r"(?m)^ *[^<\s]\S*+(?: ++\S++){8}")  # More words than a token has columns.
_SAMPLE_LINES = 500
_LONGEST_WORD = 30  # A line of Chinese prose has no spaces either.


@dataclass(frozen=True)
class VerticalFile(AnnotatedFile):
    """Its `roles` hold each column's number, from 1."""

    marks_sentences: bool
    """If not, a full stop, `?` or `!` ends one."""
    has_lempos: bool
    """Sketch Engine's lemmas end in their part of speech, as `house-n` does."""
    tag_prefix: str
    separator: str

    def parse(self, blocks: Iterable[bytes], columns: WantedColumns) -> Iterator[pl.DataFrame]:
        line = pl.col("line")
        is_markup = line.str.contains(f"^(?:{_MARKUP})")
        is_end = (line.str.strip_chars() == "") | (is_markup & line.str.contains(_UNIT_MARKUP))
        if not self.marks_sentences:
            is_end |= line.str.contains(f"^{_FULL_STOP}$")
        fields = pl.when(~is_end).then(line).str.split(self.separator).list
        cells = {"tag": pl.lit(None, pl.String)} | {
            role: fields.get(int(number) - 1, null_on_oob=True).str.strip_chars()
            for role, number in self.roles.items()
        }
        cells["tag"] = self.tag_prefix + cells["tag"]
        if "lemma" in cells:
            lemma = cells["lemma"]
            lemma = lemma.str.replace(_LEMPOS_ENDING, "") if self.has_lempos else lemma
            cells["lemma"] = pl.when(~lemma.is_in(_NO_LEMMAS)).then(lemma).otherwise(cells["form"])
        for block in blocks:
            lines = split(block.decode() + "\n", "\n").to_frame("line").lazy()
            rows = lines.filter(is_end | ~is_markup).select(cells[n].alias(n) for n in columns)
            yield pl.DataFrame([transformed(one, _REFERENCE, _unescaped) for one in rows.collect()])


def is_vertical(file: InputFile) -> bool:
    if file.suffix in (".vrt", ".vert"):
        return True
    is_spaced = "\t" not in file.opening
    if is_spaced and _PROSE_LINE.search(file.opening):
        return False  # Quickly, for folders of many thousand texts.
    if not (rows := _token_rows(file)):
        return False
    if re.search(f"^[ \t]*(?:{_UNIT_MARKUP})[^\t<]*$", file.opening, re.MULTILINE):
        words = [" ".join(row) if is_spaced else row[0] for row in rows]
        if 10 * sum(" " in word or len(word) > _LONGEST_WORD for word in words) <= len(words):
            return True
    # Taggers write no markup. Unlike a table, their output has no header and no column of counts.
    words, *others = _columns(rows)
    if len(words) < max(0.9 * len(rows), 3) or not others or any(" " in word for word in words):
        return False
    if _is_iob(others[-1]):
        return True
    if any(all(map(str.isdigit, cells)) for cells in others):
        return False
    places = _places_by_content([words, *others])
    tags = [words, *others][places.get("tag", 0)]
    if len(places) == 3 and not is_spaced and tags[0][:2].isupper():
        return True  # Beside lemmas, the tags may be of any set.
    # `in`, `to` and `at` are words as well as tags.
    is_english = "tag" in places and bool(universal_tag(tags[0])) and are_tags(tags, known=True)
    return is_english and (not is_spaced or "".join(tags).isupper())


def read_vertical(file: InputFile, text_column: str | None) -> VerticalFile:
    columns = _columns(_token_rows(file))
    declared = _DECLARATION.search(file.opening)
    places = _declared_places(declared[1].split()) if declared else _places_by_content(columns)
    sample = {role: columns[place] for role, place in places.items() if place < len(columns)}
    lemmas = sample.get("lemma", ())
    marks_sentences = bool(_HAS_SENTENCES.search(file.opening))
    return VerticalFile(
        file,
        re.compile((_UNIT_END + rf"|\n{_FULL_STOP}\n" * (not marks_sentences)).encode()),
        marks_sentences,
        has_lempos=most(re.search(_LEMPOS_ENDING, cell) for cell in lemmas),
        tag_prefix=tag_prefix(sample.get("tag", ())),
        separator="\t" if "\t" in file.opening or len(columns) < 2 else " ",
        roles={role: str(place + 1) for role, place in places.items()},
        annotations=frozenset(places) - {"form"},
    )


def _token_rows(file: InputFile) -> list[list[str]]:
    """Cut at tabs; or if there are none at spaces, as in the CoNLL-2000 to 2003 files."""
    separator = "\t" if "\t" in file.opening else " "
    lines = map(str.rstrip, file.opening.split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES])
    rows = (line.split(separator) for line in lines if line and not re.match(_MARKUP, line))
    return [[cell.strip() for cell in row] for row in rows]


def _columns(rows: Sequence[Sequence[str]]) -> list[list[str]]:
    """Of the rows that have the commonest width."""
    width = max(Counter(map(len, rows)).items(), key=lambda pair: pair[::-1], default=[1])[0]
    return [[row[place] for row in rows if len(row) == width] for place in range(width)]


def _is_iob(cells: Sequence[str]) -> bool:
    return all(re.fullmatch(IOB_TAG, cell) for cell in cells)


def _declared_places(names: list[str]) -> dict[str, int]:
    found = {role: [names.index(n) for n in some if n in names] for role, some in _NAMES.items()}
    return {"form": 0} | {role: places[0] for role, places in found.items() if places}


def _places_by_content(columns: Sequence[list[str]]) -> dict[str, int]:
    """The format names no columns. The word is first; lemmas resemble it; tags do not."""
    places, lower_cased = {"form": 0}, [word.lower() for word in columns[0]]
    # A copy of the words in lower case, as Sketch Engine adds, is the last choice for the lemma.
    for place in sorted(range(1, len(columns)), key=lambda place: columns[place] == lower_cased):
        pairs = zip(lower_cased, columns[place], strict=True)
        alike = [word[:2] == cell[:2].lower() for word, cell in pairs if word[:1].isalpha()]
        if most(alike):
            places.setdefault("lemma", place)
        elif are_tags(columns[place], known=False) and not _is_iob(columns[place]):
            places.setdefault("tag", place)
    return places


def _unescaped(text: str) -> str:
    """Only whole entities: `html.unescape` alone would also change `R&not`."""
    return re.sub(_REFERENCE, lambda entity: html.unescape(entity[0]), text)
