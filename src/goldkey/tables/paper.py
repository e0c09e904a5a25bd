"""Tables for people to read: Markdown, and LaTeX that goes into a paper as it is."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from goldkey.printable import printable

_MARKDOWN_SPECIAL = re.compile(r"([\\`*_\[\]<>|&$~])")
_LATEX_ESCAPES = str.maketrans(
    {sign: "\\" + sign for sign in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"}
    | {"†": r"\dag{}", "‡": r"\ddag{}", "–": "--", "−": "$-$", "≤": r"$\le$", "≥": r"$\ge$"}
)


@dataclass(frozen=True)
class Figure:
    """A cell that holds a number, already rounded. Its column is set flush right."""

    text: str
    bold: bool = False
    mark: str = ""
    """A significance mark such as `*` or `†`, which the table's note explains."""


@dataclass(frozen=True)
class PaperTable:
    """All strings are plain text, and are escaped on the way out."""

    header: Sequence[str]
    rows: Sequence[Sequence[str | Figure]]
    note: str = ""
    """Printed below the table."""

    def markdown(self) -> str:
        def figure(cell: Figure) -> str:
            text = _markdown_text(cell.text)
            return (f"**{text}**" if cell.bold else text) + _markdown_text(cell.mark)

        header, *rows = self._cells(_markdown_text, figure)
        rule = ["---:" if is_figures else "---" for is_figures in self._figure_columns()]
        table = "".join(f"| {' | '.join(row)} |\n" for row in [header, rule, *rows])
        return f"{table}\n{_markdown_text(self.note)}\n" if self.note else table

    def latex(self) -> str:
        def figure(cell: Figure) -> str:
            text = _latex_text(re.sub(r"(?<![\w.])-", "−", cell.text))
            text = rf"\textbf{{{text}}}" if cell.bold else text
            # A mark takes no width, so that the digits of a column stay in line.
            mark = rf"\rlap{{\textsuperscript{{{_latex_text(cell.mark)}}}}}"
            return text + mark if cell.mark else text

        header, *rows = (" & ".join(row) + r" \\" for row in self._cells(_latex_text, figure))
        alignment = "".join("r" if is_figures else "l" for is_figures in self._figure_columns())
        lines = [r"% Needs \usepackage{booktabs}", rf"\begin{{tabular}}{{{alignment}}}"]
        lines += [r"\toprule", header, r"\midrule", *rows, r"\bottomrule", r"\end{tabular}"]
        if self.note:
            lines.append(rf"\par\smallskip{{\footnotesize {_latex_text(self.note)}\par}}")
        return "\n".join(lines) + "\n"

    def _cells(
        self, text: Callable[[str], str], figure: Callable[[Figure], str]
    ) -> list[list[str]]:
        return [
            [figure(cell) if isinstance(cell, Figure) else text(cell) for cell in row]
            for row in [self.header, *self.rows]
        ]

    def _figure_columns(self) -> list[bool]:
        return [
            any(isinstance(row[column], Figure) for row in self.rows)
            for column in range(len(self.header))
        ]


def _one_line(text: str) -> str:
    """Control characters are spelled out, since they would reach a terminal or stop LaTeX."""
    return printable(" ".join(text.split()))


def _markdown_text(text: str) -> str:
    return _MARKDOWN_SPECIAL.sub(r"\\\1", _one_line(text))


def _latex_text(text: str) -> str:
    return _one_line(text).translate(_LATEX_ESCAPES)
