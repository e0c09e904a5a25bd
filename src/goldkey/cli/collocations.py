import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from goldkey.cli import console


def collocations(
    inputs: Annotated[
        list[str],
        typer.Argument(
            metavar="INPUT...",
            help="Text files, folders, tables of text, or - for standard input; "
            "or one file of counts.",
        ),
    ],
    measure: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Such as ll, pmi, dice or all; repeatable.", show_default="ll"),
    ] = None,
    ngram: Annotated[
        int | None, Option(metavar="2|3|4", help="Words in an n-gram.", show_default="2")
    ] = None,
    window: Annotated[
        int | None, Option(metavar="N", help="Let an n-gram's words spread over N tokens.")
    ] = None,
    min_count: Annotated[
        int | None, Option(metavar="N", help="Hide rarer n-grams.", show_default="3 for text")
    ] = None,
    stoplist: console.StoplistOption = None,
    top: Annotated[int | None, Option(metavar="N", help="Keep the best N.")] = None,
    keep_case: Annotated[bool, Option("--keep-case", help="Do not fold case.")] = False,
    token: Annotated[str | None, Option(metavar="REGEX", help="What a token is.")] = None,
    cross_punctuation: Annotated[
        bool, Option("--cross-punctuation", help="Let n-grams cross . , ; : ? and !")
    ] = False,
    text_column: Annotated[str | None, console.column("texts")] = None,
    encoding: console.EncodingOption = "utf-8",
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS|local", help="Count on a Dask cluster.")
    ] = None,
    as_json: console.JsonOption = False,
    output: Annotated[
        str | None,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Write .tsv, .csv, .parquet…, or NSP's .nsp or .cnt.",
        ),
    ] = None,
) -> None:
    """Count a corpus's n-grams, and rank them by association.

    \b
    Examples:
      goldkey collocations corpus.txt --measure all -o scored.tsv
      goldkey collocations texts/ --ngram 3 --window 5 --top 100
    """
    from goldkey.api.collocations import find_collocations
    from goldkey.errors import counted
    from goldkey.formats.export import write_tsv
    from goldkey.formats.files import check_outputs
    from goldkey.formats.kinds import COLLOCATION_SUFFIXES, require_suffix
    from goldkey.report.collocations import collocations_text

    check_outputs([output], [*inputs, stoplist])
    require_suffix(output, COLLOCATION_SUFFIXES)
    with console.showing_progress() as progress:
        result = find_collocations(
            [Path(name) for name in inputs],
            measure=measure or (),
            ngram=ngram,
            window=window,
            min_count=min_count,
            stoplist=stoplist,
            top=top,
            keep_case=keep_case,
            token=token,
            cross_punctuation=cross_punctuation,
            text_column=text_column,
            encoding=encoding,
            scheduler=scheduler,
            progress=progress,
        )
    if output:
        result.export(output)
    if as_json or (sys.stdout.isatty() and not output):
        console.print_result(result, as_json, lambda: collocations_text(result, top))
        return
    if not output:
        write_tsv(result.table, sys.stdout.buffer)
    console.print_notes([*result.notes, f"{counted(len(result), 'candidate')}, {result.signature}"])
