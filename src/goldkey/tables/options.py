"""How to read the inputs: the options that every command shares."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from goldkey.errors import InputError, flag
from goldkey.tables.defaults import ENCODING
from goldkey.tables.files import FilePath

if TYPE_CHECKING:
    from goldkey.tables.input_file import InputFile

Encoding = str | Mapping[Any, str]
"""That of every input; or by file or folder, with `"*"` for the others."""
HasHeader = bool | Mapping[Any, bool] | None
"""Whether the main input has a header; or by file, with `"*"` for the main input."""

OTHERS = "*"


@dataclass(frozen=True)
class ReadOptions:
    encoding: Encoding = ENCODING
    header: HasHeader = None

    def open(self, path: FilePath, *, is_main: bool = False) -> "InputFile":
        """`is_main` is for the inputs that `format` speaks of: not a gold or a stop list."""
        from goldkey.tables.input_file import InputFile

        by_file = self.header if isinstance(self.header, Mapping) else {OTHERS: self.header}
        header = _setting_for(path, by_file, "header", by_file.get(OTHERS) if is_main else None)
        return InputFile(path, self.encoding, header)


def encoding_for(path: FilePath, encoding: Encoding) -> str:
    if not isinstance(encoding, str):
        encoding = _setting_for(path, encoding, "encoding", encoding.get(OTHERS, ENCODING))
    try:
        "".encode(encoding)
    except LookupError:
        raise InputError(f"unknown {flag('encoding')} {encoding!r}; try utf-8 or cp1252") from None
    return encoding


def _setting_for(path: FilePath, settings: Mapping[Any, Any], parameter: str, default: Any) -> Any:
    """The setting of a file, or else of the nearest folder that holds it."""
    named = [key for key in settings if key != OTHERS]
    if not named:  # Resolving paths is slow, in a folder of many thousand files.
        return default
    if absent := [key for key in named if key != "-" and not Path(key).exists()]:
        raise InputError(f"{flag(parameter)} names {absent[0]}, but there is no such file")
    places = {Path(key).resolve(): settings[key] for key in named}
    file = Path(path).resolve()
    return next((places[place] for place in (file, *file.parents) if place in places), default)
