"""What the HTML reports share: their frame, their tables, and the limit on their size."""

import base64
import gzip
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
import orjson
from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from goldkey.arrays import Array
from goldkey.display.table import Cell, DisplayTable, Number
from goldkey.display.text import printable
from goldkey.tables.files import distinct_names

if TYPE_CHECKING:
    from goldkey.display.result import Result

MOST_BYTES = 4_900_000
_TABLE_CELLS, _LISTED, _SENTENCE_LETTERS = 150_000, 1000, 3000
_CELL_LETTERS = 32_767  # What a spreadsheet's cell holds.

Tone = Literal["good", "fair", "bad", "neutral"]


@dataclass(frozen=True)
class Limit:
    """Scales a page's usual limits by `share`, which `render` lowers until the page fits."""

    share: float = 1

    def __call__(self, usual: int, least: int = 1) -> int:
        return max(int(usual * self.share), least)


class PageTable(NamedTuple):
    """A table, and how templates/scripts/table.js lets a reader use it.

    Attributes:
        name: For screen readers, and for the saved file.
        keys: If rows can be opened, what the page's script is given for each.
        filter: The column whose values get a button each.
        badges: The columns whose values are shown in their `tones`.
        brief: The columns that show only a text's opening, but search and save all of it.
        part_of: The id of the table that has all rows, where a search may find what this lacks.
        cut: What was left out to keep the page small, as a sentence.
    """

    name: str
    table: DisplayTable
    keys: Sequence[Any] | None = None
    filter: int | None = None
    badges: Sequence[int] = ()
    tones: Mapping[Any, Tone] = {}
    brief: Sequence[int] = ()
    part_of: str | None = None
    rows_on_paper: int = 2000
    cut: str | None = None


class Share(NamedTuple):
    """One kind of case in the bar under a verdict."""

    name: str
    size: int
    tone: Tone
    meaning: str


class Page(NamedTuple):
    """What a feature puts on its page.

    Attributes:
        verdict: Sentences. The first is the headline.
        quotes: The user's texts that the page holds parts of, such as "your documents".
        tables: Each is drawn in the element that has its key as id.
        data: For the feature's script.
        context: For the feature's template.
    """

    title: str
    verdict: Sequence[str]
    quotes: str | None
    tables: Mapping[str, PageTable]
    data: Mapping[str, Any]
    context: Mapping[str, Any]


def render(package: str, result: "Result", build: Callable[[Limit], Page]) -> str:
    """The page that `build` describes, in `package`'s templates/report.html."""
    template, limit = _templates(package).get_template("report.html"), Limit()
    paths = list(dict.fromkeys(summary.name for summary in result.inputs))
    names = {path: _file_name(path, paths) for path in paths}
    private = partial(_without_folders, names)
    while True:
        page, most = build(limit), limit(_LISTED, 10)
        notes = list(map(private, result.notes[:most]))
        if left_out := len(result.notes[most:]):
            notes.append(f"{left_out:,} more notes are in the printed result")
        text = template.render(
            packed=_packed(page, limit),
            title=page.title,
            verdict=list(map(private, page.verdict)),
            quotes=page.quotes,
            notes=notes,
            file_names=list(names.values()),
            inputs=[private(str(summary)) for summary in result.inputs[:most]],
            signature=private(result.signature),
            **page.context,
        )
        size = len(text.encode())
        if size <= MOST_BYTES or limit(_TABLE_CELLS) == 1:
            return text
        limit = Limit(limit.share * 0.7 * MOST_BYTES / size)


def shown(text: str, letters: int = _CELL_LETTERS) -> str:
    """Users' text as a page may hold it: not too long, and with its control codes spelled out."""
    if len(text) > letters:
        text = text[: letters - 1] + "…"
    return text if text.isprintable() else printable(text)


def cut_note(kept: int, total: int, what: str, which: str = "") -> str | None:
    if kept >= total:
        return None
    return f"To stay small, this page holds {kept:,} of the {total:,} {what}{which}."


def sparse_row(columns: Array, values: Array) -> dict[str, Array]:
    """Some cells of a heat map's row. Steps between ascending columns compress far better."""
    return {"steps": np.diff(columns, prepend=0), "values": values}


def _file_name(path: str, paths: Sequence[str]) -> str:
    """With folders only where it takes them to tell it from a file of the same name."""
    namesakes = [other for other in paths if PurePath(other).name == PurePath(path).name]
    return distinct_names(namesakes, "input")[namesakes.index(path)]


def _without_folders(names: Mapping[str, str], sentence: str) -> str:
    """A page is passed on, and where its author keeps files is nobody's business."""
    for path in sorted(names, key=len, reverse=True):
        sentence = sentence.replace(path, names[path])
    # Paths of what is no input, such as a model's folder.
    return re.sub(r"(?<![\w./:])/(?:[^/\s]+/)+(?=[^/\s])|(?<=:)/(?:[^/|]+/)+", "", sentence)


@cache
def _templates(package: str) -> Environment:
    return Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader("goldkey.display")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: shown(value, _SENTENCE_LETTERS) if type(value) is str else value,
    )


def _packed(page: Page, limit: Limit) -> str:
    """In base64, no text in the data can close the element that holds it."""
    content = orjson.dumps(
        {"tables": page.tables, **page.data},
        default=partial(_table_content, limit=limit),
        option=orjson.OPT_SERIALIZE_NUMPY,
    )
    return base64.b64encode(gzip.compress(content, 3, mtime=0)).decode()


def _table_content(content: PageTable, limit: Limit) -> dict[str, Any]:
    table = content.table
    rows = table.rows[: limit(_TABLE_CELLS // len(table.header))]
    return content._asdict() | {
        "table": None,
        "name": shown(content.name),
        "header": list(map(shown, table.header)),
        "rows": [list(map(_cell_content, row)) for row in rows],
        "note": shown(table.note),
        "keys": content.keys and content.keys[: len(rows)],
        "cut": cut_note(len(rows), len(table.rows), "rows") or content.cut,
    }


def _cell_content(cell: Cell) -> object:
    if isinstance(cell, Number):
        return {"text": f"{cell.text} {cell.mark}".strip(), "value": cell.value}
    return shown(cell) if isinstance(cell, str) else cell
