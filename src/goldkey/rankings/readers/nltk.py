"""What Python prints of NLTK's `nbest`, `score_ngrams` and `collocations`. Nothing is evaluated."""

import ast
import re

import polars as pl

from goldkey.errors import InputError, quoted
from goldkey.rankings.readers.source import Hints, Source
from goldkey.tables.input_file import InputFile
from goldkey.tables.table import Table

_STRING = r"""u?(?:'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*")"""
_NUMBER = r"[+-]?(?:\d+\.?\d*(?:[eE][+-]?\d+)?|inf|nan)"
_SCORE = rf"(?:np\.\w+\({_NUMBER}\)|{_NUMBER})"
_WORDS = rf"\({_STRING}(?:,\s*{_STRING})*,?\)"
_ENTRY = rf"\((?:{_WORDS}|{_STRING}),\s*{_SCORE}\)|{_WORDS}(?:[ \t:,]+{_SCORE})?"
_OPENING = re.compile(rf"\s*[\[{{]?\s*\(\(?{_STRING},")
_LIST = rf"^\s*\[\s*(?:{_STRING}(?:,\s*{_STRING})*)?\s*\]\s*$"
_OPENS_LIST = re.compile(rf"\s*\[\s*{_STRING},")
_SENTENCE = re.compile(r"\s*(?:[^\s;]+\s[^\s;]+;\s){2,}[^\s;]+(?:\s[^\s;]+)?;?\s*")


def matches(file: InputFile) -> bool:
    is_printed = _OPENING.match(file.opening) or _OPENS_LIST.match(file.opening)
    return bool((is_printed and file.suffix != ".json") or _is_sentence(file.opening))


def read(file: InputFile, hints: Hints) -> Source:
    if _is_sentence(file.opening):
        frame = pl.DataFrame({"item": [" ".join(item.split()) for item in file.text.split(";")]})
        return Source(Table(frame.filter(pl.col("item") != ""), file.path, format="nltk"))
    text = pl.Series([file.text])
    if (lists := printed_lists(text)) is not None:
        return Source(
            Table(lists.explode().drop_nulls().to_frame("item"), file.path, format="nltk")
        )
    if stray := text.str.replace_all(_ENTRY, "").str.extract(r"([^\s,\[\]{}].*)").item():
        raise InputError(
            f"{file.path} holds {quoted(stray)} beside its n-grams; print only tuples of words, "
            "as in ('full', 'moon'), each with its score or none"
        )
    if (
        re.search(r"\]\s*\[", file.text)
        and "[" in text.str.replace_all(_STRING, "").item().strip()[1:]
    ):
        raise InputError(f"{file.path} holds several lists; give each its own file")
    entries = text.str.extract_all(_ENTRY).explode().drop_nulls()
    frame = _joined_words(entries).to_frame("item")
    scores = entries.str.extract(rf"[\s:,(]({_NUMBER})\)*$")
    if scores.is_not_null().any():
        frame = frame.with_columns(score=scores)
    return Source(Table(frame, file.path, format="nltk"), item="item")


def spelled_out(items: pl.Series) -> pl.Series:
    """Items that pandas saved as `('full', 'moon')` become `full moon`; others stay."""
    is_printed = items[0].startswith("(") and items.str.contains(f"^{_WORDS}$").all()
    return _joined_words(items) if is_printed else items


def printed_lists(cells: pl.Series) -> pl.Series | None:
    """Cells such as `['full moon', 'hot oven']` as lists; None unless all are such."""
    if not all(part.str.contains(_LIST).all(ignore_nulls=False) for part in (cells[:1], cells)):
        return None
    return _strings(cells)


def _is_sentence(opening: str) -> bool:
    """`Text.collocations` prints `full moon; hot oven; …`, and wraps the lines."""
    return "; " in opening.lstrip().partition("\n")[0] and bool(_SENTENCE.fullmatch(opening))


def _joined_words(entries: pl.Series) -> pl.Series:
    return _strings(entries).list.join(" ")


def _strings(entries: pl.Series) -> pl.Series:
    """The quoted strings in each entry."""
    literals = entries.str.extract_all(_STRING)
    if entries.str.contains("\\", literal=True).any():
        return pl.Series([list(map(_unescaped, row)) for row in literals], dtype=literals.dtype)
    return literals.list.eval(pl.element().str.strip_prefix("u").str.slice(1).str.head(-1))


def _unescaped(literal: str) -> str:
    if "\\" not in literal:
        return literal.removeprefix("u")[1:-1]
    try:
        return str(ast.literal_eval(literal)).encode(errors="replace").decode()
    except (SyntaxError, ValueError) as error:
        raise InputError(f"{quoted(literal)} is not a string as Python prints it") from error
