"""The Ngram Statistics Package's files: the output of `count.pl` and of `statistic.pl`."""

import re
from dataclasses import replace

import polars as pl

from goldkey.errors import InputError
from goldkey.tables.lines import line_table
from goldkey.tables.names import marginal_names
from goldkey.tables.table import Table

_OPENING = re.compile(r"(?:\s*+@[^@\n][^\n]*+\n)*+\s*+\d++[ \t]*+\n\s*+[^\n]+<>[ \t]*\d")
_FORMATTED = re.compile(
    r"(?:\s*+@[^\n]*+\n)*+\s*+Total sample size = (\d++)\s++N-gram\s[^\n]*+\n\s*+-++[ \t]*+(?:\n|$)"
)


def is_nsp(text: str) -> bool:
    return bool(_OPENING.match(text[:20_000]) or _FORMATTED.match(text[:20_000]))


def parse_nsp(text: str, name: str) -> Table:
    """Columns `ngram`, `N`, `count` and the marginals; for `statistic.pl`, `score` too."""
    if heading := _FORMATTED.match(text[:20_000]):  # From `statistic.pl --format`.
        text = heading[1] + "\n" * heading[0].count("\n") + text[heading.end() :]
    table = line_table(text, name)
    lines = table.frame["item"]
    lines = lines.str.replace(r"(<>)?\s{2,}", "<>") if heading else lines
    # One `@` opens a line of settings, and two stand for a word's own.
    kept = (~lines.str.contains("^@[^@]") | lines.str.contains(r"<>\s*\d")).arg_true()
    total, table = str(lines[kept].first()), table.take(kept[1:])
    lines = lines[kept[1:]].str.replace("^@@", "@")
    if lines.is_empty() or not total.isdigit() or "<>" not in lines[0]:
        raise InputError(f"{name} is not NSP's output, which has a total and then n-grams: a<>b<>2")
    parts = lines.str.split("<>")
    numbers = parts.list.last().str.extract_all(r"\S+")
    size, width = len(parts[0]) - 1, len(numbers[0])
    misfits = (parts.list.len() != size + 1) | (numbers.list.len() != width)
    shape = f"the {size} words and {width} numbers of the first n-gram"
    table.refuse_line(misfits, f"does not have {shape}; fix or remove it")
    counts = ["count", *marginal_names(size)] if size <= 4 else ["count"]
    is_scored = width == len(counts) + 2 or (width > 1 and "." in numbers[0][1])
    names = ["rank", "score"] if is_scored else []
    # With other frequency combinations than NSP's default, only the first number is certain.
    names += counts if width == len(names) + len(counts) else counts[: min(width - len(names), 1)]
    columns = {column: numbers.list.get(place) for place, column in enumerate(names)}
    columns.pop("rank", None)
    frame = pl.DataFrame({"ngram": parts.list.head(size).list.join(" "), **columns})
    return replace(table, data=frame.with_columns(N=pl.lit(total)), format="nsp")


def format_nsp(frame: pl.DataFrame, size: int, measure: str | None) -> str:
    """As `statistic.pl` writes one measure's ranking; without a measure, as `count.pl` writes."""
    if frame["N"].n_unique() > 1 or (frame["ngram"].str.count_matches(" ") != size - 1).any():
        raise InputError(f"NSP's files need one N, and {size} words in every n-gram; write .tsv")
    total = frame["N"].first() or 0
    words = pl.col("ngram").str.replace_all(" ", "<>", literal=True).str.replace("^@", "@@")
    numbers = [pl.col(column) for column in ("count", *marginal_names(size))]
    if measure:
        # Every digit, since NSP's four decimals would make ties of scores that differ.
        numbers = [pl.col(measure).rank("dense", descending=True), pl.col(measure), *numbers]
    lines = frame.select(words + "<>" + pl.concat_str(numbers, separator=" ") + " \n").to_series()
    return f"{total!s}\n{lines.str.join('').item()}"
