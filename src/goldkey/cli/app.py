"""The `goldkey` command: its subcommands, and how it ends."""

import gc
import io
import os
import sys
from typing import Annotated

import typer

from goldkey.cli.collocations import collocations
from goldkey.cli.console import print_aside
from goldkey.cli.demo import demo
from goldkey.cli.describe import describe
from goldkey.cli.labels import labels
from goldkey.cli.overlap import overlap
from goldkey.cli.roc import roc
from goldkey.errors import GoldkeyError, SourceError
from goldkey.version import __version__

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for command in (demo, labels, roc, collocations, describe, overlap):
    app.command()(command)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"goldkey {__version__}")
        raise typer.Exit


@app.callback()
def goldkey(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Evaluate cluster labels and ranked lists against a gold standard.

    Start with: goldkey demo
    """


def main() -> None:
    gc.set_threshold(200_000)  # Collecting during the imports is a tenth of a short run.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        try:
            app(prog_name="goldkey")
        finally:
            sys.stdout.flush()
    except SystemExit as ending:
        # Typer answers a closed pipe with status 1, which here means that a source failed.
        sys.exit(0 if isinstance(ending.__context__, BrokenPipeError) else ending.code)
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
