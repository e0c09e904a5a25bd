"""Options that may be given once or many times, as on the command line."""

from collections.abc import Iterable
from typing import Any


def several(value: Any) -> list[Any]:
    if value is None:
        return []
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
