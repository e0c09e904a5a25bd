"""The types and defaults of the arguments that the public functions share."""

import math
import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from typing_extensions import TypeIs

ENCODING = "utf-8"
OTHERS = "*"
"""Among settings by file, the key for the files that are not named."""
FilePath = str | os.PathLike[str]
Encoding = str | Mapping[Any, str]
"""That of every input; or by file or folder, with `"*"` for the others."""
HasHeader = bool | Mapping[Any, bool] | None
"""Whether the main input has a header; or by file, with `"*"` for the main input."""


class Frame(Protocol):
    """A pandas or Polars data frame."""

    @property
    def columns(self) -> Any: ...


def several(value: Any) -> list[Any]:
    """An option that may be given once or many times, as a list."""
    if value is None:
        return []
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def is_path(value: object) -> "TypeIs[FilePath]":
    return isinstance(value, str | os.PathLike)


def is_frame(data: object) -> bool:
    """A pandas or Polars table, known without importing either."""
    return type(data).__name__ == "LazyFrame" or hasattr(data, "columns")


def is_missing(value: Any) -> bool:
    """None, NaN, or pandas' NA."""
    return (
        value is None
        or (isinstance(value, float) and math.isnan(value))
        or type(value).__name__ == "NAType"
    )


def is_container(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)
