from pathlib import Path
from typing import Any

from click import argument, command, option

from goldkey.clusters import defaults
from goldkey.display import console, options
from goldkey.labels.command import contact, wiki_url
from goldkey.labels.defaults import SCORERS, SOURCE, SOURCES

_format = options.format("the documents: table, json or contexts")


@command(
    cls=options.SectionedCommand,
    short_help="Choose among clusterings, and judge their clusters and labels.",
)
@argument(
    "documents",
    help="A table of clusters with texts or classes, a folder a cluster, or a contexts file.",
)
@option(
    "--labels",
    metavar="FILE",
    multiple=True,
    help="Keywords or names for the clusters. Repeat it to compare several sets.",
    show_default="made by describe",
)
@option(
    "--cluster-column",
    metavar="COL",
    multiple=True,
    help="Column of cluster ids. Repeat it to compare several models.",
)
@option("--gold", metavar="GOLD", help="The topics that you expect, as `labels` takes them.")
@option("--class-column", metavar="COL", help="Column of known classes to compare clusters with.")
@option(
    "--marks",
    metavar="SHEET",
    multiple=True,
    help="A marked sheet from goldkey sample. Repeatable.",
)
@option(
    "--only",
    metavar="quality|fit|coherence|classes|gold",
    multiple=True,
    help="Compute just this part. May be repeated.",
)
@options.section("Output")
@option("--all", "everything", is_flag=True, help="List and explain every cluster.")
@options.report
@options.as_json
@option("--plot", metavar="FILE", help="Draw the figures: .png, .svg or .pdf.")
@option("--export", metavar="FILE", help="Write the figures: .csv, .md, .tex…")
@option("--save-documents", metavar="FILE", help="Write the documents with their scores.")
@options.section("Judging")
@option(
    "--scorer",
    metavar="|".join(SCORERS),
    help="How labels score a document.",
    show_default=f"{defaults.BY_WORDS} for keywords, {defaults.BY_MEANING} for names",
)
@options.model
@option("--embeddings", metavar="FILE.npy", help="The documents' vectors, a row each.")
@option(
    "--sample",
    metavar="N|all",
    help="Judge this many documents.",
    show_default=f"{defaults.SAMPLE:,}",
)
@option(
    "--reference",
    metavar="CORPUS",
    help="Count coherence on this file or folder.",
    show_default="the documents",
)
@option("--top", metavar="N", type=int, help="Use each cluster's first N labels.")
@options.outliers
@options.stoplist
@options.language
@options.section("The gold")
@option("--source", metavar="|".join(SOURCES), default=SOURCE, help="Where its texts come from.")
@options.column("--gold-topic-column", "its topic names")
@options.column("--gold-text-column", "its texts")
@contact
@wiki_url
@options.wordnet
@options.section("Reading")
@options.column("--text-column", "texts")
@options.column("--label-column", "labels")
@options.labels_are
@options.column("--reference-column", "the reference's texts")
@_format
@option("--labels-format", metavar="NAME", help="Format of the label files.")
@options.encoding
@options.header
def clusters(documents: str, labels: tuple[str, ...], **settings: Any) -> None:
    """Say which clustering is best, which clusters are mixed or close, and whether each label fits
    its cluster's documents. No reference texts are needed.

    \b
    Examples:
      goldkey clusters documents.csv --labels keywords.csv
      goldkey clusters documents.csv --labels names.json --labels other-names.json
      goldkey clusters documents.csv --gold topics.gold
      goldkey clusters models.csv --cluster-column lda-20 --cluster-column nmf-20
    """
    from goldkey.clusters.evaluate import evaluate_clusters

    outputs = console.Outputs.taken_from(settings)
    if settings["reference"] is not None:  # In Python a string may be a text; here it is a path.
        settings["reference"] = Path(settings["reference"])
    if (settings["sample"] or "").isdecimal():
        settings["sample"] = int(settings["sample"])
    settings["marks"] = settings["marks"] or None
    with console.showing_progress() as progress:
        files = list(map(Path, labels)) or None
        result = evaluate_clusters(documents, labels=files, progress=progress, **settings)
    outputs.write(result)
    outputs.print(result)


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
@options.language
@option("--split-words", is_flag=True, help="Cut words at every sign, and fold case fully.")
@options.section("Reading")
@options.outliers
@options.column("--cluster-column", "cluster ids")
@options.column("--text-column", "texts")
@_format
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
