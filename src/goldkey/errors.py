"""The one exception family, and the wording that its messages share."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from numbers import Real
from typing import Any


class GoldkeyError(Exception):
    """Anything that goldkey refuses or cannot do. The message says how to put it right."""


class InputError(GoldkeyError, ValueError):
    """Bad usage or input. The command exits with status 2."""


class SourceError(GoldkeyError):
    """An outside source failed: a wiki, a download, a cluster. The command exits with status 1."""


_EXTRAS = {
    "semantic": "scoring by embeddings",
    "spacy": "tagging text",
    "distributed": "counting on Dask",
}

_shows_flags = False


def show_flags(shown: bool = True) -> None:
    """Called by the command: from now on, messages name its flags, not Python's parameters."""
    global _shows_flags
    _shows_flags = shown


def shows_flags() -> bool:
    return _shows_flags


def flag(name: str) -> str:
    """A parameter's name alone: `min_count`, or in the command `--min-count`."""
    return option(name).removesuffix("=")


def option(name: str, value: object = None) -> str:
    """A parameter as the user would type it: `min_count=1`, or in the command `--min-count 1`."""
    if not _shows_flags:
        return f"{name}=" if value is None else f"{name}={value!r}"
    dashed = "--" + name.replace("_", "-")
    return dashed if value is None or value is True else f"{dashed} {value}"


def quoted(value: object, width: int = 60) -> str:
    """A user's value, short enough for a one-line message."""
    text = str(value)
    return repr(text if len(text) <= width else text[: width - 1] + "…")


def listed(values: Iterable[object], most: int = 20) -> str:
    names = list(values)
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(quoted, names[:most])) + rest


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def require_known(kind: str, name: object, known: Collection[str]) -> None:
    if name not in known:
        raise InputError(f"unknown {kind} {quoted(name)}; choose from {', '.join(known)}")


def require_range(parameter: str, value: Any, least: int, most: int = 2**62) -> None:
    name = flag(parameter)
    if not isinstance(value, Real | None):
        raise InputError(f"{name} must be one number, not {value!r}")
    if value is not None and not least <= float(value) <= most:
        bound = f"at most {most:,}" if float(value) > most else f"{least} or more"
        raise InputError(f"{name} must be {bound}, not {value}")


def require_with(parameter: str, is_given: object, needed: str, is_there: object) -> None:
    """Refuse an option that would do nothing. `needed` is the other, as `option` spells it."""
    if is_given and not is_there:
        raise InputError(f"{option(parameter)} has no use without {needed}")


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Around the imports of an optional dependency."""
    try:
        yield
    except ImportError as error:
        raise InputError(
            f"{_EXTRAS[extra]} needs the {extra} extra ({error.name} is missing); "
            f'in your goldkey clone, run: pip install ".[{extra}]"'
        ) from error
