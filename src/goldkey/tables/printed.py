"""Values as Python, NumPy and R print them. They are parsed, and never evaluated."""

import ast
import re
import warnings
from typing import Any

from goldkey.errors import InputError, quoted

STRING = r"""[bu]?(?:'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*")"""
"""A string in quotes. Polars takes this pattern too."""

_WRAPPER = r"(?:np\.\w+|array|list|Counter|dict_keys|dict_items|c)?\("
_PLAIN_WORDS = r"[(\[]'[^',\\\n]*+'(?:, '[^',\\\n]*+')*+[)\]]"  # Most of most files, so one token.
# Commas are passed over, as NumPy prints none.
_TOKEN = re.compile(
    rf"""[\s,]*+(?:dtype=[\w'"<|]+)?(?:({_PLAIN_WORDS})|"""
    rf"((?>{STRING})|{_WRAPPER}|\.\.\.|[\w.+-]++|[^\s,]))"
)
_OPENS_WITH_STRING = re.compile(rf"""(?:\s*+(?:[\[{{]|{_WRAPPER}))++\s*+[bu]?['"]""")
_CONSTANTS = {"None": None, "null": None, "NA": None, "True": True, "False": False}
_CLOSERS = {"[": "]", "(": ")", "{": "}"}
_DEEPEST = 20
_COLON = object()


def parse_printed(text: str, where: str) -> Any:
    """The one list, tuple, dict or string that `text` spells; None for any other text.

    Sets and arrays become lists. A list that was cut short is an error.
    """
    match parse_printed_values(text, where):
        case [list() | tuple() | dict() | str() as value]:
            return value
    return None


def parse_printed_values(text: str, where: str) -> list[Any] | None:
    """Values that follow one another, as from several calls of `print`; None for other text."""
    values: list[Any] = []
    around: list[tuple[str, list[Any]]] = []  # Each open bracket, and the values before it.
    token = ""
    try:
        for found in _TOKEN.finditer(text.rstrip(", \t\n")):
            words, token = found.groups()
            if words:
                split = words[2:-2].split("', '")
                values.append(tuple(split) if words[0] == "(" else split)
            elif token[-1] in "'\"" and len(token) > 1:
                values.append(_string(token))
            elif token[-1] in _CLOSERS and len(around) < _DEEPEST:
                around.append((token, values))
                values = []
            elif around and token == _CLOSERS[around[-1][0][-1]]:
                opener, outer = around.pop()
                outer.append(_container(opener, values))
                values = outer
            elif token != ":":
                values.append(_scalar(token))
            elif around:
                values.append(_COLON)
    except (ValueError, SyntaxError, TypeError):
        if token not in ("...", "'", '"'):
            return None
    else:
        if not around:
            return values
    if around and _OPENS_WITH_STRING.match(text):
        raise InputError(f"{where}: the list {quoted(text)} is cut short or broken; save it whole")
    return None


def _container(opener: str, values: list[Any]) -> Any:
    if opener == "{" and all(value is _COLON for value in values[1::3]) and len(values) % 3 == 0:
        return dict(zip(values[::3], values[2::3], strict=True))
    if _COLON in values:
        raise ValueError
    if opener == "(":
        return tuple(values)
    is_wrapper = opener not in ("[", "{", "c(") and len(values) == 1  # As in `np.float64(0.5)`.
    return values[0] if is_wrapper else values


def _scalar(token: str) -> Any:
    if token in _CONSTANTS:
        return _CONSTANTS[token]
    return int(token) if token.lstrip("-").isdecimal() else float(token)


def _string(token: str) -> str:
    if "\\" not in token:
        return token.lstrip("bu")[1:-1]
    with warnings.catch_warnings(action="ignore"):
        value = ast.literal_eval(token)  # One string literal, for its escapes.
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    # Some characters are spelled as two halves; join them, and replace any lone half.
    return str(value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
