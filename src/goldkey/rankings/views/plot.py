"""ROC, precision-recall and precision-at-n curves, from a few hundred points each."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

from goldkey.display.plots import plain
from goldkey.display.styles import line_style
from goldkey.errors import require_known
from goldkey.rankings.evaluation import Evaluation

PANELS = {
    "roc": ("ROC", "False positive rate", "True positive rate"),
    "pr": ("Precision and recall", "Recall", "Precision"),
    "precision": ("Precision at n", "Top n items", "Precision"),
}
_IN_LEGEND = 20
_SIDE, _LEFT, _BOTTOM, _TOP, _LEGEND = 3.6, 0.75, 0.6, 0.4, 2.9  # inches


def ranking_figure(result: Evaluation, panels: Sequence[str]) -> Figure:
    for panel in panels:
        require_known("curve", panel, PANELS)
    # Placed by hand: automatic layout would draw everything twice.
    width, height = len(panels) * (_SIDE + _LEFT) + _LEGEND, _BOTTOM + _SIDE + _TOP
    figure = Figure(figsize=(width, height))
    board = result.leaderboard()
    curves = [result.curves[ranking.name] for ranking in board]
    traces = [curve.trace() for curve in curves]
    positives, negatives, found = curves[0].positives, curves[0].negatives, board[0].positives
    n = np.unique(np.append(traces[0][0], [found, negatives]))
    cases: dict[str, tuple[Any, dict[str, Any]]] = {
        "best case": (np.minimum(n, found), {"dashes": (6, 2, 1, 2)}),
        "chance": (n * found / n[-1], {"dashes": (4, 3)}),
        "worst case": (np.maximum(n - negatives, 0), {"dashes": (1, 2)}),
    }
    lines = [(*trace, _style(number)) for number, trace in enumerate(traces)]
    lines += [(n, tp, {"color": "0.45", "lw": 1, "zorder": 1, **s}) for tp, s in cases.values()]

    for number, panel in enumerate(panels):
        left = _LEFT + number * (_SIDE + _LEFT)
        axes = figure.add_axes((left / width, _BOTTOM / height, _SIDE / width, _SIDE / height))
        for lengths, tp, style in lines:
            if panel == "roc":
                x, y = np.append(0, (lengths - tp) / negatives), np.append(0, tp / positives)
            else:
                x, y = tp / positives if panel == "pr" else lengths, tp / lengths
            axes.plot(x, y, **style)
        axes.set(**dict(zip(("title", "xlabel", "ylabel"), PANELS[panel], strict=True)))
        axes.set(ylim=(-0.02, 1.02), xlim=(1, n[-1]) if panel == "precision" else (-0.02, 1.02))
        axes.spines[["top", "right"]].set_visible(False)
        if panel == "precision" and n[-1] > 50:
            axes.set_xscale("log")
            axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: _short(value)))
            axes.xaxis.set_minor_formatter(NullFormatter())
            axes.minorticks_off()

    drawn = figure.axes[0].lines
    names = [f"{plain(r.name, 24)} ({r.auc:.3f})" for r in board[:_IN_LEGEND]]
    legend = figure.legend(
        [*drawn[: len(names)], *drawn[-len(cases) :]],
        [""] * len(names) + list(cases),
        title="Ranking (AUC)",
        loc="upper left",
        bbox_to_anchor=(1 - (_LEGEND - 0.1) / width, 1),
        alignment="left",
        frameon=False,
        fontsize=9,
        labelspacing=0.3,
    )
    for text, name in zip(legend.get_texts(), names, strict=False):
        text.set_text(name)  # Afterwards, since a legend drops names that start with "_".
    return figure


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
