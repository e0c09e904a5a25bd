"""How long work reports its progress, since the library never prints."""

from collections.abc import Callable

Progress = Callable[[str, int, int | None], None]
"""Called with what is being done, the units done so far, and their total if it is known."""

NOTICE = "note: "
"""Starts a task that is really advice, which the user should see before the work goes on."""


def silent(task: str, done: int, total: int | None) -> None:
    """The default: report nothing."""
