"""What the plots share: colours, safe text and saving."""

import warnings
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from goldkey.display.text import shortened
from goldkey.tables.files import FilePath, suffix, writing
from goldkey.tables.kinds import PLOT_SUFFIXES, require_suffix

_NO_DATE: dict[str, dict[str, None]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def plain(text: str, width: int) -> str:
    """Text that Matplotlib will not read as mathematics."""
    return shortened(text, width).replace("$", r"\$")


def save_figure(figure: Figure, path: FilePath) -> None:
    require_suffix(path, PLOT_SUFFIXES)
    kind = suffix(path)[1:]
    # Text stays text in SVG, so that the viewer's fonts cover scripts that ours lack.
    settings: Any = {"svg.fonttype": "none", "svg.hashsalt": "goldkey", "pdf.fonttype": 42}
    with writing(path) as stream, matplotlib.rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure.savefig(stream, format=kind, dpi=130, metadata=_NO_DATE.get(kind))
