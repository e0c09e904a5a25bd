"""ROC, precision-recall and precision-at-n curves, from a few hundred points each."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter

from goldkey.display.fonts import add_fallback_fonts
from goldkey.display.plots import plain
from goldkey.display.styles import line_style
from goldkey.errors import InputError, require_known
from goldkey.rankings.views.curves import CASE_DASHES, PANELS, reference_curves, trace_points
from goldkey.rankings.views.tables import distinct_rankings
from goldkey.rankings.views.verdict import label

if TYPE_CHECKING:
    from goldkey.rankings.result import RankingFigures, RankingResult

_IN_LEGEND, _MOST_BANDS = 20, 3
_SIDE, _LEFT, _BOTTOM, _TOP, _LEGEND = 3.6, 0.75, 0.6, 0.4, 2.9  # inches


def ranking_figure(result: RankingResult, panels: Sequence[str] | None) -> Figure:
    has_roc = result.best.auc is not None
    panels = panels or [panel for panel in PANELS if has_roc or panel != "roc"]
    for panel in panels:
        require_known("curve", panel, PANELS)
    if "roc" in panels and not has_roc:
        raise InputError("without negatives there is no ROC curve; draw pr or precision")
    # Placed by hand: automatic layout would draw everything twice.
    width, height = len(panels) * (_SIDE + _LEFT) + _LEGEND, _BOTTOM + _SIDE + _TOP
    figure = Figure(figsize=(width, height))
    board = distinct_rankings(result)
    names = [ranking.name for ranking in board.values()]
    traces = [result.study.trace(name) for name in names]
    references = reference_curves(result, traces[0])

    for number, panel in enumerate(panels):
        left = _LEFT + number * (_SIDE + _LEFT)
        axes = figure.add_axes((left / width, _BOTTOM / height, _SIDE / width, _SIDE / height))
        for place, (name, trace) in enumerate(zip(names, traces, strict=True)):
            points = result.study.roc(name) if panel == "roc" else trace_points(trace, panel)
            axes.plot(*points, **_style(place))
        for case, (roc, trace) in references.items():
            points = roc if panel == "roc" else trace_points(trace, panel)
            axes.plot(*points, color="0.45", lw=1, zorder=1, dashes=CASE_DASHES[case])
        axes.set(**dict(zip(("title", "xlabel", "ylabel"), PANELS[panel], strict=True)))
        axes.set(ylim=(-0.02, 1.02), xlim=(-0.02, 1.02))
        axes.spines[["top", "right"]].set_visible(False)
        if panel == "precision":
            _add_bands(axes, result, names)
            _scale_lengths(axes, max(int(trace.lengths.max(initial=2)) for trace in traces))
        if result.groups:
            axes.set_title(f"{axes.get_title()}: means")

    _add_legend(figure, result, board, list(references), left=1 - (_LEGEND - 0.1) / width)
    add_fallback_fonts(figure)
    return figure


def _add_bands(axes: Axes, result: RankingResult, names: Sequence[str]) -> None:
    """Many bands would hide each other, so then only the leader has one."""
    for place, name in enumerate(names if len(names) <= _MOST_BANDS else names[:1]):
        colour, _ = line_style(place)
        axes.fill_between(*result.study.band(name), color=colour, alpha=0.15, lw=0, zorder=0)
    whose = "" if len(names) <= _MOST_BANDS else "the leader's "
    axes.set_title(f"{axes.get_title()}, with {whose}95% band")


def _scale_lengths(axes: Axes, longest: int) -> None:
    axes.set_xlim(1, longest)
    if longest > 50:
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: _short(value)))
        axes.xaxis.set_minor_formatter(NullFormatter())
        axes.minorticks_off()
    else:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))


def _add_legend(
    figure: Figure,
    result: RankingResult,
    board: dict[str, RankingFigures],
    cases: list[str],
    left: float,
) -> None:
    by = result.settings.by
    drawn = figure.axes[0].lines
    names = [f"{plain(title, 24)} ({r.value(by):.3f})" for title, r in board.items()][:_IN_LEGEND]
    legend = figure.legend(
        [*drawn[: len(names)], *drawn[-len(cases) :]],
        [""] * len(names) + cases,
        title=f"Ranking ({label(result, by)})",
        loc="upper left",
        bbox_to_anchor=(left, 1),
        alignment="left",
        frameon=False,
        fontsize=9,
        labelspacing=0.3,
    )
    for text, name in zip(legend.get_texts(), names, strict=False):
        text.set_text(name)  # Afterwards, since a legend drops names that start with "_".


def _style(number: int) -> dict[str, Any]:
    colour, dashes = line_style(number)
    return {
        "color": colour,
        "lw": 1.6,
        "zorder": 1000 - number,
        "ls": (0, dashes) if dashes else "-",
    }


def _short(value: float) -> str:
    return (
        f"{value / 1e6:g}M"
        if value >= 1e6
        else f"{value / 1e3:g}k"
        if value >= 1e3
        else f"{value:g}"
    )
