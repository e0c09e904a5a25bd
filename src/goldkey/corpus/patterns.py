"""Users' regular expressions, which get a limited time because some would never end."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import process_time

import regex

from goldkey.errors import InputError

# Processor time. An ordinary pattern needs under a twentieth of what it is given.
_SECONDS_IN_RESERVE, _SECONDS_A_CALL, _SECONDS_A_CHARACTER = 2.0, 1e-4, 2e-5


class UserPattern:
    """Raises `ValueError` if the pattern does not compile. Errors call it by its `name`."""

    def __init__(self, pattern: str, name: str, flags: int = 0) -> None:
        try:
            self._compiled = regex.compile(pattern, flags)
        except (regex.error, OverflowError, RecursionError) as error:
            raise ValueError(error) from error
        self._name, self._seconds_left = name, _SECONDS_IN_RESERVE

    def is_in(self, text: str) -> bool:
        with self._time_for(text) as seconds:
            return self._compiled.search(text, timeout=seconds) is not None

    def matches(self, text: str) -> "list[regex.Match[str]]":
        with self._time_for(text) as seconds:
            return list(self._compiled.finditer(text, timeout=seconds))

    @contextmanager
    def _time_for(self, text: str) -> Iterator[float]:
        """Time is carried over, so that many slow calls are stopped as surely as an endless one."""
        allowed = self._seconds_left + _SECONDS_A_CALL + _SECONDS_A_CHARACTER * len(text)
        start = process_time()
        try:
            yield allowed
        except TimeoutError as error:
            raise InputError(
                f"{self._name} takes too long to match; avoid a repeat inside a repeat, as in (a+)+"
            ) from error
        self._seconds_left = min(max(allowed - (process_time() - start), 0), _SECONDS_IN_RESERVE)
