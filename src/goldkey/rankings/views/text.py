"""A ranking evaluation in words, text tables and a character plot."""

from collections.abc import Iterator
from itertools import zip_longest

import numpy as np
import polars as pl

from goldkey.arguments import several
from goldkey.display.text import p_value, printable, shortened, text_table
from goldkey.errors import counted
from goldkey.rankings.evaluation import Evaluation, RankingFigures
from goldkey.rankings.figures import FIGURES, Cut
from goldkey.tables.strings import transformed

_COLUMNS, _ROWS = 51, 17
_MARKERS = "●ox+"
_ALL_PAIRS_UP_TO = 10
_WALK_SLICE = 100_000

Cells = tuple[list[str], list[list[str]]]


def ranking_text(result: Evaluation, everything: bool = False) -> str:
    """`everything` lists every paired test, however many."""
    sections = [
        _plot(result),
        text_table(*figure_cells(result, headline=True), "<>"),
        text_table(*figure_cells(result, headline=False), "<>"),
        _tests(result, everything),
        "\n".join(map(printable, [*summary_lines(result), *verdict_lines(result)])),
        result.signature,
    ]
    return "\n\n".join(filter(None, sections))


def summary_lines(result: Evaluation) -> list[str]:
    best = result.best
    lines = [
        f"{counted(best.items, 'item')}, {best.positives:,} of them positive: chance gives "
        f"an average precision (AP) of {best.baseline_precision:.4f}"
    ]
    if best.missing_gold:
        fate = "counted as never found"
        if result.missing == "ignore":
            fate = "left out of these figures (--missing count keeps them)"
        lines.append(f"Missing from the list: {counted(best.missing_gold, 'gold item')}, {fate}")
    if best.unjudged:
        lines.append(f"Unjudged by the gold, and left out: {counted(best.unjudged, 'item')}")
    return lines


def verdict_lines(result: Evaluation) -> list[str]:
    best, *others = (ranking.name for ranking in result.leaderboard())
    if not others:
        return []
    beaten = {name for c in result.comparisons if c.winner == best for name in (c.a, c.b)}
    groups = {
        "It is significantly better than": [name for name in others if name in beaten],
        "It is not shown to be better than": [name for name in others if name not in beaten],
    }
    return [
        f"{best} has the largest AUC, {result.best.auc:.4f}.",
        *(f"{claim} {', '.join(names)}." for claim, names in groups.items() if names),
    ]


def figure_cells(result: Evaluation, headline: bool) -> Cells:
    """A row for each ranking, with its headline figures or with the others."""

    def cells(ranking: RankingFigures) -> dict[str, str]:
        row = {"Ranking": ranking.name}
        for key, figure in FIGURES.items():
            if figure.is_headline == headline:
                heading, value = (
                    figure.heading.format(max_fpr=ranking.max_fpr),
                    ranking.figures[key],
                )
                by_n = value if isinstance(value, dict) else {None: value}
                row |= {f"{heading}@{n}" if n else heading: _cell(v) for n, v in by_n.items()}
        return row

    rows = list(map(cells, result.leaderboard()))
    return list(rows[0]), [list(row.values()) for row in rows]


def _cell(value: float | tuple[float, float] | Cut | None) -> str:
    if isinstance(value, Cut):
        threshold = "unlisted" if value.threshold is None else f"{value.threshold:.6g}"
        return f"{value.value:.3f} at {threshold} (top {value.n:,})"
    return "–".join(f"{number:.4f}" for number in several(value)) or "–"


def paired_cells(result: Evaluation, only_best: bool = False) -> Cells:
    """Each pair with its better ranking first, in the order of the leaderboard."""
    place = {ranking.name: number for number, ranking in enumerate(result.leaderboard())}
    rows = []
    for pair in sorted(result.comparisons, key=lambda c: sorted([place[c.a], place[c.b]])):
        first, second = sorted([pair.a, pair.b], key=place.__getitem__)
        if not only_best or place[first] == 0:
            z = "–" if pair.z is None else f"{abs(pair.z):.3f}"
            words = "untestable" if pair.p is None else "no significant difference"
            figures = f"{abs(pair.difference):.4f}", z, p_value(pair.p), p_value(pair.p_adjusted)
            rows.append([first, second, *figures, f"{first} is better" if pair.winner else words])
    return ["Ranking", "Against", "AUC gain", "z", "p", "p (Holm)", "Verdict"], rows


def _tests(result: Evaluation, everything: bool) -> str:
    if not result.comparisons:
        return ""
    only_best = len(result.comparisons) > _ALL_PAIRS_UP_TO and not everything
    title = "DeLong's paired tests"
    if only_best:
        title += f" of the leader (--all lists the {len(result.comparisons):,} pairs)"
    return f"{title}\n{text_table(*paired_cells(result, only_best), '<<>>>><')}"


def _plot(result: Evaluation) -> str:
    grid = np.full((_ROWS, _COLUMNS), " ")

    def draw(x: np.ndarray, y: np.ndarray, marker: str) -> None:
        along = np.linspace(0, x[-1] + y[-1], 8 * _COLUMNS)
        columns, rows = (np.interp(along, x + y, axis) for axis in (x, y))
        grid[
            (rows * (_ROWS - 1)).round().astype(int), (columns * (_COLUMNS - 1)).round().astype(int)
        ] = marker

    grid[np.arange(_ROWS), np.linspace(0, _COLUMNS - 1, _ROWS).round().astype(int)] = "·"
    shown = list(zip(_MARKERS, result.leaderboard(), strict=False))
    for marker, ranking in reversed(shown):
        curve = result.curves[ranking.name]
        tp, fp = curve.outline()
        draw(fp / curve.negatives, tp / curve.positives, marker)

    legend = [f"{marker} {shortened(ranking.name, 30)}" for marker, ranking in shown]
    if hidden := len(result.rankings) - len(shown):
        legend.append(f"  ({hidden} more in --plot)")
    legend += ["· chance", "┌ best case: left and top edges", "┘ worst case: bottom and right"]
    ticks = {0: "1.0", _ROWS // 2: "0.5", _ROWS - 1: "0.0"}
    rows = [
        f"{ticks.get(number, ''):3} │{''.join(row)}│  {key}".rstrip()
        for number, (row, key) in enumerate(zip_longest(grid[::-1], legend, fillvalue=""))
    ]
    axis = f"0.0{'false positive rate':^{_COLUMNS - 4}}1.0"
    rule = "─" * _COLUMNS
    return "\n".join(["True positive rate", f"    ┌{rule}┐", *rows, f"    └{rule}┘", f"    {axis}"])


def walk_text(result: Evaluation) -> Iterator[str]:
    """The running totals of each ranking, in pieces, since there may be millions of lines."""
    for name, curve in result.curves.items():
        walk = result.walk(name)
        items = walk["item"].cast(pl.String).str.replace_all("\0", " ", literal=True)
        cells = walk.select(
            Item=transformed(items, r"\p{C}|\p{Zl}|\p{Zp}", _printable_parts),
            Gold=pl.when("gold").then(pl.lit("Y")).otherwise(pl.lit("N")),
            TP=pl.col("tp").cast(pl.String),
            FP=pl.col("fp").cast(pl.String),
            y=pl.format(f"{{}}/{curve.positives}", "tp"),
            x=pl.format(f"{{}}/{curve.negatives}", "fp"),
        )
        longest = cells.select(pl.all().str.len_chars().max()).row(0, named=True)
        widths = {column: min(max(width, len(column)), 60) for column, width in longest.items()}
        head = pl.DataFrame({column: [column, "─" * width] for column, width in widths.items()})
        padded = [pl.col(column).str.pad_start(widths[column]) for column in cells.columns[1:]]
        line = pl.concat_str(pl.col("Item").str.pad_end(widths["Item"]), *padded, separator="  ")
        if len(result.curves) > 1:
            yield printable(name) + "\n"
        for part in (head, *cells.iter_slices(_WALK_SLICE)):
            yield part.select(line.str.join("\n")).item() + "\n"
        yield "\n"


def _printable_parts(joined: str) -> str:
    return "\0".join(map(printable, joined.split("\0")))
