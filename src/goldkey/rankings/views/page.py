"""The HTML report of a ranking evaluation: its tables and curves."""

from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from goldkey.arrays import Array, distinct
from goldkey.display.page import Limit, Page, PageTable, cut_note, render, shown
from goldkey.display.styles import stroke
from goldkey.display.table import Cell, DisplayTable, decimals, disputes_table
from goldkey.rankings.study import Trace
from goldkey.rankings.views import curves, tables, verdict
from goldkey.rankings.views.page_items import item_data, score_texts

if TYPE_CHECKING:
    from goldkey.rankings.result import RankingResult

_MOST_TESTS, _MOST_GROUP_ROWS, _MOST_LISTED = 2000, 15_000, 20_000
_POINTS_IN_ALL, _MOST_BANDS = 20_000, 20
_long_table = partial(PageTable, rows_on_paper=30)


def ranking_page(result: "RankingResult") -> str:
    return render("goldkey.rankings.views", result, partial(_page, result))


def _page(result: "RankingResult", limit: Limit) -> Page:
    main, other = verdict.main_columns(result), tables.other_columns(result)
    cuts, disputed = tables.cut_table(result), result.agreement and result.agreement.disputed
    every = {
        "leaderboard": PageTable("Leaderboard", tables.leaderboard_table(result)),
        "tests": _tests(result, limit),
        "strata": result.strata and PageTable("Strata", tables.strata_table(result)),
        "weights": result.blend and PageTable("Blend", tables.blend_table(result.blend.weights)),
        "suggestions": _suggestions(result, limit),
        "missing": _missing(result, limit),
        "disputed": disputed and _long_table("Disputed items", disputes_table(disputed)),
        "with-intervals": PageTable("With intervals", _with_intervals(result)),
        "other-figures": other and PageTable("Other figures", tables.figure_table(result, other)),
        "best-cuts": cuts and PageTable("At the best cut", cuts),
    }
    present = {key: table for key, table in every.items() if isinstance(table, PageTable)}
    items = item_data(result, limit)
    return Page(
        title="Rankings against the gold",
        verdict=verdict.verdict_lines(result),
        quotes="lines of your corpus" if items["contexts"] else None,
        tables=present,
        data={"charts": _charts(result, limit), "items": items, "groups": _groups(result, limit)},
        context={
            "parts": present,
            "summary": verdict.summary_lines(result),
            "by": verdict.label(result, result.settings.by),
            "is_alone": len(result.rankings) == 1,
            "groups": result.groups,
            "blend": result.blend,
            "is_estimate": result.estimate is not None,
            "strata_title": result.strata and tables.strata_title(result),
            "test_names": tables.test_names(result, main),
            "main_keys": [column.key for column in main],
            "other_keys": [column.key for column in other] + ["best_youden"] * bool(cuts),
        },
    )


def _with_intervals(result: "RankingResult") -> DisplayTable:
    """On paper an interval may be parted from its figure, so it names that."""
    main = verdict.main_columns(result)
    table = tables.figure_table(result, main, with_interval=main)
    header = [f"{a}, {b}" if b.startswith("95%") else b for a, b in pairwise(["", *table.header])]
    return DisplayTable(header, table.rows, table.note)


def _tests(result: "RankingResult", limit: Limit) -> PageTable | None:
    """The leader's tests by the leaderboard's figure come first, and are those that print."""
    columns, rankings = verdict.main_columns(result), len(tables.distinct_rankings(result))
    if not (total := len(columns) * rankings * (rankings - 1) // 2):
        return None
    parts = [tables.paired_table(result, x, total > limit(_MOST_TESTS)) for x in columns]
    rows = [[x.label, *row] for x, part in zip(columns, parts, strict=True) for row in part.rows]
    first, second, _, *rest = parts[0].header
    return _long_table(
        "Paired tests",
        DisplayTable(["Figure", first, second, "Gain", *rest], rows),
        filter=0,
        badges=[3 + len(rest)],
        tones={"better": "good"},
        cut=cut_note(len(rows), total, "tests", ": those of the leader"),
    )


def _groups(result: "RankingResult", limit: Limit) -> PageTable | None:
    """The groups in which the leader does worst come first."""
    if result.groups is None:
        return None
    every = result.groups.table
    leaders_figure = pl.col(result.by).filter(pl.col("ranking") == result.best.name).first()
    order = leaders_figure.over("group"), "group"
    worst = every.sort(order, nulls_last=True, maintain_order=True).head(limit(_MOST_GROUP_ROWS))
    table = tables.group_table(result, worst)
    header, *rows = ([b, a, *figures] for a, b, *figures in [table.header, *table.rows])
    return _long_table(
        "Groups",
        DisplayTable(list(map(str, header)), rows),
        keys=[(shown(str(group)), shown(str(ranking))) for group, ranking, *_ in rows],
        filter=1 if 1 < len(result.rankings) <= 8 else None,
        cut=cut_note(len(rows), len(every), "rows", "; --save-groups writes them all"),
    )


def _suggestions(result: "RankingResult", limit: Limit) -> PageTable | None:
    unjudged = result.judged.unjudged_rows
    if result.blend is None or unjudged is None or not len(unjudged.items):
        return None
    frame = pl.DataFrame({"item": unjudged.items, "score": result.blend.unjudged_scores})
    best = frame.top_k(limit(_MOST_LISTED), by="score").sort("score", descending=True)
    rows: list[list[Cell]] = [[item, decimals(score, 4)] for item, score in best.iter_rows()]
    cut = cut_note(len(best), len(frame), "unjudged items", "; --save-blend writes them all")
    return _long_table("Unjudged items", DisplayTable(["Item", "Probability"], rows), cut=cut)


def _missing(result: "RankingResult", limit: Limit) -> PageTable | None:
    if not result.judged.missing_gold:
        return None
    frame = result.missing_table()
    rows = frame.head(limit(_MOST_LISTED)).cast(pl.String).rows()
    table = DisplayTable([name.capitalize() for name in frame.columns], rows)
    cut = cut_note(len(rows), result.judged.missing_gold, "missing items")
    return _long_table("Gold items that no list holds", table, cut=cut)


def _charts(result: "RankingResult", limit: Limit) -> dict[str, Any]:
    """The curves, and the cuts that can be read off them."""
    board, panels = tables.distinct_rankings(result), curves.usual_panels(result)
    families, most = verdict.alike_names(result), limit(_POINTS_IN_ALL // len(board), 20)
    traces = {name: result.study.trace(name) for name in families}
    longest = max(int(trace.lengths.max(initial=2)) for trace in traces.values())
    rankings = [
        {
            "name": shown(title),
            "figure": verdict.figure_text(result[name].value(result.settings.by)),
            **stroke(place),
            "lines": [_thinned(curves.line_of(result, name, trace, x), most) for x in panels],
            "band": _band(result, name) if place < _MOST_BANDS else None,
            "cuts": _cuts(result, families[name], Trace(*_thinned(trace, most, digits=12))),
        }
        for place, (title, (name, trace)) in enumerate(zip(board, traces.items(), strict=True))
    ]
    references = [curves.reference_lines(result, panel, longest) for panel in panels]
    return {
        "panels": [(panel, *curves.panel_texts(result, panel)) for panel in panels],
        "longest": longest,
        "rankings": rankings,
        "references": [
            {
                "name": case,
                "dashes": curves.CASE_DASHES[case],
                "lines": [_thinned(x[case], most) if case in x else [[], []] for x in references],
            }
            for case in references[0]
        ],
    }


def _thinned(columns: tuple[Array, ...], most: int, digits: int = 4) -> list[Array]:
    size = len(columns[0])
    kept = np.linspace(0, size - 1, min(size, most)).round().astype(np.int64)
    return [column[kept].round(digits) for column in columns]


def _band(result: "RankingResult", name: str) -> list[Array] | None:
    band = result.study.band(name)
    return None if np.isnan(band.low).any() else _thinned(band, len(band.lengths))


def _cuts(result: "RankingResult", alike: list[str], trace: Trace) -> dict[str, Any]:
    """Means or estimates at some lengths. Of a whole list, ties are kept, as a threshold would."""
    if result.groups or result.estimate:
        return {"n": trace.lengths, "precision": trace.precision, "recall": trace.recall}
    curve = result.curves[alike[0]]
    tp, fp = curve.cut_after(distinct(curve.ordered[-trace.lengths])[::-1])

    def thresholds(name: str) -> list[str | None]:
        """None where this ranking's own ties allow no such cut."""
        scores = result.curves[name].ordered[-(tp + fp)]
        keeps_more = np.add(*result.curves[name].cut_after(scores)) != tp + fp
        return score_texts(result.ranking(name).shown(scores).set(pl.Series(keeps_more), None))

    return {
        "n": tp + fp,
        "precision": (tp / (tp + fp)).round(6),
        "recall": (tp / curve.positives).round(6),
        "fpr": (fp / curve.negatives).round(6) if curve.negatives else None,
        "tp": tp,
        "thresholds": [(shown(name), thresholds(name)) for name in alike],
    }
