"""What every result can do."""

import html
from dataclasses import dataclass, field
from inspect import isfunction
from typing import TYPE_CHECKING, Any

import orjson

from goldkey.arguments import FilePath
from goldkey.display.outputs import checks_path
from goldkey.display.table import Cell, DisplayTable, Number
from goldkey.display.text import printable_lines
from goldkey.tables.files import suffix, write_text
from goldkey.tables.inputs import InputSummary

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, kw_only=True)
class Result:
    """What every result has.

    Attributes:
        inputs: What was read.
        notes: What the reader should know, such as rows that were left out.
        signature: The settings. Figures are comparable when their signatures agree.
    """

    inputs: tuple[InputSummary, ...] = field(default=(), repr=False)
    notes: tuple[str, ...] = field(default=(), repr=False)
    signature: str = ""

    def __init_subclass__(cls) -> None:
        """Every method that takes a `path` writes to it, so none may forget the check."""
        for name, method in list(vars(cls).items()):
            if isfunction(method) and method.__code__.co_varnames[1:2] == ("path",):
                setattr(cls, name, checks_path(method))

    def __str__(self) -> str:
        notes = (f"note: {printable_lines(note)}" for note in self.notes)
        return "\n".join([self.text(), *notes])

    def text(self) -> str:
        """What the command prints to standard output. `print(result)` adds the notes."""
        raise NotImplementedError

    def _content(self) -> dict[str, Any]:
        """The result's own keys. Dataclasses and arrays may stand as values."""
        raise NotImplementedError

    def to_json(self, **more: Any) -> bytes:
        """UTF-8 JSON with unrounded numbers, and null for what is undefined."""
        content = {
            **self._content(),
            **more,
            "inputs": self.inputs,
            "notes": self.notes,
            "signature": self.signature,
        }
        return orjson.dumps(content, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS)

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints, as plain Python data."""
        content: dict[str, Any] = orjson.loads(self.to_json())
        return content


class Displayable(Result):
    """A result with a table, a plot and a page."""

    def text(self, everything: bool = False) -> str:
        raise NotImplementedError

    def table(self) -> "pl.DataFrame":
        raise NotImplementedError

    def figure(self) -> "Figure":
        raise NotImplementedError

    def to_html(self) -> str:
        """One page that needs no network."""
        raise NotImplementedError

    def export(self, path: FilePath) -> None:
        """Write `table()` as CSV, TSV, JSON, Parquet, Excel, Markdown or LaTeX, by extension."""

        export_table(self.table(), path)

    def plot(self, path: FilePath, **options: Any) -> None:
        """Write `figure(**options)` as PNG, SVG or PDF, by extension."""
        from goldkey.display.plots import save_figure

        save_figure(self.figure(**options), path)

    def report(self, path: FilePath) -> None:
        write_text(path, self.to_html())

    def _repr_html_(self) -> str:
        # In a frame of its own, so that page and notebook leave each other's styles alone.
        return (
            f'<iframe title="goldkey report" sandbox="allow-scripts allow-downloads" '
            f'style="width:100%;height:44rem;border:0" srcdoc="{html.escape(self.to_html())}">'
            "</iframe>"
        )


def export_table(frame: "pl.DataFrame", path: FilePath, paper: DisplayTable | None = None) -> None:
    """Write by extension. `paper` stands in for the frame in Markdown and LaTeX."""
    from goldkey.tables.export import write_table

    if suffix(path) in (".md", ".tex"):
        paper = paper or DisplayTable(frame.columns, [list(map(_rounded, r)) for r in frame.rows()])
        write_text(path, paper.markdown() if suffix(path) == ".md" else paper.latex())
    else:
        write_table(frame, path)


def _rounded(cell: object) -> Cell:
    """Numbers keep four significant figures at least."""
    if isinstance(cell, float):
        return Number(f"{cell:.0f}" if abs(cell) >= 1e4 else f"{cell:.4g}")
    return Number(str(cell)) if type(cell) is int else "" if cell is None else str(cell)
