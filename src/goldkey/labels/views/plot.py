"""The matrix as a heat map, with the mapping on its diagonal."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from goldkey.display.plots import add_fallback_fonts, plain, plain_names
from goldkey.labels.views.page import title
from goldkey.labels.views.text import score_text

if TYPE_CHECKING:
    from goldkey.labels.result import LabelResult

_NAMED_UP_TO, _NUMBERED_UP_TO, _PIXELS = 40, 10, 500


def heat_maps(results: Sequence[LabelResult]) -> Figure:
    across = min(len(results), 3)
    down = math.ceil(len(results) / across)
    figure = Figure(figsize=(7.5 * across, 6.5 * down), layout="constrained")
    # One scale for all, or the weakest set would look as dark as the best.
    scale = PowerNorm(0.5, 0, max(result.matrix.max() for result in results) or 1)
    for place, result in enumerate(results, 1):
        _heat_map(figure.add_subplot(down, across, place), result, scale)
    add_fallback_fonts(figure)
    return figure


def _heat_map(axes: Axes, result: LabelResult, scale: PowerNorm) -> None:
    rows, columns = result.diagonal_order()
    cells = result.matrix[np.ix_(rows, columns)]
    # Where cells outnumber pixels, each pixel shows its largest, so that no match vanishes.
    for axis, size in enumerate(cells.shape):
        cells = np.maximum.reduceat(cells, np.arange(0, size, math.ceil(size / _PIXELS)), axis)
    extent = (-0.5, len(columns) - 0.5, len(rows) - 0.5, -0.5)
    image = axes.imshow(
        cells, "Blues", scale, aspect="auto", interpolation="nearest", extent=extent
    )
    axes.figure.colorbar(image, label=f"{plain(result.scorer, 30)} score")
    clear = result.status_counts["clear"]
    heading = f"{plain(result.name, 40)}: {clear:,} of {len(rows):,} clusters match clearly"
    axes.set(title=heading, xlabel=f"Topics ({len(columns):,})", ylabel=f"Clusters ({len(rows):,})")
    axes.set(xticks=[], yticks=[])
    if max(len(rows), len(columns)) > _NAMED_UP_TO:
        return
    topics = plain_names([result.topics[column] for column in columns], 24)
    axes.set_xticks(range(len(columns)), topics, rotation=45, ha="right", rotation_mode="anchor")
    clusters = [title(result, result.clusters[row]) for row in rows]
    axes.set_yticks(range(len(rows)), plain_names(clusters, 28))
    axes.tick_params(labelsize=8)
    axes.set_xlabel("Topic (outlined: each cluster's own)")
    for (y, x), cell in np.ndenumerate(cells):
        if result.pairs[rows[y]].topic == result.topics[columns[x]]:
            axes.add_patch(Rectangle((x - 0.5, y - 0.5), 1, 1, fill=False, ec="#D55E00", lw=2))
        if max(cells.shape) <= _NUMBERED_UP_TO:
            ink = "white" if scale(cell) > 0.63 else "black"
            number = score_text(cell, cells.max())
            axes.text(x, y, number, ha="center", va="center", color=ink, size=9)
