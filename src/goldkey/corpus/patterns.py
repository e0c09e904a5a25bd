"""Users' regular expressions, which get a limited time because some would never end."""

import re
from collections.abc import Callable, Sequence
from time import process_time
from typing import Any, TypeVar

from goldkey.errors import InputError

Found = TypeVar("Found")

_CALLS_BETWEEN_CHECKS = 8
# Processor time. An ordinary pattern needs under a twentieth of what it is given.
_SECONDS_IN_RESERVE, _SECONDS_A_CALL, _SECONDS_A_CHARACTER = 2.0, 1e-4, 2e-5

_ESCAPE = r"\\[wdsS.'-]|\\p\{[LMN][a-z]?\}"
_ATOM = rf"{_ESCAPE}|[\w'-]|\[(?!.*--)\^?(?:(?:{_ESCAPE})(?!-[^]])|[\w'.]|-(?!\\))+\]"
_ATOMS = rf"(?:(?:{_ATOM})[+*?]?)+"
_SIMPLE = rf"(?:{_ATOMS}+|\((?:\?:)?{_ATOMS}\)[+*?]?|\|)+"


def is_simple(pattern: str) -> bool:
    """Whether it has only letters, classes and repeats, which Polars reads as `regex` does.

    Polars matches in linear time, so it needs no time limit, and is several times quicker.
    """
    if not re.fullmatch(_SIMPLE, pattern):
        return False
    groups = re.findall(r"\((?:\?:)?(.*?)\)", pattern)
    return not any(UserPattern(f"^(?:{part})$", "").is_in([""])[0] for part in [pattern, *groups])


class UserPattern:
    """Raises `ValueError` if the pattern does not compile. Errors call it by its `name`."""

    def __init__(self, pattern: str, name: str) -> None:
        import regex

        try:
            self._compiled = regex.compile(pattern)
        except (regex.error, OverflowError, RecursionError) as error:
            raise ValueError(error) from error
        self.text, self._name, self._seconds_left = pattern, name, _SECONDS_IN_RESERVE

    def is_in(self, texts: Sequence[str]) -> list[bool]:
        return [match is not None for match in self._for_each(self._compiled.search, texts)]

    def find_all(self, texts: Sequence[str]) -> list[list[str]]:
        if self._compiled.groups:
            return [[match[0] for match in some] for some in self.matches(texts)]
        return self._for_each(self._compiled.findall, texts)

    def matches(self, texts: Sequence[str]) -> list[list[Any]]:
        def matches(text: str, timeout: float) -> list[Any]:
            return list(self._compiled.finditer(text, timeout=timeout))

        return self._for_each(matches, texts)

    def _for_each(self, search: Callable[..., Found], texts: Sequence[str]) -> list[Found]:
        """Lost time is carried over, so that many slow calls are stopped as an endless one is."""
        found, clock = [], process_time()
        for start in range(0, len(texts), _CALLS_BETWEEN_CHECKS):
            batch = texts[start : start + _CALLS_BETWEEN_CHECKS]
            earned = _SECONDS_A_CALL * len(batch) + _SECONDS_A_CHARACTER * sum(map(len, batch))
            allowed, before = self._seconds_left + earned, clock
            try:
                found += [search(text, timeout=allowed) for text in batch]
            except TimeoutError as error:
                raise InputError(
                    f"{self._name} takes too long to match; "
                    "avoid a repeat inside a repeat, as in (a+)+"
                ) from error
            clock = process_time()
            self._seconds_left = min(max(allowed - (clock - before), 0), _SECONDS_IN_RESERVE)
        return found
