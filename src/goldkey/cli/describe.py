from typing import Any

from click import argument, command, option

from goldkey.cli import console, options


@command()
@argument(
    "documents",
    help="A table of clusters and texts, a folder a cluster, or a clusters_context file.",
)
@option(
    "--method",
    metavar="contrast|senseclusters",
    default="contrast",
    help="What sets a cluster apart, or its own best collocations.",
)
@option("--top", metavar="N", default=10, help="Labels for each cluster.")
@option("--measure", metavar="NAME", default="ll", help="Association measure.")
@option("--ngram", metavar="N", default=2, help="Words in a label; for contrast, at most.")
@option("--min-count", metavar="N", default=1, help="Pass over rarer labels.")
@options.stoplist
@options.outliers
@options.column("--cluster-column", "cluster ids")
@options.column("--text-column", "texts")
@options.encoding
@options.as_json
@option("--output", "-o", metavar="FILE", help="Write a label file, or .csv, .tsv…")
def describe(documents: str, as_json: bool, output: str | None, **settings: Any) -> None:
    """Make labels for clustered documents.

    \b
    Example:
      goldkey describe documents.csv -o clusters.label
    """
    from goldkey.api.describe import describe_clusters
    from goldkey.formats.files import check_outputs

    check_outputs([output], [documents, settings["stoplist"]])
    with console.showing_progress() as progress:
        result = describe_clusters(documents, progress=progress, **settings)
    if output:
        result.export(output)
    if as_json or not output:
        console.print_result(result, as_json, lambda: console.printable_lines(str(result).rstrip()))
    else:
        console.print_notes(result.notes)
    if not as_json:
        console.print_notes([result.signature])
