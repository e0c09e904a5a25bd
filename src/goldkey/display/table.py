"""One description of a table for people, and its form in a terminal, Markdown and LaTeX.

The page draws the same description; see page.py.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from goldkey.display.text import NOTHING, printable, shortened, text_width

_MARKDOWN_SPECIAL = re.compile(r"([\\`*_\[\]<>|&$~])")
_LATEX_ESCAPES = str.maketrans(
    {sign: "\\" + sign for sign in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"}
    | {"†": r"\dag{}", "‡": r"\ddag{}", "–": "--", "−": "$-$", "≤": r"$\le$", "≥": r"$\ge$"}
)


@dataclass(frozen=True)
class Number:
    """A cell that shows a figure. Its column is set flush right, and sorts by value.

    Attributes:
        text: The figure as it is printed, already rounded.
        value: What the page sorts by, if that is not the number that `text` starts with.
        bold: Shown in Markdown and LaTeX.
        mark: A sign such as `†`, which the table's note explains.
    """

    text: str
    value: float | None = None
    bold: bool = False
    mark: str = ""


Cell = str | int | Number | None
"""A string is words or a name, even if it has only digits. An int is a count. None is no value."""


def decimals(value: float | None, places: int = 3) -> Number | None:
    return None if value is None else Number(f"{value:z.{places}f}")


@dataclass(frozen=True)
class DisplayTable:
    """All strings are plain text, and are escaped on the way out.

    Attributes:
        note: Printed below the table.
    """

    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""

    @classmethod
    def of_columns(cls, columns: Mapping[str, Sequence[Cell]], note: str = "") -> Self:
        """A column that has rows, but no value in any of them, is left out."""
        kept = {
            heading: cells
            for heading, cells in columns.items()
            if not cells or any(cell is not None for cell in cells)
        }
        return cls(list(kept), list(zip(*kept.values(), strict=True)), note)

    def number_columns(self) -> list[bool]:
        return [
            any(isinstance(row[column], int | Number) for row in self.rows)
            for column in range(len(self.header))
        ]

    def text(self, widest: int = 40) -> str:
        """Aligned columns for a terminal. Cells are cut to `widest` letters."""
        columns = []
        for place, is_numbers in enumerate(self.number_columns()):
            cells = [self.header[place], *(row[place] for row in self.rows)]
            marks = [cell.mark if isinstance(cell, Number) else "" for cell in cells]
            texts = [shortened(cell_text(cell), widest) for cell in cells]
            if any(marks):  # Beside the digits, which stay in line.
                texts = [f"{text} {mark or ' '}" for text, mark in zip(texts, marks, strict=True)]
            width = max(map(text_width, texts))
            texts.insert(1, "─" * width)
            gaps = ((text, " " * (width - text_width(text))) for text in texts)
            columns.append([gap + text if is_numbers else text + gap for text, gap in gaps])
        lines = ["  ".join(row).rstrip() for row in zip(*columns, strict=True)]
        return "\n".join([*lines, printable(self.note)] if self.note else lines)

    def markdown(self) -> str:
        header, *rows = (map(_markdown_cell, row) for row in [self.header, *self.rows])
        rule = ["---:" if is_numbers else "---" for is_numbers in self.number_columns()]
        table = "".join(f"| {' | '.join(row)} |\n" for row in [header, rule, *rows])
        return f"{table}\n{_markdown_text(self.note)}\n" if self.note else table

    def latex(self) -> str:
        cells = (map(_latex_cell, row) for row in [self.header, *self.rows])
        header, *rows = (" & ".join(row) + r" \\" for row in cells)
        alignment = "".join("r" if is_numbers else "l" for is_numbers in self.number_columns())
        lines = [r"% Needs \usepackage{booktabs}", rf"\begin{{tabular}}{{{alignment}}}"]
        lines += [r"\toprule", header, r"\midrule", *rows, r"\bottomrule", r"\end{tabular}"]
        if self.note:
            lines.append(rf"\par\smallskip{{\footnotesize {_latex_text(self.note)}\par}}")
        return "\n".join(lines) + "\n"


def disputes_table(disputed: Mapping[str, list[str]]) -> DisplayTable:
    """The items that annotators disagree on, with those who said yes."""
    rows = [[item, ", ".join(who)] for item, who in disputed.items()]
    return DisplayTable(["Item", "Marked right by"], rows)


def cell_text(cell: Cell) -> str:
    if isinstance(cell, Number):
        return cell.text
    if isinstance(cell, int):
        return f"{cell:,}"
    return NOTHING if cell is None else cell


def _one_line(text: str) -> str:
    """Control characters are spelled out, since they would reach a terminal or stop LaTeX."""
    return printable(" ".join(text.split()))


def _markdown_cell(cell: Cell) -> str:
    text = _markdown_text(cell_text(cell))
    if not isinstance(cell, Number):
        return text
    return (f"**{text}**" if cell.bold else text) + _markdown_text(cell.mark)


def _latex_cell(cell: Cell) -> str:
    if not isinstance(cell, Number):
        return _latex_text(cell_text(cell))
    text = _latex_text(re.sub(r"(?<![\w.])-", "−", cell.text))
    text = rf"\textbf{{{text}}}" if cell.bold else text
    # A mark takes no width, so that the digits of a column stay in line.
    mark = rf"\rlap{{\textsuperscript{{{_latex_text(cell.mark)}}}}}"
    return text + mark if cell.mark else text


def _markdown_text(text: str) -> str:
    return _MARKDOWN_SPECIAL.sub(r"\\\1", _one_line(text))


def _latex_text(text: str) -> str:
    return _one_line(text).translate(_LATEX_ESCAPES)
