"""What the plots share: safe text, fonts for it, legends and saving."""

import os
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

from goldkey.arguments import FilePath
from goldkey.display.styles import line_style
from goldkey.display.text import shortened
from goldkey.errors import quoted
from goldkey.tables.files import PLOT_SUFFIXES, require_suffix, suffix, writing

_NO_DATE: dict[str, dict[str, None]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def plain(text: str, width: int) -> str:
    """Text that Matplotlib will not read as mathematics."""
    return shortened(text, width).replace("$", r"\$")


def plain_names(names: Sequence[str], width: int) -> list[str]:
    """`plain` names. Those that would look alike when cut skip the opening that they share."""
    alike = defaultdict(list)
    for name in names:
        alike[shortened(name, width)].append(name)

    def distinct(name: str) -> str:
        others = alike[shortened(name, width)]
        start = max(len(os.path.commonprefix(others)) - 3, 0)  # noqa: RUF071 (these are no paths)
        return shortened(name, width // 3) + name[start:] if len(others) > 1 else name

    return [plain(distinct(name), width) for name in names]


def line_options(number: int) -> dict[str, Any]:
    """The style of the n-th line. Earlier lines lie on top."""
    colour, dashes = line_style(number)
    return {"color": colour, "lw": 1.6, "zorder": 1000 - number, "ls": (0, dashes or None)}


def add_legend(axes: Axes, lines: Sequence[Artist], names: Sequence[str], title: str = "") -> None:
    """To the right of the axes, where it can cover nothing."""
    axes.legend(
        lines,
        names,
        title=title,
        loc="upper left",
        bbox_to_anchor=(1.02, 1),
        borderaxespad=0,
        alignment="left",
        frameon=False,
        fontsize=9,
        labelspacing=0.3,
    )


def save_figure(figure: Figure, path: FilePath) -> None:
    """Cropped to what is drawn. Warns if no installed font has a character of a PNG or PDF."""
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
        metadata = _NO_DATE.get(kind)
        figure.savefig(stream, format=kind, dpi=130, metadata=metadata, bbox_inches="tight")
    if lacking and kind != "svg":
        warnings.warn(
            f"no installed font has {quoted(''.join(sorted(lacking)), 12)}, so {path} shows boxes; "
            "install one that does (for Chinese or Japanese, Noto Sans CJK), or save as .svg",
            stacklevel=3,
        )


def add_fallback_fonts(figure: Figure) -> tuple[list[str], set[str]]:
    """Returns the families that its texts now fall back on, and the characters that none has."""
    texts = figure.findobj(Text)
    characters = {sign for text in texts for sign in text.get_text() if sign.isprintable()}
    usual = font_manager.FontProperties()
    lacking, families = _lacking(font_manager.findfont(usual), characters), []
    for path in _installed_fonts() if lacking else ():
        with suppress(OSError, RuntimeError, NotImplementedError):  # Not a font that can be drawn.
            if (rest := _lacking(path, lacking)) != lacking:
                font_manager.fontManager.addfont(path)  # Matplotlib's own list may be out of date.
                families.append(font_manager.get_font(path).family_name)
                lacking = rest
        if not lacking:
            break
    for text in texts if families else ():
        text.set_fontfamily([*usual.get_family(), *families])
    return families, lacking


def _lacking(path: str, characters: set[str]) -> set[str]:
    font = font_manager.get_font(path)
    return {sign for sign in characters if not font.get_char_index(ord(sign))}


def _installed_fonts() -> Iterator[str]:
    """Plain sans-serif faces first, to match the rest of the plot."""

    def strangeness(path: str) -> tuple[bool, bool, str]:
        name = Path(path).name.lower()
        return "sans" not in name, "regular" not in name, name

    paths = sorted(font_manager.findSystemFonts(), key=strangeness)
    # This one draws a box for every character.
    return (path for path in paths if "lastresort" not in path.lower())
