"""The HTML report of a ranking evaluation."""

from __future__ import annotations

from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING

import polars as pl

from goldkey.display.page import Page, Room, Table, Tone, cut_note, render
from goldkey.display.table import Cell, DisplayTable, cell_text
from goldkey.rankings.views import tables as cells
from goldkey.rankings.views import verdict
from goldkey.rankings.views.page_curves import chart_data
from goldkey.rankings.views.page_items import item_data, score_texts

if TYPE_CHECKING:
    from goldkey.rankings.result import RankingResult

_MOST_TESTS, _MOST_GROUP_ROWS, _MOST_SUGGESTIONS = 2000, 15_000, 1000
_TEST_TONES: dict[str, Tone] = {"better": "good"}
_KINDS_OF_FIGURE = ("With intervals", "Other figures")
_MEANINGS = {
    "auc": ("AUC", "is the chance that a right item ranks above a wrong one. Chance gives 0.5."),
    "average_precision": (
        "AP",
        "is the mean precision at each right item, so the top counts most.",
    ),
    "precision_at": ("P@n", "is the share of right items among the top n."),
    "recall_at": ("R@n", "is the share of all right items that the top n hold."),
    "ndcg_at": ("nDCG", "is the gain of the list, discounted down it, as a share of the best."),
    "reciprocal_rank": ("RR", "is 1 over the rank of the first right item."),
    "partial_auc_raw": (
        "pAUC",
        "is the area up to a false positive rate; McClish's has chance at 0.5.",
    ),
    "best_youden": ("Youden's J", "is the true less the false positive rate, at the best cut."),
}


def ranking_page(result: RankingResult) -> str:
    return render("goldkey.rankings.views", partial(_page, result))


def _cells(table: DisplayTable) -> tuple[list[str], list[list[str]]]:
    def text(cell: Cell) -> str:
        return f"{cell_text(cell)} {getattr(cell, 'mark', '')}".rstrip()

    return list(table.header), [list(map(text, row)) for row in table.rows]


def _page(result: RankingResult, room: Room) -> Page:
    main = verdict.main_columns(result)
    figures = _figures(result)
    tables = {
        "leaderboard": Table("Leaderboard", *_cells(cells.leaderboard_table(result))),
        "tests": _tests(result, room),
        "strata": result.strata and Table("Strata", *_cells(cells.strata_table(result))),
        "groups": _groups(result, room),
        "weights": result.blend
        and Table("Blend", *_cells(cells.blend_table(result.blend.weights))),
        "suggestions": _suggestions(result, room),
    }
    present = {key: table for key, table in tables.items() if isinstance(table, Table)}
    main_keys = {column.key for column in main}
    return Page(
        title="Rankings against the gold",
        verdict=verdict.verdict_lines(result),
        tables=present | figures,
        data={
            "charts": chart_data(result, room),
            "items": item_data(result, result.find_lines, room),
        },
        context={
            "parts": list(present),
            "summary": verdict.summary_lines(result),
            "by": verdict.label(result, result.settings.by),
            "is_alone": len(cells.distinct_rankings(result)) == 1,
            "groups": result.groups,
            "blend": result.blend,
            "strata_title": result.strata and cells.strata_title(result),
            "figures": figures,
            "resamples": result.settings.resamples,
            "main_meanings": dict(x for key, x in _MEANINGS.items() if key in main_keys),
            "other_meanings": dict(x for key, x in _MEANINGS.items() if key not in main_keys),
        },
        inputs=result.inputs,
        notes=result.notes,
        signature=result.signature,
    )


def _figures(result: RankingResult) -> dict[str, Table]:
    main, tables = verdict.main_columns(result), {}
    for name, columns in zip(_KINDS_OF_FIGURE, [main, cells.other_columns(result)], strict=True):
        if columns:
            header, rows = _cells(cells.figure_table(result, columns, with_interval=main))
            # On paper an interval may be parted from its figure, so it names that.
            header[1:] = [f"{a}, {b}" if b.startswith("95%") else b for a, b in pairwise(header)]
            tables[name.lower().replace(" ", "-")] = Table(name, header, rows)
    if cuts := cells.cut_table(result):
        tables["at-the-best-cut"] = Table("At the best cut", *_cells(cuts))
    return tables


def _tests(result: RankingResult, room: Room) -> Table | None:
    columns, rankings = verdict.main_columns(result), len(cells.distinct_rankings(result))
    if not (total := len(columns) * rankings * (rankings - 1) // 2):
        return None
    parts = [_cells(cells.paired_table(result, x, total > room(_MOST_TESTS))) for x in columns]
    rows = [[x.label, *row] for x, part in zip(columns, parts, strict=True) for row in part[1]]
    first, second, _, *rest = parts[0][0]
    return Table(
        "Paired tests",
        ["Figure", first, second, "Gain", *rest],
        rows,
        filter=0,
        badges=[len(rows[0]) - 1],
        tones=_TEST_TONES,
        cut=cut_note(len(rows), total, "tests", ": those of the leader"),
    )


def _groups(result: RankingResult, room: Room) -> Table | None:
    """The groups in which the leader does worst come first."""
    if result.groups is None:
        return None
    table = result.groups.table
    leaders_figure = pl.col(result.by).filter(pl.col("ranking") == result.best.name).first()
    ordered = table.sort(
        leaders_figure.over("group"), "group", nulls_last=True, maintain_order=True
    )
    header, rows = _cells(cells.group_table(result, ordered.head(room(_MOST_GROUP_ROWS))))
    return Table(
        "Groups",
        [header[1], header[0], *header[2:]],
        [[group, ranking, *figures] for ranking, group, *figures in rows],
        filter=1 if 1 < len(result.rankings) <= 8 else None,
        cut=cut_note(len(rows), len(table), "rows", "; --save-groups writes them all"),
    )


def _suggestions(result: RankingResult, room: Room) -> Table | None:
    unjudged = result.judged.unjudged_rows
    if result.blend is None or unjudged is None or not len(unjudged.items):
        return None
    frame = pl.DataFrame({"item": unjudged.items, "score": result.blend.unjudged_scores})
    best = frame.top_k(room(_MOST_SUGGESTIONS), by="score").sort("score", descending=True)
    return Table(
        "Unjudged items",
        ["Item", "Probability"],
        list(zip(best["item"], score_texts(best["score"].round(4)), strict=True)),
        cut=cut_note(len(best), len(frame), "unjudged items", "; --save-blend writes them all"),
    )
