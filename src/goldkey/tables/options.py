"""How to read the inputs: the options that every command shares."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from goldkey.tables.defaults import ENCODING
from goldkey.tables.defaults import OTHERS as OTHERS
from goldkey.tables.files import FilePath, setting_for

if TYPE_CHECKING:
    from goldkey.tables.input_file import InputFile

Encoding = str | Mapping[Any, str]
"""That of every input; or by file or folder, with `"*"` for the others."""
HasHeader = bool | Mapping[Any, bool] | None
"""Whether the main input has a header; or by file, with `"*"` for the main input."""


@dataclass(frozen=True)
class ReadOptions:
    encoding: Encoding = ENCODING
    header: HasHeader = None

    def open(self, path: FilePath, *, is_main: bool = False) -> "InputFile":
        """`is_main` is for the inputs that `format` speaks of: not a gold or a stop list."""
        from goldkey.tables.input_file import InputFile

        by_file = self.header if isinstance(self.header, Mapping) else {OTHERS: self.header}
        header = setting_for(path, by_file, "header", by_file.get(OTHERS) if is_main else None)
        return InputFile(path, self.encoding, header)
