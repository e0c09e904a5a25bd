"""The HTML report of a ranking evaluation: its tables, its curves and as many items as fit."""

from collections.abc import Sequence
from functools import partial
from itertools import chain, pairwise, zip_longest
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from goldkey.arrays import Array, Bools, Ints, distinct, reversed_order
from goldkey.display.page import Limit, Page, PageTable, cut_note, render, shown
from goldkey.display.styles import stroke
from goldkey.display.table import Cell, DisplayTable, decimals, disputes_table
from goldkey.errors import InputError, counted
from goldkey.rankings.contexts import FindLines
from goldkey.rankings.judged import Judged, Ranking
from goldkey.rankings.study import Trace
from goldkey.rankings.views import curves, tables, verdict

if TYPE_CHECKING:
    from goldkey.rankings.result import RankingResult

_MOST_TESTS, _MOST_GROUP_ROWS, _MOST_LISTED = 2000, 15_000, 20_000
_POINTS_IN_ALL, _MOST_BANDS = 20_000, 20
_long_table = partial(PageTable, rows_on_paper=30)

_MOST_RANKS, _MOST_ITEMS, _MOST_IN_CONTEXT = 250_000, 100_000, 300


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
    table = tables.interval_table(result)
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
    if result.blend is None or not result.judged.unjudged:
        return None
    frame = result.judged.unjudged_rows.select("item", score=result.blend.unjudged_scores)
    best = frame.top_k(limit(_MOST_LISTED), by="score").sort("score", descending=True)
    rows: list[list[Cell]] = [[item, decimals(score, 4)] for item, score in best.iter_rows()]
    cut = cut_note(len(best), len(frame), "unjudged items", "; --save-blend writes them all")
    return _long_table("Unjudged items", DisplayTable(["Item", "Probability"], rows), cut=cut)


def _missing(result: "RankingResult", limit: Limit) -> PageTable | None:
    frame = result.missing_table()
    if not result.judged.missing_gold or frame.is_empty():
        return None
    rows = frame.head(limit(_MOST_LISTED)).cast(pl.String).rows()
    table = DisplayTable([name.capitalize() for name in frame.columns], rows)
    cut = cut_note(len(rows), len(frame), "missing items")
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


def item_data(result: "RankingResult", limit: Limit) -> dict[str, Any]:
    """Rankings that are alike have scores of their own, so each has its list here."""
    judged = result.judged
    rankings = [result.ranking(figures.name) for figures in result.leaderboard()]
    standings = [_standing(judged, ranking) for ranking in rankings]
    most = limit(min(_MOST_RANKS // len(rankings), _MOST_ITEMS))
    depth, rows = len(judged.truth), np.arange(len(judged.truth))
    if len(rows) > most:
        depth = max(most // (3 * len(rankings)), 1)
        rows = _ends(judged, rankings, standings, depth)
    rows = rows[reversed_order(standings[0][rows]).argsort(kind="stable")]
    names = (
        [f"row {row + 1}" for row in rows] if judged.items is None else judged.items[rows].to_list()
    )

    def one_list(ranking: Ranking, standing: Array) -> dict[str, Any]:
        is_held = np.ones(len(judged.truth), bool) if ranking.held is None else ranking.held
        ranks = _ranks(result, ranking, standing[rows])
        order = np.where(is_held[rows], ranks, np.inf).argsort(kind="stable")

        def mistakes(is_mistake: Bools, order: Ints) -> dict[str, Any]:
            places = order[is_mistake[rows[order]]][:depth].tolist()
            return {"items": places, "cut": cut_note(len(places), is_mistake.sum(), "such items")}

        scores = ranking.shown(ranking.scores[rows])
        is_too_low = judged.truth & (_is_outranked(judged, ranking) | ~is_held)
        return {
            "name": shown(ranking.name),
            "ranks": ranks * is_held[rows],
            "scores": score_texts(scores) if ranking.has_scores else [],
            "falsePositives": mistakes(~judged.truth & is_held, order),
            "lowestPositives": mistakes(is_too_low, order[::-1]),
        }

    lists, groups = list(map(one_list, rankings, standings)), judged.groups
    which = (
        f": each ranking's {depth:,} highest wrong items, "
        f"and its {depth:,} highest and lowest right ones. --table prints them all"
    )
    unjudged = f"Not here: {counted(judged.unjudged, 'item')} that the gold does not judge."
    remarks = [cut_note(len(rows), len(judged.truth), "items", which), judged.unjudged and unjudged]
    return {
        "names": list(map(shown, names)),
        "truth": judged.truth[rows],
        "groupColumn": groups and shown(groups.column),
        "groups": groups and [shown(str(name)) for name in groups.names[groups.ids[rows]]],
        "lists": lists,
        "cut": " ".join(remark for remark in remarks if remark),
        **_contexts(names, [one["falsePositives"]["items"] for one in lists], result.find_lines),
    }


def score_texts(scores: pl.Series) -> list[str | None]:
    """JavaScript would round large integers, and JSON has no infinity."""
    style = ".7g" if scores.dtype.is_float() else ""
    return [None if score is None else format(score, style) for score in scores.to_list()]


def _standing(judged: Judged, ranking: Ranking) -> Array:
    """Higher is nearer the top of its own list: the score, or with groups minus the rank."""
    if judged.groups is None:
        return ranking.scores
    frame = pl.DataFrame({"score": ranking.scores, "group": judged.groups.ids})
    ranks = frame.select(pl.col("score").rank("min", descending=True).over("group"))
    return -ranks.to_series().to_numpy().astype(np.int64)


def _is_outranked(judged: Judged, ranking: Ranking) -> Bools:
    """For each row, whether a wrong item of its group scores at least as high."""
    frame = pl.DataFrame({"score": ranking.scores, "truth": judged.truth})
    highest = pl.col("score").filter(~pl.col("truth")).max()
    if judged.groups:
        highest = highest.over(pl.Series(judged.groups.ids))
    return frame.select(pl.col("score") <= highest).to_series().fill_null(False).to_numpy()


def _ranks(result: "RankingResult", ranking: Ranking, standing: Array) -> Array:
    """Tied items all have the first of their places. A sample's items have their true ranks."""
    if result.groups:
        return -standing
    ordered = result.curves[ranking.name].ordered
    return len(ordered) - ordered.searchsorted(standing, "right") + 1


def _ends(
    judged: Judged, rankings: Sequence[Ranking], standings: Sequence[Array], depth: int
) -> Ints:
    """The rows of each ranking's highest negatives, and of its highest and lowest positives."""

    def highest(rows: Ints, values: Array) -> Ints:
        return rows if len(rows) <= depth else rows[values.argpartition(-depth)[-depth:]]

    is_kept = np.zeros(len(judged.truth), dtype=bool)
    positives, all_negatives = np.flatnonzero(judged.truth), np.flatnonzero(~judged.truth)
    for ranking, standing in zip(rankings, standings, strict=True):
        held = ranking.held
        negatives = all_negatives if held is None else all_negatives[held[all_negatives]]
        is_kept[highest(negatives, standing[negatives])] = True
        is_kept[highest(positives, standing[positives])] = True
        is_kept[highest(positives, reversed_order(standing[positives]))] = True
    return np.flatnonzero(is_kept)


def _contexts(
    names: Sequence[str], false_positives: Sequence[list[int]], find_lines: FindLines | None
) -> dict[str, Any]:
    """The lines of the highest false positives, by their place on the page."""
    by_height = chain.from_iterable(zip_longest(*(x[:_MOST_IN_CONTEXT] for x in false_positives)))
    places = [place for place in dict.fromkeys(by_height) if place is not None][:_MOST_IN_CONTEXT]
    try:
        found = find_lines([names[place] for place in places]) if find_lines and places else {}
    except (InputError, OSError):  # The figures still hold. The error would name the folder.
        return {"contexts": None, "contextNote": "There is no context: the corpus cannot be read."}
    lines = {
        str(place): [list(map(shown, line)) for line in found.get(names[place], ())]
        for place in places
    }
    is_cut = found and len(places) == _MOST_IN_CONTEXT
    note = f"Only the {_MOST_IN_CONTEXT} highest of all rankings have context." if is_cut else None
    return {"contexts": lines if found else None, "contextNote": note}
