from typing import Any

from click import argument, command, option

from goldkey.clusters import defaults
from goldkey.display import console, options
from goldkey.display.outputs import Outputs
from goldkey.labels.defaults import LANGUAGE, SCORERS


@command(short_help="Judge labels against their own documents, and clusters against classes.")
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
@option("--class-column", metavar="COL", help="Column of known classes to compare clusters with.")
@option(
    "--scorer",
    metavar="|".join(SCORERS),
    help="How labels score a document.",
    show_default=f"{defaults.BY_WORDS} for keywords, {defaults.BY_MEANING} for names",
)
@option("--model", metavar="NAME|DIR", help="Embedding model for semantic and hybrid.")
@option(
    "--reference",
    metavar="CORPUS",
    help="Count coherence on this file or folder.",
    show_default="the documents",
)
@option(
    "--only",
    metavar="fit|coherence|classes",
    multiple=True,
    help="Compute just this part. May be repeated.",
)
@option("--top", metavar="N", type=int, help="Use each cluster's first N labels.")
@options.outliers
@options.stoplist
@option("--language", metavar="CODE", default=LANGUAGE, help="Picks the stemmer and stop list.")
@option(
    "--cluster-column",
    metavar="COL",
    multiple=True,
    help="Column of cluster ids. Repeat it to compare several models.",
)
@options.column("--text-column", "texts")
@options.column("--label-column", "labels")
@options.column("--reference-column", "the reference's texts")
@option("--format", metavar="table|json|contexts", help="Format of the documents' file.")
@option("--labels-format", metavar="NAME", help="Format of the label files.")
@options.encoding
@option("--all", "everything", is_flag=True, help="List and explain every cluster.")
@options.as_json
@option("--plot", metavar="FILE", help="Draw each cluster's figures: .png, .svg or .pdf.")
@options.report
@option("--export", metavar="FILE", help="Write the figures: .csv, .md, .tex…")
@option("--save-documents", metavar="FILE", help="Write the documents with their scores.")
def clusters(
    documents: str,
    labels: tuple[str, ...],
    everything: bool,
    as_json: bool,
    plot: str | None,
    report: str | None,
    export: str | None,
    **settings: Any,
) -> None:
    """Judge whether each label fits its cluster's documents, how coherent the labels are, and how
    well the clusters agree with known classes. No reference texts are needed.

    \b
    Examples:
      goldkey clusters documents.csv --labels keywords.csv
      goldkey clusters documents.csv --labels names.json --labels other-names.json
      goldkey clusters models.csv --class-column class --cluster-column lda --cluster-column nmf
    """
    from pathlib import Path

    from goldkey.clusters.evaluate import evaluate_clusters
    from goldkey.tables.kinds import EXPORT_SUFFIXES, require_suffix

    outputs, saved = Outputs(plot, report, export), settings["save_documents"]
    outputs.check([documents, *labels, settings["reference"], settings["stoplist"]], also=[saved])
    require_suffix(saved, EXPORT_SUFFIXES)
    if settings["reference"] is not None:  # In Python a string may be a text; here it is a path.
        settings["reference"] = Path(settings["reference"])
    with console.showing_progress() as progress:
        files = list(map(Path, labels)) or None
        result = evaluate_clusters(documents, labels=files, progress=progress, **settings)
    outputs.write(result)
    console.print_result(result, as_json, lambda: result.text(everything))
