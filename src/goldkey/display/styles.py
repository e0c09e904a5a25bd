"""Line styles that colour-blind readers can tell apart: Okabe and Ito's colours, then dashes."""

_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_DASHES = ((), (5, 2), (1, 1.5), (6, 2, 1, 2))


def line_style(number: int) -> tuple[str, tuple[float, ...]]:
    dashes, colour = divmod(number, len(_COLOURS))
    return _COLOURS[colour], _DASHES[dashes % len(_DASHES)]
