"""Finding installed fonts for the characters that a plot's own font lacks."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text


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
