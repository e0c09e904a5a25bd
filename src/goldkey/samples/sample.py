"""`draw_sample`: choosing the rows that someone is to mark, and the sheet that holds them."""

import io
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from goldkey.arguments import ENCODING, Encoding, FilePath, HasHeader
from goldkey.display.outputs import protects_inputs
from goldkey.display.result import Result
from goldkey.display.text import input_lines
from goldkey.errors import InputError, counted, option, require_range
from goldkey.progress import Progress, silent
from goldkey.rankings.contexts import line_finder
from goldkey.rankings.matching import folded
from goldkey.rankings.readers.lists import ask_direction
from goldkey.rankings.readers.read import read_lists
from goldkey.rankings.readers.source import ListOptions
from goldkey.samples import defaults
from goldkey.samples.drawing import Chances, draw, draw_pairs, random_numbers
from goldkey.sheets.code import Code, checksum
from goldkey.sheets.sheet import CODE, CONTEXT, ITEM, MARK, NAME, MarkSheet, open_sheet
from goldkey.signature import signature
from goldkey.tables.export import write_table
from goldkey.tables.files import require_suffix, suffix, writing
from goldkey.tables.input_file import ReadOptions

LINE_BORDER = " ¦ "
_MARGIN, _WIDEST = 4, 110
_Y_OR_N = {"validate": "list", "source": ["Y", "N"], "show_error": False}

_MOST_ROWS, _LONGEST_TEXT = 100_000, 1000
_FOR_RANKINGS = ("score", "item", "lower_is_better", "higher_is_better", "exact")
_COLUMNS = ("cluster_column", "text_column", "label_column")
_FOR_NAMES = ("clusters", *_COLUMNS, "labels_are", "scorer", "model", "language")


@dataclass(frozen=True, eq=False, kw_only=True)
class SampleSheet(Result):
    """What `draw_sample` returns.

    Attributes:
        table: The sheet. Once its `mark` is filled in, it serves as `gold` or as `marks`.
        new: How many of its rows this round added.
    """

    table: pl.DataFrame
    new: int

    def text(self) -> str:
        below = f", below the {old:,} earlier ones" if (old := len(self.table) - self.new) else ""
        return f"{input_lines(self.inputs)}\nDrew {counted(self.new, 'row')} to mark{below}."

    def _content(self) -> dict[str, Any]:
        return {"new": self.new, "rows": self.table.to_dicts()}

    def write(self, path: FilePath) -> None:
        """Write the sheet, as .xlsx, .csv or .tsv. A file that has marks is never replaced."""
        require_unmarked(path)
        if suffix(path) != ".xlsx":
            write_table(self.table, path)
            return
        from xlsxwriter import Workbook

        with Workbook(content := io.BytesIO(), {"in_memory": True}) as book:
            sheet = book.add_worksheet("sample")
            sheet.add_write_handler(str, type(sheet).write_string)  # Never a formula or a link.
            sheet.set_row(0, None, book.add_format({"bold": True}))
            sheet.freeze_panes(1, 0)
            as_text = book.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
            for column, cells in enumerate(self.table):
                if cells.name != CODE:
                    width = max(map(len, [*cells.drop_nulls(), cells.name])) + _MARGIN
                    sheet.set_column(column, column, min(width, _WIDEST), as_text)
                texts = cells.str.replace_all(LINE_BORDER, "\n") if cells.name == CONTEXT else cells
                sheet.write_column(0, column, [cells.name, *texts.replace("", None)])
            marks = self.table.columns.index(MARK)
            sheet.data_validation(1, marks, len(self.table), marks, _Y_OR_N)
        with writing(path) as stream:
            stream.write(content.getbuffer())


def require_unmarked(path: FilePath) -> None:
    """Marks are hours of someone's work. So only a sheet that is still blank may be replaced."""
    require_suffix(path, (".xlsx", ".csv", ".tsv", ".json", ".jsonl", ".parquet"))
    if not Path(path).is_file() or not Path(path).stat().st_size:
        return
    try:
        sheet = open_sheet(path, ReadOptions())
    except InputError as error:
        raise InputError(f"{path} exists, and may hold marks; write to another file") from error
    if len(sheet.marked) or set(sheet.table.columns) - {NAME, ITEM, MARK, CONTEXT, CODE}:
        remedy = f"for a second round, add {option('after', str(path))} and write to another file"
        raise InputError(f"{path} has marks or added columns, and is left as it is; {remedy}")


@protects_inputs
def draw_sample(
    ranked: Any,
    clusters: object = None,
    *,
    labels: object = None,
    size: int = defaults.SIZE,
    seed: int = defaults.SEED,
    corpus: FilePath | Iterable[Any] | None = None,
    after: Any = None,
    score: str | Iterable[str] | None = None,
    item: str | Iterable[str] | None = None,
    lower_is_better: bool | str | Iterable[str] = False,
    higher_is_better: bool | str | Iterable[str] = False,
    exact: bool = False,
    cluster_column: str | None = None,
    text_column: str | None = None,
    label_column: str | None = None,
    labels_are: str | None = None,
    scorer: Any = None,
    model: Any = None,
    language: str | None = None,
    format: str | None = None,
    encoding: Encoding = ENCODING,
    header: HasHeader = None,
    progress: Progress = silent,
) -> SampleSheet:
    """Draw a sample to mark by hand, from which the figures of the whole input can be estimated.

    Args:
        ranked: The rankings, as `evaluate_ranking` takes them; with `labels`, the clustered
            documents, as `evaluate_clusters` does.
        clusters: With `labels` and the texts alone: each one's cluster, or a fitted model.
        labels: The clusters' names. Each row then asks whether a name fits a document.
        size: How many rows to draw.
        seed: Another gives another sample. A later round keeps that of the first.
        corpus: Paths or texts from which to show each item in context.
        after: An earlier sheet. Its rows and marks come first, and `size` new rows follow.
        score: The column of scores, or several.
        item: The column of items, or several whose words are joined.
        lower_is_better: Low scores rank first: in every ranking, or in those that it names.
        higher_is_better: The same for high scores, where goldkey asks.
        exact: Tell items apart letter for letter, without folding case.
        cluster_column: With `labels`, the column of cluster ids, if its name is not obvious.
        text_column: The same for the texts.
        label_column: The same for the names in `labels`.
        labels_are: "names" keeps each cluster's text whole, and "keywords" splits it.
        scorer: What finds the near outsiders, as in `evaluate_clusters`.
        model: The embedding model for that.
        language: The documents' language, such as "de". None tells it from the texts.
        format: The format of `ranked`, if its structure does not tell.
        encoding: The encoding of the input files, or a dict of them by file.
        header: Whether the main table has a header, or a dict of that by file.
        progress: Called as `progress(task, done, total)` during long work.

    Returns:
        The sheet, as a `table` to mark or to `write`.

    Example:
        >>> sheet = draw_sample([f"phrase {rank}" for rank in range(5000)], size=100)
        >>> sheet.table.columns, sheet.new
        (['item', 'mark', 'sample_code'], 100)
    """
    given = dict(locals())
    require_range("size", size, 1, _MOST_ROWS)
    require_range("seed", seed, 0)
    old = None if after is None else open_sheet(after, ReadOptions(encoding, header))
    if old and bool(old.codes[0].population) != (labels is None):
        raise InputError(f"give {option('labels')} in every round of a sample, or in none")
    if old and len(old.codes) < old.codes[0].size:
        raise InputError(f"{old.table.name} has lost some rows; restore them, even with no mark")
    seed = old.codes[0].seed if old else int(seed)
    earlier = {code.key: code.chance for code in old.codes} if old else {}
    used = _FOR_RANKINGS if labels is None else _FOR_NAMES
    for name in _FOR_NAMES if labels is None else (*_FOR_RANKINGS, "corpus"):
        if given[name] is not None and given[name] is not False:
            with_or_not = "without" if labels is None else "with"
            raise InputError(f"{option(name)} has no use {with_or_not} {option('labels')}")
    passed = {name: given[name] for name in (*used, "format", "encoding", "header")}

    if labels is None:
        union, read = read_lists(ranked, ListOptions(**passed))
        if union.group_ids is not None:
            raise InputError(f"{union.name} has a list for each group, and a sample needs one list")
        if union.items.is_empty():
            raise InputError(f"a sample needs items; name their column with {option('item')}")
        for name, reason in read.backwards.items():
            raise ask_direction(name, reason)
        items, keys = union.items, union.keys.items
        if earlier and not exact:  # These lists may spell an earlier item otherwise.
            spellings = dict(zip(folded(pl.Series(list(earlier))), earlier, strict=True))
            items = keys.replace_strict(spellings, default=items)
        scores = [ranking.scores for ranking in union.rankings]
        chances = draw(items, random_numbers(keys, seed), scores, int(size), earlier)
        rows = _item_rows(list(chances.keys() - earlier), corpus, ranked, read.options)
        population, inputs, notes = len(items), tuple(read.inputs), tuple(read.notes)
    else:
        from goldkey.clusters.evaluate import evaluate_clusters
        from goldkey.clusters.marks import name_pairs

        fit = evaluate_clusters(ranked, labels=labels, only="fit", progress=progress, **passed)
        if fit.scored is None or len(fit.label_sets) > 1:
            raise InputError(f"give {option('labels')} one set of names, for two clusters or more")
        pairs = name_pairs(fit.label_sets[0], fit.scored.sample, *fit.scored.scores.values())
        chances = draw_pairs(pairs, int(size), seed, earlier)
        text = pl.col("text").str.slice(0, _LONGEST_TEXT).str.replace_all(r"[\s\p{Cc}]+", " ")
        rows = pairs.filter(pl.col("key").is_in(list(chances.keys() - earlier)))
        rows = rows.select("key", NAME, text.alias(ITEM), pl.lit(None, pl.String).alias(MARK))
        population, inputs, notes = 0, fit.inputs, fit.notes

    if rows.is_empty():
        raise InputError("the earlier sheet holds every item already")
    table = _sheet(rows, chances, old, population, seed)
    signed = signature("sample", seed=seed)
    return SampleSheet(table=table, new=len(rows), inputs=inputs, notes=notes, signature=signed)


def _item_rows(items: list[str], corpus: Any, ranked: Any, reading: ReadOptions) -> pl.DataFrame:
    cells: dict[str, list[Any]] = {"key": items, ITEM: items, MARK: [None] * len(items)}
    if find_lines := line_finder(corpus, ranked, reading):
        found = find_lines(items)
        lines = ([f"{a} [{b}] {c}" for a, b, c in found.get(item, ())] for item in items)
        cells[CONTEXT] = [" ".join(LINE_BORDER.join(some).split()) or None for some in lines]
    return pl.DataFrame(cells, dict.fromkeys(cells, pl.String))


def _sheet(
    rows: pl.DataFrame, chances: Chances, old: MarkSheet | None, population: int, seed: int
) -> pl.DataFrame:
    """The earlier rows as they stand, then the new ones shuffled; each with its code."""
    rows, before = rows.sort("key"), old.codes if old else []
    places = pl.Series([chances[key] for key in rows["key"]]).rank("ordinal") - 1
    number = 1 + max((code.round for code in before), default=0)
    population = max([population, *(code.population for code in before)])
    shared = (size := len(chances)), population, seed
    new = [
        Code(key, checksum(item), chances[key], number, len(rows), places[row], row, *shared)
        for row, (key, item) in enumerate(rows["key", ITEM].rows())
    ]
    # Unlike the numbers that drew the items, these say nothing of an item's weight.
    order = random_numbers("order " + rows["key"], seed).argsort()
    table = rows.drop("key").with_columns(pl.Series(CODE, [code.text() for code in new]))[order]
    if old is None:
        return table
    codes = (x._replace(chance=chances[x.key], size=size, population=population) for x in before)
    kept = pl.DataFrame({column: old.table.text(column) for column in old.table.columns})
    kept = kept.rename({old.table.column(name, "after"): name for name in (ITEM, MARK, CODE)})
    kept = kept.with_columns(pl.Series(CODE, [code.text() for code in codes]))
    return pl.concat([kept, table], how="diagonal")
