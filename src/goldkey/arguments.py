"""What the arguments of the public functions share."""

from collections.abc import Iterable
from typing import Any, Protocol


class Frame(Protocol):
    """A pandas or Polars data frame."""

    @property
    def columns(self) -> Any: ...


def several(value: Any) -> list[Any]:
    """An option that may be given once or many times, as a list."""
    if value is None:
        return []
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
