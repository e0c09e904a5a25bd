"""Plain-text layout. Users' text is never read as markup or passed on as escape codes."""

import re
from collections.abc import Iterable

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")

NOTHING = "–"
"""Stands for a figure that is not defined."""


def printable(text: str) -> str:
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def input_lines(inputs: Iterable[object]) -> str:
    """A line for each input, to open a result's text."""
    return "\n".join(printable(str(summary)) for summary in inputs)


def text_width(text: str) -> int:
    """In a terminal's columns: Chinese characters take two, and combining accents none."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def shortened(text: str, width: int) -> str:
    text = printable(text[: 4 * width])
    if text_width(text) <= width:
        return text
    from rich.cells import set_cell_size

    return set_cell_size(text, width - 1) + "…"


def number(value: float | None) -> str:
    """Whole numbers as they are; others to three places."""
    if value is None:
        return NOTHING
    return f"{value:.0f}" if float(value).is_integer() else f"{value:.3f}"


def p_value(p: float | None) -> str:
    return NOTHING if p is None else f"{p:.3g}" if p else "<1e-300"
