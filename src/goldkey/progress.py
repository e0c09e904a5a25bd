"""How long work reports on itself, since the library never prints."""

from collections.abc import Callable

Progress = Callable[[str, int, int | None], None]
"""Called with what is being done, the units done so far, and their total if it is known."""


def silent(task: str, done: int, total: int | None) -> None:
    """The default: tell no one."""
