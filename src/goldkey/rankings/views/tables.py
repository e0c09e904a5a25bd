"""The tables of a ranking evaluation: rounded cells for people, and frames for programs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from goldkey.display.table import Cell, DisplayTable, Number, decimals
from goldkey.display.text import p_value, printable
from goldkey.rankings import blend
from goldkey.rankings.comparisons import DECIMALS, LAST_DIGIT, Comparison
from goldkey.rankings.judged import Judged
from goldkey.rankings.metrics import Cut, MetricColumn
from goldkey.rankings.views.verdict import (
    alike_names,
    figure_text,
    interval_text,
    label,
    main_columns,
    recall_caveat,
)
from goldkey.tables.series import transformed

if TYPE_CHECKING:
    from goldkey.rankings.result import RankingFigures, RankingResult

_SLICE, _WIDEST = 100_000, 60


def distinct_rankings(result: RankingResult) -> dict[str, RankingFigures]:
    """The leaderboard by row title. Rankings that are alike share a row, as `ll = tmi`."""
    by_name = {ranking.name: ranking for ranking in result.rankings}
    return {" = ".join(names): by_name[first] for first, names in alike_names(result).items()}


def other_columns(result: RankingResult) -> list[MetricColumn]:
    """The figures that the leaderboard lacks, but for the best cuts."""
    main = main_columns(result)
    return [
        column
        for column in result.settings.columns
        if column not in main and not column.metric.is_cut
        if result.rankings[0].value(column) is not None
        if column.suits_groups or not result.groups
    ]


def leaderboard_table(result: RankingResult) -> DisplayTable:
    """The main figures. The one that orders them has its interval, and so has AP."""
    columns, by = main_columns(result), result.settings.by
    with_ap = [c for c in columns if (by.key, c.key) == ("auc", "average_precision")]
    return figure_table(result, columns, [by, *with_ap])


def interval_table(result: RankingResult) -> DisplayTable:
    """The main figures, each with its interval."""
    columns = main_columns(result)
    return figure_table(result, columns, columns)


def figure_table(
    result: RankingResult,
    columns: Sequence[MetricColumn],
    with_interval: Sequence[MetricColumn] = (),
    is_for_paper: bool = False,
) -> DisplayTable:
    """A row for each distinct ranking. A paper's marks the best and the significantly worse."""
    board = distinct_rankings(result)
    header = ["Ranking"]
    cells: list[list[Cell]] = [list(board)]
    for column in columns:
        header.append(column.label)
        plain = (decimals(ranking.value(column), DECIMALS) for ranking in board.values())
        cells.append(list(_marked(result, list(board.values()), column) if is_for_paper else plain))
        if column in with_interval and result.has_interval(column):
            header.append("95% CI" if is_for_paper else "95% interval")
            cells.append([Number(interval_text(r.interval(column))) for r in board.values()])
    return DisplayTable(header, list(zip(*cells, strict=True)), recall_caveat(result, columns))


def cut_table(result: RankingResult) -> DisplayTable | None:
    """Where best to cut each list. Rankings that are alike differ in score, so each has a row."""
    columns = [c for c in result.settings.columns if isinstance(result.best.figures[c.key], Cut)]
    if not columns:
        return None

    def cell(cut: Cut) -> Number:
        # In a list without scores the threshold is the rank, which is shown already.
        score = "" if cut.threshold in (None, cut.n) else f" at {cut.threshold:.6g}"
        return Number(f"{figure_text(cut.value)}{score} (top {cut.n:,})")

    rows: list[list[Cell]] = [
        [r.name, *(cell(r.figures[c.key]) for c in columns)] for r in result.leaderboard()
    ]
    return DisplayTable(["Ranking", *(column.label for column in columns)], rows)


def test_names(result: RankingResult, columns: Sequence[MetricColumn]) -> str:
    names = list(dict.fromkeys(map(result.study.test_name, columns)))
    return ", ".join(names) + "; for the blend, a likelihood-ratio test" * bool(result.blend)


def paired_table(
    result: RankingResult, column: MetricColumn, only_best: bool = False
) -> DisplayTable:
    """Each pair of distinct rankings, in the leaderboard's order; the one ahead comes first."""
    titles = {ranking.name: title for title, ranking in distinct_rankings(result).items()}
    place = {name: number for number, name in enumerate(titles)}
    pairs = [pair for pair in result.compared_by(column) if pair.a in place and pair.b in place]
    main = main_columns(result)
    values = {r.name: np.array([r.value(c) or 0 for c in main]) for r in result.rankings}

    def row(pair: Comparison) -> list[Cell]:
        first, second = (pair.a, pair.b) if pair.difference >= 0 else (pair.b, pair.a)
        behind = [c.label for c in compress(main, values[second] - values[first] >= LAST_DIGIT)]
        outcome = f"better, but behind in {', '.join(behind)}" if behind else "better"
        gain = figure_text(abs(pair.difference))
        if pair.is_tiny and pair.difference:
            gain, outcome = f"<{LAST_DIGIT}", "better, by too little to see"
        if pair.winner is None:
            outcome = "untestable" if pair.p is None else "no significant difference"
        z, ps = decimals(pair.z and abs(pair.z)), (pair.p, pair.p_adjusted)
        test = [z, *(Number(p_value(p), p) for p in ps)]
        return [titles[first], titles[second], Number(gain), *test, outcome]

    pairs.sort(key=lambda pair: sorted([place[pair.a], place[pair.b]]))
    rows = list(map(row, pairs[: len(place) - 1] if only_best else pairs))
    header = ["Ranking", "Against", f"{column.label} gain", "z", "p", "p (Holm)", "Verdict"]
    return DisplayTable(header, rows)


def strata_title(result: RankingResult) -> str:
    by = label(result, result.settings.by)
    return f"{by[0].upper()}{by[1:]} within each stratum of {result.strata[0].column}"


def strata_table(result: RankingResult) -> DisplayTable:
    """A column for each stratum."""
    by, board = result.settings.by, distinct_rankings(result)
    columns: list[list[Cell]] = [["Items", "Positives", *board]]
    for stratum in result.strata:
        cells: list[Cell] = [None] * len(board)
        if (part := stratum.evaluation) and part.best.value(by) is not None:
            marked = _marked(part, [part[ranking.name] for ranking in board.values()], by)
            cells = [Number(cell.text, mark="*" if cell.bold else cell.mark) for cell in marked]
        columns.append([stratum.items, stratum.positives, *cells])
    header = [result.strata[0].column, *(stratum.name for stratum in result.strata)]
    note = "* leads its stratum; † is significantly worse." if len(board) > 1 else ""
    return DisplayTable(header, list(zip(*columns, strict=True)), note)


def blend_table(weights: dict[str, float]) -> DisplayTable:
    by_size = sorted(weights, key=lambda name: -abs(weights[name]))
    rows: list[list[Cell]] = [[name, Number(f"{weights[name]:+.3f}")] for name in by_size]
    return DisplayTable(["Ranking", "Weight"], rows)


def group_table(result: RankingResult, part: pl.DataFrame | None = None) -> DisplayTable:
    """The main figures of each ranking in each group, or in a `part` of the groups' table."""
    assert result.groups is not None
    columns = main_columns(result)
    table = (result.groups.table if part is None else part).select(
        "ranking", "group", "items", "positives", *(column.name for column in columns)
    )
    rows = [
        [name, str(group), items, positives, *(decimals(figure, DECIMALS) for figure in figures)]
        for name, group, items, positives, *figures in table.iter_rows()
    ]
    labels = (column.label for column in columns)
    return DisplayTable(["Ranking", result.groups.column, "Items", "Positives", *labels], rows)


def paper_table(result: RankingResult) -> DisplayTable:
    """The main figures, with the best in bold; with strata, for the whole and then for each."""
    columns = main_columns(result)
    # A user who chooses the columns gets those alone.
    with_interval = [] if result.settings.show else columns[:1]
    whole = figure_table(result, columns, with_interval, is_for_paper=True)
    header, rows, notes = whole.header, whole.rows, [whole.note]
    if result.strata:
        header = [result.strata[0].column, *header]
        parts = [("all", result), *((s.name, s.evaluation) for s in result.strata)]
        rows = [
            ["" if number else name, *row]
            for name, part in parts
            if part is not None
            for number, row in enumerate(figure_table(part, columns, with_interval, True).rows)
        ]
    if result.estimate:
        notes.insert(0, f"Estimated from {result.estimate.marks:,} marks.")
    if result.groups:
        notes.insert(0, f"Means over {result.groups.count:,} groups.")
    if len(distinct_rankings(result)) > 1:
        tests = f"{test_names(result, columns)}; Holm's correction"
        notes.append(f"Bold: best. † Worse than the best at p < 0.05 ({tests}).")
    return DisplayTable(header, rows, " ".join(filter(None, notes)))


def _marked(
    result: RankingResult, board: Sequence[RankingFigures], column: MetricColumn
) -> Iterator[Number]:
    best = max(board, key=lambda ranking: ranking.value(column) or 0)
    worse = {name for name, pair in result.against(best.name, column).items() if pair.winner}
    for ranking in board:
        text = figure_text(value := ranking.value(column))
        is_best = value is not None and text == figure_text(best.value(column))
        is_worse = not is_best and ranking.name in worse
        yield Number(text, bold=is_best and len(board) > 1, mark="†" * is_worse)


def leaderboard_frame(result: RankingResult) -> pl.DataFrame:
    """With strata, the whole comes first and has no stratum; each stratum's rows follow."""

    def row(ranking: RankingFigures) -> dict[str, str | float | None]:
        cells: dict[str, str | float | None] = {"ranking": ranking.name}
        for column in result.settings.columns:
            cells[column.name] = ranking.value(column)
            if result.has_interval(column):
                low, high = ranking.interval(column) or (None, None)
                cells |= {f"{column.name}_low": low, f"{column.name}_high": high}
        return cells

    parts = [(None, result), *((s.name, s.evaluation) for s in result.strata)]
    rows = [{"stratum": name, **row(r)} for name, x in parts if x for r in x.leaderboard()]
    schema = dict.fromkeys(rows[0], pl.Float64()) | {"stratum": pl.String(), "ranking": pl.String()}
    frame = pl.DataFrame(rows, schema)
    return frame if result.strata else frame.drop("stratum")


def walk_frame(result: RankingResult, name: str | None) -> pl.DataFrame:
    """The running totals, with the `positives` and `negatives` that they run towards."""
    ranking, judged = result.ranking(name), result.judged
    frame = pl.DataFrame({"item": _items(judged), "gold": judged.truth, "score": ranking.scores})
    if judged.groups is None or result.groups is None:
        curve = result.curves[ranking.name]
        frame = frame.sort("score", "item", descending=[True, False])
        tp, fp = curve.cut_after(frame["score"].to_numpy())
        totals = {"positives": curve.positives, "negatives": curve.negatives}
        frame = frame.with_columns(tp=tp, fp=fp, **totals)
    else:
        ids, gold = judged.groups.ids, pl.col("gold")
        frame = (
            frame.with_columns(group=ids, positives=result.groups.table["positives"].gather(ids))
            .sort("group", "score", "item", descending=[False, True, False])
            .with_columns(tp=gold.cum_sum().over("group"), fp=(~gold).cum_sum().over("group"))
            .with_columns(pl.col("tp", "fp").max().over("group", "score").cast(pl.Int64))
            .with_columns(negatives=(~gold).sum().over("group"))
        )
        names = judged.groups.names.gather(frame["group"])
        frame = frame.select(names.alias("group"), pl.exclude("group"))
    return frame.with_columns(
        score=ranking.shown(frame["score"].to_numpy()),
        y=(pl.col("tp") / pl.col("positives")).fill_nan(None),
        x=(pl.col("fp") / pl.col("negatives")).fill_nan(None),
    )


def walk_text(result: RankingResult) -> Iterator[str]:
    """In pieces, since there may be millions of lines."""
    for name in (ranking.name for ranking in result.rankings):
        walk = walk_frame(result, name)
        texts = {c.title(): _printable(walk[c]) for c in ("group", "item") if c in walk.columns}
        cells = walk.select(
            **texts,
            Gold=pl.when("gold").then(pl.lit("Y")).otherwise(pl.lit("N")),
            TP=pl.col("tp").cast(pl.String),
            FP=pl.col("fp").cast(pl.String),
            y=pl.format("{}/{}", "tp", "positives"),
            x=pl.format("{}/{}", "fp", "negatives"),
        )
        longest = cells.select(pl.all().str.len_chars().max()).row(0, named=True)
        widths = {c: min(max(width, len(c)), _WIDEST) for c, width in longest.items()}
        head = pl.DataFrame({column: [column, "─" * width] for column, width in widths.items()})
        padded = [
            pl.col(c).str.pad_end(width) if c in texts else pl.col(c).str.pad_start(width)
            for c, width in widths.items()
        ]
        if len(result.rankings) > 1:
            yield printable(name) + "\n"
        for part in (head, *cells.iter_slices(_SLICE)):
            yield part.select(pl.concat_str(padded, separator="  ").str.join("\n")).item() + "\n"
        yield "\n"


def _printable(values: pl.Series) -> pl.Series:
    def each(joined: str) -> str:
        return "\0".join(map(printable, joined.split("\0")))

    texts = values.cast(pl.String).str.replace_all("\0", " ", literal=True)
    return transformed(texts, r"\p{C}|\p{Zl}|\p{Zp}", each)


def blend_frame(result: RankingResult) -> pl.DataFrame:
    """Every item by its probability, best first. `gold` is null for the unjudged."""
    judged, scores = result.judged, result.ranking(blend.NAME).whole.scores
    frame = pl.DataFrame({"item": _items(judged), "gold": judged.truth})
    if groups := judged.groups:
        frame = frame.select(groups.names.gather(groups.ids).alias("group"), pl.all())
    if judged.unjudged:
        frame = pl.concat([frame, judged.unjudged_rows], how="diagonal").select(frame.columns)
    frame = frame.insert_column(-1, pl.Series(blend.NAME, scores))
    frame = frame.sort(blend.NAME, "item", descending=[True, False])
    return frame.sort("group", maintain_order=True) if groups else frame


def _items(judged: Judged) -> pl.Series:
    """Row numbers stand in where there are no items."""
    return pl.Series(np.arange(len(judged.truth)) + 1) if judged.items is None else judged.items
