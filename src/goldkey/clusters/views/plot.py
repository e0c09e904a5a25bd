"""Panels for the choice of a model, each cluster's labels, and the clusters by class."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from goldkey.clusters.findings import ClusterFit, Clustering, LabelSetFit
from goldkey.clusters.views.sentences import FAULTS
from goldkey.clusters.views.tables import runs_by_method
from goldkey.clusters.views.text import weakness
from goldkey.display.plots import add_fallback_fonts, add_legend, line_options, plain, plain_names
from goldkey.display.styles import count_ticks, line_style

if TYPE_CHECKING:
    from goldkey.clusters.result import ClusterResult

_NAMED_ROWS, _DRAWN_ROWS = 50, 500
_ROW_INCHES, _PANEL_INCHES = 0.22, 7.5
_MARKERS = "osD^vP"


def clusters_figure(result: "ClusterResult") -> Figure:
    """Of several clusterings, the labels and classes are the best one's."""
    best, *others = runs = result.ranking()
    sets = result.label_sets_of(best)
    panels: list[Callable[[Axes], None]] = []
    if others and best.quality is not None:
        panels.append(partial(_draw_methods, runs))
    if sets and not (panels and sets[0].is_held_out):
        panels.append(partial(_draw_labels, sets))
    if best.class_names:
        panels.append(partial(_draw_classes, best))
    panels = panels or [partial(_draw_mixing, best)]
    are_named = not others or (panels[1:] and len(best.clusters) <= _NAMED_ROWS)
    rows = len(best.clusters) if are_named else 0
    height = 1.8 + _ROW_INCHES * min(max(rows, 14), _NAMED_ROWS)
    figure = Figure(figsize=(_PANEL_INCHES * len(panels), height), layout="constrained")
    for draw, axes in zip(panels, figure.subplots(1, len(panels), squeeze=False)[0], strict=True):
        draw(axes)
    add_fallback_fonts(figure)
    return figure


def _draw_methods(runs: list[Clustering], axes: Axes) -> None:
    methods = runs_by_method(runs)
    for number, some in enumerate(methods.values()):
        points = np.array([(len(run.clusters), run.quality) for run in some], float)
        axes.plot(*points.T, marker="o", ms=4, **line_options(number))
    best = max(runs, key=lambda run: run.quality or 0)
    close = [(len(x.clusters), x.quality) for x in runs if x.is_too_close or x is best]
    axes.plot(*np.array(close, float).T, "o", ms=11, mfc="none", mec="0.2")
    ring = "best, or too close to call" if len(close) > 1 else "best"
    add_legend(axes, axes.lines, [*plain_names(list(methods), 26), ring], "Method")
    axes.set(title="Which model to keep", xlabel="Number of clusters", xscale="log")
    axes.set(ylabel="Quality (dashed: random clusters)")
    ticks = count_ticks([len(run.clusters) or 1 for run in runs])
    axes.set_xticks(ticks, map(str, ticks))
    axes.minorticks_off()
    axes.axhline(0, color="0.45", lw=1, dashes=(4, 3))  # Also keeps small gaps from looking large.
    axes.spines[["top", "right"]].set_visible(False)


def _draw_labels(sets: list[LabelSetFit], axes: Axes) -> None:
    """If the clusters are too many to name, it draws those that need a look most."""
    first, has_fit = sets[0].clusters, sets[0].auc is not None

    def value(cluster: ClusterFit) -> float:
        figure = cluster.auc if has_fit else cluster.npmi
        return np.nan if figure is None else figure

    weakest = sorted(range(len(first)), key=lambda place: weakness(first[place]))[:_NAMED_ROWS]
    order = sorted(weakest, key=lambda place: np.nan_to_num(value(first[place]), nan=2))
    for number, one in enumerate(sets):
        clusters = [one.clusters[place] for place in order]
        y = np.arange(len(order)) + 0.6 * ((number + 0.5) / len(sets) - 0.5)
        colour, marker = line_style(number)[0], _MARKERS[number % len(_MARKERS)]
        low, high = np.transpose([c.auc_ci or (np.nan, np.nan) for c in clusters])
        axes.hlines(y, low, high, color=colour, lw=1, alpha=0.6)
        axes.plot(list(map(value, clusters)), y, marker, color=colour, ms=4.5)
    if len(sets) > 1:
        add_legend(axes, axes.lines, plain_names([one.name for one in sets], 22), "Labels")
    axes.axvline(0.5 if has_fit else 0, color="0.45", lw=1, dashes=(4, 3), zorder=0)
    if has_fit:
        axes.set(xlim=(-0.02, 1.02), xlabel="AUC, with its 95% interval (dashed: chance)")
    else:
        axes.set(xlabel="NPMI (dashed: chance)")
    names = [f"{first[place].cluster}: {', '.join(first[place].labels)}" for place in order]
    title = f"{'Label fit' if has_fit else 'Coherence'} ({plain(sets[0].name, 24)})"
    _name_rows(axes, title, names, [first[p].verdict in FAULTS for p in order], len(first))


def _draw_mixing(run: Clustering, axes: Axes) -> None:
    clusters = sorted(run.clusters, key=lambda cluster: -(cluster.mixed or 0))[:_NAMED_ROWS]
    mixed = np.array([cluster.mixed for cluster in clusters], float)
    axes.plot(mixed, range(len(clusters)), "o", color=line_style(0)[0], ms=4.5)
    axes.set(xlim=(-0.02, 1.02), xlabel="How mixed its documents are")
    names, faulty = [c.title for c in clusters], [bool(c.is_mixed) for c in clusters]
    _name_rows(axes, f"The clusters of {plain(run.name, 24)}", names, faulty, len(run.clusters))


def _name_rows(axes: Axes, title: str, names: list[str], faulty: list[bool], total: int) -> None:
    axes.set_yticks(range(len(names)), plain_names(names, 34), fontsize=9)
    for tick, is_faulty in zip(axes.get_yticklabels(), faulty, strict=True):
        tick.set_fontweight("bold" if is_faulty else "normal")
    part = f": the weakest {len(names)} of {total:,}" if len(names) < total else ""
    axes.set(title=title + part, ylabel="Cluster" + " (bold: needs a look)" * any(faulty))
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.grid(axis="y", color="0.92")
    axes.spines[["top", "right"]].set_visible(False)


def _draw_classes(run: Clustering, axes: Axes) -> None:
    """Clusters stand by their largest class, so that agreement shows as a diagonal."""
    table, names = run.table, run.class_names[:_DRAWN_ROWS]
    titles = {cluster.cluster: cluster.title for cluster in run.clusters}
    clusters = sorted(table, key=lambda cluster: -sum(table[cluster].values()))[:_DRAWN_ROWS]
    counts = np.array([[table[cluster].get(name, 0) for name in names] for cluster in clusters])
    shares = counts / [[sum(table[cluster].values())] for cluster in clusters]
    order = np.lexsort((-shares.max(axis=1), shares.argmax(axis=1)))
    image = axes.imshow(shares[order], cmap="Blues", vmin=0, vmax=1, aspect="auto")
    axes.figure.colorbar(image, ax=axes, label="Share of the cluster's documents", shrink=0.8)
    rows = [titles[clusters[place]] for place in order] if len(order) <= _NAMED_ROWS else []
    axes.set_yticks(range(len(rows)), plain_names(rows, 26), fontsize=9)
    columns = plain_names(names, 20) if len(names) <= _NAMED_ROWS // 2 else []
    axes.set_xticks(range(len(columns)), columns, fontsize=9, rotation=45, ha="right")
    is_cut = counts.shape != (len(table), len(run.class_names))
    title = f"{plain(run.name, 24)} by class: AMI {run.ami:.3f}"
    axes.set(title=title + " (part of the table)" * is_cut, xlabel="Class", ylabel="Cluster")
