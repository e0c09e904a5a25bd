"""What the HTML reports share: their frame, their tables, and the limit on their size."""

import base64
import gzip
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import PurePath
from typing import Any, Literal, NamedTuple

import numpy as np
import orjson
from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from goldkey.arrays import Array
from goldkey.printable import printable
from goldkey.tables.inputs import InputSummary

MOST_BYTES = 4_900_000
_TABLE_CELLS, _LISTED, _NAME_LETTERS, _SENTENCE_LETTERS = 150_000, 1000, 300, 3000

Tone = Literal["good", "fair", "bad", "neutral"]


@dataclass(frozen=True)
class Room:
    """How much of its usual limits a page may use. `render` lowers it until the page fits."""

    share: float = 1

    def __call__(self, usual: int, least: int = 1) -> int:
        return max(int(usual * self.share), least)


class Table(NamedTuple):
    """A table for templates/scripts/table.js.

    Attributes:
        name: For screen readers, and for the saved file.
        keys: If rows can be opened, what the page's script is given for each.
        filter: The column whose values get a button each.
        badges: The columns whose values are shown in their `tones`.
        brief: The columns that show only a text's opening, but search and save all of it.
        cut: What was left out to keep the page small, as a sentence.
    """

    name: str
    header: Sequence[str]
    rows: Sequence[Sequence[str | int | None]]
    keys: Sequence[Any] | None = None
    filter: int | None = None
    badges: Sequence[int] = ()
    tones: Mapping[Any, Tone] = {}
    brief: Sequence[int] = ()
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
        tables: Each is drawn in the element that has its key as id.
        data: For the feature's script.
        context: For the feature's template.
    """

    title: str
    verdict: Sequence[str]
    tables: Mapping[str, Table]
    data: Mapping[str, Any]
    context: Mapping[str, Any]
    inputs: Sequence[InputSummary]
    notes: Sequence[str]
    signature: str


def render(package: str, build: Callable[[Room], Page]) -> str:
    """The page that `build` describes, in `package`'s templates/report.html."""
    template, room = _templates(package).get_template("report.html"), Room()
    while True:
        page, most = build(room), room(_LISTED, 10)
        notes = list(page.notes[:most])
        if left_out := len(page.notes[most:]):
            notes.append(f"{left_out:,} more notes are in the printed result")
        frame = page._asdict() | {"notes": notes, "inputs": page.inputs[:most]}
        frame["file_names"] = _file_names(page.inputs)
        text = template.render(packed=_packed(page, room), **frame, **page.context)
        size = len(text.encode())
        if size <= MOST_BYTES or room(_TABLE_CELLS) == 1:
            return text
        room = Room(room.share * 0.7 * MOST_BYTES / size)


def shown(text: str, letters: int = _NAME_LETTERS) -> str:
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


def _file_names(inputs: Sequence[InputSummary]) -> list[str]:
    """Without their folders, unless only those tell two files apart."""
    paths = [PurePath(name) for name in dict.fromkeys(summary.name for summary in inputs)]
    uses = Counter(path.name for path in paths)
    return [str(PurePath(*path.parts[-2:])) if uses[path.name] > 1 else path.name for path in paths]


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


def _packed(page: Page, room: Room) -> str:
    """In base64, no text in the data can close the element that holds it."""
    content = orjson.dumps(
        {"tables": page.tables, **page.data},
        default=partial(_table_content, room=room),
        option=orjson.OPT_SERIALIZE_NUMPY,
    )
    return base64.b64encode(gzip.compress(content, 3, mtime=0)).decode()


def _table_content(table: Table, room: Room) -> dict[str, Any]:
    rows = table.rows[: room(_TABLE_CELLS // len(table.header))]
    return table._asdict() | {
        "name": shown(table.name),
        "header": list(map(shown, table.header)),
        "rows": [[shown(x.strip()) if isinstance(x, str) else x for x in row] for row in rows],
        "keys": table.keys and table.keys[: len(rows)],
        "cut": cut_note(len(rows), len(table.rows), "rows") or table.cut,
    }
