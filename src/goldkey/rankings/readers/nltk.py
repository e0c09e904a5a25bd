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
_SENTENCE = re.compile(r"\s*(?:[^\s;]+\s[^\s;]+;\s){2,}[^\s;]+(?:\s[^\s;]+)?;?\s*")


def matches(file: InputFile) -> bool:
    return bool(_OPENING.match(file.opening) or _is_sentence(file.opening))


def read(file: InputFile, hints: Hints) -> Source:
    if _is_sentence(file.opening):
        frame = pl.DataFrame({"item": [" ".join(item.split()) for item in file.text.split(";")]})
        return Source(Table(frame.filter(pl.col("item") != ""), file.path, format="nltk"))
    text = pl.Series([file.text])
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


def _is_sentence(opening: str) -> bool:
    """`Text.collocations` prints `full moon; hot oven; …`, and wraps the lines."""
    return "; " in opening.lstrip().partition("\n")[0] and bool(_SENTENCE.fullmatch(opening))


def _joined_words(entries: pl.Series) -> pl.Series:
    strings = entries.str.extract_all(_STRING)
    inside = pl.element().str.strip_prefix("u").str.slice(1).str.head(-1)
    items = strings.list.eval(inside).list.join(" ")
    escaped = entries.str.contains("\\", literal=True).arg_true()
    return items.scatter(escaped, [" ".join(map(_unescaped, s)) for s in strings.gather(escaped)])


def _unescaped(literal: str) -> str:
    try:
        return str(ast.literal_eval(literal)).encode(errors="replace").decode()
    except (SyntaxError, ValueError) as error:
        raise InputError(f"{quoted(literal)} is not a string as Python prints it") from error
