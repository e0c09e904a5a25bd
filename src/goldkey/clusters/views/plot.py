"""Each cluster's figures as dots, and the cluster-by-class table as a heat map."""

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from goldkey.clusters.findings import ClassFigures, ClusterFit, LabelSetFit
from goldkey.display.fonts import add_fallback_fonts
from goldkey.display.plots import plain
from goldkey.display.styles import line_style

if TYPE_CHECKING:
    from goldkey.clusters.result import ClusterResult

_NAMED_ROWS, _DRAWN_ROWS = 60, 500
_ROW_INCHES, _PANEL_INCHES = 0.26, 7.0
_MARKERS = "osD^vP"


def clusters_figure(result: "ClusterResult") -> Figure:
    """A panel for the labels of the best clustering, and one for its classes."""
    board = result.leaderboard()
    sets = [one for one in board if one.clustering == board[0].clustering]
    classes = result.ranking()[0] if result.classes else None
    rows = max(len(sets[0].clusters) if sets else 0, len(classes.table) if classes else 0)
    panels = bool(sets) + bool(classes) or 1
    height = 1.8 + _ROW_INCHES * min(max(rows, 6), _NAMED_ROWS)
    figure = Figure(figsize=(_PANEL_INCHES * panels, height), layout="constrained")
    axes = figure.subplots(1, panels, squeeze=False)[0]
    if sets:
        _draw_labels(axes[0], sets)
    if classes:
        _draw_classes(figure, axes[-1], classes)
    add_fallback_fonts(figure)
    return figure


def _draw_labels(axes: Axes, sets: list[LabelSetFit]) -> None:
    has_fit = sets[0].auc is not None

    def value(cluster: ClusterFit) -> float:
        figure = cluster.auc if has_fit else cluster.npmi
        return np.nan if figure is None else figure

    first = sets[0].clusters
    order = np.argsort([-value(cluster) for cluster in first], kind="stable")
    is_named = len(order) <= _NAMED_ROWS
    for number, one in enumerate(sets):
        clusters = [one.clusters[place] for place in order]
        y = np.arange(len(order)) + 0.6 * ((number + 0.5) / len(sets) - 0.5)
        colour, marker = line_style(number)[0], _MARKERS[number % len(_MARKERS)]
        low, high = np.transpose([c.auc_ci or (np.nan, np.nan) for c in clusters])
        axes.hlines(y, low, high, color=colour, lw=1, alpha=0.6 if is_named else 0.2)
        axes.plot(list(map(value, clusters)), y, marker, color=colour, ms=4.5 if is_named else 2)
    if sets[1:]:
        legend = axes.legend(
            axes.lines,
            [""] * len(sets),
            frameon=False,
            fontsize=9,
            ncols=3,
            loc="lower center",
            bbox_to_anchor=(0.5, 1),
        )
        for text, one in zip(legend.get_texts(), sets, strict=True):
            text.set_text(plain(one.name, 18))  # A legend drops names that start with "_".
    axes.axvline(0.5 if has_fit else 0, color="0.45", lw=1, dashes=(4, 3), zorder=0)
    if has_fit:
        axes.set(xlim=(-0.02, 1.02), xlabel="AUC with its 95% interval (dashed: chance)")
    else:
        axes.set(xlabel="NPMI (dashed: chance)")
    if is_named:
        names = [plain(f"{first[p].cluster}: {', '.join(first[p].labels)}", 34) for p in order]
        axes.set_yticks(range(len(order)), names, fontsize=9)
        axes.grid(axis="y", color="0.92")
    else:
        axes.set_ylabel("Clusters, best first")
    axes.set_ylim(len(order) - 0.5, -0.5)
    axes.spines[["top", "right"]].set_visible(False)


def _draw_classes(figure: Figure, axes: Axes, figures: ClassFigures) -> None:
    """Clusters stand by their largest class, so that agreement shows as a diagonal."""
    table, names = figures.table, figures.class_names[:_DRAWN_ROWS]
    clusters = sorted(table, key=lambda cluster: -sum(table[cluster].values()))[:_DRAWN_ROWS]
    counts = np.array([[table[cluster].get(name, 0) for name in names] for cluster in clusters])
    shares = counts / [[sum(table[cluster].values())] for cluster in clusters]
    order = np.lexsort((-shares.max(axis=1), shares.argmax(axis=1)))
    image = axes.imshow(shares[order], cmap="Blues", vmin=0, vmax=1, aspect="auto")
    figure.colorbar(image, ax=axes, label="Share of the cluster's documents", shrink=0.8)
    if len(clusters) <= _NAMED_ROWS:
        axes.set_yticks(range(len(order)), [plain(clusters[p], 20) for p in order], fontsize=9)
    else:
        axes.set_yticks([])
    shown = [plain(name, 20) for name in names] if len(names) <= _NAMED_ROWS // 2 else []
    axes.set_xticks(range(len(shown)), shown, fontsize=9, rotation=45, ha="right")
    is_cut = counts.shape != (len(table), len(figures.class_names))
    title = f"{plain(figures.name, 24)} by class: AMI {figures.ami:.3f}"
    axes.set(title=title + " (part of the table)" * is_cut, xlabel="Class", ylabel="Cluster")
