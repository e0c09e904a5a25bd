"""What plots and the pages' charts share: ticks, and line styles that readers can tell apart."""

import colorsys
from collections.abc import Sequence

# Okabe and Ito's colours for colour-blind readers, with violet in place of their black.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#8A5CD6")
_DASHES = ((), (5, 2), (1, 1.5), (6, 2, 1, 2))
_GOLDEN_TURN = 0.381966  # Each hue lands far from those before it.


def line_style(number: int) -> tuple[str, tuple[float, ...]]:
    """A colour of its own that shows on light or dark, and the lengths of dashes and gaps."""
    dashes = _DASHES[number // len(_COLOURS) % len(_DASHES)]
    if number < len(_COLOURS):
        return _COLOURS[number], dashes
    channels = colorsys.hls_to_rgb(number * _GOLDEN_TURN % 1, 0.42 + 0.06 * (number % 3), 0.5)
    return "#" + "".join(f"{round(255 * channel):02X}" for channel in channels), dashes


def stroke(number: int) -> dict[str, object]:
    """`line_style`, as a page's charts take it."""
    return dict(zip(("colour", "dashes"), line_style(number), strict=True))


def count_ticks(counts: Sequence[int]) -> list[int]:
    """The counts to name on a logarithmic axis: those a tenth of its length apart, or more."""
    ticks, step = [min(counts)], (max(counts) / min(counts)) ** 0.1
    for count in sorted(counts):
        if count > ticks[-1] * step:
            ticks.append(count)
    return ticks
