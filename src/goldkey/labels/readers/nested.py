"""Lists and dicts as programs leave them: printed, or wrapped in a dict of settings."""

import ast
import re
import warnings
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from goldkey.errors import InputError
from goldkey.labels.readers.cells import STRING
from goldkey.labels.readers.names import topic_number

_LONGEST_LITERAL = 4_000_000
_NUMPY_SCALAR = re.compile(r"""np\.\w{1,9}\(([^()'"]*|'[^']*'|"[^"]*")\)""")
_NUMPY_ARRAY = re.compile(r"array\((.*\]),\s*+dtype=[^()]{1,20}\)", re.DOTALL)
_WRAPPER_KEYS = ("topics", "clusters", "categories")


def printed_value(text: str, name: str) -> Any:
    """A list or dict as Python or NumPy prints it; None for other text. It is never run."""
    if len(text) > _LONGEST_LITERAL:
        if re.match(r"\s*+(?:\{|(?:array\()?\[\s*+\[)\s*+(?:\[|'|-?\d++:)", text):
            raise InputError(f"{name} is too long a Python value to read; save it as JSON")
        return None
    text = _NUMPY_SCALAR.sub(r"\1", text.strip())
    parts = STRING.split(array[1] if (array := _NUMPY_ARRAY.fullmatch(text)) else text)
    between = parts[::2]
    if any("..." in part for part in between):
        return None
    if any(map(str.isspace, between)):  # NumPy prints no commas.
        parts[::2] = ["," if p.isspace() else re.sub(r"\]\s++\[", "],[", p) for p in between]
    errors = (SyntaxError, ValueError, TypeError, MemoryError, RecursionError)
    with suppress(*errors), warnings.catch_warnings(action="ignore"):
        return ast.literal_eval("".join(parts))
    return None


def wrapper_key(data: Any) -> Any:
    """The key under which a dict keeps all its topics; None if its keys are the topics."""
    if not isinstance(data, Mapping):
        return None
    containers = [key for key, value in data.items() if _is_container(value)]
    for key in containers:
        if key in _WRAPPER_KEYS:  # A topic may have such a name too, but it holds plain words.
            members = data[key].values() if isinstance(data[key], Mapping) else data[key]
            if len(containers) == 1 or all(map(_is_container, members)):
                return key
    if len(containers) == 1 and isinstance(topics := data[containers[0]], Mapping):
        is_numbered = topics and all(map(topic_number, topics))
        return containers[0] if is_numbered and topic_number(containers[0]) is None else None
    return None


def _is_container(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)
