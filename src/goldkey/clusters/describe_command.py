from typing import Any

from click import argument, command, option

from goldkey.clusters import defaults
from goldkey.display import console, options


@command(cls=options.SectionedCommand)
@argument(
    "documents",
    help="A table of clusters and texts, a folder a cluster, or a clusters_context file.",
)
@option("--output", "-o", metavar="FILE", help="Write a label file, or .csv, .tsv…")
@option("--top", metavar="N", default=defaults.TOP, help="Labels for each cluster.")
@options.as_json
@options.section("How labels are made")
@option(
    "--method",
    metavar="contrast|senseclusters",
    default=defaults.METHOD,
    help="What sets a cluster apart, or its own best collocations.",
)
@option("--measure", metavar="NAME", default=defaults.MEASURE, help="Association measure.")
@option(
    "--ngram", metavar="N", default=defaults.NGRAM, help="Words in a label; for contrast, at most."
)
@option("--min-count", metavar="N", default=defaults.MIN_COUNT, help="Skip rarer labels.")
@options.stoplist
@option(
    "--language",
    metavar="CODE",
    help="Language code, such as de.",
    show_default="told from the texts",
)
@option("--split-words", is_flag=True, help="Cut words at every sign, and fold case fully.")
@options.section("Reading")
@options.outliers
@options.column("--cluster-column", "cluster ids")
@options.column("--text-column", "texts")
@option("--format", metavar="table|json|contexts", help="Format of the file.")
@options.encoding
@options.header
def describe(documents: str, as_json: bool, output: str | None, **settings: Any) -> None:
    """Make labels for clustered documents.

    \b
    Example:
      goldkey describe documents.csv -o clusters.label
    """
    from goldkey.clusters.describe import describe_clusters

    with console.showing_progress() as progress:
        result = describe_clusters(documents, progress=progress, **settings)
    if output:
        result.export(output)
    if as_json or not output:
        console.print_result(result, as_json, result.text)
    else:
        console.print_notes(result.notes)
    if not as_json:
        console.print_notes([*map(str, result.inputs), result.signature])
