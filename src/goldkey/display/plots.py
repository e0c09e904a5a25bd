"""What the plots share: safe text and saving."""

import warnings
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from goldkey.display.fonts import add_fallback_fonts
from goldkey.display.text import shortened
from goldkey.errors import quoted
from goldkey.tables.files import FilePath, suffix, writing
from goldkey.tables.kinds import PLOT_SUFFIXES, require_suffix

_NO_DATE: dict[str, dict[str, None]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def plain(text: str, width: int) -> str:
    """Text that Matplotlib will not read as mathematics."""
    return shortened(text, width).replace("$", r"\$")


def save_figure(figure: Figure, path: FilePath) -> None:
    """Warns if a PNG or PDF has characters that no installed font can draw."""
    require_suffix(path, PLOT_SUFFIXES)
    kind = suffix(path)[1:]
    fallbacks, lacking = add_fallback_fonts(figure)
    settings: Any = {
        "svg.fonttype": "none",  # Text stays text, so the viewer's fonts can draw it.
        "svg.hashsalt": "goldkey",
        # Publishers ask for type 42, but most CJK fonts have outlines that it cannot hold.
        "pdf.fonttype": 3 if fallbacks else 42,
    }
    with writing(path) as stream, matplotlib.rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure.savefig(stream, format=kind, dpi=130, metadata=_NO_DATE.get(kind))
    if lacking and kind != "svg":
        warnings.warn(
            f"no installed font has {quoted(''.join(sorted(lacking)), 12)}, so {path} shows boxes; "
            "install one that does (for Chinese or Japanese, Noto Sans CJK), or save as .svg",
            stacklevel=3,
        )
