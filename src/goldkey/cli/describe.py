from typing import Annotated

import typer
from typer import Option

from goldkey.cli import console


def describe(
    documents: Annotated[
        str,
        typer.Argument(
            metavar="DOCUMENTS",
            help="A table of clusters and texts, a folder a cluster, or a clusters_context file.",
        ),
    ],
    method: Annotated[
        str,
        Option(
            metavar="contrast|senseclusters",
            help="What sets a cluster apart, or its own best collocations.",
        ),
    ] = "contrast",
    top: Annotated[int, Option(metavar="N", help="Labels for each cluster.")] = 10,
    measure: Annotated[str, Option(metavar="NAME", help="Association measure.")] = "ll",
    ngram: Annotated[int, Option(metavar="N", help="Words in a label; for contrast, at most.")] = 2,
    min_count: Annotated[int, Option(metavar="N", help="Pass over rarer labels.")] = 1,
    stoplist: console.StoplistOption = None,
    outliers: Annotated[bool, Option("--outliers", help="Keep cluster -1.")] = False,
    cluster_column: Annotated[str | None, console.column("cluster ids")] = None,
    text_column: Annotated[str | None, console.column("texts")] = None,
    encoding: console.EncodingOption = "utf-8",
    as_json: console.JsonOption = False,
    output: Annotated[
        str | None,
        Option("--output", "-o", metavar="FILE", help="Write a label file, or .csv, .tsv…"),
    ] = None,
) -> None:
    """Make labels for clustered documents.

    \b
    Example:
      goldkey describe documents.csv -o clusters.label
    """
    from goldkey.api.describe import describe_clusters
    from goldkey.formats.files import check_outputs

    check_outputs([output], [documents, stoplist])
    with console.showing_progress() as progress:
        result = describe_clusters(
            documents,
            method=method,
            top=top,
            measure=measure,
            ngram=ngram,
            min_count=min_count,
            stoplist=stoplist,
            outliers=outliers,
            cluster_column=cluster_column,
            text_column=text_column,
            encoding=encoding,
            progress=progress,
        )
    if output:
        result.export(output)
    if as_json or not output:
        console.print_result(result, as_json, lambda: console.printable_lines(str(result).rstrip()))
    else:
        console.print_notes(result.notes)
    if not as_json:
        console.print_notes([result.signature])
