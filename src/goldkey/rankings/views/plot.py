"""ROC, precision-recall and precision-at-n curves, from a few hundred points each."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator

from goldkey.display.plots import add_fallback_fonts, add_legend, line_options, plain_names
from goldkey.display.styles import line_style
from goldkey.errors import InputError, require_known
from goldkey.rankings.views import curves
from goldkey.rankings.views.tables import distinct_rankings
from goldkey.rankings.views.verdict import label

if TYPE_CHECKING:
    from goldkey.rankings.result import RankingResult

_IN_LEGEND, _MOST_BANDS = 20, 3
_SIDE, _LEFT, _BOTTOM, _TOP, _LEGEND = 3.6, 0.75, 0.6, 0.4, 3.2  # inches


def ranking_figure(result: "RankingResult", panels: Sequence[str] | None) -> Figure:
    panels = panels or curves.usual_panels(result)
    for panel in panels:
        require_known("curve", panel, curves.PANELS)
    if "roc" in panels and result.best.auc is None:
        raise InputError("without negatives there is no ROC curve; draw pr or precision")
    # Placed by hand: automatic layout would draw everything twice.
    width, height = len(panels) * (_SIDE + _LEFT) + _LEGEND, _BOTTOM + _SIDE + _TOP
    figure = Figure(figsize=(width, height))
    board, by = distinct_rankings(result), result.settings.by
    traces = {ranking.name: result.study.trace(ranking.name) for ranking in board.values()}
    longest = max(int(trace.lengths.max(initial=2)) for trace in traces.values())
    explained: dict[str, Artist] = {}

    for number, panel in enumerate(panels):
        left = _LEFT + number * (_SIDE + _LEFT)
        axes = figure.add_axes((left / width, _BOTTOM / height, _SIDE / width, _SIDE / height))
        for place, (name, trace) in enumerate(traces.items()):
            axes.plot(*curves.line_of(result, name, trace, panel), **line_options(place))
        for case, line in curves.reference_lines(result, panel, longest).items():
            dashes = curves.CASE_DASHES[case]
            (explained[case],) = axes.plot(*line, color="0.45", lw=1, zorder=1, dashes=dashes)
        title, x, y = curves.panel_texts(result, panel)
        axes.set(title=title, xlabel=x, ylabel=y, ylim=(-0.02, 1.02), xlim=(-0.02, 1.02))
        axes.spines[["top", "right"]].set_visible(False)
        if panel == "precision":
            explained |= _add_bands(axes, result, list(traces))
            _scale_lengths(axes, longest)

    titled = zip(plain_names(list(board), 26), board.values(), strict=True)
    names = [f"{title} ({ranking.value(by):.3f})" for title, ranking in titled][:_IN_LEGEND]
    which = f"The best {_IN_LEGEND} of {len(board)}" if len(board) > _IN_LEGEND else "Ranking"
    lines = [*axes.lines[: len(names)], *explained.values()]
    add_legend(axes, lines, [*names, *explained], f"{which} ({label(result, by)})")
    add_fallback_fonts(figure)
    return figure


def _add_bands(axes: Axes, result: "RankingResult", names: list[str]) -> dict[str, Artist]:
    """Many bands would hide each other, so then only the leader has one. Returns the key."""
    bands = [
        axes.fill_between(*result.study.band(name), color=line_style(place)[0], alpha=0.15, lw=0)
        for place, name in enumerate(names[:1] if names[_MOST_BANDS:] else names)
    ]
    return {"95% interval" + " of the leader" * bool(names[_MOST_BANDS:]): bands[0]}


def _scale_lengths(axes: Axes, longest: int) -> None:
    axes.set_xlim(1, longest)
    if longest > 50:
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.minorticks_off()
    else:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
