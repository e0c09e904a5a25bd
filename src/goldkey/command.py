"""The `goldkey` command: its subcommands, and how it ends."""

import atexit
import gc
import io
import os
import signal
import sys

import click

from goldkey.arguments import OTHERS
from goldkey.clusters.command import clusters, describe
from goldkey.collocations.command import collocations
from goldkey.demo import demo
from goldkey.display.console import print_aside
from goldkey.display.outputs import check_arguments
from goldkey.errors import GoldkeyError, InputError, SourceError, show_flags
from goldkey.labels.command import labels, overlap
from goldkey.rankings.command import roc
from goldkey.samples.command import sample
from goldkey.version import __version__


class _Goldkey(click.Group):
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, args = super().resolve_command(ctx, args)
        # Their file follows `=`, so that they never swallow the next argument.
        args = [f"{arg}={OTHERS}" if arg in ("--header", "--no-header") else arg for arg in args]
        if command is not None:
            values, _, given = command.make_parser(click.Context(command, ctx, name)).parse_args(
                list(args)
            )
            _refuse_repeats(given)
            check_arguments(values)
        return name, command, args


def _refuse_repeats(given: list[click.Parameter]) -> None:
    """Click would keep the last value and drop the others in silence."""
    for parameter in given:
        may_repeat = parameter.multiple or getattr(parameter, "is_flag", False)
        if not may_repeat and given.count(parameter) > 1:
            raise InputError(f"{parameter.opts[-1]} takes one value, but is given twice; keep one")


@click.group(
    cls=_Goldkey,
    commands=[demo, labels, clusters, roc, sample, collocations, describe, overlap],
    context_settings={
        "help_option_names": ["-h", "--help"],
        "max_content_width": 100,
        "show_default": True,
    },
)
@click.version_option(__version__, message="goldkey %(version)s")
def goldkey() -> None:
    """Evaluate cluster labels and ranked lists against a gold standard.

    Start with: goldkey demo
    """


def main() -> None:
    # Collecting garbage during the imports, and again at exit, is a quarter of a short run.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # As NumPy loads, OpenBLAS's idle threads would spin for 2**28 cycles, in the way of our own.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "18")
    show_flags()
    # As an exception, so that a half-written temporary file is removed on the way out.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    # A closed stream is None, and `print` would then send the notes to standard output.
    sys.stdout = sys.stdout or io.TextIOWrapper(io.BytesIO())
    sys.stderr = sys.stderr or io.StringIO()
    stdout = sys.stdout
    if isinstance(stdout, io.TextIOWrapper):
        stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        try:
            goldkey(prog_name="goldkey", standalone_mode=False)
        finally:
            sys.stdout.flush()
    except click.ClickException as error:
        error.show()
        sys.exit(2)
    except click.Abort:
        sys.exit(130)
    except SystemExit:
        # On a closed pipe Click swaps stdout and exits with 1, which here means a failed source.
        if sys.stdout is stdout:
            raise
    except GoldkeyError as error:
        print_aside("error", str(error))
        sys.exit(1 if isinstance(error, SourceError) else 2)
    except MemoryError:
        print_aside("error", "out of memory; try a smaller input or a larger machine")
        sys.exit(2)
    except OSError as error:
        # Python flushes once more as it exits, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            print_aside("error", str(error))
            sys.exit(2)
