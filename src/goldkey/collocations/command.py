import sys
from pathlib import Path
from typing import Any

from click import argument, command, option

from goldkey.collocations import defaults
from goldkey.display import console, options


@command()
@argument(
    "inputs",
    metavar="INPUT...",
    nargs=-1,
    required=True,
    help="Text files, folders, tables of text, or - for standard input; or one file of counts.",
)
@option(
    "--measure",
    metavar="NAME",
    multiple=True,
    help="Such as ll, pmi, dice or all; repeatable.",
    default=[defaults.MEASURE],
)
@option(
    "--ngram",
    metavar="2|3|4",
    type=int,
    help="Words in an n-gram.",
    show_default=str(defaults.NGRAM),
)
@option("--window", metavar="N", type=int, help="Let an n-gram's words spread over N tokens.")
@option(
    "--min-count",
    metavar="N",
    type=int,
    help="Hide rarer n-grams.",
    show_default=f"{defaults.MIN_COUNT} for text",
)
@options.stoplist
@option("--top", metavar="N", type=int, help="Keep the best N.")
@option("--keep-case", is_flag=True, help="Do not fold case.")
@option("--token", metavar="REGEX", help="What a token is.")
@option("--cross-punctuation", is_flag=True, help="Let n-grams cross . , ; : ? and !")
@options.column("--text-column", "texts")
@options.encoding
@option("--scheduler", metavar="ADDRESS|local", help="Count on a Dask cluster.")
@options.as_json
@option(
    "--output", "-o", metavar="FILE", help="Write .tsv, .csv, .parquet…, or NSP's .nsp or .cnt."
)
def collocations(
    inputs: tuple[str, ...], as_json: bool, output: str | None, **settings: Any
) -> None:
    """Count a corpus's n-grams, and rank them by association.

    \b
    Examples:
      goldkey collocations corpus.txt --measure all -o scored.tsv
      goldkey collocations texts/ --ngram 3 --window 5 --top 100
    """
    from goldkey.collocations.find import find_collocations
    from goldkey.errors import counted
    from goldkey.tables.export import write_tsv
    from goldkey.tables.files import check_outputs
    from goldkey.tables.kinds import COLLOCATION_SUFFIXES, require_suffix

    check_outputs([output], [*inputs, settings["stoplist"]])
    require_suffix(output, COLLOCATION_SUFFIXES)
    with console.showing_progress() as progress:
        result = find_collocations(list(map(Path, inputs)), progress=progress, **settings)
    if output:
        result.export(output)
    if as_json or (sys.stdout.isatty() and not output):
        console.print_result(result, as_json, lambda: result.text(settings["top"]))
        return
    if not output:
        write_tsv(result.table, sys.stdout.buffer)
    console.print_notes([*result.notes, f"{counted(len(result), 'candidate')}, {result.signature}"])
