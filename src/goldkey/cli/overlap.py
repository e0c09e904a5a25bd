from typing import Annotated

import typer

from goldkey.cli import console


def overlap(
    first: Annotated[str, typer.Argument(metavar="FILE", help="The first text.")],
    second: Annotated[str, typer.Argument(metavar="FILE", help="The second text.")],
    classic: Annotated[
        bool, typer.Option("--classic", help="Split words as Perl's Text::Similarity does.")
    ] = False,
    stoplist: console.StoplistOption = None,
    encoding: console.EncodingOption = "utf-8",
    as_json: console.JsonOption = False,
) -> None:
    """Measure the words and phrases that two texts share.

    \b
    Example:
      goldkey overlap summary.txt article.txt --stoplist none
    """
    from pathlib import Path

    from goldkey.api.overlap import text_overlap
    from goldkey.report.overlap import overlap_text

    result = text_overlap(
        Path(first), Path(second), classic=classic, stoplist=stoplist, encoding=encoding
    )
    console.print_result(result, as_json, lambda: overlap_text(result))
