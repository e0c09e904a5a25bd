"""What every command shares: results to standard output, notes and progress to standard error."""

import sys
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from goldkey.display.text import printable_lines
from goldkey.progress import NOTICE, Progress

if TYPE_CHECKING:
    from goldkey.display.result import Displayable, Result

_QUIET_SECONDS = 1.0
_LOG_EVERY_SECONDS = 10.0


def print_result(result: "Result", as_json: bool, text: Callable[[], str]) -> None:
    if as_json:
        sys.stdout.buffer.write(result.to_json())
        print()
    else:
        print(text())
    sys.stdout.flush()
    print_notes(result.notes)


def print_aside(kind: str, message: str) -> None:
    print(f"{kind}:", printable_lines(message), file=sys.stderr)


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        print_aside("note", note)


@contextmanager
def showing_progress() -> Iterator[Progress]:
    """A bar on a terminal and a line now and then in a log; nothing at all for quick work."""
    due = time.monotonic() + _QUIET_SECONDS
    with ExitStack() as stack:
        bar: Any = None

        def show(task: str, done: int, total: int | None) -> None:
            nonlocal due, bar
            if task.startswith(NOTICE):
                print_notes([task.removeprefix(NOTICE)])
                return
            if time.monotonic() < due:
                return
            if not sys.stderr.isatty():
                due = time.monotonic() + _LOG_EVERY_SECONDS
                print_aside(task, f"{done:,} of {total:,}" if total else f"{done:,}")
                return
            if bar is None:
                from rich.console import Console
                from rich.progress import Progress as Bar

                bar = stack.enter_context(Bar(console=Console(stderr=True), transient=True))
                bar.add_task(task, total=None)
            bar.update(bar.task_ids[0], description=task, completed=done, total=total)

        yield show


class Outputs(NamedTuple):
    """What a command prints and writes."""

    everything: bool
    as_json: bool
    plot: str | None
    report: str | None
    export: str | None

    @classmethod
    def taken_from(cls, settings: dict[str, Any]) -> Self:
        """What is left of the command's `settings` is for its function."""
        return cls(*map(settings.pop, cls._fields))

    def write(self, result: "Displayable", **plot_options: Any) -> None:
        if self.plot:
            with warnings.catch_warnings(record=True) as caught:
                result.plot(self.plot, **plot_options)
            print_notes(str(warning.message) for warning in caught)
        if self.report:
            result.report(self.report)
        if self.export:
            result.export(self.export)

    def print(self, result: "Displayable") -> None:
        print_result(result, self.as_json, lambda: result.text(self.everything))
